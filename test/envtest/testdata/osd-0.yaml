selector:
  matchLabels:
    app: rook-ceph-osd
    ceph-osd-id: "0"
    rook_cluster: VARIES
strategy: {}
template:
  metadata:
    labels:
      app: rook-ceph-osd
      app.kubernetes.io/component: cephclusters.ceph.rook.io
      app.kubernetes.io/created-by: rook-ceph-operator
      app.kubernetes.io/instance: "0"
      app.kubernetes.io/managed-by: rook-ceph-operator
      app.kubernetes.io/name: ceph-osd
      app.kubernetes.io/part-of: ceph
      ceph-osd-id: "0"
      ceph_daemon_id: "0"
      ceph_daemon_type: osd
      device-class: hdd
      device-type: hdd
      encrypted: "false"
      failure-domain: VARIES
      osd: "0"
      osd-store: bluestore
      portable: "false"
      rook_cluster: VARIES
      topology-location-host: VARIES
      topology-location-root: default
      topology-location-zone: VARIES
  spec:
    automountServiceAccountToken: false
    containers:
    - command:
      - bash
      - /rookery/scripts/osd.sh
      env:
      - name: ROOK_FSID
        value: VARIES
      - name: ROOK_CEPH_MON_HOST
        valueFrom:
          secretKeyRef:
            key: mon_host
            name: rook-ceph-config
      - name: ROOK_DAEMON_ID
        value: "0"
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
      - name: ROOK_OSD_UUID
        value: VARIES
      - name: ROOK_BLOCK_PATH
        value: /dev/sdb
      - name: ROOK_OSD_DEVICE_CLASS
        value: hdd
      - name: ROOK_CRUSH_LOCATION
        value: host=VARIES zone=VARIES root=default
      - name: ROOK_OSD_ID
        value: "0"
      - name: ROOK_NODE_NAME
        value: VARIES
      - name: ROOK_CV_MODE
        value: raw
      - name: ROOK_OSDS_PER_DEVICE
        value: "1"
      - name: ROOK_OSD_CRUSH_DEVICE_CLASS
        value: hdd
      - name: ROOK_CRUSHMAP_ROOT
        value: default
      - name: ROOK_CRUSHMAP_HOSTNAME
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
          - osd.0
        failureThreshold: 3
        periodSeconds: 20
        successThreshold: 1
        timeoutSeconds: 5
      name: osd
      readinessProbe:
        exec:
          command:
          - python3
          - -IS
          - /rookery/scripts/probe.py
          - ready
          - osd.0
        failureThreshold: 3
        periodSeconds: 5
        successThreshold: 1
        timeoutSeconds: 5
      resources: {}
      securityContext:
        privileged: true
        runAsUser: 0
      startupProbe:
        exec:
          command:
          - python3
          - -IS
          - /rookery/scripts/probe.py
          - alive
          - osd.0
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
      - mountPath: /dev
        name: devices
      - mountPath: /run/udev
        name: udev
        readOnly: true
      - mountPath: /var/lib/ceph/osd/ceph-0
        name: osd
    dnsPolicy: ClusterFirst
    enableServiceLinks: false
    nodeSelector:
      kubernetes.io/hostname: VARIES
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
    - hostPath:
        path: /dev
        type: ""
      name: devices
    - hostPath:
        path: /run/udev
        type: DirectoryOrCreate
      name: udev
    - emptyDir:
        medium: Memory
      name: osd
