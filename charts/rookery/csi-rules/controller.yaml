# The rights of the drivers' controller pods, by the container that needs them.
ClusterRole:
  # Every sidecar.
  - {apiGroups: [""], resources: [events], verbs: [list, watch, create, update, patch]}
  - {apiGroups: [""], resources: [secrets], verbs: [get]}
  # The provisioner.
  - {apiGroups: [""], resources: [persistentvolumes], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get, list, watch, update, patch]}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch]}
  - {apiGroups: [storage.k8s.io], resources: [storageclasses, csinodes, volumeattributesclasses], verbs: [get, list, watch]}
  - {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshots], verbs: [get, list, watch, update]}
  # The attacher.
  - {apiGroups: [storage.k8s.io], resources: [volumeattachments], verbs: [get, list, watch, patch]}
  - {apiGroups: [storage.k8s.io], resources: [volumeattachments/status], verbs: [patch]}
  # The resizer.
  - {apiGroups: [""], resources: [persistentvolumeclaims/status], verbs: [patch]}
  # The snapshotter.
  - apiGroups: [snapshot.storage.k8s.io, groupsnapshot.storage.k8s.io]
    resources: [volumesnapshotclasses, volumegroupsnapshotclasses]
    verbs: [get, list, watch]
  - apiGroups: [snapshot.storage.k8s.io, groupsnapshot.storage.k8s.io]
    resources: [volumesnapshotcontents, volumesnapshotcontents/status, volumegroupsnapshotcontents, volumegroupsnapshotcontents/status]
    verbs: [get, list, watch, update, patch]
  # ceph-csi, for the settings of encrypted volumes.
  - {apiGroups: [""], resources: [configmaps], verbs: [get]}
Role:
  # The sidecars' leader election.
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, list, watch, create, update, delete]}
