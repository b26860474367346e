# The reference is docs/cluster-chart.md. Maps merge with yours; a list of yours replaces the one here.

# Only gives the default for csiDriverNamePrefix.
operatorNamespace: rook-ceph
# The drivers are PREFIX.rbd.csi.ceph.com and PREFIX.cephfs.csi.ceph.com.
# Default: operatorNamespace, but rook-ceph if that is rookery-system.
csiDriverNamePrefix: ""

# Default: the release's namespace.
clusterName: ""
cephClusterMetadata:
  labels: {}
  annotations: {}

# Every daemon's ceph.conf, as one string. cephClusterSpec.cephConfig needs no restarts.
configOverride: ""

cephImage:
  repository: quay.io/ceph/ceph
  tag: v20.2.4
  allowUnsupported: false
  imagePullPolicy: ""

# Any field of a CephCluster's spec.
cephClusterSpec:
  dataDirHostPath: /var/lib/rook
  mon:
    count: 3
  mgr:
    count: 2
  dashboard:
    enabled: true
    ssl: true
  disruptionManagement:
    managePodBudgets: true
  priorityClassNames:
    mon: system-node-critical
    osd: system-node-critical
    mgr: system-cluster-critical
  # No disk is selected. Each empty one that you select is formatted, for example by
  #   deviceFilter: ^sd[b-d]$
  # useAllNodes defaults to true unless you list nodes.
  storage: {}

# A class whose parameters name no Secret gets those that the operator makes for its driver.
cephBlockPools:
  - name: ceph-blockpool
    spec:
      failureDomain: host
      replicated:
        size: 3
    storageClass:
      enabled: true
      name: ceph-block
      isDefault: true
      parameters:
        imageFormat: "2"
        imageFeatures: layering
        csi.storage.k8s.io/fstype: ext4

# Each entry has a name, spec.metadataPool, spec.dataPool and a storageClass.
cephECBlockPools: []

cephFileSystems:
  - name: ceph-filesystem
    spec:
      metadataPool:
        replicated:
          size: 3
      dataPools:
        - name: data0
          failureDomain: host
          replicated:
            size: 3
      preserveFilesystemOnDelete: true
      metadataServer:
        activeCount: 1
        activeStandby: true
        priorityClassName: system-cluster-critical
    storageClass:
      enabled: true
      name: ceph-filesystem
      parameters:
        csi.storage.k8s.io/fstype: ext4

# An entry may also have an ingress and a route: like the dashboard's below, with enabled: true.
cephObjectStores:
  - name: ceph-objectstore
    spec:
      metadataPool:
        failureDomain: host
        replicated:
          size: 3
      dataPool:
        failureDomain: host
        erasureCoded:
          dataChunks: 2
          codingChunks: 1
        parameters:
          bulk: "true"
      preservePoolsOnDelete: true
      gateway:
        port: 80
        instances: 1
        priorityClassName: system-cluster-critical
    storageClass:
      enabled: true
      name: ceph-bucket
      parameters:
        region: us-east-1

# Both need the snapshot CRDs and their controller.
cephBlockPoolsVolumeSnapshotClass:
  enabled: false
  name: ceph-block
  isDefault: false
  deletionPolicy: Delete
  labels: {}
  annotations: {}
  parameters: {}
cephFileSystemVolumeSnapshotClass:
  enabled: false
  name: ceph-filesystem
  isDefault: true
  deletionPolicy: Delete
  labels: {}
  annotations: {}
  parameters: {}

toolbox:
  enabled: false
  # Default: the cluster's image. repository and tag come before image.
  image: ""
  repository: ""
  tag: ""
  labels: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  resources: {}
  containerSecurityContext:
    runAsNonRoot: true
    runAsUser: 167
    runAsGroup: 167
    allowPrivilegeEscalation: false
    capabilities:
      drop: [ALL]
    seccompProfile:
      type: RuntimeDefault

monitoring:
  # Has the operator make ServiceMonitors.
  enabled: false
  metricsDisabled: false
  interval: ""

ingress:
  # host.name, and optionally host.path, host.pathType, ingressClassName, tls, labels and annotations.
  dashboard: {}
route:
  # host.name and parentRefs, and optionally host.path, host.pathType, labels and annotations.
  dashboard: {}
