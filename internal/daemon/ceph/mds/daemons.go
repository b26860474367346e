package mds

import (
	"cmp"
	"context"
	"strconv"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

const (
	// An MDS sometimes needs about twice the size of its cache.
	defaultLimitFactor   = 0.5
	defaultRequestFactor = 0.8
)

func (f *Filesystem) ensureDaemons(ctx context.Context, s *state, r *status.Report) {
	ranks := s.planRanks()
	ranks.Run(ctx, r, f.set)

	var daemons []workload.Daemon
	for _, n := range s.restartOrder(f.Names) {
		d := f.Daemon(n, f.newPod(n, s.imageFor(n)))
		d.InCeph = workload.StateOf(s.fsMap.State(n.ID) != "")
		if s.staysStopped(n) {
			d.Desired.Spec.Replicas = new(int32(0))
			r.Wait("RestartHeld", "%s stays stopped until no Deployment or pod of the filesystem has the old image", n)
		}
		daemons = append(daemons, d)
	}
	f.Usable = s.live != nil && s.live.Serves()
	f.Run(ctx, daemons, s.restartsBlocked(), r)

	// The snapshot does not show what this reconcile stops, so it stops one server at most.
	stoppedOne := false
	okToStop := func(n scope.Name) (string, error) { return f.Client.MDSObjection(ctx, n.ID) }
	f.Retire(ctx, child.Leaving{MayStop: func(n scope.Name) bool {
		if stoppedOne {
			return false
		}
		stoppedOne = plan.Decide(r, okToStop, func(answer plan.Objection[scope.Name]) bool { return s.mayStop(n, answer) })
		return stoppedOne
	}}, r)
}

func (f *Filesystem) set(ctx context.Context, s setting) error {
	return f.Client.SetFS(ctx, f.fs.Name, s.name, s.value)
}

func (f *Filesystem) newPod(n scope.Name, image string) *workload.Pod {
	pod := f.Pod(n, nil)
	pod.Container().Image = image
	kube.Annotate(&pod.ObjectMeta, annotationImage, image)
	pod.Flag("mds-join-fs", f.fs.Name)
	if size := cacheSize(&f.fs.Spec.MetadataServer); size > 0 {
		// This is only a default, so the administrator's own setting overrides it.
		pod.Flag("default-mds-cache-memory-limit", strconv.FormatInt(size, 10))
	}
	return pod
}

// cacheSize is 0 if the spec has neither a memory limit nor a memory request.
func cacheSize(s *cephv1.MetadataServerSpec) int64 {
	if limit := s.Resources.Limits.Memory(); !limit.IsZero() {
		return int64(float64(limit.Value()) * cmp.Or(s.CacheMemoryLimitFactor, defaultLimitFactor))
	}
	request := s.Resources.Requests.Memory()
	return int64(float64(request.Value()) * cmp.Or(s.CacheMemoryRequestFactor, defaultRequestFactor))
}
