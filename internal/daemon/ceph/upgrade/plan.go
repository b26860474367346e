package upgrade

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

const needsAllMons = "Ceph moves to a new release only when every mon is in quorum"

// imagesByType decides the image of each daemon type. If the status has none, it is the newest that the type runs.
func imagesByType(
	st *cephv1.ClusterStatus, snap *scope.Snapshot, newCluster bool,
) map[cephv1.Component]cephv1.ImageVersion {
	images := map[cephv1.Component]cephv1.ImageVersion{}
	for _, daemonType := range scope.CoreTypes() {
		image, recorded := st.Images[daemonType]
		if !recorded {
			for _, d := range snap.DeploymentsOf(daemonType) {
				running := cephv1.ImageVersion{Image: imageOf(d), Version: d.Labels[workload.LabelVersion]}
				if versionOf(running).Compare(versionOf(image)) > 0 {
					image = running
				}
			}
		}
		// The version in an image changes when its tag moves, and st.Version is the most recently detected.
		if image.Image == "" || image.Image == st.Version.Image || newCluster {
			image = *st.Version
		}
		images[daemonType] = image
	}
	images[cephv1.ComponentChildren] = cmp.Or(st.Images[cephv1.ComponentChildren], images[cephv1.ComponentOSD])
	if images[cephv1.ComponentChildren].Image == st.Version.Image {
		images[cephv1.ComponentChildren] = *st.Version
	}
	return images
}

func imageOf(d *appsv1.Deployment) string { return d.Spec.Template.Spec.Containers[0].Image }

// versionOf is zero if the version is not known.
func versionOf(image cephv1.ImageVersion) ceph.Version {
	v, _ := ceph.ParseVersion(image.Version)
	return v
}

// operation is one write, or else a change to the status with the note that logs it.
type operation struct {
	requireOSDRelease string
	// raise updates the identity's record of the versions that have written the data.
	raise identity.Versions

	giveImageTo cephv1.Component
	// version replaces the version of the target image.
	version string
	note    audit.Action
}

// planner decides the next step of an upgrade. All operations are in one sequence.
type planner struct {
	plan.Plan[operation]
	c    scope.Cluster
	snap *scope.Snapshot
	view *View
	st   *cephv1.ClusterStatus
}

// decide fills in the plan, and reports whether the upgrade is complete once the plan has run.
func (p *planner) decide() (done bool) {
	images := p.c.Images
	p.Sequences = make([][]plan.Step[operation], 1)
	if p.view != nil && (p.view.Mons.Release < images.Version.Major || p.view.OSDs.Release != p.view.Mons.ReleaseName) {
		p.Later = []audit.Action{requireAction(fmt.Sprint("the release of Ceph ", images.Version.Major))}
	}
	for _, daemonType := range scope.CoreTypes() {
		if images.ByType[daemonType].Image != images.Target {
			p.giveImage(daemonType, "the "+noun(daemonType)+"s", p.whyNotStart(daemonType))
			return false
		}
		if behind := p.behind(daemonType); len(behind) > 0 {
			p.wait("Upgrading", "not yet running the image: %s", status.List(behind))
			return false
		}
	}
	if p.view == nil {
		RepeatWait(p.c.Object, &p.Report)
		return false
	}
	running := runningVersions(p.view)
	oldest, proceed := p.followTag(running)
	if !proceed || !p.requireRelease(running, oldest) || !p.upgradeChildren() {
		return false
	}
	if p.wasReported("") {
		p.Then(operation{note: audit.New(audit.Changes, "UpgradeFinished", "image "+images.Target,
			"all daemons have the image %s, with Ceph %s", images.Target, images.Version)}, audit.Action{})
	}
	return len(running) <= 1
}

// wait reports what the upgrade waits for.
func (p *planner) wait(reason, format string, args ...any) {
	p.Wait(reason, "%s%s", p.prefix(), fmt.Sprintf(format, args...))
}

func (p *planner) prefix() string { return messagePrefix(p.c.Images.Target) }

func messagePrefix(image string) string { return "upgrade to " + image + ": " }

// RepeatWait reports what an upgrade last waited for, if anything. Call it in a reconcile that cannot check the
// upgrade, so that the next reconcile neither logs a block again nor overlooks the end of the upgrade.
func RepeatWait(stored *cephv1.CephCluster, r *status.Report) {
	prefix := messagePrefix(cmp.Or(stored.Status.Version, &cephv1.ImageVersion{}).Image)
	if _, rest, found := strings.Cut(stored.Status.Message, prefix); found {
		text, _, _ := strings.Cut(rest, ". ")
		r.Wait("Upgrading", "%s%s", prefix, text)
	}
}

// wasReported reports whether the previous reconcile waited with a message that starts with text. It only keeps the
// log from repeating itself.
func (p *planner) wasReported(text string) bool {
	return strings.Contains(p.c.Object.Status.Message, p.prefix()+text)
}

// giveImage gives the target image to a daemon type, unless whyNot has a reason against that.
func (p *planner) giveImage(daemonType cephv1.Component, daemons, whyNot string) {
	images := p.c.Images
	p.Poll()
	if whyNot != "" {
		text := daemons + " do not get the image yet, because " + whyNot
		if p.wait("UpgradeHeld", "%s", text); !p.wasReported(text) {
			note := audit.New(audit.Refuses, "UpgradeHeld", string(daemonType), "%s%s", p.prefix(), text)
			p.Then(operation{note: note}, audit.Action{})
		}
		return
	}
	p.Then(operation{raise: identity.Versions{Newest: images.Version}}, audit.Action{})
	p.Then(operation{giveImageTo: daemonType, note: audit.New(audit.Changes, "UpgradeAdvanced", string(daemonType),
		"%s get the image %s, with Ceph %s", daemons, images.Target, images.Version)}, audit.Action{})
	p.wait("Upgrading", "%s are next to get the image", daemons)
}

// whyNotStart says why a daemon type may not get the target image yet.
func (p *planner) whyNotStart(daemonType cephv1.Component) string {
	images, isMon := p.c.Images, daemonType == cephv1.ComponentMon
	switch {
	case p.c.RolloutPaused():
		return "the annotation " + cephv1.AnnotationPauseRollout + " is set"
	case p.c.Spec.CephVersion.Image != images.Target:
		return "the spec now has another image"
	case p.view == nil && isMon && versionOf(images.ByType[daemonType]).Major == images.Version.Major:
		// The current image may be the reason why the mons do not run.
		return ""
	case p.view == nil:
		return "there is no quorum"
	case p.c.Spec.SkipUpgradeChecks:
		return ""
	case !isMon && p.view.Mons.Release < images.Version.Major:
		return needsAllMons
	default:
		return BlockingHealthErrors(p.view.Health)
	}
}

// behind lists the daemons of a type that have another image, or that have not come back while later types wait.
func (p *planner) behind(daemonType cephv1.Component) (names []string) {
	images := p.c.Images
	laterTypesWait := images.ByType[cephv1.ComponentOSD].Image != images.Target
	version := images.Version.String()
	if !laterTypesWait && workload.VersionsOf(p.snap, daemonType).Delete(version).Len() == 0 {
		return nil
	}
	for _, d := range p.snap.DeploymentsOf(daemonType) {
		unfinished := laterTypesWait && (imageOf(d) != images.Target || workload.Restarting(d))
		if d.Labels[workload.LabelVersion] != version || unfinished {
			names = append(names, scope.NameFromLabels(d.Labels).String())
		}
	}
	return names
}

// requireRelease sets require-osd-release, which shuts out OSDs of older releases, and reports whether the upgrade may
// continue. It waits for every daemon that runs a version before oldest.
func (p *planner) requireRelease(running []runningVersion, oldest ceph.Version) bool {
	release := p.view.Mons.ReleaseName
	if p.view.Mons.Release < p.c.Images.Version.Major {
		p.wait("Upgrading", needsAllMons)
		return false
	}
	if len(running) > 0 && running[0].version.Compare(oldest) < 0 {
		p.wait("Upgrading", "some daemons still run Ceph %s", running[0])
		p.Poll()
		return false
	}
	if p.view.OSDs.Release != release {
		// Ceph refuses the command unless an OSD is up.
		if len(p.view.Versions[string(cephv1.ComponentOSD)]) == 0 {
			p.Later = nil
			return true
		}
		if slices.ContainsFunc(p.snap.DeploymentsOf(cephv1.ComponentOSD), workload.Restarting) {
			p.wait("Upgrading", "require-osd-release is set once all OSDs are up again")
			return false
		}
		p.Then(operation{requireOSDRelease: release}, requireAction(release))
		p.Later = nil
	}
	p.Then(operation{raise: identity.Versions{Oldest: p.c.Images.Version}}, audit.Action{})
	return true
}

func requireAction(release string) audit.Action {
	return audit.New(audit.Changes, "UpgradeAdvanced", "require-osd-release",
		"set require-osd-release to %s, because all mons, mgrs and OSDs run that release", release)
}

var ofChildren = scope.GroupDeployments(func(d *appsv1.Deployment) bool { return d.Labels[scope.LabelChild] != "" })

// upgradeChildren gives the image to the child resources, which restart their own daemons. It reports whether all of
// those daemons have the image.
func (p *planner) upgradeChildren() bool {
	images := p.c.Images
	if images.ByType[cephv1.ComponentChildren].Image != images.Target {
		if p.st.Rollout == nil {
			p.giveImage(cephv1.ComponentChildren, "the daemons of child resources", "")
		} else {
			p.wait("Upgrading", "the daemons of child resources are next to get the image")
			p.Poll()
		}
		return false
	}
	// A pod of the old release can outlive the change of its Deployment, and could not read keys of the new type.
	keysWillChange := p.st.Cephx != nil && p.st.Cephx.Mgr.KeyType != images.Version.KeyType()
	var names []string
	for _, d := range ofChildren.In(p.snap)[true] {
		if d.Labels[workload.LabelVersion] != images.Version.String() || (keysWillChange && workload.Restarting(d)) {
			names = append(names, d.Name)
		}
	}
	if len(names) > 0 {
		p.wait("Upgrading", "not yet running the image: the Deployments %s; their resources say why", status.List(names))
	}
	return len(names) == 0
}

// BlockingHealthErrors names Ceph's health errors that block an upgrade, or returns "".
// It ignores the errors that the upgrade itself can fix.
func BlockingHealthErrors(health ceph.Health) string {
	var codes []string
	for _, code := range slices.Sorted(maps.Keys(health.Checks)) {
		fixedByUpgrade := strings.HasPrefix(code, "AUTH_INSECURE_") ||
			slices.Contains([]string{"DAEMON_OLD_VERSION", "MGR_DOWN", "MGR_MODULE_ERROR"}, code)
		if check := health.Checks[code]; check.Severity == "HEALTH_ERR" && !check.Muted && !fixedByUpgrade {
			codes = append(codes, code)
		}
	}
	if len(codes) == 0 {
		return ""
	}
	return "Ceph reports the error " + status.List(codes) + "; fix it, or mute it with `ceph health mute`"
}

// runningVersion is a version of Ceph, with the number of daemons of each type that run it.
type runningVersion struct {
	version ceph.Version
	counts  map[cephv1.Component]int
}

func (v runningVersion) String() string {
	var daemons []string
	for _, daemonType := range scope.CoreTypes() {
		if v.counts[daemonType] > 0 {
			daemons = append(daemons, status.Count(v.counts[daemonType], noun(daemonType)))
		}
	}
	return fmt.Sprintf("%s (%s)", v.version, strings.Join(daemons, ", "))
}

func noun(daemonType cephv1.Component) string {
	if daemonType == cephv1.ComponentOSD {
		return "OSD"
	}
	return string(daemonType)
}

// runningVersions lists the versions that the mons, mgrs and OSDs run, oldest first. All builds of a version count
// as that version.
func runningVersions(view *View) (running []runningVersion) {
	compare := func(v runningVersion, wanted ceph.Version) int { return v.version.Compare(wanted) }
	for _, daemonType := range scope.CoreTypes() {
		counts := view.Versions[string(daemonType)]
		for _, text := range slices.Sorted(maps.Keys(counts)) {
			version, err := ceph.ParseVersion(text)
			if err != nil {
				continue
			}
			i, found := slices.BinarySearchFunc(running, version, compare)
			if !found {
				running = slices.Insert(running, i, runningVersion{version, map[cephv1.Component]int{}})
			}
			running[i].counts[daemonType] += counts[text]
		}
	}
	return running
}

// followTag handles daemons that all have the target image, but run another version than was detected in that image.
// This happens when nodes pull a tag before and after the tag moves, and no restart would fix it.
// It returns the oldest version that the upgrade need not wait for, and whether the upgrade may continue.
func (p *planner) followTag(running []runningVersion) (oldest ceph.Version, proceed bool) {
	image, detected := p.c.Images.Target, p.c.Images.Version
	if len(running) == 0 {
		return detected, true
	}
	oldest, newest := running[0].version, running[len(running)-1].version
	p.Then(operation{raise: identity.Versions{Newest: newest}}, audit.Action{})
	switch {
	case len(running) == 1 && newest.Compare(detected) == 0, !p.allRunTheirTemplate():
	case len(running) > 1:
		names := make([]string, len(running))
		for i, v := range running {
			names[i] = v.String()
		}
		p.Degrade("ImageTagMoved", "the tag of the image %s has moved, and its daemons run Ceph %s; set "+
			"spec.cephVersion.image to a tag or digest that contains only %s or a later version",
			image, strings.Join(names, " and "), newest)
		return oldest, oldest.Major == detected.Major && newest.Major == detected.Major
	default:
		p.Then(operation{version: newest.String(), note: audit.New(audit.Changes, "VersionDetected", "image "+image,
			"the daemons with the image %s now run Ceph %s, not %s", image, newest, detected)}, audit.Action{})
		p.Poll()
		return newest, false
	}
	// If the mons run a newer release, require-osd-release would shut out the OSDs of the detected release.
	return detected, newest.Major <= detected.Major
}

// allRunTheirTemplate reports whether every daemon is up with the pod template that the operator gives it.
// Ceph remembers the last version of a mon that is down, which says nothing about that mon's current image.
func (p *planner) allRunTheirTemplate() bool {
	for _, daemonType := range scope.CoreTypes() {
		for _, d := range p.snap.DeploymentsOf(daemonType) {
			if workload.DoNotReconcile(d) || workload.Restarting(d) || !p.snap.Serving(scope.NameFromLabels(d.Labels)) {
				return false
			}
		}
	}
	return p.st.Rollout == nil
}
