apiVersion: ceph.rook.io/v1
kind: CephObjectStoreAccount
metadata:
  name: research
  namespace: rook-ceph
spec:
  store: objects
