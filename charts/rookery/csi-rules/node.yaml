# The rights of the drivers' node pods.
ClusterRole:
  # The node's labels, for topology and read affinity.
  - {apiGroups: [""], resources: [nodes], verbs: [get]}
  # To map rbd-nbd volumes again after a restart, and for the settings of encrypted volumes.
  - {apiGroups: [""], resources: [persistentvolumes], verbs: [get, list]}
  - {apiGroups: [storage.k8s.io], resources: [volumeattachments], verbs: [get, list]}
  - {apiGroups: [""], resources: [configmaps, secrets], verbs: [get]}
