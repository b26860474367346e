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
