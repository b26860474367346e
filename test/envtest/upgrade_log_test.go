package envtest

import (
	"encoding/json"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

// loggedAction is an action in the operator's log.
type loggedAction struct{ Reason, Object, Message string }

// loggedActions lists the actions that the operator has logged for the site.
func (s site) loggedActions() (lines []loggedAction) {
	for text := range strings.Lines(op.Log()) {
		var line struct {
			Msg, Namespace string
			loggedAction
		}
		if json.Unmarshal([]byte(text), &line) == nil && line.Msg == "action" && line.Namespace == s.name {
			lines = append(lines, line.loggedAction)
		}
	}
	return lines
}

func beLine(reason, object string, parts ...string) OmegaMatcher {
	return And(HaveField("Reason", reason), HaveField("Object", object), HaveField("Message", ContainAll(parts...)))
}

func (s site) expectOneEventEach(actions []loggedAction) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		events := s.events()
		for _, l := range actions {
			var found []string
			g.Expect(events).To(ContainElement(l.Reason+": "+l.Message, &found))
			g.Expect(found).To(HaveLen(1))
		}
	}).Should(Succeed(), "each action in the log has one Event")
}

var _ = Describe("The log and the Events", func() {
	It("show each step of an upgrade exactly once, with its object and its cause", func() {
		// These versions have the same key type, so no key rotation follows the upgrade.
		const from, to = "example.invalid/ceph:19.2.6", image
		s, cluster := readySite(func(c *cephv1.ClusterSpec) { c.CephVersion.Image = from })
		before := len(s.loggedActions())

		s.fake().SetError("OSD_SCRUB_ERRORS")
		Patch(cluster, `{"spec":{"cephVersion":{"image":%q}}}`, to)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("UpgradeHeld"))
		TriggerReconcile(cluster)

		By("ending some reconciles before they reach the upgrade")
		record := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: "rook-ceph-mon-endpoints"}}
		Patch(record, `{"data":{"rookery-progress":"not JSON"}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("IdentityDamaged"))
		Patch(record, `{"data":{"rookery-progress":null}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("UpgradeHeld"))

		s.fake().SetUnsafe("12 PGs would become inactive", "1")
		s.fake().SetError("")
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("osd.1 is next", "12 PGs"))
		s.fake().SetUnsafe("11 PGs would become inactive", "1")
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("osd.1 is next", "11 PGs"))
		s.fake().SetUnsafe("")
		AwaitReady(cluster)
		TriggerReconcile(cluster)

		want := []OmegaMatcher{
			beLine("JobStarted", "Job rook-ceph-detect-version", "detect the Ceph version", to),
			beLine("VersionDetected", "image "+to, to, "contains Ceph 20.2.4"),
			beLine("UpgradeHeld", "mon", "the mons do not get the image", "OSD_SCRUB_ERRORS"),
		}
		for _, daemons := range [][]string{{"mon.a", "mon.b", "mon.c"}, {"mgr.a"}, {"osd.0", "osd.1", "osd.2"}} {
			daemonType, _, _ := strings.Cut(daemons[0], ".")
			want = append(want, beLine("UpgradeAdvanced", daemonType, "get the image "+to, "Ceph 20.2.4"))
			for _, name := range daemons {
				if name == "osd.1" {
					want = append(want, beLine("NotSafeToStop", name, "osd.1 is next", "12 PGs"))
				}
				want = append(want,
					beLine("DaemonRestarted", name, "restarting "+name, "because its image (now "+to+") changed"),
					beLine("DaemonUp", name, name+" is up again"))
			}
		}
		want = append(want,
			beLine("UpgradeAdvanced", "require-osd-release", "require-osd-release to tentacle"),
			beLine("UpgradeAdvanced", "children", "child resources get the image "+to),
			beLine("UpgradeFinished", "image "+to, "all daemons have the image "+to, "Ceph 20.2.4"))

		// Other steps of the reconcile may log actions of their own in between.
		reasons := []string{
			"JobStarted", "VersionDetected", "UpgradeHeld", "UpgradeAdvanced", "NotSafeToStop", "DaemonRestarted",
			"DaemonUp", "UpgradeFinished",
		}
		actions := slices.DeleteFunc(s.loggedActions()[before:],
			func(l loggedAction) bool { return !slices.Contains(reasons, l.Reason) })
		Expect(actions).To(HaveExactElements(want))
		s.expectOneEventEach(actions)
	})
})
