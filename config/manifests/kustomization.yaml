# The input of `make bundle`.
resources:
  - bases/rookery.clusterserviceversion.yaml
  - ../default
  - ../samples
patches:
  # OLM makes the webhooks' certificate, and mounts it here.
  - target:
      kind: Deployment
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args
        value: [--webhook-cert-dir=/tmp/k8s-webhook-server/serving-certs]
