replicas: 1
revisionHistoryLimit: 2
selector:
  matchLabels:
    app: rook-edgefs-mgr
    rook_cluster: edge
strategy:
  rollingUpdate:
    maxSurge: 0
    maxUnavailable: 1
  type: RollingUpdate
template:
  metadata:
    annotations:
      a: b
      prometheus.io/port: "8881"
      prometheus.io/scrape: "true"
    labels:
      app: rook-edgefs-mgr
      app.kubernetes.io/managed-by: rook-ceph-operator
      instance: edge
      rook_cluster: edge
      rookery.io/edgefs: mgr
  spec:
    containers:
    - args:
      - mgmt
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
      - name: DEBUG
        value: alert,error,info
      - name: EFSROOK_CRD_API
        value: edgefs.rook.io/v1
      image: edgefs/edgefs-restapi:1
      name: rook-edgefs-mgr
      ports:
      - containerPort: 8881
        name: http-metrics
        protocol: TCP
      - containerPort: 8080
        name: http-mgmt
        protocol: TCP
      - containerPort: 4443
        name: https-mgmt
        protocol: TCP
      resources: {}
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
      - mountPath: /etc/localtime
        name: host-local-time
        readOnly: true
      - mountPath: /etc/timezone
        name: host-time-zone
        readOnly: true
    - args:
      - mgmt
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
      livenessProbe:
        exec:
          command:
          - /opt/nedge/sbin/grpc-proxy-liveness.sh
        failureThreshold: 6
        initialDelaySeconds: 20
        periodSeconds: 20
        successThreshold: 1
        timeoutSeconds: 10
      name: grpc
      ports:
      - containerPort: 6789
        name: mgr
        protocol: TCP
      resources: {}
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
      - mountPath: /etc/localtime
        name: host-local-time
        readOnly: true
      - mountPath: /etc/timezone
        name: host-time-zone
        readOnly: true
    - env:
      - name: HOST_HOSTNAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: K8S_NAMESPACE
        value: edge
      - name: MGR_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: API_ENDPOINT
        value: http://$(MGR_POD_IP):8080
      image: edgefs/edgefs-ui:1
      name: ui
      ports:
      - containerPort: 3000
        name: http-ui
        protocol: TCP
      - containerPort: 3443
        name: https-ui
        protocol: TCP
      resources: {}
      securityContext:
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
    dnsPolicy: ClusterFirstWithHostNet
    enableServiceLinks: false
    hostIPC: true
    hostNetwork: true
    nodeSelector:
      edge: cluster
    serviceAccountName: rook-edgefs-cluster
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
