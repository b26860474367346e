apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
clusterDNS: [10.77.0.1]
clusterDomain: cluster.local
resolvConf: ""
imageGCHighThresholdPercent: 100
localStorageCapacityIsolation: false
registerWithTaints: [{key: lab.local/vm, effect: NoSchedule}]
runtimeRequestTimeout: 10m
volumeStatsAggPeriod: 1h
