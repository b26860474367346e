//go:build e2e

package e2e

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func deletion() {
	It("waits for a cluster's dependants, keeps its data, and reads it back when the cluster is applied again", func() {
		cluster := Read(theCluster())
		spec, fsid := cluster.Spec.DeepCopy(), cluster.Status.Ceph.FSID
		Expect(API.Delete(ctx, cluster)).To(Succeed())
		Eventually(Condition(cluster, "DeletionIsBlocked")).
			Should(ContainAll("True", "CephBlockPool chunks", "CephBlockPool copies", "CephClient app"))

		Expect(API.Delete(ctx, &cephv1.CephClient{ObjectMeta: named("app")})).To(Succeed())
		for _, pool := range []*cephv1.CephBlockPool{copies(), chunks()} {
			Expect(API.Delete(ctx, pool)).To(Succeed())
			Eventually(Condition(pool, "DeletionIsBlocked")).Should(ContainAll("True PoolNotEmpty"))
			Patch(pool, `{"metadata":{"annotations":{%q:"true"}}}`, cephv1.AnnotationKeepData)
		}
		Eventually(Exists(cluster)).Should(BeFalse())
		Eventually(daemonRuns).Should(BeEmpty())

		again := theCluster()
		again.Spec = *spec
		for _, obj := range []cephv1.Resource{Create(again), Create(copies()), Create(chunks())} {
			AwaitReady(obj)
		}
		Expect(again.Status.Ceph.FSID).To(Equal(fsid))
		Expect(toolbox("ceph osd stat -f json | jq -c '[.num_osds, .num_up_osds]'")).To(Equal("[4,4]"))
		expectData()
	})

	It("leaves the CRDs, Ceph and the data in place when it is undeployed", func() {
		before := daemonRuns()
		must("make", "undeploy")
		Expect(Exists(&appsv1.Deployment{
			ObjectMeta: metav1.ObjectMeta{Namespace: "rookery-system", Name: "rookery-controller-manager"},
		})()).To(BeFalse())
		Expect(Read(theCluster()).DeletionTimestamp).To(BeNil())
		Expect(daemonRuns()).To(Equal(before))
		expectData()
	})
}
