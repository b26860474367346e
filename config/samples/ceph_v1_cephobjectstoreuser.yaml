apiVersion: ceph.rook.io/v1
kind: CephObjectStoreUser
metadata:
  name: backups
  namespace: rook-ceph
spec:
  store: objects
  quotas:
    maxBuckets: 10
    maxSize: 100Gi
