package v1

import (
	"slices"

	"github.com/rookery-io/rookery/api/common"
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
			"security.cephx", "csi", "rbdMirroring", "external.enable", "mon.volumeClaimTemplate", "mgr.hostNetwork",
			"network.hostNetwork", "network.ipFamily", "network.addressRanges", "network.connections",
			"dashboard", "annotations.dashboard", "labels.dashboard", "labels.monitoring", "logCollector", "crashCollector",
			"monitoring.enabled", "monitoring.exporter", "healthCheck.muteHealthWarning", "storage.allowOsdCrushWeightUpdate",
			"resources.crashcollector", "resources.logcollector", "resources.exporter",
			"resources.mon", "resources.mgr", "resources.osd", "resources.osd-*", "resources.prepareosd", "resources.cmd-reporter",
			"resources.cleanup", "annotations.cleanup", "labels.cleanup", "priorityClassNames.cleanup"),
		rulesFor(Ignored, "mon.externalMonIDs", "mon.zones.*.arbiter", "network.selectors", "network.multiClusterService",
			"monitoring.externalMgrEndpoints", "monitoring.externalMgrPrometheusPort",
			"healthCheck.daemonHealth.osd.timeout", "healthCheck.daemonHealth.status.timeout",
			"healthCheck.livenessProbe.*", "healthCheck.startupProbe.*",
			"disruptionManagement.manageMachineDisruptionBudgets", "cleanupPolicy.wipeDevicesFromOtherClusters",
			"security.keyRotation",
			"storage.store.updateStore", "storage.migration", "storage.flappingRestartIntervalHours",
			"storage.allowDeviceClassUpdate",
			"placement.*", "annotations.*", "labels.*", "priorityClassNames.*", "resources.*"),
		rulesFor(HoldsDisks, "security.kms"),
		rulesFor(HoldsAll, "mon.stretchCluster", "mon.floatingMon", "mon.zones.*.volumeClaimTemplate", "network.dualStack"),
		under("storage.storageClassDeviceSets.*", slices.Concat(
			rulesFor(Honoured, "name", "count", "volumeClaimTemplates", "portable", "placement", "preparePlacement", "resources", "schedulerName", "tuneDeviceClass"),
			rulesFor(Ignored, "tuneFastDeviceClass", "volumeClaimTemplates.*.metadata.annotations.crushPrimaryAffinity"),
			rulesFor(HoldsDisks, "encrypted", "volumeClaimTemplates.*.metadata.annotations.crushInitialWeight"), under("config", osdConfigRules()))),
		[]FieldRule{
			{Path: "storage.store.type", Support: HoldsDisks, Same: []string{"bluestore"}},
			{Path: "network.provider", Support: HoldsAll, Same: []string{"host"}},
			unneeded("resources.mgr-sidecar", "mgrs have no sidecar, as the operator labels the active mgr"),
			unneeded("placement.cleanup", "a cleanup Job is sent to its node, and tolerates every taint"),
			unneeded("disruptionManagement.pgHealthCheckTimeout", "a drain waits for as long as the data is not safe"),
			unneeded("disruptionManagement.machineDisruptionBudgetNamespace", "it only goes with manageMachineDisruptionBudgets"),
			unneeded("security.keyRotation.schedule", "it only goes with security.keyRotation.enabled"),
			replaced("driveGroups", "select devices under storage"),
			replaced("mon.preferredCount", "use mon.count"),
			replaced("monitoring.rulesNamespace", "apply PrometheusRules yourself"),
			replaced("network.ports", "use dashboard.port and monitoring.port"),
			replaced("cleanupPolicy.deleteDataDirOnHosts", "use cleanupPolicy.confirmation"),
			replaced("storage.nodeCount", "use storage.nodes, or the count of storageClassDeviceSets"),
			replaced("storage.volumeSources", "use storage.storageClassDeviceSets"),
			replaced("storage.topologyAware", "the nodes' topology labels are always used"),
		},
	)
	for _, level := range []string{"storage", "storage.nodes.*"} {
		rules = slices.Concat(rules,
			under(level, rulesFor(Honoured, "useAllDevices", "deviceFilter", "devicePathFilter", "devices.*.name", "devices.*.fullpath")),
			under(level, []FieldRule{
				replaced("volumeClaimTemplates", "use storage.storageClassDeviceSets"),
				replaced("directories", "an OSD needs a device or a block volume; use devices or storageClassDeviceSets"),
				replaced("location", "label the nodes with topology.kubernetes.io/zone or topology.rook.io/rack"),
			}),
			under(level+".config", osdConfigRules()),
			under(level+".devices.*.config", osdConfigRules()))
	}
	for _, field := range []string{"placement", "annotations", "labels", "priorityClassNames"} {
		rules = append(rules, under(field, rulesFor(Honoured, "all", "mon", "mgr", "osd", "prepareosd", "crashcollector", "logcollector", "exporter"))...)
	}
	for _, field := range []string{"healthCheck.livenessProbe", "healthCheck.startupProbe"} {
		for _, daemon := range []string{"mon", "mgr", "osd"} {
			rules = append(rules, probeRules(field+"."+daemon)...)
		}
	}
	return rules
}

func replaced(path, hint string) FieldRule {
	return FieldRule{Path: path, Support: Ignored, Hint: hint}
}

func unneeded(path, why string) FieldRule {
	return FieldRule{Path: path, Support: Unneeded, Hint: why}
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
			{Path: "storeType", Support: Ignored, Same: []string{"bluestore"}, Hint: "every OSD uses BlueStore"},
			replaced("journalSizeMB", "BlueStore has no journal"),
			replaced("databaseSizeMB", "give a device set a metadata volume"),
			replaced("walSizeMB", "give a device set a wal volume"),
		},
	)
}

// BlockPoolRules gives the support of every field of a CephBlockPool.
func BlockPoolRules() []FieldRule {
	return slices.Concat(poolRules(), rulesFor(Honoured, "name"), mirroringRules(), rulesFor(Ignored, "mirroring.snapshotSchedules.*.path"))
}

func poolRules() []FieldRule {
	return slices.Concat(
		rulesFor(Honoured, "failureDomain", "crushRoot", "deviceClass", "enableCrushUpdates", "compressionMode",
			"parameters", "quotas", "application",
			"replicated.size", "replicated.requireSafeReplicaSize", "replicated.targetSizeRatio",
			"erasureCoded.dataChunks", "erasureCoded.codingChunks", "erasureCoded.algorithm", "erasureCoded.stripeUnit"),
		rulesFor(Ignored, "enableRBDStats", "replicated.subFailureDomain"),
		rulesFor(HoldsAll, "replicated.hybridStorage", "erasureCoded.crushNumFailureDomains", "erasureCoded.crushOSDsPerFailureDomain"),
		[]FieldRule{{Path: "replicated.replicasPerFailureDomain", Support: HoldsAll, Same: []string{"1"}}},
	)
}

// innerPoolRules are for the pools of a filesystem or a store, which hold no images.
func innerPoolRules(at string) []FieldRule {
	return under(at, slices.Concat(poolRules(), rulesFor(Ignored, "mirroring", "statusCheck")))
}

func mirroringRules() []FieldRule {
	return slices.Concat(rulesFor(Honoured, "mirroring", "statusCheck"), rulesFor(Ignored, "statusCheck.mirror.timeout"))
}

// RadosNamespaceRules gives the support of every field of a CephBlockPoolRadosNamespace.
func RadosNamespaceRules() []FieldRule {
	return slices.Concat(rulesFor(Honoured, "blockPoolName", "name", "clusterID", "mirroring"), rulesFor(Ignored, "mirroring.snapshotSchedules.*.path"))
}

// FilesystemRules gives the support of every field of a CephFilesystem.
func FilesystemRules() []FieldRule {
	return slices.Concat(
		innerPoolRules("metadataPool"), innerPoolRules("dataPools.*"), mirroringRules(), podRules("metadataServer"),
		probeRules("metadataServer.livenessProbe", "metadataServer.startupProbe"),
		under("metadataServer", rulesFor(Honoured, "activeCount", "activeStandby", "cacheMemoryLimitFactor", "cacheMemoryRequestFactor")),
		rulesFor(Honoured, "metadataPool.name", "dataPools.*.name", "preservePoolNames", "preserveFilesystemOnDelete", "preservePoolsOnDelete"),
	)
}

// SubVolumeGroupRules gives the support of every field of a CephFilesystemSubVolumeGroup.
func SubVolumeGroupRules() []FieldRule {
	return rulesFor(Honoured, "filesystemName", "name", "clusterID", "csiMetadataRadosNamespace", "dataPoolName", "quota", "pinning")
}

// ObjectStoreRules gives the support of every field of a CephObjectStore.
func ObjectStoreRules() []FieldRule {
	return slices.Concat(
		innerPoolRules("metadataPool"), innerPoolRules("dataPool"), podRules("gateway"),
		probeRules("healthCheck.readinessProbe", "healthCheck.startupProbe"),
		rulesFor(Honoured, "sharedPools", "preservePoolsOnDelete", "allowUsersInNamespaces", "defaultRealm", "hosting",
			"protocols.enableAPIs", "protocols.s3.enabled", "protocols.swift", "security.ciphers", "security.sslOptions"),
		under("gateway", rulesFor(Honoured, "instances", "port", "securePort", "sslCertificateRef", "service", "rgwConfig",
			"rgwConfigFromSecret", "rgwCommandFlags", "additionalVolumeMounts", "disableMultisiteSyncTraffic", "hostNetwork", "externalRgwEndpoints")),
		under("gateway", rulesFor(Ignored, "caBundleRef", "dashboardEnabled", "opsLogSidecar")),
		rulesFor(Ignored, "security.cipherSuites", "security.tlsGroups", "security.keyRotation"),
		rulesFor(HoldsAll, "zone", "auth", "protocols.s3.authUseKeystone", "security.kms", "security.s3"),
		[]FieldRule{
			{Path: "gateway.readAffinity", Support: Ignored, Same: []string{"default"}},
			{Path: "gateway.type", Support: Ignored, Same: []string{"s3"}, Hint: "use protocols"},
			unneeded("security.keyRotation.schedule", "it only goes with security.keyRotation.enabled"),
			replaced("gateway.allNodes", "use gateway.instances"),
			replaced("healthCheck.bucket", "use healthCheck.readinessProbe"),
			replaced("healthCheck.livenessProbe", "use healthCheck.readinessProbe"),
		},
	)
}

// ObjectUserRules gives the support of every field of a CephObjectStoreUser.
func ObjectUserRules() []FieldRule {
	return slices.Concat(rulesFor(Honoured, "store", "clusterNamespace", "displayName", "keys", "quotas", "capabilities", "opMask"), rulesFor(HoldsAll, "accountRef"))
}

// NFSRules gives the support of every field of a CephNFS.
func NFSRules() []FieldRule {
	return slices.Concat(
		podRules("server"), probeRules("server.livenessProbe"),
		under("server", rulesFor(Honoured, "active", "port", "hostNetwork", "logLevel", "image", "imagePullPolicy")),
		rulesFor(Ignored, "rados.namespace"), rulesFor(HoldsAll, "security"),
		[]FieldRule{{Path: "rados.pool", Support: Ignored, Same: []string{".nfs"}}},
	)
}

// RBDMirrorRules gives the support of every field of a CephRBDMirror.
func RBDMirrorRules() []FieldRule {
	return append(FilesystemMirrorRules(), rulesFor(Honoured, "count", "peers")...)
}

// FilesystemMirrorRules gives the support of every field of a CephFilesystemMirror.
func FilesystemMirrorRules() []FieldRule {
	return rulesFor(Honoured, "placement", "annotations", "labels", "resources", "priorityClassName")
}

// ClientRules gives the support of every field of a CephClient.
func ClientRules() []FieldRule {
	return rulesFor(Honoured, "name", "caps", "secretName", "removeSecret", "security.cephx")
}

// Rules has the rules of every kind, by its name.
func Rules() map[string][]FieldRule {
	return map[string][]FieldRule{
		"CephCluster": ClusterRules(), "CephBlockPool": BlockPoolRules(), "CephClient": ClientRules(),
		"CephBlockPoolRadosNamespace": RadosNamespaceRules(), "CephFilesystem": FilesystemRules(),
		"CephFilesystemSubVolumeGroup": SubVolumeGroupRules(), "CephObjectStore": ObjectStoreRules(),
		"CephObjectStoreUser": ObjectUserRules(), "CephNFS": NFSRules(), "CephRBDMirror": RBDMirrorRules(),
		"CephFilesystemMirror": FilesystemMirrorRules(),
	}
}

func podRules(at string) []FieldRule { return under(at, FilesystemMirrorRules()) }

func probeRules(probes ...string) (rules []FieldRule) {
	for _, probe := range probes {
		rules = slices.Concat(rules, rulesFor(Honoured, probe), under(probe+".probe", rulesFor(Ignored, "exec", "httpGet", "tcpSocket", "grpc")))
	}
	return rules
}

func rulesFor(support Support, paths ...string) []FieldRule {
	return common.RulesFor(support, paths...)
}

func under(prefix string, rules []FieldRule) []FieldRule { return common.Under(prefix, rules) }
