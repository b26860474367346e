package v1

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rookery-io/rookery/api/common"
)

// Unhonoured lists the fields that are set and not carried out.
func (c *CephCluster) Unhonoured() []Unhonoured {
	s := &c.Spec
	found := misspellings(FindUnhonoured(ClusterRules(), s))
	idle := func(is bool, field, hint string) {
		if is {
			found = append(found, Unhonoured{Field: "spec." + field, Support: Ignored, Hint: hint})
		}
	}
	public, cluster := s.Network.Ranges()
	idle(len(public)+len(cluster) > 0 && s.Network.Provider == "" && !s.Network.OnHost(), "network.addressRanges", "set network.provider to host")
	idle(s.LogCollector.Enabled && s.DataDirHostPath == "", "logCollector", "set dataDirHostPath")
	wire := s.Network.Connections
	both, _ := strconv.ParseBool(cmp.Or(s.CephConfig["osd"]["ms_compress_secure"], s.CephConfig["global"]["ms_compress_secure"]))
	idle(wire.Compression.Enabled && wire.Encryption.Enabled && !both, "network.connections.compression",
		"Ceph compresses nothing that it encrypts, as that weakens the encryption, unless cephConfig.global sets ms_compress_secure")
	for i, module := range s.Mgr.Modules {
		idle(module.Enabled && slices.Contains(ModulesNeedingAPIToken(), module.Name), fmt.Sprintf("mgr.modules[%d]", i),
			"the module "+module.Name+" needs a Kubernetes API token, which mgrs do not get, so it is kept disabled; remove the entry")
	}
	const elsewhere = "an external cluster's own daemons are run elsewhere"
	external := s.External.Enable
	idle(external && (s.Storage.SelectsDevices() || len(s.Storage.Nodes)+len(s.Storage.StorageClassDeviceSets) > 0), "storage", elsewhere)
	idle(external && s.Dashboard.Enabled, "dashboard", elsewhere)
	idle(external && s.Monitoring.Enabled, "monitoring.enabled", elsewhere)
	idle(external && len(s.CephConfig)+len(s.CephConfigFromSecret) > 0, "cephConfig", elsewhere)
	idle(external && s.CleanupPolicy.Confirmed(), "cleanupPolicy", elsewhere)
	return found
}

// ModulesNeedingAPIToken lists the mgr modules that fail without access to Kubernetes, and so put Ceph in HEALTH_ERR.
func ModulesNeedingAPIToken() []string { return []string{"k8sevents", "rook"} }

// misspellings names the nearest known key for each unknown one of a config. What may have meant encryption counts as that.
func misspellings(found []Unhonoured) []Unhonoured {
	known := []string{OSDConfigCrushRoot}
	for _, rule := range osdConfigRules() {
		if rule.Path != "*" {
			known = append(known, rule.Path)
		}
	}
	for i := range found {
		u := &found[i]
		if _, key, inConfig := strings.Cut(u.Field, ".config."); inConfig && !slices.Contains(known, key) {
			u.Hint = "the nearest known key is " + common.Nearest(key, known)
			if strings.Contains(strings.ToLower(key), "crypt") || common.Nearest(key, known) == "encryptedDevice" && strings.HasPrefix(strings.ToLower(key), "en") {
				u.Support, u.Hint = HoldsDisks, "the nearest known key is encryptedDevice"
			}
		}
	}
	return found
}

// DiskHold names a setting that keeps a disk with this config from being formatted, if there is one.
func (s *ClusterSpec) DiskHold(config OSDConfig) (field string, held bool) {
	scope := ClusterSpec{Security: s.Security, Storage: StorageSpec{Store: s.Storage.Store, Config: config}}
	for _, u := range misspellings(FindUnhonoured(ClusterRules(), &scope)) {
		if u.Support == HoldsDisks {
			return strings.Replace(u.Field, "spec.storage.config", "config", 1), true
		}
	}
	return "", false
}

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
