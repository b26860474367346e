//go:build e2e

package e2e

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func plans() {
	It("lists the writes to RBD and to a gateway, and makes none", func() {
		// The specs for mirroring have left a peer's token in the Secret "back".
		const pool = `spec: {replicated: {size: 3}, parameters: {pg_num: "8"},
			mirroring: {enabled: true, peers: {secretNames: [back]}, %s}}`
		AwaitReady(apply(&cephv1.CephBlockPool{ObjectMeta: named("planned")}, pool, "mode: pool"))
		bucketClass("planned", "Delete", "")
		inCeph := func() string {
			return toolbox("rbd mirror pool info planned; rbd namespace ls planned; " +
				"for what in 'bucket list' 'user list' 'user info --uid alice'; do " +
				"radosgw-admin $what --rgw-realm first --rgw-zonegroup first --rgw-zone first; done | sha256sum")
		}
		before := inCeph()

		manifest := fmt.Sprintf(`---
{apiVersion: ceph.rook.io/v1, kind: CephBlockPool, metadata: {namespace: %[1]s, name: planned}, %[2]s}
---
{apiVersion: ceph.rook.io/v1, kind: CephBlockPoolRadosNamespace, metadata: {namespace: %[1]s, name: tenant-b},
  spec: {blockPoolName: planned, mirroring: {mode: image, snapshotSchedules: [{interval: 2h}]}}}
---
{apiVersion: ceph.rook.io/v1, kind: CephObjectStoreUser, metadata: {namespace: %[1]s, name: alice},
  spec: {store: first, quotas: {maxObjects: 77}}}
---
{apiVersion: objectbucket.io/v1alpha1, kind: ObjectBucketClaim, metadata: {namespace: %[1]s, name: planned},
  spec: {storageClassName: planned, bucketName: planned}}`,
			namespace, fmt.Sprintf(pool, "mode: image, snapshotSchedules: [{interval: 1h}]"))
		plan, err := rookery(manifest, "rookery", "plan", "-f", "-")
		AddReportEntry("plan", plan)
		Expect(plan, err).To(ContainAll(
			`rbd mirror mode set planned "image"`, "rbd mirror snapshot schedule add",
			`rbd namespace create planned "tenant-b"`, `rbd mirror mode set planned/tenant-b "image"`,
			"save user alice", "create bucket planned", " 0 refused, 0 unknown."))
		// The peer is unchanged, which the plan can tell only by reading the peer's key.
		Expect(plan).NotTo(Or(ContainSubstring("rbd mirror peer"), MatchRegexp(KeyPattern)))
		Expect(inCeph()).To(Equal(before))
	})
}
