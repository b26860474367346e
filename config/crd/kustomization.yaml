resources:
  - bases/ceph.rook.io_cephblockpools.yaml
  - bases/ceph.rook.io_cephclients.yaml
  - bases/ceph.rook.io_cephclusters.yaml
