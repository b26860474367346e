// Package upgrade lets a new image through to the mons, the mgrs, the OSDs and the daemons of child resources in turn.
//
// The status records how far it has come. A pass builds pods from the stored record only,
// so no daemon is ever ahead of it, wherever the operator is stopped.
package upgrade

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// View is what Ceph says, as far as it bears on an upgrade.
type View struct {
	Client   *ceph.Client
	Health   ceph.Health
	Mons     *ceph.MonMap
	OSDs     *ceph.OSDMap
	Versions map[string]map[string]int
}

// Observe adds the image that each tier gets in this pass. Where the status has none, that is what the tier runs.
func Observe(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, id *identity.Identity, st *cephv1.ClusterStatus) (scope.Images, error) {
	images := c.Images
	images.ByType = map[cephv1.Component]cephv1.ImageVersion{}
	for _, tier := range scope.CoreTypes() {
		reached, recorded := st.Images[tier]
		if !recorded {
			for _, d := range snap.DeploymentsOf(tier) {
				running := cephv1.ImageVersion{Image: d.Spec.Template.Spec.Containers[0].Image, Version: d.Labels[workload.LabelVersion]}
				if versionOf(running).Compare(versionOf(reached)) > 0 {
					reached = running
				}
			}
		}
		// The version in an image changes when its tag moves, and st.Version has the latest finding.
		if reached.Image == "" || reached.Image == st.Version.Image || id.New {
			reached = *st.Version
		}
		images.ByType[tier] = reached
	}
	images.ByType[cephv1.ComponentChildren] = cmp.Or(st.Images[cephv1.ComponentChildren], images.ByType[cephv1.ComponentOSD])
	if images.ByType[cephv1.ComponentChildren].Image == st.Version.Image {
		images.ByType[cephv1.ComponentChildren] = *st.Version
	}
	st.Images = maps.Clone(images.ByType)
	return images, id.Raise(ctx, k, identity.Versions{Newest: versionOf(images.ByType[cephv1.ComponentMon])})
}

// versionOf is zero if the version is not known.
func versionOf(image cephv1.ImageVersion) ceph.Version {
	v, _ := ceph.ParseVersion(image.Version)
	return v
}

// Advance lets the image through to the next tier, once those before it run it. The view is nil without a quorum.
// It reports whether all tiers do, with one version of Ceph.
func Advance(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, id *identity.Identity, view *View, st *cephv1.ClusterStatus, r *status.Report) (done bool) {
	for _, tier := range scope.CoreTypes() {
		if c.Images.ByType[tier].Image != c.Images.Target {
			if why := objection(c, tier, view); why != "" {
				r.Wait("UpgradeHeld", "the %ss do not get the image %s yet, as %s", tier, c.Images.Target, why)
			} else if !r.Failed(id.Raise(ctx, k, identity.Versions{Newest: c.Images.Version})) {
				st.Images[tier] = *st.Version
				audit.Note(ctx, "UpgradeAdvanced", "", "the %ss get the image %s, with Ceph %s", tier, c.Images.Target, c.Images.Version)
				r.Wait("Upgrading", "the %ss are next to get the image %s", tier, c.Images.Target)
			}
			r.Poll()
			return false
		}
		if behind := behind(c, snap, tier); len(behind) > 0 {
			r.Wait("Upgrading", "not yet running the image %s: %s", c.Images.Target, status.List(behind))
			return false
		}
	}
	if view == nil {
		return false
	}
	running := runningVersions(view)
	oldest, proceed := followTag(ctx, k, c, snap, id, running, st, r)
	return proceed && finish(ctx, k, c, snap, id, view, oldest, r) && children(ctx, k, c, snap, st, r) && len(running) <= 1
}

// children lets the image through to the child resources, which restart their own daemons, and reports whether all run it.
func children(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, st *cephv1.ClusterStatus, r *status.Report) bool {
	if c.Images.ByType[cephv1.ComponentChildren].Image != c.Images.Target {
		if st.Rollout == nil {
			st.Images[cephv1.ComponentChildren] = *st.Version
			audit.Note(ctx, "UpgradeAdvanced", "", "the daemons of child resources get the image %s, with Ceph %s", c.Images.Target, c.Images.Version)
		}
		r.Wait("Upgrading", "the daemons of child resources are next to get the image %s", c.Images.Target)
		r.Poll()
		return false
	}
	var names []string
	for i := range snap.Deployments {
		d := &snap.Deployments[i]
		// A pod of the old release may outlast the change of its Deployment.
		unsettled := st.Cephx != nil && st.Cephx.Mgr.KeyType != c.Images.Version.KeyType() && workload.Restarting(d)
		if d.Labels[scope.LabelChild] != "" && (d.Labels[workload.LabelVersion] != c.Images.Version.String() || unsettled) {
			names = append(names, d.Name)
		}
	}
	if len(names) > 0 {
		r.Wait("Upgrading", "not yet running the image %s: the Deployments %s; their resources say why", c.Images.Target, status.List(names))
	}
	return len(names) == 0
}

// behind lists a tier's daemons that have another image, or that have not come back while later tiers wait.
func behind(c scope.Cluster, snap *scope.Snapshot, tier cephv1.Component) (names []string) {
	upgrading := c.Images.ByType[cephv1.ComponentOSD].Image != c.Images.Target
	for _, d := range snap.DeploymentsOf(tier) {
		if d.Labels[workload.LabelVersion] != c.Images.Version.String() || (upgrading && (d.Spec.Template.Spec.Containers[0].Image != c.Images.Target || workload.Restarting(d))) {
			names = append(names, scope.Name{Type: tier, ID: d.Labels[scope.LabelDaemonID]}.String())
		}
	}
	return names
}

func objection(c scope.Cluster, tier cephv1.Component, view *View) string {
	switch {
	case cephv1.IsSet(c.Object, cephv1.AnnotationPauseRollout):
		return "the annotation " + cephv1.AnnotationPauseRollout + " is set"
	case c.Spec.CephVersion.Image != c.Images.Target:
		return "the spec has moved on to another"
	case view == nil && tier == cephv1.ComponentMon && versionOf(c.Images.ByType[tier]).Major == c.Images.Version.Major:
		// The image may be what keeps the mons from running.
		return ""
	case view == nil:
		return "there is no quorum"
	case c.Spec.SkipUpgradeChecks:
		return ""
	case tier != cephv1.ComponentMon && view.Mons.Release < c.Images.Version.Major:
		return "Ceph moves to a new release only with every mon in the quorum"
	default:
		return HealthObjection(view.Health)
	}
}

// HealthObjection names the errors that must be mended before an upgrade goes on, or is "".
// Those that the upgrade itself mends must not strand it.
func HealthObjection(health ceph.Health) string {
	var codes []string
	for _, code := range slices.Sorted(maps.Keys(health.Checks)) {
		mended := strings.HasPrefix(code, "AUTH_INSECURE_") || slices.Contains([]string{"DAEMON_OLD_VERSION", "MGR_DOWN", "MGR_MODULE_ERROR"}, code)
		if check := health.Checks[code]; check.Severity == "HEALTH_ERR" && !check.Muted && !mended {
			codes = append(codes, code)
		}
	}
	if len(codes) == 0 {
		return ""
	}
	return "Ceph reports the error " + status.List(codes) + "; mend it, or mute it with `ceph health mute`"
}

// finish shuts out older OSDs once none runs, and reports whether the upgrade is over.
// It waits for the daemons that run a version before oldest.
func finish(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, id *identity.Identity, view *View, oldest ceph.Version, r *status.Report) bool {
	if view.Mons.Release < c.Images.Version.Major {
		r.Wait("Upgrading", "Ceph moves to a new release only with every mon in the quorum")
		return false
	}
	for _, tier := range scope.CoreTypes() {
		for _, text := range slices.Sorted(maps.Keys(view.Versions[string(tier)])) {
			if v, err := ceph.ParseVersion(text); err == nil && v.Compare(oldest) < 0 {
				r.Wait("Upgrading", "some %ss still run Ceph %s", tier, v)
				r.Poll()
				return false
			}
		}
	}
	// Ceph wants an OSD to be up for this.
	if view.OSDs.Release != view.Mons.ReleaseName && len(view.Versions[string(cephv1.ComponentOSD)]) > 0 {
		if slices.ContainsFunc(snap.DeploymentsOf(cephv1.ComponentOSD), workload.Restarting) {
			r.Wait("Upgrading", "require-osd-release is set once the OSDs are back")
			return false
		}
		if r.Failed(view.Client.RequireOSDRelease(ctx, view.Mons.ReleaseName)) {
			return false
		}
		view.OSDs.Release = view.Mons.ReleaseName
		audit.Note(ctx, "UpgradeFinished", "", "%s", "all daemons run Ceph "+c.Images.Version.String()+"; set require-osd-release to "+view.Mons.ReleaseName)
	}
	return view.OSDs.Release != view.Mons.ReleaseName || !r.Failed(id.Raise(ctx, k, identity.Versions{Oldest: c.Images.Version}))
}
