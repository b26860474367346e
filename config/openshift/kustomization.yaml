# Not run on OpenShift. See docs/security.md.
resources:
  - ../default
  - scc.yaml
patches:
  # SELinux keeps other containers off the nodes' directories.
  - target: {kind: Deployment}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value: {name: ROOK_HOSTPATH_REQUIRES_PRIVILEGED, value: "true"}
