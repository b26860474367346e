metadata:
  annotations:
    a: b
    rookery.io/template-hash: 6c49ec151a6fde3f4fb9
  labels:
    app: rook-edgefs-zap
    app.kubernetes.io/managed-by: rook-ceph-operator
    instance: edge
    rook_cluster: edge
    rookery.io/edgefs: wipe
  name: rook-edgefs-zap-n1
  namespace: edge
  ownerReferences:
  - apiVersion: edgefs.rook.io/v1
    blockOwnerDeletion: true
    controller: true
    kind: Cluster
    name: a
    uid: u
spec:
  backoffLimit: 2147483647
  template:
    metadata:
      annotations:
        a: b
      labels:
        app: rook-edgefs-zap
        app.kubernetes.io/managed-by: rook-ceph-operator
        instance: edge
        rook_cluster: edge
        rookery.io/edgefs: wipe
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - toolbox
        - nezap --do-as-i-say && cd /opt/nedge/var/run && rm -f flexhash*.json serverid.cache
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
        name: daemon-zap-1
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
        - mountPath: /run/udev
          name: udev
          readOnly: true
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      hostIPC: true
      initContainers:
      - args:
        - toolbox
        - nezap --do-as-i-say && cd /opt/nedge/var/run && rm -f flexhash*.json serverid.cache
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
        name: daemon-zap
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
        - mountPath: /opt/nedge/etc/config
          name: edgefs-configdir
        - mountPath: /dev
          name: devices
        - mountPath: /sys
          name: sys
        - mountPath: /run/udev
          name: udev
          readOnly: true
      nodeSelector:
        kubernetes.io/hostname: n1
      restartPolicy: OnFailure
      serviceAccountName: rook-edgefs-cluster
      terminationGracePeriodSeconds: 0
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
status: {}
