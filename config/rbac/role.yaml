---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: manager-role
rules:
- apiGroups:
  - ""
  resources:
  - configmaps
  - pods
  - secrets
  - services
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - namespaces
  - pods/log
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - nodes
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - persistentvolumes
  verbs:
  - list
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - rookery-validating-webhook-configuration
  resources:
  - validatingwebhookconfigurations
  verbs:
  - list
  - patch
  - watch
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - cephblockpools.ceph.rook.io
  - cephclients.ceph.rook.io
  - cephclusters.ceph.rook.io
  resources:
  - customresourcedefinitions
  verbs:
  - create
  - patch
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - create
  - delete
  - get
  - list
  - watch
- apiGroups:
  - ceph.rook.io
  resources:
  - cephblockpools
  - cephclients
  - cephclusters
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ceph.rook.io
  resources:
  - cephblockpools/status
  - cephclients/status
  - cephclusters/status
  verbs:
  - patch
- apiGroups:
  - ceph.rook.io
  resources:
  - cephclients/finalizers
  - cephclusters/finalizers
  verbs:
  - update
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - policy
  resources:
  - poddisruptionbudgets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
