---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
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
        description: CephBlockPool is a pool for RBD images, in the CephCluster of
          its namespace.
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
            description: BlockPoolSpec is the pool that the user asks for.
            properties:
              application:
                description: Application tags the pool with its use; rbd for a block
                  pool if empty.
                type: string
              compressionMode:
                description: CompressionMode is short for parameters.compression_mode,
                  which wins over it.
                enum:
                - none
                - passive
                - aggressive
                - force
                - ""
                nullable: true
                type: string
              crushRoot:
                description: CrushRoot is the CRUSH bucket to take OSDs from; the
                  cluster's root if empty.
                nullable: true
                type: string
              deviceClass:
                description: DeviceClass keeps the pool on OSDs of one class.
                nullable: true
                type: string
              enableCrushUpdates:
                description: EnableCrushUpdates lets an edit to the three fields above
                  move an existing pool's data.
                nullable: true
                type: boolean
              enableRBDStats:
                description: EnableRBDStats gathers I/O metrics for each image.
                type: boolean
              erasureCoded:
                description: ErasureCodedSpec cuts each object into chunks and adds
                  parity. It is fixed once the pool exists.
                properties:
                  algorithm:
                    description: Algorithm is the erasure code plugin; Ceph's default
                      if empty.
                    enum:
                    - isa
                    - jerasure
                    type: string
                  codingChunks:
                    description: CodingChunks is the number of parity pieces, and
                      so of failures survived; at least 1.
                    format: int64
                    minimum: 0
                    type: integer
                  crushNumFailureDomains:
                    description: CrushNumFailureDomains spreads the chunks over this
                      many failure domains, several to each.
                    format: int64
                    minimum: 1
                    type: integer
                  crushOSDsPerFailureDomain:
                    description: CrushOSDsPerFailureDomain is the most chunks that
                      one of those gets.
                    format: int64
                    minimum: 1
                    type: integer
                  dataChunks:
                    description: DataChunks is the number of pieces an object is cut
                      into; at least 2.
                    format: int64
                    minimum: 0
                    type: integer
                  stripeUnit:
                    anyOf:
                    - type: integer
                    - type: string
                    description: StripeUnit is the amount of data in a chunk of each
                      stripe.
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
                description: FailureDomain is the CRUSH type that no two copies or
                  chunks share, such as osd, host or zone; host if empty.
                type: string
              mirroring:
                description: MirroringSpec copies RBD images to another cluster.
                properties:
                  enabled:
                    description: Enabled makes the pool a source or a target, and
                      puts a token for its peers in a Secret.
                    type: boolean
                  mode:
                    description: Mode is pool for all images, image for chosen ones,
                      or init-only to set up peers alone.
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
                        description: SecretNames name the Secrets that hold their
                          tokens.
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
                          description: Interval is the time between them, such as
                            4h.
                          type: string
                        path:
                          description: Path is the directory, for a filesystem.
                          type: string
                        startTime:
                          description: StartTime is the time of day that the interval
                            is counted from.
                          type: string
                      type: object
                    type: array
                type: object
              name:
                description: Name picks one of Ceph's built-in pools, whose names
                  a resource cannot have. Otherwise the pool is named after the resource.
                enum:
                - .rgw.root
                - .nfs
                - .mgr
                type: string
              parameters:
                additionalProperties:
                  type: string
                description: Parameters are values for `ceph osd pool set`, by name.
                nullable: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              quotas:
                description: QuotaSpec limits a pool. Zero means no limit.
                nullable: true
                properties:
                  maxBytes:
                    description: MaxBytes is the same as a number. MaxSize wins over
                      it.
                    format: int64
                    type: integer
                  maxObjects:
                    description: MaxObjects is the most objects it may hold.
                    format: int64
                    type: integer
                  maxSize:
                    description: MaxSize is the most data it may hold, such as 10Gi.
                    pattern: ^[0-9]+[\.]?[0-9]*([KMGTPE]i|[kMGTPE])?$
                    type: string
                type: object
              replicated:
                description: ReplicatedSpec keeps whole copies of each object.
                properties:
                  hybridStorage:
                    description: HybridStorageSpec keeps the first copy on one device
                      class and the rest on another.
                    nullable: true
                    properties:
                      primaryDeviceClass:
                        minLength: 1
                        type: string
                      secondaryDeviceClass:
                        minLength: 1
                        type: string
                    required:
                    - primaryDeviceClass
                    - secondaryDeviceClass
                    type: object
                  replicasPerFailureDomain:
                    description: ReplicasPerFailureDomain puts several copies in each
                      failure domain.
                    format: int64
                    minimum: 1
                    type: integer
                  requireSafeReplicaSize:
                    description: RequireSafeReplicaSize refuses a size of 1.
                    type: boolean
                  size:
                    description: Size is the number of copies.
                    format: int64
                    minimum: 0
                    type: integer
                  subFailureDomain:
                    description: SubFailureDomain is the CRUSH type that separates
                      those.
                    type: string
                  targetSizeRatio:
                    description: TargetSizeRatio tells the autoscaler what share of
                      the cluster the pool will fill.
                    minimum: 0
                    type: number
                required:
                - size
                type: object
              statusCheck:
                description: MirrorCheckSpec tunes how mirroring is reported.
                properties:
                  mirror:
                    description: |-
                      PeriodicCheck tunes a check that the operator repeats.
                      Its durations are strings: as a typed field, one malformed value would stop every resource of the kind from being read.
                    nullable: true
                    properties:
                      disabled:
                        description: Disabled switches the check off.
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
            description: BlockPoolStatus is what the operator last saw of a pool.
            properties:
              applied:
                additionalProperties:
                  description: AppliedSetting pairs a value with Ceph's spelling of
                    it, so that drift can be told from rounding.
                  properties:
                    readBack:
                      description: ReadBack is what Ceph reported straight afterwards.
                      type: string
                    value:
                      description: Value is what was set.
                      type: string
                  required:
                  - value
                  type: object
                description: Applied lists the settings that the operator has made,
                  by name.
                type: object
              cephx:
                description: PeerTokenStatus describes the key in a pool's token.
                properties:
                  peerToken:
                    description: CephxKeyStatus describes a key without revealing
                      it.
                    properties:
                      keyCephVersion:
                        description: KeyCephVersion is the Ceph version under which
                          the key was first seen.
                        type: string
                      keyGeneration:
                        description: KeyGeneration is 1 for a key that was never replaced.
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
                description: |-
                  Conditions are Ready, Reconciling and Stalled, and where they apply Degraded,
                  FieldsIgnored and DeletionIsBlocked.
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
                description: DeletionStatus records what has held a deletion up.
                properties:
                  confirmation:
                    description: Confirmation is the value for the annotation rookery.io/confirm-deletion.
                      It is issued once nothing else is in the way.
                    type: string
                  heldData:
                    description: HeldData says that data has blocked it, so that it
                      destroys nothing without a confirmation.
                    type: boolean
                type: object
              firstReady:
                description: FirstReady is when the resource first became Ready.
                format: date-time
                type: string
              info:
                additionalProperties:
                  type: string
                description: Info has the pool's type and failureDomain, and for a
                  mirrored one rbdMirrorBootstrapPeerSecretName.
                nullable: true
                type: object
              message:
                description: Message repeats the message of the Ready condition.
                type: string
              mirroringApplied:
                description: AppliedMirroring lists what the operator has set up,
                  which is all that it ever removes.
                properties:
                  directories:
                    description: Directories are those of a filesystem that are mirrored.
                    items:
                      type: string
                    type: array
                  peers:
                    description: Peers identifies each peer by its site.
                    items:
                      type: string
                    type: array
                  retention:
                    items:
                      description: SnapshotRetention says how many scheduled snapshots
                        of a directory to keep.
                      properties:
                        duration:
                          description: 'Duration is counts with their periods: 24h7d
                            keeps 24 hourly and 7 daily snapshots.'
                          type: string
                        path:
                          description: Path is the directory; / if empty.
                          type: string
                      type: object
                    type: array
                  schedules:
                    items:
                      description: SnapshotSchedule says when to take the snapshots
                        that are mirrored.
                      properties:
                        interval:
                          description: Interval is the time between them, such as
                            4h.
                          type: string
                        path:
                          description: Path is the directory, for a filesystem.
                          type: string
                        startTime:
                          description: StartTime is the time of day that the interval
                            is counted from.
                          type: string
                      type: object
                    type: array
                type: object
              mirroringInfo:
                description: MirroringInfo is present while the operator keeps mirroring
                  on.
                properties:
                  lastChanged:
                    type: string
                  lastChecked:
                    type: string
                  mode:
                    type: string
                  peers:
                    items:
                      description: MirrorPeer is a cluster that images come from or
                        go to.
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
                description: MirroringHealth says how the mirrored images are doing.
                properties:
                  lastChanged:
                    type: string
                  lastChecked:
                    type: string
                  summary:
                    description: MirrorSummary has OK, WARNING or ERROR for each kind
                      of health.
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
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              phase:
                description: Phase is Progressing, Ready, Failure or Deleting.
                type: string
              poolID:
                description: PoolID is Ceph's number for the pool.
                format: int64
                type: integer
              rbdInitialized:
                description: RBDInitialized says that the pool was prepared for images.
                type: boolean
              snapshotScheduleStatus:
                description: RBDScheduleStatus lists the snapshot schedules that Ceph
                  has.
                properties:
                  lastChanged:
                    type: string
                  lastChecked:
                    type: string
                  snapshotSchedules:
                    items:
                      description: RBDSchedules are those of one pool or RADOS namespace.
                      properties:
                        items:
                          items:
                            description: RBDSchedule is a schedule in Ceph's spelling.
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
