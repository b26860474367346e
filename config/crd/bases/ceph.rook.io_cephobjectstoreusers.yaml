---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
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
        description: CephObjectStoreUser is a user of a CephObjectStore. The operator
          stores the user's S3 keys in a Secret.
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
            description: ObjectUserSpec is the desired state of the user. The user's
              id is the resource's name.
            properties:
              accountRef:
                description: AccountRef makes the user a member of a CephObjectStoreAccount
                  in this namespace. It is immutable.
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
                - message: accountRef is immutable; restore the old value
                  rule: self == oldSelf
              capabilities:
                description: ObjectUserCaps grants access to the admin API for the
                  whole store. user and bucket are aliases of users and buckets.
                nullable: true
                properties:
                  amz-cache:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  bilog:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  bucket:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  buckets:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  datalog:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  info:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  mdlog:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  metadata:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  oidc-provider:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  ratelimit:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  roles:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  usage:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  user:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  user-policy:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  users:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                  zone:
                    description: AdminAccess is a level of access in the gateway's
                      admin API.
                    enum:
                    - '*'
                    - read
                    - write
                    - read, write
                    type: string
                type: object
              clusterNamespace:
                description: 'ClusterNamespace is the store''s namespace. Default:
                  this namespace. See the store''s allowUsersInNamespaces.'
                type: string
              displayName:
                description: 'DisplayName is the name that S3 shows as the owner.
                  Default: the resource''s name.'
                type: string
              keys:
                description: Keys replaces all of the user's S3 keys with these pairs,
                  at most 32. By default one pair is generated.
                items:
                  description: ObjectUserKey refers to an S3 access key and its secret
                    key, in Secrets in the user's namespace.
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
                description: 'OpMask lists the only operations that the user may perform,
                  whatever a policy grants. Default: all.'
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
                description: ObjectUserQuotas limits all of a user's buckets together.
                nullable: true
                properties:
                  maxBuckets:
                    description: 'MaxBuckets limits the number of buckets. Default:
                      1000. 0 means no limit, and a negative number allows none.'
                    format: int32
                    nullable: true
                    type: integer
                  maxObjects:
                    description: MaxObjects limits the number of objects. A negative
                      number means no limit.
                    format: int64
                    nullable: true
                    type: integer
                  maxSize:
                    anyOf:
                    - type: integer
                    - type: string
                    description: MaxSize limits the total size of the objects, such
                      as 10Gi. A negative size means no limit.
                    nullable: true
                    pattern: ^[+-]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                type: object
              store:
                description: Store is the name of the CephObjectStore. It cannot change
                  once the user exists.
                type: string
            type: object
          status:
            description: ObjectUserStatus is the observed state of the user.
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
                description: Info contains the secretName of the Secret with the user's
                  keys.
                nullable: true
                type: object
              keys:
                description: Keys lists the Secrets that the user's keys were last
                  read from.
                items:
                  description: KeySource identifies one version of a Secret.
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
                  set. Each is reset when it is removed from the spec.
                items:
                  type: string
                type: array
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
