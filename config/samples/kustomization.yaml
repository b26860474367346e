resources:
  - ceph_v1_cephcluster.yaml
  - ceph_v1_cephblockpool.yaml
  - ceph_v1_cephclient.yaml
