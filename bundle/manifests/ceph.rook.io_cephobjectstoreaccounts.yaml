apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  creationTimestamp: null
  name: cephobjectstoreaccounts.ceph.rook.io
spec:
  group: ceph.rook.io
  names:
    kind: CephObjectStoreAccount
    listKind: CephObjectStoreAccountList
    plural: cephobjectstoreaccounts
    singular: cephobjectstoreaccount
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
        description: CephObjectStoreAccount is an account in a CephObjectStore. The
          account owns the buckets that its users create.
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
            description: ObjectAccountSpec is the desired state of the account.
            properties:
              accountID:
                description: AccountID is RGW followed by 17 digits. It is immutable.
                  By default the operator generates the id.
                maxLength: 20
                minLength: 20
                pattern: ^RGW\d{17}$
                type: string
                x-kubernetes-validations:
                - message: accountID is immutable; restore the old value
                  rule: self == oldSelf
              name:
                description: 'Name is the account''s name, which must be unique in
                  the store. Default: the resource''s name.'
                maxLength: 2048
                minLength: 1
                pattern: ^[a-zA-Z0-9 ._-]+$
                type: string
              rootUser:
                description: AccountRootUser configures the user that has every right
                  in the account.
                nullable: true
                properties:
                  displayName:
                    description: 'DisplayName is the root user''s name in IAM. Default:
                      root- and the resource''s name.'
                    maxLength: 64
                    minLength: 1
                    pattern: ^[\w+=,.@-]+$
                    type: string
                  skipCreate:
                    description: SkipCreate creates no root user, and removes the
                      root user that the operator has created.
                    type: boolean
                type: object
              store:
                description: Store is the name of a CephObjectStore in this namespace.
                  It is immutable.
                maxLength: 253
                minLength: 1
                type: string
                x-kubernetes-validations:
                - message: store is immutable; restore the old value, and create a
                    second account
                  rule: self == oldSelf
            required:
            - store
            type: object
          status:
            description: ObjectAccountStatus is the observed state of the account.
            properties:
              accountID:
                description: AccountID is the account's id in the store.
                type: string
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
              rootAccountSecretName:
                description: RootAccountSecretName is the name of the Secret with
                  the root user's keys.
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
