---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: cephfilesystems.ceph.rook.io
spec:
  group: ceph.rook.io
  names:
    kind: CephFilesystem
    listKind: CephFilesystemList
    plural: cephfilesystems
    shortNames:
    - cephfs
    singular: cephfilesystem
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.metadataServer.activeCount
      name: ActiveMDS
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.phase
      name: Phase
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: CephFilesystem is a CephFS with its pools and MDS daemons. It
          belongs to the CephCluster in the same namespace.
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
            description: FilesystemSpec is the desired state of the filesystem.
            properties:
              dataPools:
                description: DataPools store the files' contents. The first data pool
                  is the default, and must be replicated.
                items:
                  description: NamedPoolSpec is one of several pools of a resource.
                  properties:
                    application:
                      description: 'Application is the application that Ceph tags
                        the pool with. Default for a CephBlockPool: rbd.'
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
                      description: 'CrushRoot is the CRUSH bucket whose OSDs store
                        the pool. Default: the cluster''s CRUSH root.'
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
                      description: ErasureCodedSpec splits each object into chunks
                        and adds parity chunks. It cannot change once the pool exists.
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
                          description: StripeUnit is the amount of data that each
                            chunk gets from one stripe.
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
                      description: 'FailureDomain is the CRUSH type that separates
                        replicas or chunks, such as osd, host or zone. Default: host.'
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
                          description: Mode is pool to mirror all images, image to
                            mirror selected images, or init-only to set up only the
                            peers.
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
                    name:
                      description: Name is part of the pool's name in Ceph. Name every
                        data pool, or moving it in the list makes it a new pool.
                      type: string
                    parameters:
                      additionalProperties:
                        type: string
                      description: Parameters contains settings for `ceph osd pool
                        set`, by name, such as pg_num.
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
                          description: MaxObjects limits the number of objects in
                            the pool.
                          format: int64
                          type: integer
                        maxSize:
                          description: MaxSize limits the data in the pool, such as
                            10Gi.
                          pattern: ^[0-9]+[\.]?[0-9]*([KMGTPE]i|[kMGTPE])?$
                          type: string
                      type: object
                    replicated:
                      description: ReplicatedSpec stores complete replicas of each
                        object.
                      properties:
                        hybridStorage:
                          description: HybridStorageSpec stores the first replica
                            on one device class and the others on a second class.
                          nullable: true
                          properties:
                            primaryDeviceClass:
                              description: PrimaryDeviceClass is the class of the
                                first replica, which serves the reads.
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
                            in each failure domain. It must divide size. Default:
                            1.'
                          format: int64
                          minimum: 1
                          type: integer
                        requireSafeReplicaSize:
                          description: RequireSafeReplicaSize refuses a size of 1,
                            with which one failed disk loses data.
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
                          description: TargetSizeRatio tells Ceph's autoscaler how
                            much of the cluster the pool will use, relative to other
                            pools.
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
                              description: Timeout is how long a failure may last
                                before the operator acts, such as 10m.
                              type: string
                          type: object
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  type: object
                nullable: true
                type: array
              metadataPool:
                description: MetadataPool stores the directory tree. It must be replicated.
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
                  name:
                    description: Name is part of the pool's name in Ceph. Name every
                      data pool, or moving it in the list makes it a new pool.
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
              metadataServer:
                description: MetadataServerSpec configures the MDS daemons (metadata
                  servers).
                properties:
                  activeCount:
                    description: ActiveCount is the number of active MDS daemons.
                      The same number of standby daemons runs in addition.
                    format: int32
                    maximum: 50
                    minimum: 1
                    type: integer
                  activeStandby:
                    description: ActiveStandby makes each standby follow the journal
                      of an active MDS (standby-replay), for a faster failover.
                    type: boolean
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations are added to the Deployments and their
                      pods.
                    nullable: true
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  cacheMemoryLimitFactor:
                    description: 'CacheMemoryLimitFactor is the fraction of the memory
                      limit to use as cache. Default: 0.5.'
                    maximum: 1
                    minimum: 0
                    type: number
                  cacheMemoryRequestFactor:
                    description: 'CacheMemoryRequestFactor is the fraction of the
                      memory request to use as cache if there is no limit. Default:
                      0.8.'
                    maximum: 1
                    minimum: 0
                    type: number
                  labels:
                    additionalProperties:
                      type: string
                    description: Labels are added to the Deployments and their pods.
                      They never override the operator's own labels.
                    nullable: true
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  livenessProbe:
                    description: ProbeSpec adjusts one of a daemon's probes.
                    properties:
                      disabled:
                        description: Disabled removes the probe.
                        type: boolean
                      probe:
                        description: Probe overrides the probe's timings and thresholds.
                          The command that the probe runs cannot be changed.
                        properties:
                          exec:
                            description: Exec specifies a command to execute in the
                              container.
                            properties:
                              command:
                                description: |-
                                  Command is the command line to execute inside the container, the working directory for the
                                  command  is root ('/') in the container's filesystem.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          failureThreshold:
                            description: |-
                              Minimum consecutive failures for the probe to be considered failed after having succeeded.
                              Defaults to 3. Minimum value is 1.
                            format: int32
                            type: integer
                          grpc:
                            description: GRPC specifies a GRPC HealthCheckRequest.
                            properties:
                              mode:
                                description: |-
                                  mode specifies the connection mode for the gRPC health probe.
                                  Set to "TLS" to use TLS without certificate verification.
                                  Set to "Plaintext" to use a plaintext (insecure) connection explicitly.
                                type: string
                              port:
                                description: Port number of the gRPC service. Number
                                  must be in the range 1 to 65535.
                                format: int32
                                type: integer
                              service:
                                default: ""
                                description: |-
                                  Service is the name of the service to place in the gRPC HealthCheckRequest
                                  (see https://github.com/grpc/grpc/blob/master/doc/health-checking.md).

                                  If this is not specified, the default behavior is defined by gRPC.
                                type: string
                            required:
                            - port
                            type: object
                          httpGet:
                            description: HTTPGet specifies an HTTP GET request to
                              perform.
                            properties:
                              host:
                                description: |-
                                  Host name to connect to, defaults to the pod IP. You probably want to set
                                  "Host" in httpHeaders instead.
                                type: string
                              httpHeaders:
                                description: Custom headers to set in the request.
                                  HTTP allows repeated headers.
                                items:
                                  description: HTTPHeader describes a custom header
                                    to be used in HTTP probes
                                  properties:
                                    name:
                                      description: |-
                                        The header field name.
                                        This will be canonicalized upon output, so case-variant names will be understood as the same header.
                                      type: string
                                    value:
                                      description: The header field value
                                      type: string
                                  required:
                                  - name
                                  - value
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              path:
                                description: Path to access on the HTTP server.
                                type: string
                              port:
                                anyOf:
                                - type: integer
                                - type: string
                                description: |-
                                  Name or number of the port to access on the container.
                                  Number must be in the range 1 to 65535.
                                  Name must be an IANA_SVC_NAME.
                                x-kubernetes-int-or-string: true
                              protocol:
                                description: |-
                                  Protocol selects the wire protocol for the probe connection.
                                  Nil defaults to HTTP/1.1.
                                type: string
                              scheme:
                                description: |-
                                  Scheme to use for connecting to the host.
                                  Defaults to HTTP.
                                type: string
                            required:
                            - port
                            type: object
                          initialDelaySeconds:
                            description: |-
                              Number of seconds after the container has started before liveness probes are initiated.
                              More info: https://kubernetes.io/docs/concepts/workloads/pods/pod-lifecycle#container-probes
                            format: int32
                            type: integer
                          periodSeconds:
                            description: |-
                              How often (in seconds) to perform the probe.
                              Default to 10 seconds. Minimum value is 1.
                            format: int32
                            type: integer
                          successThreshold:
                            description: |-
                              Minimum consecutive successes for the probe to be considered successful after having failed.
                              Defaults to 1. Must be 1 for liveness and startup. Minimum value is 1.
                            format: int32
                            type: integer
                          tcpSocket:
                            description: TCPSocket specifies a connection to a TCP
                              port.
                            properties:
                              host:
                                description: 'Optional: Host name to connect to, defaults
                                  to the pod IP.'
                                type: string
                              port:
                                anyOf:
                                - type: integer
                                - type: string
                                description: |-
                                  Number or name of the port to access on the container.
                                  Number must be in the range 1 to 65535.
                                  Name must be an IANA_SVC_NAME.
                                x-kubernetes-int-or-string: true
                            required:
                            - port
                            type: object
                          terminationGracePeriodSeconds:
                            description: Optional duration in seconds the pod needs
                              to terminate gracefully upon probe failure.
                            format: int64
                            type: integer
                          timeoutSeconds:
                            description: |-
                              Number of seconds after which the probe times out.
                              Defaults to 1 second. Minimum value is 1.
                              More info: https://kubernetes.io/docs/concepts/workloads/pods/pod-lifecycle#container-probes
                            format: int32
                            type: integer
                        type: object
                    type: object
                  placement:
                    description: Placement controls which nodes the pods run on. Each
                      field has the same meaning as in a pod spec.
                    nullable: true
                    properties:
                      nodeAffinity:
                        description: Node affinity is a group of node affinity scheduling
                          rules.
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              The scheduler will prefer to schedule pods to nodes that satisfy
                              the affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions.
                            items:
                              description: |-
                                An empty preferred scheduling term matches all objects with implicit weight 0
                                (i.e. it's a no-op). A null preferred scheduling term matches no objects (i.e. is also a no-op).
                              properties:
                                preference:
                                  description: A node selector term, associated with
                                    the corresponding weight.
                                  properties:
                                    matchExpressions:
                                      description: A list of node selector requirements
                                        by node's labels.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      description: A list of node selector requirements
                                        by node's fields.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                weight:
                                  description: Weight associated with matching the
                                    corresponding nodeSelectorTerm, in the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - preference
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              If the affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                            properties:
                              nodeSelectorTerms:
                                description: Required. A list of node selector terms.
                                  The terms are ORed.
                                items:
                                  description: |-
                                    A null or empty node selector term matches no objects. The requirements of
                                    them are ANDed.
                                    The TopologySelectorTerm type implements a subset of the NodeSelectorTerm.
                                  properties:
                                    matchExpressions:
                                      description: A list of node selector requirements
                                        by node's labels.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      description: A list of node selector requirements
                                        by node's fields.
                                      items:
                                        description: |-
                                          A node selector requirement is a selector that contains values, a key, and an operator
                                          that relates the key and values.
                                        properties:
                                          key:
                                            description: The label key that the selector
                                              applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              Represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: |-
                                              An array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - nodeSelectorTerms
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      podAffinity:
                        description: Pod affinity is a group of inter pod affinity
                          scheduling rules.
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              The scheduler will prefer to schedule pods to nodes that satisfy
                              the affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions.
                            items:
                              description: The weights of all of the matched WeightedPodAffinityTerm
                                fields are added per-node to find the most preferred
                                node(s)
                              properties:
                                podAffinityTerm:
                                  description: Required. A pod affinity term, associated
                                    with the corresponding weight.
                                  properties:
                                    labelSelector:
                                      description: |-
                                        A label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: matchLabels is a map of {key,value}
                                            pairs.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      description: |-
                                        MatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        MismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        A label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: matchLabels is a map of {key,value}
                                            pairs.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label...
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  description: |-
                                    weight associated with matching the corresponding podAffinityTerm,
                                    in the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              If the affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                            items:
                              description: |-
                                Defines a set of pods (namely those matching the labelSelector
                                relative to the given namespace(s)) that this pod should be
                                co-located (affinity) or not co-located (anti-affinity) with,
                                where co-located is defined as...
                              properties:
                                labelSelector:
                                  description: |-
                                    A label query over a set of resources, in this case pods.
                                    If it's null, this PodAffinityTerm matches with no Pods.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: matchLabels is a map of {key,value}
                                        pairs.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  description: |-
                                    MatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  description: |-
                                    MismatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  description: |-
                                    A label query over the set of namespaces that the term applies to.
                                    The term is applied to the union of the namespaces selected by this field
                                    and the ones listed in the namespaces field.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: matchLabels is a map of {key,value}
                                        pairs.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  description: |-
                                    namespaces specifies a static list of namespace names that the term applies to.
                                    The term is applied to the union of the namespaces listed in this field
                                    and the ones selected by namespaceSelector.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  description: |-
                                    This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                    the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                    whose value of the label...
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podAntiAffinity:
                        description: Pod anti affinity is a group of inter pod anti
                          affinity scheduling rules.
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              The scheduler will prefer to schedule pods to nodes that satisfy
                              the anti-affinity expressions specified by this field, but it may choose
                              a node that violates one or more of the expressions.
                            items:
                              description: The weights of all of the matched WeightedPodAffinityTerm
                                fields are added per-node to find the most preferred
                                node(s)
                              properties:
                                podAffinityTerm:
                                  description: Required. A pod affinity term, associated
                                    with the corresponding weight.
                                  properties:
                                    labelSelector:
                                      description: |-
                                        A label query over a set of resources, in this case pods.
                                        If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: matchLabels is a map of {key,value}
                                            pairs.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      description: |-
                                        MatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: |-
                                        MismatchLabelKeys is a set of pod label keys to select which pods will
                                        be taken into consideration.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: |-
                                        A label query over the set of namespaces that the term applies to.
                                        The term is applied to the union of the namespaces selected by this field
                                        and the ones listed in the namespaces field.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list
                                            of label selector requirements. The requirements
                                            are ANDed.
                                          items:
                                            description: |-
                                              A label selector requirement is a selector that contains values, a key, and an operator that
                                              relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key
                                                  that the selector applies to.
                                                type: string
                                              operator:
                                                description: |-
                                                  operator represents a key's relationship to a set of values.
                                                  Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: |-
                                                  values is an array of string values. If the operator is In or NotIn,
                                                  the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                                  the values array must be empty.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: matchLabels is a map of {key,value}
                                            pairs.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      description: |-
                                        namespaces specifies a static list of namespace names that the term applies to.
                                        The term is applied to the union of the namespaces listed in this field
                                        and the ones selected by namespaceSelector.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: |-
                                        This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                        the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                        whose value of the label...
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  description: |-
                                    weight associated with matching the corresponding podAffinityTerm,
                                    in the range 1-100.
                                  format: int32
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: |-
                              If the anti-affinity requirements specified by this field are not met at
                              scheduling time, the pod will not be scheduled onto the node.
                            items:
                              description: |-
                                Defines a set of pods (namely those matching the labelSelector
                                relative to the given namespace(s)) that this pod should be
                                co-located (affinity) or not co-located (anti-affinity) with,
                                where co-located is defined as...
                              properties:
                                labelSelector:
                                  description: |-
                                    A label query over a set of resources, in this case pods.
                                    If it's null, this PodAffinityTerm matches with no Pods.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: matchLabels is a map of {key,value}
                                        pairs.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  description: |-
                                    MatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  description: |-
                                    MismatchLabelKeys is a set of pod label keys to select which pods will
                                    be taken into consideration.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  description: |-
                                    A label query over the set of namespaces that the term applies to.
                                    The term is applied to the union of the namespaces selected by this field
                                    and the ones listed in the namespaces field.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label
                                        selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: |-
                                          A label selector requirement is a selector that contains values, a key, and an operator that
                                          relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that
                                              the selector applies to.
                                            type: string
                                          operator:
                                            description: |-
                                              operator represents a key's relationship to a set of values.
                                              Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: |-
                                              values is an array of string values. If the operator is In or NotIn,
                                              the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                              the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: matchLabels is a map of {key,value}
                                        pairs.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  description: |-
                                    namespaces specifies a static list of namespace names that the term applies to.
                                    The term is applied to the union of the namespaces listed in this field
                                    and the ones selected by namespaceSelector.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  description: |-
                                    This pod should be co-located (affinity) or not co-located (anti-affinity) with the pods matching
                                    the labelSelector in the specified namespaces, where co-located is defined as running on a node
                                    whose value of the label...
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      tolerations:
                        items:
                          description: |-
                            The pod this Toleration is attached to tolerates any taint that matches
                            the triple <key,value,effect> using the matching operator <operator>.
                          properties:
                            effect:
                              description: |-
                                Effect indicates the taint effect to match. Empty means match all taint effects.
                                When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                              type: string
                            key:
                              description: |-
                                Key is the taint key that the toleration applies to. Empty means match all taint keys.
                                If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                              type: string
                            operator:
                              description: |-
                                Operator represents a key's relationship to the value.
                                Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                              type: string
                            tolerationSeconds:
                              description: |-
                                TolerationSeconds represents the period of time the toleration (which must be
                                of effect NoExecute, otherwise this field is ignored) tolerates the taint.
                              format: int64
                              type: integer
                            value:
                              description: |-
                                Value is the taint value the toleration matches to.
                                If the operator is Exists, the value should be empty, otherwise just a regular string.
                              type: string
                          type: object
                        type: array
                      topologySpreadConstraints:
                        items:
                          description: TopologySpreadConstraint specifies how to spread
                            matching pods among the given topology.
                          properties:
                            labelSelector:
                              description: |-
                                LabelSelector is used to find matching pods.
                                Pods that match this label selector are counted to determine the number of pods
                                in their corresponding topology domain.
                              properties:
                                matchExpressions:
                                  description: matchExpressions is a list of label
                                    selector requirements. The requirements are ANDed.
                                  items:
                                    description: |-
                                      A label selector requirement is a selector that contains values, a key, and an operator that
                                      relates the key and values.
                                    properties:
                                      key:
                                        description: key is the label key that the
                                          selector applies to.
                                        type: string
                                      operator:
                                        description: |-
                                          operator represents a key's relationship to a set of values.
                                          Valid operators are In, NotIn, Exists and DoesNotExist.
                                        type: string
                                      values:
                                        description: |-
                                          values is an array of string values. If the operator is In or NotIn,
                                          the values array must be non-empty. If the operator is Exists or DoesNotExist,
                                          the values array must be empty.
                                        items:
                                          type: string
                                        type: array
                                        x-kubernetes-list-type: atomic
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  description: matchLabels is a map of {key,value}
                                    pairs.
                                  type: object
                              type: object
                              x-kubernetes-map-type: atomic
                            matchLabelKeys:
                              description: |-
                                MatchLabelKeys is a set of pod label keys to select the pods over which
                                spreading will be calculated.
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            maxSkew:
                              description: MaxSkew describes the degree to which pods
                                may be unevenly distributed.
                              format: int32
                              type: integer
                            minDomains:
                              description: MinDomains indicates a minimum number of
                                eligible domains.
                              format: int32
                              type: integer
                            nodeAffinityPolicy:
                              description: |-
                                NodeAffinityPolicy indicates how we will treat Pod's nodeAffinity/nodeSelector
                                when calculating pod topology spread skew.
                              type: string
                            nodeTaintsPolicy:
                              description: |-
                                NodeTaintsPolicy indicates how we will treat node taints when calculating
                                pod topology spread skew.
                              type: string
                            topologyKey:
                              description: |-
                                TopologyKey is the key of node labels. Nodes that have a label with this key
                                and identical values are considered to be in the same topology.
                              type: string
                            whenUnsatisfiable:
                              description: |-
                                WhenUnsatisfiable indicates how to deal with a pod if it doesn't satisfy
                                the spread constraint.
                                - DoNotSchedule (default) tells the scheduler not to schedule it.
                              type: string
                          required:
                          - maxSkew
                          - topologyKey
                          - whenUnsatisfiable
                          type: object
                        type: array
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  priorityClassName:
                    type: string
                  resources:
                    description: ResourceRequirements describes the compute resource
                      requirements.
                    nullable: true
                    properties:
                      claims:
                        description: |-
                          Claims lists the names of resources, defined in spec.resourceClaims,
                          that are used by this container.

                          This field depends on the
                          DynamicResourceAllocation feature gate.

                          This field is immutable.
                        items:
                          description: ResourceClaim references one entry in PodSpec.ResourceClaims.
                          properties:
                            name:
                              description: |-
                                Name must match the name of one entry in pod.spec.resourceClaims of
                                the Pod where this field is used. It makes that resource available
                                inside a container.
                              type: string
                            request:
                              description: |-
                                Request is the name chosen for a request in the referenced claim.
                                If empty, everything from the claim is made available, otherwise
                                only the result of this request.
                              type: string
                          required:
                          - name
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      limits:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^[+-]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Limits describes the maximum amount of compute resources allowed.
                          More info: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
                        type: object
                      requests:
                        additionalProperties:
                          anyOf:
                          - type: integer
                          - type: string
                          pattern: ^[+-]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                        description: |-
                          Requests describes the minimum amount of compute resources required.
                          If Requests is omitted for a container, it defaults to Limits if that is explicitly specified,
                          otherwise to an implementation-defined value.
                        type: object
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  startupProbe:
                    description: ProbeSpec adjusts one of a daemon's probes.
                    properties:
                      disabled:
                        description: Disabled removes the probe.
                        type: boolean
                      probe:
                        description: Probe overrides the probe's timings and thresholds.
                          The command that the probe runs cannot be changed.
                        properties:
                          exec:
                            description: Exec specifies a command to execute in the
                              container.
                            properties:
                              command:
                                description: |-
                                  Command is the command line to execute inside the container, the working directory for the
                                  command  is root ('/') in the container's filesystem.
                                items:
                                  type: string
                                type: array
                                x-kubernetes-list-type: atomic
                            type: object
                          failureThreshold:
                            description: |-
                              Minimum consecutive failures for the probe to be considered failed after having succeeded.
                              Defaults to 3. Minimum value is 1.
                            format: int32
                            type: integer
                          grpc:
                            description: GRPC specifies a GRPC HealthCheckRequest.
                            properties:
                              mode:
                                description: |-
                                  mode specifies the connection mode for the gRPC health probe.
                                  Set to "TLS" to use TLS without certificate verification.
                                  Set to "Plaintext" to use a plaintext (insecure) connection explicitly.
                                type: string
                              port:
                                description: Port number of the gRPC service. Number
                                  must be in the range 1 to 65535.
                                format: int32
                                type: integer
                              service:
                                default: ""
                                description: |-
                                  Service is the name of the service to place in the gRPC HealthCheckRequest
                                  (see https://github.com/grpc/grpc/blob/master/doc/health-checking.md).

                                  If this is not specified, the default behavior is defined by gRPC.
                                type: string
                            required:
                            - port
                            type: object
                          httpGet:
                            description: HTTPGet specifies an HTTP GET request to
                              perform.
                            properties:
                              host:
                                description: |-
                                  Host name to connect to, defaults to the pod IP. You probably want to set
                                  "Host" in httpHeaders instead.
                                type: string
                              httpHeaders:
                                description: Custom headers to set in the request.
                                  HTTP allows repeated headers.
                                items:
                                  description: HTTPHeader describes a custom header
                                    to be used in HTTP probes
                                  properties:
                                    name:
                                      description: |-
                                        The header field name.
                                        This will be canonicalized upon output, so case-variant names will be understood as the same header.
                                      type: string
                                    value:
                                      description: The header field value
                                      type: string
                                  required:
                                  - name
                                  - value
                                  type: object
                                type: array
                                x-kubernetes-list-type: atomic
                              path:
                                description: Path to access on the HTTP server.
                                type: string
                              port:
                                anyOf:
                                - type: integer
                                - type: string
                                description: |-
                                  Name or number of the port to access on the container.
                                  Number must be in the range 1 to 65535.
                                  Name must be an IANA_SVC_NAME.
                                x-kubernetes-int-or-string: true
                              protocol:
                                description: |-
                                  Protocol selects the wire protocol for the probe connection.
                                  Nil defaults to HTTP/1.1.
                                type: string
                              scheme:
                                description: |-
                                  Scheme to use for connecting to the host.
                                  Defaults to HTTP.
                                type: string
                            required:
                            - port
                            type: object
                          initialDelaySeconds:
                            description: |-
                              Number of seconds after the container has started before liveness probes are initiated.
                              More info: https://kubernetes.io/docs/concepts/workloads/pods/pod-lifecycle#container-probes
                            format: int32
                            type: integer
                          periodSeconds:
                            description: |-
                              How often (in seconds) to perform the probe.
                              Default to 10 seconds. Minimum value is 1.
                            format: int32
                            type: integer
                          successThreshold:
                            description: |-
                              Minimum consecutive successes for the probe to be considered successful after having failed.
                              Defaults to 1. Must be 1 for liveness and startup. Minimum value is 1.
                            format: int32
                            type: integer
                          tcpSocket:
                            description: TCPSocket specifies a connection to a TCP
                              port.
                            properties:
                              host:
                                description: 'Optional: Host name to connect to, defaults
                                  to the pod IP.'
                                type: string
                              port:
                                anyOf:
                                - type: integer
                                - type: string
                                description: |-
                                  Number or name of the port to access on the container.
                                  Number must be in the range 1 to 65535.
                                  Name must be an IANA_SVC_NAME.
                                x-kubernetes-int-or-string: true
                            required:
                            - port
                            type: object
                          terminationGracePeriodSeconds:
                            description: Optional duration in seconds the pod needs
                              to terminate gracefully upon probe failure.
                            format: int64
                            type: integer
                          timeoutSeconds:
                            description: |-
                              Number of seconds after which the probe times out.
                              Defaults to 1 second. Minimum value is 1.
                              More info: https://kubernetes.io/docs/concepts/workloads/pods/pod-lifecycle#container-probes
                            format: int32
                            type: integer
                        type: object
                    type: object
                required:
                - activeCount
                type: object
              mirroring:
                description: FSMirroringSpec mirrors the filesystem's snapshots to
                  another cluster.
                nullable: true
                properties:
                  enabled:
                    description: Enabled lets the filesystem be a source or a target,
                      and stores a token for its source in a Secret.
                    type: boolean
                  peers:
                    description: Peers names the Secret with the target filesystem's
                      token. Ceph supports only one target.
                    nullable: true
                    properties:
                      secretNames:
                        description: SecretNames lists the Secrets that contain the
                          peers' tokens, under the key token.
                        items:
                          type: string
                        type: array
                    type: object
                  snapshotRetention:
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
                  snapshotSchedules:
                    description: SnapshotSchedules says when to take snapshots. If
                      there is a peer, each schedule's path is mirrored.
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
              preserveFilesystemOnDelete:
                description: PreserveFilesystemOnDelete keeps the filesystem and its
                  pools in Ceph when this resource is deleted.
                type: boolean
              preservePoolNames:
                description: PreservePoolNames uses each pool's name unchanged. By
                  default the filesystem's name is put in front.
                type: boolean
              preservePoolsOnDelete:
                description: PreservePoolsOnDelete has the same effect as preserveFilesystemOnDelete.
                type: boolean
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
            required:
            - dataPools
            - metadataPool
            - metadataServer
            type: object
          status:
            description: FilesystemStatus is the observed state of the filesystem.
            properties:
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
              defaultGroupCreated:
                description: DefaultGroupCreated is true once the subvolume group
                  csi has been created. The operator creates it only once.
                type: boolean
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
                description: Info contains fsMirrorBootstrapPeerSecretName while mirroring
                  is enabled.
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
              mirroringStatus:
                description: FSMirroringStatus is what the cephfs-mirror daemons report
                  about the filesystem.
                properties:
                  daemonsStatus:
                    items:
                      description: FSMirrorDaemon is one daemon's report.
                      properties:
                        daemon_id:
                          format: int64
                          type: integer
                        filesystems:
                          items:
                            description: MirroredFilesystem is a filesystem as a mirror
                              daemon sees it.
                            properties:
                              directory_count:
                                format: int64
                                type: integer
                              filesystem_id:
                                format: int64
                                type: integer
                              name:
                                type: string
                              peers:
                                items:
                                  description: FSMirrorPeer is a filesystem that receives
                                    the snapshots.
                                  properties:
                                    remote:
                                      description: FSMirrorRemote identifies a peer.
                                      properties:
                                        client_name:
                                          type: string
                                        cluster_name:
                                          type: string
                                        fs_name:
                                          type: string
                                      type: object
                                    stats:
                                      description: FSMirrorStats counts the directories
                                        whose mirroring has failed, and those whose
                                        mirroring has recovered.
                                      properties:
                                        failure_count:
                                          format: int64
                                          type: integer
                                        recovery_count:
                                          format: int64
                                          type: integer
                                      type: object
                                    uuid:
                                      type: string
                                  type: object
                                type: array
                            type: object
                          type: array
                      type: object
                    nullable: true
                    type: array
                  lastChanged:
                    type: string
                  lastChecked:
                    type: string
                type: object
              observedGeneration:
                description: ObservedGeneration is the metadata.generation of the
                  spec that this status describes.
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
                description: Pools describes each pool, by its name in Ceph.
                type: object
              snapshotScheduleStatus:
                description: FSScheduleStatus lists the snapshot schedules that exist
                  in Ceph.
                properties:
                  lastChanged:
                    type: string
                  lastChecked:
                    type: string
                  snapshotSchedules:
                    items:
                      description: FSSchedule is a snapshot schedule as Ceph reports
                        it.
                      properties:
                        fs:
                          type: string
                        path:
                          type: string
                        schedule:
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
