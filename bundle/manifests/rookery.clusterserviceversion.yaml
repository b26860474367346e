apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  annotations:
    alm-examples: |-
      [
        {
          "apiVersion": "ceph.rook.io/v1",
          "kind": "CephBlockPool",
          "metadata": {
            "name": "images",
            "namespace": "rook-ceph"
          },
          "spec": {
            "failureDomain": "host",
            "quotas": {
              "maxSize": "100Gi"
            },
            "replicated": {
              "size": 3
            }
          }
        },
        {
          "apiVersion": "ceph.rook.io/v1",
          "kind": "CephClient",
          "metadata": {
            "name": "hypervisor",
            "namespace": "rook-ceph"
          },
          "spec": {
            "caps": {
              "mon": "profile rbd",
              "osd": "profile rbd pool=images"
            }
          }
        },
        {
          "apiVersion": "ceph.rook.io/v1",
          "kind": "CephCluster",
          "metadata": {
            "name": "rook-ceph",
            "namespace": "rook-ceph"
          },
          "spec": {
            "cephVersion": {
              "image": "quay.io/ceph/ceph:v20.2.4"
            },
            "dataDirHostPath": "/var/lib/rook",
            "disruptionManagement": {
              "managePodBudgets": true
            },
            "mgr": {
              "count": 2
            },
            "mon": {
              "count": 3
            },
            "storage": {
              "deviceFilter": "^sd[b-d]$",
              "useAllNodes": true
            }
          }
        }
      ]
    capabilities: Basic Install
    categories: Storage
    operators.operatorframework.io/builder: operator-sdk-unknown
    operators.operatorframework.io/project_layout: go.kubebuilder.io/v4
  name: rookery.v0.1.0
spec:
  apiservicedefinitions: {}
  customresourcedefinitions:
    owned:
    - description: A pool for RBD images.
      displayName: Ceph Block Pool
      kind: CephBlockPool
      name: cephblockpools.ceph.rook.io
      version: v1
    - description: A Ceph user, with its key in a Secret.
      displayName: Ceph Client
      kind: CephClient
      name: cephclients.ceph.rook.io
      version: v1
    - description: The mons, mgrs and OSDs of one Ceph cluster.
      displayName: Ceph Cluster
      kind: CephCluster
      name: cephclusters.ceph.rook.io
      version: v1
  description: Runs Ceph clusters, block pools and users from ceph.rook.io resources.
  displayName: Rookery
  install:
    spec:
      clusterPermissions:
      - rules:
        - apiGroups:
          - ""
          resources:
          - configmaps
          - pods
          - secrets
          - services
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - ""
          resources:
          - namespaces
          - pods/log
          verbs:
          - get
        - apiGroups:
          - ""
          resources:
          - nodes
          verbs:
          - list
          - watch
        - apiGroups:
          - ""
          resources:
          - persistentvolumes
          verbs:
          - list
        - apiGroups:
          - admissionregistration.k8s.io
          resourceNames:
          - rookery-validating-webhook-configuration
          resources:
          - validatingwebhookconfigurations
          verbs:
          - list
          - patch
          - watch
        - apiGroups:
          - apiextensions.k8s.io
          resourceNames:
          - cephblockpools.ceph.rook.io
          - cephclients.ceph.rook.io
          - cephclusters.ceph.rook.io
          resources:
          - customresourcedefinitions
          verbs:
          - create
          - patch
        - apiGroups:
          - apps
          resources:
          - deployments
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - batch
          resources:
          - jobs
          verbs:
          - create
          - delete
          - get
          - list
          - watch
        - apiGroups:
          - ceph.rook.io
          resources:
          - cephblockpools
          - cephclients
          - cephclusters
          verbs:
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - ceph.rook.io
          resources:
          - cephblockpools/status
          - cephclients/status
          - cephclusters/status
          verbs:
          - patch
        - apiGroups:
          - ceph.rook.io
          resources:
          - cephclients/finalizers
          - cephclusters/finalizers
          verbs:
          - update
        - apiGroups:
          - events.k8s.io
          resources:
          - events
          verbs:
          - create
          - patch
        - apiGroups:
          - policy
          resources:
          - poddisruptionbudgets
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        serviceAccountName: rookery-controller-manager
      deployments:
      - label:
          app.kubernetes.io/name: rookery
          control-plane: controller-manager
        name: rookery-controller-manager
        spec:
          replicas: 1
          selector:
            matchLabels:
              app.kubernetes.io/name: rookery
              control-plane: controller-manager
          strategy: {}
          template:
            metadata:
              labels:
                app.kubernetes.io/name: rookery
                control-plane: controller-manager
            spec:
              containers:
              - args:
                - --webhook-cert-dir=/tmp/k8s-webhook-server/serving-certs
                command:
                - /manager
                env:
                - name: POD_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.namespace
                - name: ROOK_CURRENT_NAMESPACE_ONLY
                  value: "false"
                image: rookery.local/rookery:v0.1.0
                livenessProbe:
                  httpGet:
                    path: /healthz
                    port: probes
                  periodSeconds: 20
                  timeoutSeconds: 5
                name: manager
                ports:
                - containerPort: 9443
                  name: webhook
                  protocol: TCP
                - containerPort: 8081
                  name: probes
                  protocol: TCP
                readinessProbe:
                  httpGet:
                    path: /readyz
                    port: probes
                  periodSeconds: 5
                  timeoutSeconds: 5
                resources:
                  limits:
                    memory: 512Mi
                  requests:
                    cpu: 100m
                    memory: 128Mi
                securityContext:
                  allowPrivilegeEscalation: false
                  capabilities:
                    drop:
                    - ALL
                  readOnlyRootFilesystem: true
              securityContext:
                runAsNonRoot: true
                seccompProfile:
                  type: RuntimeDefault
              serviceAccountName: rookery-controller-manager
              terminationGracePeriodSeconds: 40
      permissions:
      - rules:
        - apiGroups:
          - coordination.k8s.io
          resources:
          - leases
          verbs:
          - get
          - create
          - update
        - apiGroups:
          - ""
          resources:
          - events
          verbs:
          - create
          - patch
        serviceAccountName: rookery-controller-manager
    strategy: deployment
  installModes:
  - supported: false
    type: OwnNamespace
  - supported: false
    type: SingleNamespace
  - supported: false
    type: MultiNamespace
  - supported: true
    type: AllNamespaces
  keywords:
  - ceph
  - storage
  - rbd
  maturity: alpha
  minKubeVersion: 1.31.0
  provider:
    name: Rookery
  version: 0.1.0
  webhookdefinitions:
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: cephblockpool.ceph.rookery.io
    rules:
    - apiGroups:
      - ceph.rook.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - cephblockpools
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephblockpool
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: cephclient.ceph.rookery.io
    rules:
    - apiGroups:
      - ceph.rook.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - cephclients
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephclient
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: cephcluster.ceph.rookery.io
    rules:
    - apiGroups:
      - ceph.rook.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - cephclusters
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephcluster
