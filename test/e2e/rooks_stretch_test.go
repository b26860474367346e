//go:build e2e

package e2e

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

func rooksStretch() {
	const layout = `ceph mon dump 2>/dev/null | grep -E 'mon[.]|tiebreaker'; ceph osd crush tree; ` +
		`ceph osd crush rule dump; ` +
		`ceph osd dump -f json | jq -c '[.osds[].uuid], [.pools[] | [.pool_name, .size, .crush_rule]]'`
	AfterEach(expectWrites)

	It("is made by Rook", func() {
		SetDefaultEventuallyTimeout(15 * time.Minute)
		labelZones()
		installMultus()
		routeToPublic()
		installRook()
		apply(theCluster(), `spec: {cephVersion: {image: %q}, dataDirHostPath: /var/lib/rook, %s, mon: {`+stretchedMons+`},
			network: {%s, addressRanges: {public: [%s], cluster: [%s]}}, crashCollector: {disable: true},
			disruptionManagement: {managePodBudgets: true}, storage: {nodes: [{name: n1, devices: [{name: /dev/loop311}]},
			{name: n2, devices: [{name: /dev/loop321}]}, {name: n3, devices: [{name: /dev/loop331}]},
			{name: n4, devices: [{name: /dev/loop341}]}]}}`, image, labConfig, "", bothAttachments, publicRange, clusterRange)
		Eventually(phaseOf("cephcluster", namespace, "rook-ceph")).Should(Equal("Ready"))
		apply(journal(), "spec: "+stretchedPool)
		Create(writerUser())
		startWriters()
		Eventually(asAdmin("ceph mon dump 2>/dev/null")).Should(ContainSubstring("stretch_mode_enabled 1"))
		Expect(osdAddresses()).To(HaveEach(MatchRegexp(`^10\.75\.\S+ 10\.74\.`)))
	})

	It("is taken over with the same mons, CRUSH map and networks", func() {
		SetDefaultEventuallyTimeout(8 * time.Minute)
		before, err := asAdmin(layout)()
		Expect(err).NotTo(HaveOccurred())
		Expect(must("bin/kubectl-rookery", "takeover", "check")).To(ContainSubstring("rook-ceph can be taken over"))
		scaleRook("0")
		must("make", "deploy")
		Eventually(func() int { rooks, _ := rooksDaemons(); return rooks }).Should(BeZero())
		expectStretched(4)
		AwaitReady(journal())
		Expect(asAdmin(layout)()).To(Equal(before))
		Expect(osdAddresses()).To(HaveEach(MatchRegexp(`^10\.75\.\S+ 10\.74\.`)))
	})

	It("gives the pools of NFS, a filesystem and a store the stretch rule", func() {
		AwaitReady(apply(&cephv1.CephNFS{ObjectMeta: named("share")}, "spec: {server: {active: 1}}"))
		Expect(must("bin/kubectl-rookery", "-n", namespace, "rados", "-p", ".nfs", "-N", "share", "ls")).
			To(ContainSubstring("grace"))
		expectChildrenServe(stretchedPool, "v2:10.75.")
		Expect(asAdmin(`ceph osd dump -f json | jq -c '[.pools[] | [.size, .crush_rule]] | unique | length'`)()).
			To(Equal("1"))
	})

	It("gets a new tiebreaker", func() {
		breakMon("n5")
		expectStretched(4)
	})
}
