# The same as rookery.yaml, for the chart that installs the drivers next to Rook.
drivers:
  rbd: &driver
    imageSet: {name: rook-csi-operator-image-set-configmap}
    controllerPlugin: {replicas: 1}
    nodePlugin:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: lab.local/vm, operator: Exists}]}]
  cephfs: *driver
