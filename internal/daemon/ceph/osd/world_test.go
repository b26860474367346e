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

	appsv1 "k8s.io/api/apps/v1"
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
	"github.com/rookery-io/rookery/test/diskmodel"
)

const fsid = "ours"

func blank(name string) device.Device {
	return device.Device{Path: "/dev/" + name, KernelName: name, Type: "disk", Size: 1 << 34, Identities: []string{name}}
}

// world models two nodes, their Jobs, the PVCs of one device set, and Ceph.
type world struct {
	now                     time.Time
	serial                  int
	cluster                 *cephv1.CephCluster
	nodes                   []corev1.Node
	reservations            disks.Reservations
	inventories             map[string]*inventory
	pvcs                    map[string]volumeState
	jobs                    map[string]job.State
	reports                 map[string]device.Report
	secrets                 map[string]bool
	osds                    []ceph.OSD
	classes                 map[int]string
	pending                 pendingOSDs
	migration               migration
	deployments             []appsv1.Deployment
	fingerprints, lockboxes map[string]string
	// metadataPVC is the UID of each metadata PVC. An OSD has such a PVC if disks has a second device for it.
	metadataPVC types.UID
	// otherClusters is what the operator has found out about other clusters, and room is how many OSDs may be drained.
	otherClusters map[string]string
	room          int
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
		lockboxes: map[string]string{},
		secrets:   map[string]bool{}, classes: map[int]string{}, disks: map[string][]device.Device{},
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
	deployments := kube.Items[*appsv1.Deployment](&appsv1.DeploymentList{Items: slices.Clone(w.deployments)})
	snap := scope.NewSnapshot(scope.Snapshot{Now: w.now, Nodes: w.nodes, Deployments: deployments})
	s := newState(scope.NewCluster(w.cluster, scope.Operator{}).With(fsid, scope.Images{}), snap, &Memory{}, w.unique)
	s.inventories, s.jobs, s.reports = maps.Clone(w.inventories), maps.Clone(w.jobs), maps.Clone(w.reports)
	s.reservations, s.pending, s.secrets = w.reservations, w.pending, slices.Sorted(maps.Keys(w.secrets))
	s.setCeph(&ceph.OSDMap{OSDs: w.osds}, &ceph.CrushMap{}, true)
	s.classes, s.migration, s.otherClusters = maps.Clone(w.classes), w.migration, w.otherClusters
	s.fingerprints, s.lockboxes = w.fingerprints, maps.Clone(w.lockboxes)
	s.c = s.withMigration()
	pvcs := make([]corev1.PersistentVolumeClaim, len(w.pvcs))
	for i := range pvcs {
		pvcs[i].Name = pvcID("set", device.Data, i)
		pvcs[i].Labels = map[string]string{labelSet: "set", labelIndex: strconv.Itoa(i)}
		if len(w.disks[pvcs[i].Name]) > 1 {
			extra := metav1.ObjectMeta{Name: pvcID("set", device.Metadata, i), UID: w.metadataPVC}
			extra.Labels = kube.Merge(pvcs[i].Labels, map[string]string{labelPVCID: extra.Name})
			pvcs = append(pvcs, corev1.PersistentVolumeClaim{ObjectMeta: extra})
		}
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
	w.migrate(p, fails)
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

// migrate stores the migration's record, and purges the OSDs of the stored record as package removal does.
func (w *world) migrate(p *planner, fails func() bool) {
	in := migrationInput{domains: map[int]string{}, whyNoRoom: func(ids []int) string {
		if len(ids) > w.room {
			return "there is no room"
		}
		return ""
	}}
	for _, o := range p.located {
		in.domains[o.ID] = o.Hostname
	}
	ongoing, draining := p.ongoingMigrations(), map[string]bool{}
	for _, o := range p.located {
		if slices.Contains(ongoing, o.UUID) {
			if draining[o.Hostname] = true; !fails() {
				w.osds = slices.DeleteFunc(w.osds, func(in ceph.OSD) bool { return in.UUID == o.UUID })
				delete(p.osds, o.UUID)
			}
		}
	}
	w.require(len(draining) < 2, "two failure domains are drained at once")
	if len(draining) == 0 {
		decided, _ := p.planMigration(in, ongoing)
		if p.Merge(&decided.Report); len(decided.Sequences) > 0 && !fails() {
			w.migration = decided.Sequences[0][0].Op
		}
	}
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
		if d.Has(uuid) {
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
			if osd.Layout == device.OnLVM {
				continue
			}
			if osd.ID = w.register(osd.UUID); fails() {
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
		w.create(volumeJob(p.state, o.volume, o.osds...))
	case deleteJob:
		delete(w.jobs, o.name)
	case deleteSecret:
		delete(w.secrets, o.name)
	case writeLockboxes:
		for _, osd := range o.osds {
			w.lockboxes[lockboxSecret(osd.ID)] = p.keyGeneration()
		}
	case setClass:
		w.classes[o.osd.ID] = o.class
	case setAffinity:
		w.osds[w.osd(o.osd.UUID)].PrimaryAffinity = o.affinity
	case purge:
		i := slices.IndexFunc(w.osds, func(osd ceph.OSD) bool { return osd.ID == o.id })
		w.require(w.complete(w.osds[i].UUID) == 0, "the complete OSD %s is purged", w.osds[i].UUID)
		w.osds = slices.Delete(w.osds, i, i+1)
	}
	return true
}

func (w *world) register(uuid string) (id int) {
	if w.osd(uuid) < 0 {
		w.serial++
		w.osds = append(w.osds, ceph.OSD{ID: w.serial, UUID: uuid})
	}
	return w.osds[w.osd(uuid)].ID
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
		onLVM := order.Layout == device.OnLVM
		w.require(w.secrets[object.Name+keyringSuffix] && (onLVM || w.osd(order.UUID) >= 0), "%s has no key", order.UUID)
		if order.Done(fsid, devices) {
			continue
		}
		if _, refusals := order.Check(fsid, devices); len(refusals) > 0 {
			maps.Copy(report.Failures, refusals)
			report.Untouched = append(report.Untouched, order.UUID)
			continue
		}
		steps := diskmodel.Steps(fsid, order, devices)
		for i := range steps {
			if killed() {
				return report, false
			}
			if onLVM && i == len(steps)-1 {
				w.require(order.Registered || w.osd(order.UUID) < 0, "the mons refuse new keys for %s", order.UUID)
				order.ID = w.register(order.UUID)
				if w.classes[order.ID] = order.Class; killed() {
					return report, false
				}
				steps = diskmodel.Steps(fsid, order, devices)
			}
			steps[i]()
		}
		w.require(w.complete(order.UUID) == 1, "%s is on two disks", order.UUID)
		for _, o := range w.osds {
			w.require(o.UpFrom == 0 || w.complete(o.UUID) == 1, "the OSD %s was erased", o.UUID)
		}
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
