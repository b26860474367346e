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
          annotations: {summary: "The operator does not answer, so failed mons are not replaced."}
        - alert: RookeryQuorumLost
          expr: rookery_cluster_mons_in_quorum == 0
          for: 2m
          labels: {severity: critical}
          annotations: {summary: "The mons in {{ $labels.namespace }} have no quorum."}
        - alert: RookeryMonDown
          expr: 0 < rookery_cluster_mons_in_quorum < rookery_cluster_mons
          for: 15m
          labels: {severity: warning}
          annotations: {summary: "A mon in {{ $labels.namespace }} is out of the quorum."}
        - alert: RookeryCephError
          expr: rookery_cluster_health == 2
          for: 5m
          labels: {severity: critical}
          annotations: {summary: "Ceph in {{ $labels.namespace }} reports HEALTH_ERR."}
        - alert: RookeryOSDDown
          expr: rookery_cluster_osds_up < rookery_cluster_osds
          for: 15m
          labels: {severity: warning}
          annotations: {summary: "An OSD in {{ $labels.namespace }} is down."}
        - alert: RookeryNearlyFull
          expr: rookery_cluster_used_bytes / rookery_cluster_capacity_bytes > 0.75
          for: 15m
          labels: {severity: warning}
          annotations: {summary: "The OSDs in {{ $labels.namespace }} are over three quarters full."}
        - alert: RookeryRolloutBlocked
          expr: rookery_rollout_blocked == 1
          for: 30m
          labels: {severity: warning}
          annotations: {summary: "A rollout in {{ $labels.namespace }} may not stop its next daemon."}
        - alert: RookeryResourceStalled
          expr: max by (kind, namespace, name) (rookery_resource_condition{condition="Stalled"})
          for: 5m
          labels: {severity: warning}
          annotations: {summary: "A resource in {{ $labels.namespace }} needs a person."}
        - alert: RookeryDeletionBlocked
          expr: max by (kind, namespace, name) (rookery_resource_condition{condition="DeletionIsBlocked"})
          for: 30m
          labels: {severity: warning}
          annotations: {summary: "A deletion in {{ $labels.namespace }} is blocked."}
        - alert: RookeryCephSlow
          expr: sum by (namespace) (rate(rookery_ceph_command_duration_seconds_sum[2m])) / sum by (namespace) (rate(rookery_ceph_command_duration_seconds_count[2m])) > 2
          for: 15m
          labels: {severity: warning}
          annotations: {summary: "Ceph in {{ $labels.namespace }} takes over two seconds to answer."}
