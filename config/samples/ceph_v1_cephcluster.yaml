apiVersion: ceph.rook.io/v1
kind: CephCluster
metadata:
  name: rook-ceph
  namespace: rook-ceph
spec:
  cephVersion:
    image: quay.io/ceph/ceph:v20.2.4
  dataDirHostPath: /var/lib/rook
  mon:
    count: 3
  mgr:
    count: 2
  storage:
    useAllNodes: true
    # Every empty disk that matches is formatted.
    deviceFilter: ^sd[b-d]$
  disruptionManagement:
    managePodBudgets: true
