package osd

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
)

// Rook's labels for the PVCs of a device set.
const (
	// LabelPVC on an OSD's pod names its data PVC.
	LabelPVC   = "ceph.rook.io/pvc"
	labelSet   = "ceph.rook.io/DeviceSet"
	labelIndex = "ceph.rook.io/setIndex"
	labelPVCID = "ceph.rook.io/DeviceSetPVCId"

	annotationState = "rookery.io/osd"
)

// volume is the PVCs of one OSD.
type volume struct {
	// set has only a name if the spec no longer contains the device set.
	set   *cephv1.DeviceSet
	index int
	// suffix ends the names of the PVCs that are still to be created.
	suffix string
	// wanted is true if the spec asks for the volume. A formatted OSD keeps running even if it is not wanted.
	wanted bool
	pvcs   map[device.Role]*corev1.PersistentVolumeClaim
	// stored is the state in the data PVC's annotation, and state is what the annotation must contain.
	stored, state volumeState
}

// volumeState records each step before the next step is taken.
type volumeState struct {
	// Request is the hash of what the scan was made for, and Refusal says why the PVCs are not used.
	Request   string `json:"request,omitempty"`
	Refusal   string `json:"refusal,omitempty"`
	UUID      string `json:"uuid,omitempty"`
	Formatted bool   `json:"formatted,omitempty"`
	// Encrypted says whether the PVCs contain an encrypted OSD, which may be an earlier OSD.
	Encrypted bool `json:"encrypted,omitempty"`
	// Purged is the UUID of the OSD that the PVCs had before, and PurgedOn lists the roles and UIDs of that OSD's PVCs.
	Purged   string `json:"purged,omitempty"`
	PurgedOn string `json:"purgedOn,omitempty"`
	// Former lists the UUIDs under which the PVCs contain what may be erased, and Overwrites says why it may.
	// The lists have blanks between their elements.
	Former     string `json:"former,omitempty"`
	Overwrites string `json:"overwrites,omitempty"`

	// Hostname is the node on which the PVCs were scanned.
	Hostname   string `json:"hostname,omitempty"`
	Portable   bool   `json:"portable,omitempty"`
	Location   string `json:"location,omitempty"`
	DeviceType string `json:"deviceType,omitempty"`
}

func pvcID(set string, role device.Role, index int) string {
	return fmt.Sprintf("%s-%s-%d", set, role, index)
}

func (v *volume) data() *corev1.PersistentVolumeClaim { return v.pvcs[device.Data] }
func (v *volume) roles() []device.Role                { return slices.Sorted(maps.Keys(v.pvcs)) }
func (v *volume) pending() bool                       { return v.state.UUID != "" && !v.state.Formatted }
func (v *volume) jobName(verb string) string          { return jobName(verb, v.name()) }

// name is the name of the data PVC, which may not exist yet.
func (v *volume) name() string {
	if v.data() == nil {
		return pvcID(v.set.Name, device.Data, v.index) + v.suffix
	}
	return v.data().Name
}

// settings is what the spec asks of the volume's OSD.
func (v *volume) settings(c scope.Cluster) cephv1.OSDSettings {
	s, _ := cephv1.ParseOSDConfig(v.set.Levels(c.Spec.Storage.Config)...)
	return s
}

func (v *volume) encrypts(c scope.Cluster) bool { return new(v.settings(c)).WantsEncryption() }

// encryptedPVCs names the data PVCs that have or will have an encrypted OSD.
func encryptedPVCs(c scope.Cluster, volumes []*volume) (names []string) {
	for _, v := range volumes {
		if v.state.Encrypted || (v.wanted && v.encrypts(c)) {
			names = append(names, v.name())
		}
	}
	return names
}

func (v *volume) lacksPVCs() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(v.set.Templates())), func(role string) bool {
		return v.pvcs[device.Role(role)] == nil
	})
}

// request is the hash of everything that makes an earlier scan of the PVCs out of date.
func (v *volume) request(c scope.Cluster) string {
	inputs := []string{c.Object.Annotations[cephv1.AnnotationRescanDevices]}
	for _, role := range v.roles() {
		inputs = append(inputs, string(v.pvcs[role].UID))
	}
	if c.Spec.CleanupPolicy.WipeDevicesFromOtherClusters {
		inputs = append(inputs, "wipe")
	}
	return kube.Hash(inputs)
}

// pvcUIDs returns ROLE=UID for each PVC, by the PVC's path in a pod.
func (v *volume) pvcUIDs() map[string]string {
	uids := map[string]string{}
	for role, pvc := range v.pvcs {
		uids[pvcPath(role)] = string(role) + "=" + string(pvc.UID)
	}
	return uids
}

func (v *volume) sizes() string {
	var sizes []string
	for _, role := range v.roles() {
		sizes = append(sizes, v.pvcs[role].Status.Capacity.Storage().String())
	}
	return strings.Join(sizes, " ")
}

// loadVolumes lists the volumes that exist, and those that the spec asks for.
func loadVolumes(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot) ([]*volume, error) {
	var pvcs corev1.PersistentVolumeClaimList
	if err := k.List(ctx, &pvcs, client.InNamespace(c.Namespace), client.HasLabels{labelSet}); err != nil {
		return nil, fmt.Errorf("list the OSDs' PVCs: %w", err)
	}
	volumes := groupPVCs(deviceSets(c, snap), pvcs.Items)
	if len(volumes) == 0 {
		return volumes, nil
	}
	// A PVC that Rook made has no annotation, so its state comes from Rook's Deployment.
	deployments := map[string]*appsv1.Deployment{}
	for _, d := range snap.DeploymentsOf(cephv1.ComponentOSD) {
		deployments[d.Labels[LabelPVC]] = d
	}
	for _, v := range volumes {
		if v.encrypts(c) {
			// The names of a key in a KMS and of a mapping on a node come from the PVC's name, without its namespace.
			v.suffix = "-" + kube.Hash(c.FSID)[:5]
		}
		if v.data() == nil {
			continue
		}
		if json.Unmarshal([]byte(v.data().Annotations[annotationState]), &v.stored) == nil {
			v.state = v.stored
		} else if d := deployments[v.name()]; d != nil {
			v.state = stateOf(d)
		}
	}
	return volumes, nil
}

// stateOf is the state of the volume that a Deployment runs an OSD on.
func stateOf(d *appsv1.Deployment) volumeState {
	o := osdOf(d)
	return volumeState{
		UUID: o.UUID, Formatted: true, Encrypted: o.Encrypted, Hostname: o.Hostname, Portable: o.Hostname == "",
		Location: o.Location.String(), DeviceType: o.DeviceType,
	}
}

func groupPVCs(sets []cephv1.DeviceSet, pvcs []corev1.PersistentVolumeClaim) (volumes []*volume) {
	byID := map[string]*volume{}
	find := func(name string, index int) *volume {
		id := pvcID(name, "", index)
		if byID[id] == nil {
			v := &volume{
				set: &cephv1.DeviceSet{Name: name}, index: index, pvcs: map[device.Role]*corev1.PersistentVolumeClaim{},
			}
			if i := slices.IndexFunc(sets, func(s cephv1.DeviceSet) bool { return s.Name == name }); i >= 0 {
				v.set = &sets[i]
			}
			byID[id], volumes = v, append(volumes, v)
		}
		return byID[id]
	}
	for i := range pvcs {
		labels := pvcs[i].Labels
		index, _ := strconv.Atoi(labels[labelIndex]) // set together with labelSet
		role := device.Data
		for _, extra := range []device.Role{device.Metadata, device.WAL} {
			if labels[labelPVCID] == pvcID(labels[labelSet], extra, index) {
				role = extra
			}
		}
		find(labels[labelSet], index).pvcs[role] = &pvcs[i]
	}
	order := func(a, b *volume) int { return cmp.Or(strings.Compare(a.set.Name, b.set.Name), a.index-b.index) }
	slices.SortFunc(volumes, order)
	// The count is the number of OSDs, whatever gaps their indexes have.
	for _, set := range sets {
		left := int(set.Count)
		for _, v := range volumes {
			if v.set.Name == set.Name && v.data() != nil && left > 0 {
				v.wanted, left = true, left-1
			}
		}
		for index := 0; left > 0; index++ {
			if v := find(set.Name, index); !v.wanted {
				v.wanted, left = true, left-1
			}
		}
	}
	slices.SortFunc(volumes, order)
	return slices.DeleteFunc(volumes, func(v *volume) bool { return !v.wanted && v.data() == nil })
}

// ensurePVCs expands a volume's PVCs. It creates missing PVCs only while the volume has no OSD.
func (p *provisioner) ensurePVCs(ctx context.Context, v *volume, r *status.Report) {
	if !v.state.Formatted && (!v.wanted || p.volumeRefusal(v) != "") {
		return
	}
	for role, template := range v.set.Templates() {
		id := pvcID(v.set.Name, device.Role(role), v.index)
		labels := map[string]string{labelSet: v.set.Name, labelIndex: strconv.Itoa(v.index), labelPVCID: id}
		desired := workload.NewPVC(p.c, id+v.suffix, template, corev1.PersistentVolumeBlock, labels)
		if live := v.pvcs[device.Role(role)]; live != nil {
			if err := p.kube.ExpandPVC(ctx, live, desired); err != nil {
				r.Degrade("ClaimNotChanged", "%v", err)
			}
		} else if v.state.UUID == "" {
			r.Failed(p.kube.Add(ctx, desired))
		}
	}
}

// reweightGrown raises the CRUSH weight of each OSD that has restarted on a larger volume, if the spec allows that.
func (p *provisioner) reweightGrown(ctx context.Context, r *status.Report) {
	if !p.c.Spec.Storage.AllowOsdCrushWeightUpdate {
		return
	}
	locations := p.crush.OSDLocations()
	for _, v := range p.volumes {
		o, known := p.osds[v.state.UUID]
		name := scope.OSDName(o.ID)
		if !known || !v.state.Formatted || !p.snap.Serving(name) ||
			workload.EnvOf(p.snap.DeploymentOf(name), workload.EnvVolumeSizes) != v.sizes() {
			continue
		}
		capacity := v.data().Status.Capacity.Storage()
		size := capacity.Value()
		// Ceph includes the metadata volume in an OSD's first weight.
		if metadata := v.pvcs[device.Metadata]; metadata != nil {
			size += metadata.Status.Capacity.Storage().Value()
		}
		// An OSD with the weight 0 is being drained.
		if have, want := locations[o.ID].Weight, size/(1<<40/ceph.WeightUnit); have > 0 && want > have+have/100 {
			r.Failed(p.view.Client.Reweight(audit.As(ctx, audit.Moves, "OSDReweighted", o.Name(),
				"raised the CRUSH weight of %s, because its volume has grown to %s", o.Name(), capacity), &o, want))
		}
	}
}
