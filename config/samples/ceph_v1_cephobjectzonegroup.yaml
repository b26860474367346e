apiVersion: ceph.rook.io/v1
kind: CephObjectZoneGroup
metadata:
  name: europe
  namespace: rook-ceph
spec:
  realm: earth
