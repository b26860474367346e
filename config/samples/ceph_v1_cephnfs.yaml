apiVersion: ceph.rook.io/v1
kind: CephNFS
metadata:
  name: shares
  namespace: rook-ceph
spec:
  server:
    active: 1
