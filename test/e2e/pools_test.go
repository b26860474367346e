//go:build e2e

package e2e

import (
	"bytes"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func newPool(name string, spec cephv1.PoolSpec) *cephv1.CephBlockPool {
	return &cephv1.CephBlockPool{ObjectMeta: named(name), Spec: cephv1.BlockPoolSpec{PoolSpec: spec}}
}

func copies() *cephv1.CephBlockPool {
	return newPool("copies", cephv1.PoolSpec{
		FailureDomain: "zone", DeviceClass: "hdd", CompressionMode: "aggressive", Replicated: cephv1.ReplicatedSpec{Size: 3},
		Quotas:     cephv1.QuotaSpec{MaxSize: new("1Gi")},
		Parameters: map[string]string{"pg_num": "8", "pg_autoscale_mode": "off"},
	})
}

func chunks() *cephv1.CephBlockPool {
	return newPool("chunks", cephv1.PoolSpec{
		ErasureCoded: cephv1.ErasureCodedSpec{DataChunks: 2, CodingChunks: 1},
		Parameters:   map[string]string{"pg_num": "4", "pg_autoscale_mode": "off"},
	})
}

func poolsAndClients() {
	It("stores a client's images in a replicated and an erasure-coded pool, and gives it no more than its caps", func() {
		user := &cephv1.CephClient{ObjectMeta: named("app"), Spec: cephv1.ClientSpec{
			Caps: map[string]string{"mon": "profile rbd", "osd": "profile rbd pool=copies, profile rbd pool=chunks"},
		}}
		for _, obj := range []cephv1.Resource{Create(copies()), Create(chunks()), Create(user)} {
			AwaitReady(obj)
		}
		key := Read(&corev1.Secret{ObjectMeta: named("rook-ceph-client-app")}).Data["userKey"]
		Expect(tryIn(namespace, bytes.NewReader(key),
			`printf '[global]\nmon_host = %s\nkey = %s\nkeyring = /dev/null\n' "$MONS" "$(cat)" >/tmp/app.conf`)).To(BeEmpty())

		for name, flags := range map[string]string{"copies/plain": "", "copies/coded": "--data-pool chunks"} {
			checksums[name] = toolbox("head -c 24M /dev/urandom >/tmp/data; rbd -c /tmp/app.conf --id app import " +
				"--no-progress " + flags + " /tmp/data " + name + "; sha256sum </tmp/data")
		}
		expectData()
		Expect(toolbox("rados -p chunks ls | grep -c rbd_data")).To(Equal("6"))
		Expect(try("ceph -c /tmp/app.conf --id app auth ls")()).Error().To(MatchError(ContainAll("access denied")))
		Expect(toolbox(`ceph osd pool ls detail -f json | jq -c '.[] | select(.pool_name == "copies") | [.size, .pg_num, ` +
			`.quota_max_bytes, .options.compression_mode]'`)).
			To(Equal(`[3,8,1073741824,"aggressive"]`))
		Expect(toolbox(`ceph osd crush rule dump copies | jq -c '[.steps[0].item_name, .steps[1].type]'`)).
			To(Equal(`["default~hdd","zone"]`))
	})

	It("says why a pool cannot be active", func() {
		pool := Create(newPool("racks", cephv1.PoolSpec{FailureDomain: "rack", Replicated: cephv1.ReplicatedSpec{Size: 3}}))
		Eventually(Condition(pool, "Ready")).Should(ContainAll("False", "3 racks needed, 0 found"))
		Expect(API.Delete(ctx, pool)).To(Succeed())
		Eventually(Exists(pool)).Should(BeFalse())
	})

	It("configures the built-in .mgr pool, and leaves it to Ceph afterwards", func() {
		pool := newPool("builtin", cephv1.PoolSpec{
			DeviceClass: "hdd", EnableCrushUpdates: new(true), Replicated: cephv1.ReplicatedSpec{Size: 2},
		})
		pool.Spec.Name = ".mgr"
		AwaitReady(Create(pool))
		Expect(API.Delete(ctx, pool)).To(Succeed())
		Eventually(Exists(pool)).Should(BeFalse())
		Expect(toolbox("ceph osd pool get .mgr all -f json | jq -c '[.size, .crush_rule]'")).To(Equal(`[2,".mgr"]`))
	})

	It("keeps a pool whose only image is in the trash, and deletes it once it is empty and that is confirmed", func() {
		pool := Create(newPool("trashed", cephv1.PoolSpec{Replicated: cephv1.ReplicatedSpec{Size: 3}}))
		AwaitReady(pool)
		toolbox("rbd create -s 8M trashed/old; rbd trash mv trashed/old")
		Expect(API.Delete(ctx, pool)).To(Succeed())
		Eventually(Condition(pool, "DeletionIsBlocked")).Should(ContainAll("True PoolNotEmpty", "trash"))
		toolbox("rbd trash purge --no-progress trashed")
		confirmation := Confirmation(pool)
		Expect(toolbox("ceph osd pool ls")).To(ContainSubstring("trashed"))
		Annotate(pool, cephv1.AnnotationConfirmDeletion, confirmation)
		Eventually(Exists(pool)).Should(BeFalse())
		Expect(toolbox("ceph osd pool ls; ceph osd crush rule ls")).NotTo(ContainSubstring("trashed"))
	})

	It("behaves as the fake Ceph does", func() {
		expectContract("TestReal", "")
	})
}

func poolsInUse() {
	settings := asAdmin(`ceph osd pool ls detail -f json | jq -c '.[] | select(.pool_name == "journal") | ` +
		`[.quota_max_bytes, .quota_max_objects, .options.compression_mode]'`)
	failureDomain := asAdmin(`ceph osd crush rule dump "$(ceph osd pool get journal crush_rule -f json | jq -r ` +
		`.crush_rule)" | jq -r '.steps[1].type'`)

	It("fixes drift, clears a quota, keeps an administrator's quota, and shows what Ceph refuses", func() {
		pool := journal()
		Patch(pool, `{"spec":{"compressionMode":"passive","quotas":{"maxSize":"1Gi"}}}`)
		AwaitReady(pool)
		Expect(asAdmin("ceph osd pool set journal compression_mode none; " +
			"ceph osd pool set-quota journal max_objects 99999")()).Error().NotTo(HaveOccurred())
		Eventually(settings, 90*time.Second).WithPolling(5 * time.Second).Should(Equal(`[1073741824,99999,"passive"]`))
		Patch(pool, `{"spec":{"quotas":null,"parameters":{"compression_algorithm":"zippy"}}}`)
		Eventually(Condition(pool, "Stalled")).Should(ContainAll("True RefusedByCeph", "zippy"))
		Expect(settings()).To(Equal(`[0,99999,"passive"]`))
		Patch(pool, `{"spec":{"parameters":{"compression_algorithm":null}}}`)
		AwaitReady(pool)
	})

	It("moves data only when allowed to", func() {
		pool := journal()
		Patch(pool, `{"spec":{"failureDomain":"zone"}}`)
		Eventually(Condition(pool, "Degraded")).Should(ContainAll("enableCrushUpdates"))
		Expect(failureDomain()).To(Equal("host"))
		for _, domain := range []string{"zone", "host"} {
			Patch(pool, `{"spec":{"enableCrushUpdates":true,"failureDomain":%q}}`, domain)
			AwaitReady(pool)
			Expect(failureDomain()).To(Equal(domain))
		}
		expectHealthy(7)
	})

	It("keeps a pool's chunk counts, and an empty pool that a PersistentVolume names", func() {
		pool := Create(chunks())
		AwaitReady(pool)
		pool.Spec.ErasureCoded.DataChunks++
		Expect(API.Update(ctx, pool)).To(MatchError(ContainAll("2 data and 1 coding chunks")))

		volume := Create(CSIVolume(namespace, pool.Name, "none"))
		Expect(API.Delete(ctx, pool)).To(Succeed())
		Eventually(Condition(pool, "DeletionIsBlocked")).Should(ContainAll("True VolumesExist", volume.Name))
		Expect(API.Delete(ctx, volume)).To(Succeed())
		Annotate(pool, cephv1.AnnotationConfirmDeletion, Confirmation(pool))
		Eventually(Exists(pool)).Should(BeFalse())
		Expect(asAdmin("ceph osd pool ls")()).NotTo(ContainSubstring("chunks"))
	})
}
