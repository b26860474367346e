# The input of `make bundle`.
resources:
  - bases/rookery.clusterserviceversion.yaml
  - ../default
  - ../samples
patches:
  # OLM mounts the webhooks' certificate here, and names the OperatorGroup's namespaces in this annotation.
  - target:
      kind: Deployment
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --webhook-cert-dir=/tmp/k8s-webhook-server/serving-certs
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value: {name: WATCH_NAMESPACE, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['olm.targetNamespaces']"}}}
