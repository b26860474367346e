apiVersion: ceph.rook.io/v1
kind: CephObjectRealm
metadata:
  name: earth
  namespace: rook-ceph
spec:
  defaultRealm: false
