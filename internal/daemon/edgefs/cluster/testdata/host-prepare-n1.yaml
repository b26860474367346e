metadata:
  annotations:
    a: b
    rookery.io/template-hash: 857ab38ae388d9e7e40e
  labels:
    app: host-prepare
    app.kubernetes.io/managed-by: rook-ceph-operator
    instance: edge
    rook_cluster: edge
    rookery.io/edgefs: prepare
  name: host-prepare-n1
  namespace: edge
  ownerReferences:
  - apiVersion: edgefs.rook.io/v1
    blockOwnerDeletion: true
    controller: true
    kind: Cluster
    name: a
    uid: u
spec:
  backoffLimit: 2147483647
  template:
    metadata:
      annotations:
        a: b
      labels:
        app: host-prepare
        app.kubernetes.io/managed-by: rook-ceph-operator
        instance: edge
        rook_cluster: edge
        rookery.io/edgefs: prepare
    spec:
      automountServiceAccountToken: false
      containers:
      - args:
        - prepare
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
        name: host-prepare
        resources: {}
        securityContext:
          privileged: true
          runAsUser: 0
        terminationMessagePath: /rookery/termination-log
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc
          name: etc-volume
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      hostIPC: true
      hostNetwork: true
      nodeSelector:
        kubernetes.io/hostname: n1
      restartPolicy: OnFailure
      serviceAccountName: rook-edgefs-cluster
      terminationGracePeriodSeconds: 0
      volumes:
      - hostPath:
          path: /etc
        name: etc-volume
status: {}
