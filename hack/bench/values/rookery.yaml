# The lab's nodes cannot mount a volume, so they get no node plugin.
csi:
  driverSpec:
    controllerPlugin: {replicas: 1}
    nodePlugin:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms: [{matchExpressions: [{key: lab.local/vm, operator: Exists}]}]
