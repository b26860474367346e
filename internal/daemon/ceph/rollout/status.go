package rollout

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/mon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// recheck keeps what the status says about Ceph current while daemons start.
const recheck = 2 * time.Second

// block reports why the next daemon may not restart, and logs the block when it begins or gets another cause.
func (ro *rollout) block(ctx context.Context, m *member, why string) {
	prefix := m.String() + " is next to be restarted, but that is not safe yet: "
	ro.r.Wait("NotSafeToStop", "%s%s", prefix, why)
	ro.next.Blocked = &cephv1.RolloutBlock{Daemon: m.String(), Message: why, Since: metav1.NewTime(ro.snap.Now)}

	// What follows a colon is detail, such as a count of placement groups, and can differ in each reconcile.
	cause, _, _ := strings.Cut(why, ":")
	// A child resource has no status.rollout, so only its message shows an earlier block.
	logged := strings.Contains(ro.Owner.Object.Common().Message, prefix+cause)
	if last := ro.last.Blocked; last != nil && last.Daemon == m.String() {
		ro.next.Blocked.Since = last.Since
		logged = logged || strings.HasPrefix(last.Message, cause)
	}
	if !logged {
		audit.Note(ctx, "NotSafeToStop", m.String(), "%s%s", prefix, why)
	}
}

// summarise reports the progress and the daemons that are down. It returns nil if all daemons are up to date.
func (ro *rollout) summarise() *cephv1.RolloutStatus {
	var (
		pending, starting []string
		failures          []failure
		anyNew            bool
	)
	next, paused := &ro.next, ro.c.RolloutPaused()
	next.Total = len(ro.members)
	for _, m := range ro.members {
		needsRestart := m.outdated || ro.c.Images.Of(m.Type).Image != ro.c.Images.Target
		switch {
		case m.isStillRestarting():
			next.Restarting = append(next.Restarting, m.String())
			ro.explain(m, status.Waiting, &failures)
			continue
		case needsRestart && m.live != nil && !workload.DoNotReconcile(m.live):
			// An OSD that is passed over stays blocked while the other OSDs restart.
			if last := ro.last.Blocked; next.Blocked == nil && last != nil && last.Daemon == m.String() && !paused {
				next.Blocked = last
			}
			// The upgrade reports why a daemon has not been given the image.
			if !m.awaitingImage {
				pending = append(pending, m.String())
			}
		default:
			next.Updated++
		}
		if !m.up && !ro.explain(m, ro.downLevel(m.New), &failures) {
			starting, anyNew = append(starting, m.String()), anyNew || m.New
		}
	}

	for _, f := range failures {
		verb := "is"
		if len(f.daemons) > 1 {
			verb = "are"
		}
		ro.r.Add(f.level, "DaemonFailing", "%s %s not running: %s", status.List(f.daemons), verb, f.text)
	}
	progress := fmt.Sprintf("%d of %d daemons are up to date", next.Updated, next.Total)
	switch {
	case paused && next.Updated+len(next.Restarting) < next.Total:
		ro.r.Wait("RolloutPaused", "%s; to continue, remove the annotation %s from the CephCluster",
			progress, cephv1.AnnotationPauseRollout)
	case len(next.Restarting) > 0:
		ro.r.Wait("RollingOut", "restarting %s; %s", status.List(next.Restarting), progress)
	case len(pending) > 0:
		ro.r.Wait("RollingOut", "still to be restarted: %s", status.List(pending))
		ro.r.Poll()
	}
	if len(starting) > 0 {
		ro.r.Add(ro.downLevel(anyNew), "DaemonsNotUp", "not up yet: %s", status.List(starting))
	}
	// A watch announces that a pod has become ready, but not that Ceph has followed.
	if slices.ContainsFunc(ro.members, func(m *member) bool { return !m.up && ro.snap.Serving(m.Name) }) {
		ro.r.Poll()
	} else if len(starting)+len(next.Restarting) > 0 {
		ro.r.After(recheck)
	}
	if next.Updated == next.Total {
		return nil
	}
	return next
}

func (ro *rollout) downLevel(neverRan bool) status.Level {
	if neverRan {
		return status.Waiting
	}
	return ro.DownLevel
}

// failure groups the daemons that fail for one reason, so that a rare reason is not lost among hundreds of daemons.
type failure struct {
	level   status.Level
	text    string
	daemons []string
}

// explain adds the reason why a daemon's pod does not run to failures, and reports whether the reason is known.
func (ro *rollout) explain(m *member, level status.Level, failures *[]failure) bool {
	if m.live == nil {
		return false
	}
	problem := kube.DeploymentProblem(m.live, ro.snap.PodsOf(m.Name))
	switch {
	case problem.Cause == kube.NoCause:
		return false
	case m.Type == cephv1.ComponentMon && problem.ExitCode == mon.ExitForeignStore:
		ro.r.Stall("ForeignMonStore", "%s does not start: %s. The store was not touched; move it away, "+
			"or restore that cluster's Secret rook-ceph-mon", m, problem.Text)
	default:
		i := slices.IndexFunc(*failures, func(f failure) bool { return f.level == level && f.text == problem.Text })
		if i < 0 {
			i, *failures = len(*failures), append(*failures, failure{level: level, text: problem.Text})
		}
		(*failures)[i].daemons = append((*failures)[i].daemons, m.String())
	}
	return true
}
