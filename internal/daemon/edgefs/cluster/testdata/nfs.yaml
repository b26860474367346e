replicas: 2
revisionHistoryLimit: 2
selector:
  matchLabels:
    app: rook-edgefs-nfs
    edgefs_svcname: a
    edgefs_svctype: nfs
    rook_cluster: edge
strategy:
  rollingUpdate:
    maxSurge: 1
    maxUnavailable: 0
  type: RollingUpdate
template:
  metadata:
    labels:
      app: rook-edgefs-nfs
      app.kubernetes.io/managed-by: rook-ceph-operator
      edgefs_svcname: a
      edgefs_svctype: nfs
      rook_cluster: edge
      rookery.io/edgefs: nfs
  spec:
    containers:
    - args:
      - nfs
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
      - name: EFSNFS_RELAXED_DIR_UPDATES
        value: "1"
      image: edgefs/edgefs:1
      name: rook-edgefs-nfs-a
      ports:
      - containerPort: 49000
        name: grpc
        protocol: TCP
      - containerPort: 2049
        name: nfs-tcp
        protocol: TCP
      - containerPort: 2049
        name: nfs-udp
        protocol: UDP
      - containerPort: 32803
        name: nlockmgr-tcp
        protocol: TCP
      - containerPort: 32803
        name: nlockmgr-udp
        protocol: UDP
      - containerPort: 20048
        name: mountd-tcp
        protocol: TCP
      - containerPort: 20048
        name: mountd-udp
        protocol: UDP
      - containerPort: 111
        name: portmapper-tcp
        protocol: TCP
      - containerPort: 111
        name: portmapper-udp
        protocol: UDP
      - containerPort: 662
        name: statd-tcp
        protocol: TCP
      - containerPort: 662
        name: statd-udp
        protocol: UDP
      - containerPort: 875
        name: rquotad-tcp
        protocol: TCP
      - containerPort: 875
        name: rquotad-udp
        protocol: UDP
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
