apiVersion: ceph.rook.io/v1
kind: CephFilesystemMirror
metadata:
  name: snapshots
  namespace: rook-ceph
spec:
  resources:
    requests:
      memory: 512Mi
