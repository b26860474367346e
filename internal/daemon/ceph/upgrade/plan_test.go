package upgrade

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
)

var (
	older = cephv1.ImageVersion{Image: "ceph:19", Version: "19.2.6-0"}
	newer = cephv1.ImageVersion{Image: "ceph:20", Version: "20.2.4-0"}
	types = append(scope.CoreTypes(), cephv1.ComponentChildren)
)

// model is a cluster with one daemon of each type, which is being upgraded from older to newer.
type model struct {
	// given counts the types that status.images gives the new image, deployed those whose Deployment has it, and
	// running those that run it.
	given, deployed, running                     int
	required, noQuorum, unhealthy, paused, skips bool
	message                                      string
}

func imageAt(index, upgraded int) cephv1.ImageVersion {
	if index < upgraded {
		return newer
	}
	return older
}

func (m *model) observe() *planner {
	obj := &cephv1.CephCluster{}
	obj.Annotations = map[string]string{cephv1.AnnotationPauseRollout: strconv.FormatBool(m.paused)}
	obj.Spec.CephVersion.Image, obj.Spec.SkipUpgradeChecks, obj.Status.Message = newer.Image, m.skips, m.message
	obj.Status.Version, obj.Status.Images = new(newer), map[cephv1.Component]cephv1.ImageVersion{}
	release := versionOf(imageAt(0, m.running)).Major
	view := &View{
		Mons: &ceph.MonMap{Release: release, ReleaseName: strconv.Itoa(release)},
		OSDs: &ceph.OSDMap{Release: map[bool]string{false: "19", true: "20"}[m.required]},
	}
	view.Versions = map[string]map[string]int{}
	if m.unhealthy {
		view.Health.Checks = map[string]ceph.HealthCheck{"PG_DAMAGED": {Severity: "HEALTH_ERR"}}
	}
	var snap scope.Snapshot
	for i, daemonType := range types {
		obj.Status.Images[daemonType] = imageAt(i, m.given)
		view.Versions[string(daemonType)] = map[string]int{imageAt(i, m.running).Version: 1}
		d, image := appsv1.Deployment{}, imageAt(i, m.deployed)
		d.Labels = map[string]string{scope.LabelDaemonType: string(daemonType), workload.LabelVersion: image.Version}
		d.Spec.Template.Spec.Containers = []corev1.Container{{Image: image.Image}}
		if daemonType == cephv1.ComponentChildren {
			d.Labels[scope.LabelChild] = "rgw"
		}
		if i >= m.running && i < m.deployed {
			d.Annotations = map[string]string{workload.AnnotationRestarting: "true"}
		}
		snap.Deployments = append(snap.Deployments, &d)
	}
	p := &planner{snap: scope.NewSnapshot(snap), view: view, st: &obj.Status}
	images := scope.Images{Target: newer.Image, Version: versionOf(newer), ByType: imagesByType(p.st, p.snap, false)}
	if p.c = scope.NewCluster(obj, scope.Operator{}).With("", images); m.noQuorum {
		p.view = nil
	}
	return p
}

func TestImagesComeFromTheDeploymentsIfTheStatusIsLost(t *testing.T) {
	p := (&model{given: 1, deployed: 1}).observe()
	recorded := maps.Clone(p.st.Images)
	p.st.Images = nil
	NewWithT(t).Expect(imagesByType(p.st, p.snap, false)).To(Equal(recorded))
	NewWithT(t).Expect(imagesByType(p.st, p.snap, true)).To(HaveEach(newer), "a new cluster has nothing to upgrade")
}

func TestNextStep(t *testing.T) {
	const held = "upgrade to ceph:20: the mons do not get the image yet, because there is no quorum"
	for name, c := range map[string]struct {
		model model
		want  string
	}{
		"mons first":          {model{}, "UpgradeAdvanced mon"},
		"health error":        {model{unhealthy: true}, "UpgradeHeld mon"},
		"checks skipped":      {model{unhealthy: true, skips: true}, "UpgradeAdvanced mon"},
		"paused":              {model{paused: true, skips: true}, "UpgradeHeld mon"},
		"no quorum":           {model{noQuorum: true, skips: true}, "UpgradeHeld mon"},
		"block is not new":    {model{noQuorum: true, message: held}, ""},
		"mon not restarted":   {model{given: 1}, ""},
		"mon not back":        {model{given: 1, deployed: 1, skips: true}, ""},
		"mgrs second":         {model{given: 1, deployed: 1, running: 1}, "UpgradeAdvanced mgr"},
		"an old OSD runs":     {model{given: 3, deployed: 3, running: 2}, ""},
		"release required":    {model{given: 3, deployed: 3, running: 3}, "require 20, UpgradeAdvanced children"},
		"child not restarted": {model{given: 4, deployed: 3, running: 3, required: true, message: held}, ""},
		"finished": {
			model{given: 4, deployed: 4, running: 4, required: true, message: held}, "UpgradeFinished image ceph:20, done",
		},
		"no upgrade": {model{given: 4, deployed: 4, running: 4, required: true}, "done"},
	} {
		p := c.model.observe()
		done := p.decide()
		var got []string
		for _, step := range p.Sequences[0] {
			if op := step.Op; op.requireOSDRelease != "" {
				got = append(got, "require "+op.requireOSDRelease)
			} else if op.note.Reason != "" {
				got = append(got, op.note.Reason+" "+op.note.Subject)
			}
		}
		if done {
			got = append(got, "done")
		}
		NewWithT(t).Expect(strings.Join(got, ", ")).To(Equal(c.want), name)
	}
}

// The quorum and the health come and go, and the operator stops after any step.
func TestUpgradesKeepTheirOrderAndFinish(t *testing.T) {
	for seed := range uint64(60) {
		random, m, newest, done := rand.New(rand.NewPCG(seed, 0)), &model{}, 19, false
		for round := range 60 {
			fault := func(odds int) bool { return round < 45 && random.IntN(odds) == 0 }
			m.noQuorum, m.unhealthy, m.paused, m.skips = fault(5), fault(5), fault(9), fault(3)
			if !fault(2) {
				m.running, m.deployed = m.deployed, m.given
			}
			p := m.observe()
			done = p.decide()
			for _, step := range p.Sequences[0] {
				if fault(4) {
					break
				}
				newest, m.required = max(newest, step.Op.raise.Newest.Major), m.required || step.Op.requireOSDRelease != ""
				next := slices.Index(types, step.Op.giveImageTo)
				m.given = max(m.given, next+1)
				switch {
				case next > m.running:
					t.Fatalf("seed %d: %s got the image before the earlier types ran it", seed, types[next])
				case m.given > 0 && newest < 20:
					t.Fatalf("seed %d: the identity does not record the new version, so a downgrade would be accepted", seed)
				case (m.required && m.running < 3) || (step.Op.raise.Oldest.Major == 20 && !m.required):
					t.Fatalf("seed %d: the old release was shut out too early: %+v", seed, m)
				}
			}
		}
		NewWithT(t).Expect(done && m.required && m.running == len(types)).To(BeTrue(), "seed %d: %+v", seed, m)
	}
}

func TestAnOutageDoesNotHideTheEndOfAnUpgrade(t *testing.T) {
	const waiting = "upgrade to ceph:20: not yet running the image: rgw.a"
	m := model{given: 4, deployed: 4, running: 4, required: true, noQuorum: true}
	p := m.observe()
	p.decide()
	NewWithT(t).Expect(p.Findings).To(BeEmpty(), "no upgrade is in progress")

	m.message = "not up yet: osd.1. " + waiting + ". removing osd.2"
	p = m.observe()
	p.decide()
	NewWithT(t).Expect(p.Findings).To(HaveExactElements(HaveField("Message", waiting)))
}
