apiVersion: ceph.rook.io/v1
kind: CephRBDMirror
metadata:
  name: images
  namespace: rook-ceph
spec:
  count: 1
