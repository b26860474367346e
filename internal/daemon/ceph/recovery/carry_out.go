package recovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const buildJob = App + "-build"

// carryOut takes the first step of a confirmed plan that is not finished. Each step stores its result before a later
// reconcile takes the next step, with a plan that is made anew from those results.
func (rec *Recovery) carryOut(ctx context.Context, p *proposal) error {
	for _, step := range []func(context.Context, *proposal) (finished bool, err error){
		rec.stopDaemons, rec.readOSDs, rec.clearUnusedStores, rec.reserveMon, rec.buildStore,
	} {
		if finished, err := step(ctx, p); !finished || err != nil {
			return errors.Join(err, rec.save(ctx))
		}
	}
	return nil
}

func (rec *Recovery) wait(format string, args ...any) {
	rec.r.Wait("Recovering", "recovering cluster %s: %s", rec.record.FSID, fmt.Sprintf(format, args...))
}

// stopDaemons keeps the Deployments, which say where the OSDs are. The rollout scales them up again.
func (rec *Recovery) stopDaemons(ctx context.Context, _ *proposal) (finished bool, err error) {
	var running []string
	for _, live := range rec.daemonsWithStores() {
		n := scope.NameFromLabels(live.Labels)
		if ptr.Deref(live.Spec.Replicas, 1) > 0 {
			d := live.DeepCopy()
			err = errors.Join(err, rec.Kube.Edit(audit.As(ctx, audit.Restarts, "DaemonStopped", n.String(),
				"stopped %s, to recover the cluster", n), d, func() { d.Spec.Replicas = new(int32(0)) }))
		} else if !slices.ContainsFunc(rec.Snapshot.PodsOf(n), rec.Snapshot.OnReadyNode) {
			// The plan is refused for a node that is not ready, unless the administrator has left that node out.
			continue
		}
		running = append(running, n.String())
	}
	if len(running) > 0 {
		rec.wait("waiting for %s to stop", status.List(running))
	}
	return len(running) == 0, err
}

func (rec *Recovery) readOSDs(ctx context.Context, p *proposal) (finished bool, err error) {
	var unread []string
	running := map[string]bool{}
	for _, o := range p.osds {
		if _, read := rec.record.Readings[o.UUID]; read {
			continue
		}
		want := rec.jobSpec(App+"-read-"+o.UUID, osdPod(o, "read"), "read the key and the maps of "+o.Name)
		unread, running[want.Meta.Name] = append(unread, o.Name), true
		var r reading
		switch out, errRun := runJob(ctx, rec, want, &r); {
		case errRun != nil:
			err = errors.Join(err, errRun)
		case out.problem != "":
			rec.r.Stall("RecoveryFailed", "%s on %s cannot be read: %s; stop the OSD if it still runs, repair its disk, %s",
				o.Name, o.Place, out.problem, orWithout(o.Name))
		case out.done:
			r.Node = out.node
			rec.record.addReading(o, r)
		}
	}
	if len(unread) > 0 {
		rec.wait("reading %s", status.List(unread))
	}
	stored := func(name string) bool { return strings.HasPrefix(name, App+"-read-") && !running[name] }
	return len(unread) == 0, errors.Join(err, rec.deleteJobs(ctx, stored))
}

func (r *record) addReading(o osd.Found, read reading) {
	if read.Epoch > r.NewestMap.Epoch {
		r.NewestMap = read.osdMap
	}
	if r.Readings == nil {
		r.Readings = map[string]reading{}
	}
	read.OSDs = nil
	r.Readings[o.UUID] = read
	if o.Device == "" {
		if r.IDs == nil {
			r.IDs = map[string]int{}
		}
		r.IDs[o.UUID] = read.ID
	}
}

// clearUnusedStores makes room for the recovered cluster's mons, which refuse a node with a store of another cluster.
func (rec *Recovery) clearUnusedStores(ctx context.Context, _ *proposal) (finished bool, err error) {
	unused, finished := rec.Identity.UnusedFSID(), true
	for _, m := range rec.members() {
		hostname, node := m.Node.Hostname, rec.Snapshot.Node(m.Node.Hostname)
		if unused == "" || m.OnPVC || node == nil || !kube.NodeReady(node) || slices.Contains(rec.record.Cleared, hostname) {
			continue
		}
		finished = false
		pod := rec.newPod("recover.sh", "discard")
		pod.Env("ROOKERY_UNUSED_FSID", unused)
		rec.mountStores(pod, place{name: hostname}, false)
		want := rec.jobSpec(kube.FitName(App+"-clear-"+node.Name), pod, "delete the mon stores of the unused cluster "+unused)
		switch out, errRun := runJob[struct{}](ctx, rec, want, nil); {
		case errRun != nil:
			err = errors.Join(err, errRun)
		case out.problem != "":
			rec.r.Stall("RecoveryFailed", "the unused mon store on node %s cannot be deleted: %s; repair the node",
				hostname, out.problem)
		case out.done:
			rec.record.Cleared = append(rec.record.Cleared, hostname)
		}
	}
	if !finished {
		rec.wait("deleting the mon stores of the unused cluster %s", unused)
	}
	return finished, err
}

func (rec *Recovery) sourceOSD(p *proposal) osd.Found {
	return newestOSD(p.osds, rec.record.Readings, func(hostname string) bool {
		node := rec.Snapshot.Node(hostname)
		return node != nil && mon.MayRunOn(rec.Cluster, node)
	})
}

// reserveMon chooses the new mon's id and address. The mon's node is the node that has the source of its store.
func (rec *Recovery) reserveMon(ctx context.Context, p *proposal) (finished bool, err error) {
	if rec.record.Mon != nil {
		return true, nil
	}
	var hostname string
	if p.source != nil {
		hostname = p.source.node
	} else {
		hostname = rec.record.Readings[rec.sourceOSD(p).UUID].Node
	}
	node := rec.Snapshot.Node(hostname)
	if node == nil {
		return false, fmt.Errorf("node %s is deleted; ask for a new plan with `kubectl rookery recover`", hostname)
	}
	if rec.record.MonID == "" {
		rec.record.MonID = nextMonID(rec.record.Surveys, cmp.Or(rec.mons, &identity.Record{MaxID: -1}).MaxID)
		rec.wait("choosing an id for the new mon")
		return false, nil
	}
	id := rec.record.MonID
	if rec.mons != nil {
		// If the recovery is cancelled, no ordinary mon may get this id, and start from the store that is built for it.
		rec.mons.MaxID = max(rec.mons.MaxID, scope.LetterIndex(id))
		if err := rec.mons.Save(ctx, rec.Kube, rec.Cluster); err != nil {
			return false, err
		}
	}
	first, err := mon.NewRecovered(audit.Record(ctx), rec.Kube, rec.Cluster, id, node)
	if err == nil {
		rec.record.Mon = first
	}
	rec.wait("choosing an address for mon.%s", id)
	return false, err
}

func (rec *Recovery) buildStore(ctx context.Context, p *proposal) (finished bool, err error) {
	first := rec.record.Mon
	var pod *workload.Pod
	var from string
	if s := p.source; s != nil {
		pod, from = rec.newPod("recover.sh", "adopt"), "mon."+s.ID
		pod.Env("ROOKERY_SOURCE", s.ID)
		rec.mountStores(pod, s.place, true)
	} else {
		o := rec.sourceOSD(p)
		pod, from = osdPod(o, "rebuild"), o.Name
	}
	pod.ForceOntoNode(first.Node.Hostname)
	pod.Mount(corev1.VolumeMount{Name: "mon", MountPath: "/rookery/mon"},
		kube.HostDir(rec.Cluster.HostPath("mon-"+first.ID)))
	pod.Mount(corev1.VolumeMount{Name: "input", MountPath: "/rookery/input", ReadOnly: true},
		corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: inputSecret, DefaultMode: new(int32(0o400))}})
	want := rec.jobSpec(buildJob, pod, "build the store of mon."+first.ID+" from "+from, first.ID, first.Address())

	if rec.Snapshot.Job(buildJob) == nil {
		if err := rec.writeInput(ctx, p); err != nil {
			return false, err
		}
	}
	var found keys
	out, err := runJob(ctx, rec, want, &found)
	if out.problem != "" {
		rec.r.Stall("RecoveryFailed", "the store of mon.%s cannot be built from %s: %s; read the log of Job %s, and fix "+
			"the cause, %s", first.ID, from, out.problem, buildJob, orWithout(from))
	} else if out.done {
		found.Mon = cmp.Or(found.Mon, ceph.NewKey(ceph.KeyTypeOf(found.Admin)))
		rec.record.Keys = &found
	}
	rec.wait("building the store of mon.%s from %s", first.ID, from)
	return false, err
}

// finish hands the cluster to the ordinary reconcile. Each write can be repeated, and the record is deleted last.
func (rec *Recovery) finish(ctx context.Context) error {
	k, fsid, first := rec.Kube, rec.record.FSID, *rec.record.Mon
	c := rec.Cluster.With(fsid, rec.Cluster.Images)
	rec.wait("starting mon.%s", first.ID)
	rec.r.Poll()
	if err := mon.StartOver(ctx, k, c, rec.Snapshot, rec.mons, first); err != nil {
		return err
	}
	if err := rec.Identity.Become(audit.Record(ctx), k, fsid, rec.record.Keys.Mon, rec.record.Keys.Admin); err != nil {
		return err
	}
	rec.Status.Ceph.FSID = fsid
	if err := mon.PublishAddresses(ctx, k, c, rec.Identity, identity.Mons{first}); err != nil {
		return err
	}
	// A running daemon knows only the addresses of the old mons.
	for _, pod := range rec.Snapshot.Pods {
		if slices.ContainsFunc(pod.Spec.Containers[0].Env, readsMonAddresses) && metav1.GetControllerOf(pod) != nil {
			if err := k.Remove(audit.As(ctx, audit.Restarts, "DaemonRestarted", "pod "+pod.Name,
				"deleted pod %s, because it has the addresses of the old mons", pod.Name), pod); err != nil {
				return err
			}
		}
	}
	if err := rec.Discard(ctx); err != nil {
		return err
	}
	audit.Taken(ctx, audit.New(audit.Changes, "ClusterRecovered", "cluster "+fsid,
		"recovered cluster %s; its first mon is mon.%s on node %s", fsid, first.ID, first.Node.Name))
	return nil
}

func readsMonAddresses(env corev1.EnvVar) bool {
	return env.ValueFrom != nil && env.ValueFrom.SecretKeyRef != nil &&
		env.ValueFrom.SecretKeyRef.Name == scope.ConnectionSecret
}
