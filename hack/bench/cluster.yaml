apiVersion: ceph.rook.io/v1
kind: CephCluster
metadata:
  name: rook-ceph
  namespace: rook-ceph
spec:
  cephVersion:
    image: lab.local/ceph:forky
  dataDirHostPath: /var/lib/rook
  mon:
    count: 3
    allowMultiplePerNode: true # so that a mon can fail over on three nodes
  mgr:
    count: 1
  crashCollector:
    disable: true
  monitoring:
    metricsDisabled: true
  healthCheck:
    daemonHealth:
      mon: {timeout: 60s}
  disruptionManagement:
    managePodBudgets: true
  cephConfig:
    global:
      mon_data_avail_warn: "1" # the nodes share the machine's disk
  storage:
    nodes:
      - {name: n1, devices: [{name: /dev/loop311}]}
      - {name: n2, devices: [{name: /dev/loop321}]}
      - {name: n3, devices: [{name: /dev/loop331}]}
