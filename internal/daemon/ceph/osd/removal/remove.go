// Package removal drains, stops and purges the OSDs that spec.storage.removals lists. It also deletes the Deployments
// that OSDs no longer need.
package removal

import (
	"context"
	"errors"
	"maps"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

const recordsKey = "rookery/osd-removals"

// View is what Ceph reports about the OSDs.
type View struct {
	Client       *ceph.Client
	OSDs         *ceph.OSDMap
	Crush        *ceph.CrushMap
	MgrAvailable bool
	// Migrating has the UUIDs that spec.storage.migration, and not the user, has added to the removals.
	Migrating []string
}

// Advance takes the next step for each OSD that is being removed. It returns the UUIDs of the OSDs that must have no
// Deployment.
func Advance(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, view *View,
	st *cephv1.StorageStatus, r *status.Report,
) (stopped map[string]bool, err error) {
	client := view.Client
	records, err := ceph.LoadRecord[map[string]record](ctx, client, recordsKey)
	if err != nil {
		return nil, err
	}
	s := newState(c.Spec, snap, view, records, r)
	s.refusal = checkRoom(ctx, view, s, r)

	// Each OSD is decided on its own, so that an answer from Ceph does not repeat the decisions about the other OSDs.
	ask := func(id int) (string, error) { return client.WhyNotDestroyOSD(ctx, id) }
	p := s.plan(func(o *osd) decision {
		return plan.Decide(r, ask, func(whyNotDestroy plan.Objection[int]) decision { return s.decide(o, whyNotDestroy) })
	})
	p.Run(ctx, r, func(ctx context.Context, op operation) (err error) {
		switch op.kind {
		case saveRecords:
			return ceph.SaveRecord(ctx, client, recordsKey, p.records)
		case drain:
			return client.Reweight(ctx, op.osd, 0)
		case markOut:
			return client.SetIn(ctx, op.osd, false)
		case deleteDeployment:
			return k.Remove(ctx, op.deployment)
		case purge:
			objection, err := client.PurgeOSD(ctx, op.osd.ID)
			if p.progress[op.osd.ID].Message = objection; objection == "" && err == nil {
				delete(p.progress, op.osd.ID)
				r.Wait("RemovingOSDs", "purged %s", op.osd.Name())
				r.Poll()
			}
			return err
		case restore:
			if op.weight > 0 {
				err = client.Reweight(ctx, op.osd, op.weight)
			}
			if op.markIn {
				err = errors.Join(err, client.SetIn(ctx, op.osd, true))
			}
		}
		return err
	})
	st.Removals = p.report(r)

	stopped = map[string]bool{}
	for _, o := range s.osds {
		if o.record.Stopped {
			stopped[o.UUID] = true
		}
	}
	return stopped, nil
}

// checkRoom says why the listed OSDs that are not draining yet may not start. They all start together, or data would
// move twice.
func checkRoom(ctx context.Context, view *View, s *state, r *status.Report) (refusal string) {
	if !slices.ContainsFunc(s.osds, func(o osd) bool { return s.listed[o.ID] && !o.record.Draining }) {
		return ""
	}
	if !view.MgrAvailable {
		return "there is no active mgr to report how full the OSDs are"
	}
	space, err := view.Client.OSDSpace(ctx)
	if r.Failed(err) {
		return "it is not known whether the other OSDs have room for its data"
	}
	return newRoom(view.OSDs, view.Crush, space, s.listed).objection()
}

// report adds the removals in progress to r, and returns them in the order of their ids.
func (p *removalPlan) report(r *status.Report) (removals []cephv1.RemovalStatus) {
	var leaving []string
	for _, id := range slices.Sorted(maps.Keys(p.progress)) {
		removal, name := *p.progress[id], scope.OSDName(id).String()
		removals = append(removals, removal)
		if removal.State == cephv1.RemovalRefused {
			r.Wait("RemovalRefused", "%s is not removed, because %s", name, removal.Message)
		} else {
			leaving = append(leaving, name)
		}
	}
	if len(leaving) > 0 {
		r.Wait("RemovingOSDs", "removing %s; status.storage.removals says what each OSD waits for", status.List(leaving))
		r.Poll()
	}
	return removals
}
