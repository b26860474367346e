podManagementPolicy: Parallel
replicas: 1
selector:
  matchLabels:
    app: rook-edgefs-target
serviceName: rook-edgefs-target
template:
  metadata:
    annotations:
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
      - wait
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
      image: edgefs/edgefs:1
      name: daemon
      resources: {}
      securityContext:
        capabilities:
          add:
          - SYS_NICE
          - SYS_RESOURCE
        runAsUser: 0
      terminationMessagePath: /rookery/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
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
        readOnly: true
      - mountPath: /run/udev
        name: udev
        readOnly: true
      - mountPath: /a
        name: directory0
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
        runAsUser: 0
      terminationMessagePath: /rookery/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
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
        runAsUser: 0
      terminationMessagePath: /rookery/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /opt/nedge/etc
        name: edgefs-datadir
        subPath: .etc
      - mountPath: /opt/nedge/var/run
        name: edgefs-datadir
        subPath: .state
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    hostIPC: true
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
    - hostPath:
        path: /a
        type: DirectoryOrCreate
      name: directory0
updateStrategy: {}
