apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  creationTimestamp: null
  name: cephclusters.ceph.rook.io
spec:
  group: ceph.rook.io
  names:
    kind: CephCluster
    listKind: CephClusterList
    plural: cephclusters
    shortNames:
    - ceph
    singular: cephcluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.dataDirHostPath
      name: DataDirHostPath
      type: string
    - jsonPath: .spec.mon.count
      name: MonCount
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.message
      name: Message
      type: string
    - jsonPath: .status.ceph.health
      name: Health
      type: string
    - jsonPath: .spec.external.enable
      name: External
      type: boolean
    - jsonPath: .status.ceph.fsid
      name: FSID
      type: string
    name: v1
    schema:
      openAPIV3Schema:
        description: CephCluster is a Ceph cluster with its mons, mgrs and OSDs. A
          namespace can have only one CephCluster.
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
            description: ClusterSpec is the desired state of the cluster.
            properties:
              annotations:
                additionalProperties:
                  additionalProperties:
                    type: string
                  type: object
                description: Annotations are added to each component's workloads and
                  pods.
                nullable: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              backup:
                description: BackupSpec uploads the encrypted file of `kubectl rookery
                  backup` to S3 on a schedule.
                nullable: true
                properties:
                  recipients:
                    description: Recipients are age public keys, which start with
                      age1. The private key of any recipient decrypts the file.
                    items:
                      type: string
                    type: array
                  s3:
                    description: BackupS3Spec names the bucket for the backups. The
                      bucket should not be in this Ceph cluster.
                    properties:
                      bucket:
                        description: Bucket must exist. The operator deletes no backup,
                          so give the bucket a lifecycle rule.
                        type: string
                      caBundleSecretName:
                        description: |-
                          CABundleSecretName names a Secret in this namespace whose key ca.crt has the certificates to trust for the
                          endpoint. Default: the system's certificates.
                        type: string
                      endpoint:
                        description: Endpoint is the URL of the S3 server, without
                          the bucket.
                        type: string
                      prefix:
                        description: Prefix starts the name of each object, such as
                          "rookery/".
                        type: string
                      region:
                        description: 'Region is the region for which requests are
                          signed. Default: us-east-1.'
                        type: string
                      secretName:
                        description: SecretName names a Secret in this namespace with
                          the keys AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
                        type: string
                    required:
                    - bucket
                    - endpoint
                    - secretName
                    type: object
                  schedule:
                    description: Schedule says when to back up, in cron syntax and
                      in UTC. The first backup runs at once.
                    type: string
                required:
                - recipients
                - s3
                - schedule
                type: object
              cephConfig:
                additionalProperties:
                  additionalProperties:
                    type: string
                  type: object
                description: |-
                  CephConfig sets options in Ceph's configuration database. The keys are a section (global, osd, osd.3, osd/class:ssd)
                  and then an option's name. A change restarts no daemon.
                nullable: true
                type: object
              cephConfigFromSecret:
                additionalProperties:
                  additionalProperties:
                    description: SecretKeySelector selects a key of a Secret.
                    properties:
                      key:
                        description: The key of the secret to select from.  Must be
                          a valid secret key.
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
                        description: Specify whether the Secret or its key must be
                          defined
                        type: boolean
                    required:
                    - key
                    type: object
                    x-kubernetes-map-type: atomic
                  type: object
                description: |-
                  CephConfigFromSecret is like cephConfig, but reads each value from a Secret in this namespace. If both set an
                  option, cephConfig takes precedence.
                nullable: true
                type: object
              cephVersion:
                description: CephVersion selects the Ceph image that every daemon
                  runs.
                nullable: true
                properties:
                  allowUnsupported:
                    description: AllowUnsupported accepts Ceph releases other than
                      18.2, 19.2 and 20.2.
                    type: boolean
                  image:
                    description: Image is a Ceph container image. Use a full version
                      such as v20.2.4, so that all nodes run the same build.
                    type: string
                  imagePullPolicy:
                    description: 'ImagePullPolicy applies to every pod that runs the
                      image. Default: Kubernetes'' default for the tag.'
                    enum:
                    - IfNotPresent
                    - Always
                    - Never
                    - ""
                    type: string
                type: object
              cleanupPolicy:
                description: CleanupPolicySpec says whether deleting the CephCluster
                  destroys its data. By default the data is kept.
                nullable: true
                properties:
                  allowUninstallWithVolumes:
                    description: AllowUninstallWithVolumes lets the CephCluster be
                      deleted while PersistentVolumes still use it.
                    type: boolean
                  confirmation:
                    description: Confirmation, set to yes-really-destroy-data, wipes
                      the disks and mon stores when the CephCluster is deleted.
                    nullable: true
                    pattern: ^$|^yes-really-destroy-data$
                    type: string
                  deleteDataDirOnHosts:
                    description: DeleteDataDirOnHosts is from an older release of
                      Rook, and has no effect.
                    nullable: true
                    type: string
                  sanitizeDisks:
                    description: SanitizeDisksSpec says how thoroughly disks are wiped.
                    nullable: true
                    properties:
                      dataSource:
                        description: 'DataSource is what the disks are overwritten
                          with: zero (the default) or random.'
                        enum:
                        - zero
                        - random
                        type: string
                      iteration:
                        description: 'Iteration is how many times the disks are overwritten.
                          Default: 1.'
                        format: int64
                        type: integer
                      method:
                        description: Method is quick (the default) to overwrite only
                          Ceph's metadata, or complete to overwrite every byte.
                        enum:
                        - complete
                        - quick
                        type: string
                    type: object
                  wipeDevicesFromOtherClusters:
                    description: WipeDevicesFromOtherClusters reuses disks that contain
                      OSDs of another Ceph cluster.
                    type: boolean
                type: object
              continueUpgradeAfterChecksEvenIfNotHealthy:
                description: |-
                  ContinueUpgradeAfterChecksEvenIfNotHealthy restarts an OSD that is still not safe to stop after
                  waitTimeoutForHealthyOSDInMinutes.
                type: boolean
              crashCollector:
                description: CrashCollectorSpec configures the pods that send the
                  daemons' crash dumps to the mgr.
                nullable: true
                properties:
                  daysToRetain:
                    description: 'DaysToRetain is how many days Ceph keeps a crash
                      report. Default: Ceph''s own setting.'
                    format: int64
                    type: integer
                  disable:
                    description: Disable runs no crash collector pods.
                    type: boolean
                type: object
              csi:
                description: CSISpec contains this cluster's options for the Ceph
                  CSI drivers.
                properties:
                  cephfs:
                    description: CSICephFSSpec contains mount options for CephFS volumes.
                    nullable: true
                    properties:
                      fuseMountOptions:
                        description: FuseMountOptions are passed to ceph-fuse.
                        type: string
                      kernelMountOptions:
                        description: KernelMountOptions are passed to the kernel client.
                        type: string
                    type: object
                  readAffinity:
                    description: ReadAffinitySpec lets volumes read from the nearest
                      replica.
                    properties:
                      crushLocationLabels:
                        description: 'CrushLocationLabels lists the node labels that
                          give a node''s location. Default: the labels that place
                          OSDs.'
                        items:
                          type: string
                        type: array
                      enabled:
                        type: boolean
                    type: object
                  skipUserCreation:
                    description: SkipUserCreation stops the operator from creating
                      the drivers' Ceph users and Secrets. Create them yourself.
                    type: boolean
                type: object
              dashboard:
                description: DashboardSpec configures the Ceph dashboard, which is
                  Ceph's web interface.
                nullable: true
                properties:
                  enabled:
                    type: boolean
                  port:
                    description: 'Port is the dashboard''s port. Default: 8443 with
                      ssl, and 7000 without.'
                    format: int32
                    maximum: 65535
                    minimum: 0
                    type: integer
                  prometheusEndpoint:
                    description: PrometheusEndpoint is the URL of the Prometheus server
                      from which the dashboard reads the data for its graphs.
                    type: string
                  prometheusEndpointSSLVerify:
                    description: PrometheusEndpointSSLVerify verifies the certificate
                      of prometheusEndpoint.
                    type: boolean
                  ssl:
                    description: SSL serves the dashboard over HTTPS.
                    type: boolean
                  urlPrefix:
                    description: URLPrefix is the URL path under which the dashboard
                      is served, for use behind a proxy.
                    type: string
                type: object
              dataDirHostPath:
                description: |-
                  DataDirHostPath is the directory on each node for mon stores, logs and crash dumps, such as /var/lib/rook. Each
                  cluster needs its own directory. It is immutable.
                pattern: ^/(\S+)
                type: string
                x-kubernetes-validations:
                - message: 'dataDirHostPath is immutable: the mons store their data
                    there; restore the old value'
                  rule: self == oldSelf
              disruptionManagement:
                description: DisruptionManagementSpec keeps node drains from stopping
                  too many daemons at once.
                nullable: true
                properties:
                  machineDisruptionBudgetNamespace:
                    description: MachineDisruptionBudgetNamespace is accepted for
                      old OpenShift manifests, and has no effect.
                    type: string
                  manageMachineDisruptionBudgets:
                    description: ManageMachineDisruptionBudgets is accepted for old
                      OpenShift manifests, and has no effect.
                    type: boolean
                  managePodBudgets:
                    description: ManagePodBudgets creates PodDisruptionBudgets that
                      allow only one failure domain to be drained at a time.
                    type: boolean
                  osdMaintenanceTimeout:
                    description: 'OSDMaintenanceTimeout is how many minutes drained
                      OSDs may be down before Ceph moves their data. Default: 30.'
                    format: int64
                    type: integer
                  pgHealthCheckTimeout:
                    description: PGHealthCheckTimeout has no effect. A drain always
                      waits until the data is safe.
                    format: int64
                    type: integer
                  pgHealthyRegex:
                    description: PGHealthyRegex is a regular expression for the placement
                      group states that count as clean.
                    type: string
                type: object
              driveGroups:
                description: DriveGroups is from an older release of Rook, and has
                  no effect.
                nullable: true
                x-kubernetes-preserve-unknown-fields: true
              external:
                description: ExternalSpec connects to a Ceph cluster that this operator
                  does not run.
                nullable: true
                properties:
                  enable:
                    description: Enable connects to the external cluster, and starts
                      no mon, mgr or OSD.
                    type: boolean
                type: object
                x-kubernetes-preserve-unknown-fields: true
              healthCheck:
                description: HealthCheckSpec configures the operator's health checks
                  and the daemons' probes.
                nullable: true
                properties:
                  daemonHealth:
                    description: DaemonHealthSpec configures the checks that the operator
                      runs periodically.
                    nullable: true
                    properties:
                      mon:
                        description: 'Mon replaces a mon that has been out of quorum
                          for the timeout. Default timeout: 10m. 0 replaces no mon.'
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
                      osd:
                        description: OSD looks for OSDs that are out and can be removed
                          safely.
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
                      status:
                        description: Status copies Ceph's health and capacity into
                          the CephCluster's status.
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
                  livenessProbe:
                    additionalProperties:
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
                              description: Exec specifies a command to execute in
                                the container.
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
                                  description: 'Optional: Host name to connect to,
                                    defaults to the pod IP.'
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
                    description: LivenessProbe adjusts the liveness probe of each
                      daemon type. The keys are mon, mgr and osd.
                    type: object
                  muteHealthWarning:
                    additionalProperties:
                      description: MuteSpec says whether to mute or unmute a Ceph
                        health check.
                      properties:
                        policy:
                          enum:
                          - mute
                          - unmute
                          type: string
                      required:
                      - policy
                      type: object
                    description: MuteHealthWarning mutes or unmutes Ceph health checks.
                      The keys are codes such as MON_DISK_LOW.
                    type: object
                  startupProbe:
                    additionalProperties:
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
                              description: Exec specifies a command to execute in
                                the container.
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
                                  description: 'Optional: Host name to connect to,
                                    defaults to the pod IP.'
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
                    description: StartupProbe adjusts the startup probe of each daemon
                      type. The keys are mon, mgr and osd.
                    type: object
                type: object
              labels:
                additionalProperties:
                  additionalProperties:
                    type: string
                  type: object
                description: Labels are added to each component's workloads and pods.
                  They never override the operator's own labels.
                nullable: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              logCollector:
                description: LogCollectorSpec makes the daemons also log to rotated
                  files under dataDirHostPath.
                nullable: true
                properties:
                  enabled:
                    type: boolean
                  maxLogSize:
                    anyOf:
                    - type: integer
                    - type: string
                    description: 'MaxLogSize rotates a log file early when it reaches
                      this size, such as 500M. Default: no limit.'
                    pattern: ^[+-]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                  periodicity:
                    description: 'Periodicity is how often the log files are rotated.
                      Default: daily.'
                    pattern: ^$|^(hourly|daily|weekly|monthly|1h|24h|1d)$
                    type: string
                type: object
              mgr:
                description: MgrSpec configures the mgrs (Ceph managers).
                nullable: true
                properties:
                  allowMultiplePerNode:
                    description: AllowMultiplePerNode lets mgrs share a node.
                    type: boolean
                  count:
                    description: 'Count is the number of mgrs. Default: 1. One mgr
                      is active and the others are standbys.'
                    format: int32
                    maximum: 5
                    minimum: 0
                    type: integer
                  hostNetwork:
                    description: 'HostNetwork runs the mgrs on the host network if
                      true, or the pod network if false. Default: as in spec.network.'
                    type: boolean
                  modules:
                    description: Modules enables or disables mgr modules. Unlisted
                      modules are not changed. rook and k8sevents are always disabled.
                    items:
                      description: MgrModule is the desired state of one mgr module.
                      properties:
                        enabled:
                          description: Enabled enables the module if true, and disables
                            the module if false or unset.
                          type: boolean
                        name:
                          description: Name is the module's name in `ceph mgr module
                            ls`.
                          type: string
                        settings:
                          description: MgrModuleSettings contains options that apply
                            to particular mgr modules.
                          properties:
                            balancerMode:
                              description: BalancerMode is how the balancer module
                                spreads data over the OSDs. It applies only to the
                                module named balancer.
                              enum:
                              - ""
                              - crush-compat
                              - upmap
                              - read
                              - upmap-read
                              type: string
                          type: object
                      type: object
                    nullable: true
                    type: array
                type: object
              mon:
                description: MonSpec configures the mons (Ceph monitors).
                nullable: true
                properties:
                  allowMultiplePerNode:
                    description: 'AllowMultiplePerNode lets mons share a node. Use
                      it only for tests: losing that node can break the quorum.'
                    type: boolean
                  count:
                    description: 'Count is the number of mons. Default: 3. The cluster
                      works only while more than half of the mons run.'
                    format: int32
                    maximum: 9
                    minimum: 0
                    type: integer
                  externalMonIDs:
                    description: ExternalMonIDs lists members of the quorum that run
                      outside Kubernetes. Count does not include them.
                    items:
                      type: string
                    type: array
                  failureDomainLabel:
                    description: FailureDomainLabel is a node label. Each mon runs
                      on a node with a different value of the label.
                    type: string
                  floatingMon:
                    description: FloatingMonSpec describes a mon that moves between
                      two nodes on a DRBD device.
                    properties:
                      configmapName:
                        description: ConfigMapName names the ConfigMap that describes
                          the DRBD device.
                        maxLength: 253
                        minLength: 1
                        type: string
                      name:
                        description: Name is the mon's one-letter id.
                        maxLength: 1
                        minLength: 1
                        pattern: ^[a-z]$
                        type: string
                    required:
                    - configmapName
                    - name
                    type: object
                  preferredCount:
                    description: PreferredCount is from an older release of Rook,
                      and has no effect.
                    format: int32
                    nullable: true
                    type: integer
                  stretchCluster:
                    description: StretchClusterSpec spreads a cluster over two data
                      sites and a tiebreaker site.
                    properties:
                      failureDomainLabel:
                        description: 'FailureDomainLabel is the node label that names
                          the site. Default: topology.kubernetes.io/zone.'
                        type: string
                      subFailureDomain:
                        description: 'SubFailureDomain is the CRUSH type that separates
                          replicas within a site. Default: host.'
                        type: string
                      zones:
                        description: Zones lists the two data sites and the tiebreaker
                          site.
                        items:
                          description: MonZone is a failure domain for mons.
                          properties:
                            arbiter:
                              description: Arbiter marks the tiebreaker zone of a
                                stretch cluster, which has one mon and no OSD.
                              type: boolean
                            name:
                              description: Name is the value of the failure domain
                                label on the zone's nodes.
                              type: string
                            volumeClaimTemplate:
                              description: VolumeClaimTemplate overrides mon.volumeClaimTemplate
                                in this zone.
                              properties:
                                metadata:
                                  description: ClaimMetadata is the metadata that
                                    a PVC template may set.
                                  properties:
                                    annotations:
                                      additionalProperties:
                                        type: string
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    finalizers:
                                      items:
                                        type: string
                                      type: array
                                    labels:
                                      additionalProperties:
                                        type: string
                                      type: object
                                    name:
                                      type: string
                                    namespace:
                                      type: string
                                  type: object
                                spec:
                                  description: |-
                                    PersistentVolumeClaimSpec describes the common attributes of storage devices
                                    and allows a Source for provider-specific attributes
                                  properties:
                                    accessModes:
                                      description: |-
                                        accessModes contains the desired access modes the volume should have.
                                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    dataSource:
                                      description: |-
                                        dataSource field can be used to specify either:
                                        * An existing VolumeSnapshot object (snapshot.storage.k8s.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup is the group for the resource being referenced.
                                            If APIGroup is not specified, the specified Kind must be in the core API group.
                                            For any other third-party types, APIGroup is required.
                                          type: string
                                        kind:
                                          description: Kind is the type of resource
                                            being referenced
                                          type: string
                                        name:
                                          description: Name is the name of resource
                                            being referenced
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    dataSourceRef:
                                      description: |-
                                        dataSourceRef specifies the object from which to populate the volume with data, if a non-empty
                                        volume is desired. This may be any object from a non-empty API group (non
                                        core object) or a PersistentVolumeClaim object.
                                      properties:
                                        apiGroup:
                                          description: |-
                                            APIGroup is the group for the resource being referenced.
                                            If APIGroup is not specified, the specified Kind must be in the core API group.
                                            For any other third-party types, APIGroup is required.
                                          type: string
                                        kind:
                                          description: Kind is the type of resource
                                            being referenced
                                          type: string
                                        name:
                                          description: Name is the name of resource
                                            being referenced
                                          type: string
                                        namespace:
                                          description: |-
                                            Namespace is the namespace of resource being referenced
                                            Note that when a namespace is specified, a gateway.networking.k8s.
                                          type: string
                                      required:
                                      - kind
                                      - name
                                      type: object
                                    resources:
                                      description: resources represents the minimum
                                        resources the volume should have.
                                      properties:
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
                                    selector:
                                      description: selector is a label query over
                                        volumes to consider for binding.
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
                                    storageClassName:
                                      description: |-
                                        storageClassName is the name of the StorageClass required by the claim.
                                        More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#class-1
                                      type: string
                                    volumeAttributesClassName:
                                      description: volumeAttributesClassName may be
                                        used to set the VolumeAttributesClass used
                                        by this claim.
                                      type: string
                                    volumeMode:
                                      description: |-
                                        volumeMode defines what type of volume is required by the claim.
                                        Value of Filesystem is implied when not included in claim spec.
                                      type: string
                                    volumeName:
                                      description: volumeName is the binding reference
                                        to the PersistentVolume backing this claim.
                                      type: string
                                  type: object
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                          type: object
                        nullable: true
                        type: array
                    type: object
                  volumeClaimTemplate:
                    description: VolumeClaimTemplate stores each mon's data on a PVC
                      instead of under dataDirHostPath.
                    properties:
                      metadata:
                        description: ClaimMetadata is the metadata that a PVC template
                          may set.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          finalizers:
                            items:
                              type: string
                            type: array
                          labels:
                            additionalProperties:
                              type: string
                            type: object
                          name:
                            type: string
                          namespace:
                            type: string
                        type: object
                      spec:
                        description: |-
                          PersistentVolumeClaimSpec describes the common attributes of storage devices
                          and allows a Source for provider-specific attributes
                        properties:
                          accessModes:
                            description: |-
                              accessModes contains the desired access modes the volume should have.
                              More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                            items:
                              type: string
                            type: array
                            x-kubernetes-list-type: atomic
                          dataSource:
                            description: |-
                              dataSource field can be used to specify either:
                              * An existing VolumeSnapshot object (snapshot.storage.k8s.
                            properties:
                              apiGroup:
                                description: |-
                                  APIGroup is the group for the resource being referenced.
                                  If APIGroup is not specified, the specified Kind must be in the core API group.
                                  For any other third-party types, APIGroup is required.
                                type: string
                              kind:
                                description: Kind is the type of resource being referenced
                                type: string
                              name:
                                description: Name is the name of resource being referenced
                                type: string
                            required:
                            - kind
                            - name
                            type: object
                            x-kubernetes-map-type: atomic
                          dataSourceRef:
                            description: |-
                              dataSourceRef specifies the object from which to populate the volume with data, if a non-empty
                              volume is desired. This may be any object from a non-empty API group (non
                              core object) or a PersistentVolumeClaim object.
                            properties:
                              apiGroup:
                                description: |-
                                  APIGroup is the group for the resource being referenced.
                                  If APIGroup is not specified, the specified Kind must be in the core API group.
                                  For any other third-party types, APIGroup is required.
                                type: string
                              kind:
                                description: Kind is the type of resource being referenced
                                type: string
                              name:
                                description: Name is the name of resource being referenced
                                type: string
                              namespace:
                                description: |-
                                  Namespace is the namespace of resource being referenced
                                  Note that when a namespace is specified, a gateway.networking.k8s.
                                type: string
                            required:
                            - kind
                            - name
                            type: object
                          resources:
                            description: resources represents the minimum resources
                              the volume should have.
                            properties:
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
                          selector:
                            description: selector is a label query over volumes to
                              consider for binding.
                            properties:
                              matchExpressions:
                                description: matchExpressions is a list of label selector
                                  requirements. The requirements are ANDed.
                                items:
                                  description: |-
                                    A label selector requirement is a selector that contains values, a key, and an operator that
                                    relates the key and values.
                                  properties:
                                    key:
                                      description: key is the label key that the selector
                                        applies to.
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
                                description: matchLabels is a map of {key,value} pairs.
                                type: object
                            type: object
                            x-kubernetes-map-type: atomic
                          storageClassName:
                            description: |-
                              storageClassName is the name of the StorageClass required by the claim.
                              More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#class-1
                            type: string
                          volumeAttributesClassName:
                            description: volumeAttributesClassName may be used to
                              set the VolumeAttributesClass used by this claim.
                            type: string
                          volumeMode:
                            description: |-
                              volumeMode defines what type of volume is required by the claim.
                              Value of Filesystem is implied when not included in claim spec.
                            type: string
                          volumeName:
                            description: volumeName is the binding reference to the
                              PersistentVolume backing this claim.
                            type: string
                        type: object
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  zones:
                    description: Zones lists the values of the failure domain label
                      where mons may run. Each zone gets at most one mon.
                    items:
                      description: MonZone is a failure domain for mons.
                      properties:
                        arbiter:
                          description: Arbiter marks the tiebreaker zone of a stretch
                            cluster, which has one mon and no OSD.
                          type: boolean
                        name:
                          description: Name is the value of the failure domain label
                            on the zone's nodes.
                          type: string
                        volumeClaimTemplate:
                          description: VolumeClaimTemplate overrides mon.volumeClaimTemplate
                            in this zone.
                          properties:
                            metadata:
                              description: ClaimMetadata is the metadata that a PVC
                                template may set.
                              properties:
                                annotations:
                                  additionalProperties:
                                    type: string
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                finalizers:
                                  items:
                                    type: string
                                  type: array
                                labels:
                                  additionalProperties:
                                    type: string
                                  type: object
                                name:
                                  type: string
                                namespace:
                                  type: string
                              type: object
                            spec:
                              description: |-
                                PersistentVolumeClaimSpec describes the common attributes of storage devices
                                and allows a Source for provider-specific attributes
                              properties:
                                accessModes:
                                  description: |-
                                    accessModes contains the desired access modes the volume should have.
                                    More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                dataSource:
                                  description: |-
                                    dataSource field can be used to specify either:
                                    * An existing VolumeSnapshot object (snapshot.storage.k8s.
                                  properties:
                                    apiGroup:
                                      description: |-
                                        APIGroup is the group for the resource being referenced.
                                        If APIGroup is not specified, the specified Kind must be in the core API group.
                                        For any other third-party types, APIGroup is required.
                                      type: string
                                    kind:
                                      description: Kind is the type of resource being
                                        referenced
                                      type: string
                                    name:
                                      description: Name is the name of resource being
                                        referenced
                                      type: string
                                  required:
                                  - kind
                                  - name
                                  type: object
                                  x-kubernetes-map-type: atomic
                                dataSourceRef:
                                  description: |-
                                    dataSourceRef specifies the object from which to populate the volume with data, if a non-empty
                                    volume is desired. This may be any object from a non-empty API group (non
                                    core object) or a PersistentVolumeClaim object.
                                  properties:
                                    apiGroup:
                                      description: |-
                                        APIGroup is the group for the resource being referenced.
                                        If APIGroup is not specified, the specified Kind must be in the core API group.
                                        For any other third-party types, APIGroup is required.
                                      type: string
                                    kind:
                                      description: Kind is the type of resource being
                                        referenced
                                      type: string
                                    name:
                                      description: Name is the name of resource being
                                        referenced
                                      type: string
                                    namespace:
                                      description: |-
                                        Namespace is the namespace of resource being referenced
                                        Note that when a namespace is specified, a gateway.networking.k8s.
                                      type: string
                                  required:
                                  - kind
                                  - name
                                  type: object
                                resources:
                                  description: resources represents the minimum resources
                                    the volume should have.
                                  properties:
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
                                selector:
                                  description: selector is a label query over volumes
                                    to consider for binding.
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
                                storageClassName:
                                  description: |-
                                    storageClassName is the name of the StorageClass required by the claim.
                                    More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#class-1
                                  type: string
                                volumeAttributesClassName:
                                  description: volumeAttributesClassName may be used
                                    to set the VolumeAttributesClass used by this
                                    claim.
                                  type: string
                                volumeMode:
                                  description: |-
                                    volumeMode defines what type of volume is required by the claim.
                                    Value of Filesystem is implied when not included in claim spec.
                                  type: string
                                volumeName:
                                  description: volumeName is the binding reference
                                    to the PersistentVolume backing this claim.
                                  type: string
                              type: object
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                    type: array
                type: object
              monitoring:
                description: MonitoringSpec configures Ceph's Prometheus metrics.
                nullable: true
                properties:
                  enabled:
                    description: Enabled creates ServiceMonitors for the mgr and ceph-exporter,
                      once the ServiceMonitor CRD is installed.
                    type: boolean
                  exporter:
                    description: ExporterSpec configures ceph-exporter, which serves
                      the performance counters of the daemons on each node.
                    properties:
                      hostNetwork:
                        description: 'HostNetwork runs ceph-exporter on the host network
                          if true, or the pod network if false. Default: as the cluster.'
                        nullable: true
                        type: boolean
                      perfCountersPrioLimit:
                        default: 5
                        description: PerfCountersPrioLimit is the lowest priority
                          that a counter must have to be served.
                        format: int64
                        type: integer
                      port:
                        format: int32
                        maximum: 65535
                        minimum: 1
                        type: integer
                      statsPeriodSeconds:
                        default: 5
                        description: StatsPeriodSeconds is how often ceph-exporter
                          reads the counters, in seconds.
                        format: int64
                        type: integer
                    type: object
                  externalMgrEndpoints:
                    description: ExternalMgrEndpoints lists the mgrs of an external
                      cluster. The active mgr is found without this list.
                    items:
                      description: MgrEndpoint is the address of a mgr outside Kubernetes.
                      properties:
                        hostname:
                          type: string
                        ip:
                          type: string
                        nodeName:
                          type: string
                        targetRef:
                          description: ObjectReference contains enough information
                            to let you inspect or modify the referred object.
                          properties:
                            apiVersion:
                              description: API version of the referent.
                              type: string
                            fieldPath:
                              description: |-
                                If referring to a piece of an object instead of an entire object, this string
                                should contain a valid JSON/Go field access statement, such as desiredState.manifest.containers[2].
                              type: string
                            kind:
                              description: |-
                                Kind of the referent.
                                More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
                              type: string
                            name:
                              description: |-
                                Name of the referent.
                                More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#names
                              type: string
                            namespace:
                              description: |-
                                Namespace of the referent.
                                More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/namespaces/
                              type: string
                            resourceVersion:
                              description: |-
                                Specific resourceVersion to which this reference is made, if any.
                                More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#concurrency-control-and-consistency
                              type: string
                            uid:
                              description: |-
                                UID of the referent.
                                More info: https://kubernetes.io/docs/concepts/overview/working-with-objects/names/#uids
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                      required:
                      - ip
                      type: object
                    nullable: true
                    type: array
                  externalMgrPrometheusPort:
                    description: 'ExternalMgrPrometheusPort is the port on which the
                      external mgrs serve metrics. Default: 9283.'
                    format: int32
                    maximum: 65535
                    minimum: 0
                    type: integer
                  interval:
                    description: Interval is how often the mgr collects metrics, such
                      as 15s.
                    type: string
                  metricsDisabled:
                    description: MetricsDisabled disables the mgr's prometheus module
                      and ceph-exporter.
                    type: boolean
                  port:
                    description: 'Port is the port on which the mgr serves metrics.
                      Default: 9283.'
                    format: int32
                    maximum: 65535
                    minimum: 0
                    type: integer
                  rulesNamespace:
                    description: RulesNamespace is from an older release of Rook,
                      and has no effect.
                    nullable: true
                    type: string
                type: object
              network:
                description: NetworkSpec configures how daemons and clients reach
                  each other.
                nullable: true
                properties:
                  addressRanges:
                    description: AddressRanges selects the addresses that the daemons
                      bind to on the host network or on a Multus network.
                    nullable: true
                    properties:
                      cluster:
                        description: Cluster lists the address ranges for replication
                          between OSDs.
                        items:
                          description: CIDR is an address range, such as 192.0.2.0/24.
                          pattern: ^[0-9a-fA-F:.]{2,}\/[0-9]{1,3}$
                          type: string
                        type: array
                      public:
                        description: Public lists the address ranges for client traffic.
                        items:
                          description: CIDR is an address range, such as 192.0.2.0/24.
                          pattern: ^[0-9a-fA-F:.]{2,}\/[0-9]{1,3}$
                          type: string
                        type: array
                    type: object
                  connections:
                    description: ConnectionsSpec configures msgr, which is Ceph's
                      network protocol.
                    nullable: true
                    properties:
                      compression:
                        description: Compression compresses the traffic between OSDs.
                          It implies requireMsgr2.
                        nullable: true
                        properties:
                          enabled:
                            type: boolean
                        type: object
                      encryption:
                        description: Encryption encrypts every connection, and refuses
                          clients that do not encrypt. It implies requireMsgr2.
                        nullable: true
                        properties:
                          enabled:
                            type: boolean
                        type: object
                      requireMsgr2:
                        description: RequireMsgr2 disables version 1 of the protocol.
                          Kernel clients then need Linux 5.11 or later.
                        type: boolean
                    type: object
                  dualStack:
                    description: DualStack binds the daemons to both IPv4 and IPv6,
                      except the mons. Kernel clients cannot use such OSDs.
                    type: boolean
                  hostNetwork:
                    description: 'HostNetwork is an older way to write provider: host.'
                    type: boolean
                  ipFamily:
                    description: 'IPFamily is the IP family that the daemons bind
                      to. Default: IPv4. It cannot change once there are mons.'
                    enum:
                    - IPv4
                    - IPv6
                    nullable: true
                    type: string
                  multiClusterService:
                    description: MultiClusterServiceSpec gives mons and OSDs addresses
                      that other Kubernetes clusters can reach.
                    properties:
                      clusterID:
                        description: ClusterID is the name by which the other Kubernetes
                          clusters know this cluster.
                        type: string
                      enabled:
                        type: boolean
                    type: object
                  ports:
                    description: Ports is from an older release of Rook, and has no
                      effect.
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                  provider:
                    description: Provider is empty for the pod network, host for the
                      host network, or multus for the networks in selectors.
                    enum:
                    - ""
                    - host
                    - multus
                    nullable: true
                    type: string
                  selectors:
                    additionalProperties:
                      type: string
                    description: Selectors names a NetworkAttachmentDefinition for
                      the key public, cluster or both, as NAMESPACE/NAME.
                    nullable: true
                    type: object
                type: object
                x-kubernetes-preserve-unknown-fields: true
              placement:
                additionalProperties:
                  description: Placement controls which nodes the pods run on. Each
                    field has the same meaning as in a pod spec.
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
                                description: Weight associated with matching the corresponding
                                  nodeSelectorTerm, in the range 1-100.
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
                      description: Pod affinity is a group of inter pod affinity scheduling
                        rules.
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
                                        description: matchExpressions is a list of
                                          label selector requirements. The requirements
                                          are ANDed.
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
                                        description: matchExpressions is a list of
                                          label selector requirements. The requirements
                                          are ANDed.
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
                                        description: matchExpressions is a list of
                                          label selector requirements. The requirements
                                          are ANDed.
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
                                        description: matchExpressions is a list of
                                          label selector requirements. The requirements
                                          are ANDed.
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
                                description: matchExpressions is a list of label selector
                                  requirements. The requirements are ANDed.
                                items:
                                  description: |-
                                    A label selector requirement is a selector that contains values, a key, and an operator that
                                    relates the key and values.
                                  properties:
                                    key:
                                      description: key is the label key that the selector
                                        applies to.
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
                                description: matchLabels is a map of {key,value} pairs.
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
                description: |-
                  Placement controls where the pods of each component (all, mon, mgr, osd and so on) run. A component's field
                  overrides the same field of "all", but tolerations are combined.
                nullable: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              priorityClassNames:
                additionalProperties:
                  type: string
                description: PriorityClassNames sets the PriorityClass of each component's
                  pods.
                nullable: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              rbdMirroring:
                description: RBDMirroring is accepted for older manifests. Use a CephRBDMirror
                  instead.
                nullable: true
                properties:
                  workers:
                    description: Workers is the number of rbd-mirror daemons.
                    format: int32
                    maximum: 100
                    minimum: 0
                    type: integer
                type: object
              removeOSDsIfOutAndSafeToRemove:
                description: |-
                  RemoveOSDsIfOutAndSafeToRemove deletes the Deployment of an OSD that is down, out and safe to destroy. The OSD is
                  not purged from Ceph.
                type: boolean
              resources:
                additionalProperties:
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
                description: Resources sets each component's requests and limits.
                  The key osd-CLASS applies to the OSDs of one device class.
                nullable: true
                type: object
                x-kubernetes-preserve-unknown-fields: true
              security:
                description: ClusterSecuritySpec configures the keys for disk encryption
                  and for authentication.
                nullable: true
                properties:
                  cephx:
                    description: ClusterCephxSpec configures the cephx authentication
                      keys of the daemons, the mirroring peers and the CSI drivers.
                    properties:
                      allowedCiphers:
                        description: AllowedCiphers lists the key types that may authenticate.
                          By default a type is allowed once a key asks for it.
                        items:
                          description: KeyType is the cipher of a cephx key.
                          enum:
                          - aes
                          - aes256k
                          maxLength: 7
                          minLength: 3
                          type: string
                        maxItems: 2
                        minItems: 1
                        type: array
                      csi:
                        description: CSICephxSpec configures the CSI drivers' cephx
                          keys. Mounted volumes keep using the old keys after a rotation.
                        properties:
                          keepPriorKeyCountMax:
                            description: |-
                              KeepPriorKeyCountMax is how many older sets of keys always stay valid. Any other old set is revoked once no mounted
                              volume can be using it.
                            format: int32
                            maximum: 10
                            minimum: 0
                            type: integer
                          keyGeneration:
                            description: KeyGeneration is the desired generation of
                              the keys. Increase it to replace the keys.
                            format: int64
                            maximum: 4294967295
                            minimum: 0
                            type: integer
                          keyRotationPolicy:
                            description: KeyRotationPolicy is KeyGeneration to replace
                              the keys whenever keyGeneration increases, or Disabled
                              for never.
                            enum:
                            - ""
                            - Disabled
                            - KeyGeneration
                            type: string
                          keyType:
                            description: KeyType is the cipher of the keys. Changing
                              it replaces the keys, unless keyRotationPolicy is Disabled.
                            enum:
                            - aes
                            - aes256k
                            maxLength: 7
                            minLength: 3
                            type: string
                        type: object
                      daemon:
                        description: CephxKeySpec selects the cipher of a set of cephx
                          keys, and says when to replace the keys.
                        properties:
                          keyGeneration:
                            description: KeyGeneration is the desired generation of
                              the keys. Increase it to replace the keys.
                            format: int64
                            maximum: 4294967295
                            minimum: 0
                            type: integer
                          keyRotationPolicy:
                            description: KeyRotationPolicy is KeyGeneration to replace
                              the keys whenever keyGeneration increases, or Disabled
                              for never.
                            enum:
                            - ""
                            - Disabled
                            - KeyGeneration
                            type: string
                          keyType:
                            description: KeyType is the cipher of the keys. Changing
                              it replaces the keys, unless keyRotationPolicy is Disabled.
                            enum:
                            - aes
                            - aes256k
                            maxLength: 7
                            minLength: 3
                            type: string
                        type: object
                      rbdMirrorPeer:
                        description: CephxKeySpec selects the cipher of a set of cephx
                          keys, and says when to replace the keys.
                        properties:
                          keyGeneration:
                            description: KeyGeneration is the desired generation of
                              the keys. Increase it to replace the keys.
                            format: int64
                            maximum: 4294967295
                            minimum: 0
                            type: integer
                          keyRotationPolicy:
                            description: KeyRotationPolicy is KeyGeneration to replace
                              the keys whenever keyGeneration increases, or Disabled
                              for never.
                            enum:
                            - ""
                            - Disabled
                            - KeyGeneration
                            type: string
                          keyType:
                            description: KeyType is the cipher of the keys. Changing
                              it replaces the keys, unless keyRotationPolicy is Disabled.
                            enum:
                            - aes
                            - aes256k
                            maxLength: 7
                            minLength: 3
                            type: string
                        type: object
                    type: object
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
                    description: KMSSpec stores encryption keys in a key management
                      service (KMS).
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
                type: object
              skipUpgradeChecks:
                description: |-
                  SkipUpgradeChecks restarts daemons without checking Ceph's health, the disruption budgets or ok-to-stop. A mon still
                  restarts only when it is ok to stop.
                type: boolean
              storage:
                description: StorageSpec selects the nodes, disks and PVCs for OSDs.
                nullable: true
                properties:
                  allowDeviceClassUpdate:
                    description: AllowDeviceClassUpdate lets an edit change the device
                      class of an existing OSD. Ceph then moves data.
                    type: boolean
                  allowOsdCrushWeightUpdate:
                    description: AllowOsdCrushWeightUpdate raises an OSD's CRUSH weight
                      when its PVC grows. Ceph then moves data to the OSD.
                    type: boolean
                  backfillFullRatio:
                    description: BackfillFullRatio is the used fraction of an OSD
                      at which Ceph stops moving data to it. Ceph's default is 0.9.
                    maximum: 1
                    minimum: 0
                    nullable: true
                    type: number
                  config:
                    additionalProperties:
                      type: string
                    description: Config contains OSD settings for all nodes, such
                      as deviceClass and crushRoot.
                    nullable: true
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                  deviceFilter:
                    description: DeviceFilter selects disks by a regular expression
                      for their kernel names, such as ^sd[b-d]$.
                    type: string
                  devicePathFilter:
                    description: DevicePathFilter selects disks by a regular expression
                      for their paths or their links under /dev/disk.
                    type: string
                  devices:
                    description: Devices lists disks or partitions by name.
                    items:
                      description: Device names one disk or partition.
                      properties:
                        config:
                          additionalProperties:
                            type: string
                          description: Config overrides the node's OSD settings for
                            this device.
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        fullpath:
                          description: FullPath is a path or link to the device. It
                            takes precedence over name.
                          type: string
                        name:
                          description: Name is a name such as sdb or /dev/sdb, or
                            a link such as /dev/disk/by-id/NAME. It is never a pattern.
                          type: string
                      type: object
                    nullable: true
                    type: array
                    x-kubernetes-preserve-unknown-fields: true
                  directories:
                    description: Directories is from an older release of Rook, and
                      has no effect.
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                  flappingRestartIntervalHours:
                    description: FlappingRestartIntervalHours is how many hours an
                      OSD stays stopped after Ceph has shut it down for flapping.
                    format: int64
                    type: integer
                  fullRatio:
                    description: FullRatio is the used fraction of an OSD at which
                      Ceph stops writes. Ceph's default is 0.95.
                    maximum: 1
                    minimum: 0
                    nullable: true
                    type: number
                  location:
                    description: Location is from an older release of Rook, and has
                      no effect.
                    nullable: true
                    type: string
                  migration:
                    description: OSDMigrationSpec lets the operator drain and recreate
                      OSDs whose encryption or metadata device differs from the spec.
                    properties:
                      confirmation:
                        pattern: ^$|^yes-really-migrate-osds$
                        type: string
                    type: object
                  nearFullRatio:
                    description: NearFullRatio is the used fraction of an OSD at which
                      Ceph warns. Ceph's default is 0.85.
                    maximum: 1
                    minimum: 0
                    nullable: true
                    type: number
                  nodeCount:
                    description: NodeCount is from an older release of Rook, and has
                      no effect.
                    format: int32
                    nullable: true
                    type: integer
                  nodes:
                    description: Nodes lists the storage nodes. A node that selects
                      no devices itself uses the selection under storage.
                    items:
                      description: StorageNode selects and configures the disks of
                        one node.
                      properties:
                        config:
                          additionalProperties:
                            type: string
                          description: Config overrides the cluster's OSD settings
                            on this node.
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        deviceFilter:
                          description: DeviceFilter selects disks by a regular expression
                            for their kernel names, such as ^sd[b-d]$.
                          type: string
                        devicePathFilter:
                          description: DevicePathFilter selects disks by a regular
                            expression for their paths or their links under /dev/disk.
                          type: string
                        devices:
                          description: Devices lists disks or partitions by name.
                          items:
                            description: Device names one disk or partition.
                            properties:
                              config:
                                additionalProperties:
                                  type: string
                                description: Config overrides the node's OSD settings
                                  for this device.
                                nullable: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              fullpath:
                                description: FullPath is a path or link to the device.
                                  It takes precedence over name.
                                type: string
                              name:
                                description: Name is a name such as sdb or /dev/sdb,
                                  or a link such as /dev/disk/by-id/NAME. It is never
                                  a pattern.
                                type: string
                            type: object
                          nullable: true
                          type: array
                          x-kubernetes-preserve-unknown-fields: true
                        directories:
                          description: Directories is from an older release of Rook,
                            and has no effect.
                          nullable: true
                          x-kubernetes-preserve-unknown-fields: true
                        location:
                          description: Location is from an older release of Rook,
                            and has no effect.
                          nullable: true
                          type: string
                        name:
                          description: Name is the value of the node's kubernetes.io/hostname
                            label, or the node's name.
                          type: string
                        resources:
                          description: Resources overrides the requests and limits
                            of this node's OSDs.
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
                                description: ResourceClaim references one entry in
                                  PodSpec.ResourceClaims.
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
                        useAllDevices:
                          description: UseAllDevices formats every empty disk and
                            partition for an OSD.
                          type: boolean
                        volumeClaimTemplates:
                          description: |-
                            VolumeClaimTemplates gives a listed node one OSD on a PVC for each template. It has no effect directly under
                            storage.
                          items:
                            description: VolumeClaimTemplate describes a PVC to create.
                            properties:
                              metadata:
                                description: ClaimMetadata is the metadata that a
                                  PVC template may set.
                                properties:
                                  annotations:
                                    additionalProperties:
                                      type: string
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  finalizers:
                                    items:
                                      type: string
                                    type: array
                                  labels:
                                    additionalProperties:
                                      type: string
                                    type: object
                                  name:
                                    type: string
                                  namespace:
                                    type: string
                                type: object
                              spec:
                                description: |-
                                  PersistentVolumeClaimSpec describes the common attributes of storage devices
                                  and allows a Source for provider-specific attributes
                                properties:
                                  accessModes:
                                    description: |-
                                      accessModes contains the desired access modes the volume should have.
                                      More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  dataSource:
                                    description: |-
                                      dataSource field can be used to specify either:
                                      * An existing VolumeSnapshot object (snapshot.storage.k8s.
                                    properties:
                                      apiGroup:
                                        description: |-
                                          APIGroup is the group for the resource being referenced.
                                          If APIGroup is not specified, the specified Kind must be in the core API group.
                                          For any other third-party types, APIGroup is required.
                                        type: string
                                      kind:
                                        description: Kind is the type of resource
                                          being referenced
                                        type: string
                                      name:
                                        description: Name is the name of resource
                                          being referenced
                                        type: string
                                    required:
                                    - kind
                                    - name
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  dataSourceRef:
                                    description: |-
                                      dataSourceRef specifies the object from which to populate the volume with data, if a non-empty
                                      volume is desired. This may be any object from a non-empty API group (non
                                      core object) or a PersistentVolumeClaim object.
                                    properties:
                                      apiGroup:
                                        description: |-
                                          APIGroup is the group for the resource being referenced.
                                          If APIGroup is not specified, the specified Kind must be in the core API group.
                                          For any other third-party types, APIGroup is required.
                                        type: string
                                      kind:
                                        description: Kind is the type of resource
                                          being referenced
                                        type: string
                                      name:
                                        description: Name is the name of resource
                                          being referenced
                                        type: string
                                      namespace:
                                        description: |-
                                          Namespace is the namespace of resource being referenced
                                          Note that when a namespace is specified, a gateway.networking.k8s.
                                        type: string
                                    required:
                                    - kind
                                    - name
                                    type: object
                                  resources:
                                    description: resources represents the minimum
                                      resources the volume should have.
                                    properties:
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
                                  selector:
                                    description: selector is a label query over volumes
                                      to consider for binding.
                                    properties:
                                      matchExpressions:
                                        description: matchExpressions is a list of
                                          label selector requirements. The requirements
                                          are ANDed.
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
                                  storageClassName:
                                    description: |-
                                      storageClassName is the name of the StorageClass required by the claim.
                                      More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#class-1
                                    type: string
                                  volumeAttributesClassName:
                                    description: volumeAttributesClassName may be
                                      used to set the VolumeAttributesClass used by
                                      this claim.
                                    type: string
                                  volumeMode:
                                    description: |-
                                      volumeMode defines what type of volume is required by the claim.
                                      Value of Filesystem is implied when not included in claim spec.
                                    type: string
                                  volumeName:
                                    description: volumeName is the binding reference
                                      to the PersistentVolume backing this claim.
                                    type: string
                                type: object
                            type: object
                          type: array
                      type: object
                    nullable: true
                    type: array
                  onlyApplyOSDPlacement:
                    description: OnlyApplyOSDPlacement stops placement.all from applying
                      to OSDs.
                    type: boolean
                  osdMaxUpdatesInParallel:
                    description: 'OSDMaxUpdatesInParallel is how many OSDs of one
                      failure domain a rollout may stop at once. Default: 20.'
                    format: int64
                    minimum: 1
                    type: integer
                  removals:
                    description: Removals lists OSDs to drain and purge. An entry
                      has no effect once its OSDs are purged, so it can stay.
                    items:
                      description: OSDRemoval selects OSDs to remove. An OSD must
                        match every field that is set.
                      properties:
                        node:
                          description: Node selects all OSDs on the node with this
                            name.
                          type: string
                        osd:
                          description: OSD is the id of one OSD.
                          minimum: 0
                          type: integer
                        reuseDisks:
                          description: ReuseDisks lets a new OSD overwrite what each
                            purged OSD has left on its disks, PVCs and metadata device.
                          type: boolean
                        uuids:
                          description: |-
                            UUIDs confirms which OSDs are meant, because Ceph reuses OSD ids. Without uuids nothing is removed, and the status
                            lists the UUIDs to copy here.
                          items:
                            type: string
                          type: array
                      type: object
                    nullable: true
                    type: array
                  scheduleAlways:
                    description: ScheduleAlways tries to create OSDs on a listed node
                      even while the node is cordoned or not ready.
                    type: boolean
                  storageClassDeviceSets:
                    description: StorageClassDeviceSets lists groups of OSDs that
                      store their data on PVCs.
                    items:
                      description: DeviceSet is a group of identical OSDs on PVCs.
                      properties:
                        config:
                          additionalProperties:
                            type: string
                          description: OSDConfig contains OSD settings, such as deviceClass
                            and crushRoot.
                          nullable: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        count:
                          description: Count is the number of OSDs. Lowering the count
                            removes no OSD; use storage.removals for that.
                          format: int64
                          minimum: 1
                          type: integer
                        encrypted:
                          description: Encrypted encrypts the OSDs with dm-crypt.
                            It applies to new OSDs; see storage.migration for the
                            others.
                          type: boolean
                        name:
                          description: Name must be unique in the cluster. It is part
                            of each PVC's name.
                          type: string
                        placement:
                          description: Placement controls which nodes the pods run
                            on. Each field has the same meaning as in a pod spec.
                          nullable: true
                          properties:
                            nodeAffinity:
                              description: Node affinity is a group of node affinity
                                scheduling rules.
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
                                        description: A node selector term, associated
                                          with the corresponding weight.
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
                                                  description: The label key that
                                                    the selector applies to.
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
                                                  description: The label key that
                                                    the selector applies to.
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
                                        description: Weight associated with matching
                                          the corresponding nodeSelectorTerm, in the
                                          range 1-100.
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
                                      description: Required. A list of node selector
                                        terms. The terms are ORed.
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
                                                  description: The label key that
                                                    the selector applies to.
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
                                                  description: The label key that
                                                    the selector applies to.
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
                                    description: The weights of all of the matched
                                      WeightedPodAffinityTerm fields are added per-node
                                      to find the most preferred node(s)
                                    properties:
                                      podAffinityTerm:
                                        description: Required. A pod affinity term,
                                          associated with the corresponding weight.
                                        properties:
                                          labelSelector:
                                            description: |-
                                              A label query over a set of resources, in this case pods.
                                              If it's null, this PodAffinityTerm matches with no Pods.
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
                                            description: matchExpressions is a list
                                              of label selector requirements. The
                                              requirements are ANDed.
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
                                              of label selector requirements. The
                                              requirements are ANDed.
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
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            podAntiAffinity:
                              description: Pod anti affinity is a group of inter pod
                                anti affinity scheduling rules.
                              properties:
                                preferredDuringSchedulingIgnoredDuringExecution:
                                  description: |-
                                    The scheduler will prefer to schedule pods to nodes that satisfy
                                    the anti-affinity expressions specified by this field, but it may choose
                                    a node that violates one or more of the expressions.
                                  items:
                                    description: The weights of all of the matched
                                      WeightedPodAffinityTerm fields are added per-node
                                      to find the most preferred node(s)
                                    properties:
                                      podAffinityTerm:
                                        description: Required. A pod affinity term,
                                          associated with the corresponding weight.
                                        properties:
                                          labelSelector:
                                            description: |-
                                              A label query over a set of resources, in this case pods.
                                              If it's null, this PodAffinityTerm matches with no Pods.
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
                                            description: matchExpressions is a list
                                              of label selector requirements. The
                                              requirements are ANDed.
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
                                              of label selector requirements. The
                                              requirements are ANDed.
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
                                description: TopologySpreadConstraint specifies how
                                  to spread matching pods among the given topology.
                                properties:
                                  labelSelector:
                                    description: |-
                                      LabelSelector is used to find matching pods.
                                      Pods that match this label selector are counted to determine the number of pods
                                      in their corresponding topology domain.
                                    properties:
                                      matchExpressions:
                                        description: matchExpressions is a list of
                                          label selector requirements. The requirements
                                          are ANDed.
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
                                      MatchLabelKeys is a set of pod label keys to select the pods over which
                                      spreading will be calculated.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  maxSkew:
                                    description: MaxSkew describes the degree to which
                                      pods may be unevenly distributed.
                                    format: int32
                                    type: integer
                                  minDomains:
                                    description: MinDomains indicates a minimum number
                                      of eligible domains.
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
                        portable:
                          description: Portable lets an OSD move to another node with
                            its volumes. Set it before the OSDs are created.
                          type: boolean
                        preparePlacement:
                          description: PreparePlacement overrides placement for the
                            Jobs that scan and format the PVCs.
                          nullable: true
                          properties:
                            nodeAffinity:
                              description: Node affinity is a group of node affinity
                                scheduling rules.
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
                                        description: A node selector term, associated
                                          with the corresponding weight.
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
                                                  description: The label key that
                                                    the selector applies to.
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
                                                  description: The label key that
                                                    the selector applies to.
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
                                        description: Weight associated with matching
                                          the corresponding nodeSelectorTerm, in the
                                          range 1-100.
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
                                      description: Required. A list of node selector
                                        terms. The terms are ORed.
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
                                                  description: The label key that
                                                    the selector applies to.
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
                                                  description: The label key that
                                                    the selector applies to.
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
                                    description: The weights of all of the matched
                                      WeightedPodAffinityTerm fields are added per-node
                                      to find the most preferred node(s)
                                    properties:
                                      podAffinityTerm:
                                        description: Required. A pod affinity term,
                                          associated with the corresponding weight.
                                        properties:
                                          labelSelector:
                                            description: |-
                                              A label query over a set of resources, in this case pods.
                                              If it's null, this PodAffinityTerm matches with no Pods.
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
                                            description: matchExpressions is a list
                                              of label selector requirements. The
                                              requirements are ANDed.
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
                                              of label selector requirements. The
                                              requirements are ANDed.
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
                                  type: array
                                  x-kubernetes-list-type: atomic
                              type: object
                            podAntiAffinity:
                              description: Pod anti affinity is a group of inter pod
                                anti affinity scheduling rules.
                              properties:
                                preferredDuringSchedulingIgnoredDuringExecution:
                                  description: |-
                                    The scheduler will prefer to schedule pods to nodes that satisfy
                                    the anti-affinity expressions specified by this field, but it may choose
                                    a node that violates one or more of the expressions.
                                  items:
                                    description: The weights of all of the matched
                                      WeightedPodAffinityTerm fields are added per-node
                                      to find the most preferred node(s)
                                    properties:
                                      podAffinityTerm:
                                        description: Required. A pod affinity term,
                                          associated with the corresponding weight.
                                        properties:
                                          labelSelector:
                                            description: |-
                                              A label query over a set of resources, in this case pods.
                                              If it's null, this PodAffinityTerm matches with no Pods.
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
                                            description: matchExpressions is a list
                                              of label selector requirements. The
                                              requirements are ANDed.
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
                                              of label selector requirements. The
                                              requirements are ANDed.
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
                                description: TopologySpreadConstraint specifies how
                                  to spread matching pods among the given topology.
                                properties:
                                  labelSelector:
                                    description: |-
                                      LabelSelector is used to find matching pods.
                                      Pods that match this label selector are counted to determine the number of pods
                                      in their corresponding topology domain.
                                    properties:
                                      matchExpressions:
                                        description: matchExpressions is a list of
                                          label selector requirements. The requirements
                                          are ANDed.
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
                                      MatchLabelKeys is a set of pod label keys to select the pods over which
                                      spreading will be calculated.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  maxSkew:
                                    description: MaxSkew describes the degree to which
                                      pods may be unevenly distributed.
                                    format: int32
                                    type: integer
                                  minDomains:
                                    description: MinDomains indicates a minimum number
                                      of eligible domains.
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
                        resources:
                          description: ResourceRequirements describes the compute
                            resource requirements.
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
                                description: ResourceClaim references one entry in
                                  PodSpec.ResourceClaims.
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
                        schedulerName:
                          type: string
                        tuneDeviceClass:
                          description: TuneDeviceClass tunes the OSDs for slow volumes.
                          type: boolean
                        tuneFastDeviceClass:
                          description: TuneFastDeviceClass tunes the OSDs for fast
                            volumes. TuneDeviceClass takes precedence.
                          type: boolean
                        volumeClaimTemplates:
                          description: 'VolumeClaimTemplates describes the PVCs of
                            each OSD: one named data, and optionally metadata and
                            wal.'
                          items:
                            description: VolumeClaimTemplate describes a PVC to create.
                            properties:
                              metadata:
                                description: ClaimMetadata is the metadata that a
                                  PVC template may set.
                                properties:
                                  annotations:
                                    additionalProperties:
                                      type: string
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  finalizers:
                                    items:
                                      type: string
                                    type: array
                                  labels:
                                    additionalProperties:
                                      type: string
                                    type: object
                                  name:
                                    type: string
                                  namespace:
                                    type: string
                                type: object
                              spec:
                                description: |-
                                  PersistentVolumeClaimSpec describes the common attributes of storage devices
                                  and allows a Source for provider-specific attributes
                                properties:
                                  accessModes:
                                    description: |-
                                      accessModes contains the desired access modes the volume should have.
                                      More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                  dataSource:
                                    description: |-
                                      dataSource field can be used to specify either:
                                      * An existing VolumeSnapshot object (snapshot.storage.k8s.
                                    properties:
                                      apiGroup:
                                        description: |-
                                          APIGroup is the group for the resource being referenced.
                                          If APIGroup is not specified, the specified Kind must be in the core API group.
                                          For any other third-party types, APIGroup is required.
                                        type: string
                                      kind:
                                        description: Kind is the type of resource
                                          being referenced
                                        type: string
                                      name:
                                        description: Name is the name of resource
                                          being referenced
                                        type: string
                                    required:
                                    - kind
                                    - name
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  dataSourceRef:
                                    description: |-
                                      dataSourceRef specifies the object from which to populate the volume with data, if a non-empty
                                      volume is desired. This may be any object from a non-empty API group (non
                                      core object) or a PersistentVolumeClaim object.
                                    properties:
                                      apiGroup:
                                        description: |-
                                          APIGroup is the group for the resource being referenced.
                                          If APIGroup is not specified, the specified Kind must be in the core API group.
                                          For any other third-party types, APIGroup is required.
                                        type: string
                                      kind:
                                        description: Kind is the type of resource
                                          being referenced
                                        type: string
                                      name:
                                        description: Name is the name of resource
                                          being referenced
                                        type: string
                                      namespace:
                                        description: |-
                                          Namespace is the namespace of resource being referenced
                                          Note that when a namespace is specified, a gateway.networking.k8s.
                                        type: string
                                    required:
                                    - kind
                                    - name
                                    type: object
                                  resources:
                                    description: resources represents the minimum
                                      resources the volume should have.
                                    properties:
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
                                  selector:
                                    description: selector is a label query over volumes
                                      to consider for binding.
                                    properties:
                                      matchExpressions:
                                        description: matchExpressions is a list of
                                          label selector requirements. The requirements
                                          are ANDed.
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
                                  storageClassName:
                                    description: |-
                                      storageClassName is the name of the StorageClass required by the claim.
                                      More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#class-1
                                    type: string
                                  volumeAttributesClassName:
                                    description: volumeAttributesClassName may be
                                      used to set the VolumeAttributesClass used by
                                      this claim.
                                    type: string
                                  volumeMode:
                                    description: |-
                                      volumeMode defines what type of volume is required by the claim.
                                      Value of Filesystem is implied when not included in claim spec.
                                    type: string
                                  volumeName:
                                    description: volumeName is the binding reference
                                      to the PersistentVolume backing this claim.
                                    type: string
                                type: object
                            type: object
                          type: array
                      required:
                      - count
                      - name
                      - volumeClaimTemplates
                      type: object
                    nullable: true
                    type: array
                  store:
                    description: OSDStoreSpec selects the OSDs' on-disk format. Only
                      bluestore is supported.
                    properties:
                      type:
                        enum:
                        - bluestore
                        - bluestore-rdr
                        type: string
                      updateStore:
                        description: UpdateStore confirms that existing OSDs may be
                          recreated in the new format. It has no effect.
                        pattern: ^$|^yes-really-update-store$
                        type: string
                    type: object
                  topologyAware:
                    description: TopologyAware is from an older release of Rook, and
                      has no effect.
                    nullable: true
                    type: boolean
                  useAllDevices:
                    description: UseAllDevices formats every empty disk and partition
                      for an OSD.
                    type: boolean
                  useAllNodes:
                    description: UseAllNodes uses every schedulable node that the
                      OSD placement allows. The nodes list is then ignored.
                    type: boolean
                  volumeClaimTemplates:
                    description: |-
                      VolumeClaimTemplates gives a listed node one OSD on a PVC for each template. It has no effect directly under
                      storage.
                    items:
                      description: VolumeClaimTemplate describes a PVC to create.
                      properties:
                        metadata:
                          description: ClaimMetadata is the metadata that a PVC template
                            may set.
                          properties:
                            annotations:
                              additionalProperties:
                                type: string
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            finalizers:
                              items:
                                type: string
                              type: array
                            labels:
                              additionalProperties:
                                type: string
                              type: object
                            name:
                              type: string
                            namespace:
                              type: string
                          type: object
                        spec:
                          description: |-
                            PersistentVolumeClaimSpec describes the common attributes of storage devices
                            and allows a Source for provider-specific attributes
                          properties:
                            accessModes:
                              description: |-
                                accessModes contains the desired access modes the volume should have.
                                More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#access-modes-1
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                            dataSource:
                              description: |-
                                dataSource field can be used to specify either:
                                * An existing VolumeSnapshot object (snapshot.storage.k8s.
                              properties:
                                apiGroup:
                                  description: |-
                                    APIGroup is the group for the resource being referenced.
                                    If APIGroup is not specified, the specified Kind must be in the core API group.
                                    For any other third-party types, APIGroup is required.
                                  type: string
                                kind:
                                  description: Kind is the type of resource being
                                    referenced
                                  type: string
                                name:
                                  description: Name is the name of resource being
                                    referenced
                                  type: string
                              required:
                              - kind
                              - name
                              type: object
                              x-kubernetes-map-type: atomic
                            dataSourceRef:
                              description: |-
                                dataSourceRef specifies the object from which to populate the volume with data, if a non-empty
                                volume is desired. This may be any object from a non-empty API group (non
                                core object) or a PersistentVolumeClaim object.
                              properties:
                                apiGroup:
                                  description: |-
                                    APIGroup is the group for the resource being referenced.
                                    If APIGroup is not specified, the specified Kind must be in the core API group.
                                    For any other third-party types, APIGroup is required.
                                  type: string
                                kind:
                                  description: Kind is the type of resource being
                                    referenced
                                  type: string
                                name:
                                  description: Name is the name of resource being
                                    referenced
                                  type: string
                                namespace:
                                  description: |-
                                    Namespace is the namespace of resource being referenced
                                    Note that when a namespace is specified, a gateway.networking.k8s.
                                  type: string
                              required:
                              - kind
                              - name
                              type: object
                            resources:
                              description: resources represents the minimum resources
                                the volume should have.
                              properties:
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
                            selector:
                              description: selector is a label query over volumes
                                to consider for binding.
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
                            storageClassName:
                              description: |-
                                storageClassName is the name of the StorageClass required by the claim.
                                More info: https://kubernetes.io/docs/concepts/storage/persistent-volumes#class-1
                              type: string
                            volumeAttributesClassName:
                              description: volumeAttributesClassName may be used to
                                set the VolumeAttributesClass used by this claim.
                              type: string
                            volumeMode:
                              description: |-
                                volumeMode defines what type of volume is required by the claim.
                                Value of Filesystem is implied when not included in claim spec.
                              type: string
                            volumeName:
                              description: volumeName is the binding reference to
                                the PersistentVolume backing this claim.
                              type: string
                          type: object
                      type: object
                    type: array
                  volumeSources:
                    description: VolumeSources is from an older release of Rook, and
                      has no effect.
                    nullable: true
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              upgradeOSDRequiresHealthyPGs:
                description: UpgradeOSDRequiresHealthyPGs blocks each OSD restart
                  until every placement group is clean.
                type: boolean
              waitTimeoutForHealthyOSDInMinutes:
                description: |-
                  WaitTimeoutForHealthyOSDInMinutes is how many minutes a rollout waits for an OSD to become safe to stop before it
                  tries other OSDs. Default: 10.
                format: int64
                type: integer
            type: object
            x-kubernetes-validations:
            - message: 'dataDirHostPath is immutable: the mons store their data there;
                restore the field'
              rule: '!has(oldSelf.dataDirHostPath) || has(self.dataDirHostPath)'
          status:
            description: ClusterStatus is the observed state of the cluster.
            nullable: true
            properties:
              backup:
                description: BackupStatus is present while spec.backup is set.
                properties:
                  lastSuccess:
                    description: LastSuccess is the time of the newest backup that
                      was uploaded.
                    format: date-time
                    type: string
                  nextDue:
                    description: NextDue is when the next backup is due. It stays
                      in the past until that backup succeeds.
                    format: date-time
                    type: string
                  object:
                    description: Object is the name of that backup in the bucket.
                    type: string
                  settingsHash:
                    description: SettingsHash identifies the recipients and the S3
                      settings of that backup.
                    type: string
                required:
                - nextDue
                type: object
              ceph:
                description: CephStatus is the state of the cluster as Ceph reports
                  it.
                properties:
                  capacity:
                    description: Capacity is the raw space on all OSDs, before replication.
                    properties:
                      bytesAvailable:
                        format: int64
                        type: integer
                      bytesTotal:
                        format: int64
                        type: integer
                      bytesUsed:
                        format: int64
                        type: integer
                      lastUpdated:
                        type: string
                    type: object
                  details:
                    additionalProperties:
                      description: HealthDetail is one failing health check.
                      properties:
                        message:
                          type: string
                        severity:
                          type: string
                      required:
                      - message
                      - severity
                      type: object
                    description: Details lists the failing health checks, by code.
                    type: object
                  fsid:
                    type: string
                  health:
                    description: Health is HEALTH_OK, HEALTH_WARN or HEALTH_ERR. It
                      is also HEALTH_ERR while the mons cannot be reached.
                    type: string
                  lastChanged:
                    description: LastChanged is the time at which health last changed.
                    type: string
                  lastChecked:
                    description: LastChecked is the time of the last check that found
                      a change. Other checks do not update the status.
                    type: string
                  members:
                    description: Members counts the mons and OSDs in Ceph's maps.
                      While the mons cannot be reached, only monsInQuorum is current.
                    properties:
                      mons:
                        type: integer
                      monsInQuorum:
                        type: integer
                      osds:
                        type: integer
                      osdsIn:
                        type: integer
                      osdsUp:
                        type: integer
                    required:
                    - mons
                    - monsInQuorum
                    - osds
                    - osdsIn
                    - osdsUp
                    type: object
                  previousHealth:
                    type: string
                  versions:
                    description: DaemonVersions counts the running daemons of each
                      type by version.
                    properties:
                      cephfs-mirror:
                        additionalProperties:
                          type: integer
                        type: object
                      mds:
                        additionalProperties:
                          type: integer
                        type: object
                      mgr:
                        additionalProperties:
                          type: integer
                        type: object
                      mon:
                        additionalProperties:
                          type: integer
                        type: object
                      osd:
                        additionalProperties:
                          type: integer
                        type: object
                      overall:
                        additionalProperties:
                          type: integer
                        type: object
                      rbd-mirror:
                        additionalProperties:
                          type: integer
                        type: object
                      rgw:
                        additionalProperties:
                          type: integer
                        type: object
                    type: object
                type: object
              cephx:
                description: ClusterCephxStatus describes the cephx keys that the
                  operator manages.
                properties:
                  admin:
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
                  csi:
                    description: CSIKeyStatus describes the cephx keys of the CSI
                      drivers.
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
                      priorKeyCount:
                        description: PriorKeyCount is the number of older key generations
                          that are still valid.
                        type: integer
                    type: object
                  mgr:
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
                  mon:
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
                  osd:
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
                  rbdMirrorPeer:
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
              cleanup:
                description: CleanupStatus is present once the operator has decided
                  to wipe the data of a deleted cluster.
                properties:
                  nodes:
                    description: Nodes lists the nodes that may have disks or mon
                      stores of the cluster.
                    items:
                      type: string
                    type: array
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
              detectedVersion:
                description: DetectedVersion is the image whose version was checked
                  most recently, even if the image was refused.
                properties:
                  image:
                    type: string
                  version:
                    description: Version is the Ceph version, such as 20.2.4-0.
                    type: string
                type: object
              firstQuorum:
                description: FirstQuorum is the time at which the operator first reached
                  a mon quorum for this resource.
                format: date-time
                type: string
              firstReady:
                description: FirstReady is the time at which the resource first became
                  Ready.
                format: date-time
                type: string
              images:
                additionalProperties:
                  description: ImageVersion is a container image and the Ceph version
                    that it contains.
                  properties:
                    image:
                      type: string
                    version:
                      description: Version is the Ceph version, such as 20.2.4-0.
                      type: string
                  type: object
                description: Images gives the current image for mon, mgr, osd and
                  children (all other daemons). They differ in an upgrade.
                type: object
              keyRotation:
                description: KeyRotationStatus is present once the rotation of the
                  OSDs' encryption keys has been enabled.
                properties:
                  failures:
                    description: Failures lists up to 20 OSDs whose rotation has failed.
                      Their stored keys still open their devices.
                    items:
                      description: KeyRotationFailure says why the encryption key
                        of an OSD has not been replaced.
                      properties:
                        message:
                          type: string
                        osd:
                          description: OSD is the OSD's name, such as osd.3.
                          type: string
                      required:
                      - message
                      - osd
                      type: object
                    type: array
                  lastRotation:
                    description: LastRotation is the time at which the key of an OSD
                      was last replaced.
                    format: date-time
                    type: string
                  nextRotation:
                    description: NextRotation is the time at which the next key is
                      due, of those that are not due yet.
                    format: date-time
                    type: string
                  pending:
                    description: Pending is the number of OSDs whose key is due or
                      is being replaced.
                    type: integer
                type: object
              message:
                description: Message repeats the message of the Ready condition.
                type: string
              network:
                description: Network is the part of spec.network that has passed the
                  network check. The daemons use it, or are moving to it.
                properties:
                  addressRanges:
                    description: AddressRanges selects the addresses that the daemons
                      bind to on the host network or on a Multus network.
                    properties:
                      cluster:
                        description: Cluster lists the address ranges for replication
                          between OSDs.
                        items:
                          description: CIDR is an address range, such as 192.0.2.0/24.
                          pattern: ^[0-9a-fA-F:.]{2,}\/[0-9]{1,3}$
                          type: string
                        type: array
                      public:
                        description: Public lists the address ranges for client traffic.
                        items:
                          description: CIDR is an address range, such as 192.0.2.0/24.
                          pattern: ^[0-9a-fA-F:.]{2,}\/[0-9]{1,3}$
                          type: string
                        type: array
                    type: object
                  dualStack:
                    type: boolean
                  multiClusterService:
                    description: MultiClusterServiceSpec gives mons and OSDs addresses
                      that other Kubernetes clusters can reach.
                    properties:
                      clusterID:
                        description: ClusterID is the name by which the other Kubernetes
                          clusters know this cluster.
                        type: string
                      enabled:
                        type: boolean
                    type: object
                  provider:
                    description: Provider is empty, host or multus.
                    type: string
                  selectors:
                    additionalProperties:
                      type: string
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
              recovery:
                description: RecoveryStatus is present while the cluster has no usable
                  mons, and disks with its OSDs may be left.
                properties:
                  confirmation:
                    description: Confirmation is the value for the annotation rookery.io/recover
                      that starts this plan.
                    type: string
                  found:
                    description: Found describes the OSDs and the mon stores that
                      were found.
                    items:
                      type: string
                    type: array
                  fsid:
                    description: FSID identifies the cluster that would be recovered.
                    type: string
                  lost:
                    description: Lost lists what the recovery cannot bring back.
                    items:
                      type: string
                    type: array
                  obstacles:
                    description: Obstacles lists why the recovery is refused.
                    items:
                      type: string
                    type: array
                  request:
                    description: Request is the value that the annotation rookery.io/recover
                      had when this status was written.
                    type: string
                  state:
                    description: State is Searching, Refused, AwaitingConfirmation
                      or Running.
                    type: string
                  steps:
                    description: Steps lists what the recovery does.
                    items:
                      type: string
                    type: array
                required:
                - state
                type: object
              rollout:
                description: RolloutStatus is present while daemons are being restarted,
                  or are waiting to be.
                properties:
                  blocked:
                    description: RolloutBlock says why the next daemon cannot be restarted
                      yet.
                    properties:
                      daemon:
                        type: string
                      message:
                        type: string
                      since:
                        format: date-time
                        type: string
                    required:
                    - daemon
                    - message
                    - since
                    type: object
                  canary:
                    description: Canary identifies the change that is being tried
                      on one OSD before the other OSDs get it.
                    type: string
                  restarting:
                    description: Restarting lists the daemons that have been stopped
                      and are not ready again yet.
                    items:
                      type: string
                    type: array
                  total:
                    type: integer
                  updated:
                    description: Updated is the number of daemons that are up to date,
                      out of total.
                    type: integer
                required:
                - total
                - updated
                type: object
              state:
                description: State is Creating, Created, Updating or Error, or Connected
                  for an external cluster.
                type: string
              storage:
                description: StorageStatus describes the OSDs and the disks that were
                  considered for them.
                properties:
                  deviceClasses:
                    description: DeviceClasses lists the CRUSH device classes that
                      have OSDs.
                    items:
                      description: DeviceClass is a CRUSH device class.
                      properties:
                        name:
                          type: string
                      type: object
                    type: array
                  nodes:
                    description: Nodes gives the state of each storage node and of
                      its devices.
                    items:
                      description: NodeStatus is the state of one storage node.
                      properties:
                        devices:
                          items:
                            description: DeviceStatus is the state of one device.
                              A device with several OSDs has an entry for each.
                            properties:
                              encrypted:
                                description: Encrypted is true if the OSD is encrypted.
                                type: boolean
                              health:
                                description: Health is what Ceph reports about the
                                  disk of an OSD.
                                type: string
                              message:
                                type: string
                              metadataDevice:
                                description: MetadataDevice is the device with the
                                  OSD's database, if that is another device.
                                type: string
                              model:
                                description: Model and Serial are those of the disk,
                                  as the disk reports them.
                                type: string
                              name:
                                description: Name is the path that the device had
                                  when its node was last scanned.
                                type: string
                              osd:
                                description: OSD is the id of the OSD on the device.
                                type: integer
                              path:
                                description: Path is the disk's link under /dev/disk/by-path,
                                  which names its controller and slot.
                                type: string
                              serial:
                                type: string
                              state:
                                description: State is OSD, Metadata, Pending, Refused,
                                  Failed, NotFound or NotSelected.
                                type: string
                              uuid:
                                description: UUID is the UUID of the OSD on the device.
                                type: string
                            required:
                            - name
                            - state
                            type: object
                          type: array
                        message:
                          type: string
                        name:
                          type: string
                        state:
                          description: State is NotFound, Skipped, Scanning, Preparing,
                            Failed or Scanned.
                          type: string
                      required:
                      - name
                      - state
                      type: object
                    type: array
                  osd:
                    description: OSDStatus summarizes the OSDs.
                    properties:
                      migrationStatus:
                        description: MigrationStatus is the progress of spec.storage.migration.
                        properties:
                          pending:
                            description: Pending counts the OSDs whose encryption
                              or metadata device differs from the spec.
                            type: integer
                        type: object
                      storeType:
                        additionalProperties:
                          type: integer
                        description: StoreType counts the OSDs by on-disk format,
                          such as bluestore.
                        type: object
                    type: object
                  removals:
                    description: Removals lists the OSDs in spec.storage.removals
                      that have not been purged yet.
                    items:
                      description: RemovalStatus is the progress of one OSD's removal.
                      properties:
                        message:
                          type: string
                        osd:
                          type: integer
                        state:
                          description: State is Refused, Draining or Stopping.
                          type: string
                        uuid:
                          type: string
                      required:
                      - osd
                      - state
                      - uuid
                      type: object
                    type: array
                  volumes:
                    description: Volumes gives the state of each data PVC of storageClassDeviceSets.
                    items:
                      description: DeviceStatus is the state of one device. A device
                        with several OSDs has an entry for each.
                      properties:
                        encrypted:
                          description: Encrypted is true if the OSD is encrypted.
                          type: boolean
                        health:
                          description: Health is what Ceph reports about the disk
                            of an OSD.
                          type: string
                        message:
                          type: string
                        metadataDevice:
                          description: MetadataDevice is the device with the OSD's
                            database, if that is another device.
                          type: string
                        model:
                          description: Model and Serial are those of the disk, as
                            the disk reports them.
                          type: string
                        name:
                          description: Name is the path that the device had when its
                            node was last scanned.
                          type: string
                        osd:
                          description: OSD is the id of the OSD on the device.
                          type: integer
                        path:
                          description: Path is the disk's link under /dev/disk/by-path,
                            which names its controller and slot.
                          type: string
                        serial:
                          type: string
                        state:
                          description: State is OSD, Metadata, Pending, Refused, Failed,
                            NotFound or NotSelected.
                          type: string
                        uuid:
                          description: UUID is the UUID of the OSD on the device.
                          type: string
                      required:
                      - name
                      - state
                      type: object
                    type: array
                type: object
              stretch:
                description: StretchStatus is present for a stretch cluster.
                properties:
                  mode:
                    description: |-
                      Mode is Pending until stretch mode is enabled, and then Healthy, Degraded while one zone serves alone, or
                      Recovering. It is Unknown without a quorum.
                    type: string
                  tiebreaker:
                    description: Tiebreaker is the id of the mon that decides between
                      the data zones.
                    type: string
                  zonesDown:
                    description: ZonesDown lists the zones that have no mon in the
                      quorum.
                    items:
                      type: string
                    type: array
                required:
                - mode
                type: object
              takeover:
                description: Takeover is present while some daemons still run in Deployments
                  that Rook created.
                properties:
                  remaining:
                    description: Remaining counts the Deployments that still need
                      Rook's service accounts.
                    type: integer
                required:
                - remaining
                type: object
              tools:
                description: Tools says which optional programs the Ceph image contains.
                properties:
                  exporter:
                    description: Exporter is true if the image contains ceph-exporter.
                    type: boolean
                  image:
                    type: string
                type: object
              version:
                description: Version is the most recently accepted image. The daemons
                  run this image, or are being updated to it.
                properties:
                  image:
                    type: string
                  version:
                    description: Version is the Ceph version, such as 20.2.4-0.
                    type: string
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
