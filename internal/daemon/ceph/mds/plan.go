package mds

import (
	"cmp"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

// annotationImage contains the image that a pod was built for. Admission may rewrite the image in the pod's spec.
const annotationImage = "rookery.io/image"

// state is what a reconcile observes of a filesystem and its metadata servers.
type state struct {
	name string
	spec *cephv1.MetadataServerSpec
	// image is the image that the servers should run.
	image string
	snap  *scope.Snapshot
	fsMap *ceph.FSMap
	// live is nil if the filesystem does not exist.
	live *ceph.Filesystem
}

// setting is an argument pair of `ceph fs set`.
type setting struct{ name, value string }

func fsAction(effect audit.Effect, reason, fs, format string, args ...any) audit.Action {
	return audit.New(effect, reason, "filesystem "+fs, format, args...)
}

// upgrading reports whether any server has another image. Nothing records an upgrade: it ends with the last old pod.
func (s *state) upgrading() bool {
	oldDeployment := func(d *appsv1.Deployment) bool { return d.Spec.Template.Spec.Containers[0].Image != s.image }
	oldPod := func(pod *corev1.Pod) bool {
		return cmp.Or(pod.Annotations[annotationImage], pod.Spec.Containers[0].Image) != s.image && s.snap.OnReadyNode(pod)
	}
	return slices.ContainsFunc(s.snap.Deployments, oldDeployment) || slices.ContainsFunc(s.snap.Pods, oldPod)
}

// wanted returns the number of ranks, and whether to use standby-replay. Servers of two versions must not be active or
// in standby-replay at the same time, so an upgrade needs one rank and no standby-replay.
func (s *state) wanted() (ranks int, standbyReplay bool) {
	if s.upgrading() {
		return 1, false
	}
	return int(s.spec.ActiveCount), s.spec.ActiveStandby
}

// planRanks sets the number of ranks and standby-replay.
func (s *state) planRanks() (p plan.Plan[setting]) {
	why := "to match spec.metadataServer"
	if (s.live == nil || s.upgrading()) && (s.spec.ActiveCount > 1 || s.spec.ActiveStandby) {
		p.Later = append(p.Later, fsAction(audit.Changes, "FilesystemChanged", s.name,
			"set the ranks and standby-replay of filesystem %s, %s", s.name, why))
	}
	if s.live == nil {
		return p
	}
	if s.upgrading() {
		why = "because its metadata servers are being upgraded"
	}
	set := func(name, value string) {
		p.Do(setting{name, value}, fsAction(audit.Changes, "FilesystemChanged", s.name,
			"set %s to %s on filesystem %s, %s", name, value, s.name, why))
	}
	ranks, standbyReplay := s.wanted()
	if s.live.Flags.StandbyReplay != standbyReplay {
		set("allow_standby_replay", strconv.FormatBool(standbyReplay))
	}
	if int(s.live.MaxMDS) != ranks {
		set("max_mds", strconv.Itoa(ranks))
	}
	if len(s.live.In) != ranks && s.live.IsAvailable() {
		p.Wait("ChangingRanks", "the filesystem is going from %d to %s", len(s.live.In), status.Count(ranks, "rank"))
		p.Poll()
	}
	return p
}

// restartsBlocked says why no server may get the new image yet, or returns "".
func (s *state) restartsBlocked() string {
	switch {
	case s.live == nil || !s.upgrading():
		return ""
	case s.live.Flags.StandbyReplay || s.live.Count(ceph.MDSStandbyReplay) > 0:
		return "standby-replay is being disabled for the upgrade"
	case s.live.MaxMDS > 1 || len(s.live.In) > 1:
		return "the filesystem is being reduced to one rank for the upgrade"
	default:
		return ""
	}
}

// imageFor returns a server's image. While restarts are blocked, a server that is down gets the image of the running
// servers, because it could take a rank next to them when it starts.
func (s *state) imageFor(n scope.Name) string {
	if s.fsMap.State(n.ID) != "" || s.restartsBlocked() == "" {
		return s.image
	}
	for _, d := range s.snap.Deployments {
		image := d.Spec.Template.Spec.Containers[0].Image
		if image != s.image && s.fsMap.State(d.Labels[scope.LabelDaemonID]) != "" {
			return image
		}
	}
	return s.image
}

// staysStopped reports whether a server's Deployment must have no replicas. If no old server is up, the ranks cannot be
// reduced, so the servers get the new image anyway: the old image may be broken. But an old server can come up at any
// time, so no server starts with the new image until no Deployment and no pod has the old image.
func (s *state) staysStopped(n scope.Name) bool {
	d := s.snap.DeploymentOf(n)
	running := s.fsMap.State(n.ID) != "" && d != nil && ptr.Deref(d.Spec.Replicas, 1) > 0
	return !running && s.restartsBlocked() != "" && s.imageFor(n) == s.image
}

// restartOrder puts the servers without a rank first, so that each rank moves only once.
func (s *state) restartOrder(names []scope.Name) []scope.Name {
	var standby, active []scope.Name
	for _, n := range names {
		switch s.fsMap.State(n.ID) {
		case "", ceph.MDSStandby, ceph.MDSStandbyReplay:
			standby = append(standby, n)
		default:
			active = append(active, n)
		}
	}
	return append(standby, active...)
}

// mayStop reports whether a surplus server may be stopped. The surplus ranks must be gone, and no other server may be
// stopping, because ok-to-stop would count that server as a standby.
func (s *state) mayStop(n scope.Name, okToStop plan.Objection[scope.Name]) bool {
	// A surplus server's old image would keep the other servers stopped. It is not needed if they can fill all ranks.
	if s.fsMap.State(n.ID) == "" && s.staysStopped(n) && len(s.live.In) <= 2*int(s.spec.ActiveCount) {
		return true
	}
	stopping := func(pod *corev1.Pod) bool {
		// Kubernetes deletes a pod some time after its Deployment.
		other := scope.NameFromLabels(pod.Labels)
		orphaned := other.Type == cephv1.ComponentMDS && s.snap.DeploymentOf(other) == nil
		return (pod.DeletionTimestamp != nil || orphaned) && s.snap.OnReadyNode(pod)
	}
	ranks, _ := s.wanted()
	return !slices.ContainsFunc(s.snap.Pods, stopping) && (s.live == nil || len(s.live.In) <= ranks) && okToStop(n) == ""
}

// Closing says how far a filesystem has been taken down.
type Closing int

// The states of a filesystem that is being taken down.
const (
	StillOpen Closing = iota
	// NeedsServers means that ranks must flush their journals, but Deployments are missing. Ensure creates them.
	NeedsServers
	// Closed means that no rank is left, and that none will start. Only such a filesystem may be destroyed.
	Closed
)

// planDown takes the filesystem down, and returns the state that applies once the plan has succeeded.
func (s *state) planDown(servers int) (p plan.Plan[setting], result Closing) {
	if s.live == nil {
		return p, Closed
	}
	result = Closed
	if len(s.live.In) > 0 {
		p.Wait("ClosingFilesystem", "waiting for the metadata servers to flush their journals and stop")
		p.Poll()
		if result = StillOpen; len(s.snap.Deployments) < servers {
			return p, NeedsServers
		}
	}
	if s.live.MaxMDS > 0 {
		p.Do(setting{"down", "true"}, fsAction(audit.Changes, "FilesystemChanged", s.name,
			"took filesystem %s down, because its CephFilesystem is being deleted", s.name))
	}
	return p, result
}

// hasOtherPools reports whether a filesystem uses a pool that is not among own, and so may have files there.
func hasOtherPools(fs *ceph.Filesystem, own []int64) bool {
	return slices.ContainsFunc(poolsOf(fs), func(id int64) bool { return !slices.Contains(own, id) })
}

func poolsOf(fs *ceph.Filesystem) []int64 { return append([]int64{fs.MetadataPool}, fs.DataPools...) }
