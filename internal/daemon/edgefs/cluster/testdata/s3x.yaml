replicas: 1
revisionHistoryLimit: 2
selector:
  matchLabels:
    app: rook-edgefs-s3x
    edgefs_svcname: a
    edgefs_svctype: s3x
    rook_cluster: edge
strategy:
  rollingUpdate:
    maxSurge: 1
    maxUnavailable: 0
  type: RollingUpdate
template:
  metadata:
    labels:
      app: rook-edgefs-s3x
      app.kubernetes.io/managed-by: rook-ceph-operator
      edgefs_svcname: a
      edgefs_svctype: s3x
      rook_cluster: edge
      rookery.io/edgefs: s3x
  spec:
    containers:
    - args:
      - toolbox
      - "until (\n# shellcheck shell=bash\n# Succeeds if the daemon serves a device
        and has joined the other targets. A daemon first forms a cluster of its own,\n#
        and the image's readiness.sh passes even then.\nset -eu\nanswer=$$(readiness.sh)
        || { echo \"$$answer\"; exit 1; }\n# The container of a daemon without devices
        is idle.\n[[ $$answer != *Skipping* ]] || exit 0\n\ncd var/run\n# auditd writes
        gauges.ccow.clengine.server.SERVER.ADDRESS.DEVICE|STATE|TIME. EdgeFS takes
        a device for faulted if the\n# state is 0, or older than 20 seconds.\nif !
        awk -F '|' -v key=\"clengine.server.$$(<serverid.cache).\" -v now=\"$$(date
        +%s)\" \\\n\t'index($$1, key) && $$2 > 0 && $$3 + 20 >= now { found = 1 }
        END { exit !found }' stats.db; then\n\techo \"EdgeFS reports no device of
        this daemon as online\"\n\texit 1\nfi\n\n# A daemon that has joined stays
        ready when its peers fail, so that no drain or update stops the last copy
        of the data.\n[ ! -e /tmp/rookery-joined ] || exit 0\ntargets=$$(grep -o '\"nodeType\":
        *\"target\"' ../../etc/config/nesetup.json | wc -l)\njoined=0\n# The daemon
        creates ccowd.ipc when it starts, so an older hash table is that of its last
        run.\n[ ! flexhash.json -nt ccowd.ipc ] || joined=$$(grep '\"ip\":' flexhash.json
        | sort -u | wc -l)\nif ((2 * joined <= targets)); then\n\techo \"the daemon's
        hash table has $$joined of $$targets targets, and needs more than half\"\n\texit
        1\nfi\ntouch /tmp/rookery-joined\n); do sleep 2; done\nexec edgefs-start.sh
        s3x"
      env:
      - name: HOST_HOSTNAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: K8S_NAMESPACE
        value: edge
      - name: CCOW_LOG_LEVEL
        value: "5"
      - name: CCOW_SVCNAME
        value: a
      - name: CCOW_MEMORY_LIMIT
        value: "1610612736"
      - name: EFSS3X_HTTP_PORT
        value: "4000"
      - name: EFSS3X_HTTPS_PORT
        value: "4443"
      image: edgefs/edgefs:1
      name: rook-edgefs-s3x-a
      ports:
      - containerPort: 49000
        name: grpc
        protocol: TCP
      - containerPort: 4000
        name: port
        protocol: TCP
      - containerPort: 4443
        name: secure-port
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        periodSeconds: 10
        successThreshold: 1
        tcpSocket:
          port: 4000
        timeoutSeconds: 5
      resources:
        limits:
          memory: 2Gi
      securityContext:
        capabilities:
          add:
          - SYS_NICE
          - SYS_RESOURCE
          - IPC_LOCK
        runAsUser: 0
      startupProbe:
        failureThreshold: 60
        periodSeconds: 2
        successThreshold: 1
        tcpSocket:
          port: 4000
        timeoutSeconds: 5
      terminationMessagePath: /rookery/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /opt/nedge/etc.target
        name: edgefs-datadir
        subPath: .etc
      - mountPath: /opt/nedge/var/run
        name: edgefs-datadir
        subPath: .state
      - mountPath: /opt/nedge/etc/config
        name: edgefs-configdir
      - mountPath: /opt/nedge/etc/ssl/
        name: ssl-cert-volume
        readOnly: true
    - args:
      - s3
      env:
      - name: HOST_HOSTNAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: K8S_NAMESPACE
        value: edge
      - name: CCOW_LOG_LEVEL
        value: "5"
      - name: CCOW_SVCNAME
        value: a
      - name: SVC_MEM_LIMIT
        value: "2040109465"
      - name: SVC_MEM_PER_WORKER
        value: "1073741824"
      - name: CCOW_MEMORY_LIMIT
        value: "1610612736"
      - name: DEBUG
        value: alert,error,info
      - name: GW_PORT
        value: "9982"
      - name: GW_PORT_SSL
        value: "9443"
      image: edgefs/edgefs-restapi:1
      name: s3-proxy
      ports:
      - containerPort: 9982
        name: port
        protocol: TCP
      resources:
        limits:
          memory: 2Gi
      securityContext:
        capabilities:
          add:
          - SYS_NICE
          - SYS_RESOURCE
          - IPC_LOCK
        runAsUser: 0
      terminationMessagePath: /rookery/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /opt/nedge/etc.target
        name: edgefs-datadir
        subPath: .etc
      - mountPath: /opt/nedge/var/run
        name: edgefs-datadir
        subPath: .state
      - mountPath: /opt/nedge/etc/ssl/
        name: ssl-cert-volume
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    hostIPC: true
    nodeSelector:
      edge: cluster
    serviceAccountName: rook-edgefs-cluster
    volumes:
    - hostPath:
        path: /d
        type: DirectoryOrCreate
      name: edgefs-datadir
    - configMap:
        items:
        - key: nesetup
          path: nesetup.json
        name: edgefs-config
      name: edgefs-configdir
    - name: ssl-cert-volume
      secret:
        items:
        - key: sslkey
          path: ssl.key
        - key: sslcert
          path: ssl.crt
        secretName: tls
