package osd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Rook's labels for the claims of a device set.
const (
	// LabelClaim on an OSD names its data claim.
	LabelClaim   = "ceph.rook.io/pvc"
	labelSet     = "ceph.rook.io/DeviceSet"
	labelIndex   = "ceph.rook.io/setIndex"
	labelClaimID = "ceph.rook.io/DeviceSetPVCId"

	annotationState = "rookery.io/osd"
)

// volume is the claims of one OSD.
type volume struct {
	// set has only its name once the spec has dropped it.
	set   *cephv1.DeviceSet
	index int
	// wanted says that the spec asks for it. One that it no longer asks for goes on running.
	wanted bool
	// claims are by role.
	claims map[string]*corev1.PersistentVolumeClaim
	state  volumeState
}

// volumeState is kept on the data claim. Each step is in it before the next is taken.
type volumeState struct {
	// Request is the digest of what the scan was made for, and Refusal why the volumes are not used.
	Request   string `json:"request,omitempty"`
	Refusal   string `json:"refusal,omitempty"`
	UUID      string `json:"uuid,omitempty"`
	Formatted bool   `json:"formatted,omitempty"`

	// Hostname is the node that the volumes were first seen on.
	Hostname   string `json:"hostname,omitempty"`
	Portable   bool   `json:"portable,omitempty"`
	Location   string `json:"location,omitempty"`
	DeviceType string `json:"deviceType,omitempty"`
}

func (v *volume) data() *corev1.PersistentVolumeClaim { return v.claims[cephv1.VolumeData] }

func (v *volume) roles() []string { return slices.Sorted(maps.Keys(v.claims)) }

func claimID(set, role string, index int) string { return fmt.Sprint(set, "-", role, "-", index) }

// ensureSets advances each OSD of the device sets by one step.
func (p *pass) ensureSets(ctx context.Context, st *cephv1.StorageStatus) error {
	volumes, err := p.findVolumes(ctx)
	if err != nil {
		return err
	}
	st.Volumes, p.onClaims = nil, map[string]*volume{}
	var busy []string
	for _, v := range volumes {
		outcome := p.advanceVolume(ctx, v)
		st.Volumes = append(st.Volumes, outcome)
		switch outcome.State {
		case cephv1.DevicePending:
			p.kube.Preview.Add(kube.Formats, "if its volume is blank; data then moves to it", "claim "+outcome.Name)
			busy = append(busy, strings.TrimSuffix(outcome.Name+" ("+outcome.Message+")", " ()"))
		case cephv1.DeviceRefused, cephv1.DeviceFailed:
			p.r.Add(p.c.DaemonDownLevel(), "VolumeNotUsed", "the claim %s has no OSD, as %s", outcome.Name, outcome.Message)
		default:
		}
	}
	if len(busy) > 0 {
		p.searching = true
		p.r.Wait("PreparingOSDs", "preparing OSDs on the claims %s", status.List(busy))
	}
	return nil
}

func (p *pass) findVolumes(ctx context.Context) (volumes []*volume, err error) {
	var claims corev1.PersistentVolumeClaimList
	if err := p.kube.List(ctx, &claims, client.InNamespace(p.c.Namespace), client.HasLabels{labelSet}); err != nil {
		return nil, fmt.Errorf("list the OSDs' claims: %w", err)
	}
	sets := p.c.Spec.Storage.StorageClassDeviceSets
	byID := map[string]*volume{}
	find := func(name string, index int) *volume {
		id := claimID(name, "", index)
		if byID[id] == nil {
			byID[id] = &volume{set: &cephv1.DeviceSet{Name: name}, index: index, claims: map[string]*corev1.PersistentVolumeClaim{}}
			if i := slices.IndexFunc(sets, func(s cephv1.DeviceSet) bool { return s.Name == name }); i >= 0 {
				byID[id].set = &sets[i]
			}
			volumes = append(volumes, byID[id])
		}
		return byID[id]
	}
	for _, claim := range kube.Items[*corev1.PersistentVolumeClaim](&claims) {
		index, _ := strconv.Atoi(claim.Labels[labelIndex]) // set along with labelSet
		name, role := claim.Labels[labelSet], cephv1.VolumeData
		for _, extra := range []string{cephv1.VolumeMetadata, cephv1.VolumeWAL} {
			if claim.Labels[labelClaimID] == claimID(name, extra, index) {
				role = extra
			}
		}
		find(name, index).claims[role] = claim
	}
	order := func(a, b *volume) int { return cmp.Or(strings.Compare(a.set.Name, b.set.Name), a.index-b.index) }
	slices.SortFunc(volumes, order)
	// The count is of OSDs, whatever gaps their indexes have.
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
	return slices.DeleteFunc(volumes, func(v *volume) bool { return !v.wanted && v.data() == nil }), nil
}

// ensureClaims lets a volume's claims grow, and reports whether it has them all. Only one without an OSD gets new ones.
func (p *pass) ensureClaims(ctx context.Context, v *volume) (complete bool) {
	complete = true
	for role, template := range v.set.Templates() {
		id := claimID(v.set.Name, role, v.index)
		desired := workload.NewPVC(p.c, id, template, corev1.PersistentVolumeBlock, map[string]string{labelSet: v.set.Name, labelIndex: strconv.Itoa(v.index), labelClaimID: id})
		if live := v.claims[role]; live != nil {
			if err := p.kube.ExpandPVC(ctx, live, desired); err != nil {
				p.r.Degrade("ClaimNotChanged", "%v", err)
			}
		} else if v.state.UUID == "" {
			complete = false
			p.r.Failed(p.kube.Add(ctx, desired))
		}
	}
	return complete
}

// hold names a setting without which the OSD would not be the one that was asked for.
func (p *pass) hold(v *volume) string {
	if v.set.Encrypted {
		return "encrypted"
	}
	if data := v.set.Templates()[cephv1.VolumeData]; data != nil && data.Metadata.Annotations["crushInitialWeight"] != "" {
		return "the annotation crushInitialWeight"
	}
	for _, config := range []cephv1.OSDConfig{p.c.Spec.Storage.Config, v.set.Config} {
		if field, held := p.c.Spec.DiskHold(config); held {
			return field
		}
	}
	return ""
}

// recall reads a volume's state from its claim, or else from the Deployment that Rook made for it.
func (p *pass) recall(v *volume) {
	data := v.data()
	if data == nil || json.Unmarshal([]byte(data.Annotations[annotationState]), &v.state) == nil {
		return
	}
	for _, d := range p.snap.DeploymentsOf(cephv1.ComponentOSD) {
		if at := siteOf(d); d.Labels[LabelClaim] == data.Name {
			v.state = volumeState{
				UUID: workload.EnvOf(d, envUUID), Formatted: true, Hostname: at.hostname, Portable: at.hostname == "", Location: at.location.String(), DeviceType: at.deviceType,
			}
		}
	}
}

func (v *volume) save(ctx context.Context, k *kube.Client) error {
	text, err := json.Marshal(v.state)
	if err != nil {
		return err
	}
	return k.Edit(ctx, v.data(), func() { kube.Annotate(v.data(), annotationState, string(text)) })
}

func (p *pass) advanceVolume(ctx context.Context, v *volume) cephv1.DeviceStatus {
	p.recall(v)
	st := cephv1.DeviceStatus{Name: claimID(v.set.Name, cephv1.VolumeData, v.index), State: cephv1.DevicePending}
	if v.data() != nil {
		st.Name = v.data().Name
	}
	switch held := p.hold(v); {
	case v.state.Formatted:
		p.ensureClaims(ctx, v)
		p.r.Failed(errors.Join(v.save(ctx, p.kube), p.endJobs(ctx, v)))
		p.running(ctx, v, &st)
	case !v.wanted:
		st.State = cephv1.DeviceNotSelected
	case held != "":
		st.State, st.Message = cephv1.DeviceRefused, held+" is not supported, and an OSD without it is not what was asked for"
	case !p.ensureClaims(ctx, v):
	case v.state.UUID == "":
		p.scanVolume(ctx, v, &st)
	case p.view == nil:
		st.Message = "waiting for the mons' quorum"
	default:
		p.formatVolume(ctx, v, &st)
	}
	return st
}

// running describes a volume that is formatted, and gives its OSD the weight that it has grown to if the spec allows that.
func (p *pass) running(ctx context.Context, v *volume, st *cephv1.DeviceStatus) {
	st.State, st.UUID = cephv1.DeviceOSD, v.state.UUID
	if p.view == nil {
		return
	}
	o, known := p.judge.osds[v.state.UUID]
	if !known {
		st.State, st.Message = cephv1.DeviceNotSelected, "its OSD was purged; delete its claims, and new ones are made if the count asks for them"
		if v.wanted {
			p.r.Degrade("VolumeNotUsed", "the claim %s has no OSD, as %s", st.Name, st.Message)
		}
		return
	}
	st.OSD, p.onClaims[o.UUID] = &o.ID, v
	live := p.snap.DeploymentOf(scope.OSDName(o.ID))
	if !p.c.Spec.Storage.AllowOsdCrushWeightUpdate || !p.snap.Serving(scope.OSDName(o.ID)) || workload.EnvOf(live, workload.EnvVolumeSizes) != v.sizes() {
		return
	}
	size := v.data().Status.Capacity.Storage().Value()
	// Ceph counts the metadata volume into the weight that it first gives.
	if metadata := v.claims[cephv1.VolumeMetadata]; metadata != nil {
		size += metadata.Status.Capacity.Storage().Value()
	}
	// A weight of 0 is that of an OSD that is being emptied.
	have, want := p.view.Crush.Seats()[o.ID].Weight, size/(1<<40/ceph.WeightUnit)
	if have > 0 && want > have+have/100 && !p.r.Failed(p.view.Client.Reweight(ctx, &o, want)) {
		audit.Note(ctx, "OSDReweighted", "", "%s takes more data, as its volume has grown to %s", o.Name(), v.data().Status.Capacity.Storage())
	}
}
