selector:
  matchLabels:
    app: rook-ceph-rbd-mirror
    ceph_daemon_id: a
    rbd-mirror: a
    rook_cluster: VARIES
strategy: {}
template:
  metadata:
    labels:
      app: rook-ceph-rbd-mirror
      app.kubernetes.io/component: cephrbdmirrors.ceph.rook.io
      app.kubernetes.io/created-by: rook-ceph-operator
      app.kubernetes.io/instance: a
      app.kubernetes.io/managed-by: rook-ceph-operator
      app.kubernetes.io/name: ceph-rbd-mirror
      app.kubernetes.io/part-of: mirror
      ceph_daemon_id: a
      ceph_daemon_type: rbd-mirror
      rbd-mirror: a
      rook_cluster: VARIES
      rookery.io/child: rbd-mirror
  spec:
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app: rook-ceph-rbd-mirror
            topologyKey: kubernetes.io/hostname
          weight: 50
    automountServiceAccountToken: false
    containers:
    - command:
      - bash
      - /rookery/scripts/rbd-mirror.sh
      env:
      - name: ROOK_FSID
        value: VARIES
      - name: ROOK_CEPH_MON_HOST
        valueFrom:
          secretKeyRef:
            key: mon_host
            name: rook-ceph-config
      - name: ROOK_DAEMON_ID
        value: a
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
        value: rbd-mirror.a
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
          - rbd-mirror.a
        failureThreshold: 3
        periodSeconds: 20
        successThreshold: 1
        timeoutSeconds: 5
      name: rbd-mirror
      readinessProbe:
        exec:
          command:
          - python3
          - -IS
          - /rookery/scripts/probe.py
          - ready
          - rbd-mirror.a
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
          - rbd-mirror.a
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
        secretName: rook-ceph-rbd-mirror-a-keyring
