# For the pods of a cluster's namespace. The operator itself fits restricted-v2.
apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata:
  name: rookery-storage
allowHostDirVolumePlugin: true
# EdgeFS needs these two.
allowHostIPC: true
allowHostPID: true
allowHostNetwork: true
allowHostPorts: true
allowPrivilegedContainer: true
allowedCapabilities: [SYS_NICE, SYS_RESOURCE, IPC_LOCK, NET_ADMIN]
readOnlyRootFilesystem: false
runAsUser: {type: RunAsAny}
seLinuxContext: {type: MustRunAs}
fsGroup: {type: RunAsAny}
supplementalGroups: {type: RunAsAny}
seccompProfiles: [runtime/default]
volumes: [configMap, downwardAPI, emptyDir, hostPath, persistentVolumeClaim, projected, secret]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: rookery-storage-scc
rules:
  - apiGroups: [security.openshift.io]
    resources: [securitycontextconstraints]
    resourceNames: [rookery-storage]
    verbs: [use]
