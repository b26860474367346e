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
          "kind": "CephBucketNotification",
          "metadata": {
            "name": "new-photos",
            "namespace": "rook-ceph"
          },
          "spec": {
            "events": [
              "s3:ObjectCreated:*"
            ],
            "topic": "uploads"
          }
        },
        {
          "apiVersion": "ceph.rook.io/v1",
          "kind": "CephBucketTopic",
          "metadata": {
            "name": "uploads",
            "namespace": "rook-ceph"
          },
          "spec": {
            "endpoint": {
              "http": {
                "uri": "http://thumbnails.default.svc:8080"
              }
            },
            "objectStoreName": "objects",
            "objectStoreNamespace": "rook-ceph",
            "persistent": true
          }
        },
        {
          "apiVersion": "ceph.rook.io/v1",
          "kind": "CephCOSIDriver",
          "metadata": {
            "name": "ceph-cosi-driver",
            "namespace": "rook-ceph"
          },
          "spec": {
            "deploymentStrategy": "Auto"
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
          "kind": "CephNVMeOFGateway",
          "metadata": {
            "name": "nvmeof",
            "namespace": "rook-ceph"
          },
          "spec": {
            "group": "group-a",
            "instances": 2,
            "pool": "images"
          }
        },
        {
          "apiVersion": "ceph.rook.io/v1",
          "kind": "CephObjectRealm",
          "metadata": {
            "name": "earth",
            "namespace": "rook-ceph"
          },
          "spec": {
            "defaultRealm": false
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
          "kind": "CephObjectStoreAccount",
          "metadata": {
            "name": "research",
            "namespace": "rook-ceph"
          },
          "spec": {
            "store": "objects"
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
          "kind": "CephObjectZone",
          "metadata": {
            "name": "paris",
            "namespace": "rook-ceph"
          },
          "spec": {
            "dataPool": {
              "replicated": {
                "size": 3
              }
            },
            "metadataPool": {
              "replicated": {
                "size": 3
              }
            },
            "zoneGroup": "europe"
          }
        },
        {
          "apiVersion": "ceph.rook.io/v1",
          "kind": "CephObjectZoneGroup",
          "metadata": {
            "name": "europe",
            "namespace": "rook-ceph"
          },
          "spec": {
            "realm": "earth"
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
          "apiVersion": "edgefs.rook.io/v1",
          "kind": "Cluster",
          "metadata": {
            "name": "edge",
            "namespace": "rook-edgefs"
          },
          "spec": {
            "dataDirHostPath": "/var/lib/edgefs",
            "edgefsImageName": "registry.example.com/edgefs/edgefs:1.2.117",
            "storage": {
              "deviceFilter": "^sd[b-d]$",
              "useAllNodes": true
            }
          }
        },
        {
          "apiVersion": "edgefs.rook.io/v1",
          "kind": "ISCSI",
          "metadata": {
            "name": "volumes",
            "namespace": "rook-edgefs"
          },
          "spec": {
            "targetName": "iqn.2026-01.com.example"
          }
        },
        {
          "apiVersion": "edgefs.rook.io/v1",
          "kind": "ISGW",
          "metadata": {
            "name": "to-site-b",
            "namespace": "rook-edgefs"
          },
          "spec": {
            "direction": "send",
            "remoteURL": "ccow://site-b.example.com:14000"
          }
        },
        {
          "apiVersion": "edgefs.rook.io/v1",
          "kind": "NFS",
          "metadata": {
            "name": "homes",
            "namespace": "rook-edgefs"
          },
          "spec": {
            "instances": 1
          }
        },
        {
          "apiVersion": "edgefs.rook.io/v1",
          "kind": "S3",
          "metadata": {
            "name": "objects",
            "namespace": "rook-edgefs"
          },
          "spec": {
            "instances": 2
          }
        },
        {
          "apiVersion": "edgefs.rook.io/v1",
          "kind": "S3X",
          "metadata": {
            "name": "streams",
            "namespace": "rook-edgefs"
          },
          "spec": {
            "instances": 1
          }
        },
        {
          "apiVersion": "edgefs.rook.io/v1",
          "kind": "SMB",
          "metadata": {
            "name": "office",
            "namespace": "rook-edgefs"
          },
          "spec": {
            "instances": 1
          }
        },
        {
          "apiVersion": "edgefs.rook.io/v1",
          "kind": "SWIFT",
          "metadata": {
            "name": "archive",
            "namespace": "rook-edgefs"
          },
          "spec": {
            "instances": 1
          }
        },
        {
          "apiVersion": "objectbucket.io/v1alpha1",
          "kind": "ObjectBucket",
          "metadata": {
            "name": "obc-rook-ceph-photos"
          },
          "spec": {
            "additionalState": {
              "cephUser": "obc-rook-ceph-photos-0b9c6e0e-5d1f-4a53-9d6b-1f0e6a7c2d44",
              "objectStoreName": "objects",
              "objectStoreNamespace": "rook-ceph"
            },
            "claimRef": {
              "name": "photos",
              "namespace": "rook-ceph"
            },
            "endpoint": {
              "bucketHost": "rook-ceph-rgw-objects.rook-ceph.svc",
              "bucketName": "photos-0b9c6e0e-5d1f-4a53-9d6b-1f0e6a7c2d44",
              "bucketPort": 80
            },
            "reclaimPolicy": "Retain",
            "storageClassName": "ceph-bucket"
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
    capabilities: Seamless Upgrades
    categories: Storage
    containerImage: rookery.local/rookery:v0.1.0
    description: Runs Ceph and EdgeFS storage from Rook's resources.
    olm.skipRange: <0.1.0
    operatorframework.io/suggested-namespace: rookery-system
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
      specDescriptors:
      - description: BlockPoolName is the name of the CephBlockPool that contains
          the RADOS namespace. It is immutable.
        displayName: Block Pool Name
        path: blockPoolName
      - description: 'ClusterID is the clusterID with which a StorageClass creates
          volumes here. Default: a hash of the names.'
        displayName: Cluster ID
        path: clusterID
      - description: Mirroring mirrors the images to the pool's peers. Mirroring must
          also be enabled on the pool.
        displayName: Mirroring
        path: mirroring
      - description: 'Name is the name in Ceph. Default: the resource''s name. <implicit>
          selects the pool''s unnamed namespace.'
        displayName: Name
        path: name
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Info contains the clusterID to use in a StorageClass.
        displayName: Info
        path: info
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: AppliedMirroring lists the mirroring settings that the operator
          has made. The operator removes only these.
        displayName: Mirroring Applied
        path: mirroringApplied
      - description: MirroringInfo gives the mirroring mode and the peers. It is present
          while mirroring is enabled.
        displayName: Mirroring Info
        path: mirroringInfo
      - description: MirroringHealth is the health of the mirrored images.
        displayName: Mirroring Status
        path: mirroringStatus
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      - description: RBDScheduleStatus lists the snapshot schedules that exist in
          Ceph.
        displayName: Snapshot Schedule Status
        path: snapshotScheduleStatus
      version: v1
    - description: A pool for RBD images.
      displayName: Ceph Block Pool
      kind: CephBlockPool
      name: cephblockpools.ceph.rook.io
      specDescriptors:
      - description: 'Application is the application that Ceph tags the pool with.
          Default for a CephBlockPool: rbd.'
        displayName: Application
        path: application
      - description: CompressionMode sets the pool's compression_mode. parameters.compression_mode
          takes precedence.
        displayName: Compression Mode
        path: compressionMode
      - description: 'CrushRoot is the CRUSH bucket whose OSDs store the pool. Default:
          the cluster''s CRUSH root.'
        displayName: Crush Root
        path: crushRoot
      - description: 'DeviceClass stores the pool only on OSDs of one device class,
          such as ssd. Default: any class.'
        displayName: Device Class
        path: deviceClass
      - description: EnableCrushUpdates lets a change to failureDomain, crushRoot
          or deviceClass move an existing pool's data.
        displayName: Enable Crush Updates
        path: enableCrushUpdates
      - description: EnableRBDStats collects I/O metrics for each image of a CephBlockPool.
        displayName: Enable RBDStats
        path: enableRBDStats
      - description: ErasureCodedSpec splits each object into chunks and adds parity
          chunks. It cannot change once the pool exists.
        displayName: Erasure Coded
        path: erasureCoded
      - description: 'FailureDomain is the CRUSH type that separates replicas or chunks,
          such as osd, host or zone. Default: host.'
        displayName: Failure Domain
        path: failureDomain
      - description: MirroringSpec mirrors RBD images to or from another cluster.
        displayName: Mirroring
        path: mirroring
      - description: Name selects one of Ceph's built-in pools, such as .mgr. By default
          the pool has the resource's name.
        displayName: Name
        path: name
      - description: Parameters contains settings for `ceph osd pool set`, by name,
          such as pg_num.
        displayName: Parameters
        path: parameters
      - description: QuotaSpec limits a pool. Zero means no limit.
        displayName: Quotas
        path: quotas
      - description: ReplicatedSpec stores complete replicas of each object.
        displayName: Replicated
        path: replicated
      - description: 'MirrorCheckSpec configures how often the operator reads the
          mirroring status. Default: every minute.'
        displayName: Status Check
        path: statusCheck
      statusDescriptors:
      - description: Applied lists the pool settings that the operator has set, by
          name.
        displayName: Applied
        path: applied
      - description: PeerTokenStatus describes the cephx key in the token that the
          pool's mirroring peers use.
        displayName: Cephx
        path: cephx
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Info contains the pool's type and failureDomain, and rbdMirrorBootstrapPeerSecretName
          if the pool is mirrored.
        displayName: Info
        path: info
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: AppliedMirroring lists the mirroring settings that the operator
          has made. The operator removes only these.
        displayName: Mirroring Applied
        path: mirroringApplied
      - description: MirroringInfo gives the mirroring mode and the peers. It is present
          while mirroring is enabled.
        displayName: Mirroring Info
        path: mirroringInfo
      - description: MirroringHealth is the health of the mirrored images.
        displayName: Mirroring Status
        path: mirroringStatus
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      - description: PoolID is the pool's id in Ceph.
        displayName: Pool ID
        path: poolID
      - description: RBDInitialized is true once the pool has been initialized for
          RBD images.
        displayName: Rbd Initialized
        path: rbdInitialized
      - description: RBDStats is true while the operator has the mgr export the I/O
          statistics of the pool's images.
        displayName: Rbd Stats
        path: rbdStats
      - description: RBDScheduleStatus lists the snapshot schedules that exist in
          Ceph.
        displayName: Snapshot Schedule Status
        path: snapshotScheduleStatus
      version: v1
    - description: The events that a bucket sends to a topic.
      displayName: Ceph Bucket Notification
      kind: CephBucketNotification
      name: cephbucketnotifications.ceph.rook.io
      specDescriptors:
      - description: 'Events lists the events to send. Default: the creation and the
          removal of an object.'
        displayName: Events
        path: events
      - description: NotificationFilter sends events only for the objects that match
          every rule.
        displayName: Filter
        path: filter
      - description: Topic is the name of a CephBucketTopic in this namespace.
        displayName: Topic
        path: topic
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: A server or a broker that receives buckets' events.
      displayName: Ceph Bucket Topic
      kind: CephBucketTopic
      name: cephbuckettopics.ceph.rook.io
      specDescriptors:
      - description: TopicEndpoint is where the events go. Set exactly one field.
        displayName: Endpoint
        path: endpoint
      - description: ObjectStoreName is the name of the CephObjectStore. It cannot
          change once the topic exists.
        displayName: Object Store Name
        path: objectStoreName
      - description: ObjectStoreNamespace is the namespace of the CephObjectStore.
          It cannot change once the topic exists.
        displayName: Object Store Namespace
        path: objectStoreNamespace
      - description: OpaqueData is a text that the gateways add to every event.
        displayName: Opaque Data
        path: opaqueData
      - description: Persistent stores each event in Ceph until it is delivered. Otherwise
          an event is sent once, during the request.
        displayName: Persistent
        path: persistent
      statusDescriptors:
      - description: ARN identifies the topic in a bucket's notification configuration.
        displayName: ARN
        path: ARN
      - description: AMQPLoginChanged is when the user or password of an AMQP topic
          last changed, in seconds since 1970.
        displayName: Amqp Login Changed
        path: amqpLoginChanged
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      - description: Secrets lists the Secrets that the topic's credentials were last
          read from.
        displayName: Secrets
        path: secrets
      version: v1
    - description: A Ceph user, with its key in a Secret.
      displayName: Ceph Client
      kind: CephClient
      name: cephclients.ceph.rook.io
      specDescriptors:
      - description: Caps are the user's capabilities in Ceph's syntax, for each of
          mon, mgr, osd and mds.
        displayName: Caps
        path: caps
      - description: 'Name is the user''s name in Ceph, without "client.". Default:
          the resource''s name.'
        displayName: Name
        path: name
      - description: RemoveSecret deletes the Secret that contains the key. The user
          and its key stay valid.
        displayName: Remove Secret
        path: removeSecret
      - description: 'SecretName is the name of the Secret that receives the key.
          Default: rook-ceph-client-NAME. It is immutable.'
        displayName: Secret Name
        path: secretName
      - description: ClientSecuritySpec configures the user's cephx key.
        displayName: Security
        path: security
      statusDescriptors:
      - description: CephxKeyStatus describes a key without revealing it.
        displayName: Cephx
        path: cephx
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: Entity is the Ceph user that this resource manages, such as client.backup.
        displayName: Entity
        path: entity
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Info contains the secretName of the Secret with the user's key.
        displayName: Info
        path: info
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: The mons, mgrs and OSDs of one Ceph cluster.
      displayName: Ceph Cluster
      kind: CephCluster
      name: cephclusters.ceph.rook.io
      specDescriptors:
      - description: Annotations are added to each component's workloads and pods.
        displayName: Annotations
        path: annotations
      - description: BackupSpec uploads the encrypted file of `kubectl rookery backup`
          to S3 on a schedule.
        displayName: Backup
        path: backup
      - description: |-
          CephConfig sets options in Ceph's configuration database. The keys are a section (global, osd, osd.3, osd/class:ssd)
          and then an option's name. A change restarts no daemon.
        displayName: Ceph Config
        path: cephConfig
      - description: |-
          CephConfigFromSecret is like cephConfig, but reads each value from a Secret in this namespace. If both set an
          option, cephConfig takes precedence.
        displayName: Ceph Config From Secret
        path: cephConfigFromSecret
      - description: CephVersion selects the Ceph image that every daemon runs.
        displayName: Ceph Version
        path: cephVersion
      - description: CleanupPolicySpec says whether deleting the CephCluster destroys
          its data. By default the data is kept.
        displayName: Cleanup Policy
        path: cleanupPolicy
      - description: |-
          ContinueUpgradeAfterChecksEvenIfNotHealthy restarts an OSD that is still not safe to stop after
          waitTimeoutForHealthyOSDInMinutes.
        displayName: Continue Upgrade After Checks Even If Not Healthy
        path: continueUpgradeAfterChecksEvenIfNotHealthy
      - description: CrashCollectorSpec configures the pods that send the daemons'
          crash dumps to the mgr.
        displayName: Crash Collector
        path: crashCollector
      - description: CSISpec contains this cluster's options for the Ceph CSI drivers.
        displayName: Csi
        path: csi
      - description: DashboardSpec configures the Ceph dashboard, which is Ceph's
          web interface.
        displayName: Dashboard
        path: dashboard
      - description: |-
          DataDirHostPath is the directory on each node for mon stores, logs and crash dumps, such as /var/lib/rook. Each
          cluster needs its own directory. It is immutable.
        displayName: Data Dir Host Path
        path: dataDirHostPath
      - description: DisruptionManagementSpec keeps node drains from stopping too
          many daemons at once.
        displayName: Disruption Management
        path: disruptionManagement
      - description: DriveGroups is from an older release of Rook, and has no effect.
        displayName: Drive Groups
        path: driveGroups
      - description: ExternalSpec connects to a Ceph cluster that this operator does
          not run.
        displayName: External
        path: external
      - description: HealthCheckSpec configures the operator's health checks and the
          daemons' probes.
        displayName: Health Check
        path: healthCheck
      - description: Labels are added to each component's workloads and pods. They
          never override the operator's own labels.
        displayName: Labels
        path: labels
      - description: LogCollectorSpec makes the daemons also log to rotated files
          under dataDirHostPath.
        displayName: Log Collector
        path: logCollector
      - description: MgrSpec configures the mgrs (Ceph managers).
        displayName: Mgr
        path: mgr
      - description: MonSpec configures the mons (Ceph monitors).
        displayName: Mon
        path: mon
      - description: MonitoringSpec configures Ceph's Prometheus metrics.
        displayName: Monitoring
        path: monitoring
      - description: NetworkSpec configures how daemons and clients reach each other.
        displayName: Network
        path: network
      - description: |-
          Placement controls where the pods of each component (all, mon, mgr, osd and so on) run. A component's field
          overrides the same field of "all", but tolerations are combined.
        displayName: Placement
        path: placement
      - description: PriorityClassNames sets the PriorityClass of each component's
          pods.
        displayName: Priority Class Names
        path: priorityClassNames
      - description: RBDMirroring is accepted for older manifests. Use a CephRBDMirror
          instead.
        displayName: Rbd Mirroring
        path: rbdMirroring
      - description: |-
          RemoveOSDsIfOutAndSafeToRemove deletes the Deployment of an OSD that is down, out and safe to destroy. The OSD is
          not purged from Ceph.
        displayName: Remove OSDs If Out And Safe To Remove
        path: removeOSDsIfOutAndSafeToRemove
      - description: Resources sets each component's requests and limits. The key
          osd-CLASS applies to the OSDs of one device class.
        displayName: Resources
        path: resources
      - description: ClusterSecuritySpec configures the keys for disk encryption and
          for authentication.
        displayName: Security
        path: security
      - description: |-
          SkipUpgradeChecks restarts daemons without checking Ceph's health, the disruption budgets or ok-to-stop. A mon still
          restarts only when it is ok to stop.
        displayName: Skip Upgrade Checks
        path: skipUpgradeChecks
      - description: StorageSpec selects the nodes, disks and PVCs for OSDs.
        displayName: Storage
        path: storage
      - description: UpgradeOSDRequiresHealthyPGs blocks each OSD restart until every
          placement group is clean.
        displayName: Upgrade OSDRequires Healthy PGs
        path: upgradeOSDRequiresHealthyPGs
      - description: |-
          WaitTimeoutForHealthyOSDInMinutes is how many minutes a rollout waits for an OSD to become safe to stop before it
          tries other OSDs. Default: 10.
        displayName: Wait Timeout For Healthy OSDIn Minutes
        path: waitTimeoutForHealthyOSDInMinutes
      statusDescriptors:
      - description: BackupStatus is present while spec.backup is set.
        displayName: Backup
        path: backup
      - description: CephStatus is the state of the cluster as Ceph reports it.
        displayName: Ceph
        path: ceph
      - description: ClusterCephxStatus describes the cephx keys that the operator
          manages.
        displayName: Cephx
        path: cephx
      - description: CleanupStatus is present once the operator has decided to wipe
          the data of a deleted cluster.
        displayName: Cleanup
        path: cleanup
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: DetectedVersion is the image whose version was checked most recently,
          even if the image was refused.
        displayName: Detected Version
        path: detectedVersion
      - description: FirstQuorum is the time at which the operator first reached a
          mon quorum for this resource.
        displayName: First Quorum
        path: firstQuorum
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Images gives the current image for mon, mgr, osd and children
          (all other daemons). They differ in an upgrade.
        displayName: Images
        path: images
      - description: KeyRotationStatus is present once the rotation of the OSDs' encryption
          keys has been enabled.
        displayName: Key Rotation
        path: keyRotation
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: Network is the part of spec.network that has passed the network
          check. The daemons use it, or are moving to it.
        displayName: Network
        path: network
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      - description: RecoveryStatus is present while the cluster has no usable mons,
          and disks with its OSDs may be left.
        displayName: Recovery
        path: recovery
      - description: RolloutStatus is present while daemons are being restarted, or
          are waiting to be.
        displayName: Rollout
        path: rollout
      - description: State is Creating, Created, Updating or Error, or Connected for
          an external cluster.
        displayName: State
        path: state
      - description: StorageStatus describes the OSDs and the disks that were considered
          for them.
        displayName: Storage
        path: storage
      - description: StretchStatus is present for a stretch cluster.
        displayName: Stretch
        path: stretch
      - description: Takeover is present while some daemons still run in Deployments
          that Rook created.
        displayName: Takeover
        path: takeover
      - description: Tools says which optional programs the Ceph image contains.
        displayName: Tools
        path: tools
      - description: Version is the most recently accepted image. The daemons run
          this image, or are being updated to it.
        displayName: Version
        path: version
      version: v1
    - description: The driver for the Container Object Storage Interface.
      displayName: Ceph COSI Driver
      kind: CephCOSIDriver
      name: cephcosidrivers.ceph.rook.io
      specDescriptors:
      - description: 'DeploymentStrategy says when the driver runs: Never, Always,
          or Auto for while a store exists. Default: Never.'
        displayName: Deployment Strategy
        path: deploymentStrategy
      - description: Image is the driver's image.
        displayName: Image
        path: image
      - description: ObjectProvisionerImage is the image of COSI's sidecar.
        displayName: Object Provisioner Image
        path: objectProvisionerImage
      - description: Placement controls which nodes the pods run on. Each field has
          the same meaning as in a pod spec.
        displayName: Placement
        path: placement
      - description: Resources applies to the driver's container.
        displayName: Resources
        path: resources
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: The daemon that sends a filesystem's snapshots.
      displayName: Ceph Filesystem Mirror
      kind: CephFilesystemMirror
      name: cephfilesystemmirrors.ceph.rook.io
      specDescriptors:
      - description: Annotations are added to the Deployments and their pods.
        displayName: Annotations
        path: annotations
      - description: Labels are added to the Deployments and their pods. They never
          override the operator's own labels.
        displayName: Labels
        path: labels
      - description: Placement controls which nodes the pods run on. Each field has
          the same meaning as in a pod spec.
        displayName: Placement
        path: placement
      - displayName: Priority Class Name
        path: priorityClassName
      - description: ResourceRequirements describes the compute resource requirements.
        displayName: Resources
        path: resources
      statusDescriptors:
      - description: DaemonCephxStatus describes the keys of a resource's daemons.
        displayName: Cephx
        path: cephx
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: A shared filesystem with its metadata servers.
      displayName: Ceph Filesystem
      kind: CephFilesystem
      name: cephfilesystems.ceph.rook.io
      specDescriptors:
      - description: DataPools store the files' contents. The first data pool is the
          default, and must be replicated.
        displayName: Data Pools
        path: dataPools
      - description: MetadataPool stores the directory tree. It must be replicated.
        displayName: Metadata Pool
        path: metadataPool
      - description: MetadataServerSpec configures the MDS daemons (metadata servers).
        displayName: Metadata Server
        path: metadataServer
      - description: FSMirroringSpec mirrors the filesystem's snapshots to another
          cluster.
        displayName: Mirroring
        path: mirroring
      - description: PreserveFilesystemOnDelete keeps the filesystem and its pools
          in Ceph when this resource is deleted.
        displayName: Preserve Filesystem On Delete
        path: preserveFilesystemOnDelete
      - description: PreservePoolNames uses each pool's name unchanged. By default
          the filesystem's name is put in front.
        displayName: Preserve Pool Names
        path: preservePoolNames
      - description: PreservePoolsOnDelete has the same effect as preserveFilesystemOnDelete.
        displayName: Preserve Pools On Delete
        path: preservePoolsOnDelete
      - description: 'MirrorCheckSpec configures how often the operator reads the
          mirroring status. Default: every minute.'
        displayName: Status Check
        path: statusCheck
      statusDescriptors:
      - description: DaemonCephxStatus describes the keys of a resource's daemons.
        displayName: Cephx
        path: cephx
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DefaultGroupCreated is true once the subvolume group csi has
          been created. The operator creates it only once.
        displayName: Default Group Created
        path: defaultGroupCreated
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Info contains fsMirrorBootstrapPeerSecretName while mirroring
          is enabled.
        displayName: Info
        path: info
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: AppliedMirroring lists the mirroring settings that the operator
          has made. The operator removes only these.
        displayName: Mirroring Applied
        path: mirroringApplied
      - description: FSMirroringStatus is what the cephfs-mirror daemons report about
          the filesystem.
        displayName: Mirroring Status
        path: mirroringStatus
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      - description: Pools describes each pool, by its name in Ceph.
        displayName: Pools
        path: pools
      - description: FSScheduleStatus lists the snapshot schedules that exist in Ceph.
        displayName: Snapshot Schedule Status
        path: snapshotScheduleStatus
      version: v1
    - description: A directory of a filesystem that holds volumes.
      displayName: Ceph Filesystem Sub Volume Group
      kind: CephFilesystemSubVolumeGroup
      name: cephfilesystemsubvolumegroups.ceph.rook.io
      specDescriptors:
      - description: 'ClusterID is the clusterID with which a StorageClass creates
          volumes here. Default: a hash of the names.'
        displayName: Cluster ID
        path: clusterID
      - description: CSIMetadataRadosNamespace is the RADOS namespace of the metadata
          pool where the CSI driver records the volumes.
        displayName: Csi Metadata Rados Namespace
        path: csiMetadataRadosNamespace
      - description: 'DataPoolName is the pool for new volumes, by its name in Ceph.
          Default: the filesystem''s first data pool.'
        displayName: Data Pool Name
        path: dataPoolName
      - description: FilesystemName is the name of the CephFilesystem that contains
          the group. It is immutable.
        displayName: Filesystem Name
        path: filesystemName
      - description: 'Name is the group''s name in Ceph. Default: the resource''s
          name. It is immutable.'
        displayName: Name
        path: name
      - description: 'Pinning assigns the group''s directories to active MDS ranks.
          Set at most one field. Default: distributed: 1.'
        displayName: Pinning
        path: pinning
      - description: 'Quota limits the total size of the group''s volumes, such as
          10Gi. Default: no limit.'
        displayName: Quota
        path: quota
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Info contains the clusterID, and the pinning, quota and dataPool
          that the operator has set.
        displayName: Info
        path: info
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: A group of NFS servers.
      displayName: Ceph NFS
      kind: CephNFS
      name: cephnfses.ceph.rook.io
      specDescriptors:
      - description: RADOS has no effect. The configuration is always in the pool
          .nfs, in a RADOS namespace with the resource's name.
        displayName: Rados
        path: rados
      - description: NFSSecuritySpec authenticates clients and looks up their users.
        displayName: Security
        path: security
      - description: NFSServerSpec configures the NFS servers.
        displayName: Server
        path: server
      statusDescriptors:
      - description: DaemonCephxStatus describes the keys of a resource's daemons.
        displayName: Cephx
        path: cephx
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: A group of gateways that serve images over NVMe/TCP.
      displayName: Ceph NVMe-oF Gateway
      kind: CephNVMeOFGateway
      name: cephnvmeofgateways.ceph.rook.io
      specDescriptors:
      - description: Annotations are added to the Deployments and their pods.
        displayName: Annotations
        path: annotations
      - description: ConfigMapRef names a ConfigMap whose key config has the gateways'
          whole configuration file.
        displayName: Config Map Ref
        path: configMapRef
      - description: Group names the gateways that serve the same subsystems and replace
          each other. It cannot change.
        displayName: Group
        path: group
      - description: 'HostNetwork runs the gateways on the host network if true, or
          the pod network if false. Default: as the cluster.'
        displayName: Host Network
        path: hostNetwork
      - description: 'Image contains the gateway. Default: the value of Ceph''s option
          mgr/cephadm/container_image_nvmeof.'
        displayName: Image
        path: image
      - description: Instances is the number of gateways, from 1 to 100. Each has
          a Service.
        displayName: Instances
        path: instances
      - description: Labels are added to the Deployments and their pods. They never
          override the operator's own labels.
        displayName: Labels
        path: labels
      - description: ProbeSpec adjusts one of a daemon's probes.
        displayName: Liveness Probe
        path: livenessProbe
      - description: NVMeOFConfig sets options of the configuration file. The keys
          are a section, and then an option's name.
        displayName: Nvmeof Config
        path: nvmeofConfig
      - description: Placement controls which nodes the pods run on. Each field has
          the same meaning as in a pod spec.
        displayName: Placement
        path: placement
      - description: Pool is the pool in which the gateways store their subsystems
          and listeners. It cannot change.
        displayName: Pool
        path: pool
      - description: NVMeOFPorts are the ports of the gateways and their Services.
        displayName: Ports
        path: ports
      - displayName: Priority Class Name
        path: priorityClassName
      - description: ResourceRequirements describes the compute resource requirements.
        displayName: Resources
        path: resources
      statusDescriptors:
      - description: DaemonCephxStatus describes the keys of a resource's daemons.
        displayName: Cephx
        path: cephx
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Gateways has the availability of each gateway as the mons report
          it, such as CREATED or AVAILABLE.
        displayName: Gateways
        path: gateways
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: Users and buckets that several zones share.
      displayName: Ceph Object Realm
      kind: CephObjectRealm
      name: cephobjectrealms.ceph.rook.io
      specDescriptors:
      - description: DefaultRealm makes radosgw-admin use this realm when no realm
          is given.
        displayName: Default Realm
        path: defaultRealm
      - description: Pull joins a realm that exists in another Ceph cluster. The Secret
          NAME-keys must have that realm's keys.
        displayName: Pull
        path: pull
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: An account that owns its users' buckets.
      displayName: Ceph Object Store Account
      kind: CephObjectStoreAccount
      name: cephobjectstoreaccounts.ceph.rook.io
      specDescriptors:
      - description: AccountID is RGW followed by 17 digits. It is immutable. By default
          the operator generates the id.
        displayName: Account ID
        path: accountID
      - description: 'Name is the account''s name, which must be unique in the store.
          Default: the resource''s name.'
        displayName: Name
        path: name
      - description: AccountRootUser configures the user that has every right in the
          account.
        displayName: Root User
        path: rootUser
      - description: Store is the name of a CephObjectStore in this namespace. It
          is immutable.
        displayName: Store
        path: store
      statusDescriptors:
      - description: AccountID is the account's id in the store.
        displayName: Account ID
        path: accountID
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      - description: RootAccountSecretName is the name of the Secret with the root
          user's keys.
        displayName: Root Account Secret Name
        path: rootAccountSecretName
      version: v1
    - description: An S3 and Swift service.
      displayName: Ceph Object Store
      kind: CephObjectStore
      name: cephobjectstores.ceph.rook.io
      specDescriptors:
      - description: AllowUsersInNamespaces lists other namespaces that may have CephObjectStoreUsers
          of this store. * allows all.
        displayName: Allow Users In Namespaces
        path: allowUsersInNamespaces
      - description: ObjectAuthSpec configures other ways for clients to authenticate.
        displayName: Auth
        path: auth
      - description: DataPool stores the objects. It may be replicated or erasure-coded.
        displayName: Data Pool
        path: dataPool
      - description: DefaultRealm makes radosgw-admin use this store when no realm
          is given.
        displayName: Default Realm
        path: defaultRealm
      - description: GatewaySpec configures the gateways (RGW daemons) and their Service.
        displayName: Gateway
        path: gateway
      - description: GatewayProbes adjusts the gateways' probes.
        displayName: Health Check
        path: healthCheck
      - description: HostingSpec lists the DNS names under which clients can address
          a bucket as BUCKET.NAME.
        displayName: Hosting
        path: hosting
      - description: MetadataPool configures all of the store's pools except the data
          pool. It must be replicated.
        displayName: Metadata Pool
        path: metadataPool
      - description: PreservePoolsOnDelete keeps the pools, with their buckets and
          users, when this resource is deleted.
        displayName: Preserve Pools On Delete
        path: preservePoolsOnDelete
      - description: ProtocolsSpec selects and configures the APIs that the gateways
          serve.
        displayName: Protocols
        path: protocols
      - description: ObjectSecuritySpec configures TLS and the encryption of objects.
        displayName: Security
        path: security
      - description: SharedPoolsSpec puts the store in RADOS namespaces of existing
          pools, which several stores can share.
        displayName: Shared Pools
        path: sharedPools
      - description: Zone makes the gateways serve a CephObjectZone of this namespace.
          The zone then has the pools.
        displayName: Zone
        path: zone
      statusDescriptors:
      - description: AMQPLoginChanged is the latest amqpLoginChanged of the store's
          topics. The gateways restart when it changes.
        displayName: Amqp Login Changed
        path: amqpLoginChanged
      - description: DaemonCephxStatus describes the keys of a resource's daemons.
        displayName: Cephx
        path: cephx
      - description: Certificates lists the SHA-256 of each certificate that a gateway
          may present. The operator trusts only these.
        displayName: Certificates
        path: certificates
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: ObjectEndpoints lists the URLs of a store's Service.
        displayName: Endpoints
        path: endpoints
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Info contains the store's endpoint, and its secureEndpoint if
          it serves HTTPS.
        displayName: Info
        path: info
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      - description: Pools describes each of the store's own pools, by its name in
          Ceph.
        displayName: Pools
        path: pools
      - description: Realm is a hash of the settings with which the store's realm
          was last set up.
        displayName: Realm
        path: realm
      - description: Replicas is the number of gateway pods. The label selector in
          selector matches these pods.
        displayName: Replicas
        path: replicas
      - displayName: Selector
        path: selector
      version: v1
    - description: A user of an object store, with its keys in a Secret.
      displayName: Ceph Object Store User
      kind: CephObjectStoreUser
      name: cephobjectstoreusers.ceph.rook.io
      specDescriptors:
      - description: AccountRef makes the user a member of a CephObjectStoreAccount
          in this namespace. It is immutable.
        displayName: Account Ref
        path: accountRef
      - description: ObjectUserCaps grants access to the admin API for the whole store.
          user and bucket are aliases of users and buckets.
        displayName: Capabilities
        path: capabilities
      - description: 'ClusterNamespace is the store''s namespace. Default: this namespace.
          See the store''s allowUsersInNamespaces.'
        displayName: Cluster Namespace
        path: clusterNamespace
      - description: 'DisplayName is the name that S3 shows as the owner. Default:
          the resource''s name.'
        displayName: Display Name
        path: displayName
      - description: Keys replaces all of the user's S3 keys with these pairs, at
          most 32. By default one pair is generated.
        displayName: Keys
        path: keys
      - description: 'OpMask lists the only operations that the user may perform,
          whatever a policy grants. Default: all.'
        displayName: Op Mask
        path: opMask
      - description: ObjectUserQuotas limits all of a user's buckets together.
        displayName: Quotas
        path: quotas
      - description: Store is the name of the CephObjectStore. It cannot change once
          the user exists.
        displayName: Store
        path: store
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Info contains the secretName of the Secret with the user's keys.
        displayName: Info
        path: info
      - description: Keys lists the Secrets that the user's keys were last read from.
        displayName: Keys
        path: keys
      - description: Managed lists the optional settings that the spec has set. Each
          is reset when it is removed from the spec.
        displayName: Managed
        path: managed
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: Zones that copy their objects to each other.
      displayName: Ceph Object Zone Group
      kind: CephObjectZoneGroup
      name: cephobjectzonegroups.ceph.rook.io
      specDescriptors:
      - description: Realm is the name of a CephObjectRealm in this namespace. It
          cannot change once the zone group is Ready.
        displayName: Realm
        path: realm
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: One copy of a zone group's objects.
      displayName: Ceph Object Zone
      kind: CephObjectZone
      name: cephobjectzones.ceph.rook.io
      specDescriptors:
      - description: 'CustomEndpoints lists the URLs at which other zones reach this
          zone. Default: the endpoints of its stores.'
        displayName: Custom Endpoints
        path: customEndpoints
      - description: DataPool stores the objects. It may be replicated or erasure-coded.
        displayName: Data Pool
        path: dataPool
      - description: MetadataPool configures all of the zone's pools except the data
          pool. It must be replicated.
        displayName: Metadata Pool
        path: metadataPool
      - description: PreservePoolsOnDelete keeps the zone and its pools in Ceph when
          this resource is deleted.
        displayName: Preserve Pools On Delete
        path: preservePoolsOnDelete
      - description: ZonePromotion makes the zone the master of its zone group.
        displayName: Promotion
        path: promotion
      - description: SharedPoolsSpec puts the store in RADOS namespaces of existing
          pools, which several stores can share.
        displayName: Shared Pools
        path: sharedPools
      - description: ZoneGroup is the name of a CephObjectZoneGroup in this namespace.
          It cannot change once the zone exists in Ceph.
        displayName: Zone Group
        path: zoneGroup
      statusDescriptors:
      - description: Applied is a hash of the settings with which the zone was last
          set up, and AppliedKeys that of the realm's keys.
        displayName: Applied
        path: applied
      - displayName: Applied Keys
        path: appliedKeys
      - description: CABundleRef names the Secret with the authorities that the zone's
          Jobs trust. It is that of the zone's stores.
        displayName: Ca Bundle Ref
        path: caBundleRef
      - description: DaemonCephxStatus describes the keys of a resource's daemons.
        displayName: Cephx
        path: cephx
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: MasterZone is the master of the zone group, as this zone's gateways
          last reported.
        displayName: Master Zone
        path: masterZone
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: NewerPeriodAt lists the endpoints of a zone that has a newer
          period, until the operator has pulled that period.
        displayName: Newer Period At
        path: newerPeriodAt
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: PeriodsPulled counts those pulls. The zone's gateways restart
          after each, to load the period.
        displayName: Periods Pulled
        path: periodsPulled
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      - description: Pools describes each of the zone's own pools, by its name in
          Ceph.
        displayName: Pools
        path: pools
      - description: PromotionGeneration is the highest spec.promotion.generation
          that needs no more work.
        displayName: Promotion Generation
        path: promotionGeneration
      - description: Realm is the name of the zone's realm. It is set once the zone
          exists in Ceph.
        displayName: Realm
        path: realm
      - description: Sync has an entry for each log of another zone that this zone
          follows.
        displayName: Sync
        path: sync
      version: v1
    - description: The daemons that fetch mirrored images.
      displayName: Ceph RBD Mirror
      kind: CephRBDMirror
      name: cephrbdmirrors.ceph.rook.io
      specDescriptors:
      - description: Annotations are added to the Deployments and their pods.
        displayName: Annotations
        path: annotations
      - description: Count is the number of daemons, from 1 to 100. They divide the
          images among themselves.
        displayName: Count
        path: count
      - description: Labels are added to the Deployments and their pods. They never
          override the operator's own labels.
        displayName: Labels
        path: labels
      - description: Peers lists Secrets with the keys token and pool. A CephBlockPool
          can list its own peers instead.
        displayName: Peers
        path: peers
      - description: Placement controls which nodes the pods run on. Each field has
          the same meaning as in a pod spec.
        displayName: Placement
        path: placement
      - displayName: Priority Class Name
        path: priorityClassName
      - description: ResourceRequirements describes the compute resource requirements.
        displayName: Resources
        path: resources
      statusDescriptors:
      - description: DaemonCephxStatus describes the keys of a resource's daemons.
        displayName: Cephx
        path: cephx
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: The targets and the manager of one EdgeFS cluster.
      displayName: EdgeFS Cluster
      kind: Cluster
      name: clusters.edgefs.rook.io
      specDescriptors:
      - description: Annotations are added to each component's workloads and pods.
          The keys are all, target, mgr and prepare.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache, such as
          1Gi. It cannot raise the size.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: CommitNWait, if above 0, acknowledges a write without waiting
          for its commit.
        displayName: Commit NWait
        path: commitNWait
      - description: DashboardSpec exposes the web interface.
        displayName: Dashboard
        path: dashboard
      - description: DataDirHostPath is the directory on each node for EdgeFS's own
          state. Set either this field or dataVolumeSize.
        displayName: Data Dir Host Path
        path: dataDirHostPath
      - description: DataVolumeSize stores EdgeFS's own state on a PVC of this size
          for each target, instead of in dataDirHostPath.
        displayName: Data Volume Size
        path: dataVolumeSize
      - description: |-
          DevicesResurrectMode makes a new Cluster reuse the devices of a deleted Cluster. restore keeps the data, restoreZap
          wipes the data, and restoreZapWait wipes the data and then stays idle.
        displayName: Devices Resurrect Mode
        path: devicesResurrectMode
      - description: |-
          EdgefsImageName is the daemons' image. Default: edgefs/edgefs:latest. The images with the suffixes -restapi, -ui and
          -isgw are used with the same tag.
        displayName: Edgefs Image Name
        path: edgefsImageName
      - description: 'FailureDomain separates replicas by device, host or zone. Default:
          zone if the nodes have zones, otherwise host.'
        displayName: Failure Domain
        path: failureDomain
      - description: 'MaxContainerCapacity is the disk space that one daemon serves.
          Default: 132Ti. A larger node runs more daemons.'
        displayName: Max Container Capacity
        path: maxContainerCapacity
      - description: NetworkSpec selects the network that the daemons use.
        displayName: Network
        path: network
      - description: NoIP4Frag stops the daemons from sending fragmented IPv4 packets.
        displayName: No IP4 Frag
        path: noIP4Frag
      - description: Placement controls where each component's pods run. The keys
          are all, target, mgr and prepare.
        displayName: Placement
        path: placement
      - description: |-
          ResourceProfile is performance, or embedded to use less memory at lower speed. A Cluster defaults to embedded if its
          memory request is under 2Gi or its limit is under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources sets the requests and limits of each daemon's container.
        displayName: Resources
        path: resources
      - description: 'ServiceAccount is the pods'' ServiceAccount, which is created
          if it is missing. Default: rook-edgefs-cluster.'
        displayName: Service Account
        path: serviceAccount
      - description: SkipHostPrepare skips the Job that sets each node's sysctls.
        displayName: Skip Host Prepare
        path: skipHostPrepare
      - description: StorageSpec selects the members of the cluster, and the disks
          or directories for their data.
        displayName: Storage
        path: storage
      - description: SysMaxChunkSize is the default chunk size in bytes.
        displayName: Sys Max Chunk Size
        path: sysMaxChunkSize
      - description: 'SysRepCount is the number of replicas of each chunk. Default:
          3.'
        displayName: Sys Rep Count
        path: sysRepCount
      - description: 'TrlogKeepDays is how many days the transaction log is kept.
          Default: 3.'
        displayName: Trlog Keep Days
        path: trlogKeepDays
      - description: 'TrlogProcessingInterval is the seconds between batches of the
          transaction log: a divisor of 60. Default: 10.'
        displayName: Trlog Processing Interval
        path: trlogProcessingInterval
      - description: UseHostLocalTime gives each pod its node's time zone.
        displayName: Use Host Local Time
        path: useHostLocalTime
      statusDescriptors:
      - description: Backend is how the targets store chunks. It cannot change once
          the cluster has members.
        displayName: Backend
        path: backend
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DataDir is where the targets store their state. It cannot change
          once the cluster has members.
        displayName: Data Dir
        path: dataDir
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: Nodes lists the members, and the selected nodes that are not
          members yet.
        displayName: Nodes
        path: nodes
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      - description: Shared contains the settings that all targets have been updated
          to. The services use these settings too.
        displayName: Shared
        path: shared
      - description: State is Creating, Created, Updating, Error or Deleting.
        displayName: State
        path: state
      version: v1
    - description: An EdgeFS service over iSCSI.
      displayName: EdgeFS ISCSI
      kind: ISCSI
      name: iscsis.edgefs.rook.io
      specDescriptors:
      - description: Annotations are added to the Deployment and its pods.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache, such as
          1Gi. It cannot raise the size.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: Instances has no effect. This kind always runs one pod.
        displayName: Instances
        path: instances
      - description: Placement restricts which members of the cluster the pods may
          run on.
        displayName: Placement
        path: placement
      - description: |-
          ResourceProfile is performance, or embedded to use less memory at lower speed. A Cluster defaults to embedded if its
          memory request is under 2Gi or its limit is under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources sets the requests and limits of each daemon's container.
        displayName: Resources
        path: resources
      - description: 'TargetName is the start of the iSCSI target''s IQN. Default:
          iqn.2018-11.edgefs.io.'
        displayName: Target Name
        path: targetName
      - description: TargetParams are the values that the iSCSI target offers when
          an initiator logs in. 0 keeps the daemon's default.
        displayName: Target Params
        path: targetParams
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: A link from an EdgeFS service to another site.
      displayName: EdgeFS ISGW
      kind: ISGW
      name: isgws.edgefs.rook.io
      specDescriptors:
      - description: Annotations are added to the Deployment and its pods.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache, such as
          1Gi. It cannot raise the size.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: Config describes a link with several ends. Use it instead of
          remoteURL.
        displayName: Config
        path: config
      - description: Direction says whether this site sends changes, receives changes,
          or does both.
        displayName: Direction
        path: direction
      - description: 'DynamicFetchAddr is the host and port on which a sender serves
          data on demand. Default: "-", which disables this.'
        displayName: Dynamic Fetch Addr
        path: dynamicFetchAddr
      - description: ExternalPort is the node port to receive on. It needs the serviceType
          NodePort or LoadBalancer.
        displayName: External Port
        path: externalPort
      - description: Instances has no effect. This kind always runs one pod.
        displayName: Instances
        path: instances
      - description: 'LocalAddr is the address to receive on. Default: 0.0.0.0:14000.
          Any other IP becomes the Service''s external IP.'
        displayName: Local Addr
        path: localAddr
      - description: MetadataOnly sends only metadata, for all objects or for their
          versions. Data is fetched when it is read.
        displayName: Metadata Only
        path: metadataOnly
      - description: Placement restricts which members of the cluster the pods may
          run on.
        displayName: Placement
        path: placement
      - description: RemoteURL is the other end of the link. It starts with ccow://,
          file:// or s3://.
        displayName: Remote URL
        path: remoteURL
      - description: 'ReplicationType is initial to send existing data, or continuous
          to send changes. Default: initial+continuous.'
        displayName: Replication Type
        path: replicationType
      - description: |-
          ResourceProfile is performance, or embedded to use less memory at lower speed. A Cluster defaults to embedded if its
          memory request is under 2Gi or its limit is under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources sets the requests and limits of each daemon's container.
        displayName: Resources
        path: resources
      - description: ServiceType is ClusterIP (the default), NodePort or LoadBalancer.
        displayName: Service Type
        path: serviceType
      - description: UseEncryptedTunnel encrypts a ccow:// link.
        displayName: Use Encrypted Tunnel
        path: useEncryptedTunnel
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: An EdgeFS service over NFS.
      displayName: EdgeFS NFS
      kind: NFS
      name: nfss.edgefs.rook.io
      specDescriptors:
      - description: Annotations are added to the Deployment and its pods.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache, such as
          1Gi. It cannot raise the size.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: Instances is the number of pods.
        displayName: Instances
        path: instances
      - description: Placement restricts which members of the cluster the pods may
          run on.
        displayName: Placement
        path: placement
      - description: RelaxedDirUpdates makes changes to directories faster, but other
          instances see the changes later.
        displayName: Relaxed Dir Updates
        path: relaxedDirUpdates
      - description: |-
          ResourceProfile is performance, or embedded to use less memory at lower speed. A Cluster defaults to embedded if its
          memory request is under 2Gi or its limit is under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources sets the requests and limits of each daemon's container.
        displayName: Resources
        path: resources
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: A request for a bucket.
      displayName: Object Bucket Claim
      kind: ObjectBucketClaim
      name: objectbucketclaims.objectbucket.io
      specDescriptors:
      - description: |-
          AdditionalConfig contains maxSize, maxObjects, bucketMaxSize, bucketMaxObjects, bucketOwner, bucketPolicy and
          bucketLifecycle.
        displayName: Additional Config
        path: additionalConfig
      - description: BucketName is the name for a new bucket. It must be unique in
          the object store.
        displayName: Bucket Name
        path: bucketName
      - description: GenerateBucketName is a prefix from which the operator generates
          a unique name. bucketName takes precedence.
        displayName: Generate Bucket Name
        path: generateBucketName
      - description: ObjectBucketName is where some provisioners record the ObjectBucket.
          Rookery uses status.objectBucketName.
        displayName: Object Bucket Name
        path: objectBucketName
      - description: StorageClassName names the StorageClass that selects the object
          store, and optionally an existing bucket.
        displayName: Storage Class Name
        path: storageClassName
      statusDescriptors:
      - description: BucketName is the bucket's name in the store.
        displayName: Bucket Name
        path: bucketName
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObjectBucketName is the name of the ObjectBucket that records
          the bucket.
        displayName: Object Bucket Name
        path: objectBucketName
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1alpha1
    - description: The record of a bucket that a claim was given.
      displayName: Object Bucket
      kind: ObjectBucket
      name: objectbuckets.objectbucket.io
      specDescriptors:
      - description: AdditionalState contains the objectStoreName, the objectStoreNamespace
          and the OBC's cephUser.
        displayName: Additional State
        path: additionalState
      - description: Authentication is for other provisioners. Rookery stores the
          keys only in the OBC's Secret.
        displayName: Authentication
        path: authentication
      - description: ObjectReference contains enough information to let you inspect
          or modify the referred object.
        displayName: Claim Ref
        path: claimRef
      - description: Endpoint is a bucket's address.
        displayName: Endpoint
        path: endpoint
      - description: ReclaimPolicy is Delete to destroy the bucket and its objects
          when the OBC is deleted, or Retain to keep them.
        displayName: Reclaim Policy
        path: reclaimPolicy
      - displayName: Storage Class Name
        path: storageClassName
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1alpha1
    - description: An EdgeFS service over S3.
      displayName: EdgeFS S3
      kind: S3
      name: s3s.edgefs.rook.io
      specDescriptors:
      - description: Annotations are added to the Deployment and its pods.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache, such as
          1Gi. It cannot raise the size.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: ExternalPort is the node port for HTTP. It needs the serviceType
          NodePort or LoadBalancer.
        displayName: External Port
        path: externalPort
      - description: Instances is the number of pods.
        displayName: Instances
        path: instances
      - description: Placement restricts which members of the cluster the pods may
          run on.
        displayName: Placement
        path: placement
      - description: 'Port is the port for HTTP. Default: 9982 for S3, 4000 for S3X,
          9981 for SWIFT.'
        displayName: Port
        path: port
      - description: |-
          ResourceProfile is performance, or embedded to use less memory at lower speed. A Cluster defaults to embedded if its
          memory request is under 2Gi or its limit is under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources sets the requests and limits of each daemon's container.
        displayName: Resources
        path: resources
      - description: S3Type is s3 (the default) for bucket names in the path, s3s
          for names in the host, or s3g for the native gateway.
        displayName: S3type
        path: s3type
      - description: SecureExternalPort is the node port for HTTPS. It needs the serviceType
          NodePort or LoadBalancer.
        displayName: Secure External Port
        path: secureExternalPort
      - description: 'SecurePort is the port for HTTPS. Default: 9443 for S3, 4443
          for S3X, 443 for SWIFT.'
        displayName: Secure Port
        path: securePort
      - description: ServiceType is ClusterIP (the default), NodePort or LoadBalancer.
        displayName: Service Type
        path: serviceType
      - description: SSLCertificateRef names a Secret with the keys sslkey and sslcert.
        displayName: Ssl Certificate Ref
        path: sslCertificateRef
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: An EdgeFS service over its extension of S3.
      displayName: EdgeFS S3X
      kind: S3X
      name: s3xs.edgefs.rook.io
      specDescriptors:
      - description: Annotations are added to the Deployment and its pods.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache, such as
          1Gi. It cannot raise the size.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: ExternalPort is the node port for HTTP. It needs the serviceType
          NodePort or LoadBalancer.
        displayName: External Port
        path: externalPort
      - description: Instances is the number of pods.
        displayName: Instances
        path: instances
      - description: Placement restricts which members of the cluster the pods may
          run on.
        displayName: Placement
        path: placement
      - description: 'Port is the port for HTTP. Default: 9982 for S3, 4000 for S3X,
          9981 for SWIFT.'
        displayName: Port
        path: port
      - description: |-
          ResourceProfile is performance, or embedded to use less memory at lower speed. A Cluster defaults to embedded if its
          memory request is under 2Gi or its limit is under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources sets the requests and limits of each daemon's container.
        displayName: Resources
        path: resources
      - description: SecureExternalPort is the node port for HTTPS. It needs the serviceType
          NodePort or LoadBalancer.
        displayName: Secure External Port
        path: secureExternalPort
      - description: 'SecurePort is the port for HTTPS. Default: 9443 for S3, 4443
          for S3X, 443 for SWIFT.'
        displayName: Secure Port
        path: securePort
      - description: ServiceType is ClusterIP (the default), NodePort or LoadBalancer.
        displayName: Service Type
        path: serviceType
      - description: SSLCertificateRef names a Secret with the keys sslkey and sslcert.
        displayName: Ssl Certificate Ref
        path: sslCertificateRef
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: An EdgeFS service over SMB.
      displayName: EdgeFS SMB
      kind: SMB
      name: smbs.edgefs.rook.io
      specDescriptors:
      - description: ADS joins an Active Directory domain.
        displayName: Ads
        path: ads
      - description: Annotations are added to the Deployment and its pods.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache, such as
          1Gi. It cannot raise the size.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: Instances is the number of pods.
        displayName: Instances
        path: instances
      - description: Placement restricts which members of the cluster the pods may
          run on.
        displayName: Placement
        path: placement
      - description: RelaxedDirUpdates makes changes to directories faster, but other
          instances see the changes later.
        displayName: Relaxed Dir Updates
        path: relaxedDirUpdates
      - description: |-
          ResourceProfile is performance, or embedded to use less memory at lower speed. A Cluster defaults to embedded if its
          memory request is under 2Gi or its limit is under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources sets the requests and limits of each daemon's container.
        displayName: Resources
        path: resources
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: An EdgeFS service over Swift.
      displayName: EdgeFS SWIFT
      kind: SWIFT
      name: swifts.edgefs.rook.io
      specDescriptors:
      - description: Annotations are added to the Deployment and its pods.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache, such as
          1Gi. It cannot raise the size.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: ExternalPort is the node port for HTTP. It needs the serviceType
          NodePort or LoadBalancer.
        displayName: External Port
        path: externalPort
      - description: Instances is the number of pods.
        displayName: Instances
        path: instances
      - description: Placement restricts which members of the cluster the pods may
          run on.
        displayName: Placement
        path: placement
      - description: 'Port is the port for HTTP. Default: 9982 for S3, 4000 for S3X,
          9981 for SWIFT.'
        displayName: Port
        path: port
      - description: |-
          ResourceProfile is performance, or embedded to use less memory at lower speed. A Cluster defaults to embedded if its
          memory request is under 2Gi or its limit is under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources sets the requests and limits of each daemon's container.
        displayName: Resources
        path: resources
      - description: SecureExternalPort is the node port for HTTPS. It needs the serviceType
          NodePort or LoadBalancer.
        displayName: Secure External Port
        path: secureExternalPort
      - description: 'SecurePort is the port for HTTPS. Default: 9443 for S3, 4443
          for S3X, 443 for SWIFT.'
        displayName: Secure Port
        path: securePort
      - description: ServiceType is ClusterIP (the default), NodePort or LoadBalancer.
        displayName: Service Type
        path: serviceType
      - description: SSLCertificateRef names a Secret with the keys sslkey and sslcert.
        displayName: Ssl Certificate Ref
        path: sslCertificateRef
      statusDescriptors:
      - description: Conditions are Ready, Reconciling and Stalled, and where they
          apply Degraded, FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has blocked the deletion of the resource.
        displayName: Deletion
        path: deletion
      - description: FirstReady is the time at which the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the metadata.generation of the spec that
          this status describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
  description: |
    Rookery runs Ceph block, file and object storage from `ceph.rook.io` resources, and EdgeFS from `edgefs.rook.io` resources.
    It upgrades Ceph, replaces failed mons, makes drains safe, and says in each status what it is waiting for.

    - A CephCluster formats the empty disks that it selects, and its namespace must admit privileged pods.
    - Volumes also need ceph-csi-operator, which this bundle does not install.
    - Stretch clusters, Multus and NVMe-oF are not supported.
    - EdgeFS was tested against a stand-in only.
  displayName: Rookery
  icon:
  - base64data: PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHZpZXdCb3g9IjAgMCA2NCA2NCI+CjxyZWN0IHdpZHRoPSI2NCIgaGVpZ2h0PSI2NCIgcng9IjEyIiBmaWxsPSIjMWQyYjNhIi8+CjxnIGZpbGw9IiNmNGVmZTQiPjxlbGxpcHNlIGN4PSIyMCIgY3k9IjMwIiByeD0iNiIgcnk9IjgiLz48ZWxsaXBzZSBjeD0iMzIiIGN5PSIyNiIgcng9IjYiIHJ5PSI4Ii8+PGVsbGlwc2UgY3g9IjQ0IiBjeT0iMzAiIHJ4PSI2IiByeT0iOCIvPjwvZz4KPHBhdGggZD0iTTggMzNoNDhjMCAxMi0xMCAyMC0yNCAyMFM4IDQ1IDggMzN6IiBmaWxsPSIjZDk5MDNkIi8+CjxwYXRoIGQ9Ik0xNCA0MGgzNk0yMCA0NmgyNCIgc3Ryb2tlPSIjMWQyYjNhIiBzdHJva2Utd2lkdGg9IjIiLz4KPC9zdmc+Cg==
    mediatype: image/svg+xml
  install:
    spec:
      clusterPermissions:
      - rules:
        - apiGroups:
          - ""
          resources:
          - configmaps
          - persistentvolumeclaims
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
          - endpoints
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
          - patch
          - watch
        - apiGroups:
          - ""
          resources:
          - persistentvolumes
          verbs:
          - list
        - apiGroups:
          - ""
          resources:
          - serviceaccounts
          verbs:
          - create
          - get
          - list
          - watch
        - apiGroups:
          - ""
          resourceNames:
          - default
          resources:
          - serviceaccounts
          verbs:
          - patch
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
          - cephbucketnotifications.ceph.rook.io
          - cephbuckettopics.ceph.rook.io
          - cephclients.ceph.rook.io
          - cephclusters.ceph.rook.io
          - cephcosidrivers.ceph.rook.io
          - cephfilesystemmirrors.ceph.rook.io
          - cephfilesystems.ceph.rook.io
          - cephfilesystemsubvolumegroups.ceph.rook.io
          - cephnfses.ceph.rook.io
          - cephnvmeofgateways.ceph.rook.io
          - cephobjectrealms.ceph.rook.io
          - cephobjectstoreaccounts.ceph.rook.io
          - cephobjectstores.ceph.rook.io
          - cephobjectstoreusers.ceph.rook.io
          - cephobjectzonegroups.ceph.rook.io
          - cephobjectzones.ceph.rook.io
          - cephrbdmirrors.ceph.rook.io
          - clusters.edgefs.rook.io
          - iscsis.edgefs.rook.io
          - isgws.edgefs.rook.io
          - nfss.edgefs.rook.io
          - objectbucketclaims.objectbucket.io
          - objectbuckets.objectbucket.io
          - s3s.edgefs.rook.io
          - s3xs.edgefs.rook.io
          - smbs.edgefs.rook.io
          - swifts.edgefs.rook.io
          resources:
          - customresourcedefinitions
          verbs:
          - create
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - apiextensions.k8s.io
          resourceNames:
          - cephconnections.csi.ceph.io
          - clientprofiles.csi.ceph.io
          - drivers.csi.ceph.io
          - serviceexports.multicluster.x-k8s.io
          - servicemonitors.monitoring.coreos.com
          resources:
          - customresourcedefinitions
          verbs:
          - get
          - list
          - watch
        - apiGroups:
          - apps
          resources:
          - daemonsets
          - deployments
          - statefulsets
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - authentication.k8s.io
          resources:
          - tokenreviews
          verbs:
          - create
        - apiGroups:
          - authorization.k8s.io
          resources:
          - subjectaccessreviews
          verbs:
          - create
        - apiGroups:
          - batch
          resources:
          - cronjobs
          verbs:
          - delete
          - list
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
          - cephbucketnotifications
          - cephbuckettopics
          - cephclients
          - cephclusters
          - cephcosidrivers
          - cephfilesystemmirrors
          - cephfilesystems
          - cephfilesystemsubvolumegroups
          - cephnfses
          - cephnvmeofgateways
          - cephobjectrealms
          - cephobjectstoreaccounts
          - cephobjectstores
          - cephobjectstoreusers
          - cephobjectzonegroups
          - cephobjectzones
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
          - cephbucketnotifications/status
          - cephbuckettopics/status
          - cephclients/status
          - cephclusters/status
          - cephcosidrivers/status
          - cephfilesystemmirrors/status
          - cephfilesystems/status
          - cephfilesystemsubvolumegroups/status
          - cephnfses/status
          - cephnvmeofgateways/status
          - cephobjectrealms/status
          - cephobjectstoreaccounts/status
          - cephobjectstores/status
          - cephobjectstoreusers/status
          - cephobjectzonegroups/status
          - cephobjectzones/status
          - cephrbdmirrors/status
          verbs:
          - patch
        - apiGroups:
          - ceph.rook.io
          resources:
          - cephblockpools/finalizers
          - cephbuckettopics/finalizers
          - cephclients/finalizers
          - cephclusters/finalizers
          - cephcosidrivers/finalizers
          - cephfilesystemmirrors/finalizers
          - cephfilesystems/finalizers
          - cephnfses/finalizers
          - cephnvmeofgateways/finalizers
          - cephobjectrealms/finalizers
          - cephobjectstoreaccounts/finalizers
          - cephobjectstores/finalizers
          - cephobjectstoreusers/finalizers
          - cephobjectzonegroups/finalizers
          - cephobjectzones/finalizers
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
          - csi.ceph.io
          resources:
          - drivers
          verbs:
          - create
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - discovery.k8s.io
          resources:
          - endpointslices
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - edgefs.rook.io
          resources:
          - clusters
          - iscsis
          - isgws
          - nfss
          - s3s
          - s3xs
          - smbs
          - swifts
          verbs:
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - edgefs.rook.io
          resources:
          - clusters/finalizers
          - iscsis/finalizers
          - isgws/finalizers
          - nfss/finalizers
          - s3s/finalizers
          - s3xs/finalizers
          - smbs/finalizers
          - swifts/finalizers
          verbs:
          - update
        - apiGroups:
          - edgefs.rook.io
          resources:
          - clusters/status
          - iscsis/status
          - isgws/status
          - nfss/status
          - s3s/status
          - s3xs/status
          - smbs/status
          - swifts/status
          verbs:
          - patch
        - apiGroups:
          - events.k8s.io
          resources:
          - events
          verbs:
          - create
          - patch
        - apiGroups:
          - k8s.cni.cncf.io
          resources:
          - network-attachment-definitions
          verbs:
          - get
        - apiGroups:
          - monitoring.coreos.com
          resources:
          - servicemonitors
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
        - apiGroups:
          - multicluster.x-k8s.io
          resources:
          - serviceexports
          verbs:
          - create
          - delete
          - get
          - list
          - patch
          - watch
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
          - rbac.authorization.k8s.io
          resources:
          - rolebindings
          - roles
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
        - apiGroups:
          - storage.k8s.io
          resources:
          - volumeattachments
          verbs:
          - list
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
                - --metrics-bind-address=:8443
                - --webhook-cert-dir=/tmp/k8s-webhook-server/serving-certs
                command:
                - /manager
                env:
                - name: POD_NAME
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.name
                - name: POD_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.namespace
                - name: ROOK_CURRENT_NAMESPACE_ONLY
                  value: "false"
                - name: WATCH_NAMESPACE
                  valueFrom:
                    fieldRef:
                      fieldPath: metadata.annotations['olm.targetNamespaces']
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
                - containerPort: 8443
                  name: metrics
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
  - supported: true
    type: OwnNamespace
  - supported: true
    type: SingleNamespace
  - supported: true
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
  - edgefs
  maturity: alpha
  minKubeVersion: 1.31.0
  provider:
    name: Rookery
  relatedImages:
  - image: rookery.local/rookery:v0.1.0
    name: manager
  - image: quay.io/ceph/ceph:v20.2.4
    name: ceph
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
    generateName: cephbucketnotification.ceph.rookery.io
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
      - cephbucketnotifications
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephbucketnotification
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: cephbuckettopic.ceph.rookery.io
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
      - cephbuckettopics
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephbuckettopic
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
    generateName: cephcosidriver.ceph.rookery.io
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
      - cephcosidrivers
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephcosidriver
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
    generateName: cephnvmeofgateway.ceph.rookery.io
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
      - cephnvmeofgateways
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephnvmeofgateway
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: cephobjectrealm.ceph.rookery.io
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
      - cephobjectrealms
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephobjectrealm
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
    generateName: cephobjectstoreaccount.ceph.rookery.io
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
      - cephobjectstoreaccounts
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephobjectstoreaccount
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
    generateName: cephobjectzone.ceph.rookery.io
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
      - cephobjectzones
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephobjectzone
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: cephobjectzonegroup.ceph.rookery.io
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
      - cephobjectzonegroups
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-ceph-rook-io-v1-cephobjectzonegroup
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
    generateName: cluster.edgefs.rookery.io
    rules:
    - apiGroups:
      - edgefs.rook.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - clusters
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-edgefs-rook-io-v1-cluster
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: iscsi.edgefs.rookery.io
    rules:
    - apiGroups:
      - edgefs.rook.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - iscsis
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-edgefs-rook-io-v1-iscsi
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: isgw.edgefs.rookery.io
    rules:
    - apiGroups:
      - edgefs.rook.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - isgws
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-edgefs-rook-io-v1-isgw
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: nfs.edgefs.rookery.io
    rules:
    - apiGroups:
      - edgefs.rook.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - nfss
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-edgefs-rook-io-v1-nfs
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
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: s3.edgefs.rookery.io
    rules:
    - apiGroups:
      - edgefs.rook.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - s3s
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-edgefs-rook-io-v1-s3
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: s3x.edgefs.rookery.io
    rules:
    - apiGroups:
      - edgefs.rook.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - s3xs
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-edgefs-rook-io-v1-s3x
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: smb.edgefs.rookery.io
    rules:
    - apiGroups:
      - edgefs.rook.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - smbs
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-edgefs-rook-io-v1-smb
  - admissionReviewVersions:
    - v1
    containerPort: 443
    deploymentName: rookery-controller-manager
    failurePolicy: Ignore
    generateName: swift.edgefs.rookery.io
    rules:
    - apiGroups:
      - edgefs.rook.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - swifts
    sideEffects: None
    targetPort: 9443
    timeoutSeconds: 5
    type: ValidatingAdmissionWebhook
    webhookPath: /validate-edgefs-rook-io-v1-swift
