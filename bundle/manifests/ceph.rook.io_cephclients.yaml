apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  creationTimestamp: null
  name: cephclients.ceph.rook.io
spec:
  group: ceph.rook.io
  names:
    kind: CephClient
    listKind: CephClientList
    plural: cephclients
    shortNames:
    - cephcl
    singular: cephclient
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
        description: CephClient is a Ceph user whose key is stored in a Secret. It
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
            description: ClientSpec is the desired state of the Ceph user.
            properties:
              caps:
                additionalProperties:
                  type: string
                description: Caps are the user's capabilities in Ceph's syntax, for
                  each of mon, mgr, osd and mds.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              name:
                description: 'Name is the user''s name in Ceph, without "client.".
                  Default: the resource''s name.'
                type: string
              removeSecret:
                description: RemoveSecret deletes the Secret that contains the key.
                  The user and its key stay valid.
                type: boolean
              secretName:
                description: 'SecretName is the name of the Secret that receives the
                  key. Default: rook-ceph-client-NAME. It is immutable.'
                type: string
                x-kubernetes-validations:
                - message: 'secretName is immutable: applications mount the Secret;
                    restore the old value'
                  rule: self == oldSelf
              security:
                description: ClientSecuritySpec configures the user's cephx key.
                properties:
                  cephx:
                    description: CephxKeySpec selects the cipher of a set of cephx
                      keys, and says when to replace the keys.
                    properties:
                      keyGeneration:
                        description: KeyGeneration is the desired generation of the
                          keys. Increase it to replace the keys.
                        format: int64
                        maximum: 4294967295
                        minimum: 0
                        type: integer
                      keyRotationPolicy:
                        description: KeyRotationPolicy is KeyGeneration to replace
                          the keys whenever keyGeneration increases, or Disabled for
                          never.
                        enum:
                        - ""
                        - Disabled
                        - KeyGeneration
                        type: string
                      keyType:
                        description: KeyType is the cipher of the keys. Changing it
                          replaces the keys, unless keyRotationPolicy is Disabled.
                        enum:
                        - aes
                        - aes256k
                        maxLength: 7
                        minLength: 3
                        type: string
                    type: object
                type: object
            required:
            - caps
            type: object
          status:
            description: ClientStatus is the observed state of the Ceph user.
            properties:
              cephx:
                description: CephxKeyStatus describes a key without revealing it.
                properties:
                  keyCephVersion:
                    description: KeyCephVersion is the Ceph version that was running
                      when the operator first saw the key.
                    type: string
                  keyGeneration:
                    description: KeyGeneration is the key's generation. It is 1 for
                      a key that has never been replaced.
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
              entity:
                description: Entity is the Ceph user that this resource manages, such
                  as client.backup.
                type: string
              firstReady:
                description: FirstReady is the time at which the resource first became
                  Ready.
                format: date-time
                type: string
              info:
                additionalProperties:
                  type: string
                description: Info contains the secretName of the Secret with the user's
                  key.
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
