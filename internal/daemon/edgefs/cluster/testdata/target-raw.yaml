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
        value: "8160437862"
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
          - /opt/nedge/sbin/readiness.sh
        failureThreshold: 6
        initialDelaySeconds: 20
        periodSeconds: 20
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
      - mountPath: /dev
        name: devices
      - mountPath: /sys
        name: sys
        readOnly: true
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
        value: "1"
      - name: CCOWD_CGROUP_MEMLIM
        value: "8160437862"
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
          - /opt/nedge/sbin/readiness.sh
        failureThreshold: 6
        initialDelaySeconds: 20
        periodSeconds: 20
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
        readOnly: true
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
    - configMap:
        items:
        - key: nesetup
          path: nesetup.json
        name: edgefs-config
      name: edgefs-configdir
updateStrategy: {}
