apiVersion: v2
name: rookery
description: The Rookery operator, its CRDs, and Ceph's CSI drivers
version: 0.1.0
appVersion: 0.1.0
dependencies:
  - name: ceph-csi-operator
    version: 1.0.4
    repository: https://ceph.github.io/ceph-csi-operator
    condition: csi.installCsiOperator
