selector:
  matchLabels:
    app: rook-ceph-rgw
    ceph_daemon_id: s3
    rgw: s3
    rook_cluster: VARIES
    rook_object_store: s3
strategy: {}
template:
  metadata:
    labels:
      app: rook-ceph-rgw
      app.kubernetes.io/component: cephobjectstores.ceph.rook.io
      app.kubernetes.io/created-by: rook-ceph-operator
      app.kubernetes.io/instance: s3
      app.kubernetes.io/managed-by: rook-ceph-operator
      app.kubernetes.io/name: ceph-rgw
      app.kubernetes.io/part-of: s3
      ceph_daemon_id: s3
      ceph_daemon_type: rgw
      rgw: s3
      rook_cluster: VARIES
      rook_object_store: s3
      rookery.io/child: rgw
  spec:
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - podAffinityTerm:
            labelSelector:
              matchLabels:
                app: rook-ceph-rgw
            topologyKey: kubernetes.io/hostname
          weight: 50
    automountServiceAccountToken: false
    containers:
    - args:
      - --rgw-frontends=beast port=8080
      - --rgw-realm=s3
      - --rgw-zonegroup=s3
      - --rgw-zone=s3
      - --default-rgw-enable-usage-log=true
      command:
      - bash
      - /rookery/scripts/rgw.sh
      env:
      - name: ROOK_FSID
        value: VARIES
      - name: ROOK_CEPH_MON_HOST
        valueFrom:
          secretKeyRef:
            key: mon_host
            name: rook-ceph-config
      - name: ROOK_DAEMON_ID
        value: s3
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
        value: rgw.s3.a
      - name: ROOKERY_KEY_DIGEST
        value: VARIES
      image: example.invalid/ceph:20.2.4
      imagePullPolicy: IfNotPresent
      lifecycle:
        preStop:
          exec:
            command:
            - sleep
            - "3"
      name: rgw
      ports:
      - containerPort: 8080
        name: http
        protocol: TCP
      readinessProbe:
        failureThreshold: 3
        periodSeconds: 5
        successThreshold: 1
        tcpSocket:
          port: 8080
        timeoutSeconds: 5
      resources: {}
      securityContext:
        runAsUser: 0
      startupProbe:
        failureThreshold: 900
        periodSeconds: 1
        successThreshold: 1
        tcpSocket:
          port: 8080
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
        secretName: rook-ceph-rgw-s3-a-keyring
