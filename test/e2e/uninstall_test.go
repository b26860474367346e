//go:build e2e

package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func uninstalling() {
	const destroy = `{"spec":{"cleanupPolicy":{"confirmation":"yes-really-destroy-data"}}}`

	It("refuses to delete what is protected, and reads the data back after the namespace was deleted by accident", func() {
		cluster, ns := Read(theCluster()), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}
		fsid := cluster.Status.Ceph.FSID
		Annotate(cluster, cephv1.AnnotationProtect, "true")
		Expect(API.Delete(ctx, cluster)).To(MatchError(ContainAll("is protected")))
		Annotate(cluster, cephv1.AnnotationProtect, "false")

		Patch(cluster, destroy)
		Expect(API.Delete(ctx, ns)).To(Succeed())
		Eventually(Exists(ns)).Should(BeFalse())
		Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
		Expect(install(image).Status.Ceph.FSID).To(Equal(fsid))
		expectHealthy(8)
	})

	It("wipes this cluster's disks and directories and no other's, so that it can be installed afresh", func() {
		cluster := Read(theCluster())
		fsid, other := cluster.Status.Ceph.FSID, "00000000-0000-4000-8000-000000000000"
		theirs := addDisk("n3", 3)
		look := "head -c 4096 " + theirs + " | sha256sum; cat /var/lib/rook/mon-zz/data/cluster_fsid"
		before := onNode("n3", fmt.Sprintf(`head -c 4096 %s | LC_ALL=C sed s/%s/%[3]s/ | dd of=%s conv=fsync status=none
			mkdir -p /var/lib/rook/mon-zz/data; echo %[3]s >/var/lib/rook/mon-zz/data/cluster_fsid; `,
			loop("n3", 1), fsid, other, theirs)+look)

		Patch(cluster, destroy)
		Expect(API.Delete(ctx, cluster)).To(Succeed())
		Expect(API.Delete(ctx, journal())).To(Succeed())
		Eventually(Condition(journal(), "DeletionIsBlocked")).Should(ContainAll("True PoolNotEmpty"))
		expectWrites()
		for _, obj := range []client.Object{&appsv1.DaemonSet{ObjectMeta: named("writer")}, writerUser()} {
			Expect(API.Delete(ctx, obj)).To(Succeed())
		}
		Annotate(journal(), cephv1.AnnotationKeepData, "true")
		Annotate(cluster, cephv1.AnnotationConfirmDeletion, Confirmation(cluster))
		Eventually(Exists(cluster)).Should(BeFalse())

		Expect(onNode("n3", look)).To(Equal(before))
		for _, node := range allNodes() {
			Expect(onNode(node, "rm /var/lib/writer/acknowledged; ls /var/lib/rook | grep -v 'mon-zz\\|exporter' || true; "+
				"wipefs "+loop(node, 1)+" "+loop(node, 2))).To(BeEmpty())
		}
		Expect(install(image, other).Status.Ceph.FSID).NotTo(Equal(fsid))
		expectHealthy(8)
		Expect(osdOn("n3", 3).Message).To(ContainSubstring(other))
	})
}
