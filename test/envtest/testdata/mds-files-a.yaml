selector:
  matchLabels:
    app: rook-ceph-mds
    ceph_daemon_id: files-a
    mds: files-a
    rook_cluster: VARIES
    rook_file_system: files
strategy: {}
template:
  metadata:
    annotations:
      rookery.io/image: example.invalid/ceph:20.2.4
    labels:
      app: rook-ceph-mds
      app.kubernetes.io/component: cephfilesystems.ceph.rook.io
      app.kubernetes.io/created-by: rook-ceph-operator
      app.kubernetes.io/instance: files-a
      app.kubernetes.io/managed-by: rook-ceph-operator
      app.kubernetes.io/name: ceph-mds
      app.kubernetes.io/part-of: files
      ceph_daemon_id: files-a
      ceph_daemon_type: mds
      mds: files-a
      rook_cluster: VARIES
      rook_file_system: files
      rookery.io/child: mds
  spec:
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app: rook-ceph-mds
            topologyKey: kubernetes.io/hostname
          weight: 50
    automountServiceAccountToken: false
    containers:
    - args:
      - --mds-join-fs=files
      command:
      - bash
      - /rookery/scripts/mds.sh
      env:
      - name: ROOK_FSID
        value: VARIES
      - name: ROOK_CEPH_MON_HOST
        valueFrom:
          secretKeyRef:
            key: mon_host
            name: rook-ceph-config
      - name: ROOK_DAEMON_ID
        value: files-a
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
        value: files-a
      - name: ROOKERY_KEY_DIGEST
        value: VARIES
      image: example.invalid/ceph:20.2.4
      imagePullPolicy: IfNotPresent
      livenessProbe:
        exec:
          command:
          - python3
          - -IS
          - /rookery/scripts/probe.py
          - alive
          - mds.files-a
        failureThreshold: 3
        periodSeconds: 20
        successThreshold: 1
        timeoutSeconds: 5
      name: mds
      readinessProbe:
        exec:
          command:
          - python3
          - -IS
          - /rookery/scripts/probe.py
          - ready
          - mds.files-a
        failureThreshold: 3
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
      securityContext:
        runAsUser: 0
      startupProbe:
        exec:
          command:
          - python3
          - -IS
          - /rookery/scripts/probe.py
          - alive
          - mds.files-a
        failureThreshold: 450
        periodSeconds: 2
        successThreshold: 1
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
        secretName: rook-ceph-mds-files-a-keyring
