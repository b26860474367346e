apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  creationTimestamp: null
  name: cephblockpools.ceph.rook.io
spec:
  group: ceph.rook.io
  names:
    kind: CephBlockPool
    listKind: CephBlockPoolList
    plural: cephblockpools
    shortNames:
    - cephbp
    singular: cephblockpool
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.info.type
      name: Type
      type: string
    - jsonPath: .status.info.failureDomain
      name: FailureDomain
      type: string
    - jsonPath: .spec.replicated.size
      name: Replication
      priority: 1
      type: integer
    - jsonPath: .spec.erasureCoded.codingChunks
      name: EC-CodingChunks
      priority: 1
      type: integer
    - jsonPath: .spec.erasureCoded.dataChunks
      name: EC-DataChunks
      priority: 1
      type: integer
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: CephBlockPool is a RADOS pool for RBD images. It belongs to the
          CephCluster in the same namespace.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.
            type: string
          metadata:
            type: object
          spec:
            description: BlockPoolSpec is the desired state of the pool.
            properties:
              application:
                description: 'Application is the application that Ceph tags the pool
                  with. Default for a CephBlockPool: rbd.'
                type: string
              compressionMode:
                description: CompressionMode sets the pool's compression_mode. parameters.compression_mode
                  takes precedence.
                enum:
                - none
                - passive
                - aggressive
                - force
                - ""
                nullable: true
                type: string
              crushRoot:
                description: 'CrushRoot is the CRUSH bucket whose OSDs store the pool.
                  Default: the cluster''s CRUSH root.'
                nullable: true
                type: string
              deviceClass:
                description: 'DeviceClass stores the pool only on OSDs of one device
                  class, such as ssd. Default: any class.'
                nullable: true
                type: string
              enableCrushUpdates:
                description: EnableCrushUpdates lets a change to failureDomain, crushRoot
                  or deviceClass move an existing pool's data.
                nullable: true
                type: boolean
              enableRBDStats:
                description: EnableRBDStats collects I/O metrics for each image of
                  a CephBlockPool.
                type: boolean
              erasureCoded:
                description: ErasureCodedSpec splits each object into chunks and adds
                  parity chunks. It cannot change once the pool exists.
                properties:
                  algorithm:
                    description: 'Algorithm is the erasure code plugin. Default: Ceph''s
                      default plugin.'
                    enum:
                    - isa
                    - jerasure
                    type: string
                  codingChunks:
                    description: CodingChunks is the number of parity chunks, at least
                      1. The pool survives the loss of this many chunks.
                    format: int64
                    minimum: 0
                    type: integer
                  crushNumFailureDomains:
                    description: CrushNumFailureDomains spreads the chunks over this
                      many failure domains, several in each.
                    format: int64
                    minimum: 1
                    type: integer
                  crushOSDsPerFailureDomain:
                    description: |-
                      CrushOSDsPerFailureDomain is the maximum number of chunks in one failure domain. More than 1 needs
                      Ceph 19 or later in every client of the cluster, which rules out kernel clients.
                    format: int64
                    minimum: 1
                    type: integer
                  dataChunks:
                    description: DataChunks is the number of chunks that each object
                      is split into. It must be at least 2.
                    format: int64
                    minimum: 0
                    type: integer
                  stripeUnit:
                    anyOf:
                    - type: integer
                    - type: string
                    description: StripeUnit is the amount of data that each chunk
                      gets from one stripe.
                    enum:
                    - 4Ki
                    - 16Ki
                    - 64Ki
                    - 256Ki
                    - 1Mi
                    pattern: ^[+-]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                required:
                - codingChunks
                - dataChunks
                type: object
              failureDomain:
                description: 'FailureDomain is the CRUSH type that separates replicas
                  or chunks, such as osd, host or zone. Default: host.'
                type: string
              mirroring:
                description: MirroringSpec mirrors RBD images to or from another cluster.
                properties:
                  enabled:
                    description: Enabled lets the pool be a source or a target, and
                      stores a token for its peers in a Secret.
                    type: boolean
                  mode:
                    description: Mode is pool to mirror all images, image to mirror
                      selected images, or init-only to set up only the peers.
                    enum:
                    - pool
                    - image
                    - init-only
                    type: string
                  peers:
                    description: MirrorPeers lists the clusters to mirror with.
                    nullable: true
                    properties:
                      secretNames:
                        description: SecretNames lists the Secrets that contain the
                          peers' tokens, under the key token.
                        items:
                          type: string
                        type: array
                    type: object
                  snapshotSchedules:
                    items:
                      description: SnapshotSchedule says when to take the snapshots
                        that are mirrored.
                      properties:
                        interval:
                          description: Interval is the time between snapshots, such
                            as 4h.
                          type: string
                        path:
                          description: 'Path is the directory to take snapshots of.
                            It applies only to a filesystem. Default: /.'
                          type: string
                        startTime:
                          description: StartTime is the time of day from which the
                            interval is counted.
                          type: string
                      type: object
                    type: array
                type: object
              name:
                description: Name selects one of Ceph's built-in pools, such as .mgr.
                  By default the pool has the resource's name.
                enum:
                - .rgw.root
                - .nfs
                - .mgr
                type: string
              parameters:
                additionalProperties:
                  type: string
                description: Parameters contains settings for `ceph osd pool set`,
                  by name, such as pg_num.
                nullable: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              quotas:
                description: QuotaSpec limits a pool. Zero means no limit.
                nullable: true
                properties:
                  maxBytes:
                    description: MaxBytes limits the data in the pool, in bytes. maxSize
                      takes precedence.
                    format: int64
                    type: integer
                  maxObjects:
                    description: MaxObjects limits the number of objects in the pool.
                    format: int64
                    type: integer
                  maxSize:
                    description: MaxSize limits the data in the pool, such as 10Gi.
                    pattern: ^[0-9]+[\.]?[0-9]*([KMGTPE]i|[kMGTPE])?$
                    type: string
                type: object
              replicated:
                description: ReplicatedSpec stores complete replicas of each object.
                properties:
                  hybridStorage:
                    description: HybridStorageSpec stores the first replica on one
                      device class and the others on a second class.
                    nullable: true
                    properties:
                      primaryDeviceClass:
                        description: PrimaryDeviceClass is the class of the first
                          replica, which serves the reads.
                        minLength: 1
                        type: string
                      secondaryDeviceClass:
                        description: SecondaryDeviceClass is the class of the other
                          replicas.
                        minLength: 1
                        type: string
                    required:
                    - primaryDeviceClass
                    - secondaryDeviceClass
                    type: object
                  replicasPerFailureDomain:
                    description: 'ReplicasPerFailureDomain puts several replicas in
                      each failure domain. It must divide size. Default: 1.'
                    format: int64
                    minimum: 1
                    type: integer
                  requireSafeReplicaSize:
                    description: RequireSafeReplicaSize refuses a size of 1, with
                      which one failed disk loses data.
                    type: boolean
                  size:
                    description: Size is the number of replicas, at most 10.
                    format: int64
                    minimum: 0
                    type: integer
                  subFailureDomain:
                    description: 'SubFailureDomain is the CRUSH type that separates
                      the replicas within a failure domain. Default: host.'
                    type: string
                  targetSizeRatio:
                    description: TargetSizeRatio tells Ceph's autoscaler how much
                      of the cluster the pool will use, relative to other pools.
                    minimum: 0
                    type: number
                required:
                - size
                type: object
              statusCheck:
                description: 'MirrorCheckSpec configures how often the operator reads
                  the mirroring status. Default: every minute.'
                properties:
                  mirror:
                    description: PeriodicCheck configures a check that the operator
                      repeats.
                    nullable: true
                    properties:
                      disabled:
                        description: Disabled turns the check off.
                        type: boolean
                      interval:
                        description: Interval is the time between checks, such as
                          60s.
                        type: string
                      timeout:
                        description: Timeout is how long a failure may last before
                          the operator acts, such as 10m.
                        type: string
                    type: object
                type: object
                x-kubernetes-preserve-unknown-fields: true
            type: object
            x-kubernetes-validations:
            - message: 'a pool is either replicated or erasureCoded: remove one of
                the two'
              optionalOldSelf: true
              rule: self.?replicated.size.orValue(0) == 0 || self.?erasureCoded.dataChunks.orValue(0)
                == 0 || (oldSelf.hasValue() && oldSelf.value().?replicated.size.orValue(0)
                != 0 && oldSelf.value().?erasureCoded.dataChunks.orValue(0) != 0)
          status:
            description: BlockPoolStatus is the observed state of the pool.
            properties:
              applied:
                additionalProperties:
                  description: AppliedSetting records a value and how Ceph reports
                    it, so that rounding is not mistaken for a change.
                  properties:
                    readBack:
                      description: ReadBack is the value that Ceph reported immediately
                        afterwards.
                      type: string
                    value:
                      description: Value is the value that the operator set.
                      type: string
                  required:
                  - value
                  type: object
                description: Applied lists the pool settings that the operator has
                  set, by name.
                type: object
              cephx:
                description: PeerTokenStatus describes the cephx key in the token
                  that the pool's mirroring peers use.
                properties:
                  peerToken:
                    description: CephxKeyStatus describes a key without revealing
                      it.
                    properties:
                      keyCephVersion:
                        description: KeyCephVersion is the Ceph version that was running
                          when the operator first saw the key.
                        type: string
                      keyGeneration:
                        description: KeyGeneration is the key's generation. It is
                          1 for a key that has never been replaced.
                        format: int64
                        type: integer
                      keyType:
                        description: KeyType is the key's cipher.
                        enum:
                        - aes
                        - aes256k
                        maxLength: 7
                        minLength: 3
                        type: string
                    type: object
                type: object
              conditions:
                description: Conditions are Ready, Reconciling and Stalled, and where
                  they apply Degraded, FieldsIgnored and DeletionIsBlocked.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: reason contains a programmatic identifier indicating
                        the reason for the condition's last transition.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              deletion:
                description: DeletionStatus records what has blocked the deletion
                  of the resource.
                properties:
                  confirmation:
                    description: |-
                      Confirmation is the value to put in the annotation rookery.io/confirm-deletion. The operator issues the value once
                      nothing else blocks the deletion.
                    type: string
                  heldData:
                    description: HeldData is true if stored data has blocked the deletion.
                      Nothing is then destroyed without a confirmation.
                    type: boolean
                type: object
              firstReady:
                description: FirstReady is the time at which the resource first became
                  Ready.
                format: date-time
                type: string
              info:
                additionalProperties:
                  type: string
                description: Info contains the pool's type and failureDomain, and
                  rbdMirrorBootstrapPeerSecretName if the pool is mirrored.
                nullable: true
                type: object
              message:
                description: Message repeats the message of the Ready condition.
                type: string
              mirroringApplied:
                description: AppliedMirroring lists the mirroring settings that the
                  operator has made. The operator removes only these.
                properties:
                  directories:
                    description: Directories lists the mirrored directories of a filesystem.
                    items:
                      type: string
                    type: array
                  peers:
                    description: Peers lists the peers, each identified by its site.
                    items:
                      type: string
                    type: array
                  retention:
                    items:
                      description: SnapshotRetention says how many scheduled snapshots
                        of a directory to keep.
                      properties:
                        duration:
                          description: Duration lists counts and periods. For example,
                            24h7d keeps 24 hourly and 7 daily snapshots.
                          type: string
                        path:
                          description: 'Path is the directory. Default: /.'
                          type: string
                      type: object
                    type: array
                  schedules:
                    items:
                      description: SnapshotSchedule says when to take the snapshots
                        that are mirrored.
                      properties:
                        interval:
                          description: Interval is the time between snapshots, such
                            as 4h.
                          type: string
                        path:
                          description: 'Path is the directory to take snapshots of.
                            It applies only to a filesystem. Default: /.'
                          type: string
                        startTime:
                          description: StartTime is the time of day from which the
                            interval is counted.
                          type: string
                      type: object
                    type: array
                type: object
              mirroringInfo:
                description: MirroringInfo gives the mirroring mode and the peers.
                  It is present while mirroring is enabled.
                properties:
                  lastChanged:
                    type: string
                  lastChecked:
                    type: string
                  mode:
                    type: string
                  peers:
                    items:
                      description: MirrorPeer is a cluster that images are mirrored
                        from or to.
                      properties:
                        client_name:
                          type: string
                        direction:
                          description: Direction is rx-only, tx-only or rx-tx.
                          type: string
                        mirror_uuid:
                          type: string
                        site_name:
                          type: string
                        uuid:
                          type: string
                      type: object
                    type: array
                  site_name:
                    type: string
                type: object
              mirroringStatus:
                description: MirroringHealth is the health of the mirrored images.
                properties:
                  lastChanged:
                    type: string
                  lastChecked:
                    type: string
                  summary:
                    description: MirrorSummary reports OK, WARNING or ERROR overall,
                      for the daemons and for the images.
                    properties:
                      daemon_health:
                        type: string
                      health:
                        type: string
                      image_health:
                        type: string
                      image_states:
                        additionalProperties:
                          type: integer
                        description: ImageStates counts the images by state, such
                          as replaying.
                        nullable: true
                        type: object
                      states:
                        additionalProperties:
                          type: integer
                        description: States repeats imageStates under its older name.
                        nullable: true
                        type: object
                    type: object
                type: object
              observedGeneration:
                description: ObservedGeneration is the metadata.generation of the
                  spec that this status describes.
                format: int64
                type: integer
              phase:
                description: Phase is Progressing, Ready, Failure or Deleting.
                type: string
              poolID:
                description: PoolID is the pool's id in Ceph.
                format: int64
                type: integer
              rbdInitialized:
                description: RBDInitialized is true once the pool has been initialized
                  for RBD images.
                type: boolean
              rbdStats:
                description: RBDStats is true while the operator has the mgr export
                  the I/O statistics of the pool's images.
                type: boolean
              snapshotScheduleStatus:
                description: RBDScheduleStatus lists the snapshot schedules that exist
                  in Ceph.
                properties:
                  lastChanged:
                    type: string
                  lastChecked:
                    type: string
                  snapshotSchedules:
                    items:
                      description: RBDSchedules lists the snapshot schedules of one
                        pool or RADOS namespace.
                      properties:
                        items:
                          items:
                            description: RBDSchedule is a snapshot schedule as Ceph
                              reports it.
                            properties:
                              interval:
                                type: string
                              start_time:
                                type: string
                            type: object
                          type: array
                        namespace:
                          type: string
                        pool:
                          type: string
                      type: object
                    nullable: true
                    type: array
                type: object
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
status:
  acceptedNames:
    kind: ""
    plural: ""
  conditions: null
  storedVersions: null
