apiVersion: ceph.rook.io/v1
kind: CephObjectZone
metadata:
  name: paris
  namespace: rook-ceph
spec:
  zoneGroup: europe
  metadataPool:
    replicated:
      size: 3
  dataPool:
    replicated:
      size: 3
