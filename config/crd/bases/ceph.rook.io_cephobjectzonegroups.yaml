---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: cephobjectzonegroups.ceph.rook.io
spec:
  group: ceph.rook.io
  names:
    kind: CephObjectZoneGroup
    listKind: CephObjectZoneGroupList
    plural: cephobjectzonegroups
    shortNames:
    - cephozg
    singular: cephobjectzonegroup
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
        description: CephObjectZoneGroup is a set of zones that copy their objects
          to each other.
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
            description: ObjectZoneGroupSpec is the desired state of the zone group.
            properties:
              realm:
                description: Realm is the name of a CephObjectRealm in this namespace.
                  It cannot change once the zone group is Ready.
                type: string
            required:
            - realm
            type: object
          status:
            description: Status is the part of the status that every kind has.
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
