package v1

import "strings"

// Unhonoured lists the fields that are set and not carried out.
func (c *CephCluster) Unhonoured() []Unhonoured { return FindUnhonoured(ClusterRules(), &c.Spec) }

// Unhonoured lists the fields that are set and not carried out.
func (p *CephBlockPool) Unhonoured() []Unhonoured { return FindUnhonoured(BlockPoolRules(), &p.Spec) }

// Unhonoured lists the fields that are set and not carried out.
func (c *CephClient) Unhonoured() []Unhonoured { return FindUnhonoured(ClientRules(), &c.Spec) }

// DiskHold names a setting that keeps a disk with this config from being formatted, if there is one.
func (s *ClusterSpec) DiskHold(config OSDConfig) (field string, held bool) {
	scope := ClusterSpec{Security: s.Security, Storage: StorageSpec{Store: s.Storage.Store, Config: config}}
	for _, u := range FindUnhonoured(ClusterRules(), &scope) {
		if u.Support == HoldsDisks {
			return strings.Replace(u.Field, "spec.storage.config", "config", 1), true
		}
	}
	return "", false
}
