# docs/cluster-chart.md describes every value.
# Your maps are merged with these defaults. Your lists replace the default lists.

# Used only as the default for csiDriverNamePrefix.
operatorNamespace: rook-ceph
# The CSI drivers are named PREFIX.rbd.csi.ceph.com and PREFIX.cephfs.csi.ceph.com.
# Default: operatorNamespace, or rook-ceph if that is rookery-system.
csiDriverNamePrefix: ""

# The CephCluster's name. Default: the release's namespace.
clusterName: ""
cephClusterMetadata:
  labels: {}
  annotations: {}

# The ceph.conf of every daemon, as one string. Daemons read it only when they start.
# To change options without restarts, use cephClusterSpec.cephConfig.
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
  # No disk is selected by default. Every blank disk that you select is formatted. For example:
  #   deviceFilter: ^sd[b-d]$
  # useAllNodes defaults to true unless you list nodes.
  storage: {}

# If the parameters of a StorageClass name no Secret, the chart adds the operator's CSI Secrets.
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

# Erasure-coded block pools. Each entry has a name, spec.metadataPool, spec.dataPool and a storageClass.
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

# An entry can also have an ingress and a route. Both take the same keys as the dashboard's below, plus enabled: true.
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

# Both snapshot classes need the snapshot CRDs and controller, which this chart does not install.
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

# Each entry has a name and a spec. A realm needs no spec.
cephObjectRealms: []
cephObjectZoneGroups: []
cephObjectZones: []

toolbox:
  enabled: false
  # Default: the cluster's image. If set, repository and tag override image.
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
  # Makes the operator create ServiceMonitors for Ceph's metrics.
  enabled: false
  metricsDisabled: false
  interval: ""
  # For an external cluster. Default: the address of the active mgr, and the port 9283.
  externalMgrEndpoints: []
  externalMgrPrometheusPort: 0

ingress:
  # Required: host.name. Optional: host.path, host.pathType, ingressClassName, tls, labels and annotations.
  dashboard: {}
route:
  # Required: host.name and parentRefs. Optional: host.path, host.pathType, labels and annotations.
  dashboard: {}
