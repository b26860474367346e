//go:build e2e

package e2e

import (
	"context"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	mcs "github.com/rookery-io/rookery/internal/daemon/ceph/export/v1alpha1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/network"
	. "github.com/rookery-io/rookery/test/kit"
)

// osdAddresses lists the public and the cluster addresses of each OSD, without ports.
func osdAddresses() ([]string, error) {
	out, err := asAdmin(`ceph osd dump -f json | jq -r '.osds[] | [.public_addrs, .cluster_addrs] | ` +
		`map([.addrvec[] | select(.type == "v2").addr | sub(":[0-9]+$"; "")] | join("+")) | join(" ")'`)()
	return strings.Split(out, "\n"), err
}

func setNetwork(network string) {
	GinkgoHelper()
	text, err := yaml.YAMLToJSON([]byte(network))
	Expect(err).NotTo(HaveOccurred())
	must("kubectl", "-n", namespace, "patch", "cephcluster", "rook-ceph", "--type=json", "-p",
		`[{"op":"add","path":"/spec/network","value":`+string(text)+`}]`)
}

// expectAddresses waits until the cluster is healthy, and the addresses of all OSDs and all mons match.
func expectAddresses(osds, mons string) {
	GinkgoHelper()
	Eventually(osdAddresses).WithPolling(3 * time.Second).Should(HaveEach(MatchRegexp(osds)))
	Eventually(func() []string { return strings.Split(endpoints(), ",") }).Should(HaveEach(MatchRegexp("=" + mons)))
	expectHealthy(3)
	Expect(pods(client.MatchingLabels{"app": network.ProbeApp})).To(BeEmpty())
}

func installOn(network string) {
	GinkgoHelper()
	SetDefaultEventuallyTimeout(5 * time.Minute)
	apply(theCluster(), `spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, %s, network: %s,
		crashCollector: {disable: true}, storage: {useAllNodes: true, useAllDevices: true}}`, image, labConfig, network)
	for _, obj := range []cephv1.Resource{theCluster(), Create(journal()), Create(writerUser())} {
		AwaitReady(obj)
	}
	startWriters()
}

// expectChildrenServe starts a filesystem and a store, uses both from the pod network, and deletes them.
func expectChildrenServe(pool, mdsAddress string) {
	GinkgoHelper()
	fs := apply(files(), "spec: {metadataPool: %s, dataPools: [%[1]s], metadataServer: {activeCount: 1}}", pool)
	gateway := apply(store(), "spec: {metadataPool: %s, dataPool: %[1]s, gateway: {port: 8080}}", pool)
	user := apply(objectUser(namespace, "alice"), "spec: {store: first}")
	AwaitReady(fs)
	AwaitReady(user)
	startToolbox(namespace)
	Expect(toolbox(mounted("files", "") + "echo kept >x; sync x; cat x; rm x")).To(Equal("kept"))
	Expect(toolbox("ceph fs dump 2>/dev/null | grep up:active")).To(ContainSubstring(mdsAddress))
	Expect(s3(user, `s3.create_bucket(Bucket="net"); s3.put_object(Bucket="net", Key="k", Body=b"kept"); `+
		`print(get("net", "k")); s3.delete_object(Bucket="net", Key="k"); s3.delete_bucket(Bucket="net")`)).To(Equal("kept"))
	Eventually(try("curl -fsS -m 5 http://rook-ceph-mgr:9283/metrics")).Should(ContainSubstring("ceph_health_status"))
	must("kubectl", "-n", namespace, "delete", "pod", "toolbox", "--now")
	deleteAndWait(user, gateway, fs)
}

// exportServices stands in for an implementation of Multi-Cluster Services. It gives each exported Service a second
// address, to which the lab's DNS leads the exported name.
func exportServices(ctx context.Context) {
	for ; ctx.Err() == nil; time.Sleep(time.Second) {
		var exports mcs.ServiceExportList
		_ = API.List(ctx, &exports, client.InNamespace(namespace))
		for _, export := range exports.Items {
			if own := (&corev1.Service{}); API.Get(ctx, client.ObjectKeyFromObject(&export), own) == nil {
				_ = API.Create(ctx, &corev1.Service{ObjectMeta: named("global-" + own.Name), Spec: corev1.ServiceSpec{
					Selector: own.Spec.Selector, Ports: own.Spec.Ports, PublishNotReadyAddresses: true,
				}})
			}
		}
	}
}

func networkChanges() {
	const onPods, monServices = `^10\.78\.\S+ 10\.78\.`, `10\.79\.`
	stalled := Condition(theCluster(), "Stalled")
	expectRefused := func(network string, causes ...string) {
		GinkgoHelper()
		runs := daemonRuns()
		setNetwork(network)
		Eventually(stalled).Should(ContainAll(append(causes, "True NetworkCheckFailed")...))
		for uid, restarts := range runs {
			Expect(daemonRuns()).To(HaveKeyWithValue(uid, restarts))
		}
	}
	BeforeAll(func() { installOn("{}") })
	AfterEach(expectWrites)

	It("refuses an address range that a node lacks", func() {
		onNode("n1", "ip addr add 10.76.0.11/24 dev eth0")
		expectRefused("{provider: host, addressRanges: {cluster: [10.76.0.0/24]}}", "node n2", "10.76.0.0/24")
	})

	It("moves to the host network, with new mons", func() {
		setNetwork("{provider: host}")
		expectAddresses(`^10\.77\.0\.1\d 10\.77\.`, `10\.77\.0\.1`)
	})

	It("waits for Multus, and then for a route from the pod network to the public network", func() {
		setNetwork("{" + bothAttachments + "}")
		Eventually(Condition(theCluster(), "Ready")).Should(ContainAll("False NetworkMissing", "rook-ceph/public-net"))
		installMultus()
		Eventually(stalled).Should(ContainAll("True NetworkCheckFailed", "cannot reach the new public address"))
		routeToPublic()
	})

	It("moves to a public attachment, with new mons", func() {
		Eventually(stalled).Should(ContainAll("True NetworkCheckFailed", "cannot reach the new cluster address"))
		setNetwork("{provider: multus, selectors: {public: public-net}}")
		expectAddresses(`^10\.75\.\S+ 10\.75\.`, monServices)
	})

	It("adds a cluster attachment, once the running OSDs can reach it", func() {
		Patch(theCluster(), `{"spec":{"annotations":{"osd":{"k8s.v1.cni.cncf.io/networks":"cluster-net"}}}}`)
		expectHealthy(3)
		setNetwork("{" + bothAttachments + "}")
		expectAddresses(`^10\.75\.\S+ 10\.74\.`, monServices)
		expectChildrenServe(smallPool, "v2:10.75.")
	})

	It("moves back to the pod network, and binds to both IP families", func() {
		setNetwork("{dualStack: true}")
		expectAddresses(`^10\.78\.\S+\+\[fd78:\S+ 10\.78\.`, monServices)
		Patch(theCluster(), `{"spec":{"annotations":null}}`)
		setNetwork("{}")
		expectAddresses(onPods, monServices)
	})

	It("gives mons and OSDs the addresses of exported Services, and takes them back", func() {
		setNetwork("{multiClusterService: {enabled: true, clusterID: east}}")
		Eventually(Condition(theCluster(), "Ready")).Should(ContainAll("False NetworkMissing", "serviceexports"))
		Create(PlaceholderCRD(mcs.GroupVersion, "ServiceExport"))
		running, stop := context.WithCancel(ctx)
		DeferCleanup(stop)
		go exportServices(running)
		exported := func(app string) (addresses []string) {
			for _, pod := range pods(client.MatchingLabels{"app": app}) {
				global := &corev1.Service{ObjectMeta: named("global-" + app + "-" + pod.Labels["ceph_daemon_id"])}
				if Exists(global)() {
					addresses = append(addresses, Read(global).Spec.ClusterIP)
				}
			}
			return addresses
		}
		Eventually(func() []string { return exported("rook-ceph-mon") }).Should(HaveLen(3))
		expectAddresses(`^10\.79\.\S+ 10\.78\.`, monServices)
		Expect(strings.Split(endpoints(), ",")).To(HaveLen(3))
		Expect(endpoints()).To(ContainAll(exported("rook-ceph-mon")...))
		Expect(asAdmin("ceph osd dump")()).To(ContainAll(exported("rook-ceph-osd")...))
		expectWrites()

		setNetwork("{}")
		expectAddresses(onPods, monServices)
		Expect(must("kubectl", "-n", namespace, "get", "serviceexports", "-oname")).To(BeEmpty())
	})
}

func onlyIPv6() {
	AfterEach(expectWrites)

	It("runs every daemon on the pod network", func() {
		installOn("{ipFamily: IPv6}")
		expectAddresses(`^\[fd78:\S+ \[fd78:`, `\[fd79:`)
		expectChildrenServe(smallPool, "v2:[fd78:")
	})

	It("moves to the host network", func() {
		setNetwork("{ipFamily: IPv6, provider: host}")
		expectAddresses(`^\[fd77:\S+ \[fd77:`, `\[fd77:`)
	})
}
