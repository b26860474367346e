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
  - persistentvolumeclaims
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
  - endpoints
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
  - patch
  - watch
- apiGroups:
  - ""
  resources:
  - persistentvolumes
  verbs:
  - list
- apiGroups:
  - ""
  resources:
  - serviceaccounts
  verbs:
  - create
  - get
  - list
  - watch
- apiGroups:
  - ""
  resourceNames:
  - default
  resources:
  - serviceaccounts
  verbs:
  - patch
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
  - cephblockpoolradosnamespaces.ceph.rook.io
  - cephblockpools.ceph.rook.io
  - cephbucketnotifications.ceph.rook.io
  - cephbuckettopics.ceph.rook.io
  - cephclients.ceph.rook.io
  - cephclusters.ceph.rook.io
  - cephcosidrivers.ceph.rook.io
  - cephfilesystemmirrors.ceph.rook.io
  - cephfilesystems.ceph.rook.io
  - cephfilesystemsubvolumegroups.ceph.rook.io
  - cephnfses.ceph.rook.io
  - cephnvmeofgateways.ceph.rook.io
  - cephobjectrealms.ceph.rook.io
  - cephobjectstoreaccounts.ceph.rook.io
  - cephobjectstores.ceph.rook.io
  - cephobjectstoreusers.ceph.rook.io
  - cephobjectzonegroups.ceph.rook.io
  - cephobjectzones.ceph.rook.io
  - cephrbdmirrors.ceph.rook.io
  - clusters.edgefs.rook.io
  - iscsis.edgefs.rook.io
  - isgws.edgefs.rook.io
  - nfss.edgefs.rook.io
  - objectbucketclaims.objectbucket.io
  - objectbuckets.objectbucket.io
  - s3s.edgefs.rook.io
  - s3xs.edgefs.rook.io
  - smbs.edgefs.rook.io
  - swifts.edgefs.rook.io
  resources:
  - customresourcedefinitions
  verbs:
  - create
  - get
  - list
  - patch
  - watch
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - cephconnections.csi.ceph.io
  - clientprofiles.csi.ceph.io
  - drivers.csi.ceph.io
  - serviceexports.multicluster.x-k8s.io
  - servicemonitors.monitoring.coreos.com
  resources:
  - customresourcedefinitions
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - apps
  resources:
  - daemonsets
  - deployments
  - statefulsets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - authentication.k8s.io
  resources:
  - tokenreviews
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - subjectaccessreviews
  verbs:
  - create
- apiGroups:
  - batch
  resources:
  - cronjobs
  verbs:
  - delete
  - list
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
  - cephblockpoolradosnamespaces
  - cephblockpools
  - cephbucketnotifications
  - cephbuckettopics
  - cephclients
  - cephclusters
  - cephcosidrivers
  - cephfilesystemmirrors
  - cephfilesystems
  - cephfilesystemsubvolumegroups
  - cephnfses
  - cephnvmeofgateways
  - cephobjectrealms
  - cephobjectstoreaccounts
  - cephobjectstores
  - cephobjectstoreusers
  - cephobjectzonegroups
  - cephobjectzones
  - cephrbdmirrors
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - ceph.rook.io
  resources:
  - cephblockpoolradosnamespaces/status
  - cephblockpools/status
  - cephbucketnotifications/status
  - cephbuckettopics/status
  - cephclients/status
  - cephclusters/status
  - cephcosidrivers/status
  - cephfilesystemmirrors/status
  - cephfilesystems/status
  - cephfilesystemsubvolumegroups/status
  - cephnfses/status
  - cephnvmeofgateways/status
  - cephobjectrealms/status
  - cephobjectstoreaccounts/status
  - cephobjectstores/status
  - cephobjectstoreusers/status
  - cephobjectzonegroups/status
  - cephobjectzones/status
  - cephrbdmirrors/status
  verbs:
  - patch
- apiGroups:
  - ceph.rook.io
  resources:
  - cephblockpools/finalizers
  - cephbuckettopics/finalizers
  - cephclients/finalizers
  - cephclusters/finalizers
  - cephcosidrivers/finalizers
  - cephfilesystemmirrors/finalizers
  - cephfilesystems/finalizers
  - cephnfses/finalizers
  - cephnvmeofgateways/finalizers
  - cephobjectrealms/finalizers
  - cephobjectstoreaccounts/finalizers
  - cephobjectstores/finalizers
  - cephobjectstoreusers/finalizers
  - cephobjectzonegroups/finalizers
  - cephobjectzones/finalizers
  - cephrbdmirrors/finalizers
  verbs:
  - update
- apiGroups:
  - csi.ceph.io
  resources:
  - cephconnections
  - clientprofiles
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - csi.ceph.io
  resources:
  - drivers
  verbs:
  - create
  - get
  - list
  - patch
  - watch
- apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - edgefs.rook.io
  resources:
  - clusters
  - iscsis
  - isgws
  - nfss
  - s3s
  - s3xs
  - smbs
  - swifts
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - edgefs.rook.io
  resources:
  - clusters/finalizers
  - iscsis/finalizers
  - isgws/finalizers
  - nfss/finalizers
  - s3s/finalizers
  - s3xs/finalizers
  - smbs/finalizers
  - swifts/finalizers
  verbs:
  - update
- apiGroups:
  - edgefs.rook.io
  resources:
  - clusters/status
  - iscsis/status
  - isgws/status
  - nfss/status
  - s3s/status
  - s3xs/status
  - smbs/status
  - swifts/status
  verbs:
  - patch
- apiGroups:
  - events.k8s.io
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - k8s.cni.cncf.io
  resources:
  - network-attachment-definitions
  verbs:
  - get
- apiGroups:
  - monitoring.coreos.com
  resources:
  - servicemonitors
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - multicluster.x-k8s.io
  resources:
  - serviceexports
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - objectbucket.io
  resources:
  - objectbucketclaims
  verbs:
  - get
  - list
  - patch
  - watch
- apiGroups:
  - objectbucket.io
  resources:
  - objectbucketclaims/finalizers
  verbs:
  - update
- apiGroups:
  - objectbucket.io
  resources:
  - objectbucketclaims/status
  - objectbuckets/status
  verbs:
  - patch
- apiGroups:
  - objectbucket.io
  resources:
  - objectbuckets
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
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
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - rolebindings
  - roles
  verbs:
  - create
  - delete
  - get
  - list
  - patch
  - watch
- apiGroups:
  - storage.k8s.io
  resources:
  - storageclasses
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - storage.k8s.io
  resources:
  - volumeattachments
  verbs:
  - list
