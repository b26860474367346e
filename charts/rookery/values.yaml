# docs/helm.md describes every value. An empty value keeps the default from the manifests in config/.
image:
  repository: ""
  tag: ""
  pullPolicy: ""
# Also given to a Ceph cluster in the release's namespace, whose disk Jobs pull the operator's image.
# For clusters in other namespaces, see docs/install.md.
imagePullSecrets: []

crds:
  enabled: true
rbacEnable: true
rbacAggregate:
  enableOBCs: false

# The operator's pod.
resources: {}
containerSecurityContext: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
operatorPodLabels: {}
annotations: {}
useOperatorHostNetwork: false
revisionHistoryLimit: ""
scaleDownOperator: false

# The operator's settings. See docs/settings.md.
logLevel: INFO
currentNamespaceOnly: false
allowLoopDevices: false
hostpathRequiresPrivileged: false
obcProvisionerNamePrefix: ""
obcAllowAdditionalConfigFields: ""
# Notice new disks within a minute. See docs/discovery.md.
enableDiscoveryDaemon: false
disableDeviceHotplug: false
discover:
  # Each of these three takes a map, or the text of its setting.
  nodeAffinity:
  podLabels:
  resources:
  priorityClassName: ""
  # Not needed: the pods tolerate every taint.
  tolerations: []
  toleration: ""
  tolerationKey: ""
# Any other setting by its name, such as ROOKERY_NODE_IMAGE.
settings: {}

monitoring:
  enabled: false
  labels: {}

# Install only ceph-csi-operator and the CSI drivers, for a Rookery that OLM or `make deploy` installed.
csiOnly: false

csi:
  installCsiOperator: true
  namespace: ""
  csiDriverNamePrefix: ""
  # Merged into the spec of every Driver resource.
  driverSpec:
    nodePlugin:
      priorityClassName: system-node-critical
    controllerPlugin:
      priorityClassName: system-cluster-critical
  drivers:
    rbd: {enabled: true, spec: {}}
    cephfs: {enabled: true, spec: {}}
    nfs: {enabled: false, spec: {}}
  cephcsi: {repository: quay.io/cephcsi/cephcsi, tag: v3.17.0}
  registrar: {repository: registry.k8s.io/sig-storage/csi-node-driver-registrar, tag: v2.17.0}
  provisioner: {repository: registry.k8s.io/sig-storage/csi-provisioner, tag: v6.2.0}
  snapshotter: {repository: registry.k8s.io/sig-storage/csi-snapshotter, tag: v8.5.0}
  attacher: {repository: registry.k8s.io/sig-storage/csi-attacher, tag: v4.12.0}
  resizer: {repository: registry.k8s.io/sig-storage/csi-resizer, tag: v2.1.0}
  csiAddons: {repository: quay.io/csiaddons/k8s-sidecar, tag: v0.14.0}

# These names match Rook's chart, so an upgrade from that chart keeps the running ceph-csi-operator.
ceph-csi-operator:
  nameOverride: ceph-csi
  fullnameOverride: ceph-csi
  controllerManager:
    manager:
      env:
        csiServiceAccountPrefix: ""
