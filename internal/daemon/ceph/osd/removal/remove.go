// Package removal drains, stops and purges the OSDs that the spec lists for removal.
package removal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const removalsKey = "rookery/osd-removals"

// departure is what has been done to an OSD, so that it can be undone. The mons keep these by UUID, and each is written before its step is taken.
type departure struct {
	// Draining says that its weight is being taken away. Weight is what it had.
	Draining bool  `json:"draining,omitempty"`
	Weight   int64 `json:"weight,omitempty"`
	// Stopped says that it is to have no Deployment. WasIn says that the operator marks it out for that.
	Stopped bool `json:"stopped,omitempty"`
	WasIn   bool `json:"wasIn,omitempty"`
}

type remover struct {
	kube  *kube.Client
	c     scope.Cluster
	snap  *scope.Snapshot
	view  *View
	r     *status.Report
	seats map[int]ceph.Seat
	// stored is the ledger as read. Steps are taken by it, and decisions go into next.
	stored, next map[string]departure
}

// View is what Ceph says of the OSDs.
type View struct {
	Client       *ceph.Client
	OSDs         *ceph.OSDMap
	Crush        *ceph.CrushMap
	MgrAvailable bool
}

// Advance takes the next step for each OSD that is on its way out. It returns the UUIDs of those that are to have no Deployment.
func Advance(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, view *View, st *cephv1.StorageStatus, r *status.Report) (stopped map[string]bool, err error) {
	m := &remover{kube: k, c: c, snap: snap, view: view, r: r, seats: view.Crush.Seats(), next: map[string]departure{}}
	if m.stored, err = ceph.LoadRecord[map[string]departure](ctx, view.Client, removalsKey); err != nil {
		return nil, err
	}
	declared := m.declared()
	refusal, err := m.refusal(ctx, declared)
	if r.Failed(err) {
		refusal = "it is not known whether the others have room"
	}

	st.Removals, stopped = nil, map[string]bool{}
	for i := range view.OSDs.OSDs {
		o := &view.OSDs.OSDs[i]
		done := m.stored[o.UUID]
		m.next[o.UUID], stopped[o.UUID] = done, done.Stopped
		switch {
		case declared[o.ID]:
			state, why, err := m.advance(ctx, o, refusal)
			if r.Failed(err); state != "" {
				st.Removals = append(st.Removals, cephv1.RemovalStatus{OSD: o.ID, UUID: o.UUID, State: state, Message: why})
			}
		case done.Draining:
			r.Failed(m.undo(ctx, o))
		default:
			r.Failed(m.shelve(ctx, o))
		}
	}
	maps.DeleteFunc(m.next, func(_ string, d departure) bool { return d == departure{} })
	if !maps.Equal(m.next, m.stored) {
		r.Failed(ceph.SaveRecord(ctx, view.Client, removalsKey, m.next))
		r.Poll()
	}
	m.summarise(st.Removals)
	r.Failed(m.removeOrphans(ctx))
	return stopped, nil
}

// refusal says why the declared OSDs that have not begun to drain may not. They begin together, or data would move twice.
func (m *remover) refusal(ctx context.Context, declared map[int]bool) (string, error) {
	if !slices.ContainsFunc(m.view.OSDs.OSDs, func(o ceph.OSD) bool { return declared[o.ID] && !m.stored[o.UUID].Draining }) {
		return "", nil
	}
	if !m.view.MgrAvailable {
		return "there is no active mgr to tell how full the OSDs are", nil
	}
	space, err := m.view.Client.OSDSpace(ctx)
	return (&room{osds: m.view.OSDs, crush: m.view.Crush, space: space, leaving: declared}).objection(), err
}

// advance drains a declared OSD, stops it and purges it. The state is "" once it is gone.
func (m *remover) advance(ctx context.Context, o *ceph.OSD, refusal string) (state cephv1.RemovalState, why string, err error) {
	client, done := m.view.Client, m.stored[o.UUID]
	switch {
	case workload.DoNotReconcile(m.deployment(o)):
		return cephv1.RemovalRefused, "it has the label " + workload.LabelDoNotReconcile, nil
	case !done.Draining && refusal != "":
		m.kube.Preview.Add(kube.Refuses, "it is not removed, as "+refusal, o.Name())
		return cephv1.RemovalRefused, refusal, nil
	case !done.Draining:
		m.kube.Preview.Add(kube.Moves, "all of its data goes to other OSDs, and it is then purged", o.Name())
		m.next[o.UUID] = departure{Draining: true, Weight: m.seats[o.ID].Weight, Stopped: done.Stopped}
		return cephv1.RemovalDraining, "", nil
	case m.seats[o.ID].Weight > 0:
		if err = client.Reweight(ctx, o, 0); err == nil {
			audit.Note(ctx, "DrainingOSD", "", "moving the data off %s (%s)", o.Name(), o.UUID)
		}
		return cephv1.RemovalDraining, "", err
	case !m.view.MgrAvailable:
		return cephv1.RemovalDraining, "there is no active mgr to ask", nil
	case !done.Stopped:
		if why, err = client.DestroyObjection(ctx, o.ID); why == "" && err == nil {
			done.Stopped, done.WasIn = true, o.In == 1
			m.next[o.UUID] = done
		}
		return cephv1.RemovalDraining, why, err
	case o.In == 1:
		return cephv1.RemovalStopping, "", client.MarkIn(ctx, o, false)
	case m.deployment(o) != nil:
		return cephv1.RemovalStopping, "", m.kube.Remove(ctx, m.deployment(o))
	case o.Up == 1 || slices.ContainsFunc(m.snap.PodsOf(scope.OSDName(o.ID)), m.snap.OnReadyNode):
		return cephv1.RemovalStopping, "it still runs", nil
	}
	if why, err = client.Purge(ctx, o.ID); why != "" || err != nil {
		return cephv1.RemovalStopping, why, err
	}
	audit.Note(ctx, "OSDPurged", "", "purged %s (%s), whose data is on other OSDs", o.Name(), o.UUID)
	m.r.Wait("RemovingOSDs", "purged %s", o.Name())
	m.r.Poll()
	return "", "", nil
}

// undo gives an OSD back its place after its declaration was withdrawn.
func (m *remover) undo(ctx context.Context, o *ceph.OSD) (err error) {
	done := m.stored[o.UUID]
	if done.Weight > 0 && m.seats[o.ID].Weight == 0 {
		m.kube.Preview.Add(kube.Moves, "its removal is withdrawn, so data goes back to it", o.Name())
		err = m.view.Client.Reweight(ctx, o, done.Weight)
	}
	if done.WasIn && o.In == 0 {
		err = errors.Join(err, m.view.Client.MarkIn(ctx, o, true))
	}
	if err == nil {
		delete(m.next, o.UUID)
		audit.Note(ctx, "RemovalWithdrawn", "", "%s", o.Name()+" takes data again, as it has left spec.storage.removals")
		m.r.Wait("RemovingOSDs", "putting %s back", o.Name())
	}
	return err
}

// shelve is removeOSDsIfOutAndSafeToRemove. It takes only the Deployment, since nothing is purged on inference.
func (m *remover) shelve(ctx context.Context, o *ceph.OSD) error {
	d, spec := m.deployment(o), m.c.Spec
	wanted := spec.RemoveOSDsIfOutAndSafeToRemove && !spec.HealthCheck.DaemonHealth.OSD.Disabled && o.In == 0 && !workload.DoNotReconcile(d)
	switch {
	case !wanted:
		delete(m.next, o.UUID)
	case m.stored[o.UUID].Stopped:
		m.r.Degrade("OSDStopped", "%s is out and has no Deployment, by spec.removeOSDsIfOutAndSafeToRemove; list its UUID %s in spec.storage.removals, or mark it in", o.Name(), o.UUID)
		if d != nil {
			return m.kube.Remove(ctx, d)
		}
	case d != nil && o.Up == 0 && o.UpFrom > 0 && m.view.MgrAvailable && !cmp.Or(m.snap.Node(workload.PinnedNode(d)), &corev1.Node{}).Spec.Unschedulable:
		why, err := m.view.Client.DestroyObjection(ctx, o.ID)
		m.next[o.UUID] = departure{Stopped: why == "" && err == nil}
		return err
	}
	return nil
}

// removeOrphans removes the Deployments of OSDs that were purged by hand, and that can never start again.
func (m *remover) removeOrphans(ctx context.Context) (err error) {
	known := map[string]bool{}
	for _, o := range m.view.OSDs.OSDs {
		known[o.UUID] = true
	}
	for _, d := range m.snap.DeploymentsOf(cephv1.ComponentOSD) {
		if uuid := workload.OSDUUID(d); uuid != "" && !known[uuid] && !workload.DoNotReconcile(d) {
			err = errors.Join(err, m.kube.Remove(ctx, d))
		}
	}
	return err
}

func (m *remover) deployment(o *ceph.OSD) *appsv1.Deployment {
	if d := m.snap.DeploymentOf(scope.OSDName(o.ID)); d != nil && workload.OSDUUID(d) == o.UUID {
		return d
	}
	return nil
}

func (m *remover) summarise(removals []cephv1.RemovalStatus) {
	var going []string
	for _, removal := range removals {
		if name := fmt.Sprint("osd.", removal.OSD); removal.State == cephv1.RemovalRefused {
			m.r.Wait("RemovalRefused", "%s is not removed, as %s", name, removal.Message)
		} else {
			going = append(going, name)
		}
	}
	if len(going) > 0 {
		m.r.Wait("RemovingOSDs", "removing %s; status.storage.removals says what each waits for", status.List(going))
		m.r.Poll()
	}
}
