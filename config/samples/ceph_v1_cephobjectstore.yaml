apiVersion: ceph.rook.io/v1
kind: CephObjectStore
metadata:
  name: objects
  namespace: rook-ceph
spec:
  metadataPool:
    replicated:
      size: 3
  dataPool:
    replicated:
      size: 3
  preservePoolsOnDelete: true
  gateway:
    port: 80
    instances: 2
