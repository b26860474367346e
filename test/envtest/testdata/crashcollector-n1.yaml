selector:
  matchLabels:
    app: rook-ceph-crashcollector
    node_name: VARIES
strategy: {}
template:
  metadata:
    labels:
      app: rook-ceph-crashcollector
      app.kubernetes.io/managed-by: rook-ceph-operator
      node_name: VARIES
      rook_cluster: VARIES
  spec:
    automountServiceAccountToken: false
    containers:
    - command:
      - bash
      - /rookery/scripts/crash.sh
      env:
      - name: ROOK_FSID
        value: VARIES
      - name: ROOK_CEPH_MON_HOST
        valueFrom:
          secretKeyRef:
            key: mon_host
            name: rook-ceph-config
      - name: ROOKERY_KEY_DIGEST
        value: VARIES
      - name: ROOK_CEPH_ID
        value: crash
      image: example.invalid/ceph:20.2.4
      imagePullPolicy: IfNotPresent
      name: crashcollector
      resources: {}
      securityContext:
        runAsUser: 0
      terminationMessagePath: /rookery/termination-log
      terminationMessagePolicy: FallbackToLogsOnError
      volumeMounts:
      - mountPath: /rookery/scripts
        name: scripts
        readOnly: true
      - mountPath: /run/ceph
        name: sockets
      - mountPath: /var/log/ceph
        name: log
      - mountPath: /var/lib/ceph/crash
        name: crash
      - mountPath: /etc/ceph
        name: rook-config-override
        readOnly: true
      - mountPath: /rookery/keyring
        name: keyring
        readOnly: true
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    nodeSelector:
      kubernetes.io/hostname: VARIES
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 2
    volumes:
    - configMap:
        defaultMode: 420
        name: rookery-scripts
      name: scripts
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
    - configMap:
        defaultMode: 420
        items:
        - key: config
          path: ceph.conf
        name: rook-config-override
        optional: true
      name: rook-config-override
    - name: keyring
      secret:
        defaultMode: 420
        secretName: rook-ceph-crash-collector-keyring
