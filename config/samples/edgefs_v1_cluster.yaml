apiVersion: edgefs.rook.io/v1
kind: Cluster
metadata:
  name: edge
  namespace: rook-edgefs
spec:
  edgefsImageName: registry.example.com/edgefs/edgefs:1.2.117
  dataDirHostPath: /var/lib/edgefs
  storage:
    useAllNodes: true
    # These disks are formatted if they are blank.
    deviceFilter: ^sd[b-d]$
