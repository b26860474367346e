package v1

import (
	"slices"
)

// ClusterRules gives the support of every field of a CephCluster.
func ClusterRules() []FieldRule {
	rules := slices.Concat(
		rulesFor(Honoured, "cephVersion", "dataDirHostPath", "cephConfig", "cephConfigFromSecret", "skipUpgradeChecks",
			"mon.count", "mon.allowMultiplePerNode", "mon.failureDomainLabel", "mon.zones.*.name",
			"mgr.count", "mgr.allowMultiplePerNode", "mgr.modules",
			"monitoring.metricsDisabled", "monitoring.port", "monitoring.interval",
			"healthCheck.daemonHealth.status.disabled", "healthCheck.daemonHealth.status.interval",
			"storage.useAllNodes", "storage.onlyApplyOSDPlacement", "storage.scheduleAlways", "storage.osdMaxUpdatesInParallel",
			"storage.nodes.*.name", "storage.nodes.*.resources", "storage.config.crushRoot", "storage.nodes.*.config.crushRoot",
			"annotations.clusterMetadata",
			"healthCheck.daemonHealth.mon", "healthCheck.daemonHealth.osd.disabled", "healthCheck.daemonHealth.osd.interval",
			"continueUpgradeAfterChecksEvenIfNotHealthy", "waitTimeoutForHealthyOSDInMinutes", "upgradeOSDRequiresHealthyPGs",
			"removeOSDsIfOutAndSafeToRemove", "storage.removals", "storage.fullRatio", "storage.backfillFullRatio", "storage.nearFullRatio",
			"disruptionManagement.managePodBudgets", "disruptionManagement.osdMaintenanceTimeout", "disruptionManagement.pgHealthyRegex",
			"cleanupPolicy.confirmation", "cleanupPolicy.sanitizeDisks", "cleanupPolicy.allowUninstallWithVolumes",
			"security.cephx.allowedCiphers", "security.cephx.daemon",
			"resources.mon", "resources.mgr", "resources.osd", "resources.osd-*", "resources.prepareosd", "resources.cmd-reporter",
			"resources.cleanup", "annotations.cleanup", "labels.cleanup", "priorityClassNames.cleanup"),
		rulesFor(Ignored, "mon.externalMonIDs", "mon.zones.*.arbiter", "mgr.hostNetwork",
			"network.selectors", "network.addressRanges", "network.connections.compression", "network.multiClusterService",
			"dashboard", "logCollector", "crashCollector.daysToRetain", "csi",
			"monitoring.enabled", "monitoring.externalMgrEndpoints", "monitoring.externalMgrPrometheusPort", "monitoring.exporter",
			"healthCheck.daemonHealth.osd.timeout", "healthCheck.daemonHealth.status.timeout",
			"healthCheck.muteHealthWarning", "healthCheck.livenessProbe.*", "healthCheck.startupProbe.*",
			"disruptionManagement.pgHealthCheckTimeout", "disruptionManagement.manageMachineDisruptionBudgets",
			"disruptionManagement.machineDisruptionBudgetNamespace", "cleanupPolicy.wipeDevicesFromOtherClusters",
			"security.cephx.csi", "security.cephx.rbdMirrorPeer", "security.keyRotation",
			"storage.storageClassDeviceSets", "storage.store.updateStore", "storage.migration", "storage.flappingRestartIntervalHours",
			"storage.allowDeviceClassUpdate", "storage.allowOsdCrushWeightUpdate",
			"placement.*", "annotations.*", "labels.*", "priorityClassNames.*", "resources.*"),
		rulesFor(HoldsDisks, "security.kms"),
		rulesFor(HoldsAll, "external.enable", "mon.stretchCluster", "mon.floatingMon", "mon.volumeClaimTemplate",
			"mon.zones.*.volumeClaimTemplate", "network.provider", "network.hostNetwork", "network.dualStack",
			"network.connections.encryption", "network.connections.requireMsgr2"),
		[]FieldRule{
			{Path: "crashCollector.disable", Support: Ignored, Same: []string{"true"}},
			{Path: "storage.store.type", Support: HoldsDisks, Same: []string{"bluestore"}},
			{Path: "network.ipFamily", Support: HoldsAll, Same: []string{"ipv4"}},
		},
	)
	for _, level := range []string{"storage", "storage.nodes.*"} {
		rules = slices.Concat(rules,
			under(level, rulesFor(Honoured, "useAllDevices", "deviceFilter", "devicePathFilter", "devices.*.name", "devices.*.fullpath")),
			under(level, rulesFor(Ignored, "volumeClaimTemplates")),
			under(level+".config", osdConfigRules()),
			under(level+".devices.*.config", osdConfigRules()))
	}
	for _, field := range []string{"placement", "annotations", "labels", "priorityClassNames"} {
		rules = append(rules, under(field, rulesFor(Honoured, "all", "mon", "mgr", "osd", "prepareosd"))...)
	}
	for _, field := range []string{"healthCheck.livenessProbe", "healthCheck.startupProbe"} {
		for _, daemon := range []string{"mon", "mgr", "osd"} {
			rules = slices.Concat(rules,
				rulesFor(Honoured, field+"."+daemon),
				under(field+"."+daemon+".probe", rulesFor(Ignored, "exec", "httpGet", "tcpSocket", "grpc")))
		}
	}
	return rules
}

func osdConfigRules() []FieldRule {
	return slices.Concat(
		rulesFor(Honoured, OSDConfigDeviceClass),
		rulesFor(Ignored, "*"),
		rulesFor(HoldsDisks, "encryptedDevice", "metadataDevice"),
		[]FieldRule{
			// A weight of 0 asks for an OSD that takes no data yet, so no value is harmless.
			{Path: "initialWeight", Support: HoldsDisks, Same: []string{}},
			{Path: "primaryAffinity", Support: Ignored, Same: []string{"1"}},
			{Path: "osdsPerDevice", Support: HoldsDisks, Same: []string{"0", "1"}},
			{Path: "storeType", Support: Ignored, Same: []string{"bluestore"}},
		},
	)
}

// BlockPoolRules gives the support of every field of a CephBlockPool.
func BlockPoolRules() []FieldRule {
	return slices.Concat(
		rulesFor(Honoured, "name", "failureDomain", "crushRoot", "deviceClass", "enableCrushUpdates", "compressionMode",
			"parameters", "quotas", "application",
			"replicated.size", "replicated.requireSafeReplicaSize", "replicated.targetSizeRatio",
			"erasureCoded.dataChunks", "erasureCoded.codingChunks", "erasureCoded.algorithm", "erasureCoded.stripeUnit"),
		rulesFor(Ignored, "enableRBDStats", "mirroring", "statusCheck", "replicated.subFailureDomain"),
		rulesFor(HoldsAll, "replicated.hybridStorage", "erasureCoded.crushNumFailureDomains", "erasureCoded.crushOSDsPerFailureDomain"),
		[]FieldRule{{Path: "replicated.replicasPerFailureDomain", Support: HoldsAll, Same: []string{"1"}}},
	)
}

// ClientRules gives the support of every field of a CephClient.
func ClientRules() []FieldRule {
	return rulesFor(Honoured, "name", "caps", "secretName", "removeSecret", "security.cephx")
}

func rulesFor(support Support, paths ...string) []FieldRule {
	rules := make([]FieldRule, len(paths))
	for i, path := range paths {
		rules[i] = FieldRule{Path: path, Support: support}
	}
	return rules
}

func under(prefix string, rules []FieldRule) []FieldRule {
	for i := range rules {
		rules[i].Path = prefix + "." + rules[i].Path
	}
	return rules
}
