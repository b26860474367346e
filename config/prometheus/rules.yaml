apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: rookery
# docs/troubleshooting.md has an entry for each alert.
spec:
  groups:
    - name: rookery
      rules:
        - alert: RookeryDown
          expr: absent(up{job="rookery-metrics"} == 1)
          for: 10m
          labels: {severity: warning}
          annotations: {summary: "The Rookery operator is down or cannot be scraped. Check its pod; while it is down, failed mons are not replaced."}
        - alert: RookeryQuorumLost
          expr: rookery_cluster_mons_in_quorum == 0
          for: 2m
          labels: {severity: critical}
          annotations: {summary: "The Ceph mons in namespace {{ $labels.namespace }} have no quorum. Bring their nodes back."}
        - alert: RookeryMonDown
          expr: 0 < rookery_cluster_mons_in_quorum < rookery_cluster_mons
          for: 15m
          labels: {severity: warning}
          annotations: {summary: "A Ceph mon in namespace {{ $labels.namespace }} is out of quorum. Bring its node back, or add a node."}
        - alert: RookeryCephError
          expr: rookery_cluster_health == 2
          for: 5m
          labels: {severity: critical}
          annotations: {summary: "Ceph in namespace {{ $labels.namespace }} reports HEALTH_ERR. Run ceph health detail."}
        - alert: RookeryOSDDown
          expr: rookery_cluster_osds_up < rookery_cluster_osds
          for: 15m
          labels: {severity: warning}
          annotations: {summary: "A Ceph OSD in namespace {{ $labels.namespace }} is down. Bring its node back, or replace its disk."}
        - alert: RookeryNearlyFull
          expr: rookery_cluster_used_bytes / rookery_cluster_capacity_bytes > 0.75
          for: 15m
          labels: {severity: warning}
          annotations: {summary: "Ceph in namespace {{ $labels.namespace }} is more than 75% full. Add disks or delete data."}
        - alert: RookeryRolloutBlocked
          expr: rookery_rollout_blocked == 1
          for: 30m
          labels: {severity: warning}
          annotations: {summary: "A rollout in namespace {{ $labels.namespace }} cannot restart its next daemon. See status.rollout.blocked in the CephCluster."}
        - alert: RookeryResourceStalled
          expr: max by (kind, namespace, name) (rookery_resource_condition{condition="Stalled"})
          for: 5m
          labels: {severity: warning}
          annotations: {summary: "{{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is Stalled. Its status.message says what to fix."}
        - alert: RookeryDeletionBlocked
          expr: max by (kind, namespace, name) (rookery_resource_condition{condition="DeletionIsBlocked"})
          for: 30m
          labels: {severity: warning}
          annotations: {summary: "The deletion of {{ $labels.kind }} {{ $labels.namespace }}/{{ $labels.name }} is blocked. Its status.message says why."}
        - alert: RookeryZoneSyncBehind
          expr: rookery_zone_sync_lag_seconds > 900
          for: 5m
          labels: {severity: warning}
          annotations: {summary: "The {{ $labels.log }} of CephObjectZone {{ $labels.namespace }}/{{ $labels.name }} is more than 15 minutes behind the zone {{ $labels.source }}. See its status.sync."}
        - alert: RookeryBackupStale
          expr: time() - rookery_backup_due_timestamp_seconds > 3600
          for: 5m
          labels: {severity: warning}
          annotations: {summary: "The backup of the cluster in namespace {{ $labels.namespace }} is an hour overdue. See the Degraded condition of the CephCluster."}
        - alert: RookeryCephSlow
          expr: sum by (namespace) (rate(rookery_ceph_command_duration_seconds_sum[2m])) / sum by (namespace) (rate(rookery_ceph_command_duration_seconds_count[2m])) > 2
          for: 15m
          labels: {severity: warning}
          annotations: {summary: "Ceph commands in namespace {{ $labels.namespace }} take more than 2 seconds on average. Check the mon disks and the active mgr."}
