//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube"
	. "github.com/rookery-io/rookery/test/kit"
)

const edge = "edge"

func inEdge(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: edge, Name: name} }

func edgeCluster() *edgefsv1.Cluster { return &edgefsv1.Cluster{ObjectMeta: inEdge("edge")} }

// linkDisk creates the link that udev would create, and sets whether the disk rotates.
func linkDisk(node string, disk int, rotates bool) {
	GinkgoHelper()
	device := loop(node, disk)
	onNode(node, fmt.Sprintf("mkdir -p /dev/disk/by-id; ln -sf %s /dev/disk/by-id/ata-LAB_%s_%d; echo %d "+
		">/sys/block/%s/queue/rotational",
		device, node, disk, map[bool]int{true: 1}[rotates], path.Base(device)))
}

// stampOf is what the simulated EdgeFS wrote when it found a disk or a file empty.
func stampOf(node, file string) string {
	GinkgoHelper()
	return onNode(node, "dd if="+file+" bs=512 count=1 iflag=nocache status=none | head -c 34 | tr -d '\\0'")
}

// targetsOf lists a namespace's targets by node.
func targetsOf(ns string) map[string]corev1.Pod {
	var list corev1.PodList
	Expect(API.List(ctx, &list, client.InNamespace(ns), client.MatchingLabels{"app": "rook-edgefs-target"})).To(Succeed())
	found := map[string]corev1.Pod{}
	for _, pod := range list.Items {
		found[pod.Spec.NodeName] = pod
	}
	return found
}

func labelled(ns string) string {
	return must("kubectl", "get", "nodes", "-l", ns+"=cluster", "-ojsonpath={.items[*].metadata.name}")
}

// fetch sends an HTTP request to a Service from a node. It is for Eventually.
func fetch(ns, service string, port int, at string) func() (string, error) {
	return func() (string, error) {
		ip := Read(&corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: service}}).Spec.ClusterIP
		return run(nil, "hack/lab/lab", "node", "1", "curl", "--noproxy", "*", "-fsS", "-m", "3",
			fmt.Sprintf("http://%s:%d/%s", ip, port, at))
	}
}

// awaitRollout waits until the Cluster is Ready, and expects no two targets to be down at once meanwhile.
func awaitRollout(cluster *edgefsv1.Cluster, members int) {
	GinkgoHelper()
	Eventually(func() string {
		ready := 0
		for _, pod := range targetsOf(edge) {
			if kube.PodReady(&pod) {
				ready++
			}
		}
		Expect(ready).To(BeNumerically(">=", members-1))
		return Condition(cluster, "Ready")()
	}, "6m").Should(HavePrefix("True"))
}

func edgefsLife() {
	cluster := edgeCluster()
	images := func() (all []string) {
		for _, pod := range targetsOf(edge) {
			all = append(all, pod.Spec.Containers[0].Image)
		}
		return all
	}

	It("brings a cluster up without Ceph's CRDs, with a second daemon where the disks need one", func() {
		must("sh", "-c", "kubectl get crd -oname | grep -v edgefs | xargs kubectl delete")
		Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: edge}})
		addDisk("n1", 2)
		addDisk("n2", 2)
		for _, disk := range []struct {
			node   string
			number int
		}{{"n1", 1}, {"n1", 2}, {"n2", 1}, {"n3", 1}} {
			linkDisk(disk.node, disk.number, true)
		}
		apply(cluster, `spec: {edgefsImageName: "lab.local/edgefs:1", dataDirHostPath: /var/lib/edgefs, sysRepCount: 2,
			maxContainerCapacity: 13Gi,
  useHostLocalTime: true, storage: {useAllDevices: true, nodes: [{name: n1}, {name: n2}]}}`)
		AwaitReady(cluster)
		Expect(cluster.Status.State).To(Equal(edgefsv1.StateCreated))
		Expect(labelled(edge)).To(Equal("n1 n2"))
		Expect([]string{stampOf("n1", loop("n1", 1)), stampOf("n1", loop("n1", 2)), stampOf("n2", loop("n2", 1))}).
			To(HaveEach(HavePrefix("standin:")))
		Expect(stampOf("n2", loop("n2", 2))).To(BeEmpty(), "it has no link")
		Expect(targetsOf(edge)).
			To(HaveEach(HaveField("Status.ContainerStatuses", And(HaveLen(4), HaveEach(HaveField("RestartCount", BeZero()))))))
		Eventually(fetch(edge, "rook-edgefs-restapi", 8080, "")).Should(Equal("mgmt"))
		Eventually(fetch(edge, "rook-edgefs-ui", 3000, "")).Should(BeEmpty())
		out, _ := run(nil, "kubectl", "-n", edge, "auth", "can-i", "get", "configmaps", "--as",
			"system:serviceaccount:edge:rook-edgefs-cluster")
		Expect(out).To(Equal("no"))
	})

	It("runs each kind of service, which the manager finds by its grpc port", func() {
		Create(&corev1.Secret{ObjectMeta: inEdge("keys"), StringData: map[string]string{
			"sslkey": "k", "sslcert": "c", "username": "u", "password": "p",
		}})
		services := []struct {
			obj  edgefsv1.Service
			spec string
			port int
		}{
			{&edgefsv1.NFS{}, `{instances: 2}`, 2049},
			{&edgefsv1.SMB{}, `{instances: 1, ads: {domainName: dev.local, dcName: dc, serverName: edge, userSecret: keys, ` +
				`nameservers: 10.77.0.1}}`, 445},
			{&edgefsv1.S3{}, `{instances: 1, sslCertificateRef: keys}`, 9982},
			{&edgefsv1.S3X{}, `{instances: 1, port: 4500, sslCertificateRef: keys}`, 4500},
			{&edgefsv1.SWIFT{}, `{instances: 1, serviceType: NodePort}`, 443},
			{&edgefsv1.ISCSI{}, `{targetParams: {maxQueueCmd: 8}}`, 3260},
			{&edgefsv1.ISGW{}, `{direction: send+receive, remoteURL: "ccow://10.77.0.1:14000", dynamicFetchAddr: ` +
				`"0.0.0.0:49678"}`, 49678},
		}
		for _, s := range services {
			s.obj.SetNamespace(edge)
			s.obj.SetName("one")
			apply(s.obj, "spec: %s", s.spec)
		}
		for _, s := range services {
			kind := strings.ToLower(kube.KindOf(s.obj))
			AwaitReady(s.obj)
			Eventually(fetch(edge, "rook-edgefs-"+kind+"-one", s.port, "")).Should(Equal(kind + " one"))
			Eventually(fetch(edge, "rook-edgefs-mgr", 6789, "rook-edgefs-"+kind+"-one")).Should(Equal(kind + " one"))
		}
		for _, s := range services[1:] {
			Expect(API.Delete(ctx, s.obj)).To(Succeed())
		}
		Eventually(Exists(&corev1.Service{ObjectMeta: inEdge("rook-edgefs-isgw-one")})).Should(BeFalse())
	})

	It("adds a node, and restarts no other target", func() {
		before := targetsOf(edge)
		Patch(cluster, `{"spec":{"storage":{"nodes":[{"name":"n3"},{"name":"n2"},{"name":"n1"}]}}}`)
		AwaitReady(cluster)
		Expect(targetsOf(edge)).To(And(HaveLen(3), HaveKeyWithValue("n1", HaveField("UID", before["n1"].UID)),
			HaveKeyWithValue("n2", HaveField("UID", before["n2"].UID))))
		Expect(stampOf("n3", loop("n3", 1))).To(HavePrefix("standin:"))
	})

	It("stops at a bad image, is Stalled after two minutes for each replica, and replaces the broken pod when that is "+
		"corrected", func() {
		Patch(cluster, `{"spec":{"edgefsImageName":"lab.local/edgefs:broken"}}`)
		began := time.Now()
		Eventually(Condition(cluster, "Stalled"), "7m").
			Should(ContainAll("True RolloutStalled", "rook-edgefs-target-2 on node", "broken on purpose"))
		Expect(time.Since(began)).To(BeNumerically("~", 6*time.Minute, 20*time.Second))
		Expect(cluster.Status.State).To(Equal(edgefsv1.StateError))
		Expect(images()).To(ConsistOf("lab.local/edgefs:1", "lab.local/edgefs:1", "lab.local/edgefs:broken"))
		Expect(fetch(edge, "rook-edgefs-nfs-one", 2049, "")()).To(Equal("nfs one"))

		Patch(cluster, `{"spec":{"edgefsImageName":"lab.local/edgefs:2"}}`)
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("1 of 3 pods"))
		must("kubectl", "-n", "rookery-system", "delete", "pod", "--all")
		awaitRollout(cluster, 3)
		Expect(images()).To(HaveEach("lab.local/edgefs:2"))
		Eventually(func() string {
			return Read(&appsv1.Deployment{ObjectMeta: inEdge("rook-edgefs-nfs-one")}).Spec.Template.Spec.Containers[0].Image
		}).Should(Equal("lab.local/edgefs:2"))
	})

	It("restarts once for an annotation, and skips a cordoned node", func() {
		before, highest := targetsOf(edge), Read(&corev1.Pod{ObjectMeta: inEdge("rook-edgefs-target-2")}).Spec.NodeName
		must("kubectl", "cordon", highest)
		Annotate(cluster, edgefsv1.AnnotationRestart, "1")
		Eventually(Condition(cluster, "Ready")).Should(ContainAll("2 of 3 pods", "rook-edgefs-target-2", "cordoned"))
		Expect(targetsOf(edge)[highest].UID).To(Equal(before[highest].UID))
		must("kubectl", "uncordon", highest)
		awaitRollout(cluster, 3)
		for node, pod := range targetsOf(edge) {
			Expect(pod.UID).NotTo(Equal(before[node].UID))
		}
	})

	It("removes the middle member once that is confirmed, and keeps its data", func() {
		middle := Read(&corev1.Pod{ObjectMeta: inEdge("rook-edgefs-target-1")}).Spec.NodeName
		first, data := Read(&corev1.Pod{ObjectMeta: inEdge("rook-edgefs-target-0")}), stampOf(middle, loop(middle, 1))
		staying := slices.DeleteFunc([]string{"n1", "n2", "n3"}, func(node string) bool { return node == middle })
		Patch(cluster, `{"spec":{"storage":{"nodes":[{"name":%q},{"name":%q}]}}}`, staying[0], staying[1])
		Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True RemovalUnconfirmed", middle))
		Expect(targetsOf(edge)).To(HaveLen(3))
		Annotate(cluster, edgefsv1.AnnotationConfirmRemoval,
			regexp.MustCompile(middle+`/\w+`).FindString(cluster.Status.Message))
		AwaitReady(cluster)
		Expect(slices.Collect(maps.Keys(targetsOf(edge)))).To(ConsistOf(staying))
		Expect(targetsOf(edge)[first.Spec.NodeName].UID).To(Equal(first.UID))
		Expect(labelled(edge)).To(Equal(strings.Join(staying, " ")))
		Eventually(func() string {
			return must("kubectl", "-n", edge, "get", "pods", "-oname", "--field-selector", "spec.nodeName="+middle)
		}).Should(BeEmpty())
		Expect(stampOf(middle, loop(middle, 1))).To(Equal(data))
	})
}
