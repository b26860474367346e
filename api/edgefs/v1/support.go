package v1

import (
	"fmt"
	"slices"

	"github.com/rookery-io/rookery/api/common"
)

func clusterRules() []common.FieldRule {
	rules := slices.Concat(
		common.RulesFor(common.Honoured, "edgefsImageName", "dataDirHostPath", "dataVolumeSize", "serviceAccount",
			"sysRepCount", "failureDomain", "resources", "resourceProfile", "chunkCacheSize", "maxContainerCapacity",
			"trlogProcessingInterval", "trlogKeepDays", "commitNWait", "sysMaxChunkSize", "noIP4Frag", "devicesResurrectMode",
			"skipHostPrepare", "useHostLocalTime", "dashboard", "network.provider", "network.selectors.server",
			"network.selectors.broker", "storage.useAllNodes", "storage.nodes.*.name", "storage.directories.*.path"),
		common.IgnoredBecause(common.UnknownKey, "annotations.*", "placement.*", "network.selectors.*"),
		common.Under("storage", common.IgnoredBecause(common.RookIgnores, "nodeCount", "storageClassDeviceSets",
			"directories.*.config", "nodes.*.resources", "nodes.*.directories")))
	for _, level := range []string{"storage", "storage.nodes.*"} {
		rules = append(rules, common.Under(level, slices.Concat(
			common.RulesFor(common.Honoured, "useAllDevices", "deviceFilter", "devices.*.name", "devices.*.fullpath", "config"),
			common.IgnoredBecause(common.RookIgnores, "devices.*.config", "devicePathFilter",
				"volumeClaimTemplates", "volumeSources"),
		))...)
	}
	for _, field := range []string{"annotations", "placement"} {
		rules = append(rules, common.Under(field, common.RulesFor(common.Honoured, "all", "target", "mgr", "prepare"))...)
	}
	return rules
}

// Unhonoured lists the unsupported fields that are set.
func (c *Cluster) Unhonoured() []common.Unhonoured {
	s, storage := &c.Spec, &c.Spec.Storage
	f := unsupported(clusterRules(), s).
		with(s.Dashboard.LocalAddr != "" && s.DashboardIP() == "", "dashboard.localAddr", "use an IP address of a node").
		with(s.Network.Provider == "" && len(s.Network.Selectors) > 0, "network.selectors", "set network.provider").
		with(storage.UseAllNodes && len(storage.Nodes) > 0, "storage.nodes", "set useAllNodes to false")
	config := func(at string, config StorageConfig) {
		_, ignored := config.Parse()
		for _, u := range ignored {
			f = f.with(true, at+".config."+u.Field, u.Hint)
		}
	}
	config("storage", storage.Config)
	backend := storage.Backend()
	for i, n := range storage.Nodes {
		at := fmt.Sprintf("storage.nodes[%d]", i)
		config(at, n.Config)
		f = f.with(backend == BackendDirectories && n.SelectsDevices(), at+".devices", "storage.directories is used instead").
			with(backend != BackendKVS && n.Config["useRtkvsBackend"] != "", at+".config.useRtkvsBackend",
				"set it under storage.config")
	}
	return f
}

// findings lists fields that have no effect.
type findings []common.Unhonoured

func unsupported[T any](rules []common.FieldRule, spec T) findings {
	return common.FindUnhonoured(rules, spec)
}

// with adds a field that has no effect because of the value of another field.
func (f findings) with(noEffect bool, field, hint string) findings {
	if noEffect {
		return append(f, common.Unhonoured{Field: "spec." + field, Support: common.Ignored, Hint: hint})
	}
	return f
}
