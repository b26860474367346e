package osd

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/diskkey"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
)

// Disks is what the scans show while there is no quorum.
type Disks struct {
	// Scanning is true while a scan that is expected to end may still turn up OSDs.
	Scanning bool
	// OSDs has the complete OSDs of all clusters.
	OSDs []Found
	// MonStores has the fsids of the mon stores on the storage nodes. The scans look for stores only if the spec has
	// wipeDevicesFromOtherClusters.
	MonStores []string
}

// Found is a complete OSD, of any cluster, on a node's device or on PVCs.
type Found struct {
	FSID, UUID string
	// Name is the OSD's name in Ceph or, if its id is not known, its UUID.
	Name string
	// Place completes the sentence "The OSD is on ...".
	Place string
	// Hostname is empty for a portable OSD. Device is empty for PVCs.
	Hostname, Device string
	// Selected is true if the spec asks for an OSD on the device.
	Selected  bool
	Encrypted bool
	// KeyMissing is true if no Secret or KMS has the key of an encrypted OSD.
	KeyMissing bool
	// NewPod builds a pod that has the OSD's devices and key, and the environment that activate.sh needs.
	NewPod func() *workload.Pod
}

// Search takes the steps that need no quorum: devices are scanned, and nothing is formatted. It returns a function that
// lists what the scans show, or nil after an error.
func Search(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, reservations *disks.Registry,
	st *cephv1.StorageStatus, r *status.Report,
) func() Disks {
	p := newProvisioner(ctx, k, c, snap, reservations, nil)
	decided, err := p.provision(ctx, st, r)
	if r.Failed(err) {
		return nil
	}
	return decided.disks
}

func (p *planner) disks() Disks {
	found := Disks{Scanning: slices.ContainsFunc(p.nodes, p.scanAwaited)}
	seen := map[string]bool{}
	add := func(f Found, o *OSD, id string) {
		if seen[o.UUID] {
			return
		}
		seen[o.UUID] = true
		f.UUID, f.Name, f.Hostname, f.Encrypted = o.UUID, o.UUID, o.Hostname, o.Encrypted
		if number, err := strconv.Atoi(id); err == nil {
			o.ID, f.Name = number, scope.OSDName(number).String()
		}
		f.NewPod = func() *workload.Pod { return p.offlinePod(o, f.FSID) }
		found.OSDs = append(found.OSDs, f)
	}

	// The PVCs come first, because a node's scan also sees the disk behind a local PVC.
	for _, v := range p.volumes {
		if o, label := p.osdOnPVCs(v); o != nil {
			missing := o.Encrypted && (label.FSID != p.c.FSID || !p.keys.Has(v.name()))
			add(Found{FSID: label.FSID, Place: o.subject(), Selected: v.wanted, KeyMissing: missing}, o, label.ID)
		}
		found.Scanning = found.Scanning || p.volumeScanAwaited(v)
	}
	for _, name := range slices.Sorted(maps.Keys(p.inventories)) {
		n, inv, selected := p.node(name), p.inventories[name], map[string]bool{}
		if p.inSpec[name] != nil {
			all, _ := p.disksOf(n, inv)
			for _, d := range all {
				selected[d.Path] = d.selected
			}
		}
		inv.eachOSD(func(d *device.Device, part device.Part, path string) {
			add(Found{
				FSID: part.FSID, Place: d.Path + " of node " + name, Device: path, Selected: selected[d.Path] || selected[path],
				KeyMissing: part.Encrypted && !slices.Contains(p.keyCopies, diskkey.CopyName(part.UUID)),
			}, n.osd(d, part, path), part.ID)
		})
		for _, text := range inv.Files {
			found.MonStores = append(found.MonStores, strings.TrimSpace(text))
		}
	}
	return found
}

// osdOnPVCs returns the volume's own OSD, or the OSD that its scan has found, or nil.
func (p *planner) osdOnPVCs(v *volume) (*OSD, device.Label) {
	if v.state.Formatted {
		label := device.Label{FSID: p.c.FSID}
		for _, d := range p.snap.DeploymentsOf(cephv1.ComponentOSD) {
			if d.Labels[LabelPVC] == v.name() {
				label.ID = d.Labels[scope.LabelDaemonID]
			}
		}
		return p.volumeOSD(v), label
	}
	scan := p.jobs[v.jobName(verbScan)]
	for _, d := range p.reports[v.jobName(verbScan)].Devices {
		if parts := d.Parts(); d.Path == pvcPath(device.Data) && len(parts) == 1 && parts[0].Complete && scan.Pod != nil {
			scanned := *v
			scanned.state = volumeState{UUID: parts[0].UUID, Formatted: true, Encrypted: parts[0].Encrypted, Portable: true}
			return p.volumeOSD(&scanned), parts[0].Label
		}
	}
	return nil, device.Label{}
}

// volumeScanAwaited is scanAwaited for PVCs.
func (p *planner) volumeScanAwaited(v *volume) bool {
	if !v.wanted || v.state.UUID != "" || v.state.Refusal != "" || p.volumeRefusal(v) != "" {
		return false
	}
	j := p.jobs[v.jobName(verbScan)]
	// A PVC that cannot be created has no scan.
	return !v.lacksPVCs() && (j.Phase == job.Missing ||
		(!j.Finished() && j.Problem.Cause == kube.NoCause && p.age(j) < scanTimeout))
}

// offlinePod is the daemon's pod without what needs mons.
func (p *planner) offlinePod(o *OSD, fsid string) *workload.Pod {
	s := *p.state
	s.c = s.c.With(fsid, s.c.Images)
	pod := s.daemonPod(o)
	main := pod.Container()
	main.Args, main.StartupProbe, main.LivenessProbe, main.ReadinessProbe = nil, nil, nil, nil
	for i, env := range main.Env {
		if env.ValueFrom != nil && env.ValueFrom.SecretKeyRef != nil {
			main.Env[i].ValueFrom = nil
		}
	}
	for _, v := range pod.Spec.Volumes {
		if v.Secret != nil && v.Secret.SecretName == lockboxSecret(o.ID) {
			v.Secret.SecretName = diskkey.CopyName(o.UUID)
		}
	}
	return pod
}
