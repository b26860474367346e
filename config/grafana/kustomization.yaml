# Grafana's dashboard sidecar loads the ConfigMaps that have this label.
namespace: rookery-system
configMapGenerator:
  - name: rookery-dashboards
    files:
      - rookery-clusters.json
      - rookery-operator.json
    options:
      disableNameSuffixHash: true
      labels:
        grafana_dashboard: "1"
