apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  creationTimestamp: null
  name: cephblockpoolradosnamespaces.ceph.rook.io
spec:
  group: ceph.rook.io
  names:
    kind: CephBlockPoolRadosNamespace
    listKind: CephBlockPoolRadosNamespaceList
    plural: cephblockpoolradosnamespaces
    shortNames:
    - cephbprns
    - cephrns
    singular: cephblockpoolradosnamespace
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .spec.blockPoolName
      name: BlockPool
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: CephBlockPoolRadosNamespace is a part of a CephBlockPool whose
          images are not seen from the rest.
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
            description: RadosNamespaceSpec is the RADOS namespace that the user asks
              for.
            properties:
              blockPoolName:
                description: BlockPoolName names the CephBlockPool.
                type: string
                x-kubernetes-validations:
                - message: 'blockPoolName is immutable: the images are there; put
                    the old value back'
                  rule: self == oldSelf
              clusterID:
                description: ClusterID is what a StorageClass gives as its clusterID
                  to put volumes here; a digest of the names if empty.
                maxLength: 36
                minLength: 1
                pattern: ^[a-zA-Z0-9_-]+$
                type: string
                x-kubernetes-validations:
                - message: 'clusterID is immutable: volumes carry it; put the old
                    value back'
                  rule: self == oldSelf
              mirroring:
                description: Mirroring copies the images to the pool's peers. The
                  pool must be mirrored too.
                properties:
                  mode:
                    description: Mode is pool for all images, image for chosen ones,
                      or empty for none.
                    enum:
                    - ""
                    - pool
                    - image
                    type: string
                  remoteNamespace:
                    description: RemoteNamespace is its counterpart at the peer; one
                      of the same name if not set. Another needs Ceph 20.
                    type: string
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
                required:
                - mode
                type: object
              name:
                description: Name is the name in Ceph; the resource's name if empty.
                  <implicit> stands for the pool itself.
                type: string
                x-kubernetes-validations:
                - message: 'name is immutable: the images are there; put the old value
                    back'
                  rule: self == oldSelf
            required:
            - blockPoolName
            type: object
          status:
            description: RadosNamespaceStatus is what the operator last saw of a RADOS
              namespace.
            properties:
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
                description: Info has the clusterID.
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
status:
  acceptedNames:
    kind: ""
    plural: ""
  conditions: null
  storedVersions: null
