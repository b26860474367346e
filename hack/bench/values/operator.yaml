# For the operator charts of both Rook and Rookery.
allowLoopDevices: true
ceph-csi-operator:
  controllerManager: {manager: {image: {repository: lab.local/csi/operator, tag: "1"}}}
csi:
  cephcsi: {repository: lab.local/csi/plugin, tag: "1"}
  registrar: {repository: lab.local/csi/registrar, tag: "1"}
  provisioner: {repository: lab.local/csi/provisioner, tag: "1"}
  snapshotter: {repository: lab.local/csi/snapshotter, tag: "1"}
  attacher: {repository: lab.local/csi/attacher, tag: "1"}
  resizer: {repository: lab.local/csi/resizer, tag: "1"}
