package osd

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
)

// monMarkers matches the files, under dataDirHostPath, that say which cluster a mon's store belongs to.
const monMarkers = "mon-*/data/cluster_fsid"

// observeOtherClusters finds out, for each other cluster that has an OSD on a selected device, why its disks must be
// kept. A cluster that cannot be checked stays unchecked, and so keeps its disks.
func (p *provisioner) observeOtherClusters(ctx context.Context) (err error) {
	if !p.c.Spec.CleanupPolicy.WipeDevicesFromOtherClusters || !p.hasQuorum() {
		return nil
	}
	stores := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(p.inventories)) {
		files := p.inventories[name].Files
		for _, file := range slices.Sorted(maps.Keys(files)) {
			stores[strings.TrimSpace(files[file])] = "node " + name + " has a mon store of that cluster in " +
				path.Dir(path.Dir(file)) + ", so the disk is probably from this cluster before it lost its identity"
		}
	}
	p.otherClusters, err = identity.Existing(ctx, p.kube, p.foreignFSIDs(), stores)
	return err
}
