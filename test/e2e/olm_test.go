//go:build e2e

package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/internal/release"
	. "github.com/rookery-io/rookery/test/kit"
)

const operatorHome = "rookery-system"

// OLM is not part of the repository, and comes in the folder that $OLM names.
func olmFile(name string) string { return filepath.Join(os.Getenv("OLM"), name) }

// background runs a program until the specs of its container have ended.
func background(name string, args ...string) {
	GinkgoHelper()
	log, err := os.Create(filepath.Join("dist", filepath.Base(name)+".log"))
	Expect(err).NotTo(HaveOccurred())
	life, stop := context.WithCancel(ctx)
	cmd := exec.CommandContext(life, name, args...)
	cmd.Stdout, cmd.Stderr = log, log
	Expect(cmd.Start()).To(Succeed())
	DeferCleanup(func() { stop(); _ = cmd.Wait() })
}

// loadImage puts an image with some files on the nodes, and returns its name with a digest.
func loadImage(name, dir string, files ...string) string {
	GinkgoHelper()
	layer, archive := filepath.Join(GinkgoT().TempDir(), "layer.tar"), filepath.Join(GinkgoT().TempDir(), "image.tar")
	must("tar", append([]string{"-C", dir, "-hcf", layer, "--transform", `s,^\(opm\|cpb\)$,bin/\1,`}, files...)...)
	lab("pack", name, `{"Env":["PATH=/bin"],"User":"1001"}`, archive, layer)
	lab("load", archive)
	// OLM pulls a bundle that has only a tag, whatever the node has.
	pinned, _, _ := strings.Cut(name, ":")
	pinned += "@" + onNode("n1", "ctr -n k8s.io images ls name=="+name+" | grep -o 'sha256:[0-9a-f]*'")
	for _, node := range allNodes() {
		onNode(node, "ctr -n k8s.io images tag --force "+name+" "+pinned)
	}
	return pinned
}

func smallCluster(ns string, disk int) *cephv1.CephCluster {
	GinkgoHelper()
	apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: ns}}, "spec: {}")
	return apply(&cephv1.CephCluster{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: ns}},
		`spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/%s, %s,
		storage: {useAllNodes: true, deviceFilter: "^loop3.%d$"}}`, image, ns, labConfig, disk)
}

func allowLoopDevices() {
	GinkgoHelper()
	apply(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: operatorHome, Name: operator.SettingsConfigMap}},
		`data: {ROOK_CEPH_ALLOW_LOOP_DEVICES: "true"}`)
}

func underOLM() {
	const versions = "-ojsonpath={range .items[*]}{.metadata.name} {.status.phase};{end}"
	inHome := func(args ...string) func() (string, error) {
		return func() (string, error) { return run(nil, "kubectl", append([]string{"-n", operatorHome}, args...)...) }
	}
	first, second := "rookery.v"+release.Version, "rookery.v9.0.0"

	BeforeAll(func() {
		work := GinkgoT().TempDir()
		must("kubectl", "apply", "--server-side", "-f", olmFile("crds"))
		must("kubectl", "create", "namespace", "olm")
		must("kubectl", "create", "namespace", operatorHome)
		allowLoopDevices()
		loadImage("lab.local/opm:1", "bin", "opm")
		// OLM runs /bin/cp in this image.
		libraries := strings.Fields(must("sh", "-c", "ldd /bin/cp | grep -o '/[^ ]*'"))
		loadImage("lab.local/cpb:1", olmFile(""), append(libraries, "/bin/cp", "cpb")...)
		must("hack/catalog.sh", "./bundle", loadImage("lab.local/bundle:1", "bundle", "manifests", "metadata"),
			work+"/catalog")
		for _, node := range allNodes() {
			onNode(node, "ctr -n k8s.io images tag "+os.Getenv("IMG")+" lab.local/rookery:next")
		}
		must("env", "IMG=lab.local/rookery:next", "REPLACES="+release.Version, "hack/bundle.sh", "9.0.0", work)
		must("hack/catalog.sh", work+"/bundle", loadImage("lab.local/bundle:2", work+"/bundle", "manifests", "metadata"),
			work+"/catalog")
		background("bin/opm", "serve", work+"/catalog", "--termination-log", work+"/end", "--pprof-addr=")
		background(olmFile("olm"), "--namespace", "olm", "--writeStatusName=", "--writePackageServerStatusName=")
		// Both OLM programs serve their health on the same fixed port, so the second runs in a node's network.
		background("nsenter", "--net=/run/netns/rookery-e2e-n1", olmFile("catalog"), "--kubeconfig", os.Getenv("KUBECONFIG"),
			"--namespace", "olm", "--writeStatusName=",
			"--opmImage", "lab.local/opm:1", "--util-image", "lab.local/cpb:1")
	})

	approve := func(csv string) {
		GinkgoHelper()
		var plan string
		Eventually(func() (_ string, err error) {
			plan, err = inHome("get", "installplans", `-ojsonpath={.items[?(@.spec.clusterServiceVersionNames[0]=="`+csv+
				`")].metadata.name}`)()
			return plan, err
		}).ShouldNot(BeEmpty())
		Eventually(inHome("patch", "installplan", plan, "--type=merge", "-p", `{"spec":{"approved":true}}`)).
			Should(ContainSubstring("patched"))
		Eventually(inHome("get", "csv", versions)).WithPolling(2 * time.Second).Should(Equal(csv + " Succeeded;"))
	}

	It("installs from the catalog, with OLM's certificate, and brings Ceph up", func() {
		Expect(run(strings.NewReader(`---
{apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, metadata: {name: rookery},
  spec: {sourceType: grpc, address: "10.77.0.1:50051"}}
---
{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: rookery}, spec: {}}
---
{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: rookery},
 spec: {name: rookery, channel: alpha, source: rookery, sourceNamespace: rookery-system, installPlanApproval: Manual,
   startingCSV: `+first+`}}`),
			"kubectl", "-n", operatorHome, "apply", "-f", "-")).To(ContainSubstring("created"))
		approve(first)
		Eventually(func() error {
			return API.Create(ctx, &cephv1.CephBlockPool{ObjectMeta: named("empty")}, client.DryRunAll)
		}).Should(MatchError(ContainAll("webhook", "denied")))
		Expect(inHome("get", "secrets", "-oname")()).NotTo(ContainSubstring(operator.CertificateSecret))
		AwaitReady(smallCluster(namespace, 1))
		AwaitReady(Create(journal()))
		AwaitReady(Create(writerUser()))
		startWriters()
	})

	It("binds a PVC after the one step that adds the drivers", bindAfterOneStep)

	It("upgrades to the next bundle, and restarts no daemon", func() {
		runs := daemonRuns()
		approve(second)
		Expect(inHome("get", deployment, "-ojsonpath={..image}")()).To(Equal("lab.local/rookery:next"))
		AwaitReady(apply(&cephv1.CephClient{ObjectMeta: named("later")}, "spec: {caps: {mon: allow r}}"))
		Consistently(daemonRuns, 15*time.Second).Should(Equal(runs))
		expectWrites()
	})

	It("follows the OperatorGroup's target namespaces", func() {
		must("kubectl", "-n", operatorHome, "patch", "operatorgroup", "rookery", "--type=merge", "-p",
			`{"spec":{"targetNamespaces":["rook-ceph"]}}`)
		Eventually(inHome("logs", deployment)).Should(ContainSubstring(`"namespaces":"rook-ceph"`))
		Eventually(inHome("get", "pods", "-l", "app.kubernetes.io/name=rookery", "-oname")).ShouldNot(ContainSubstring("\n"))
		AwaitReady(apply(&cephv1.CephClient{ObjectMeta: named("inside")}, "spec: {caps: {mon: allow r}}"))
		outside := apply(&cephv1.CephClient{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "outside"}},
			"spec: {caps: {mon: allow r}}")
		Consistently(func() []string { return Read(outside).Finalizers }, 3*time.Second).Should(BeEmpty())
	})

	It("leaves Ceph running when it is uninstalled", func() {
		runs := daemonRuns()
		must("kubectl", "-n", operatorHome, "delete", "subscription,csv,operatorgroup,catalogsource", "--all")
		Eventually(inHome("get", "pods", "-l", "app.kubernetes.io/name=rookery", "-oname")).Should(BeEmpty())
		Eventually(inHome("get", "validatingwebhookconfigurations", "-oname")).Should(BeEmpty())
		Expect(daemonRuns()).To(Equal(runs))
		expectWrites()
	})
}
