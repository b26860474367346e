package mds

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// An MDS needs about twice its cache's size at times.
	defaultLimitFactor   = 0.5
	defaultRequestFactor = 0.8
)

// shape is how a filesystem's daemons are arranged.
type shape struct {
	ranks         int32
	standbyReplay bool
}

// plan gives the shape to set, and what restarts wait for. Daemons of two versions must not hold or follow ranks together,
// so while any runs another image, there is one rank and no standby-replay. Nothing of that is recorded: it ends with the old pods.
func plan(spec *cephv1.MetadataServerSpec, live *ceph.Filesystem, upgrading bool) (want shape, hold string) {
	if !upgrading {
		return shape{spec.ActiveCount, spec.ActiveStandby}, ""
	}
	switch {
	case live == nil:
	case live.Flags.StandbyReplay || live.Count(ceph.MDSStandbyReplay) > 0:
		hold = "standby-replay is being switched off for the upgrade"
	case live.MaxMDS > 1 || len(live.In) > 1:
		hold = "the filesystem is going down to one rank for the upgrade"
	}
	return shape{ranks: 1}, hold
}

func (f *Filesystem) upgrading() bool {
	old := func(pod *corev1.PodSpec) bool { return pod.Containers[0].Image != f.Builder.Image.Image }
	return slices.ContainsFunc(f.Snapshot.Deployments, func(d appsv1.Deployment) bool { return old(&d.Spec.Template.Spec) }) ||
		// Admission may rewrite a pod's image, so a pod is known by the image that it was made for.
		slices.ContainsFunc(f.Snapshot.Pods, func(pod corev1.Pod) bool {
			return cmp.Or(pod.Annotations[annotationImage], pod.Spec.Containers[0].Image) != f.Builder.Image.Image && f.Snapshot.OnReadyNode(&pod)
		})
}

const annotationImage = "rookery.io/image"

func (f *Filesystem) ensureDaemons(ctx context.Context, m *ceph.FSMap, live *ceph.Filesystem, r *status.Report) {
	want, hold := plan(&f.fs.Spec.MetadataServer, live, f.upgrading())
	if live != nil {
		f.Usable = live.Serves()
		f.reshape(ctx, live, want, r)
	}

	var standing, active []workload.Daemon
	for _, n := range f.Names {
		state, image := m.State(n.ID), f.Builder.Image.Image
		if state == "" && hold != "" {
			// With the new image it could take a rank beside servers of the old release.
			image = cmp.Or(f.oldImageInUse(m), image)
		}
		d := f.Daemon(n, f.newPod(n, image))
		if d.InCeph = workload.StateOf(state != ""); state == "" || state == ceph.MDSStandby || state == ceph.MDSStandbyReplay {
			standing = append(standing, d)
		} else {
			active = append(active, d)
		}
	}
	// Standbys go first, so that each rank moves once.
	f.Run(ctx, append(standing, active...), hold, r)

	stopping := slices.ContainsFunc(f.Snapshot.Pods, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil && f.Snapshot.OnReadyNode(&pod) })
	f.Retire(ctx, child.Leaving{MayStop: func(n scope.Name) bool {
		if stopping || (live != nil && len(live.In) > int(want.ranks)) {
			return false
		}
		why, err := f.Client.MDSObjection(ctx, n.ID)
		stopping = !r.Failed(err) && why == ""
		return stopping
	}}, r)
}

func (f *Filesystem) reshape(ctx context.Context, live *ceph.Filesystem, want shape, r *status.Report) {
	set := func(name, value string) {
		if !r.Failed(f.Client.SetFS(ctx, live.Name, name, value)) {
			audit.Note(ctx, "FilesystemChanged", "", "set %s to %s", name, value)
		}
	}
	if live.Flags.StandbyReplay != want.standbyReplay {
		set("allow_standby_replay", strconv.FormatBool(want.standbyReplay))
	}
	if live.MaxMDS != want.ranks {
		set("max_mds", fmt.Sprint(want.ranks))
	}
	if len(live.In) != int(want.ranks) && f.Usable {
		r.Wait("ChangingRanks", "going from %d to %s", len(live.In), status.Count(int(want.ranks), "rank"))
		r.Poll()
	}
}

// oldImageInUse is the earlier image of a server that Ceph counts as running; "" if there is no such server.
func (f *Filesystem) oldImageInUse(m *ceph.FSMap) string {
	for i := range f.Snapshot.Deployments {
		d := &f.Snapshot.Deployments[i]
		if image := d.Spec.Template.Spec.Containers[0].Image; image != f.Builder.Image.Image && m.State(d.Labels[scope.LabelDaemonID]) != "" {
			return image
		}
	}
	return ""
}

func (f *Filesystem) newPod(n scope.Name, image string) *workload.Pod {
	pod := f.Pod(n, nil)
	pod.Container().Image = image
	kube.Annotate(&pod.ObjectMeta, annotationImage, image)
	pod.Flag("mds-join-fs", f.fs.Name)
	if size := cacheSize(&f.fs.Spec.MetadataServer); size > 0 {
		// As a default, it yields to the administrator's own setting.
		pod.Flag("default-mds-cache-memory-limit", strconv.FormatInt(size, 10))
	}
	return pod
}

// cacheSize is 0 if the spec says nothing of memory.
func cacheSize(s *cephv1.MetadataServerSpec) int64 {
	if limit := s.Resources.Limits.Memory(); !limit.IsZero() {
		return int64(float64(limit.Value()) * cmp.Or(s.CacheMemoryLimitFactor, defaultLimitFactor))
	}
	return int64(float64(s.Resources.Requests.Memory().Value()) * cmp.Or(s.CacheMemoryRequestFactor, defaultRequestFactor))
}
