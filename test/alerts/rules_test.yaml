# Each fault begins in minute 20. Its alert must fire only after the rule's `for` duration.
rule_files: [../../dist/rules.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="rookery-metrics"}', values: 1x19 0x40}
    alert_rule_test:
      - {alertname: RookeryDown, eval_time: 29m}
      - alertname: RookeryDown
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "The Rookery operator is down or cannot be scraped. Check its pod; while it is down, failed mons are not replaced."}
  - interval: 1m
    input_series:
      - {series: 'rookery_cluster_mons_in_quorum{namespace="a",name="b"}', values: 3x19 0x40}
    alert_rule_test:
      - {alertname: RookeryQuorumLost, eval_time: 21m}
      - alertname: RookeryQuorumLost
        eval_time: 22m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: a, name: b}
            exp_annotations: {summary: "The Ceph mons in namespace a have no quorum. Bring their nodes back."}
  - interval: 1m
    input_series:
      - {series: 'rookery_cluster_mons_in_quorum{namespace="a",name="b"}', values: 3x19 2x40}
      - {series: 'rookery_cluster_mons{namespace="a",name="b"}', values: 3x60}
    alert_rule_test:
      - {alertname: RookeryMonDown, eval_time: 34m}
      - alertname: RookeryMonDown
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a, name: b}
            exp_annotations: {summary: "A Ceph mon in namespace a is out of quorum. Bring its node back, or add a node."}
  - interval: 1m
    input_series:
      - {series: 'rookery_cluster_health{namespace="a",name="b"}', values: 1x19 2x40}
    alert_rule_test:
      - {alertname: RookeryCephError, eval_time: 24m}
      - alertname: RookeryCephError
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: critical, namespace: a, name: b}
            exp_annotations: {summary: "Ceph in namespace a reports HEALTH_ERR. Run ceph health detail."}
  - interval: 1m
    input_series:
      - {series: 'rookery_cluster_osds_up{namespace="a",name="b"}', values: 6x19 5x40}
      - {series: 'rookery_cluster_osds{namespace="a",name="b"}', values: 6x60}
    alert_rule_test:
      - {alertname: RookeryOSDDown, eval_time: 34m}
      - alertname: RookeryOSDDown
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a, name: b}
            exp_annotations: {summary: "A Ceph OSD in namespace a is down. Bring its node back, or replace its disk."}
  - interval: 1m
    input_series:
      - {series: 'rookery_cluster_used_bytes{namespace="a",name="b"}', values: 75x19 76x40}
      - {series: 'rookery_cluster_capacity_bytes{namespace="a",name="b"}', values: 100x60}
    alert_rule_test:
      - {alertname: RookeryNearlyFull, eval_time: 34m}
      - alertname: RookeryNearlyFull
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a, name: b}
            exp_annotations: {summary: "Ceph in namespace a is more than 75% full. Add disks or delete data."}
  - interval: 1m
    input_series:
      - {series: 'rookery_rollout_blocked{namespace="a",name="b"}', values: 0x19 1x40}
    alert_rule_test:
      - {alertname: RookeryRolloutBlocked, eval_time: 49m}
      - alertname: RookeryRolloutBlocked
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a, name: b}
            exp_annotations: {summary: "A rollout in namespace a cannot restart its next daemon. See status.rollout.blocked in the CephCluster."}
  - interval: 1m
    input_series:
      - {series: 'rookery_resource_condition{namespace="a",name="b",kind="K",condition="Ready"}', values: 1x60}
      - {series: 'rookery_resource_condition{namespace="a",name="b",kind="K",condition="Stalled"}', values: _x20 1x40}
    alert_rule_test:
      - {alertname: RookeryResourceStalled, eval_time: 24m}
      - alertname: RookeryResourceStalled
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a, name: b, kind: K}
            exp_annotations: {summary: "K a/b is Stalled. Its status.message says what to fix."}
  - interval: 1m
    input_series:
      - {series: 'rookery_resource_condition{namespace="a",name="b",kind="K",condition="Ready"}', values: 1x60}
      - {series: 'rookery_resource_condition{namespace="a",name="b",kind="K",condition="DeletionIsBlocked"}', values: _x20 1x40}
    alert_rule_test:
      - {alertname: RookeryDeletionBlocked, eval_time: 49m}
      - alertname: RookeryDeletionBlocked
        eval_time: 50m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a, name: b, kind: K}
            exp_annotations: {summary: "The deletion of K a/b is blocked. Its status.message says why."}
  - interval: 1m
    input_series:
      - {series: 'rookery_ceph_command_duration_seconds_sum{namespace="a"}', values: 0+1x19 119+100x40}
      - {series: 'rookery_ceph_command_duration_seconds_count{namespace="a"}', values: 0+10x60}
    alert_rule_test:
      - {alertname: RookeryCephSlow, eval_time: 34m}
      - alertname: RookeryCephSlow
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a}
            exp_annotations: {summary: "Ceph commands in namespace a take more than 2 seconds on average. Check the mon disks and the active mgr."}
  - interval: 1m
    input_series:
      - {series: 'rookery_zone_sync_lag_seconds{namespace="a",name="west",source="east",log="data"}', values: 0+60x40}
    alert_rule_test:
      - {alertname: RookeryZoneSyncBehind, eval_time: 20m}
      - alertname: RookeryZoneSyncBehind
        eval_time: 21m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a, name: west, source: east, log: data}
            exp_annotations: {summary: "The data of CephObjectZone a/west is more than 15 minutes behind the zone east. See its status.sync."}
  # In namespace a, no backup ever succeeds. In namespace b, the backup that is due in minute 20 succeeds.
  - interval: 1m
    input_series:
      - {series: 'rookery_backup_due_timestamp_seconds{namespace="a",name="b"}', values: _x20 1200x80}
      - {series: 'rookery_backup_last_success_timestamp_seconds{namespace="a",name="b"}', values: _x20 0x80}
      - {series: 'rookery_backup_due_timestamp_seconds{namespace="b",name="b"}', values: 1200x20 87600x80}
    alert_rule_test:
      - {alertname: RookeryBackupStale, eval_time: 85m}
      - alertname: RookeryBackupStale
        eval_time: 86m
        exp_alerts:
          - exp_labels: {severity: warning, namespace: a, name: b}
            exp_annotations: {summary: "The backup of the cluster in namespace a is an hour overdue. See the Degraded condition of the CephCluster."}
