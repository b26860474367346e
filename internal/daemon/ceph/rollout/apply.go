package rollout

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/plan"
)

const (
	concurrentApplies = 8
	// Thousands of Deployments are written in several reconciles, so that the other steps get their turn. A reconcile
	// applies twice, and must end within a minute.
	maxApplyTime = 20 * time.Second
)

// restart restarts the daemons that the checks admit, after the live checks that close races with other writers.
func (ro *rollout) restart(ctx context.Context, batch []*member) {
	first := batch[0]
	v, err := ro.check(ctx, batch)
	if len(v.admitted) > 0 && err == nil {
		var why string
		if why, err = ro.prepare(ctx, v.admitted); why != "" {
			v = verdict{blocked: why}
		}
	}
	if ro.r.Failed(err) {
		return
	}
	if v.blocked != "" {
		ro.block(ctx, first, v.blocked)
	}
	if len(v.admitted) == 0 {
		return
	}
	if found, err := ro.hasUnseenRestart(ctx, first.tier); ro.r.Failed(err) || found {
		return
	}
	restarted := ro.applyAll(ctx, v.admitted, func(*member) bool { return true })
	for _, m := range restarted {
		m.restarting, m.up = true, false
		if m.Type == cephv1.ComponentOSD {
			ro.next.Canary = ro.change()
		}
	}
	if v.warning != "" && len(restarted) > 0 {
		audit.Warn(ctx, v.warningReason, first.String(), "%s", v.warning)
	}
}

// check runs the checks, and answers their questions. After an error the verdict must not be used: an error is not
// an objection that a timeout may override.
func (ro *rollout) check(ctx context.Context, batch []*member) (v verdict, err error) {
	ask := func(q okToStop) (why string, _ error) {
		// After the first error, the remaining questions are not sent.
		if err == nil {
			switch q.daemonType {
			case cephv1.ComponentMon:
				why, err = ro.gate.Client.WhyNotStopMon(ctx, q.ids)
			case cephv1.ComponentMDS:
				why, err = ro.gate.Client.WhyNotStopMDS(ctx, q.ids)
			default:
				why, err = ro.gate.Client.WhyNotStopOSDs(ctx, strings.Fields(q.ids)...)
			}
		}
		return why, nil
	}
	v = plan.Decide(ro.r, ask, func(whyNotStop plan.Objection[okToStop]) verdict {
		return checks{
			c: ro.c, now: ro.snap.Now, seen: ro.gate.Seen, tiers: ro.Tiers, members: ro.members, blockAll: ro.gate.BlockedBy,
			monsChanging: ro.gate.MonsChanging, lastBlock: ro.last.Blocked, whyNotStop: whyNotStop,
		}.admit(batch)
	})
	return v, err
}

// prepare takes the steps that must come before a batch stops, or says why the batch must wait.
func (ro *rollout) prepare(ctx context.Context, batch []*member) (why string, err error) {
	if why, err := ro.whyNoKey(ctx, batch); why != "" || err != nil {
		return why, err
	}
	// The keys come before the budget, so that an OSD that does not answer blocks no drain.
	osds := slices.DeleteFunc(slices.Clone(batch), func(m *member) bool { return !m.diskKeyMayBeStale() })
	for i, err := range ceph.Concurrently(osds, func(m *member) error { return storeOSDKey(ctx, ro.gate.Client, m) }) {
		if err != nil {
			return fmt.Sprintf("the current key could not be written to the disk of %s (%v); "+
				"check that the OSD answers `ceph tell %[1]s version`", osds[i], err), nil
		}
	}
	if ro.c.Spec.SkipUpgradeChecks {
		return "", nil
	}
	return ro.gate.Budget.ReserveForRestart(ctx, batch[0].Name)
}

func (ro *rollout) whyNoKey(ctx context.Context, batch []*member) (string, error) {
	if ro.gate.WhyNoKey == nil {
		return "", nil
	}
	desired := make([]*appsv1.Deployment, len(batch))
	for i, m := range batch {
		desired[i] = m.Desired
	}
	return ro.gate.WhyNoKey(ctx, desired)
}

func (m *member) storeKeyAction() audit.Action {
	return audit.New(audit.Changes, "OSDKeyStored", m.String(),
		"wrote the current key of %s to its disk, because the OSD reads it from there after the takeover", m)
}

func storeOSDKey(ctx context.Context, client *ceph.Client, m *member) error {
	id, err := strconv.Atoi(m.ID)
	if err != nil {
		return err
	}
	user, found, err := client.User(ctx, m.String())
	if err != nil {
		return err
	}
	if !found {
		return fmt.Errorf("the mons have no key for %s", m)
	}
	return client.SetOSDKey(audit.With(ctx, m.storeKeyAction()), id, user.Key)
}

// hasUnseenRestart looks for a restart in a tier or an earlier tier that the cache does not show yet. An earlier
// reconcile or an earlier operator process can have started such a restart.
func (ro *rollout) hasUnseenRestart(ctx context.Context, tier int) (bool, error) {
	var restarting appsv1.DeploymentList
	err := ro.kube.Live.List(ctx, &restarting, client.InNamespace(ro.c.Namespace),
		client.MatchingLabels(kube.Merge(ro.Owner.Selector(), map[string]string{workload.LabelRestarting: "true"})))
	if err != nil {
		return true, err
	}
	for _, d := range kube.Items[*appsv1.Deployment](&restarting) {
		blocks := func(m *member) bool { return m.Desired.Name == d.Name && m.tier <= tier }
		if workload.Restarting(d) && !kube.DeploymentReady(d) && slices.ContainsFunc(ro.members, blocks) {
			return true, nil
		}
	}
	return false, nil
}

// applyAll applies the daemons' Deployments, a few at a time, and returns the daemons for which that succeeded.
// A conflict is no error, because the change that caused it triggers another reconcile.
func (ro *rollout) applyAll(ctx context.Context, all []*member, markRestarting func(*member) bool) (applied []*member) {
	errs, deadline := make([]error, len(all)), time.Now().Add(maxApplyTime)
	var running errgroup.Group
	running.SetLimit(concurrentApplies)
	for i, m := range all {
		if time.Now().After(deadline) {
			all = all[:i]
			ro.r.Wait("RollingOut", "the Deployments of more daemons are still to be written")
			ro.r.Poll()
			break
		}
		running.Go(func() error { errs[i] = ro.apply(ctx, m, markRestarting(m)); return nil })
	}
	ro.r.Failed(running.Wait())
	for i, m := range all {
		if !apierrors.IsConflict(errs[i]) && !ro.r.Failed(errs[i]) {
			applied = append(applied, m)
		}
	}
	return applied
}

// apply writes a daemon's Deployment, unless that has changed since it was observed.
func (ro *rollout) apply(ctx context.Context, m *member, markRestarting bool) error {
	desired := *m.Desired
	if m.live != nil {
		desired.ResourceVersion = m.live.ResourceVersion
	}
	if markRestarting {
		kube.Annotate(&desired, workload.AnnotationRestarting, "true")
		desired.Labels = kube.Merge(desired.Labels, map[string]string{workload.LabelRestarting: "true"})
	}
	var err error
	if workload.HasRookTemplate(m.live) {
		desired.ResourceVersion, err = ro.kube.TakeFields(audit.Record(ctx), m.live)
	}
	switch {
	case m.live == nil:
		ctx = audit.As(ctx, audit.Starts, "DaemonCreated", m.String(), "starting %s, because it has no Deployment", m)
	case m.outdated:
		ctx = audit.With(ctx, m.restartAction())
	case m.restarting && m.up:
		ctx = audit.With(ctx, m.upAction())
	}
	if err == nil {
		_, err = kube.Apply(ctx, ro.kube, &desired)
	}
	return err
}

// preview tells a dry run about the whole rollout.
func (ro *rollout) preview(ctx context.Context, parallelOSDs int) {
	for _, m := range ro.members {
		// Only the operator that applied a template knows how admission has changed it, so only the hashes count here.
		switch m.outdated = m.hasNewTemplate(); {
		case m.outdated && m.skipped:
			audit.Expect(ctx, audit.New(audit.Refuses, "RestartHeld", m.String(), "%s is not restarted: the rollout is "+
				"paused, the Deployment has the label %s, or the daemon could not start again", m, workload.LabelDoNotReconcile))
		case !m.outdated && !m.untouchable() && !m.isApplied():
			ro.applyAll(ctx, []*member{m}, (*member).isStillRestarting)
		}
	}
	for _, batch := range remainingBatches(ro.members, parallelOSDs) {
		if ro.gate != nil {
			ro.gate.Budget.ExpectRestart(ctx, batch[0].Type)
			// This lists the Job that checks the KMS.
			_, err := ro.whyNoKey(ctx, batch)
			ro.r.Failed(err)
		}
		for _, m := range batch {
			if m.diskKeyMayBeStale() {
				audit.Expect(ctx, m.storeKeyAction())
			}
			// A plan shows actions with the same message on one line.
			action := batch[0].restartAction()
			action.Subject = m.String()
			audit.Expect(ctx, action)
		}
	}
}
