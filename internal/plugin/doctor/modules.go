package doctor

import (
	"fmt"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

const (
	moduleRBD          = "rbd"
	moduleCephFS       = "ceph"
	moduleDeviceMapper = "dm_mod"
	moduleCrypt        = "dm_crypt"
)

func judgeModules(f *Facts, found *findings) {
	needsLVM, encrypts := map[string]bool{}, map[string]bool{}
	for _, n := range f.storageNodes() {
		if n.usable() {
			needsLVM[n.Node.Name], encrypts[n.Node.Name] = n.NeedsLVM, n.Encrypts
		}
	}
	isEncrypted := func(set *cephv1.DeviceSet) bool {
		settings, _ := cephv1.ParseOSDConfig(set.Levels(f.Cluster.Spec.Storage.Config)...)
		return settings.WantsEncryption()
	}
	for _, node := range f.linuxNodes() {
		report := f.inspected(node, found)
		if report == nil {
			continue
		}
		if report.Modules.Error != "" {
			found.add(Unchecked, onNode(node.Name), "the kernel's modules cannot be listed: "+report.Modules.Error,
				"run `modprobe --dry-run rbd` on the node, and the same for ceph")
		}
		needsCrypt := encrypts[node.Name] || slices.ContainsFunc(f.deviceSetsOn(node), isEncrypted)
		for _, module := range []struct {
			name        string
			needed      bool
			severity    Severity
			consequence string
		}{
			{moduleRBD, true, Warning, "pods on the node cannot mount RBD volumes with the kernel's client"},
			{moduleCephFS, true, Warning, "pods on the node cannot mount CephFS volumes with the kernel's client"},
			{moduleDeviceMapper, needsCrypt || needsLVM[node.Name], Error, "OSDs on LVM or dm-crypt cannot run"},
			{moduleCrypt, needsCrypt, Error, "encrypted OSDs cannot run"},
		} {
			if modules := report.Modules.Value; module.needed && slices.Contains(modules.Missing, module.name) {
				found.add(module.severity, onNode(node.Name),
					fmt.Sprintf("the kernel %s has no module %s, so %s", modules.Release, module.name, module.consequence),
					"install the package with the running kernel's modules, or boot a kernel that has "+module.name)
			}
		}
	}
}
