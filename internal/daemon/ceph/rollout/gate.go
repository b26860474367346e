package rollout

import (
	"cmp"
	"context"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/budget"
	"github.com/rookery-io/rookery/internal/daemon/ceph/upgrade"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// With fewer mons or OSDs than this, Ceph would never agree to stop one.
	minForChecks       = 3
	defaultWaitMinutes = 10
)

// Gate decides whether running daemons may stop.
type Gate struct {
	Client *ceph.Client
	Seen   *ceph.Status
	Budget *budget.Budget
	// MonsChanging says that a mon is joining or leaving.
	MonsChanging bool
	// Hold, if set, says what must happen before any daemon stops.
	Hold string
	// Incomplete has workload.Tier.Incomplete for each tier.
	Incomplete map[cephv1.Component]string
}

// incomplete says why the list of a tier, or of an earlier tier, may lack daemons.
func (p *pass) incomplete(tier int) string {
	for _, earlier := range p.owner.DaemonTypes()[:tier+1] {
		if why := p.gate.Incomplete[earlier]; why != "" {
			return why
		}
	}
	return ""
}

// admit returns the daemons that may be stopped now, in place of the batch that is next. If that has to wait, it says why.
func (p *pass) admit(ctx context.Context, batch []int) (admitted []int, why string, err error) {
	head := &p.daemons[batch[0]]
	switch {
	case p.gate.Hold != "":
		return nil, p.gate.Hold, nil
	case p.incomplete(p.members[batch[0]].tier) != "":
		return nil, p.incomplete(p.members[batch[0]].tier), nil
	case head.Type == cephv1.ComponentMon && p.gate.MonsChanging:
		return nil, "a mon is joining or leaving", nil
	case p.c.Spec.SkipUpgradeChecks && head.Type == cephv1.ComponentMon:
		// The quorum is never put at risk.
		return p.safe(ctx, batch)
	case p.c.Spec.SkipUpgradeChecks:
		if why := p.storeOSDKeys(ctx, batch); why != "" {
			return nil, why, nil
		}
		return batch, "", nil
	case p.snap.Deployment(head.Desired.Name).Spec.Template.Spec.Containers[0].Image != head.Desired.Spec.Template.Spec.Containers[0].Image:
		if why := upgrade.HealthObjection(p.gate.Seen.Health); why != "" {
			return nil, why, nil
		}
	}
	if admitted, why, err = p.safe(ctx, batch); len(admitted) == 0 {
		return nil, why, err
	}
	// This comes before the budget is taken, so that an OSD that does not answer holds up no drain.
	if why := p.storeOSDKeys(ctx, admitted); why != "" {
		return nil, why, nil
	}
	if holder, err := p.gate.Budget.Claim(ctx, p.daemons[admitted[0]].Name); holder != "" || err != nil {
		return nil, holder, err
	}
	return admitted, why, nil
}

func (p *pass) safe(ctx context.Context, batch []int) (admitted []int, why string, err error) {
	head := &p.daemons[batch[0]]
	var peers, away []string
	for i := range p.daemons {
		if d := &p.daemons[i]; d.Type == head.Type {
			if peers = append(peers, d.String()); !p.members[i].up {
				away = append(away, d.String())
			}
		}
	}
	switch {
	case head.Type == cephv1.ComponentMDS:
		if why, err := p.gate.Client.MDSObjection(ctx, head.ID); why != "" || err != nil {
			return nil, "Ceph says: " + why, err
		}
	case head.Type != cephv1.ComponentMon && head.Type != cephv1.ComponentOSD:
		if len(away) > 0 {
			return nil, "its peers are not all up: " + status.List(away), nil
		}
	case len(peers) < minForChecks:
		audit.Warn(ctx, "RestartUnchecked", "", "with only %s, clients may have to wait while %s restarts", status.Count(len(peers), string(head.Type)), head)
	case head.Type == cephv1.ComponentOSD:
		return p.safeOSDs(ctx, batch)
	default:
		if why, err := p.gate.Client.MonObjection(ctx, head.ID); why != "" || err != nil {
			return nil, "Ceph says: " + why, err
		}
	}
	return batch[:1], "", nil
}

// safeOSDs shrinks the batch until Ceph agrees. After the spec's timeout, its first OSD is forced or passed over.
func (p *pass) safeOSDs(ctx context.Context, batch []int) (admitted []int, why string, err error) {
	for size := len(batch); size > 0; size /= 2 {
		if why, err = p.osdObjection(ctx, batch[:size]); err != nil {
			return nil, "", err
		} else if why == "" {
			return batch[:size], "", nil
		}
	}
	head, block := &p.daemons[batch[0]], p.last.Blocked
	patience := time.Duration(cmp.Or(p.c.Spec.WaitTimeoutForHealthyOSDInMinutes, defaultWaitMinutes)) * time.Minute
	if block == nil || block.Daemon != head.String() || time.Since(block.Since.Time) < patience {
		return nil, why, nil
	}
	if p.c.Spec.ContinueUpgradeAfterChecksEvenIfNotHealthy {
		audit.Warn(ctx, "RestartForced", "", "spec.continueUpgradeAfterChecksEvenIfNotHealthy lets %s restart after %s, although %s", head, patience, why)
		return batch[:1], "", nil
	}
	for i, m := range p.members {
		if i > batch[0] && p.daemons[i].Type == head.Type && m.outdated && m.up && !m.held {
			if objection, err := p.osdObjection(ctx, []int{i}); err != nil {
				return nil, why, err
			} else if objection == "" {
				return []int{i}, why, nil
			}
		}
	}
	return nil, why, nil
}

func (p *pass) osdObjection(ctx context.Context, batch []int) (string, error) {
	if !p.gate.Seen.Mgr.Available {
		return "there is no active mgr to ask", nil
	}
	if states := p.gate.Seen.Unclean(p.c.CleanPGStates()); p.c.Spec.UpgradeOSDRequiresHealthyPGs && len(states) > 0 {
		return "spec.upgradeOSDRequiresHealthyPGs is set, and placement groups are " + status.List(states), nil
	}
	ids := make([]string, len(batch))
	for i, at := range batch {
		ids[i] = p.daemons[at].ID
	}
	why, err := p.gate.Client.OSDObjection(ctx, ids...)
	if why != "" {
		why = "Ceph says: " + why
	}
	return why, err
}

// overtaken reports a restart that an earlier pass, or an earlier operator, began and that the cache does not show yet.
func (p *pass) overtaken(ctx context.Context, tier int) (bool, error) {
	// Whole Deployments are read only where it matters, as there may be thousands.
	var all metav1.PartialObjectMetadataList
	all.SetGroupVersionKind(appsv1.SchemeGroupVersion.WithKind("DeploymentList"))
	if err := p.kube.Live.List(ctx, &all, client.InNamespace(p.c.Namespace), client.MatchingLabels(p.owner.Selector())); err != nil {
		return true, err
	}
	for _, item := range all.Items {
		other := &appsv1.Deployment{ObjectMeta: item.ObjectMeta}
		if !workload.Restarting(other) {
			continue
		}
		if i := slices.IndexFunc(p.daemons, func(d workload.Daemon) bool { return d.Desired.Name == other.Name }); i < 0 || p.members[i].tier > tier {
			continue
		}
		if err := p.kube.Live.Get(ctx, client.ObjectKeyFromObject(other), other); err != nil || !kube.DeploymentReady(other) {
			return true, client.IgnoreNotFound(err)
		}
	}
	return false, nil
}
