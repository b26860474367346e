//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

const (
	peerNamespace = "peer"
	smallPool     = `{replicated: {size: 3}, parameters: {pg_num: "8", pg_autoscale_mode: "off"}}`
)

// apply sends a spec in YAML, as a user would, and returns the object.
func apply[T client.Object](obj T, format string, args ...any) T {
	GinkgoHelper()
	gvk, err := API.GroupVersionKindFor(obj)
	Expect(err).NotTo(HaveOccurred())
	manifest := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {namespace: %q, name: %q}, %s}",
		gvk.GroupVersion(), gvk.Kind, obj.GetNamespace(), obj.GetName(), fmt.Sprintf(format, args...))
	_, err = run(strings.NewReader("---\n"+manifest), "kubectl", "apply", "-f", "-")
	Expect(err).NotTo(HaveOccurred())
	return obj
}

func inPeer(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: peerNamespace, Name: name}
}

func deleteAndWait(objects ...client.Object) {
	GinkgoHelper()
	for _, obj := range objects {
		Expect(API.Delete(ctx, obj)).To(Succeed())
	}
	for _, obj := range objects {
		Eventually(Exists(obj)).Should(BeFalse())
	}
}

func secretOf(ns, name string) map[string][]byte {
	GinkgoHelper()
	return Read(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: ns, Name: name}}).Data
}

// mounted starts a script in a filesystem that is mounted with ceph-fuse until the script ends.
func mounted(fs, options string) string {
	return fmt.Sprintf(`dir=$(mktemp -d); ceph-fuse --client_fs %s %s $dir >/dev/null 2>/tmp/fuse.log ||
		{ cat /tmp/fuse.log; exit 1; }
		trap 'cd /; umount $dir' EXIT; cd $dir; `, fs, options)
}

func files() *cephv1.CephFilesystem  { return &cephv1.CephFilesystem{ObjectMeta: named("files")} }
func store() *cephv1.CephObjectStore { return &cephv1.CephObjectStore{ObjectMeta: named("first")} }

func applyFiles(more string) *cephv1.CephFilesystem {
	GinkgoHelper()
	return apply(files(),
		`spec: {metadataPool: %s, dataPools: [%[1]s, {name: ec, erasureCoded: {dataChunks: 2, codingChunks: 1}, `+
			`parameters: {pg_num: "8"}}], %s}`, smallPool, more)
}

func childUpgrade() {
	It("starts a filesystem and a store on Ceph 18.2, applied along with their cluster", func() {
		fs := applyFiles("metadataServer: {activeCount: 2, activeStandby: true}")
		apply(store(), "spec: {metadataPool: %s, dataPool: %[1]s, gateway: {port: 80, instances: 2}}", smallPool)
		user := apply(objectUser(namespace, "alice"), "spec: {store: first}")
		apply(theCluster(), `spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook,
			disruptionManagement: {managePodBudgets: true},
			storage: {useAllNodes: true, deviceFilter: "^loop3.1$"}, cephConfig: {global: {mon_data_avail_warn: "1",
			mon_data_avail_crit: "0", mon_max_pg_per_osd: "900"}}}`, oldImage)
		for _, obj := range []cephv1.Resource{theCluster(), fs, store(), user} {
			AwaitReady(obj)
		}
		startToolbox(namespace)
		Eventually(try(`ceph fs get files -f json | jq -c '[.mdsmap.info[].state] | sort'`)).
			Should(Equal(`["up:active","up:active","up:standby-replay","up:standby-replay"]`))
		toolbox(mounted("files", "") + "echo from reef >old")
		Expect(s3(user, `s3.create_bucket(Bucket="old"); s3.put_object(Bucket="old", Key="k", Body=b"from reef")`)).
			To(BeEmpty())
	})

	It("takes the metadata servers to 20.2 with one rank and no standby-replay, although the operator is killed", func() {
		const shape = `ceph fs get files -f json | jq -c '.mdsmap | [.max_mds, (.in | length), ` +
			`.flags_state.allow_standby_replay]'`
		upgraded := func() (n int) {
			for _, pod := range pods(client.MatchingLabels{"app": "rook-ceph-mds"}) {
				if pod.Spec.Containers[0].Image == image {
					n++
				}
			}
			return n
		}
		Patch(theCluster(), `{"spec":{"cephVersion":{"image":%q}}}`, image)
		Eventually(upgraded, 10*time.Minute).WithPolling(200 * time.Millisecond).Should(BeNumerically(">", 0))
		onNode(operatorPod().Spec.NodeName, "kill -KILL $(pgrep -x manager)")
		Expect(toolbox(shape)).To(Equal("[1,1,false]"))
		Expect(toolbox("ceph versions | jq -r '.osd | keys[]'")).To(MatchRegexp(`^ceph version 20\.[^\n]*$`))

		Eventually(try(shape)).Should(Equal("[2,2,true]"))
		Expect(upgraded()).To(Equal(4))
		Eventually(func() cephv1.KeyType { return Read(files()).Status.Cephx.Daemon.KeyType }).
			Should(Equal(cephv1.KeyTypeAES256K))
		Eventually(func() cephv1.KeyType { return Read(store()).Status.Cephx.Daemon.KeyType }).
			Should(Equal(cephv1.KeyTypeAES256K))
		for _, obj := range []cephv1.Resource{theCluster(), files(), store()} {
			AwaitReady(obj)
		}
		Eventually(try("ceph versions | jq -r '.overall | keys[]'")).Should(MatchRegexp(`^ceph version 20\.[^\n]*$`))
		Eventually(try("ceph health"), time.Minute).Should(MatchRegexp("^HEALTH_(OK|WARN)"))
		Expect(toolbox(mounted("files", "") + "cat old")).To(Equal("from reef"))
		Expect(s3(objectUser(namespace, "alice"), `print(get("old", "k"))`)).To(Equal("from reef"))
		for _, name := range []string{"rook-ceph-mds-files", "rook-ceph-rgw-first"} {
			Eventually(func() int32 {
				return Read(&policyv1.PodDisruptionBudget{ObjectMeta: named(name)}).Status.DisruptionsAllowed
			}).Should(BeEquivalentTo(1), name)
		}
	})
}
