apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  creationTimestamp: null
  name: cephobjectstores.ceph.rook.io
spec:
  group: ceph.rook.io
  names:
    kind: CephObjectStore
    listKind: CephObjectStoreList
    plural: cephobjectstores
    shortNames:
    - cephos
    singular: cephobjectstore
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.info.endpoint
      name: Endpoint
      type: string
    - jsonPath: .status.info.secureEndpoint
      name: SecureEndpoint
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: CephObjectStore is an S3 and Swift service with its pools and
          gateways, in the CephCluster of the same namespace.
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
            description: ObjectStoreSpec is the desired state of the object store.
              Set either metadataPool and dataPool, or sharedPools.
            properties:
              allowUsersInNamespaces:
                description: AllowUsersInNamespaces lists other namespaces that may
                  have CephObjectStoreUsers of this store. * allows all.
                items:
                  type: string
                type: array
              auth:
                description: ObjectAuthSpec configures other ways for clients to authenticate.
                properties:
                  keystone:
                    description: KeystoneSpec authenticates clients with Keystone,
                      the OpenStack identity service.
                    nullable: true
                    properties:
                      acceptedRoles:
                        description: AcceptedRoles lists the roles of which a client
                          needs at least one.
                        items:
                          type: string
                        type: array
                      implicitTenants:
                        description: 'ImplicitTenants gives each project its own bucket
                          names: true, false, or only for s3 or swift.'
                        type: string
                      revocationInterval:
                        description: RevocationInterval has no effect, because Ceph
                          no longer has that option.
                        format: int64
                        nullable: true
                        type: integer
                      serviceUserSecretName:
                        description: ServiceUserSecretName names the Secret with the
                          gateways' own credentials.
                        type: string
                      tokenCacheSize:
                        description: TokenCacheSize is the number of tokens that each
                          gateway remembers.
                        format: int64
                        nullable: true
                        type: integer
                      url:
                        description: URL is Keystone's address, without the API version.
                        type: string
                    required:
                    - acceptedRoles
                    - serviceUserSecretName
                    - url
                    type: object
                type: object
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
              defaultRealm:
                description: DefaultRealm makes radosgw-admin use this store when
                  no realm is given.
                type: boolean
              gateway:
                description: GatewaySpec configures the gateways (RGW daemons) and
                  their Service.
                nullable: true
                properties:
                  additionalVolumeMounts:
                    description: AdditionalVolumeMounts mounts volumes under /var/rgw
                      in the gateways' pods.
                    items:
                      description: ExtraMount mounts a volume under a fixed directory,
                        which depends on the daemon type.
                      properties:
                        subPath:
                          description: SubPath is the mount point, relative to the
                            daemon's directory for extra mounts.
                          minLength: 1
                          pattern: ^[^:]+$
                          type: string
                        volumeSource:
                          description: FileSource is a volume that contains files.
                            Set one field. Each field has the same meaning as in a
                            pod spec.
                          properties:
                            configMap:
                              description: Adapts a ConfigMap into a volume.
                              properties:
                                defaultMode:
                                  description: |-
                                    defaultMode is optional: mode bits used to set permissions on created files by default.
                                    Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                  format: int32
                                  type: integer
                                defaultUser:
                                  description: |-
                                    defaultUser is Optional: The owner UID of the created files by default.
                                    The defaultUser field is only used as a fallback when the item-level user field is unset.
                                  format: int64
                                  type: integer
                                items:
                                  description: |-
                                    items if unspecified, each key-value pair in the Data field of the referenced
                                    ConfigMap will be projected into the volume as a file whose name is the
                                    key and content is the value.
                                  items:
                                    description: Maps a string key to a path within
                                      a volume.
                                    properties:
                                      key:
                                        description: key is the key to project.
                                        type: string
                                      mode:
                                        description: |-
                                          mode is Optional: mode bits used to set permissions on this file.
                                          Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                        format: int32
                                        type: integer
                                      path:
                                        description: |-
                                          path is the relative path of the file to map the key to.
                                          May not be an absolute path.
                                          May not contain the path element '..'.
                                          May not start with the string '..'.
                                        type: string
                                      user:
                                        description: |-
                                          user is Optional: The owner UID of the created file.
                                          If specified, the item-level user field takes precedence over defaultUser.
                                          (Alpha) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                        format: int64
                                        type: integer
                                    required:
                                    - key
                                    - path
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                name:
                                  default: ""
                                  description: |-
                                    Name of the referent.
                                    This field is effectively required, but due to backwards compatibility is
                                    allowed to be empty. Instances of this type with an empty value here are
                                    almost certainly wrong.
                                  type: string
                                optional:
                                  description: optional specify whether the ConfigMap
                                    or its keys must be defined
                                  type: boolean
                              type: object
                              x-kubernetes-map-type: atomic
                            emptyDir:
                              description: |-
                                Represents an empty directory for a pod.
                                Empty directory volumes support ownership management and SELinux relabeling.
                              properties:
                                medium:
                                  description: |-
                                    medium represents what type of storage medium should back this directory.
                                    The default is "" which means to use the node's default medium.
                                    Must be an empty string (default) or Memory.
                                    More info: https://kubernetes.
                                  type: string
                                mode:
                                  description: |-
                                    mode specifies the permission bits for the emptyDir directory, in numeric
                                    notation (e.g., 0755, 01777). Must be a value between 0000 and 01777.
                                    If not specified, defaults to 0777.
                                  format: int32
                                  type: integer
                                sizeLimit:
                                  anyOf:
                                  - type: integer
                                  - type: string
                                  description: |-
                                    sizeLimit is the total amount of local storage required for this EmptyDir volume.
                                    The size limit is also applicable for memory medium.
                                  pattern: ^[+-]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                  x-kubernetes-int-or-string: true
                              type: object
                            hostPath:
                              description: |-
                                Represents a host path mapped into a pod.
                                Host path volumes do not support ownership management or SELinux relabeling.
                              properties:
                                path:
                                  description: |-
                                    path of the directory on the host.
                                    If the path is a symlink, it will follow the link to the real path.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#hostpath
                                  type: string
                                type:
                                  description: |-
                                    type for HostPath Volume
                                    Defaults to ""
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#hostpath
                                  type: string
                              required:
                              - path
                              type: object
                            persistentVolumeClaim:
                              description: |-
                                PersistentVolumeClaimVolumeSource references the user's PVC in the same namespace.
                                This volume finds the bound PV and mounts that volume for the pod.
                              properties:
                                claimName:
                                  description: |-
                                    claimName is the name of a PersistentVolumeClaim in the same namespace as the pod using this volume.
                                    More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#persistentvolumeclaims
                                  type: string
                                readOnly:
                                  description: |-
                                    readOnly Will force the ReadOnly setting in VolumeMounts.
                                    Default false.
                                  type: boolean
                              required:
                              - claimName
                              type: object
                            projected:
                              description: Represents a projected volume source
                              properties:
                                defaultMode:
                                  description: |-
                                    defaultMode are the mode bits used to set permissions on created files by default.
                                    Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                  format: int32
                                  type: integer
                                defaultUser:
                                  description: |-
                                    defaultUser is Optional: The owner UID of the created files by default.
                                    The defaultUser field is only used as a fallback when the item-level user field is unset.
                                  format: int64
                                  type: integer
                                sources:
                                  description: |-
                                    sources is the list of volume projections. Each entry in this list
                                    handles one source.
                                  items:
                                    description: |-
                                      Projection that may be projected along with other supported volume types.
                                      Exactly one of these fields must be set.
                                    properties:
                                      clusterTrustBundle:
                                        description: |-
                                          ClusterTrustBundle allows a pod to access the `.spec.trustBundle` field
                                          of ClusterTrustBundle objects in an auto-updating file.

                                          Alpha, gated by the ClusterTrustBundleProjection feature gate.
                                        properties:
                                          labelSelector:
                                            description: |-
                                              Select all ClusterTrustBundles that match this label selector.  Only has
                                              effect if signerName is set.  Mutually-exclusive with name.  If unset,
                                              interpreted as "match nothing".
                                            properties:
                                              matchExpressions:
                                                description: matchExpressions is a
                                                  list of label selector requirements.
                                                  The requirements are ANDed.
                                                items:
                                                  description: |-
                                                    A label selector requirement is a selector that contains values, a key, and an operator that
                                                    relates the key and values.
                                                  properties:
                                                    key:
                                                      description: key is the label
                                                        key that the selector applies
                                                        to.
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
                                                description: matchLabels is a map
                                                  of {key,value} pairs.
                                                type: object
                                            type: object
                                            x-kubernetes-map-type: atomic
                                          name:
                                            description: |-
                                              Select a single ClusterTrustBundle by object name.  Mutually-exclusive
                                              with signerName and labelSelector.
                                            type: string
                                          optional:
                                            description: |-
                                              If true, don't block pod startup if the referenced ClusterTrustBundle(s)
                                              aren't available.  If using name, then the named ClusterTrustBundle is
                                              allowed not to exist.
                                            type: boolean
                                          path:
                                            description: Relative path from the volume
                                              root to write the bundle.
                                            type: string
                                          signerName:
                                            description: |-
                                              Select all ClusterTrustBundles that match this signer name.
                                              Mutually-exclusive with name.  The contents of all selected
                                              ClusterTrustBundles will be unified and deduplicated.
                                            type: string
                                          user:
                                            description: |-
                                              user is Optional: The owner UID of the created file.
                                              If specified, the item-level user field takes precedence over defaultUser.
                                              (Alpha) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                            format: int64
                                            type: integer
                                        required:
                                        - path
                                        type: object
                                      configMap:
                                        description: configMap information about the
                                          configMap data to project
                                        properties:
                                          items:
                                            description: |-
                                              items if unspecified, each key-value pair in the Data field of the referenced
                                              ConfigMap will be projected into the volume as a file whose name is the
                                              key and content is the value.
                                            items:
                                              description: Maps a string key to a
                                                path within a volume.
                                              properties:
                                                key:
                                                  description: key is the key to project.
                                                  type: string
                                                mode:
                                                  description: |-
                                                    mode is Optional: mode bits used to set permissions on this file.
                                                    Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                                  format: int32
                                                  type: integer
                                                path:
                                                  description: |-
                                                    path is the relative path of the file to map the key to.
                                                    May not be an absolute path.
                                                    May not contain the path element '..'.
                                                    May not start with the string '..'.
                                                  type: string
                                                user:
                                                  description: |-
                                                    user is Optional: The owner UID of the created file.
                                                    If specified, the item-level user field takes precedence over defaultUser.
                                                    (Alpha) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                                  format: int64
                                                  type: integer
                                              required:
                                              - key
                                              - path
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          name:
                                            default: ""
                                            description: |-
                                              Name of the referent.
                                              This field is effectively required, but due to backwards compatibility is
                                              allowed to be empty. Instances of this type with an empty value here are
                                              almost certainly wrong.
                                            type: string
                                          optional:
                                            description: optional specify whether
                                              the ConfigMap or its keys must be defined
                                            type: boolean
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      downwardAPI:
                                        description: downwardAPI information about
                                          the downwardAPI data to project
                                        properties:
                                          items:
                                            description: Items is a list of DownwardAPIVolume
                                              file
                                            items:
                                              description: DownwardAPIVolumeFile represents
                                                information to create the file containing
                                                the pod field
                                              properties:
                                                fieldRef:
                                                  description: 'Required: Selects
                                                    a field of the pod: only annotations,
                                                    labels, name, namespace and uid
                                                    are supported.'
                                                  properties:
                                                    apiVersion:
                                                      description: Version of the
                                                        schema the FieldPath is written
                                                        in terms of, defaults to "v1".
                                                      type: string
                                                    fieldPath:
                                                      description: Path of the field
                                                        to select in the specified
                                                        API version.
                                                      type: string
                                                  required:
                                                  - fieldPath
                                                  type: object
                                                  x-kubernetes-map-type: atomic
                                                mode:
                                                  description: |-
                                                    Optional: mode bits used to set permissions on this file, must be an octal value
                                                    between 0000 and 0777 or a decimal value between 0 and 511.
                                                  format: int32
                                                  type: integer
                                                path:
                                                  description: 'Required: Path is  the
                                                    relative path name of the file
                                                    to be created. Must not be absolute
                                                    or contain the ''..'' path. Must
                                                    be utf-8 encoded. The first item
                                                    of the relative path must not
                                                    start with ''..'''
                                                  type: string
                                                resourceFieldRef:
                                                  description: |-
                                                    Selects a resource of the container: only resources limits and requests
                                                    (limits.cpu, limits.memory, requests.cpu and requests.memory) are currently supported.
                                                  properties:
                                                    containerName:
                                                      description: 'Container name:
                                                        required for volumes, optional
                                                        for env vars'
                                                      type: string
                                                    divisor:
                                                      anyOf:
                                                      - type: integer
                                                      - type: string
                                                      description: Specifies the output
                                                        format of the exposed resources,
                                                        defaults to "1"
                                                      pattern: ^[+-]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                                                      x-kubernetes-int-or-string: true
                                                    resource:
                                                      description: 'Required: resource
                                                        to select'
                                                      type: string
                                                  required:
                                                  - resource
                                                  type: object
                                                  x-kubernetes-map-type: atomic
                                                user:
                                                  description: |-
                                                    user is Optional: The owner UID of the created file.
                                                    If specified, the item-level user field takes precedence over defaultUser.
                                                    (Alpha) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                                  format: int64
                                                  type: integer
                                              required:
                                              - path
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        type: object
                                      podCertificate:
                                        description: |-
                                          Projects an auto-rotating credential bundle (private key and certificate
                                          chain) that the pod can use either as a TLS client or server.
                                        properties:
                                          certificateChainPath:
                                            description: |-
                                              Write the certificate chain at this path in the projected volume.

                                              Most applications should use credentialBundlePath.
                                            type: string
                                          credentialBundlePath:
                                            description: |-
                                              Write the credential bundle at this path in the projected volume.

                                              The credential bundle is a single file that contains multiple PEM blocks.
                                              The first PEM block is a PRIVATE KEY block, containing a PKCS#8 private
                                              key.
                                            type: string
                                          keyPath:
                                            description: |-
                                              Write the key at this path in the projected volume.

                                              Most applications should use credentialBundlePath.
                                            type: string
                                          keyType:
                                            description: |-
                                              The type of keypair Kubelet will generate for the pod.

                                              Valid values are "RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384",
                                              "ECDSAP521", and "ED25519".
                                            type: string
                                          maxExpirationSeconds:
                                            description: |-
                                              maxExpirationSeconds is the maximum lifetime permitted for the
                                              certificate.

                                              Kubelet copies this value verbatim into the PodCertificateRequests it
                                              generates for this projection.
                                            format: int32
                                            type: integer
                                          signerName:
                                            description: Kubelet's generated CSRs
                                              will be addressed to this signer.
                                            type: string
                                          user:
                                            description: |-
                                              user is Optional: The owner UID of the created file.
                                              If specified, the item-level user field takes precedence over defaultUser.
                                              (Alpha) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                            format: int64
                                            type: integer
                                          userAnnotations:
                                            additionalProperties:
                                              type: string
                                            description: |-
                                              userAnnotations allow pod authors to pass additional information to
                                              the signer implementation.  Kubernetes does not restrict or validate this
                                              metadata in any way.

                                              These values are copied verbatim into the `spec.
                                            type: object
                                        required:
                                        - keyType
                                        - signerName
                                        type: object
                                      secret:
                                        description: secret information about the
                                          secret data to project
                                        properties:
                                          items:
                                            description: |-
                                              items if unspecified, each key-value pair in the Data field of the referenced
                                              Secret will be projected into the volume as a file whose name is the
                                              key and content is the value.
                                            items:
                                              description: Maps a string key to a
                                                path within a volume.
                                              properties:
                                                key:
                                                  description: key is the key to project.
                                                  type: string
                                                mode:
                                                  description: |-
                                                    mode is Optional: mode bits used to set permissions on this file.
                                                    Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                                  format: int32
                                                  type: integer
                                                path:
                                                  description: |-
                                                    path is the relative path of the file to map the key to.
                                                    May not be an absolute path.
                                                    May not contain the path element '..'.
                                                    May not start with the string '..'.
                                                  type: string
                                                user:
                                                  description: |-
                                                    user is Optional: The owner UID of the created file.
                                                    If specified, the item-level user field takes precedence over defaultUser.
                                                    (Alpha) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                                  format: int64
                                                  type: integer
                                              required:
                                              - key
                                              - path
                                              type: object
                                            type: array
                                            x-kubernetes-list-type: atomic
                                          name:
                                            default: ""
                                            description: |-
                                              Name of the referent.
                                              This field is effectively required, but due to backwards compatibility is
                                              allowed to be empty. Instances of this type with an empty value here are
                                              almost certainly wrong.
                                            type: string
                                          optional:
                                            description: optional field specify whether
                                              the Secret or its key must be defined
                                            type: boolean
                                        type: object
                                        x-kubernetes-map-type: atomic
                                      serviceAccountToken:
                                        description: serviceAccountToken is information
                                          about the serviceAccountToken data to project
                                        properties:
                                          audience:
                                            description: |-
                                              audience is the intended audience of the token. A recipient of a token
                                              must identify itself with an identifier specified in the audience of the
                                              token, and otherwise should reject the token.
                                            type: string
                                          expirationSeconds:
                                            description: |-
                                              expirationSeconds is the requested duration of validity of the service
                                              account token. As the token approaches expiration, the kubelet volume
                                              plugin will proactively rotate the service account token.
                                            format: int64
                                            type: integer
                                          path:
                                            description: |-
                                              path is the path relative to the mount point of the file to project the
                                              token into.
                                            type: string
                                          user:
                                            description: |-
                                              user is Optional: The owner UID of the created file.
                                              If specified, the item-level user field takes precedence over defaultUser.
                                              (Alpha) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                            format: int64
                                            type: integer
                                        required:
                                        - path
                                        type: object
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            secret:
                              description: |-
                                Adapts a Secret into a volume.

                                The contents of the target Secret's Data field will be presented in a volume
                                as files using the keys in the Data field as the file names.
                              properties:
                                defaultMode:
                                  description: |-
                                    defaultMode is Optional: mode bits used to set permissions on created files by default.
                                    Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                  format: int32
                                  type: integer
                                defaultUser:
                                  description: |-
                                    defaultUser is Optional: The owner UID of the created files by default.
                                    The defaultUser field is only used as a fallback when the item-level user field is unset.
                                  format: int64
                                  type: integer
                                items:
                                  description: |-
                                    items If unspecified, each key-value pair in the Data field of the referenced
                                    Secret will be projected into the volume as a file whose name is the
                                    key and content is the value.
                                  items:
                                    description: Maps a string key to a path within
                                      a volume.
                                    properties:
                                      key:
                                        description: key is the key to project.
                                        type: string
                                      mode:
                                        description: |-
                                          mode is Optional: mode bits used to set permissions on this file.
                                          Must be an octal value between 0000 and 0777 or a decimal value between 0 and 511.
                                        format: int32
                                        type: integer
                                      path:
                                        description: |-
                                          path is the relative path of the file to map the key to.
                                          May not be an absolute path.
                                          May not contain the path element '..'.
                                          May not start with the string '..'.
                                        type: string
                                      user:
                                        description: |-
                                          user is Optional: The owner UID of the created file.
                                          If specified, the item-level user field takes precedence over defaultUser.
                                          (Alpha) This field requires the AtomicWriteVolumeUserFields feature gate to be enabled.
                                        format: int64
                                        type: integer
                                    required:
                                    - key
                                    - path
                                    type: object
                                  type: array
                                  x-kubernetes-list-type: atomic
                                optional:
                                  description: optional field specify whether the
                                    Secret or its keys must be defined
                                  type: boolean
                                secretName:
                                  description: |-
                                    secretName is the name of the secret in the pod's namespace to use.
                                    More info: https://kubernetes.io/docs/concepts/storage/volumes#secret
                                  type: string
                              type: object
                          type: object
                      required:
                      - subPath
                      - volumeSource
                      type: object
                    type: array
                  allNodes:
                    description: AllNodes is from an older release of Rook, and has
                      no effect.
                    nullable: true
                    type: boolean
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations are added to the Deployments and their
                      pods.
                    nullable: true
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  caBundleRef:
                    description: CABundleRef names a Secret whose key cabundle contains
                      CA certificates for the gateways to trust.
                    nullable: true
                    type: string
                  dashboardEnabled:
                    description: 'DashboardEnabled gives the Ceph dashboard access
                      to the store, if the cluster runs the dashboard. Default: true.'
                    nullable: true
                    type: boolean
                    x-kubernetes-preserve-unknown-fields: true
                  disableMultisiteSyncTraffic:
                    description: DisableMultisiteSyncTraffic stops these gateways
                      from replicating data between zones.
                    type: boolean
                  externalRgwEndpoints:
                    description: ExternalRGWEndpoints lists existing gateways that
                      this operator does not run.
                    items:
                      description: GatewayAddress is the IP address or host name of
                        an external gateway.
                      properties:
                        hostname:
                          type: string
                        ip:
                          type: string
                      type: object
                    nullable: true
                    type: array
                  hostNetwork:
                    description: 'HostNetwork runs the gateways on the host network
                      if true, or the pod network if false. Default: as the cluster.'
                    nullable: true
                    type: boolean
                    x-kubernetes-preserve-unknown-fields: true
                  instances:
                    description: 'Instances is the number of gateways. Default: 1.'
                    format: int32
                    nullable: true
                    type: integer
                  labels:
                    additionalProperties:
                      type: string
                    description: Labels are added to the Deployments and their pods.
                      They never override the operator's own labels.
                    nullable: true
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  opsLogSidecar:
                    description: OpsLogSidecar prints the log of requests from a sidecar
                      container named ops-log.
                    nullable: true
                    properties:
                      resources:
                        description: ResourceRequirements describes the compute resource
                          requirements.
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
                  port:
                    description: Port is the Service's port for HTTP. If it is 0 or
                      unset, HTTP is not served.
                    format: int32
                    type: integer
                  priorityClassName:
                    type: string
                  readAffinity:
                    description: GatewayReadAffinity selects the replica that a gateway
                      reads from. It needs Ceph 20.
                    properties:
                      type:
                        enum:
                        - localize
                        - balance
                        - default
                        type: string
                    required:
                    - type
                    type: object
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
                  rgwCommandFlags:
                    additionalProperties:
                      type: string
                    description: RGWCommandFlags sets options on the gateways' command
                      line. A change restarts the gateways.
                    nullable: true
                    type: object
                  rgwConfig:
                    additionalProperties:
                      type: string
                    description: RGWConfig sets the gateways' options in Ceph's configuration
                      database. A change restarts no gateway.
                    nullable: true
                    type: object
                  rgwConfigFromSecret:
                    additionalProperties:
                      description: SecretKeySelector selects a key of a Secret.
                      properties:
                        key:
                          description: The key of the secret to select from.  Must
                            be a valid secret key.
                          type: string
                        name:
                          default: ""
                          description: |-
                            Name of the referent.
                            This field is effectively required, but due to backwards compatibility is
                            allowed to be empty. Instances of this type with an empty value here are
                            almost certainly wrong.
                          type: string
                        optional:
                          description: Specify whether the Secret or its key must
                            be defined
                          type: boolean
                      required:
                      - key
                      type: object
                      x-kubernetes-map-type: atomic
                    description: RGWConfigFromSecret is like rgwConfig, but reads
                      each value from a Secret in this namespace.
                    nullable: true
                    type: object
                  securePort:
                    description: SecurePort is the Service's port for HTTPS, which
                      needs a certificate. If it is 0 or unset, HTTPS is not served.
                    format: int32
                    maximum: 65535
                    minimum: 0
                    nullable: true
                    type: integer
                  service:
                    description: GatewayServiceSpec adds annotations and labels to
                      the gateways' Service.
                    nullable: true
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                  sslCertificateRef:
                    description: SSLCertificateRef names a Secret that has the keys
                      tls.crt and tls.key, or both values under the key cert.
                    nullable: true
                    type: string
                  type:
                    description: Type is from an older release of Rook, and has no
                      effect.
                    nullable: true
                    type: string
                type: object
              healthCheck:
                description: GatewayProbes adjusts the gateways' probes.
                nullable: true
                properties:
                  bucket:
                    description: Bucket is from an older release of Rook, and has
                      no effect.
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                  livenessProbe:
                    description: LivenessProbe is from an older release of Rook, and
                      has no effect.
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                  readinessProbe:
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
                type: object
              hosting:
                description: HostingSpec lists the DNS names under which clients can
                  address a bucket as BUCKET.NAME.
                nullable: true
                properties:
                  advertiseEndpoint:
                    description: 'AdvertiseEndpoint is the address that users and
                      ObjectBucketClaims are given. Default: the store''s Service.'
                    nullable: true
                    properties:
                      dnsName:
                        minLength: 1
                        type: string
                      port:
                        format: int32
                        maximum: 65535
                        minimum: 1
                        type: integer
                      useTls:
                        type: boolean
                    required:
                    - dnsName
                    - port
                    - useTls
                    type: object
                  dnsNames:
                    description: DNSNames lists further DNS names of the store, without
                      wildcards.
                    items:
                      type: string
                    type: array
                type: object
              metadataPool:
                description: MetadataPool configures all of the store's pools except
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
                description: PreservePoolsOnDelete keeps the pools, with their buckets
                  and users, when this resource is deleted.
                type: boolean
              protocols:
                description: ProtocolsSpec selects and configures the APIs that the
                  gateways serve.
                properties:
                  enableAPIs:
                    description: 'EnableAPIs lists the APIs to serve. Default: all.
                      CephObjectStoreUsers and ObjectBucketClaims need admin.'
                    items:
                      description: GatewayAPI is an API that a gateway can serve.
                      enum:
                      - s3
                      - s3website
                      - swift
                      - swift_auth
                      - admin
                      - sts
                      - iam
                      - notifications
                      type: string
                    nullable: true
                    type: array
                  s3:
                    description: S3Spec configures the S3 API.
                    nullable: true
                    properties:
                      authUseKeystone:
                        description: AuthUseKeystone verifies S3 keys with Keystone.
                        nullable: true
                        type: boolean
                      enabled:
                        description: 'Enabled, set to false, disables S3. It applies
                          only while enableAPIs is empty. Default: true.'
                        nullable: true
                        type: boolean
                    type: object
                  swift:
                    description: SwiftSpec configures the Swift API.
                    nullable: true
                    properties:
                      accountInUrl:
                        description: AccountInURL makes the account's name part of
                          each Swift URL.
                        nullable: true
                        type: boolean
                      urlPrefix:
                        description: 'URLPrefix is the start of each Swift URL''s
                          path. Default: swift. With the prefix /, S3 cannot be served.'
                        nullable: true
                        type: string
                      versioningEnabled:
                        description: VersioningEnabled lets Swift containers keep
                          old versions of objects.
                        nullable: true
                        type: boolean
                    type: object
                type: object
              security:
                description: ObjectSecuritySpec configures TLS and the encryption
                  of objects.
                nullable: true
                properties:
                  cipherSuites:
                    description: CipherSuites lists the cipher suites for TLS 1.3.
                    items:
                      type: string
                    maxItems: 1000
                    minItems: 0
                    type: array
                  ciphers:
                    description: Ciphers lists the ciphers to offer for TLS 1.2 and
                      earlier, by their OpenSSL names.
                    items:
                      type: string
                    maxItems: 1000
                    minItems: 0
                    type: array
                  keyRotation:
                    description: KeyRotationSpec replaces disk encryption keys on
                      a schedule.
                    nullable: true
                    properties:
                      enabled:
                        default: false
                        type: boolean
                      schedule:
                        description: 'Schedule says when to replace the keys, in cron
                          syntax and in UTC. Default: @weekly.'
                        type: string
                    type: object
                  kms:
                    description: KMS is the Vault with the keys that clients name
                      in a request (SSE-KMS).
                    nullable: true
                    properties:
                      connectionDetails:
                        additionalProperties:
                          type: string
                        description: ConnectionDetails contains the settings of the
                          KMS provider.
                        nullable: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      tokenSecretName:
                        description: TokenSecretName names the Secret that contains
                          the credentials for the KMS.
                        type: string
                    type: object
                  s3:
                    description: S3 is the Vault in which the gateways create a key
                      for each bucket (SSE-S3).
                    nullable: true
                    properties:
                      connectionDetails:
                        additionalProperties:
                          type: string
                        description: ConnectionDetails contains the settings of the
                          KMS provider.
                        nullable: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      tokenSecretName:
                        description: TokenSecretName names the Secret that contains
                          the credentials for the KMS.
                        type: string
                    type: object
                  sslOptions:
                    description: SSLOptions enables TLS versions and OpenSSL options.
                      By default only TLS 1.2, TLS 1.3 and noCompression are on.
                    properties:
                      defaultWorkarounds:
                        type: boolean
                      noCompression:
                        type: boolean
                      singleDiffieHellmanUse:
                        type: boolean
                      sslv2:
                        type: boolean
                      sslv3:
                        type: boolean
                      tlsv1_0:
                        type: boolean
                      tlsv1_1:
                        type: boolean
                      tlsv1_2:
                        type: boolean
                    type: object
                  tlsGroups:
                    description: TLSGroups lists the groups for the TLS key exchange.
                      Ceph 20.2.4 and earlier ignore it.
                    items:
                      type: string
                    type: array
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
              zone:
                description: Zone makes the gateways serve a CephObjectZone of this
                  namespace. The zone then has the pools.
                nullable: true
                properties:
                  name:
                    type: string
                required:
                - name
                type: object
            type: object
          status:
            description: ObjectStoreStatus is the observed state of the object store.
            properties:
              amqpLoginChanged:
                description: AMQPLoginChanged is the latest amqpLoginChanged of the
                  store's topics. The gateways restart when it changes.
                format: int64
                type: integer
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
              certificates:
                description: Certificates lists the SHA-256 of each certificate that
                  a gateway may present. The operator trusts only these.
                items:
                  type: string
                type: array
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
              endpoints:
                description: ObjectEndpoints lists the URLs of a store's Service.
                properties:
                  insecure:
                    items:
                      type: string
                    nullable: true
                    type: array
                  secure:
                    items:
                      type: string
                    nullable: true
                    type: array
                type: object
              firstReady:
                description: FirstReady is the time at which the resource first became
                  Ready.
                format: date-time
                type: string
              info:
                additionalProperties:
                  type: string
                description: Info contains the store's endpoint, and its secureEndpoint
                  if it serves HTTPS.
                nullable: true
                type: object
              message:
                description: Message repeats the message of the Ready condition.
                type: string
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
                description: Pools describes each of the store's own pools, by its
                  name in Ceph.
                type: object
              realm:
                description: Realm is a hash of the settings with which the store's
                  realm was last set up.
                type: string
              replicas:
                description: Replicas is the number of gateway pods. The label selector
                  in selector matches these pods.
                format: int32
                type: integer
              selector:
                type: string
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: .status.selector
        specReplicasPath: .spec.gateway.instances
        statusReplicasPath: .status.replicas
      status: {}
status:
  acceptedNames:
    kind: ""
    plural: ""
  conditions: null
  storedVersions: null
