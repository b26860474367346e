replicas: 1
revisionHistoryLimit: 2
selector:
  matchLabels:
    app: rook-edgefs-isgw
    edgefs_svcname: a
    edgefs_svctype: isgw
    rook_cluster: edge
strategy:
  type: Recreate
template:
  metadata:
    labels:
      app: rook-edgefs-isgw
      app.kubernetes.io/managed-by: rook-ceph-operator
      edgefs_svcname: a
      edgefs_svctype: isgw
      rook_cluster: edge
      rookery.io/edgefs: isgw
  spec:
    containers:
    - args:
      - isgw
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
        value: "536870912"
      - name: EFSISGW_DIRECTION
        value: "3"
      - name: EFSISGW_REPLICATION_TYPE
        value: "3"
      - name: EFSISGW_METADATA_ONLY
        value: "0"
      - name: EFSISGW_USE_ENCRYPTED_TUNNEL
        value: "0"
      - name: EFSISGW_REMOTE_URL
        value: ccow://b
      - name: EFSISGW_LOCAL_ADDR
        value: 0.0.0.0:14000
      - name: EFSISGW_DYNAMIC_FETCH_ADDR
        value: '-'
      - name: EFSISGW_CONFIGURATION
      image: edgefs/edgefs-isgw:1
      name: rook-edgefs-isgw-a
      ports:
      - containerPort: 49000
        name: grpc
        protocol: TCP
      - containerPort: 14000
        name: lport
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
