version: "2"
run:
  build-tags: [e2e, compat, scale, kms]
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errchkjson
    - errorlint
    - forbidigo
    - forcetypeassert
    - ginkgolinter
    - gocritic
    - gosec
    - intrange
    - lll
    - nilerr
    - nilnil
    - noctx
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    depguard:
      rules:
        # Each layer may import only the packages of this repository that its rule allows. See docs/architecture.md.
        api:
          files: ["**/api/**"]
          list-mode: lax
          deny: &layers
            - pkg: github.com/rookery-io/rookery/
              desc: this layer may not import that package; see docs/architecture.md
          allow:
            - github.com/rookery-io/rookery/api/
        device:
          files: ["**/internal/node/device/**", "!$test"]
          list-mode: lax
          deny: *layers
        node:
          files: ["**/internal/node/*.go", "**/cmd/rookery-node/**", "!$test"]
          list-mode: lax
          deny: *layers
          allow:
            - github.com/rookery-io/rookery/internal/node
            - github.com/rookery-io/rookery/internal/redact
        kms:
          files: ["**/internal/kms/**", "**/cmd/rookery-keys/**", "!$test"]
          list-mode: lax
          deny: *layers
          allow:
            - github.com/rookery-io/rookery/internal/kms
        audit-and-plan:
          files: ["**/internal/audit/**", "**/internal/plan/**", "!$test"]
          list-mode: lax
          deny: *layers
          allow:
            - github.com/rookery-io/rookery/internal/audit
            - github.com/rookery-io/rookery/internal/kube/status
            - github.com/rookery-io/rookery/internal/redact
        clients:
          files: ["**/internal/ceph/**", "**/internal/rgwadmin/**", "!$test"]
          list-mode: lax
          deny: *layers
          allow:
            - github.com/rookery-io/rookery/api/ceph
            - github.com/rookery-io/rookery/internal/audit
            - github.com/rookery-io/rookery/internal/ceph
            - github.com/rookery-io/rookery/internal/redact
        kube:
          files: ["**/internal/kube/**", "!$test"]
          list-mode: lax
          deny: *layers
          allow:
            - github.com/rookery-io/rookery/api/common
            - github.com/rookery-io/rookery/internal/audit
            - github.com/rookery-io/rookery/internal/kube
            - github.com/rookery-io/rookery/internal/node/device
            - github.com/rookery-io/rookery/internal/plan
            - github.com/rookery-io/rookery/internal/redact
        scope-and-workload:
          files: ["**/daemon/ceph/scope/**", "**/daemon/ceph/workload/**", "!$test"]
          list-mode: lax
          deny: *layers
          allow:
            - github.com/rookery-io/rookery/api/ceph
            - github.com/rookery-io/rookery/internal/ceph
            - github.com/rookery-io/rookery/internal/daemon/ceph/scope
            - github.com/rookery-io/rookery/internal/kms/request
            - github.com/rookery-io/rookery/internal/kube
            - github.com/rookery-io/rookery/internal/node/device
            - github.com/rookery-io/rookery/internal/release
        daemons:
          files: ["**/internal/daemon/**", "!$test"]
          list-mode: lax
          deny: *layers
          allow:
            - github.com/rookery-io/rookery/api/
            - github.com/rookery-io/rookery/internal/audit
            - github.com/rookery-io/rookery/internal/backup/schedule
            - github.com/rookery-io/rookery/internal/ceph
            - github.com/rookery-io/rookery/internal/daemon
            - github.com/rookery-io/rookery/internal/kms/request
            - github.com/rookery-io/rookery/internal/kube
            - github.com/rookery-io/rookery/internal/node/device
            - github.com/rookery-io/rookery/internal/node/probe
            - github.com/rookery-io/rookery/internal/node/seal
            - github.com/rookery-io/rookery/internal/plan
            - github.com/rookery-io/rookery/internal/redact
            - github.com/rookery-io/rookery/internal/release
            - github.com/rookery-io/rookery/internal/rgwadmin
        only-controllers-import-cluster:
          files: ["**/internal/daemon/**"]
          deny:
            - {pkg: github.com/rookery-io/rookery/internal/daemon/ceph/cluster, desc: it orders the other packages' steps}
            - {pkg: github.com/rookery-io/rookery/internal/daemon/edgefs/cluster, desc: it orders the other packages' steps}
        controllers:
          files: ["**/controllers/**"]
          deny:
            - {pkg: github.com/rookery-io/rookery/internal/operator, desc: the operator imports the controllers}
            - {pkg: github.com/rookery-io/rookery/internal/plugin, desc: the plugin imports the controllers}
        planners:
          files:
            - "**/internal/daemon/**/plan*.go"
            - "**/internal/backup/plan*.go"
            - "**/internal/kube/**/plan*.go"
            - "**/internal/kms/**/plan*.go"
            - "**/internal/node/device/*.go"
            - "**/controllers/**/plan*.go"
            - "!$test"
          deny:
            - {pkg: context, desc: a planner does no I/O}
            - {pkg: os, desc: a planner does no I/O}
            - {pkg: k8s.io/client-go, desc: a planner does no I/O}
            - {pkg: sigs.k8s.io/controller-runtime, desc: a planner does no I/O}
        ceph-knows-no-edgefs:
          files: ["**/ceph/**"]
          deny:
            - pkg: github.com/rookery-io/rookery/api/edgefs
              desc: each group works without the other
            - pkg: github.com/rookery-io/rookery/internal/daemon/edgefs
              desc: each group works without the other
        edgefs-knows-no-ceph:
          files: ["**/edgefs/**", "**/api/common/**", "**/internal/kube/**"]
          deny:
            - pkg: github.com/rookery-io/rookery/api/ceph
              desc: each group works without the other
            - pkg: github.com/rookery-io/rookery/internal/ceph
              desc: each group works without the other
            - pkg: github.com/rookery-io/rookery/internal/daemon/ceph
              desc: each group works without the other
    forbidigo:
      forbid:
        - pattern: ^time\.Sleep$
          msg: a reconcile never sleeps; return, and ask for another reconcile
        - pattern: ^time\.(Now|Since|Until)$
          msg: a planner does not read the clock; pass it Snapshot.Now
    gosec:
      # G101 mistakes the names of Secrets for secrets.
      excludes: [G101]
    lll:
      line-length: 120
  exclusions:
    rules:
      - path-except: (controllers|internal/daemon|internal/kube)/.*plan[^/]*\.go$
        text: a planner does not read the clock
      # Markers cannot be wrapped.
      - source: ^\s*// \+
        linters: [lll]
      - path: (_test\.go|(^|/)test/)
        linters: [forbidigo, forcetypeassert, gosec, nilnil, unparam]
      - path: (_test\.go|(^|/)test/kit/)
        text: dot.imports
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/rookery-io/rookery]
