version: "2"
run:
  timeout: 20m
  build-tags: [e2e, compat, scale]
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
        api-stands-alone:
          files: ["**/api/**"]
          deny:
            - pkg: github.com/rookery-io/rookery/internal
              desc: other programs import the API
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
        shared-code-knows-no-daemon:
          files: ["**/internal/ceph/**", "**/internal/kube/**"]
          deny:
            - pkg: github.com/rookery-io/rookery/internal/daemon
              desc: imports run from controllers, through the daemon packages, to these
    forbidigo:
      forbid:
        - pattern: ^time\.Sleep$
          msg: a pass never sleeps; return and ask for another
    gosec:
      # It takes the names of Secrets for secrets.
      excludes: [G101]
  exclusions:
    rules:
      - path: (_test\.go|(^|/)test/)
        linters: [forbidigo, forcetypeassert, gosec, nilnil, unparam]
      - path: (_test\.go|(^|/)test/kit/)
        text: dot.imports
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/rookery-io/rookery]
