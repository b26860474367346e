---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: validating-webhook-configuration
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephblockpool
  failurePolicy: Ignore
  name: cephblockpool.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephblockpools
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephblockpoolradosnamespace
  failurePolicy: Ignore
  name: cephblockpoolradosnamespace.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephblockpoolradosnamespaces
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephbucketnotification
  failurePolicy: Ignore
  name: cephbucketnotification.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephbucketnotifications
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephbuckettopic
  failurePolicy: Ignore
  name: cephbuckettopic.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephbuckettopics
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephclient
  failurePolicy: Ignore
  name: cephclient.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephclients
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephcluster
  failurePolicy: Ignore
  name: cephcluster.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephclusters
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephcosidriver
  failurePolicy: Ignore
  name: cephcosidriver.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephcosidrivers
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephfilesystem
  failurePolicy: Ignore
  name: cephfilesystem.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephfilesystems
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephfilesystemmirror
  failurePolicy: Ignore
  name: cephfilesystemmirror.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephfilesystemmirrors
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephfilesystemsubvolumegroup
  failurePolicy: Ignore
  name: cephfilesystemsubvolumegroup.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephfilesystemsubvolumegroups
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephnfs
  failurePolicy: Ignore
  name: cephnfs.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephnfses
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephnvmeofgateway
  failurePolicy: Ignore
  name: cephnvmeofgateway.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephnvmeofgateways
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephobjectrealm
  failurePolicy: Ignore
  name: cephobjectrealm.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephobjectrealms
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephobjectstore
  failurePolicy: Ignore
  name: cephobjectstore.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephobjectstores
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephobjectstoreaccount
  failurePolicy: Ignore
  name: cephobjectstoreaccount.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephobjectstoreaccounts
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephobjectstoreuser
  failurePolicy: Ignore
  name: cephobjectstoreuser.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephobjectstoreusers
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephobjectzone
  failurePolicy: Ignore
  name: cephobjectzone.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephobjectzones
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephobjectzonegroup
  failurePolicy: Ignore
  name: cephobjectzonegroup.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephobjectzonegroups
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-ceph-rook-io-v1-cephrbdmirror
  failurePolicy: Ignore
  name: cephrbdmirror.ceph.rookery.io
  rules:
  - apiGroups:
    - ceph.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - cephrbdmirrors
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-edgefs-rook-io-v1-cluster
  failurePolicy: Ignore
  name: cluster.edgefs.rookery.io
  rules:
  - apiGroups:
    - edgefs.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - clusters
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-edgefs-rook-io-v1-iscsi
  failurePolicy: Ignore
  name: iscsi.edgefs.rookery.io
  rules:
  - apiGroups:
    - edgefs.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - iscsis
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-edgefs-rook-io-v1-isgw
  failurePolicy: Ignore
  name: isgw.edgefs.rookery.io
  rules:
  - apiGroups:
    - edgefs.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - isgws
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-edgefs-rook-io-v1-nfs
  failurePolicy: Ignore
  name: nfs.edgefs.rookery.io
  rules:
  - apiGroups:
    - edgefs.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - nfss
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-objectbucket-io-v1alpha1-objectbucket
  failurePolicy: Ignore
  name: objectbucket.objectbucket.rookery.io
  rules:
  - apiGroups:
    - objectbucket.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - objectbuckets
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-objectbucket-io-v1alpha1-objectbucketclaim
  failurePolicy: Ignore
  name: objectbucketclaim.objectbucket.rookery.io
  rules:
  - apiGroups:
    - objectbucket.io
    apiVersions:
    - v1alpha1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - objectbucketclaims
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-edgefs-rook-io-v1-s3
  failurePolicy: Ignore
  name: s3.edgefs.rookery.io
  rules:
  - apiGroups:
    - edgefs.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - s3s
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-edgefs-rook-io-v1-s3x
  failurePolicy: Ignore
  name: s3x.edgefs.rookery.io
  rules:
  - apiGroups:
    - edgefs.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - s3xs
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-edgefs-rook-io-v1-smb
  failurePolicy: Ignore
  name: smb.edgefs.rookery.io
  rules:
  - apiGroups:
    - edgefs.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - smbs
  sideEffects: None
  timeoutSeconds: 5
- admissionReviewVersions:
  - v1
  clientConfig:
    service:
      name: webhook-service
      namespace: system
      path: /validate-edgefs-rook-io-v1-swift
  failurePolicy: Ignore
  name: swift.edgefs.rookery.io
  rules:
  - apiGroups:
    - edgefs.rook.io
    apiVersions:
    - v1
    operations:
    - CREATE
    - UPDATE
    - DELETE
    resources:
    - swifts
  sideEffects: None
  timeoutSeconds: 5
