# Needs the Prometheus operator's CRDs.
namespace: rookery-system
resources:
  - monitor.yaml
  - rules.yaml
