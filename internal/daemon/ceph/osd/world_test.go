package osd

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
)

const fsid = "ours"

func blank(name string) device.Device {
	return device.Device{Path: "/dev/" + name, KernelName: name, Type: "disk", Size: 1 << 34, Identities: []string{name}}
}

// world models two nodes, their Jobs, the PVCs of one device set, and Ceph.
type world struct {
	now          time.Time
	serial       int
	cluster      *cephv1.CephCluster
	nodes        []corev1.Node
	reservations disks.Reservations
	inventories  map[string]*inventory
	pvcs         map[string]volumeState
	jobs         map[string]job.State
	reports      map[string]device.Report
	secrets      map[string]bool
	osds         []ceph.OSD
	classes      map[int]string
	pending      pendingOSDs
	// disks are by node or PVC. The labels of detached disks stay in detached.
	disks    map[string][]device.Device
	detached []device.Device
	// broken lists violated invariants.
	broken []string
}

func newWorld() *world {
	w := &world{
		now: time.Unix(1e9, 0), cluster: &cephv1.CephCluster{}, inventories: map[string]*inventory{},
		pvcs: map[string]volumeState{}, jobs: map[string]job.State{}, reports: map[string]device.Report{},
		secrets: map[string]bool{}, classes: map[int]string{}, disks: map[string][]device.Device{},
	}
	w.storage().UseAllNodes, w.storage().UseAllDevices = true, new(true)
	for _, name := range []string{"n1", "n2"} {
		w.nodes = append(w.nodes, corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: corev1.NodeStatus{
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		}})
	}
	return w
}

func (w *world) storage() *cephv1.StorageSpec { return &w.cluster.Spec.Storage }

func (w *world) unique() string { w.serial++; return fmt.Sprint("u", w.serial) }

func (w *world) addSet(count int64) {
	w.storage().StorageClassDeviceSets = []cephv1.DeviceSet{
		{Name: "set", Count: count, VolumeClaimTemplates: []cephv1.VolumeClaimTemplate{{}}},
	}
	for i := range int(count) {
		name := pvcID("set", device.Data, i)
		w.pvcs[name], w.disks[name] = volumeState{}, []device.Device{blank("rookery-data")}
	}
}

// observe collects the nodes' finished Jobs as the operator does, and returns the planner's input.
func (w *world) observe() *state {
	for name, j := range w.jobs {
		if node := nodeOf(j); node != "" && j.Finished() {
			var err error
			if j.Phase == job.Failed {
				err = errors.New("killed")
			}
			w.inventories[node] = cmp.Or(w.inventories[node], &inventory{}).next(j, w.reports[name], err, w.now)
			delete(w.jobs, name)
		}
	}
	snap := scope.NewSnapshot(scope.Snapshot{Now: w.now, Nodes: w.nodes})
	s := newState(scope.NewCluster(w.cluster, scope.Operator{}).With(fsid, scope.Images{}), snap, w.unique)
	s.inventories, s.jobs, s.reports = maps.Clone(w.inventories), maps.Clone(w.jobs), maps.Clone(w.reports)
	s.reservations, s.pending, s.secrets = w.reservations, w.pending, slices.Sorted(maps.Keys(w.secrets))
	s.setCeph(w.osds, &ceph.CrushMap{}, true)
	s.classes = maps.Clone(w.classes)
	pvcs := make([]corev1.PersistentVolumeClaim, len(w.pvcs))
	for i := range pvcs {
		pvcs[i].Name = pvcID("set", device.Data, i)
		pvcs[i].Labels = map[string]string{labelSet: "set", labelIndex: strconv.Itoa(i)}
	}
	s.volumes = groupPVCs(s.c.Spec.Storage.StorageClassDeviceSets, pvcs)
	for _, v := range s.volumes {
		v.stored, v.state = w.pvcs[v.name()], w.pvcs[v.name()]
	}
	return s
}

// reconcile plans and applies. Each write fails, and ends its sequence, if fails returns true.
func (w *world) reconcile(fails func() bool) *planner {
	p := planProvision(w.observe())
	for _, sequence := range p.Sequences {
		for _, step := range sequence {
			if fails() || !w.apply(p, step.Op, fails) {
				break
			}
		}
	}
	view := &View{OSDs: &ceph.OSDMap{OSDs: slices.Collect(maps.Values(p.osds))}}
	for _, d := range p.daemons(view, nil, &cephv1.StorageStatus{}, &status.Report{}) {
		i := slices.IndexFunc(w.osds, func(o ceph.OSD) bool { return o.Name() == d.String() })
		if !fails() && w.require(i >= 0 && w.classes[w.osds[i].ID] != "" && w.complete(w.osds[i].UUID) == 1,
			"%s starts without a class or a complete disk", d) {
			w.osds[i].Up, w.osds[i].UpFrom = 1, 1
		}
	}
	return p
}

func (w *world) require(ok bool, format string, args ...any) bool {
	if !ok {
		w.broken = append(w.broken, fmt.Sprintf(format, args...))
	}
	return ok
}

func (w *world) osd(uuid string) int {
	return slices.IndexFunc(w.osds, func(o ceph.OSD) bool { return o.UUID == uuid })
}

// complete counts the disks, attached or not, on which an OSD is complete.
func (w *world) complete(uuid string) (count int) {
	for _, d := range slices.Concat(append(slices.Collect(maps.Values(w.disks)), w.detached)...) {
		if d.Label != nil && d.Label.UUID == uuid && d.Label.Complete {
			count++
		}
	}
	return count
}

func (w *world) apply(p *planner, operation op, fails func() bool) bool {
	switch o := operation.(type) {
	case recordPending:
		w.pending = maps.Clone(p.next)
	case recordVolume:
		w.pvcs[o.volume.name()] = o.volume.state
	case register:
		for _, osd := range o.osds {
			_, recorded := w.pending[osd.UUID]
			w.require(recorded || (osd.volume != nil && w.pvcs[osd.volume.name()].UUID == osd.UUID),
				"%s is registered before it is recorded", osd.UUID)
			if w.osd(osd.UUID) < 0 {
				w.serial++
				w.osds = append(w.osds, ceph.OSD{ID: w.serial, UUID: osd.UUID})
			}
			if osd.ID = w.osds[w.osd(osd.UUID)].ID; fails() {
				return false
			}
			w.classes[osd.ID] = osd.Class
		}
		w.secrets[o.job+keyringSuffix] = true
	case startOnNode:
		if o.inventory != nil {
			if w.inventories[o.inventory.Node] = o.inventory; fails() {
				return false
			}
		}
		w.require(p.jobOn(o.node.name).Phase == job.Missing, "a second Job starts on %s", o.node.name)
		w.create(nodeJob(p.state, o.node, o.osds, nil))
	case startOnPVCs:
		w.create(volumeJob(p.c, o.volume, o.osds...))
	case deleteJob:
		delete(w.jobs, o.name)
	case deleteSecret:
		delete(w.secrets, o.name)
	case purge:
		i := slices.IndexFunc(w.osds, func(osd ceph.OSD) bool { return osd.ID == o.id })
		w.require(w.complete(w.osds[i].UUID) == 0, "the complete OSD %s is purged", w.osds[i].UUID)
		w.osds = slices.Delete(w.osds, i, i+1)
	}
	return true
}

func (w *world) create(want job.Spec) {
	object := &batchv1.Job{ObjectMeta: want.Meta, Spec: batchv1.JobSpec{Template: want.Pod}}
	object.UID, object.CreationTimestamp = types.UID(w.unique()), metav1.NewTime(w.now)
	kube.Annotate(object, job.AnnotationInput, want.InputHash)
	w.jobs[want.Meta.Name] = job.State{Phase: job.Pending, Object: object}
	delete(w.reports, want.Meta.Name)
}

// runJobs runs each pending Job with rookery-node's own checks. A Job is killed wherever killed returns true.
func (w *world) runJobs(killed func() bool) {
	for _, name := range slices.Sorted(maps.Keys(w.jobs)) {
		j := w.jobs[name]
		if j.Phase != job.Pending {
			continue
		}
		j.Pod = &corev1.Pod{Spec: corev1.PodSpec{NodeName: "n1"}}
		j.Phase, j.Problem = job.Failed, kube.Problem{Cause: kube.Exited}
		if report, finished := w.runJob(j.Object, killed); finished {
			j.Phase, j.Problem, w.reports[name] = job.Succeeded, kube.Problem{}, report
		}
		w.jobs[name] = j
	}
}

func (w *world) runJob(object *batchv1.Job, killed func() bool) (report device.Report, finished bool) {
	var request device.FormatRequest
	for _, env := range object.Spec.Template.Spec.Containers[0].Env {
		if env.Name == device.EnvRequest {
			w.require(json.Unmarshal([]byte(env.Value), &request) == nil, "the request is not valid")
		}
	}
	devices := w.disks[cmp.Or(object.Annotations[disks.AnnotationNode], object.Labels[LabelPVC])]
	report.Failures = map[string]string{}
	for _, order := range request.OSDs {
		w.require(w.secrets[object.Name+keyringSuffix] && w.osd(order.UUID) >= 0, "%s has no key", order.UUID)
		if order.Done(fsid, devices) {
			continue
		}
		if _, refusals := order.Check(fsid, devices); len(refusals) > 0 {
			maps.Copy(report.Failures, refusals)
			report.Untouched = append(report.Untouched, order.UUID)
			continue
		}
		path := order.Devices[device.Data].Path
		d := &devices[slices.IndexFunc(devices, func(d device.Device) bool { return d.Path == path })]
		done := &device.Label{UUID: order.UUID, FSID: fsid, ID: strconv.Itoa(order.ID), Complete: true}
		for _, label := range []*device.Label{nil, {UUID: order.UUID}, done} {
			if killed() {
				return report, false
			}
			d.Label = label
		}
		w.require(w.complete(order.UUID) == 1, "%s is on two disks", order.UUID)
	}
	report.Devices = slices.Clone(devices)
	return report, !killed()
}

func never() bool { return false }

// settle runs without faults until all retries and scans have happened, and returns the last plan.
func (w *world) settle() (p *planner) {
	for i := range 16 {
		if i < 8 {
			w.now = w.now.Add(rescanEvery / 3)
		}
		w.runJobs(never)
		p = w.reconcile(never)
	}
	return p
}
