podManagementPolicy: Parallel
replicas: 1
selector:
  matchLabels:
    app: rook-edgefs-target
serviceName: rook-edgefs-target
template:
  metadata:
    annotations:
      a: b
      rookery.io/config-hash: 36203450685b0a41b8d0
    labels:
      app: rook-edgefs-target
      app.kubernetes.io/managed-by: rook-ceph-operator
      rookery.io/edgefs: target
  spec:
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
        - labelSelector:
            matchLabels:
              app: rook-edgefs-target
          topologyKey: kubernetes.io/hostname
    containers:
    - args:
      - daemon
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
      - name: DAEMON_INDEX
        value: "0"
      - name: CCOWD_CGROUP_MEMLIM
        value: "0"
      - name: CCOW_MEMORY_LIMIT
        value: "6442450944"
      - name: SVC_CPU_LIMIT
        value: "2"
      image: edgefs/edgefs:1
      livenessProbe:
        exec:
          command:
          - /opt/nedge/sbin/liveness.sh
        failureThreshold: 6
        initialDelaySeconds: 20
        periodSeconds: 20
        successThreshold: 1
        timeoutSeconds: 10
      name: daemon
      readinessProbe:
        exec:
          command:
          - /opt/nedge/sbin/edgefs-start.sh
          - toolbox
          - "# shellcheck shell=bash\n# Succeeds if the daemon serves a device and
            has joined the other targets. A daemon first forms a cluster of its own,\n#
            and the image's readiness.sh passes even then.\nset -eu\nanswer=$(readiness.sh)
            || { echo \"$answer\"; exit 1; }\n# The container of a daemon without
            devices is idle.\n[[ $answer != *Skipping* ]] || exit 0\n\ncd var/run\n#
            auditd writes gauges.ccow.clengine.server.SERVER.ADDRESS.DEVICE|STATE|TIME.
            EdgeFS takes a device for faulted if the\n# state is 0, or older than
            20 seconds.\nif ! awk -F '|' -v key=\"clengine.server.$(<serverid.cache).\"
            -v now=\"$(date +%s)\" \\\n\t'index($1, key) && $2 > 0 && $3 + 20 >= now
            { found = 1 } END { exit !found }' stats.db; then\n\techo \"EdgeFS reports
            no device of this daemon as online\"\n\texit 1\nfi\n\n# A daemon that
            has joined stays ready when its peers fail, so that no drain or update
            stops the last copy of the data.\n[ ! -e /tmp/rookery-joined ] || exit
            0\ntargets=$(grep -o '\"nodeType\": *\"target\"' ../../etc/config/nesetup.json
            | wc -l)\njoined=0\n# The daemon creates ccowd.ipc when it starts, so
            an older hash table is that of its last run.\n[ ! flexhash.json -nt ccowd.ipc
            ] || joined=$(grep '\"ip\":' flexhash.json | sort -u | wc -l)\nif ((2
            * joined <= targets)); then\n\techo \"the daemon's hash table has $joined
            of $targets targets, and needs more than half\"\n\texit 1\nfi\ntouch /tmp/rookery-joined\n"
        failureThreshold: 3
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 10
      resources:
        limits:
          cpu: "2"
          memory: 8Gi
      securityContext:
        capabilities:
          add:
          - SYS_NICE
          - SYS_RESOURCE
        privileged: true
        runAsUser: 0
      startupProbe:
        exec:
          command:
          - /opt/nedge/sbin/liveness.sh
        failureThreshold: 360
        initialDelaySeconds: 20
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 10
      terminationMessagePath: /rookery/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /etc/localtime
        name: host-local-time
        readOnly: true
      - mountPath: /etc/timezone
        name: host-time-zone
        readOnly: true
      - mountPath: /opt/nedge/etc
        name: edgefs-datadir
        subPath: .etc
      - mountPath: /opt/nedge/var/run
        name: edgefs-datadir
        subPath: .state
      - mountPath: /opt/nedge/etc/config
        name: edgefs-configdir
      - mountPath: /dev
        name: devices
      - mountPath: /sys
        name: sys
      - mountPath: /run/udev
        name: udev
        readOnly: true
      - mountPath: /opt/nedge/etc/secrets/plain
        name: s3-payload-plain
        readOnly: true
      - mountPath: /opt/nedge/etc/secrets/with.dot
        name: s3-payload-5a1c2eeb5406ba7b62b2
        readOnly: true
    - args:
      - corosync
      env:
      - name: HOST_HOSTNAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: K8S_NAMESPACE
        value: edge
      image: edgefs/edgefs:1
      lifecycle:
        preStop:
          exec:
            command:
            - /opt/nedge/sbin/edgefs-start.sh
            - toolbox
            - while grep -q /ccowd.ipc /proc/net/unix && ((SECONDS < 10)); do sleep
              0.2; done
      name: corosync
      resources: {}
      securityContext:
        capabilities:
          add:
          - SYS_NICE
          - IPC_LOCK
          - NET_ADMIN
        privileged: true
        runAsUser: 0
      terminationMessagePath: /rookery/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /etc/localtime
        name: host-local-time
        readOnly: true
      - mountPath: /etc/timezone
        name: host-time-zone
        readOnly: true
      - mountPath: /opt/nedge/etc
        name: edgefs-datadir
        subPath: .etc
      - mountPath: /opt/nedge/var/run
        name: edgefs-datadir
        subPath: .state
      - mountPath: /opt/nedge/etc/config
        name: edgefs-configdir
      - mountPath: /data
        name: edgefs-datadir
    - args:
      - auditd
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
      image: edgefs/edgefs:1
      lifecycle:
        preStop:
          exec:
            command:
            - /opt/nedge/sbin/edgefs-start.sh
            - toolbox
            - while grep -q /ccowd.ipc /proc/net/unix && ((SECONDS < 10)); do sleep
              0.2; done
      name: auditd
      resources: {}
      securityContext:
        privileged: true
        runAsUser: 0
      terminationMessagePath: /rookery/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /etc/localtime
        name: host-local-time
        readOnly: true
      - mountPath: /etc/timezone
        name: host-time-zone
        readOnly: true
      - mountPath: /opt/nedge/etc
        name: edgefs-datadir
        subPath: .etc
      - mountPath: /opt/nedge/var/run
        name: edgefs-datadir
        subPath: .state
    - args:
      - toolbox
      - "if [ -e etc/ccow ]; then\n\tuntil corosync-cpgtool &>/dev/null; do sleep
        1; done\n\tcp etc.target/ccow/ccow.json etc.target/ccow/ccowd.json etc/ccow
        || exit\nfi\nexec edgefs-start.sh daemon"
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
      - name: DAEMON_INDEX
        value: "1"
      - name: CCOWD_CGROUP_MEMLIM
        value: "0"
      - name: CCOW_MEMORY_LIMIT
        value: "6442450944"
      - name: SVC_CPU_LIMIT
        value: "2"
      image: edgefs/edgefs:1
      livenessProbe:
        exec:
          command:
          - /opt/nedge/sbin/liveness.sh
        failureThreshold: 6
        initialDelaySeconds: 20
        periodSeconds: 20
        successThreshold: 1
        timeoutSeconds: 10
      name: daemon-1
      readinessProbe:
        exec:
          command:
          - /opt/nedge/sbin/edgefs-start.sh
          - toolbox
          - "# shellcheck shell=bash\n# Succeeds if the daemon serves a device and
            has joined the other targets. A daemon first forms a cluster of its own,\n#
            and the image's readiness.sh passes even then.\nset -eu\nanswer=$(readiness.sh)
            || { echo \"$answer\"; exit 1; }\n# The container of a daemon without
            devices is idle.\n[[ $answer != *Skipping* ]] || exit 0\n\ncd var/run\n#
            auditd writes gauges.ccow.clengine.server.SERVER.ADDRESS.DEVICE|STATE|TIME.
            EdgeFS takes a device for faulted if the\n# state is 0, or older than
            20 seconds.\nif ! awk -F '|' -v key=\"clengine.server.$(<serverid.cache).\"
            -v now=\"$(date +%s)\" \\\n\t'index($1, key) && $2 > 0 && $3 + 20 >= now
            { found = 1 } END { exit !found }' stats.db; then\n\techo \"EdgeFS reports
            no device of this daemon as online\"\n\texit 1\nfi\n\n# A daemon that
            has joined stays ready when its peers fail, so that no drain or update
            stops the last copy of the data.\n[ ! -e /tmp/rookery-joined ] || exit
            0\ntargets=$(grep -o '\"nodeType\": *\"target\"' ../../etc/config/nesetup.json
            | wc -l)\njoined=0\n# The daemon creates ccowd.ipc when it starts, so
            an older hash table is that of its last run.\n[ ! flexhash.json -nt ccowd.ipc
            ] || joined=$(grep '\"ip\":' flexhash.json | sort -u | wc -l)\nif ((2
            * joined <= targets)); then\n\techo \"the daemon's hash table has $joined
            of $targets targets, and needs more than half\"\n\texit 1\nfi\ntouch /tmp/rookery-joined\n"
        failureThreshold: 3
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 10
      resources:
        limits:
          cpu: "2"
          memory: 8Gi
      securityContext:
        capabilities:
          add:
          - SYS_NICE
          - SYS_RESOURCE
        privileged: true
        runAsUser: 0
      startupProbe:
        exec:
          command:
          - /opt/nedge/sbin/liveness.sh
        failureThreshold: 360
        initialDelaySeconds: 20
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 10
      terminationMessagePath: /rookery/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /etc/localtime
        name: host-local-time
        readOnly: true
      - mountPath: /etc/timezone
        name: host-time-zone
        readOnly: true
      - mountPath: /opt/nedge/etc
        name: edgefs-datadir
        subPath: .etc-1
      - mountPath: /opt/nedge/var/run
        name: edgefs-datadir
        subPath: .state-1
      - mountPath: /opt/nedge/var/run/corosync
        name: edgefs-datadir
        subPath: .state/corosync
      - mountPath: /opt/nedge/var/run/auditd
        name: edgefs-datadir
        subPath: .state/auditd
      - mountPath: /opt/nedge/etc.target
        name: edgefs-datadir
        subPath: .etc
      - mountPath: /opt/nedge/etc/config
        name: edgefs-configdir
      - mountPath: /dev
        name: devices
      - mountPath: /sys
        name: sys
      - mountPath: /run/udev
        name: udev
        readOnly: true
      - mountPath: /opt/nedge/etc/secrets/plain
        name: s3-payload-plain
        readOnly: true
      - mountPath: /opt/nedge/etc/secrets/with.dot
        name: s3-payload-5a1c2eeb5406ba7b62b2
        readOnly: true
    dnsPolicy: ClusterFirstWithHostNet
    enableServiceLinks: false
    hostIPC: true
    hostNetwork: true
    hostPID: true
    nodeSelector:
      edge: cluster
    serviceAccountName: rook-edgefs-cluster
    terminationGracePeriodSeconds: 60
    volumes:
    - hostPath:
        path: /d
        type: DirectoryOrCreate
      name: edgefs-datadir
    - hostPath:
        path: /etc/localtime
      name: host-local-time
    - hostPath:
        path: /etc/timezone
      name: host-time-zone
    - configMap:
        items:
        - key: nesetup
          path: nesetup.json
        name: edgefs-config
      name: edgefs-configdir
    - hostPath:
        path: /dev
      name: devices
    - hostPath:
        path: /sys
      name: sys
    - hostPath:
        path: /run/udev
      name: udev
    - name: s3-payload-plain
      secret:
        items:
        - key: cred
          path: secret.key
        secretName: plain
    - name: s3-payload-5a1c2eeb5406ba7b62b2
      secret:
        items:
        - key: cred
          path: secret.key
        secretName: with.dot
updateStrategy: {}
