package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/upgrade"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

const (
	// With fewer mons or OSDs than this, ok-to-stop would never pass.
	minForChecks       = 3
	defaultWaitMinutes = 10
)

// okToStop asks Ceph whether some daemons of one type may stop together.
type okToStop struct {
	daemonType cephv1.Component
	// ids are separated by spaces.
	ids string
}

// checks is everything that decides whether running daemons may stop.
type checks struct {
	c            scope.Cluster
	now          time.Time
	seen         *ceph.Status
	tiers        []workload.Tier
	members      []*member
	blockAll     string
	monsChanging bool
	// lastBlock is what blocked the rollout in the previous reconcile.
	lastBlock  *cephv1.RolloutBlock
	whyNotStop plan.Objection[okToStop]
}

// verdict is the result of the checks.
type verdict struct {
	// admitted are the daemons that may stop now.
	admitted []*member
	// blocked says why the first daemon of the batch may not stop. Another OSD may be admitted instead.
	blocked string
	// warning is set if the restart can interrupt clients.
	warningReason, warning string
}

// admit decides which daemons may stop, given the batch that is next.
func (g checks) admit(batch []*member) verdict {
	first := batch[0]
	if g.blockAll != "" {
		return verdict{blocked: g.blockAll}
	}
	for _, tier := range g.tiers[:first.tier+1] {
		if tier.Incomplete != "" {
			return verdict{blocked: tier.Incomplete}
		}
	}
	if first.Type == cephv1.ComponentMon && g.monsChanging {
		return verdict{blocked: "a mon is joining or leaving"}
	}
	if first.Type == cephv1.ComponentMon && g.c.Spec.Mon.IsStretched() && len(g.seen.Quorum) < g.seen.Mons.Count {
		return verdict{blocked: "a mon is out of the quorum, and the OSDs of a zone use only that zone's mons"}
	}
	skipChecks, newImage := g.c.Spec.SkipUpgradeChecks, container(first.live).Image != container(first.Desired).Image
	if why := upgrade.BlockingHealthErrors(g.seen.Health); why != "" && newImage && !skipChecks {
		return verdict{blocked: why}
	}
	// The mons are always checked, because no setting may put the quorum at risk.
	if skipChecks && first.Type != cephv1.ComponentMon {
		return verdict{admitted: batch}
	}

	peers := slices.DeleteFunc(slices.Clone(g.members), func(m *member) bool { return m.Type != first.Type })
	hasQuorumOrData := first.Type == cephv1.ComponentMon || first.Type == cephv1.ComponentOSD
	count := len(peers)
	if first.Type == cephv1.ComponentMon {
		// The mon map also has the external mons.
		count = max(count, g.seen.Mons.Count)
	}
	switch {
	case hasQuorumOrData && count < minForChecks:
		return verdict{admitted: batch[:1], warningReason: "RestartUnchecked", warning: fmt.Sprintf(
			"with only %s, clients may have to wait while %s restarts", status.Count(len(peers), string(first.Type)), first)}
	case first.Type == cephv1.ComponentOSD:
		return g.admitOSDs(batch, peers)
	case first.Type == cephv1.ComponentMon || first.Type == cephv1.ComponentMDS:
		if why := g.askCeph(first); why != "" {
			return verdict{blocked: why}
		}
	default:
		if down := slices.DeleteFunc(peers, func(m *member) bool { return m.up }); len(down) > 0 {
			return verdict{blocked: "its peers are not all up: " + status.List(names(down))}
		}
	}
	return verdict{admitted: batch[:1]}
}

// admitOSDs halves the batch until Ceph agrees. After the spec's timeout, the first OSD is forced or passed over.
func (g checks) admitOSDs(batch, osds []*member) verdict {
	why := g.whyNotStopAnyOSD()
	mayAsk := why == ""
	for size := len(batch); mayAsk && size > 0; size /= 2 {
		if why = g.askCeph(batch[:size]...); why == "" {
			return verdict{admitted: batch[:size]}
		}
	}
	first := batch[0]
	timeout := time.Duration(cmp.Or(g.c.Spec.WaitTimeoutForHealthyOSDInMinutes, defaultWaitMinutes)) * time.Minute
	if g.lastBlock == nil || g.lastBlock.Daemon != first.String() || g.now.Sub(g.lastBlock.Since.Time) < timeout {
		return verdict{blocked: why}
	}
	if g.c.Spec.ContinueUpgradeAfterChecksEvenIfNotHealthy {
		return verdict{admitted: batch[:1], warningReason: "RestartForced", warning: fmt.Sprintf(
			"spec.continueUpgradeAfterChecksEvenIfNotHealthy lets %s restart after %s, although %s", first, timeout, why)}
	}
	for _, m := range osds[slices.Index(osds, first)+1:] {
		if mayAsk && m.outdated && m.up && !m.skipped && g.askCeph(m) == "" {
			return verdict{admitted: []*member{m}, blocked: why}
		}
	}
	return verdict{blocked: why}
}

func (g checks) whyNotStopAnyOSD() string {
	if !g.seen.Mgr.Available {
		return "there is no active mgr to answer ok-to-stop"
	}
	why := ""
	if g.c.Spec.UpgradeOSDRequiresHealthyPGs {
		why = "spec.upgradeOSDRequiresHealthyPGs is set"
	} else if g.c.Spec.Mon.IsStretched() {
		// ok-to-stop only counts replicas.
		why = "each zone of a stretch cluster must keep a replica"
	}
	if states := g.seen.Unclean(g.c.CleanPGStates()); why != "" && len(states) > 0 {
		return why + ", and placement groups are not clean: " + status.List(states)
	}
	return ""
}

func (g checks) askCeph(batch ...*member) string {
	ids := make([]string, len(batch))
	for i, m := range batch {
		ids[i] = m.ID
	}
	if why := g.whyNotStop(okToStop{batch[0].Type, strings.Join(ids, " ")}); why != "" {
		return "Ceph says: " + why
	}
	return ""
}
