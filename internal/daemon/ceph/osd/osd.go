// Package osd makes OSDs on the node disks and PVCs that the spec selects, and describes their daemons.
//
// Every OSD is made in the same way. A Job scans the devices. The operator then records a UUID, registers the UUID
// with Ceph, and starts a second Job that formats the devices. An OSD on LVM differs in that ceph-volume registers it,
// inside that Job. Before it formats a node's disk, the operator compares the scans of all nodes, because that is the
// only way to notice a disk that two nodes see.
package osd

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/google/uuid"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/crush"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd/removal"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
)

// Phase says how far an OSD has been made.
type Phase int

// The phases of an OSD. An OSD is pending until it is Formatted.
const (
	Planned Phase = iota
	Registered
	Formatted
)

// OSD is an OSD on a node's disks or on PVCs.
type OSD struct {
	UUID string
	// ID is valid once the OSD is Registered.
	ID     int
	Phase  Phase
	Layout device.Layout
	// Encrypted is true if the OSD is, or will be, inside LUKS.
	Encrypted bool
	// Devices has the devices by role. A formatted OSD on a node's disks has only the path of its data instead, because a
	// map for each of thousands of OSDs takes too much memory. Paths can change, so a daemon uses them only as a hint.
	Devices map[device.Role]device.Target
	path    string
	// Hostname is the node that the daemon must run on. It is empty for a portable OSD.
	Hostname string
	Location crush.Location
	// Class is the device class in the CRUSH map, and DeviceType is the class that the hardware suggests.
	Class, DeviceType string

	// volume is nil for an OSD on a node's disks.
	volume *volume
	// overwrites says what formatting the OSD destroys, and why it may.
	overwrites []string

	// The following fields describe a formatted OSD. selected is true if the spec would make an OSD in its place, with
	// these settings. disk is nil unless a scan of a storage node has found the OSD.
	settings              cephv1.OSDSettings
	selected, hasMetadata bool
	disk                  *disk
}

func (o *OSD) dataPath() string { return cmp.Or(o.path, o.Devices[device.Data].Path) }

// View is what Ceph reports about the OSDs.
type View struct {
	Client *ceph.Client
	OSDs   *ceph.OSDMap
	Crush  *ceph.CrushMap
	// Domains has each OSD's failure domain.
	Domains      map[int]string
	MgrAvailable bool
	// Unclean lists the states of the PGs that are not clean.
	Unclean []string
	// DiskHealth is what Ceph reports about each OSD's disks, by id.
	DiskHealth map[int]string
	// Memory belongs to the cluster.
	Memory *Memory
}

// Ensure takes the next steps for every node and PVC, and returns the OSDs that should run. Without a quorum,
// call Search instead.
func Ensure(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, reservations *disks.Registry,
	view *View, st *cephv1.StorageStatus, r *status.Report,
) workload.Tier {
	incomplete := func(err error) workload.Tier {
		return workload.Tier{Incomplete: fmt.Sprintf("the OSDs cannot be listed: %v", err)}
	}
	p := newProvisioner(ctx, k, c, snap, reservations, view)
	decided, err := p.provision(ctx, st, r)
	if r.Failed(err) {
		return incomplete(err)
	}
	if !p.renameHosts(ctx, decided.renamed, r) {
		return workload.Tier{Incomplete: "a host cannot be renamed in the CRUSH map"}
	}
	p.ensureRatios(ctx, r)
	p.reweightGrown(ctx, r)
	// An OSD whose migration has just been withdrawn must not be purged in this reconcile.
	p.migration.UUIDs = p.migrate(ctx, decided, st, r)
	p.c = c
	p.c = p.withMigration()
	osds := &removal.View{
		Client: view.Client, OSDs: view.OSDs, Crush: view.Crush, MgrAvailable: view.MgrAvailable,
		Migrating: p.migration.UUIDs,
	}
	stopped, err := removal.Advance(ctx, k, p.c, snap, osds, st, r)
	if r.Failed(err) {
		return incomplete(err)
	}
	defer p.memory.sweep(len(decided.settled) > 0)
	return workload.Tier{Daemons: decided.daemons(view, stopped, st, r)}
}

func newProvisioner(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, reservations *disks.Registry, view *View,
) *provisioner {
	memory := &Memory{}
	if view != nil {
		memory = view.Memory
	}
	return &provisioner{
		state: newState(c, snap, memory, uuid.NewString), kube: k, registry: reservations, view: view,
		persistentVolumes: sync.OnceValues(func() (disks.Volumes, error) { return disks.ListVolumes(ctx, k) }),
	}
}

// provision scans and formats. It returns an error only if it cannot observe the devices.
func (p *provisioner) provision(ctx context.Context, st *cephv1.StorageStatus, r *status.Report) (*planner, error) {
	if err := p.observe(ctx, r); err != nil {
		return nil, err
	}
	for _, v := range p.volumes {
		p.ensurePVCs(ctx, v, r)
	}
	decided := planProvision(p.state)
	p.apply(ctx, decided, r)
	st.Nodes, st.Volumes = decided.nodeStatus, decided.volumeStatus
	return decided, nil
}

// WithoutPending leaves out the OSDs that have never run and have no Deployment, so that nothing waits for them.
func WithoutPending(osds []ceph.OSD, snap *scope.Snapshot) []ceph.OSD {
	pending := func(o ceph.OSD) bool { return !started(o, snap) }
	if !slices.ContainsFunc(osds, pending) {
		return osds
	}
	return slices.DeleteFunc(slices.Clone(osds), pending)
}

// started reports whether an OSD has run, or could start at any moment.
func started(o ceph.OSD, snap *scope.Snapshot) bool {
	if o.UpFrom > 0 || o.Up == 1 {
		return true
	}
	d := snap.DeploymentOf(scope.OSDName(o.ID))
	return d != nil && workload.OSDUUID(d) == o.UUID
}

// Describe returns an OSD's UUID and place, from its Deployment or else the status. Both are "" for an unknown OSD.
func Describe(c scope.Cluster, snap *scope.Snapshot, n scope.Name) (osdUUID, where string) {
	if d := snap.DeploymentOf(n); d != nil && d.Labels[LabelPVC] != "" {
		return workload.OSDUUID(d), "the PVC " + d.Labels[LabelPVC]
	} else if d != nil {
		osdUUID, where = workload.OSDUUID(d), "node "+workload.PinnedNode(d)
	}
	for _, node := range ptr.Deref(c.Object.Status.Storage, cephv1.StorageStatus{}).Nodes {
		for _, d := range node.Devices {
			if d.OSD != nil && strconv.Itoa(*d.OSD) == n.ID && cmp.Or(osdUUID, d.UUID) == d.UUID {
				return d.UUID, d.Name + " of node " + node.Name + d.Identification()
			}
		}
	}
	return osdUUID, where
}
