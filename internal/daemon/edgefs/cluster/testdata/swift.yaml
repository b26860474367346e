replicas: 1
revisionHistoryLimit: 2
selector:
  matchLabels:
    app: rook-edgefs-swift
    edgefs_svcname: a
    edgefs_svctype: swift
    rook_cluster: edge
strategy:
  rollingUpdate:
    maxSurge: 1
    maxUnavailable: 0
  type: RollingUpdate
template:
  metadata:
    labels:
      app: rook-edgefs-swift
      app.kubernetes.io/managed-by: rook-ceph-operator
      edgefs_svcname: a
      edgefs_svctype: swift
      rook_cluster: edge
      rookery.io/edgefs: swift
  spec:
    containers:
    - args:
      - swift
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
      - name: EFSSWIFT_HTTP_PORT
        value: "9981"
      - name: EFSSWIFT_HTTPS_PORT
        value: "443"
      image: edgefs/edgefs-restapi:1
      name: rook-edgefs-swift-a
      ports:
      - containerPort: 49000
        name: grpc
        protocol: TCP
      - containerPort: 9981
        name: port
        protocol: TCP
      - containerPort: 443
        name: secure-port
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        periodSeconds: 10
        successThreshold: 1
        tcpSocket:
          port: 9981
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
          port: 9981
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
