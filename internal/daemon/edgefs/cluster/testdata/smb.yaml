replicas: 1
revisionHistoryLimit: 2
selector:
  matchLabels:
    app: rook-edgefs-smb
    edgefs_svcname: a
    edgefs_svctype: smb
    rook_cluster: edge
strategy:
  type: Recreate
template:
  metadata:
    labels:
      app: rook-edgefs-smb
      app.kubernetes.io/managed-by: rook-ceph-operator
      edgefs_svcname: a
      edgefs_svctype: smb
      rook_cluster: edge
      rookery.io/edgefs: smb
  spec:
    containers:
    - args:
      - smb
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
      - name: EFSSMB_DOMAIN_NAME
        value: a.b
      - name: EFSSMB_WORKGROUP
        value: a
      - name: EFSSMB_DC1
      - name: EFSSMB_NETBIOS_NAME
      - name: EFSSMB_AD_USERNAME
        valueFrom:
          secretKeyRef:
            key: username
            name: s
      - name: EFSSMB_AD_PASSWORD
        valueFrom:
          secretKeyRef:
            key: password
            name: s
      image: edgefs/edgefs:1
      name: rook-edgefs-smb-a
      ports:
      - containerPort: 49000
        name: grpc
        protocol: TCP
      - containerPort: 137
        name: netbios-ns
        protocol: TCP
      - containerPort: 137
        name: netbios-ns-udp
        protocol: UDP
      - containerPort: 138
        name: netbios-dgm
        protocol: TCP
      - containerPort: 138
        name: netbios-dgm-udp
        protocol: UDP
      - containerPort: 139
        name: netbios-ssn
        protocol: TCP
      - containerPort: 445
        name: microsoft-ds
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
    dnsConfig:
      nameservers:
      - 192.0.2.1
      searches:
      - a.b
    dnsPolicy: None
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
