package osd

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/device"
)

// op is one operation of a plan.
type op interface {
	apply(ctx context.Context, p *provisioner) error
}

// apply runs the sequences of a plan concurrently, because the mons commit concurrent commands together.
func (p *provisioner) apply(ctx context.Context, decided *planner, r *status.Report) {
	p.recordPending = sync.OnceValue(func() error {
		if maps.Equal(decided.next, p.pending) {
			return nil
		}
		if len(decided.next) == 0 {
			return p.view.Client.RemoveConfigKey(audit.Record(ctx), pendingKey)
		}
		return ceph.SaveRecord(audit.Record(ctx), p.view.Client, pendingKey, decided.next)
	})
	r.Merge(&decided.Report)
	audit.Expect(ctx, decided.Later...)
	inOrder := func(steps []step) error { return p.applyInOrder(ctx, steps) }
	for _, err := range ceph.Concurrently(decided.Sequences, inOrder) {
		r.Failed(err)
	}
}

func (p *provisioner) applyInOrder(ctx context.Context, steps []step) error {
	for _, s := range steps {
		if err := s.Op.apply(audit.With(ctx, s.Action), p); err != nil {
			return err
		}
	}
	return nil
}

func (recordPending) apply(_ context.Context, p *provisioner) error { return p.recordPending() }

func (o recordVolume) apply(ctx context.Context, p *provisioner) error {
	text, err := json.Marshal(o.volume.state)
	if err != nil {
		return err
	}
	pvc := o.volume.data()
	return p.kube.Edit(ctx, pvc, func() { kube.Annotate(pvc, annotationState, string(text)) })
}

func (o register) apply(ctx context.Context, p *provisioner) error {
	users := make([]ceph.User, len(o.osds))
	errs := make([]error, len(o.osds))
	var running sync.WaitGroup
	for i, osd := range o.osds {
		running.Go(func() {
			switch {
			case osd.Layout == device.OnLVM:
				users[i], errs[i] = p.view.Client.EnsureUser(ctx, bootstrapUser, ceph.Caps{"mon": "allow profile bootstrap-osd"})
			case osd.Phase == Planned:
				users[i], errs[i] = p.register(audit.With(ctx, formatAction(osd)), osd)
			default:
				users[i], errs[i] = p.register(ctx, osd)
			}
		})
	}
	running.Wait()
	if err := errors.Join(errs...); err != nil {
		return err
	}
	slices.SortFunc(users, func(a, b ceph.User) int { return strings.Compare(a.Entity, b.Entity) })
	users = slices.CompactFunc(users, func(a, b ceph.User) bool { return a.Entity == b.Entity })
	_, err := kube.Apply(ctx, p.kube, p.c.Owner().KeyringSecret(o.job+keyringSuffix, users...))
	return err
}

// register sets an OSD's ID, and returns its key. It can be repeated.
func (p *provisioner) register(ctx context.Context, o *OSD) (user ceph.User, err error) {
	client := p.view.Client
	hasClass := o.Phase == Registered && p.classes[o.ID] != ""
	if o.Phase == Planned {
		// In a dry run, Ceph has chosen no id, so there is no key or class to look at.
		if o.ID, err = client.RegisterOSD(ctx, o.UUID); audit.DryRun(ctx) {
			return user, nil
		} else if err != nil {
			return user, err
		}
	}
	registered := &ceph.OSD{ID: o.ID}
	var errClass error
	var running sync.WaitGroup
	if !hasClass {
		// mkfs cannot set the class, and an OSD that starts without a class picks its own.
		running.Go(func() { errClass = client.SetDeviceClass(ctx, registered, o.Class) })
	}
	caps := ceph.Caps{"mon": "allow profile osd", "mgr": "allow profile osd", "osd": "allow *"}
	user, err = client.EnsureUser(ctx, registered.Name(), caps)
	running.Wait()
	return user, errors.Join(err, errClass)
}

func (o startOnNode) apply(ctx context.Context, p *provisioner) error {
	volumes, err := p.persistentVolumes()
	if err != nil {
		return err
	}
	create := func() error {
		return p.createJob(ctx, nodeJob(p.state, o.node, o.osds, volumes.Paths(o.node.object)))
	}
	if len(o.osds) == 0 {
		return create()
	}
	if err := p.saveInventory(ctx, o.inventory); err != nil {
		return err
	}
	if err := p.registry.Unchanged(ctx, p.reservations, create); err != nil {
		return err
	}
	logFormats(ctx, o.osds)
	return nil
}

// logFormats logs the formatting of the OSDs that this reconcile has not registered, once their Job exists.
func logFormats(ctx context.Context, osds []*OSD) {
	for _, osd := range osds {
		if osd.Layout == device.OnLVM || osd.Phase == Registered {
			audit.Taken(ctx, formatAction(osd))
		}
	}
}

func (o startOnPVCs) apply(ctx context.Context, p *provisioner) error {
	if len(o.osds) > 0 && o.osds[0].Encrypted {
		if err := p.keys.Ensure(ctx, p.kube, o.volume.name()); err != nil {
			return err
		}
	}
	if err := p.createJob(ctx, volumeJob(p.state, o.volume, o.osds...)); err != nil {
		return err
	}
	logFormats(ctx, o.osds)
	return nil
}

func (p *provisioner) createJob(ctx context.Context, want job.Spec) error {
	return job.Runner{Kube: p.kube}.Take(ctx, job.Create, want, job.State{})
}

func (o deleteJob) apply(ctx context.Context, p *provisioner) error {
	return p.kube.Remove(ctx, p.jobs[o.name].Object)
}

func (o deleteSecret) apply(ctx context.Context, p *provisioner) error {
	return p.kube.RemoveNamed(ctx, p.c.Namespace, o.name, &corev1.Secret{})
}

func (o purge) apply(ctx context.Context, p *provisioner) error {
	// If Ceph objects, a later reconcile tries again.
	_, err := p.view.Client.PurgeOSD(ctx, o.id)
	return err
}

func (o setAffinity) apply(ctx context.Context, p *provisioner) error {
	return p.view.Client.SetPrimaryAffinity(ctx, &o.osd, o.affinity)
}

func (o setClass) apply(ctx context.Context, p *provisioner) error {
	if err := p.view.Client.RemoveDeviceClass(ctx, &o.osd); err != nil {
		return err
	}
	return p.view.Client.SetDeviceClass(ctx, &o.osd, o.class)
}

// ensureRatios sets the full ratios that the spec contains. The others stay as they are.
func (p *provisioner) ensureRatios(ctx context.Context, r *status.Report) {
	// Ceph stores single precision.
	const tolerance = 1e-6
	spec, osds := &p.c.Spec.Storage, p.view.OSDs
	for _, ratio := range []struct {
		which ceph.Ratio
		want  *float64
		have  float64
	}{
		{ceph.Full, spec.FullRatio, osds.FullRatio},
		{ceph.BackfillFull, spec.BackfillFullRatio, osds.BackfillFullRatio},
		{ceph.NearFull, spec.NearFullRatio, osds.NearFullRatio},
	} {
		// Generated manifests write 0 for "unset", and a ratio of 0 would stop all writes.
		if want := ptr.Deref(ratio.want, 0); want > 0 && math.Abs(want-ratio.have) > tolerance {
			r.Failed(p.view.Client.SetRatio(audit.As(ctx, audit.Changes, "RatioChanged", string(ratio.which)+" ratio",
				"set the %s ratio to %g, to match spec.storage", ratio.which, want), ratio.which, want))
		}
	}
}

// renameHosts reports whether it has succeeded. An OSD that started first would create a new bucket.
func (p *provisioner) renameHosts(ctx context.Context, renamed map[string]string, r *status.Report) bool {
	for from, to := range renamed {
		if r.Failed(p.view.Client.RenameBucket(audit.As(ctx, audit.Changes, "HostRenamed", "CRUSH host "+from,
			"renamed the CRUSH host %s to %s, because its disks are in that node now; no data moves", from, to), from, to)) {
			return false
		}
	}
	return true
}
