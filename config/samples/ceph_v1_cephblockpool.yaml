apiVersion: ceph.rook.io/v1
kind: CephBlockPool
metadata:
  name: images
  namespace: rook-ceph
spec:
  failureDomain: host
  replicated:
    size: 3
  quotas:
    maxSize: 100Gi
