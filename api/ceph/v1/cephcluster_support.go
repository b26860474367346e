package v1

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/rookery-io/rookery/api/common"
)

// Unhonoured lists the unsupported fields that are set.
func (c *CephCluster) Unhonoured() []Unhonoured {
	s := &c.Spec
	found := append(suggestConfigKeys(FindUnhonoured(sharedClusterRules(), s)), s.Storage.configProblems()...)
	ignoredIf := func(is bool, field, hint string) {
		if is {
			found = append(found, Unhonoured{Field: "spec." + field, Support: Ignored, Hint: hint})
		}
	}
	public, cluster := s.Network.Ranges()
	const rangesHint = "set network.provider to host, or to multus with a selector for this network"
	ignoredIf(len(public) > 0 && !s.Network.usesRanges(NetworkPublic), "network.addressRanges.public", rangesHint)
	ignoredIf(len(cluster) > 0 && !s.Network.usesRanges(NetworkCluster), "network.addressRanges.cluster", rangesHint)
	ignoredIf(s.Network.Provider != providerMultus && len(s.Network.Selectors) > 0, "network.selectors",
		"set network.provider to multus")
	ignoredIf(s.Network.MultiClusterService.Enabled && s.Network.OnHost(), "network.multiClusterService",
		"daemons on the host network have no Service to export")
	ignoredIf(s.Mon.IsStretched() && len(s.Mon.Zones) > 0, "mon.zones", "mon.stretchCluster.zones is used instead")
	ignoredIf(s.Mon.IsStretched() && len(s.Mon.ExternalMonIDs) > 0, "mon.externalMonIDs",
		"the operator runs all mons of a stretch cluster")
	ignoredIf(s.LogCollector.Enabled && s.DataDirHostPath == "", "logCollector", "set dataDirHostPath")
	ignoredIf(s.Security.KMS.ConnectionDetails != nil && s.Storage.encryptsDisks(), "security.kms for the nodes' disks",
		"ceph-volume stores their keys in the mons, and only the keys of OSDs on PVCs go to the KMS")
	const option = "ms_compress_secure"
	compressSecure, _ := strconv.ParseBool(cmp.Or(s.CephConfig["osd"][option], s.CephConfig["global"][option]))
	msgr := s.Network.Connections
	ignoredIf(msgr.Compression.Enabled && msgr.Encryption.Enabled && !compressSecure, "network.connections.compression",
		"compression weakens encryption, so Ceph combines them only if cephConfig.global sets "+option)
	for i, m := range s.Mgr.Modules {
		ignoredIf(m.Enabled && slices.Contains(ModulesNeedingAPIToken(), m.Name), fmt.Sprintf("mgr.modules[%d]", i),
			"the module "+m.Name+" needs a Kubernetes API token, which mgrs do not get, "+
				"so it is kept disabled; remove the entry")
	}
	const externalHint = "the operator does not run an external cluster's daemons"
	external, nodesAndSets := s.External.Enable, len(s.Storage.Nodes)+len(s.Storage.StorageClassDeviceSets)
	ignoredIf(external && (s.Storage.SelectsDevices() || nodesAndSets > 0), "storage", externalHint)
	ignoredIf(external && s.Dashboard.Enabled, "dashboard", externalHint)
	ignoredIf(len(s.Monitoring.ExternalMgrEndpoints) > 0 && (!external || !s.Monitoring.Enabled),
		"monitoring.externalMgrEndpoints", "set external.enable and monitoring.enabled")
	ignoredIf(external && len(s.CephConfig)+len(s.CephConfigFromSecret) > 0, "cephConfig", externalHint)
	ignoredIf(external && s.CleanupPolicy.Confirmed(), "cleanupPolicy", externalHint)
	return found
}

// ModulesNeedingAPIToken lists the mgr modules that fail without a Kubernetes API token, which causes HEALTH_ERR.
func ModulesNeedingAPIToken() []string { return []string{"k8sevents", "rook"} }

// suggestConfigKeys adds the nearest known key to each unknown OSD config key. A key that may be a misspelling of
// encryptedDevice blocks formatting, as encryptedDevice does.
func suggestConfigKeys(found []Unhonoured) []Unhonoured {
	known := []string{OSDConfigCrushRoot}
	for _, rule := range diskConfigRules() {
		if rule.Path != "*" {
			known = append(known, rule.Path)
		}
	}
	for i := range found {
		u := &found[i]
		if _, key, inConfig := strings.Cut(u.Field, ".config."); inConfig && !slices.Contains(known, key) {
			nearest, lower := common.Nearest(key, known), strings.ToLower(key)
			u.Hint = "the nearest known key is " + nearest
			if strings.Contains(lower, "crypt") || nearest == "encryptedDevice" && strings.HasPrefix(lower, "en") {
				u.Support, u.Hint = HoldsDisks, "the nearest known key is encryptedDevice"
			}
		}
	}
	return found
}

// DiskHold returns the unsupported field, if any, that blocks formatting a disk with this config.
func (s *ClusterSpec) DiskHold(config OSDConfig) (field string, held bool) {
	scope := ClusterSpec{Storage: StorageSpec{Store: s.Storage.Store, Config: config}}
	found := append(suggestConfigKeys(FindUnhonoured(sharedClusterRules(), &scope)), scope.Storage.configProblems()...)
	for _, u := range found {
		if u.Support == HoldsDisks {
			return strings.Replace(u.Field, "spec.storage.config", "config", 1), true
		}
	}
	return "", false
}

// sharedClusterRules saves building the rules for each disk in each reconcile.
var sharedClusterRules = sync.OnceValue(ClusterRules)

// ClusterRules returns the support level of every field of a CephCluster.
func ClusterRules() []FieldRule {
	rules := slices.Concat(
		honoured("cephVersion", "dataDirHostPath", "cephConfig", "cephConfigFromSecret", "csi", "rbdMirroring",
			"dashboard", "logCollector", "crashCollector", "security", "external.enable", "skipUpgradeChecks",
			"continueUpgradeAfterChecksEvenIfNotHealthy", "waitTimeoutForHealthyOSDInMinutes", "upgradeOSDRequiresHealthyPGs",
			"removeOSDsIfOutAndSafeToRemove", "healthCheck.muteHealthWarning", "annotations.clusterMetadata",
			"annotations.dashboard", "annotations.cleanup", "labels.dashboard", "labels.monitoring", "labels.cleanup",
			"priorityClassNames.cleanup", "placement.arbiter", "annotations.cmdreporter", "labels.cmdreporter",
			"annotations.keyrotation", "labels.keyrotation", "backup"),
		under("mon", honoured("count", "allowMultiplePerNode", "failureDomainLabel", "zones.*.name",
			"volumeClaimTemplate", "zones.*.volumeClaimTemplate", "stretchCluster", "floatingMon", "externalMonIDs")),
		under("mgr", honoured("count", "allowMultiplePerNode", "modules", "hostNetwork")),
		under("storage", honoured("useAllNodes", "onlyApplyOSDPlacement", "scheduleAlways", "removals",
			"nodes.*.name", "nodes.*.resources", "config.crushRoot", "nodes.*.config.crushRoot", "fullRatio",
			"backfillFullRatio", "nearFullRatio", "osdMaxUpdatesInParallel", "allowOsdCrushWeightUpdate",
			"migration", "flappingRestartIntervalHours", "allowDeviceClassUpdate", "nodes.*.volumeClaimTemplates")),
		under("network", honoured("hostNetwork", "ipFamily", "addressRanges", "connections", "provider",
			"selectors.public", "selectors.cluster", "dualStack", "multiClusterService")),
		under("monitoring", honoured("enabled", "metricsDisabled", "port", "interval", "exporter",
			"externalMgrEndpoints", "externalMgrPrometheusPort")),
		under("healthCheck.daemonHealth", honoured("mon", "osd.disabled", "osd.interval", "status.disabled",
			"status.interval")),
		under("disruptionManagement", honoured("managePodBudgets", "osdMaintenanceTimeout", "pgHealthyRegex")),
		under("cleanupPolicy", honoured("confirmation", "sanitizeDisks", "allowUninstallWithVolumes",
			"wipeDevicesFromOtherClusters")),
		under("resources", honoured("mon", "mgr", "osd", "osd-*", "prepareosd", "cmd-reporter", "cleanup",
			"crashcollector", "logcollector", "exporter", string(ComponentDRBD))),
		ignoredBecause(rookIgnores, "healthCheck.daemonHealth.osd.timeout", "healthCheck.daemonHealth.status.timeout",
			"disruptionManagement.manageMachineDisruptionBudgets"),
		ignoredBecause(unknownKey, "healthCheck.livenessProbe.*", "healthCheck.startupProbe.*", "network.selectors.*",
			"placement.*", "annotations.*", "labels.*", "priorityClassNames.*", "resources.*"),
		under("storage.storageClassDeviceSets.*", slices.Concat(
			honoured("name", "count", "volumeClaimTemplates", "portable", "placement", "preparePlacement",
				"resources", "schedulerName", "tuneDeviceClass", "tuneFastDeviceClass", "encrypted"),
			under("config", slices.Concat(osdConfigRules(), because(rookIgnores,
				FieldRule{Path: OSDConfigOSDsPerDevice, Support: Ignored, Same: []string{"0", "1"}, Hint: "raise the count"},
				ignored(OSDConfigMetadataDevice, "give the device set a metadata volume"),
				ignored(OSDConfigDatabaseSize, "give the device set a metadata volume"),
				ignored(OSDConfigWALSize, "give the device set a wal volume"),
			))))),
		because("Ceph has only the store bluestore",
			FieldRule{Path: "storage.store.type", Support: HoldsDisks, Same: []string{"bluestore"}},
			ignored("storage.store.updateStore", "use storage.migration to change an OSD's layout")),
		[]FieldRule{
			unneeded("resources.mgr-sidecar", "mgrs have no sidecar, because the operator labels the active mgr"),
			unneeded("placement.cleanup", "each cleanup Job is pinned to its node, and tolerates every taint"),
			unneeded("disruptionManagement.pgHealthCheckTimeout", "a drain always waits until the data is safe"),
			unneeded("disruptionManagement.machineDisruptionBudgetNamespace", "only manageMachineDisruptionBudgets uses it"),
		},
		because(rookIgnores,
			ignored("mon.zones.*.arbiter", "list the zones under mon.stretchCluster"),
			ignored("storage.volumeClaimTemplates", "use storage.storageClassDeviceSets, or set the templates on a node")),
		because(rookDropped,
			ignored("driveGroups", "select devices under storage"),
			ignored("mon.preferredCount", "use mon.count"),
			ignored("monitoring.rulesNamespace", "apply PrometheusRules yourself"),
			ignored("network.ports", "use dashboard.port and monitoring.port"),
			ignored("cleanupPolicy.deleteDataDirOnHosts", "use cleanupPolicy.confirmation"),
			ignored("storage.nodeCount", "use storage.nodes, or the count of storageClassDeviceSets"),
			ignored("storage.volumeSources", "use storage.storageClassDeviceSets"),
			ignored("storage.topologyAware", "the nodes' topology labels are always used")),
	)
	for _, level := range []string{"storage", "storage.nodes.*"} {
		rules = slices.Concat(rules,
			under(level, honoured("useAllDevices", "deviceFilter", "devicePathFilter")),
			under(level+".devices.*", honoured("name", "fullpath")),
			under(level, because(rookDropped,
				ignored("directories", "an OSD needs a device or a block volume; use devices or storageClassDeviceSets"),
				ignored("location", "label the nodes with topology.kubernetes.io/zone or topology.rook.io/rack"))),
			under(level+".config", diskConfigRules()),
			under(level+".devices.*.config", diskConfigRules()))
	}
	components := []string{"all", "mon", "mgr", "osd", "prepareosd", "crashcollector", "logcollector", "exporter"}
	for _, field := range []string{"placement", "annotations", "labels", "priorityClassNames"} {
		rules = append(rules, under(field, honoured(components...))...)
	}
	for _, daemon := range []string{"mon", "mgr", "osd"} {
		rules = append(rules, probeRules("healthCheck.livenessProbe."+daemon, "healthCheck.startupProbe."+daemon)...)
	}
	return rules
}

// osdConfigRules covers the keys that mean the same for a node's disk and for a device set.
func osdConfigRules() []FieldRule {
	return slices.Concat(
		honoured(OSDConfigDeviceClass, OSDConfigEncrypted, OSDConfigInitialWeight, OSDConfigPrimaryAffinity),
		ignoredBecause(unknownKey, "*"),
		because(rookDropped,
			FieldRule{Path: "storeType", Support: Ignored, Same: []string{"bluestore"}, Hint: "every OSD uses BlueStore"},
			ignored("journalSizeMB", "BlueStore has no journal")),
	)
}

func diskConfigRules() []FieldRule {
	return append(osdConfigRules(),
		honoured(OSDConfigMetadataDevice, OSDConfigDatabaseSize, OSDConfigWALSize, OSDConfigOSDsPerDevice)...)
}
