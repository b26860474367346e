//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

// installRooksClusterChart changes the chart's defaults only where the lab's nodes are too small, and by the values
// given.
func installRooksClusterChart(user userFolder, values string) {
	GinkgoHelper()
	const small = "{requests: {cpu: 10m}}"
	// A list in the values replaces the chart's whole list, so these are the chart's own lists with smaller requests.
	lists := strings.ReplaceAll(must("helm", "show", "values", rookFile("rook-ceph-cluster.tgz")), `cpu: "1000m"`,
		`cpu: "10m"`)
	must("helm", "install", "rook-ceph-cluster", rookFile("rook-ceph-cluster.tgz"), "-n", namespace, "-f",
		user.write("defaults.yaml", lists),
		"-f", user.write("lab.yaml", `{toolbox: {enabled: true},
			cephClusterSpec: {`+labConfig+`, resources: {mgr: `+small+`, prepareosd: `+small+`},
			storage: {useAllDevices: false, devices: [{name: /dev/loop311}, {name: /dev/loop321}, {name: /dev/loop331}]}}}`),
		"-f", user.write("more.yaml", values))
}

func awaitChartsResources() {
	GinkgoHelper()
	AwaitReady(theCluster())
	AwaitReady(&cephv1.CephBlockPool{ObjectMeta: named("ceph-blockpool")})
	AwaitReady(&cephv1.CephFilesystem{ObjectMeta: named("ceph-filesystem")})
	AwaitReady(&cephv1.CephFilesystemSubVolumeGroup{ObjectMeta: named("ceph-filesystem-csi")})
}

func rooksClusterChart() {
	BeforeAll(func() {
		SetDefaultEventuallyTimeout(8 * time.Minute)
		nameUpstreamImage(allNodes()...)
		startSnapshotController()
		monitoringCRDs()
		routes := PlaceholderCRD(schema.GroupVersion{Group: "gateway.networking.k8s.io", Version: "v1"}, "HTTPRoute")
		routes.Annotations = map[string]string{"api-approved.kubernetes.io": "unapproved, a stand-in"}
		Create(routes)
	})

	It("becomes Ready with its defaults, and no field is reported", func() {
		user := newUserFolder()
		must("helm", "install", "rookery", operatorChart, "-n", namespace, "--wait", "--set", "monitoring.enabled=true", "-f",
			user.write("operator.yaml", operatorValues))
		installRooksClusterChart(user, `{monitoring: {enabled: true, createPrometheusRules: true},
			cephBlockPoolsVolumeSnapshotClass: {enabled: true}, cephFileSystemVolumeSnapshotClass: {enabled: true},
			ingress: {dashboard: {host: {name: ceph.example.com}}},
			route: {dashboard: {host: {name: ceph.example.com}, parentRefs: [{name: gateway}]}}}`)
		awaitChartsResources()
		objects := &cephv1.CephObjectStore{ObjectMeta: named("ceph-objectstore")}
		AwaitReady(objects)
		Expect([]string{Condition(theCluster(), "FieldsIgnored")(), Condition(objects, "FieldsIgnored")()}).
			NotTo(ContainElement(HavePrefix("True")))
	})

	It("has a toolbox that reaches Ceph", func() {
		Eventually(inChartsToolbox("ceph status")).Should(ContainAll("3 osds: 3 up", "rgw: 1 daemon active"))
	})

	It("has an Ingress and a route that lead to the dashboard", func() {
		service := Read(&corev1.Service{ObjectMeta: named("rook-ceph-mgr-dashboard")})
		port := service.Spec.Ports[0]
		Expect(field("ingress/rook-ceph-dashboard", "..backend.service['name','port']", "-n", namespace)()).
			To(ContainAll(service.Name+" ", `"`+port.Name+`"`))
		Expect(field("httproute/rook-ceph-dashboard", "..backendRefs[0]['name','port']", "-n", namespace)()).
			To(Equal(fmt.Sprint(service.Name, " ", port.Port)))
		Eventually(inChartsToolbox(fmt.Sprintf("curl -fsSk https://%s.%s.svc:%d/", service.Name, namespace, port.Port))).
			Should(ContainSubstring("<title>Ceph"))
	})

	It("has classes that give volumes, snapshots and buckets", func() {
		for name, class := range map[string]string{"block": "ceph-block", "shared": "ceph-filesystem"} {
			newPVC(name, class, "")
			Eventually(field("pvc/"+name, ".status.phase")).Should(Equal("Bound"))
			takeSnapshot(name, class)
		}
		applyText("{apiVersion: objectbucket.io/v1alpha1, kind: ObjectBucketClaim, metadata: {name: bucket}, spec: " +
			"{storageClassName: ceph-bucket, generateBucketName: bucket}}")
		Eventually(field("obc/bucket", ".status.phase")).Should(Equal("Bound"))
	})

	Describe("under a real Prometheus", scraping)
}

func moveFromRooksChart() {
	var user userFolder
	var writer *volumeWriter
	var identity string
	var drivers []types.UID
	const facts = `ceph fsid; ceph osd dump -f json | jq -c '[.osds[].uuid]'; ceph auth ls -f json | jq -r ` +
		`'.auth_dump[] | select(.entity | test("csi")) | .entity + .key' | sha256sum`

	driverPods := func() (uids []types.UID) {
		for _, pod := range pods(client.MatchingLabels{}) {
			if strings.Contains(pod.Name, "nodeplugin") || strings.Contains(pod.Name, "ctrlplugin") {
				uids = append(uids, pod.UID)
			}
		}
		return uids
	}
	expectTakenOver := func() {
		GinkgoHelper()
		Eventually(func() int { rooks, _ := rooksDaemons(); return rooks }).Should(BeZero())
		awaitChartsResources()
		Expect(Exists(&appsv1.Deployment{ObjectMeta: named("rook-ceph-operator")})()).To(BeFalse())
	}
	expectNewVolumes := func(prefix string) {
		GinkgoHelper()
		newPVC(prefix+"-block", "ceph-block", "")
		newPVC(prefix+"-shared", "ceph-filesystem", "")
		fresh := startApp(prefix, prefix+"-block", prefix+"-shared")
		for _, path := range []string{"/" + prefix + "-block/data", "/" + prefix + "-shared/data"} {
			sum := fresh.put(path)
			Expect(fresh.sum(path)).To(Equal(sum))
		}
		fresh.stop()
	}
	AfterEach(func() {
		if !CurrentSpecReport().Failed() {
			writer.expectIntact()
			Eventually(inChartsToolbox(facts)).Should(Equal(identity))
			Expect(driverPods()).To(ConsistOf(drivers))
		}
	})
	BeforeAll(func() { user = newUserFolder() })

	It("is installed from Rook's three charts, with volumes mounted", func() {
		SetDefaultEventuallyTimeout(15 * time.Minute)
		SetDefaultEventuallyPollingInterval(2 * time.Second)
		lab("load", rookFile("image.tar"))
		nameUpstreamImage(allNodes()...)
		must("helm", "install", "rook-ceph", rookFile("rook-ceph.tgz"), "-n", namespace, "--wait", "-f",
			user.write("operator-values.yaml", "allowLoopDevices: true"+csiImages))
		const driver = "{imageSet: {name: rook-csi-operator-image-set-configmap}, nodePlugin: " + onlyOnVMs + "}"
		must("helm", "install", "ceph-csi-drivers", csiFile("ceph-csi-drivers.tgz"), "-n", namespace, "-f",
			rookFile("ceph-csi-drivers-values.yaml"),
			"-f", user.write("drivers.yaml", "{drivers: {rbd: "+driver+", cephfs: "+driver+"}}"))
		installRooksClusterChart(user, "{cephObjectStores: []}")
		startVM("4")
		Eventually(phaseOf("cephfilesystemsubvolumegroup", namespace, "ceph-filesystem-csi")).Should(Equal("Ready"))
		Eventually(phaseOf("cephcluster", namespace, "rook-ceph")).Should(Equal("Ready"))
		// Rook 1.20 removes the names that ceph-csi 3.12 reads from these Secrets, so Rook is stopped until the volumes are
		// mounted.
		scaleRook("0")
		Eventually(func() []corev1.Pod { return pods(client.MatchingLabels{"app": "rook-ceph-operator"}) }).Should(BeEmpty())
		for _, name := range []string{"rook-csi-cephfs-node", "rook-csi-cephfs-provisioner"} {
			secret := Read(&corev1.Secret{ObjectMeta: named(name)})
			secret.Data["adminID"], secret.Data["adminKey"] = secret.Data["userID"], secret.Data["userKey"]
			Expect(API.Update(ctx, secret)).To(Succeed())
		}
		writer = startVolumeWriter()
		scaleRook("1")
		var err error
		identity, err = inChartsToolbox(facts)()
		Expect(err).NotTo(HaveOccurred())
		drivers = driverPods()
		Expect(drivers).To(HaveLen(4))
	})

	It("moves to Rookery by an upgrade of the same release, as Helm and Flux make it", func() {
		Expect(must("bin/kubectl-rookery", "takeover", "check")).To(ContainAll("rook-ceph can be taken over"))
		crds := strings.Fields(must("kubectl", "get", "crds", "-oname"))
		user.follow("moving-from-rook.md", "With Helm or Flux")
		expectTakenOver()
		Expect(strings.Fields(must("kubectl", "get", "crds", "-oname"))).To(ContainElements(crds))
		expectNewVolumes("helm")
	})

	It("goes back by a rollback", func() {
		const rollback = "helm rollback rook-ceph -n rook-ceph"
		Expect(must("cat", "docs/moving-from-rook.md")).To(ContainSubstring(rollback))
		must("bash", "-c", rollback)
		Eventually(func() int { _, others := rooksDaemons(); return others }, 20*time.Minute).Should(BeZero())
		Eventually(phaseOf("cephcluster", namespace, "rook-ceph")).Should(Equal("Ready"))
	})

	It("moves to Rookery by helm template, a server-side apply and pruning, as Argo CD makes it", func() {
		user.follow("moving-from-rook.md", "With Argo CD")
		crds := strings.Fields(must("kubectl", "get", "crds", "-oname"))
		old := user.write("old.yaml", must("helm", "get", "manifest", "rook-ceph", "-n", namespace))
		wanted := user.write("new.yaml",
			must("helm", "template", "rook-ceph", operatorChart, "-n", namespace, "-f", string(user)+"/operator-values.yaml"))
		// The objects of the old manifest that the new manifest lacks, unless they are annotated to stay.
		const pruned = `$old[0] | .items |= map(select(.metadata.uid as $uid | all($new[0].items[]; .metadata.uid != $uid))
			| select(.metadata.annotations["argocd.argoproj.io/sync-options"] // "" | contains("Prune=false") | not))`
		must("kubectl", "-n", namespace, "apply", "--server-side", "--force-conflicts", "--field-manager=argocd-controller",
			"-f", wanted)
		Expect(must("bash", "-euo", "pipefail", "-c", `live() { kubectl -n rook-ceph get -f "$1" -ojson; }
			jq -n --slurpfile old <(live "$1") --slurpfile new <(live "$2") "$0" | kubectl delete -f -`, pruned, old, wanted)).
			To(ContainSubstring(`"rook-ceph-operator" deleted`))
		expectTakenOver()
		Expect(strings.Fields(must("kubectl", "get", "crds", "-oname"))).To(ContainElements(crds))
		expectNewVolumes("argo")
	})
}
