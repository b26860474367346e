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
      - s3x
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
    - name: ssl-cert-volume
      secret:
        items:
        - key: sslkey
          path: ssl.key
        - key: sslcert
          path: ssl.crt
        secretName: tls
