apiVersion: ceph.rook.io/v1
kind: CephBlockPoolRadosNamespace
metadata:
  name: team-a
  namespace: rook-ceph
spec:
  blockPoolName: images
  clusterID: images-team-a
