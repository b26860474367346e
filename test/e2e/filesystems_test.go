//go:build e2e

package e2e

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func filesystems() {
	const oneRank = "metadataServer: {activeCount: 1, resources: {limits: {memory: 2Gi}, requests: {memory: 100Mi}}}"
	const active = `ceph fs get files -f json | jq -r '.mdsmap.info[] | select(.state == "up:active") | .name'`
	// A killed server may be back in time to be chosen again, but not with its old gid.
	const activeGID = `ceph fs get files -f json | jq -r '.mdsmap.info[] | select(.state == "up:active") | .gid'`
	var sum string

	It("goes down to one rank, sizes its cache, and loses nothing when the active server is killed", func() {
		AwaitReady(applyFiles(oneRank))
		Eventually(func() []corev1.Pod { return pods(client.MatchingLabels{"app": "rook-ceph-mds"}) }).Should(HaveLen(2))
		Expect(toolbox("ceph auth ls 2>/dev/null | grep ^mds")).To(Equal("mds.files-a\nmds.files-b"))
		was, gid := toolbox(active), toolbox(activeGID)
		Expect(toolbox("ceph tell mds." + was + " config get mds_cache_memory_limit | jq -r '.[]'")).To(Equal("1073741824"))

		sum = toolbox(mounted("files", "") + "head -c 20M /dev/urandom >big; sync big; sha256sum big")
		onNode(pods(client.MatchingLabels{"mds": was})[0].Spec.NodeName, "pkill -KILL -f '^ceph-mds .*--id "+was+" '")
		Eventually(try(activeGID)).Should(And(Not(BeEmpty()), Not(Equal(gid))))
		Expect(toolbox(mounted("files", "") + "sha256sum big")).To(Equal(sum))
	})

	It("is not deleted with files in it, but under either preserve flag it can be deleted and created again with "+
		"its files", func() {
		fs := files()
		Expect(API.Delete(ctx, fs)).To(Succeed())
		Eventually(Condition(fs, "DeletionIsBlocked")).Should(ContainAll("True FilesystemNotEmpty"))
		Expect(toolbox(mounted("files", "") + "sha256sum big")).To(Equal(sum))
		Patch(fs, `{"spec":{"preserveFilesystemOnDelete":true}}`)
		Eventually(Exists(fs)).Should(BeFalse())
		Expect(pods(client.MatchingLabels{"app": "rook-ceph-mds"})).To(BeEmpty())
		Expect(toolbox("ceph health")).NotTo(HavePrefix("HEALTH_ERR"))

		AwaitReady(applyFiles(oneRank + ", preservePoolsOnDelete: true"))
		Expect(toolbox(mounted("files", "") + "sha256sum big")).To(Equal(sum))
		deleteAndWait(fs)
		AwaitReady(applyFiles(oneRank))
		Eventually(try("ceph fs subvolumegroup getpath files csi")).Should(Equal("/volumes/csi"))
		Expect(toolbox(mounted("files", "") + "sha256sum big")).To(Equal(sum))
	})

	It("keeps a filesystem that has only an empty file, and destroys it once that is gone too", func() {
		fs := apply(&cephv1.CephFilesystem{ObjectMeta: named("scratch")},
			"spec: {metadataPool: %s, dataPools: [%[1]s], metadataServer: {activeCount: 1}}", smallPool)
		AwaitReady(fs)
		toolbox(mounted("scratch", "") + "touch empty")
		Expect(API.Delete(ctx, fs)).To(Succeed())
		Eventually(Condition(fs, "DeletionIsBlocked")).Should(ContainAll("True FilesystemNotEmpty"))
		Eventually(try(mounted("scratch", "") + "rm empty")).Should(BeEmpty())
		toolbox("ceph tell mds.scratch:0 flush journal")
		Annotate(fs, cephv1.AnnotationConfirmDeletion, Confirmation(fs))
		Eventually(Exists(fs)).Should(BeFalse())
		Expect(toolbox("ceph fs ls; ceph osd pool ls; ceph auth ls 2>/dev/null | grep ^mds")).
			NotTo(ContainSubstring("scratch"))
	})
}

func nfsServers() {
	It("serves a file through each server, and keeps the grace database as servers are added and removed", func() {
		const members = "rados -p .nfs -N share listomapkeys grace | wc -l"
		url := func(id string) string {
			return "'nfs://rook-ceph-nfs-share-" + id + "." + namespace + ".svc/export/note?version=4'"
		}
		nfs := apply(&cephv1.CephNFS{ObjectMeta: named("share")}, "spec: {server: {active: 2}}")
		AwaitReady(nfs)
		Expect(toolbox(members)).To(Equal("2"))
		Eventually(try("ceph nfs export create cephfs --cluster-id share --pseudo-path /export --fsname files")).
			Should(ContainSubstring("/export"))
		Eventually(try("echo over nfs >/tmp/note; nfs-cp /tmp/note " + url("a"))).WithPolling(3 * time.Second).
			Should(ContainSubstring("9 bytes"))
		Eventually(try("nfs-cat " + url("b"))).Should(Equal("over nfs"))
		Expect(toolbox(mounted("files", "") + "cat note")).To(Equal("over nfs"))

		Patch(nfs, `{"spec":{"server":{"active":1}}}`)
		AwaitReady(nfs)
		Expect(toolbox(members)).To(Equal("1"))
		deleteAndWait(nfs)
		Expect(toolbox(members + "; ceph nfs export ls share")).To(ContainAll("0\n", "/export"))
	})
}
