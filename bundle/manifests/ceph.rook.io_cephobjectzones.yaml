apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  creationTimestamp: null
  name: cephobjectzones.ceph.rook.io
spec:
  group: ceph.rook.io
  names:
    kind: CephObjectZone
    listKind: CephObjectZoneList
    plural: cephobjectzones
    shortNames:
    - cephoz
    singular: cephobjectzone
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: CephObjectZone is one copy of a zone group's objects, in this
          cluster's pools. CephObjectStores serve it.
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
            description: ObjectZoneSpec is the desired state of the zone. Set either
              metadataPool and dataPool, or sharedPools.
            properties:
              customEndpoints:
                description: 'CustomEndpoints lists the URLs at which other zones
                  reach this zone. Default: the endpoints of its stores.'
                items:
                  type: string
                nullable: true
                type: array
              dataPool:
                description: DataPool stores the objects. It may be replicated or
                  erasure-coded.
                nullable: true
                properties:
                  application:
                    description: 'Application is the application that Ceph tags the
                      pool with. Default for a CephBlockPool: rbd.'
                    type: string
                  compressionMode:
                    description: CompressionMode sets the pool's compression_mode.
                      parameters.compression_mode takes precedence.
                    enum:
                    - none
                    - passive
                    - aggressive
                    - force
                    - ""
                    nullable: true
                    type: string
                  crushRoot:
                    description: 'CrushRoot is the CRUSH bucket whose OSDs store the
                      pool. Default: the cluster''s CRUSH root.'
                    nullable: true
                    type: string
                  deviceClass:
                    description: 'DeviceClass stores the pool only on OSDs of one
                      device class, such as ssd. Default: any class.'
                    nullable: true
                    type: string
                  enableCrushUpdates:
                    description: EnableCrushUpdates lets a change to failureDomain,
                      crushRoot or deviceClass move an existing pool's data.
                    nullable: true
                    type: boolean
                  enableRBDStats:
                    description: EnableRBDStats collects I/O metrics for each image
                      of a CephBlockPool.
                    type: boolean
                  erasureCoded:
                    description: ErasureCodedSpec splits each object into chunks and
                      adds parity chunks. It cannot change once the pool exists.
                    properties:
                      algorithm:
                        description: 'Algorithm is the erasure code plugin. Default:
                          Ceph''s default plugin.'
                        enum:
                        - isa
                        - jerasure
                        type: string
                      codingChunks:
                        description: CodingChunks is the number of parity chunks,
                          at least 1. The pool survives the loss of this many chunks.
                        format: int64
                        minimum: 0
                        type: integer
                      crushNumFailureDomains:
                        description: CrushNumFailureDomains spreads the chunks over
                          this many failure domains, several in each.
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
                        description: DataChunks is the number of chunks that each
                          object is split into. It must be at least 2.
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
                    description: MirroringSpec mirrors RBD images to or from another
                      cluster.
                    properties:
                      enabled:
                        description: Enabled lets the pool be a source or a target,
                          and stores a token for its peers in a Secret.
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
                            description: SecretNames lists the Secrets that contain
                              the peers' tokens, under the key token.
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
                              description: Interval is the time between snapshots,
                                such as 4h.
                              type: string
                            path:
                              description: 'Path is the directory to take snapshots
                                of. It applies only to a filesystem. Default: /.'
                              type: string
                            startTime:
                              description: StartTime is the time of day from which
                                the interval is counted.
                              type: string
                          type: object
                        type: array
                    type: object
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
                        description: MaxBytes limits the data in the pool, in bytes.
                          maxSize takes precedence.
                        format: int64
                        type: integer
                      maxObjects:
                        description: MaxObjects limits the number of objects in the
                          pool.
                        format: int64
                        type: integer
                      maxSize:
                        description: MaxSize limits the data in the pool, such as
                          10Gi.
                        pattern: ^[0-9]+[\.]?[0-9]*([KMGTPE]i|[kMGTPE])?$
                        type: string
                    type: object
                  replicated:
                    description: ReplicatedSpec stores complete replicas of each object.
                    properties:
                      hybridStorage:
                        description: HybridStorageSpec stores the first replica on
                          one device class and the others on a second class.
                        nullable: true
                        properties:
                          primaryDeviceClass:
                            description: PrimaryDeviceClass is the class of the first
                              replica, which serves the reads.
                            minLength: 1
                            type: string
                          secondaryDeviceClass:
                            description: SecondaryDeviceClass is the class of the
                              other replicas.
                            minLength: 1
                            type: string
                        required:
                        - primaryDeviceClass
                        - secondaryDeviceClass
                        type: object
                      replicasPerFailureDomain:
                        description: 'ReplicasPerFailureDomain puts several replicas
                          in each failure domain. It must divide size. Default: 1.'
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
                    description: 'MirrorCheckSpec configures how often the operator
                      reads the mirroring status. Default: every minute.'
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
                            description: Interval is the time between checks, such
                              as 60s.
                            type: string
                          timeout:
                            description: Timeout is how long a failure may last before
                              the operator acts, such as 10m.
                            type: string
                        type: object
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              metadataPool:
                description: MetadataPool configures all of the zone's pools except
                  the data pool. It must be replicated.
                nullable: true
                properties:
                  application:
                    description: 'Application is the application that Ceph tags the
                      pool with. Default for a CephBlockPool: rbd.'
                    type: string
                  compressionMode:
                    description: CompressionMode sets the pool's compression_mode.
                      parameters.compression_mode takes precedence.
                    enum:
                    - none
                    - passive
                    - aggressive
                    - force
                    - ""
                    nullable: true
                    type: string
                  crushRoot:
                    description: 'CrushRoot is the CRUSH bucket whose OSDs store the
                      pool. Default: the cluster''s CRUSH root.'
                    nullable: true
                    type: string
                  deviceClass:
                    description: 'DeviceClass stores the pool only on OSDs of one
                      device class, such as ssd. Default: any class.'
                    nullable: true
                    type: string
                  enableCrushUpdates:
                    description: EnableCrushUpdates lets a change to failureDomain,
                      crushRoot or deviceClass move an existing pool's data.
                    nullable: true
                    type: boolean
                  enableRBDStats:
                    description: EnableRBDStats collects I/O metrics for each image
                      of a CephBlockPool.
                    type: boolean
                  erasureCoded:
                    description: ErasureCodedSpec splits each object into chunks and
                      adds parity chunks. It cannot change once the pool exists.
                    properties:
                      algorithm:
                        description: 'Algorithm is the erasure code plugin. Default:
                          Ceph''s default plugin.'
                        enum:
                        - isa
                        - jerasure
                        type: string
                      codingChunks:
                        description: CodingChunks is the number of parity chunks,
                          at least 1. The pool survives the loss of this many chunks.
                        format: int64
                        minimum: 0
                        type: integer
                      crushNumFailureDomains:
                        description: CrushNumFailureDomains spreads the chunks over
                          this many failure domains, several in each.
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
                        description: DataChunks is the number of chunks that each
                          object is split into. It must be at least 2.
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
                    description: MirroringSpec mirrors RBD images to or from another
                      cluster.
                    properties:
                      enabled:
                        description: Enabled lets the pool be a source or a target,
                          and stores a token for its peers in a Secret.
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
                            description: SecretNames lists the Secrets that contain
                              the peers' tokens, under the key token.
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
                              description: Interval is the time between snapshots,
                                such as 4h.
                              type: string
                            path:
                              description: 'Path is the directory to take snapshots
                                of. It applies only to a filesystem. Default: /.'
                              type: string
                            startTime:
                              description: StartTime is the time of day from which
                                the interval is counted.
                              type: string
                          type: object
                        type: array
                    type: object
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
                        description: MaxBytes limits the data in the pool, in bytes.
                          maxSize takes precedence.
                        format: int64
                        type: integer
                      maxObjects:
                        description: MaxObjects limits the number of objects in the
                          pool.
                        format: int64
                        type: integer
                      maxSize:
                        description: MaxSize limits the data in the pool, such as
                          10Gi.
                        pattern: ^[0-9]+[\.]?[0-9]*([KMGTPE]i|[kMGTPE])?$
                        type: string
                    type: object
                  replicated:
                    description: ReplicatedSpec stores complete replicas of each object.
                    properties:
                      hybridStorage:
                        description: HybridStorageSpec stores the first replica on
                          one device class and the others on a second class.
                        nullable: true
                        properties:
                          primaryDeviceClass:
                            description: PrimaryDeviceClass is the class of the first
                              replica, which serves the reads.
                            minLength: 1
                            type: string
                          secondaryDeviceClass:
                            description: SecondaryDeviceClass is the class of the
                              other replicas.
                            minLength: 1
                            type: string
                        required:
                        - primaryDeviceClass
                        - secondaryDeviceClass
                        type: object
                      replicasPerFailureDomain:
                        description: 'ReplicasPerFailureDomain puts several replicas
                          in each failure domain. It must divide size. Default: 1.'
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
                    description: 'MirrorCheckSpec configures how often the operator
                      reads the mirroring status. Default: every minute.'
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
                            description: Interval is the time between checks, such
                              as 60s.
                            type: string
                          timeout:
                            description: Timeout is how long a failure may last before
                              the operator acts, such as 10m.
                            type: string
                        type: object
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              preservePoolsOnDelete:
                default: true
                description: PreservePoolsOnDelete keeps the zone and its pools in
                  Ceph when this resource is deleted.
                type: boolean
              promotion:
                description: ZonePromotion makes the zone the master of its zone group.
                nullable: true
                properties:
                  generation:
                    description: Generation promotes the zone once each time that
                      it increases. The value that a new zone starts with has no effect.
                    format: int64
                    minimum: 0
                    type: integer
                  lostMaster:
                    description: LostMaster names the current master zone, to promote
                      this zone although it may lack that zone's latest metadata.
                    type: string
                type: object
              sharedPools:
                description: SharedPoolsSpec puts the store in RADOS namespaces of
                  existing pools, which several stores can share.
                nullable: true
                properties:
                  dataPoolName:
                    description: DataPoolName is the pool for the objects, by its
                      name in Ceph. It is immutable.
                    type: string
                    x-kubernetes-validations:
                    - message: 'dataPoolName is immutable: the pool contains the store''s
                        objects; restore the old value'
                      rule: self == oldSelf
                  metadataPoolName:
                    description: MetadataPoolName is the replicated pool for the store's
                      metadata, by its name in Ceph. It is immutable.
                    type: string
                    x-kubernetes-validations:
                    - message: 'metadataPoolName is immutable: the pool contains the
                        store''s metadata; restore the old value'
                      rule: self == oldSelf
                  poolPlacements:
                    description: PoolPlacements lists further sets of pools. A client
                      selects one with the location constraint STORE:NAME.
                    items:
                      description: PoolPlacement is a set of pools for buckets.
                      properties:
                        dataNonECPoolName:
                          description: 'DataNonECPoolName is the pool that tracks
                            multipart uploads. Default: metadataPoolName.'
                          type: string
                        dataPoolName:
                          description: DataPoolName is the pool for the objects of
                            the S3 storage class STANDARD.
                          minLength: 1
                          type: string
                        default:
                          description: Default uses this placement for the buckets
                            of clients that select no placement.
                          type: boolean
                        metadataPoolName:
                          description: MetadataPoolName is the pool for the bucket
                            indexes.
                          minLength: 1
                          type: string
                        name:
                          minLength: 1
                          pattern: ^[a-zA-Z0-9._/-]+$
                          type: string
                        storageClasses:
                          items:
                            description: PlacementClass is an S3 storage class and
                              the pool for its objects.
                            properties:
                              dataPoolName:
                                minLength: 1
                                type: string
                              name:
                                minLength: 1
                                pattern: ^[a-zA-Z0-9._/-]+$
                                type: string
                            required:
                            - dataPoolName
                            - name
                            type: object
                          maxItems: 10
                          type: array
                      required:
                      - dataPoolName
                      - metadataPoolName
                      - name
                      type: object
                    type: array
                  preserveRadosNamespaceDataOnDelete:
                    description: PreserveRadosNamespaceDataOnDelete keeps the buckets
                      and users in the pools when this resource is deleted.
                    type: boolean
                type: object
              zoneGroup:
                description: ZoneGroup is the name of a CephObjectZoneGroup in this
                  namespace. It cannot change once the zone exists in Ceph.
                type: string
            required:
            - zoneGroup
            type: object
          status:
            description: ObjectZoneStatus is the observed state of the zone.
            properties:
              applied:
                description: Applied is a hash of the settings with which the zone
                  was last set up, and AppliedKeys that of the realm's keys.
                type: string
              appliedKeys:
                type: string
              caBundleRef:
                description: CABundleRef names the Secret with the authorities that
                  the zone's Jobs trust. It is that of the zone's stores.
                type: string
              cephx:
                description: DaemonCephxStatus describes the keys of a resource's
                  daemons.
                properties:
                  daemon:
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
              masterZone:
                description: MasterZone is the master of the zone group, as this zone's
                  gateways last reported.
                type: string
              message:
                description: Message repeats the message of the Ready condition.
                type: string
              newerPeriodAt:
                description: NewerPeriodAt lists the endpoints of a zone that has
                  a newer period, until the operator has pulled that period.
                items:
                  type: string
                type: array
              observedGeneration:
                description: ObservedGeneration is the metadata.generation of the
                  spec that this status describes.
                format: int64
                type: integer
              periodsPulled:
                description: PeriodsPulled counts those pulls. The zone's gateways
                  restart after each, to load the period.
                format: int64
                type: integer
              phase:
                description: Phase is Progressing, Ready, Failure or Deleting.
                type: string
              pools:
                additionalProperties:
                  description: PoolStatus describes a RADOS pool.
                  properties:
                    applied:
                      additionalProperties:
                        description: AppliedSetting records a value and how Ceph reports
                          it, so that rounding is not mistaken for a change.
                        properties:
                          readBack:
                            description: ReadBack is the value that Ceph reported
                              immediately afterwards.
                            type: string
                          value:
                            description: Value is the value that the operator set.
                            type: string
                        required:
                        - value
                        type: object
                      description: Applied lists the pool settings that the operator
                        has set, by name.
                      type: object
                    info:
                      additionalProperties:
                        type: string
                      description: Info contains the pool's type and failureDomain,
                        and rbdMirrorBootstrapPeerSecretName if the pool is mirrored.
                      nullable: true
                      type: object
                    poolID:
                      description: PoolID is the pool's id in Ceph.
                      format: int64
                      type: integer
                    rbdInitialized:
                      description: RBDInitialized is true once the pool has been initialized
                        for RBD images.
                      type: boolean
                  type: object
                description: Pools describes each of the zone's own pools, by its
                  name in Ceph.
                type: object
              promotionGeneration:
                description: PromotionGeneration is the highest spec.promotion.generation
                  that needs no more work.
                format: int64
                type: integer
              realm:
                description: Realm is the name of the zone's realm. It is set once
                  the zone exists in Ceph.
                type: string
              sync:
                description: Sync has an entry for each log of another zone that this
                  zone follows.
                items:
                  description: ZoneSync says how far this zone is behind one log of
                    another zone.
                  properties:
                    behindSince:
                      description: BehindSince is the time of the oldest such change
                        or, if that is not known, when the zone was first seen behind.
                      format: date-time
                      type: string
                    error:
                      description: Error says why the logs could not be compared.
                      type: string
                    log:
                      description: Log is metadata or data.
                      type: string
                    shardsBehind:
                      description: ShardsBehind counts the log's shards with changes
                        that this zone has not applied.
                      format: int32
                      type: integer
                    source:
                      description: Source is the name of the other zone.
                      type: string
                  required:
                  - log
                  - shardsBehind
                  - source
                  type: object
                type: array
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
