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

// Unhonoured lists the fields that are set and not carried out.
func (p *CephBlockPool) Unhonoured() []Unhonoured { return FindUnhonoured(BlockPoolRules(), &p.Spec) }

// Unhonoured lists the fields that are set and not carried out.
func (c *CephClient) Unhonoured() []Unhonoured { return FindUnhonoured(ClientRules(), &c.Spec) }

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
