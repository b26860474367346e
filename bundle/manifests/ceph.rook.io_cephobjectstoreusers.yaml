apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  creationTimestamp: null
  name: cephobjectstoreusers.ceph.rook.io
spec:
  group: ceph.rook.io
  names:
    kind: CephObjectStoreUser
    listKind: CephObjectStoreUserList
    plural: cephobjectstoreusers
    shortNames:
    - rcou
    - objectuser
    - cephosu
    singular: cephobjectstoreuser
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
        description: CephObjectStoreUser is a user of a CephObjectStore, with its
          S3 keys in a Secret.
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
            description: ObjectUserSpec is the user that is asked for. Its id is the
              resource's name.
            properties:
              accountRef:
                description: AccountRef makes the user a member of an account.
                properties:
                  name:
                    maxLength: 2048
                    minLength: 1
                    pattern: ^[a-zA-Z0-9 ._-]+$
                    type: string
                required:
                - name
                type: object
                x-kubernetes-validations:
                - message: accountRef is immutable; put the old value back
                  rule: self == oldSelf
              capabilities:
                description: ObjectUserCaps are rights in the admin API, over the
                  whole store. User and bucket are older names for users and buckets.
                nullable: true
                properties:
                  amz-cache:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  bilog:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  bucket:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  buckets:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  datalog:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  info:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  mdlog:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  metadata:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  oidc-provider:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  ratelimit:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  roles:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  usage:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  user:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  user-policy:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  users:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  zone:
                    description: AdminAccess is a right in the admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                type: object
              clusterNamespace:
                description: ClusterNamespace is the store's namespace, if that is
                  not this one. The store must allow it.
                type: string
              displayName:
                description: DisplayName is what S3 shows as the owner; the resource's
                  name if empty.
                type: string
              keys:
                description: Keys replaces all of the user's S3 keys with these. One
                  pair is generated if there are none.
                items:
                  description: ObjectUserKey is a pair of keys in Secrets of the user's
                    namespace.
                  properties:
                    accessKeyRef:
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
                    secretKeyRef:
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
                  type: object
                type: array
              opMask:
                description: OpMask lists what the user may do at all, whatever a
                  policy grants; everything if not set.
                items:
                  description: ObjectOperation is a class of requests.
                  enum:
                  - read
                  - write
                  - delete
                  type: string
                maxItems: 3
                minItems: 0
                type: array
              quotas:
                description: ObjectUserQuotas limit all of a user's buckets together.
                nullable: true
                properties:
                  maxBuckets:
                    description: MaxBuckets is 1000 if not set. 0 is no limit, and
                      a negative number allows none.
                    format: int32
                    nullable: true
                    type: integer
                  maxObjects:
                    description: MaxObjects is the most objects. A negative number
                      is no limit.
                    format: int64
                    nullable: true
                    type: integer
                  maxSize:
                    anyOf:
                    - type: integer
                    - type: string
                    description: MaxSize is the most data, such as 10Gi. A negative
                      size is no limit.
                    nullable: true
                    pattern: ^[+-]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                type: object
              store:
                description: Store names the CephObjectStore.
                type: string
            type: object
          status:
            description: ObjectUserStatus is what the operator last saw of a user.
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
                description: Info has the secretName.
                nullable: true
                type: object
              keys:
                description: Keys lists the Secrets that the user's keys were last
                  read from.
                items:
                  description: KeySource is one version of a Secret.
                  properties:
                    name:
                      type: string
                    namespace:
                      type: string
                    resourceVersion:
                      type: string
                    uid:
                      type: string
                  type: object
                nullable: true
                type: array
              managed:
                description: Managed lists the optional settings that the spec has
                  had, and that are undone when they leave it.
                items:
                  type: string
                type: array
              message:
                description: Message repeats the message of the Ready condition.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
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
