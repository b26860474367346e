package rollout

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
)

// member is a daemon with its observed state.
type member struct {
	workload.Daemon
	// live is nil if the daemon has no Deployment yet.
	live *appsv1.Deployment
	// tier is the daemon's index in Group.Tiers.
	tier int

	// outdated is true if the pod template differs, so that applying the Deployment restarts the daemon.
	outdated bool
	// up is true if the pod is ready and Ceph reports the daemon as up. down is true if neither is the case.
	// Both are false while the pod and Ceph disagree, or while Ceph cannot be asked about a running pod.
	up, down bool
	// restarting is true if the operator has stopped the daemon while it was up, and has not seen it up since.
	restarting bool
	// awaitingImage is true until the daemon's type gets the spec's image. Waiting avoids a second restart.
	awaitingImage bool
	// skipped is true if the administrator has forbidden a restart, or if the daemon could not start again.
	skipped bool
}

// untouchable reports whether the Deployment must not be written at all.
func (m *member) untouchable() bool {
	return m.live != nil && (m.live.DeletionTimestamp != nil || workload.DoNotReconcile(m.live))
}

func (m *member) isStillRestarting() bool { return m.restarting && !m.up }

// isApplied reports whether the Deployment is known to need no write.
func (m *member) isApplied() bool { return m.Desired == m.live }

// hasNewTemplate reports whether the desired template differs from the template that the operator last applied.
func (m *member) hasNewTemplate() bool {
	const hash = workload.AnnotationTemplate
	return m.live != nil && (workload.HasRookTemplate(m.live) || m.live.Annotations[hash] != m.Desired.Annotations[hash] ||
		m.replacesKeyFetcher())
}

// replacesKeyFetcher reports whether the operator's image is replaced in the pod, which the hash does not show.
func (m *member) replacesKeyFetcher() bool {
	return workload.KeyFetcherImage(m.live) != workload.KeyFetcherImage(m.Desired)
}

// diskKeyMayBeStale reports whether the daemon is an OSD in Rook's pod. Rook rotates an OSD's key without writing it
// to the disk, and Rook's pod fetches the key at each start. Rookery's pod reads the key from the disk. Nothing
// reliably records a rotation, so all of Rook's OSDs are treated alike.
func (m *member) diskKeyMayBeStale() bool {
	return m.Type == cephv1.ComponentOSD && workload.HasRookTemplate(m.live)
}

// step is what a reconcile does to a daemon.
type step int

const (
	// leave writes nothing.
	leave step = iota
	// keep applies a Deployment that is missing or up to date, which restarts nothing.
	keep
	// replace applies a new template to a daemon that is already down. This is how a faulty template is fixed.
	replace
	// restart applies a new template to a running daemon, if the gate agrees.
	restart
	// await is for the daemon that is next to restart, while it is neither up nor down. No later daemon goes first.
	await
)

// nextSteps takes the daemons in rollout order, and picks up to limit daemons of one failure domain to restart.
// It picks none while a daemon of the same or an earlier tier has not come back, so a faulty template stops the
// rollout at the first failure. A failure in a later tier blocks nothing, because the fix may be a new image, which
// must reach the earlier tiers first.
func nextSteps(members []*member, limit int) []step {
	steps := make([]step, len(members))
	busyTier := math.MaxInt
	for _, m := range members {
		if m.isStillRestarting() {
			busyTier = min(busyTier, m.tier)
		}
	}
	var first *member
	for i, m := range members {
		switch {
		case !m.outdated:
			steps[i] = keep
		case m.skipped:
		case m.down:
			steps[i] = replace
		case m.awaitingImage || m.tier >= busyTier:
		case first == nil && !m.up:
			steps[i], first, limit = await, m, 0
		case first == nil:
			steps[i], first = restart, m
			limit--
		case limit > 0 && m.up && m.tier == first.tier && m.FailureDomain != "" && m.FailureDomain == first.FailureDomain:
			steps[i] = restart
			limit--
		}
	}
	return steps
}

// With more running OSDs than this, asking each of them takes longer than it saves.
const maxFlushedOSDs = 32

// osdsToFlush lists the OSDs that should report to the mgr now, because an OSD is restarting or is next to restart.
func osdsToFlush(members, next []*member) (ids []int) {
	busy := false
	for _, m := range members {
		if m.Type != cephv1.ComponentOSD {
			continue
		}
		busy = busy || m.restarting || slices.Contains(next, m)
		if id, err := strconv.Atoi(m.ID); m.up && err == nil {
			ids = append(ids, id)
		}
		if len(ids) > maxFlushedOSDs {
			return nil
		}
	}
	if !busy {
		return nil
	}
	return ids
}

// remainingBatches lists the batches of a whole rollout, assuming that Ceph always agrees and every daemon comes back.
// It marks the members as up to date.
func remainingBatches(members []*member, parallelOSDs int) (batches [][]*member) {
	for _, m := range members {
		m.restarting, m.up = false, !m.down
	}
	for limit := 1; ; {
		var batch []*member
		for i, step := range nextSteps(members, limit) {
			if m := members[i]; step == restart || step == replace {
				m.outdated, batch = false, append(batch, m)
				if step == restart && m.Type == cephv1.ComponentOSD {
					limit = parallelOSDs
				}
			}
		}
		if len(batch) == 0 {
			return batches
		}
		batches = append(batches, batch)
	}
}

func names(members []*member) []string {
	list := make([]string, len(members))
	for i, m := range members {
		list[i] = m.String()
	}
	return list
}

func (m *member) restartAction() audit.Action {
	why := cause(m.live, m.Desired)
	return audit.New(audit.Restarts, "DaemonRestarted", m.String(), "restarting %s, because %s", m, why)
}

func (m *member) upAction() audit.Action {
	return audit.New(audit.Changes, "DaemonUp", m.String(), "%s is up again after its restart", m)
}

// cause names what differs between the pod templates of two Deployments.
func cause(live, desired *appsv1.Deployment) string {
	if workload.HasRookTemplate(live) {
		return "it is taken over from Rook"
	}
	same := equality.Semantic.DeepEqual
	sameEnv := func(name string) bool { return workload.EnvOf(live, name) == workload.EnvOf(desired, name) }
	have, want := &live.Spec.Template, &desired.Spec.Template
	// `kubectl rollout restart` adds this annotation, and the operator leaves it in place.
	annotations := maps.Clone(have.Annotations)
	delete(annotations, "kubectl.kubernetes.io/restartedAt")
	wantedAnnotations := maps.Clone(want.Annotations)
	sameAttachments := annotations[workload.AnnotationNetworks] == wantedAnnotations[workload.AnnotationNetworks]
	delete(annotations, workload.AnnotationNetworks)
	delete(wantedAnnotations, workload.AnnotationNetworks)
	// A daemon that restarts for any other reason gets the newest scripts too.
	otherChanges := live.Annotations[workload.AnnotationTemplate] != desired.Annotations[workload.AnnotationTemplate]

	var changed []string
	check := func(part string, unchanged bool) {
		if !unchanged {
			changed = append(changed, part)
		}
	}
	check("image (now "+container(desired).Image+")", container(live).Image == container(desired).Image)
	check("key", sameEnv(workload.EnvKeyHash))
	check("KMS settings", workload.KeyRequest(&have.Spec) == workload.KeyRequest(&want.Spec))
	check("init container's image", otherChanges || workload.KeyFetcherImage(live) == workload.KeyFetcherImage(desired))
	check("annotations", same(annotations, wantedAnnotations))
	check("labels", same(have.Labels, want.Labels))
	check("resources", same(container(live).Resources, container(desired).Resources))
	check("network", have.Spec.HostNetwork == want.Spec.HostNetwork && sameEnv("CEPH_ARGS") && sameAttachments &&
		sameEnv(workload.EnvExportedName))
	check("PVC size", sameEnv(workload.EnvVolumeSizes))
	check("scripts", otherChanges || workload.Revision(live) == workload.Revision(desired))
	check("probes", same(container(live).LivenessProbe, container(desired).LivenessProbe) &&
		same(container(live).StartupProbe, container(desired).StartupProbe))
	check("priority class", have.Spec.PriorityClassName == want.Spec.PriorityClassName)
	check("node", same(have.Spec.NodeSelector, want.Spec.NodeSelector))
	check("placement", same(have.Spec.Affinity, want.Spec.Affinity) &&
		same(have.Spec.Tolerations, want.Spec.Tolerations) &&
		same(have.Spec.TopologySpreadConstraints, want.Spec.TopologySpreadConstraints))
	return "its " + cmp.Or(strings.Join(changed, ", "), "pod template") + " changed"
}

func container(d *appsv1.Deployment) *corev1.Container { return &d.Spec.Template.Spec.Containers[0] }
