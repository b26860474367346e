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
      - description: BlockPoolName names the CephBlockPool.
        displayName: Block Pool Name
        path: blockPoolName
      - description: ClusterID is what a StorageClass gives as its clusterID to put
          volumes here; a digest of the names if empty.
        displayName: Cluster ID
        path: clusterID
      - description: Mirroring copies the images to the pool's peers. The pool must
          be mirrored too.
        displayName: Mirroring
        path: mirroring
      - description: Name is the name in Ceph; the resource's name if empty. <implicit>
          stands for the pool itself.
        displayName: Name
        path: name
      statusDescriptors:
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Info has the clusterID.
        displayName: Info
        path: info
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: AppliedMirroring lists what the operator has set up, which is
          all that it ever removes.
        displayName: Mirroring Applied
        path: mirroringApplied
      - description: MirroringInfo is present while the operator keeps mirroring on.
        displayName: Mirroring Info
        path: mirroringInfo
      - description: MirroringHealth says how the mirrored images are doing.
        displayName: Mirroring Status
        path: mirroringStatus
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      - description: RBDScheduleStatus lists the snapshot schedules that Ceph has.
        displayName: Snapshot Schedule Status
        path: snapshotScheduleStatus
      version: v1
    - description: A pool for RBD images.
      displayName: Ceph Block Pool
      kind: CephBlockPool
      name: cephblockpools.ceph.rook.io
      specDescriptors:
      - description: Application tags the pool with its use; rbd for a block pool
          if empty.
        displayName: Application
        path: application
      - description: CompressionMode is short for parameters.compression_mode, which
          wins over it.
        displayName: Compression Mode
        path: compressionMode
      - description: CrushRoot is the CRUSH bucket to take OSDs from; the cluster's
          root if empty.
        displayName: Crush Root
        path: crushRoot
      - description: DeviceClass keeps the pool on OSDs of one class.
        displayName: Device Class
        path: deviceClass
      - description: EnableCrushUpdates lets an edit to the three fields above move
          an existing pool's data.
        displayName: Enable Crush Updates
        path: enableCrushUpdates
      - description: EnableRBDStats gathers I/O metrics for each image.
        displayName: Enable RBDStats
        path: enableRBDStats
      - description: ErasureCodedSpec cuts each object into chunks and adds parity.
          It is fixed once the pool exists.
        displayName: Erasure Coded
        path: erasureCoded
      - description: FailureDomain is the CRUSH type that no two copies or chunks
          share, such as osd, host or zone; host if empty.
        displayName: Failure Domain
        path: failureDomain
      - description: MirroringSpec copies RBD images to another cluster.
        displayName: Mirroring
        path: mirroring
      - description: Name picks one of Ceph's built-in pools, whose names a resource
          cannot have. Otherwise the pool is named after the resource.
        displayName: Name
        path: name
      - description: Parameters are values for `ceph osd pool set`, by name.
        displayName: Parameters
        path: parameters
      - description: QuotaSpec limits a pool. Zero means no limit.
        displayName: Quotas
        path: quotas
      - description: ReplicatedSpec keeps whole copies of each object.
        displayName: Replicated
        path: replicated
      - description: MirrorCheckSpec tunes how mirroring is reported.
        displayName: Status Check
        path: statusCheck
      statusDescriptors:
      - description: Applied lists the settings that the operator has made, by name.
        displayName: Applied
        path: applied
      - description: PeerTokenStatus describes the key in a pool's token.
        displayName: Cephx
        path: cephx
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Info has the pool's type and failureDomain, and for a mirrored
          one rbdMirrorBootstrapPeerSecretName.
        displayName: Info
        path: info
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: AppliedMirroring lists what the operator has set up, which is
          all that it ever removes.
        displayName: Mirroring Applied
        path: mirroringApplied
      - description: MirroringInfo is present while the operator keeps mirroring on.
        displayName: Mirroring Info
        path: mirroringInfo
      - description: MirroringHealth says how the mirrored images are doing.
        displayName: Mirroring Status
        path: mirroringStatus
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      - description: PoolID is Ceph's number for the pool.
        displayName: Pool ID
        path: poolID
      - description: RBDInitialized says that the pool was prepared for images.
        displayName: Rbd Initialized
        path: rbdInitialized
      - description: RBDScheduleStatus lists the snapshot schedules that Ceph has.
        displayName: Snapshot Schedule Status
        path: snapshotScheduleStatus
      version: v1
    - description: A Ceph user, with its key in a Secret.
      displayName: Ceph Client
      kind: CephClient
      name: cephclients.ceph.rook.io
      specDescriptors:
      - description: 'Caps are the user''s rights in Ceph''s own syntax, by service:
          mon, mgr, osd or mds.'
        displayName: Caps
        path: caps
      - description: Name is the user's name, without "client."; the resource's name
          if empty.
        displayName: Name
        path: name
      - description: RemoveSecret deletes the Secret. The user and its key stay valid.
        displayName: Remove Secret
        path: removeSecret
      - description: SecretName names the Secret for the key; rook-ceph-client-NAME
          if empty.
        displayName: Secret Name
        path: secretName
      - description: ClientSecuritySpec covers a user's key.
        displayName: Security
        path: security
      statusDescriptors:
      - description: CephxKeyStatus describes a key without revealing it.
        displayName: Cephx
        path: cephx
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: Entity is the Ceph user that this resource manages, such as client.backup.
        displayName: Entity
        path: entity
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Info has the secretName.
        displayName: Info
        path: info
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
      - description: CephConfig holds options for Ceph's configuration database, by
          section (global, osd, osd.3, osd/class:ssd) and then by name.
        displayName: Ceph Config
        path: cephConfig
      - description: CephConfigFromSecret is like cephConfig, with each value read
          from a Secret in this namespace. Where both set an option, cephConfig wins.
        displayName: Ceph Config From Secret
        path: cephConfigFromSecret
      - description: CephVersion is the Ceph image that every daemon runs.
        displayName: Ceph Version
        path: cephVersion
      - description: CleanupPolicySpec asks for data to be destroyed along with the
          cluster.
        displayName: Cleanup Policy
        path: cleanupPolicy
      - description: ContinueUpgradeAfterChecksEvenIfNotHealthy restarts an OSD even
          so, once the wait for it to become safe to stop has timed out.
        displayName: Continue Upgrade After Checks Even If Not Healthy
        path: continueUpgradeAfterChecksEvenIfNotHealthy
      - description: CrashCollectorSpec describes the pods that hand crash dumps to
          the mgr.
        displayName: Crash Collector
        path: crashCollector
      - description: CSISpec holds this cluster's options for the Ceph CSI drivers.
        displayName: Csi
        path: csi
      - description: DashboardSpec describes Ceph's web interface.
        displayName: Dashboard
        path: dashboard
      - description: DataDirHostPath is the directory on each node for mon stores,
          logs and crash dumps. Each cluster needs its own.
        displayName: Data Dir Host Path
        path: dataDirHostPath
      - description: DisruptionManagementSpec protects daemons from node drains.
        displayName: Disruption Management
        path: disruptionManagement
      - description: DriveGroups is from an older release of Rook, and has no effect.
        displayName: Drive Groups
        path: driveGroups
      - description: ExternalSpec points at a Ceph cluster that something else runs.
        displayName: External
        path: external
      - description: HealthCheckSpec tunes how daemons are watched.
        displayName: Health Check
        path: healthCheck
      - description: Labels are added to each component's workloads and pods. They
          never replace the operator's own.
        displayName: Labels
        path: labels
      - description: LogCollectorSpec makes daemons log to rotated files on their
          nodes too.
        displayName: Log Collector
        path: logCollector
      - description: MgrSpec describes the managers.
        displayName: Mgr
        path: mgr
      - description: MonSpec describes the monitors.
        displayName: Mon
        path: mon
      - description: MonitoringSpec describes Ceph's Prometheus metrics.
        displayName: Monitoring
        path: monitoring
      - description: NetworkSpec describes how daemons and clients reach each other.
        displayName: Network
        path: network
      - description: Placement steers each component's pods. A component's own entry
          replaces the same field of "all"; tolerations add up.
        displayName: Placement
        path: placement
      - description: PriorityClassNames gives each component's pods a PriorityClass.
        displayName: Priority Class Names
        path: priorityClassNames
      - description: RBDMirroring is for older manifests. Use a CephRBDMirror.
        displayName: Rbd Mirroring
        path: rbdMirroring
      - description: RemoveOSDsIfOutAndSafeToRemove deletes the Deployment of an OSD
          that is down, out and no longer needed. It purges nothing.
        displayName: Remove OSDs If Out And Safe To Remove
        path: removeOSDsIfOutAndSafeToRemove
      - description: Resources are the requests and limits of each component. The
          key osd-CLASS applies to the OSDs of one device class.
        displayName: Resources
        path: resources
      - description: ClusterSecuritySpec covers the keys for disk encryption and for
          authentication.
        displayName: Security
        path: security
      - description: SkipUpgradeChecks restarts daemons without asking Ceph whether
          that is safe.
        displayName: Skip Upgrade Checks
        path: skipUpgradeChecks
      - description: StorageSpec chooses the nodes and disks that become OSDs.
        displayName: Storage
        path: storage
      - description: UpgradeOSDRequiresHealthyPGs holds OSD restarts until every placement
          group is clean.
        displayName: Upgrade OSDRequires Healthy PGs
        path: upgradeOSDRequiresHealthyPGs
      - description: WaitTimeoutForHealthyOSDInMinutes is how long a rollout waits
          for an OSD to become safe to stop before it tries the others; 0 means 10.
        displayName: Wait Timeout For Healthy OSDIn Minutes
        path: waitTimeoutForHealthyOSDInMinutes
      statusDescriptors:
      - description: CephStatus is Ceph's own view of the cluster.
        displayName: Ceph
        path: ceph
      - description: ClusterCephxStatus describes the keys that the operator holds.
        displayName: Cephx
        path: cephx
      - description: CleanupStatus is present once the wiping of a deleted cluster
          has been decided.
        displayName: Cleanup
        path: cleanup
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: DetectedVersion is the image examined last, whether or not it
          was accepted.
        displayName: Detected Version
        path: detectedVersion
      - description: FirstQuorum is when the mons first answered for this resource.
        displayName: First Quorum
        path: firstQuorum
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Images has the image that each of mon, mgr, osd and children
          has reached. They differ during an upgrade.
        displayName: Images
        path: images
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      - description: RolloutStatus is present while daemons are being restarted, or
          are waiting to be.
        displayName: Rollout
        path: rollout
      - description: State is Creating, Created, Updating or Error.
        displayName: State
        path: state
      - description: StorageStatus describes the OSDs and the disks that were considered
          for them.
        displayName: Storage
        path: storage
      - description: Takeover is there while daemons still run as Rook made them.
        displayName: Takeover
        path: takeover
      - description: Tools says what else the image has.
        displayName: Tools
        path: tools
      - description: Version is the image that was accepted last, which daemons run
          or are on their way to.
        displayName: Version
        path: version
      version: v1
    - description: The daemon that sends a filesystem's snapshots.
      displayName: Ceph Filesystem Mirror
      kind: CephFilesystemMirror
      name: cephfilesystemmirrors.ceph.rook.io
      specDescriptors:
      - description: Annotations are added to the Deployments and their pods.
        displayName: Annotations
        path: annotations
      - description: Labels are added likewise. They never replace the operator's
          own.
        displayName: Labels
        path: labels
      - description: Placement steers pods to nodes. Each field means what it means
          in a pod spec.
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
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
      - description: DataPools hold the files. The first is the default, and must
          be replicated.
        displayName: Data Pools
        path: dataPools
      - description: MetadataPool holds the directory tree. It must be replicated.
        displayName: Metadata Pool
        path: metadataPool
      - description: MetadataServerSpec describes the MDS daemons.
        displayName: Metadata Server
        path: metadataServer
      - description: FSMirroringSpec copies a filesystem's snapshots to another cluster.
        displayName: Mirroring
        path: mirroring
      - description: PreserveFilesystemOnDelete leaves the filesystem and its pools
          in Ceph when this resource is deleted.
        displayName: Preserve Filesystem On Delete
        path: preserveFilesystemOnDelete
      - description: PreservePoolNames uses the pools' names as they are, without
          the filesystem's name in front.
        displayName: Preserve Pool Names
        path: preservePoolNames
      - description: PreservePoolsOnDelete does the same.
        displayName: Preserve Pools On Delete
        path: preservePoolsOnDelete
      - description: MirrorCheckSpec tunes how mirroring is reported.
        displayName: Status Check
        path: statusCheck
      statusDescriptors:
      - description: DaemonCephxStatus describes the keys of a resource's daemons.
        displayName: Cephx
        path: cephx
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DefaultGroupCreated says that the subvolume group csi was made.
          It is made only once.
        displayName: Default Group Created
        path: defaultGroupCreated
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Info has fsMirrorBootstrapPeerSecretName while the operator keeps
          mirroring on.
        displayName: Info
        path: info
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: AppliedMirroring lists what the operator has set up, which is
          all that it ever removes.
        displayName: Mirroring Applied
        path: mirroringApplied
      - description: FSMirroringStatus has what the mirror daemons report about a
          filesystem.
        displayName: Mirroring Status
        path: mirroringStatus
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
      - description: FSScheduleStatus lists the snapshot schedules that Ceph has.
        displayName: Snapshot Schedule Status
        path: snapshotScheduleStatus
      version: v1
    - description: A directory of a filesystem that holds volumes.
      displayName: Ceph Filesystem Sub Volume Group
      kind: CephFilesystemSubVolumeGroup
      name: cephfilesystemsubvolumegroups.ceph.rook.io
      specDescriptors:
      - description: ClusterID is what a StorageClass gives as its clusterID to put
          volumes here; a digest of the names if empty.
        displayName: Cluster ID
        path: clusterID
      - description: CSIMetadataRadosNamespace is where, in the metadata pool, the
          CSI driver keeps its records of these volumes.
        displayName: Csi Metadata Rados Namespace
        path: csiMetadataRadosNamespace
      - description: DataPoolName is the pool for new volumes, by its name in Ceph.
        displayName: Data Pool Name
        path: dataPoolName
      - description: FilesystemName names the CephFilesystem.
        displayName: Filesystem Name
        path: filesystemName
      - description: Name is the group's name in Ceph; the resource's name if empty.
        displayName: Name
        path: name
      - description: 'Pinning shares a group out among the active metadata servers.
          Set at most one field; none means distributed: 1.'
        displayName: Pinning
        path: pinning
      - description: Quota limits all of the group's volumes together.
        displayName: Quota
        path: quota
      statusDescriptors:
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Info has the clusterID, and the pinning, quota and dataPool that
          were set.
        displayName: Info
        path: info
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
      - description: RADOS is for older manifests. The configuration is always in
          the pool .nfs, under the resource's name.
        displayName: Rados
        path: rados
      - description: NFSSecuritySpec authenticates clients and looks their users up.
        displayName: Security
        path: security
      - description: NFSServerSpec describes the servers.
        displayName: Server
        path: server
      statusDescriptors:
      - description: DaemonCephxStatus describes the keys of a resource's daemons.
        displayName: Cephx
        path: cephx
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: An S3 and Swift service.
      displayName: Ceph Object Store
      kind: CephObjectStore
      name: cephobjectstores.ceph.rook.io
      specDescriptors:
      - description: AllowUsersInNamespaces lists the other namespaces that may hold
          CephObjectStoreUsers of this store; * is any.
        displayName: Allow Users In Namespaces
        path: allowUsersInNamespaces
      - description: ObjectAuthSpec adds ways to authenticate.
        displayName: Auth
        path: auth
      - description: DataPool holds the objects.
        displayName: Data Pool
        path: dataPool
      - description: DefaultRealm makes radosgw-admin use this store when it is given
          none.
        displayName: Default Realm
        path: defaultRealm
      - description: GatewaySpec describes the gateways and their Service.
        displayName: Gateway
        path: gateway
      - description: GatewayProbes adjusts the gateways' probes.
        displayName: Health Check
        path: healthCheck
      - description: HostingSpec gives the store names under which a bucket can be
          addressed as BUCKET.NAME.
        displayName: Hosting
        path: hosting
      - description: MetadataPool describes each of the store's pools but the one
          for data. It must be replicated.
        displayName: Metadata Pool
        path: metadataPool
      - description: PreservePoolsOnDelete leaves the pools, with the buckets and
          users in them, when this resource is deleted.
        displayName: Preserve Pools On Delete
        path: preservePoolsOnDelete
      - description: ProtocolsSpec chooses and tunes the protocols.
        displayName: Protocols
        path: protocols
      - description: ObjectSecuritySpec covers TLS and the encryption of objects.
        displayName: Security
        path: security
      - description: SharedPoolsSpec puts a store in RADOS namespaces of pools that
          exist already.
        displayName: Shared Pools
        path: sharedPools
      - description: Zone makes the store part of a multisite zone.
        displayName: Zone
        path: zone
      statusDescriptors:
      - description: DaemonCephxStatus describes the keys of a resource's daemons.
        displayName: Cephx
        path: cephx
      - description: Certificates has the SHA-256 of each certificate that a gateway
          may present. The operator trusts no other.
        displayName: Certificates
        path: certificates
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: ObjectEndpoints lists the URLs of a store's Service.
        displayName: Endpoints
        path: endpoints
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Info has the endpoint, and the secureEndpoint if there is one.
        displayName: Info
        path: info
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
      - description: Realm is a digest of what the store's realm was last set up with.
        displayName: Realm
        path: realm
      - description: Replicas counts the gateways' pods, and Selector finds them.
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
      - description: AccountRef makes the user a member of an account.
        displayName: Account Ref
        path: accountRef
      - description: ObjectUserCaps are rights in the admin API, over the whole store.
          User and bucket are older names for users and buckets.
        displayName: Capabilities
        path: capabilities
      - description: ClusterNamespace is the store's namespace, if that is not this
          one. The store must allow it.
        displayName: Cluster Namespace
        path: clusterNamespace
      - description: DisplayName is what S3 shows as the owner; the resource's name
          if empty.
        displayName: Display Name
        path: displayName
      - description: Keys replaces all of the user's S3 keys with these. One pair
          is generated if there are none.
        displayName: Keys
        path: keys
      - description: OpMask lists what the user may do at all, whatever a policy grants;
          everything if not set.
        displayName: Op Mask
        path: opMask
      - description: ObjectUserQuotas limit all of a user's buckets together.
        displayName: Quotas
        path: quotas
      - description: Store names the CephObjectStore.
        displayName: Store
        path: store
      statusDescriptors:
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Info has the secretName.
        displayName: Info
        path: info
      - description: Keys lists the Secrets that the user's keys were last read from.
        displayName: Keys
        path: keys
      - description: Managed lists the optional settings that the spec has had, and
          that are undone when they leave it.
        displayName: Managed
        path: managed
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      version: v1
    - description: The daemons that fetch mirrored images.
      displayName: Ceph RBD Mirror
      kind: CephRBDMirror
      name: cephrbdmirrors.ceph.rook.io
      specDescriptors:
      - description: Annotations are added to the Deployments and their pods.
        displayName: Annotations
        path: annotations
      - description: Count is the number of daemons, which share the images among
          them.
        displayName: Count
        path: count
      - description: Labels are added likewise. They never replace the operator's
          own.
        displayName: Labels
        path: labels
      - description: Peers names Secrets with a token and the pool that it is for.
          A CephBlockPool can name its own instead.
        displayName: Peers
        path: peers
      - description: Placement steers pods to nodes. Each field means what it means
          in a pod spec.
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
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
      - description: Annotations go on the workloads and pods of all, target, mgr
          or prepare.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: CommitNWait above 0 acknowledges a write without waiting for
          its commit.
        displayName: Commit NWait
        path: commitNWait
      - description: DashboardSpec exposes the web interface.
        displayName: Dashboard
        path: dashboard
      - description: DataDirHostPath is the folder for EdgeFS's own state on each
          node. Set this or dataVolumeSize.
        displayName: Data Dir Host Path
        path: dataDirHostPath
      - description: DataVolumeSize puts that state on a claim of this size for each
          target instead.
        displayName: Data Volume Size
        path: dataVolumeSize
      - description: 'DevicesResurrectMode makes a new Cluster use the device files
          of a deleted one: restore keeps the data, restoreZap wipes it, and restoreZapWait
          wipes it and idles.'
        displayName: Devices Resurrect Mode
        path: devicesResurrectMode
      - description: EdgefsImageName is the image of the daemons, edgefs/edgefs:latest
          by default. Its -restapi, -ui and -isgw siblings are used too.
        displayName: Edgefs Image Name
        path: edgefsImageName
      - description: FailureDomain keeps the copies apart by device, host or zone.
          The default is zone if the nodes have zones, and otherwise host.
        displayName: Failure Domain
        path: failureDomain
      - description: MaxContainerCapacity is how much disk one daemon serves, 132Ti
          by default. A node with more runs several.
        displayName: Max Container Capacity
        path: maxContainerCapacity
      - description: NetworkSpec chooses the network that the daemons use.
        displayName: Network
        path: network
      - description: NoIP4Frag keeps the daemons from sending fragmented IPv4 packets.
        displayName: No IP4 Frag
        path: noIP4Frag
      - description: Placement steers the pods of all, target, mgr or prepare.
        displayName: Placement
        path: placement
      - description: ResourceProfile embedded trades speed for memory. A Cluster that
          sets none is embedded if it requests under 2Gi or is limited to under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources go to each daemon's container.
        displayName: Resources
        path: resources
      - description: ServiceAccount runs the pods, and is made if it is missing. The
          default is rook-edgefs-cluster.
        displayName: Service Account
        path: serviceAccount
      - description: SkipHostPrepare leaves the nodes' sysctls alone.
        displayName: Skip Host Prepare
        path: skipHostPrepare
      - description: StorageSpec chooses the members and what they store data on.
        displayName: Storage
        path: storage
      - description: SysMaxChunkSize is the default chunk size in bytes.
        displayName: Sys Max Chunk Size
        path: sysMaxChunkSize
      - description: SysRepCount is the number of copies of each chunk, 3 by default.
        displayName: Sys Rep Count
        path: sysRepCount
      - description: TrlogKeepDays is how long the transaction log is kept, 3 by default.
        displayName: Trlog Keep Days
        path: trlogKeepDays
      - description: 'TrlogProcessingInterval is the seconds between batches of the
          transaction log: a divisor of 60, 10 by default.'
        displayName: Trlog Processing Interval
        path: trlogProcessingInterval
      - description: UseHostLocalTime gives the pods their nodes' time zone.
        displayName: Use Host Local Time
        path: useHostLocalTime
      statusDescriptors:
      - description: Backend is fixed once there are members.
        displayName: Backend
        path: backend
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DataDir is fixed once there are members.
        displayName: Data Dir
        path: dataDir
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: Nodes are the members, and the nodes that are asked for and are
          none yet.
        displayName: Nodes
        path: nodes
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
        displayName: Observed Generation
        path: observedGeneration
      - description: Phase is Progressing, Ready, Failure or Deleting.
        displayName: Phase
        path: phase
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase
      - description: Shared is what the targets have been brought to, and what the
          services therefore follow.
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
      - description: Annotations go on the Deployment and its pods.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: Instances has no effect, as there is always one pod.
        displayName: Instances
        path: instances
      - description: Placement narrows the members that the pods may run on.
        displayName: Placement
        path: placement
      - description: ResourceProfile embedded trades speed for memory. A Cluster that
          sets none is embedded if it requests under 2Gi or is limited to under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources go to each daemon's container.
        displayName: Resources
        path: resources
      - description: TargetName starts the target's IQN, iqn.2018-11.edgefs.io by
          default.
        displayName: Target Name
        path: targetName
      - description: TargetParams are what the target offers when an initiator logs
          in. 0 leaves the daemon's default.
        displayName: Target Params
        path: targetParams
      statusDescriptors:
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
      - description: Annotations go on the Deployment and its pods.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: Config describes a link with several ends, in place of remoteURL.
        displayName: Config
        path: config
      - description: Direction says which way changes flow.
        displayName: Direction
        path: direction
      - description: DynamicFetchAddr is the host and port at which a sender serves
          data on demand. That is off by default, and for "-".
        displayName: Dynamic Fetch Addr
        path: dynamicFetchAddr
      - description: ExternalPort is the node port at which it receives.
        displayName: External Port
        path: externalPort
      - description: Instances has no effect, as there is always one pod.
        displayName: Instances
        path: instances
      - description: LocalAddr is where it receives, 0.0.0.0:14000 by default. Another
          host becomes the Service's external IP.
        displayName: Local Addr
        path: localAddr
      - description: 'MetadataOnly leaves the data to be fetched when it is read:
          for all objects, or for their versions.'
        displayName: Metadata Only
        path: metadataOnly
      - description: Placement narrows the members that the pods may run on.
        displayName: Placement
        path: placement
      - description: 'RemoteURL is the other end: ccow://, file:// or s3://.'
        displayName: Remote URL
        path: remoteURL
      - description: ReplicationType sends what is there, what changes, or by default
          both.
        displayName: Replication Type
        path: replicationType
      - description: ResourceProfile embedded trades speed for memory. A Cluster that
          sets none is embedded if it requests under 2Gi or is limited to under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources go to each daemon's container.
        displayName: Resources
        path: resources
      - description: ServiceType is ClusterIP by default, NodePort or LoadBalancer.
        displayName: Service Type
        path: serviceType
      - description: UseEncryptedTunnel encrypts a ccow:// link.
        displayName: Use Encrypted Tunnel
        path: useEncryptedTunnel
      statusDescriptors:
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
      - description: Annotations go on the Deployment and its pods.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: Instances is the number of pods.
        displayName: Instances
        path: instances
      - description: Placement narrows the members that the pods may run on.
        displayName: Placement
        path: placement
      - description: RelaxedDirUpdates makes changes to directories faster, and visible
          to other instances later.
        displayName: Relaxed Dir Updates
        path: relaxedDirUpdates
      - description: ResourceProfile embedded trades speed for memory. A Cluster that
          sets none is embedded if it requests under 2Gi or is limited to under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources go to each daemon's container.
        displayName: Resources
        path: resources
      statusDescriptors:
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
      - description: AdditionalConfig holds quotas, such as maxSize and maxObjects.
        displayName: Additional Config
        path: additionalConfig
      - description: BucketName is the name for a new bucket. No other in the store
          may have it.
        displayName: Bucket Name
        path: bucketName
      - description: GenerateBucketName starts a name that the operator makes unique.
          BucketName wins over it.
        displayName: Generate Bucket Name
        path: generateBucketName
      - description: ObjectBucketName is where some provisioners note the ObjectBucket.
          Rookery notes it in the status.
        displayName: Object Bucket Name
        path: objectBucketName
      - description: StorageClassName names the class that says which store to use,
          and whether the bucket exists already.
        displayName: Storage Class Name
        path: storageClassName
      statusDescriptors:
      - description: BucketName is the bucket's name in the store.
        displayName: Bucket Name
        path: bucketName
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObjectBucketName names the ObjectBucket that records it.
        displayName: Object Bucket Name
        path: objectBucketName
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
      - description: AdditionalState has the objectStoreName, the objectStoreNamespace
          and the claim's cephUser.
        displayName: Additional State
        path: additionalState
      - description: Authentication is for other provisioners. Rookery keeps keys
          in the claim's Secret only.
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
          with the claim. Any other value keeps them.
        displayName: Reclaim Policy
        path: reclaimPolicy
      - displayName: Storage Class Name
        path: storageClassName
      statusDescriptors:
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
      - description: Annotations go on the Deployment and its pods.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: ExternalPort is the node port for HTTP.
        displayName: External Port
        path: externalPort
      - description: Instances is the number of pods.
        displayName: Instances
        path: instances
      - description: Placement narrows the members that the pods may run on.
        displayName: Placement
        path: placement
      - description: Port is for HTTP.
        displayName: Port
        path: port
      - description: ResourceProfile embedded trades speed for memory. A Cluster that
          sets none is embedded if it requests under 2Gi or is limited to under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources go to each daemon's container.
        displayName: Resources
        path: resources
      - description: S3Type is s3 for buckets in the path, s3s for buckets in the
          host name, or s3g for the native gateway.
        displayName: S3type
        path: s3type
      - description: SecureExternalPort is the node port for HTTPS.
        displayName: Secure External Port
        path: secureExternalPort
      - description: SecurePort is for HTTPS.
        displayName: Secure Port
        path: securePort
      - description: ServiceType is ClusterIP by default, NodePort or LoadBalancer.
        displayName: Service Type
        path: serviceType
      - description: SSLCertificateRef names a Secret with the keys sslkey and sslcert.
        displayName: Ssl Certificate Ref
        path: sslCertificateRef
      statusDescriptors:
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
      - description: Annotations go on the Deployment and its pods.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: ExternalPort is the node port for HTTP.
        displayName: External Port
        path: externalPort
      - description: Instances is the number of pods.
        displayName: Instances
        path: instances
      - description: Placement narrows the members that the pods may run on.
        displayName: Placement
        path: placement
      - description: Port is for HTTP.
        displayName: Port
        path: port
      - description: ResourceProfile embedded trades speed for memory. A Cluster that
          sets none is embedded if it requests under 2Gi or is limited to under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources go to each daemon's container.
        displayName: Resources
        path: resources
      - description: SecureExternalPort is the node port for HTTPS.
        displayName: Secure External Port
        path: secureExternalPort
      - description: SecurePort is for HTTPS.
        displayName: Secure Port
        path: securePort
      - description: ServiceType is ClusterIP by default, NodePort or LoadBalancer.
        displayName: Service Type
        path: serviceType
      - description: SSLCertificateRef names a Secret with the keys sslkey and sslcert.
        displayName: Ssl Certificate Ref
        path: sslCertificateRef
      statusDescriptors:
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
      - description: Annotations go on the Deployment and its pods.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: Instances is the number of pods.
        displayName: Instances
        path: instances
      - description: Placement narrows the members that the pods may run on.
        displayName: Placement
        path: placement
      - description: RelaxedDirUpdates makes changes to directories faster, and visible
          to other instances later.
        displayName: Relaxed Dir Updates
        path: relaxedDirUpdates
      - description: ResourceProfile embedded trades speed for memory. A Cluster that
          sets none is embedded if it requests under 2Gi or is limited to under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources go to each daemon's container.
        displayName: Resources
        path: resources
      statusDescriptors:
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
      - description: Annotations go on the Deployment and its pods.
        displayName: Annotations
        path: annotations
      - description: ChunkCacheSize lowers the size of each daemon's cache.
        displayName: Chunk Cache Size
        path: chunkCacheSize
      - description: ExternalPort is the node port for HTTP.
        displayName: External Port
        path: externalPort
      - description: Instances is the number of pods.
        displayName: Instances
        path: instances
      - description: Placement narrows the members that the pods may run on.
        displayName: Placement
        path: placement
      - description: Port is for HTTP.
        displayName: Port
        path: port
      - description: ResourceProfile embedded trades speed for memory. A Cluster that
          sets none is embedded if it requests under 2Gi or is limited to under 8Gi.
        displayName: Resource Profile
        path: resourceProfile
      - description: Resources go to each daemon's container.
        displayName: Resources
        path: resources
      - description: SecureExternalPort is the node port for HTTPS.
        displayName: Secure External Port
        path: secureExternalPort
      - description: SecurePort is for HTTPS.
        displayName: Secure Port
        path: securePort
      - description: ServiceType is ClusterIP by default, NodePort or LoadBalancer.
        displayName: Service Type
        path: serviceType
      - description: SSLCertificateRef names a Secret with the keys sslkey and sslcert.
        displayName: Ssl Certificate Ref
        path: sslCertificateRef
      statusDescriptors:
      - description: |-
          Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
          FieldsIgnored and DeletionIsBlocked.
        displayName: Conditions
        path: conditions
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.conditions
      - description: DeletionStatus records what has held a deletion up.
        displayName: Deletion
        path: deletion
      - description: FirstReady is when the resource first became Ready.
        displayName: First Ready
        path: firstReady
      - description: Message repeats the message of the Ready condition.
        displayName: Message
        path: message
        x-descriptors:
        - urn:alm:descriptor:io.kubernetes.phase:reason
      - description: ObservedGeneration is the generation of the spec that this status
          describes.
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
    - There are no encrypted or LVM OSDs, no stretch clusters and no multisite.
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
          - cephclients.ceph.rook.io
          - cephclusters.ceph.rook.io
          - cephfilesystemmirrors.ceph.rook.io
          - cephfilesystems.ceph.rook.io
          - cephfilesystemsubvolumegroups.ceph.rook.io
          - cephnfses.ceph.rook.io
          - cephobjectstores.ceph.rook.io
          - cephobjectstoreusers.ceph.rook.io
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
