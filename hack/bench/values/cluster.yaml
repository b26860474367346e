# For the cluster charts of both Rook and Rookery: the daemons of ../cluster.yaml, and the charts' own block pool.
cephImage: {repository: lab.local/ceph, tag: forky}
cephFileSystems: []
cephObjectStores: []
cephClusterSpec:
  mgr: {count: 1}
  dashboard: {enabled: false}
  crashCollector: {disable: true}
  logCollector: {enabled: false}
  resources: null
  cephConfig:
    global: {mon_data_avail_warn: "1"}
  storage:
    useAllDevices: false
    devices: [{name: /dev/loop311}, {name: /dev/loop321}, {name: /dev/loop331}]
