apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: rookery.v0.0.0
  annotations:
    capabilities: Basic Install
    categories: Storage
spec:
  displayName: Rookery
  description: Runs Ceph clusters, block pools and users from ceph.rook.io resources.
  keywords: [ceph, storage, rbd]
  maturity: alpha
  minKubeVersion: 1.31.0
  provider:
    name: Rookery
  version: 0.0.0
  customresourcedefinitions:
    owned:
      - name: cephblockpools.ceph.rook.io
        kind: CephBlockPool
        version: v1
        displayName: Ceph Block Pool
        description: A pool for RBD images.
      - name: cephclients.ceph.rook.io
        kind: CephClient
        version: v1
        displayName: Ceph Client
        description: A Ceph user, with its key in a Secret.
      - name: cephclusters.ceph.rook.io
        kind: CephCluster
        version: v1
        displayName: Ceph Cluster
        description: The mons, mgrs and OSDs of one Ceph cluster.
  install:
    strategy: deployment
    spec:
      deployments: []
  installModes:
    - {type: OwnNamespace, supported: false}
    - {type: SingleNamespace, supported: false}
    - {type: MultiNamespace, supported: false}
    - {type: AllNamespaces, supported: true}
