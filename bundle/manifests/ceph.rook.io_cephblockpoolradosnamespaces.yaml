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
        description: CephBlockPoolRadosNamespace is a RADOS namespace, which isolates
          a group of images within a CephBlockPool.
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
            description: RadosNamespaceSpec is the desired state of the RADOS namespace.
            properties:
              blockPoolName:
                description: BlockPoolName is the name of the CephBlockPool that contains
                  the RADOS namespace. It is immutable.
                type: string
                x-kubernetes-validations:
                - message: 'blockPoolName is immutable: the images are stored there;
                    restore the old value'
                  rule: self == oldSelf
              clusterID:
                description: 'ClusterID is the clusterID with which a StorageClass
                  creates volumes here. Default: a hash of the names.'
                maxLength: 36
                minLength: 1
                pattern: ^[a-zA-Z0-9_-]+$
                type: string
                x-kubernetes-validations:
                - message: 'clusterID is immutable: existing volumes refer to it;
                    restore the old value'
                  rule: self == oldSelf
              mirroring:
                description: Mirroring mirrors the images to the pool's peers. Mirroring
                  must also be enabled on the pool.
                properties:
                  mode:
                    description: Mode is pool to mirror all images, image to mirror
                      selected images, or empty to mirror none.
                    enum:
                    - ""
                    - pool
                    - image
                    type: string
                  remoteNamespace:
                    description: 'RemoteNamespace is the RADOS namespace at the peer.
                      Default: the same name. A different name needs Ceph 20.'
                    type: string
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
                required:
                - mode
                type: object
              name:
                description: 'Name is the name in Ceph. Default: the resource''s name.
                  <implicit> selects the pool''s unnamed namespace.'
                type: string
                x-kubernetes-validations:
                - message: 'name is immutable: the images are stored there; restore
                    the old value'
                  rule: self == oldSelf
            required:
            - blockPoolName
            type: object
          status:
            description: RadosNamespaceStatus is the observed state of the RADOS namespace.
            properties:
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
                description: Info contains the clusterID to use in a StorageClass.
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
