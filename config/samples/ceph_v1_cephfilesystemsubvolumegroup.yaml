apiVersion: ceph.rook.io/v1
kind: CephFilesystemSubVolumeGroup
metadata:
  name: team-a
  namespace: rook-ceph
spec:
  filesystemName: files
  clusterID: files-team-a
  quota: 100Gi
