//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/release"
	. "github.com/rookery-io/rookery/test/kit"
)

// rookery runs the plugin as kubectl finds it.
func rookery(stdin string, args ...string) (string, error) {
	bin, _ := filepath.Abs("bin")
	return run(strings.NewReader(stdin), "env",
		append([]string{"PATH=" + bin + ":" + os.Getenv("PATH"), "kubectl"}, args...)...)
}

func thePlugin() {
	BeforeAll(func() {
		must("make", "deploy")
		must("kubectl", "-n", operatorHome, "rollout", "status", deployment)
	})

	It("binds a PVC after make deploy and the one step that adds the drivers", bindAfterOneStep)

	It("runs ceph, rbd and rados with no toolbox, and passes input and exit codes on", func() {
		Expect(rookery("", "rookery", "-n", namespace, "ceph", "-s")).To(ContainAll("3 osds: 3 up"))
		Expect(rookery("", "rookery", "-o", "json", "ceph", "osd", "pool", "ls")).To(ContainAll(`"journal"`))
		Expect(rookery("two words; $HOME", "rookery", "rbd", "import", "--no-progress", "-", "journal/a b")).To(BeEmpty())
		Expect(rookery("", "rookery", "rbd", "export", "--no-progress", "journal/a b", "-")).To(Equal("two words; $HOME"))
		Expect(rookery("", "rookery", "rados", "-p", "absent", "ls")).Error().
			To(MatchError(ContainAll("exit status 1", "No such file")))
		Expect(pods(client.MatchingLabels{"app": "rookery-tools"})).To(BeEmpty())
		Expect(rookery("", "__complete", "rookery", "osd", "remove", "")).To(HavePrefix("0\n1\n2\n"))
	})

	It("plans what then happens, and shows it", func() {
		added := addDisk("n2", 2)
		Annotate(theCluster(), cephv1.AnnotationRescanDevices, "1")
		Eventually(func() map[string]string { return Outcomes(theCluster()) }).Should(HaveKey("n2 " + added))
		manifest := fmt.Sprintf(`---
{apiVersion: ceph.rook.io/v1, kind: CephCluster, metadata: {namespace: %s, name: %[1]s},
  spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/%[1]s, %[3]s,
 storage: {useAllNodes: true, deviceFilter: "^loop3.[12]$"}, annotations: {mon: {planned: "yes"}}}}`,
			namespace, image, labConfig)
		runs := daemonRuns()
		plan, err := rookery(manifest, "rookery", "plan", "-f", "-")
		AddReportEntry("plan", plan)
		Expect(plan, err).To(And(MatchRegexp(`(?s)format +n2 `+added+
			` .*restart 1 +mon.a .*restart 2 +mon.b .*restart 3 +mon.c `), ContainAll("1 disk formatted, 3 daemons restarted")))
		Expect(run(strings.NewReader(manifest), "kubectl", "apply", "-f", "-")).To(ContainAll("configured"))
		Eventually(func() (string, error) { return rookery("", "rookery", "status") }).
			Should(ContainAll("Rollout:", "restarting mon."))
		expectHealthy(4)
		restarted := 0
		for uid := range runs {
			if _, still := daemonRuns()[uid]; !still {
				restarted++
			}
		}
		Expect(restarted).To(Equal(3))
		Expect(rookery(manifest, "rookery", "plan", "-f", "-")).
			To(Equal("0 disks formatted, 0 daemons restarted, 0 deleted, 0 changes that move data, 0 refused, 0 unknown."))
		status, err := rookery("", "rookery", "status")
		AddReportEntry("status", status)
		Expect(status, err).To(ContainAll("is Ready", "4 OSDs, 4 up, 4 in", "GiB used"))
	})

	It("replaces an OSD on its own disk", func() {
		const uuid = "ceph osd dump -f json | jq -r '.osds[] | select(.osd == 3 and .up == 1) | .uuid'"
		before, err := asAdmin(uuid)()
		Expect(before, err).NotTo(BeEmpty())
		Expect(rookery("osd.3\n", "rookery", "osd", "replace", "3")).To(ContainSubstring(before))
		Eventually(asAdmin(uuid)).WithPolling(3 * time.Second).ShouldNot(BeElementOf("", before))
		expectHealthy(4)
		expectWrites()
	})

	It("gives privilege only to the pods that touch disks, and an API token to none", func() {
		for _, pod := range pods(client.MatchingLabels{"rook_cluster": namespace}) {
			Expect(ptr.Deref(pod.Spec.Containers[0].SecurityContext.Privileged, false)).
				To(Equal(strings.HasPrefix(pod.Labels["app"], "rook-ceph-osd")), pod.Name)
			Expect(pod.Spec.Volumes).To(HaveEach(HaveField("Projected", BeNil())), pod.Name)
		}
		Expect(must("kubectl", "-n", operatorHome, "exec", deployment, "--", "/manager", "--version")).
			To(Equal("rookery " + release.Version))
	})
}

func otherInstalls() {
	BeforeAll(func() {
		Expect(API.Delete(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})).To(Succeed())
	})

	// The commands run outside the checkout, which is $0.
	DescribeTable("brings a cluster up in a new namespace, with no RBAC from its user", func(disk int, script string) {
		Eventually(Exists(theCluster())).Should(BeFalse())
		must("make", "undeploy")
		must("bash", "-euc", `cd "$1"; `+script, must("pwd"), GinkgoT().TempDir())
		for _, node := range allNodes() {
			addDisk(node, disk)
		}
		cluster := smallCluster(fmt.Sprint("way-", disk), disk)
		AwaitReady(cluster)
		AwaitReady(apply(&cephv1.CephBlockPool{ObjectMeta: metav1.ObjectMeta{Namespace: cluster.Namespace, Name: "pool"}},
			"spec: %s", smallPool))
		Expect(rookery("kept", "rookery", "-n", cluster.Namespace, "rados", "-p", "pool", "put", "x", "-")).To(BeEmpty())
		Expect(rookery("", "rookery", "-n", cluster.Namespace, "rados", "-p", "pool", "get", "x", "-")).To(Equal("kept"))
		Expect(API.Delete(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: cluster.Namespace}})).To(Succeed())
		Eventually(Exists(cluster)).Should(BeFalse())
	},
		Entry("make deploy", 4, `make -C "$0" deploy`),
		Entry("dist/install.yaml", 5,
			`make -C "$0" build-installer; cp "$0/dist/install.yaml" .; kubectl apply -f install.yaml`),
		Entry("kubectl apply -k on a git URL", 6,
			`git clone -q --bare "$0" rookery.git; kubectl apply -k "file://$PWD/rookery.git//config/default"`),
	)
}
