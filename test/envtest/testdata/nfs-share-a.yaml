selector:
  matchLabels:
    app: rook-ceph-nfs
    ceph_daemon_id: share-a
    ceph_nfs: share
    nfs: share-a
    rook_cluster: VARIES
strategy: {}
template:
  metadata:
    labels:
      app: rook-ceph-nfs
      app.kubernetes.io/component: cephnfses.ceph.rook.io
      app.kubernetes.io/created-by: rook-ceph-operator
      app.kubernetes.io/instance: share-a
      app.kubernetes.io/managed-by: rook-ceph-operator
      app.kubernetes.io/name: ceph-nfs
      app.kubernetes.io/part-of: share
      ceph_daemon_id: share-a
      ceph_daemon_type: nfs
      ceph_nfs: share
      instance: a
      nfs: share-a
      rook_cluster: VARIES
      rookery.io/child: nfs
  spec:
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app: rook-ceph-nfs
            topologyKey: kubernetes.io/hostname
          weight: 50
    automountServiceAccountToken: false
    containers:
    - command:
      - bash
      - /rookery/scripts/nfs.sh
      env:
      - name: ROOK_FSID
        value: VARIES
      - name: ROOK_CEPH_MON_HOST
        valueFrom:
          secretKeyRef:
            key: mon_host
            name: rook-ceph-config
      - name: ROOK_DAEMON_ID
        value: share-a
      - name: ROOK_POD_IP
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: status.podIP
      - name: NODE_NAME
        valueFrom:
          fieldRef:
            apiVersion: v1
            fieldPath: spec.nodeName
      - name: ROOK_CEPH_ID
        value: nfs-ganesha.share.a
      - name: ROOKERY_KEY_DIGEST
        value: VARIES
      - name: ROOK_NFS_NAME
        value: share
      - name: ROOK_NFS_INDEX
        value: "0"
      - name: ROOK_NFS_PORT
        value: "2049"
      - name: ROOK_NFS_LOG_LEVEL
        value: NIV_INFO
      image: example.invalid/ceph:20.2.4
      imagePullPolicy: IfNotPresent
      livenessProbe:
        failureThreshold: 3
        periodSeconds: 20
        successThreshold: 1
        tcpSocket:
          port: 2049
        timeoutSeconds: 5
      name: nfs
      ports:
      - containerPort: 2049
        name: nfs
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        periodSeconds: 5
        successThreshold: 1
        tcpSocket:
          port: 2049
        timeoutSeconds: 5
      resources: {}
      securityContext:
        runAsUser: 0
      startupProbe:
        failureThreshold: 900
        periodSeconds: 1
        successThreshold: 1
        tcpSocket:
          port: 2049
        timeoutSeconds: 5
      terminationMessagePath: /rookery/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /rookery/scripts
        name: scripts
        readOnly: true
      - mountPath: /etc/ceph
        name: rook-config-override
        readOnly: true
      - mountPath: /run/ceph
        name: sockets
      - mountPath: /var/log/ceph
        name: log
      - mountPath: /var/lib/ceph/crash
        name: crash
      - mountPath: /rookery/keyring
        name: keyring
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    hostname: share-a
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    volumes:
    - configMap:
        defaultMode: 420
        name: rookery-scripts
      name: scripts
    - configMap:
        defaultMode: 420
        items:
        - key: config
          path: ceph.conf
        name: rook-config-override
        optional: true
      name: rook-config-override
    - hostPath:
        path: /var/lib/rook/exporter
        type: DirectoryOrCreate
      name: sockets
    - hostPath:
        path: /var/lib/rook/VARIES/log
        type: DirectoryOrCreate
      name: log
    - hostPath:
        path: /var/lib/rook/VARIES/crash
        type: DirectoryOrCreate
      name: crash
    - name: keyring
      secret:
        defaultMode: 420
        secretName: rook-ceph-nfs-share-a-keyring
