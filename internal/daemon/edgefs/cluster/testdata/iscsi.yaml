replicas: 1
revisionHistoryLimit: 2
selector:
  matchLabels:
    app: rook-edgefs-iscsi
    edgefs_svcname: a
    edgefs_svctype: iscsi
    rook_cluster: edge
strategy:
  type: Recreate
template:
  metadata:
    labels:
      app: rook-edgefs-iscsi
      app.kubernetes.io/managed-by: rook-ceph-operator
      edgefs_svcname: a
      edgefs_svctype: iscsi
      rook_cluster: edge
      rookery.io/edgefs: iscsi
  spec:
    containers:
    - args:
      - iscsi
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
      - name: EFSISCSI_TARGET_NAME
        value: iqn.2018-11.edgefs.io
      - name: EFSISCSI_TARGET_PARAMS
        value: '{"MaxQueueCmd":8}'
      image: edgefs/edgefs:1
      name: rook-edgefs-iscsi-a
      ports:
      - containerPort: 49000
        name: grpc
        protocol: TCP
      - containerPort: 3260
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
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    hostIPC: true
    nodeSelector:
      edge: cluster
    serviceAccountName: rook-edgefs-cluster
    volumes:
    - hostPath:
        path: /d
        type: DirectoryOrCreate
      name: edgefs-datadir
