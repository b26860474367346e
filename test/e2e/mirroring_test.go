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
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func atPeer(script string) func() (string, error) {
	return func() (string, error) { return tryIn(peerNamespace, nil, script) }
}

func mirroring() {
	peer := &cephv1.CephCluster{ObjectMeta: inPeer("peer")}

	It("starts a second cluster, whose CSI keys are of the old type although it is new, and whose old manifest asks for "+
		"a mirror daemon", func() {
		apply(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: peerNamespace}}, "spec: {}")
		AwaitReady(apply(peer, `spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/peer, mon: {count: 1},
			rbdMirroring: {workers: 1}, monitoring: {metricsDisabled: true},
			storage: {nodes: [{name: n2, devices: [{name: %s}]}]},
			cephConfig: {global: {mon_data_avail_warn: "1", mon_data_avail_crit: "0", osd_pool_default_size: "1"}}}`,
			image, addDisk("n2", 2)))
		startToolbox(peerNamespace)
		Expect(peer.Status.Cephx.CSI.KeyType).To(Equal(cephv1.KeyTypeAES))
		Expect(atPeer("ceph" + asDriver(peerNamespace, "rbd-node") + "fsid")()).To(Equal(peer.Status.Ceph.FSID))
	})

	It("copies an image, and one in a RADOS namespace, and then what is written to it on schedule", func() {
		Patch(blocks(), `{"spec":{"mirroring":{"enabled":true,"mode":"image","snapshotSchedules":[{"interval":"1m"}]}}}`)
		AwaitReady(blocks())
		token := secretOf(namespace, Read(blocks()).Status.Info["rbdMirrorBootstrapPeerSecretName"])
		apply(&corev1.Secret{ObjectMeta: inPeer("source")}, "stringData: {token: %q, pool: blocks}", token["token"])
		target := apply(&cephv1.CephBlockPool{ObjectMeta: inPeer("blocks")},
			`spec: {mirroring: {enabled: true, mode: image, peers: {secretNames: [source]}},
			statusCheck: {mirror: {interval: 5s}}, %s`, singleCopy[1:])
		for _, meta := range []metav1.ObjectMeta{named("mirrored"), inPeer("mirrored")} {
			AwaitReady(apply(&cephv1.CephBlockPoolRadosNamespace{ObjectMeta: meta},
				"spec: {blockPoolName: blocks, mirroring: {mode: image}}"))
		}

		for _, name := range []string{"blocks/disk", "blocks/mirrored/disk"} {
			sum := toolbox(fmt.Sprintf("head -c 8M /dev/urandom | rbd import --no-progress - %s; rbd mirror image enable "+
				"%[1]s snapshot >/dev/null; rbd export --no-progress %[1]s - | sha256sum", name))
			Eventually(atPeer("rbd export --no-progress " + name + " - | sha256sum")).WithPolling(3 * time.Second).
				Should(Equal(sum))
		}

		By("letting a CephRBDMirror take the daemon over")
		mirror := apply(&cephv1.CephRBDMirror{ObjectMeta: inPeer("mirror")}, "spec: {count: 2}")
		AwaitReady(mirror)
		Expect(Read(&appsv1.Deployment{ObjectMeta: inPeer("rook-ceph-rbd-mirror-a")}).OwnerReferences).
			To(ConsistOf(HaveField("Kind", "CephRBDMirror")))
		sum := toolbox("rbd bench --io-type write --io-total 1M blocks/disk >/dev/null; rbd export --no-progress " +
			"blocks/disk - | sha256sum")
		Eventually(atPeer("rbd export --no-progress blocks/disk - | sha256sum")).WithPolling(3 * time.Second).
			Should(Equal(sum))
		Eventually(func() *cephv1.MirroringHealth { return Read(target).Status.MirroringStatus }).Should(
			HaveField("Summary", And(HaveField("Health", "OK"), HaveField("ImageStates", HaveKeyWithValue("replaying", 1)))))
		Expect(Read(blocks()).Status.SnapshotScheduleStatus.SnapshotSchedules).
			To(ConsistOf(HaveField("Items", ConsistOf(HaveField("Interval", "1m")))))

		By("copying the other way too")
		apply(&corev1.Secret{ObjectMeta: named("back")}, "stringData: {token: %q, pool: blocks}",
			secretOf(peerNamespace, "pool-peer-token-blocks")["token"])
		back := apply(&cephv1.CephRBDMirror{ObjectMeta: named("back")}, "spec: {count: 1, peers: {secretNames: [back]}}")
		Eventually(func() []cephv1.MirrorPeer { return Read(target).Status.MirroringInfo.Peers }).
			Should(ConsistOf(HaveField("Direction", "rx-tx")))
		Expect(atPeer("echo homeward | rbd import --no-progress - blocks/back; " +
			"rbd mirror image enable blocks/back snapshot")()).Error().NotTo(HaveOccurred())
		Eventually(try("rbd export --no-progress blocks/back - | head -n 1")).WithPolling(3 * time.Second).
			Should(Equal("homeward"))

		By("keeping the copies when mirroring is switched off")
		Patch(blocks(), `{"spec":{"mirroring":{"enabled":false}}}`)
		Eventually(Condition(blocks(), "Degraded")).Should(ContainAll("ImagesStillMirrored"))
		deleteAndWait(mirror, back)
		Expect(atPeer("rbd export --no-progress blocks/disk - | sha256sum")()).To(Equal(sum))
	})

	It("copies a filesystem's snapshots", func() {
		Patch(theCluster(), `{"spec":{"cephConfig":{"mgr":{"mgr/snap_schedule/allow_m_granularity":"true"}}}}`)
		target := apply(&cephv1.CephFilesystem{ObjectMeta: inPeer("copy")}, "spec: {metadataPool: %s, dataPools: [%[1]s], "+
			"metadataServer: {activeCount: 1}, mirroring: {enabled: true}}", singleCopy)
		AwaitReady(target)
		apply(&corev1.Secret{ObjectMeta: named("target")}, "stringData: {token: %q}",
			secretOf(peerNamespace, target.Status.Info["fsMirrorBootstrapPeerSecretName"])["token"])
		toolbox(mounted("files", "") + "mkdir -p mirrored; echo twice >mirrored/note")
		AwaitReady(apply(&cephv1.CephFilesystemMirror{ObjectMeta: named("mirror")}, "spec: {}"))
		Patch(files(), `{"spec":{"statusCheck":{"mirror":{"interval":"5s"}},
			"mirroring":{"enabled":true,"peers":{"secretNames":["target"]},
			"snapshotSchedules":[{"path":"/mirrored","interval":"1m"}],
			"snapshotRetention":[{"path":"/mirrored","duration":"5m"}]}}}`)
		AwaitReady(files())
		Eventually(atPeer(mounted("copy", "") + "cat mirrored/.snap/scheduled-*/note | uniq")).WithPolling(5 * time.Second).
			Should(Equal("twice"))
		Expect(Condition(files(), "Degraded")()).To(BeEmpty())
		Eventually(func() *cephv1.FSMirroringStatus { return Read(files()).Status.MirroringStatus }).Should(
			HaveField("DaemonsStatus", ConsistOf(HaveField("Filesystems", ConsistOf(HaveField("Peers", HaveLen(1)))))))

		By("keeping the peer's token and key out of the logs")
		logs := must("kubectl", "-n", namespace, "logs", "--tail=-1", "-l", "app in (rook-ceph-mon, rook-ceph-mgr)")
		key, err := atPeer("ceph auth get-key client.fs-mirror-peer-copy")()
		Expect(err).NotTo(HaveOccurred())
		Expect(logs).To(ContainSubstring("fs mirror peer_add"))
		Expect(strings.Contains(logs, key) || strings.Contains(logs, string(secretOf(namespace, "target")["token"]))).
			To(BeFalse(), "a log has the peer's key")

		Patch(files(), `{"spec":{"mirroring":null}}`)
		AwaitReady(files())
		Expect(toolbox("ceph fs dump -f json | jq -c '[.filesystems[].mirror_info]'")).To(Equal("[null]"))
		Expect(atPeer(mounted("copy", "") + "cat mirrored/note")()).To(Equal("twice"))
	})
}
