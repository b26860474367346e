apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  creationTimestamp: null
  name: cephfilesystemsubvolumegroups.ceph.rook.io
spec:
  group: ceph.rook.io
  names:
    kind: CephFilesystemSubVolumeGroup
    listKind: CephFilesystemSubVolumeGroupList
    plural: cephfilesystemsubvolumegroups
    shortNames:
    - cephfssvg
    - cephsvg
    singular: cephfilesystemsubvolumegroup
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .spec.filesystemName
      name: Filesystem
      type: string
    - jsonPath: .spec.quota
      name: Quota
      type: string
    - jsonPath: .status.info.pinning
      name: Pinning
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: CephFilesystemSubVolumeGroup is a directory in a CephFilesystem
          that contains volumes.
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
            description: SubVolumeGroupSpec is the desired state of the subvolume
              group.
            properties:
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
              csiMetadataRadosNamespace:
                description: CSIMetadataRadosNamespace is the RADOS namespace of the
                  metadata pool where the CSI driver records the volumes.
                maxLength: 1024
                minLength: 1
                type: string
                x-kubernetes-validations:
                - message: 'csiMetadataRadosNamespace is immutable: the CSI driver
                    stores its records there; restore the old value'
                  rule: self == oldSelf
              dataPoolName:
                description: 'DataPoolName is the pool for new volumes, by its name
                  in Ceph. Default: the filesystem''s first data pool.'
                type: string
              filesystemName:
                description: FilesystemName is the name of the CephFilesystem that
                  contains the group. It is immutable.
                type: string
                x-kubernetes-validations:
                - message: 'filesystemName is immutable: the volumes are stored there;
                    restore the old value'
                  rule: self == oldSelf
              name:
                description: 'Name is the group''s name in Ceph. Default: the resource''s
                  name. It is immutable.'
                type: string
                x-kubernetes-validations:
                - message: 'name is immutable: the volumes are stored there; restore
                    the old value'
                  rule: self == oldSelf
              pinning:
                description: 'Pinning assigns the group''s directories to active MDS
                  ranks. Set at most one field. Default: distributed: 1.'
                properties:
                  distributed:
                    description: Distributed, set to 1, spreads the group's volumes
                      over the MDS ranks.
                    format: int32
                    maximum: 1
                    minimum: 0
                    nullable: true
                    type: integer
                  export:
                    description: Export is the MDS rank that serves the whole group,
                      or -1 to pin the group to no rank.
                    format: int32
                    maximum: 256
                    minimum: -1
                    nullable: true
                    type: integer
                  random:
                    description: Random is the fraction of directories that are each
                      pinned to a random MDS rank.
                    maximum: 1
                    minimum: 0
                    nullable: true
                    type: number
                type: object
              quota:
                anyOf:
                - type: integer
                - type: string
                description: 'Quota limits the total size of the group''s volumes,
                  such as 10Gi. Default: no limit.'
                pattern: ^[+-]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                x-kubernetes-int-or-string: true
            required:
            - filesystemName
            type: object
          status:
            description: SubVolumeGroupStatus is the observed state of the subvolume
              group.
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
                description: Info contains the clusterID, and the pinning, quota and
                  dataPool that the operator has set.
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
