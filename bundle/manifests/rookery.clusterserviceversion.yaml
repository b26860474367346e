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
          "kind": "CephBlockPoolRadosNamespace",
          "metadata": {
            "name": "team-a",
            "namespace": "rook-ceph"
          },
          "spec": {
            "blockPoolName": "images",
            "clusterID": "images-team-a"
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
        },
        {
          "apiVersion": "ceph.rook.io/v1",
          "kind": "CephFilesystem",
          "metadata": {
            "name": "files",
            "namespace": "rook-ceph"
          },
          "spec": {
            "dataPools": [
              {
                "name": "replicated",
                "replicated": {
                  "size": 3
                }
              }
            ],
            "metadataPool": {
              "replicated": {
                "size": 3
              }
            },
            "metadataServer": {
              "activeCount": 1,
              "activeStandby": true,
              "resources": {
                "limits": {
                  "memory": "4Gi"
                }
              }
            },
            "preserveFilesystemOnDelete": true
          }
        },
        {
          "apiVersion": "ceph.rook.io/v1",
          "kind": "CephFilesystemMirror",
          "metadata": {
            "name": "snapshots",
            "namespace": "rook-ceph"
          },
          "spec": {
            "resources": {
              "requests": {
                "memory": "512Mi"
              }
            }
          }
        },
        {
          "apiVersion": "ceph.rook.io/v1",
          "kind": "CephFilesystemSubVolumeGroup",
          "metadata": {
            "name": "team-a",
            "namespace": "rook-ceph"
          },
          "spec": {
            "clusterID": "files-team-a",
            "filesystemName": "files",
            "quota": "100Gi"
          }
        },
        {
          "apiVersion": "ceph.rook.io/v1",
          "kind": "CephNFS",
          "metadata": {
            "name": "shares",
            "namespace": "rook-ceph"
          },
          "spec": {
            "server": {
              "active": 1
            }
          }
        },
        {
          "apiVersion": "ceph.rook.io/v1",
          "kind": "CephObjectStore",
          "metadata": {
            "name": "objects",
            "namespace": "rook-ceph"
          },
          "spec": {
            "dataPool": {
              "replicated": {
                "size": 3
              }
            },
            "gateway": {
              "instances": 2,
              "port": 80
            },
            "metadataPool": {
              "replicated": {
                "size": 3
              }
            },
            "preservePoolsOnDelete": true
          }
        },
        {
          "apiVersion": "ceph.rook.io/v1",
          "kind": "CephObjectStoreUser",
          "metadata": {
            "name": "backups",
            "namespace": "rook-ceph"
          },
          "spec": {
            "quotas": {
              "maxBuckets": 10,
              "maxSize": "100Gi"
            },
            "store": "objects"
          }
        },
        {
          "apiVersion": "ceph.rook.io/v1",
          "kind": "CephRBDMirror",
          "metadata": {
            "name": "images",
            "namespace": "rook-ceph"
          },
          "spec": {
            "count": 1
          }
        },
        {
          "apiVersion": "objectbucket.io/v1alpha1",
          "kind": "ObjectBucketClaim",
          "metadata": {
            "name": "photos",
            "namespace": "rook-ceph"
          },
          "spec": {
            "additionalConfig": {
              "maxSize": "10Gi"
            },
            "generateBucketName": "photos",
            "storageClassName": "ceph-bucket"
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
    - description: A part of a block pool that is set apart.
      displayName: Ceph Block Pool Rados Namespace
      kind: CephBlockPoolRadosNamespace
      name: cephblockpoolradosnamespaces.ceph.rook.io
      version: v1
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
    - description: The daemon that sends a filesystem's snapshots.
      displayName: Ceph Filesystem Mirror
      kind: CephFilesystemMirror
      name: cephfilesystemmirrors.ceph.rook.io
      version: v1
    - description: A shared filesystem with its metadata servers.
      displayName: Ceph Filesystem
      kind: CephFilesystem
      name: cephfilesystems.ceph.rook.io
      version: v1
    - description: A directory of a filesystem that holds volumes.
      displayName: Ceph Filesystem Sub Volume Group
      kind: CephFilesystemSubVolumeGroup
      name: cephfilesystemsubvolumegroups.ceph.rook.io
      version: v1
    - description: A group of NFS servers.
      displayName: Ceph NFS
      kind: CephNFS
      name: cephnfses.ceph.rook.io
      version: v1
    - description: An S3 and Swift service.
      displayName: Ceph Object Store
      kind: CephObjectStore
      name: cephobjectstores.ceph.rook.io
      version: v1
    - description: A user of an object store, with its keys in a Secret.
      displayName: Ceph Object Store User
      kind: CephObjectStoreUser
      name: cephobjectstoreusers.ceph.rook.io
      version: v1
    - description: The daemons that fetch mirrored images.
      displayName: Ceph RBD Mirror
      kind: CephRBDMirror
      name: cephrbdmirrors.ceph.rook.io
      version: v1
    - description: A request for a bucket.
      displayName: Object Bucket Claim
      kind: ObjectBucketClaim
      name: objectbucketclaims.objectbucket.io
      version: v1alpha1
    - description: The record of a bucket that a claim was given.
      displayName: Object Bucket
      kind: ObjectBucket
      name: objectbuckets.objectbucket.io
      version: v1alpha1
  description: Runs Ceph block, file and object storage from ceph.rook.io resources.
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
          - cephblockpoolradosnamespaces.ceph.rook.io
          - cephblockpools.ceph.rook.io
          - cephclients.ceph.rook.io
          - cephclusters.ceph.rook.io
          - cephfilesystemmirrors.ceph.rook.io
          - cephfilesystems.ceph.rook.io
          - cephfilesystemsubvolumegroups.ceph.rook.io
          - cephnfses.ceph.rook.io
          - cephobjectstores.ceph.rook.io
          - cephobjectstoreusers.ceph.rook.io
          - cephrbdmirrors.ceph.rook.io
          - objectbucketclaims.objectbucket.io
          - objectbuckets.objectbucket.io
          resources:
          - customresourcedefinitions
          verbs:
          - create
          - patch
        - apiGroups:
          - apiextensions.k8s.io
          resourceNames:
          - cephconnections.csi.ceph.io
          - clientprofiles.csi.ceph.io
          - objectbucketclaims.objectbucket.io
          - objectbuckets.objectbucket.io
          resources:
          - customresourcedefinitions
          verbs:
          - get
          - list
          - watch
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
          - cephblockpoolradosnamespaces
          - cephblockpools
          - cephclients
          - cephclusters
          - cephfilesystemmirrors
          - cephfilesystems
          - cephfilesystemsubvolumegroups
          - cephnfses
          - cephobjectstores
          - cephobjectstoreusers
          - cephrbdmirrors
          verbs:
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - ceph.rook.io
          resources:
          - cephblockpoolradosnamespaces/status
          - cephblockpools/status
          - cephclients/status
          - cephclusters/status
          - cephfilesystemmirrors/status
          - cephfilesystems/status
          - cephfilesystemsubvolumegroups/status
          - cephnfses/status
          - cephobjectstores/status
          - cephobjectstoreusers/status
          - cephrbdmirrors/status
          verbs:
          - patch
        - apiGroups:
          - ceph.rook.io
          resources:
          - cephblockpools/finalizers
          - cephclients/finalizers
          - cephclusters/finalizers
          - cephfilesystemmirrors/finalizers
          - cephfilesystems/finalizers
          - cephnfses/finalizers
          - cephobjectstores/finalizers
          - cephobjectstoreusers/finalizers
          - cephrbdmirrors/finalizers
          verbs:
          - update
        - apiGroups:
          - csi.ceph.io
          resources:
          - cephconnections
          - clientprofiles
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - events.k8s.io
          resources:
          - events
          verbs:
          - create
          - patch
        - apiGroups:
          - objectbucket.io
          resources:
          - objectbucketclaims
          verbs:
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - objectbucket.io
          resources:
          - objectbucketclaims/finalizers
          verbs:
          - update
        - apiGroups:
          - objectbucket.io
          resources:
          - objectbucketclaims/status
          - objectbuckets/status
          verbs:
          - patch
        - apiGroups:
          - objectbucket.io
          resources:
          - objectbuckets
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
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
        - apiGroups:
          - storage.k8s.io
          resources:
          - storageclasses
          verbs:
          - get
          - list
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
  - cephfs
  - s3
  - nfs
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
    generateName: cephblockpoolradosnamespace.ceph.rookery.io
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
      - cephblockpoolradosnamespaces
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephblockpoolradosnamespace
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
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: cephfilesystem.ceph.rookery.io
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
      - cephfilesystems
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephfilesystem
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: cephfilesystemmirror.ceph.rookery.io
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
      - cephfilesystemmirrors
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephfilesystemmirror
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: cephfilesystemsubvolumegroup.ceph.rookery.io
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
      - cephfilesystemsubvolumegroups
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephfilesystemsubvolumegroup
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: cephnfs.ceph.rookery.io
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
      - cephnfses
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephnfs
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: cephobjectstore.ceph.rookery.io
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
      - cephobjectstores
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephobjectstore
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: cephobjectstoreuser.ceph.rookery.io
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
      - cephobjectstoreusers
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephobjectstoreuser
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: cephrbdmirror.ceph.rookery.io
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
      - cephrbdmirrors
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephrbdmirror
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: objectbucket.objectbucket.rookery.io
    rules:
    - apiGroups:
      - objectbucket.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - objectbuckets
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-objectbucket-io-v1alpha1-objectbucket
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: objectbucketclaim.objectbucket.rookery.io
    rules:
    - apiGroups:
      - objectbucket.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - objectbucketclaims
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-objectbucket-io-v1alpha1-objectbucketclaim
