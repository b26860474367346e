apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  creationTimestamp: null
  name: cephbuckettopics.ceph.rook.io
spec:
  group: ceph.rook.io
  names:
    kind: CephBucketTopic
    listKind: CephBucketTopicList
    plural: cephbuckettopics
    shortNames:
    - cephbt
    singular: cephbuckettopic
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
        description: CephBucketTopic is an HTTP server or a message broker to which
          a store sends buckets' events.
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
            description: BucketTopicSpec is the desired state of the topic. The topic's
              name is the resource's name.
            properties:
              endpoint:
                description: TopicEndpoint is where the events go. Set exactly one
                  field.
                properties:
                  amqp:
                    description: AMQPEndpoint is a broker that speaks AMQP 0.9.1.
                      The routing key is the topic's name.
                    properties:
                      ackLevel:
                        default: broker
                        description: 'AckLevel says when an event counts as delivered:
                          once sent, once the broker has it, or once it is routed.'
                        enum:
                        - none
                        - broker
                        - routable
                        - routeable
                        type: string
                      disableVerifySSL:
                        description: DisableVerifySSL accepts any certificate from
                          the endpoint.
                        type: boolean
                      exchange:
                        description: Exchange is the name of a topic exchange that
                          exists in the broker.
                        minLength: 1
                        type: string
                      passwordSecretRef:
                        description: PasswordSecretRef reads the password from a Secret
                          in this namespace. It replaces a password in the URI.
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
                      uri:
                        description: URI is the endpoint's address, with its scheme.
                        minLength: 1
                        type: string
                      userSecretRef:
                        description: UserSecretRef reads the user name from a Secret
                          in this namespace. It replaces a user name in the URI.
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
                    required:
                    - exchange
                    - uri
                    type: object
                  http:
                    description: HTTPEndpoint is a server that receives each event
                      as a POST request.
                    properties:
                      disableVerifySSL:
                        description: DisableVerifySSL accepts any certificate from
                          the endpoint.
                        type: boolean
                      passwordSecretRef:
                        description: PasswordSecretRef reads the password from a Secret
                          in this namespace. It replaces a password in the URI.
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
                      sendCloudEvents:
                        description: SendCloudEvents adds the headers of the CloudEvents
                          specification.
                        type: boolean
                      uri:
                        description: URI is the endpoint's address, with its scheme.
                        minLength: 1
                        type: string
                      userSecretRef:
                        description: UserSecretRef reads the user name from a Secret
                          in this namespace. It replaces a user name in the URI.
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
                    required:
                    - uri
                    type: object
                  kafka:
                    description: KafkaEndpoint is a Kafka broker. The Kafka topic
                      has this topic's name.
                    properties:
                      ackLevel:
                        default: broker
                        description: 'AckLevel says when an event counts as delivered:
                          once sent, or once the broker has it.'
                        enum:
                        - none
                        - broker
                        type: string
                      disableVerifySSL:
                        description: DisableVerifySSL accepts any certificate from
                          the endpoint.
                        type: boolean
                      mechanism:
                        default: PLAIN
                        description: Mechanism is the SASL mechanism.
                        enum:
                        - PLAIN
                        - SCRAM-SHA-512
                        - SCRAM-SHA-256
                        - GSSAPI
                        - OAUTHBEARER
                        type: string
                      passwordSecretRef:
                        description: PasswordSecretRef reads the password from a Secret
                          in this namespace. It replaces a password in the URI.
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
                      uri:
                        description: URI is the endpoint's address, with its scheme.
                        minLength: 1
                        type: string
                      useSSL:
                        description: UseSSL connects with TLS. Ceph sends a password
                          only over TLS.
                        type: boolean
                      userSecretRef:
                        description: UserSecretRef reads the user name from a Secret
                          in this namespace. It replaces a user name in the URI.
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
                    required:
                    - uri
                    type: object
                type: object
              objectStoreName:
                description: ObjectStoreName is the name of the CephObjectStore. It
                  cannot change once the topic exists.
                minLength: 1
                type: string
              objectStoreNamespace:
                description: ObjectStoreNamespace is the namespace of the CephObjectStore.
                  It cannot change once the topic exists.
                minLength: 1
                type: string
              opaqueData:
                description: OpaqueData is a text that the gateways add to every event.
                type: string
              persistent:
                description: Persistent stores each event in Ceph until it is delivered.
                  Otherwise an event is sent once, during the request.
                type: boolean
            required:
            - endpoint
            - objectStoreName
            - objectStoreNamespace
            type: object
          status:
            description: BucketTopicStatus is the observed state of the topic.
            properties:
              ARN:
                description: ARN identifies the topic in a bucket's notification configuration.
                nullable: true
                type: string
              amqpLoginChanged:
                description: AMQPLoginChanged is when the user or password of an AMQP
                  topic last changed, in seconds since 1970.
                format: int64
                type: integer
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
              secrets:
                description: Secrets lists the Secrets that the topic's credentials
                  were last read from.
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
                type: array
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
