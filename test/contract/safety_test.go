package contract

import (
	"context"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/google/uuid"
	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
)

// osdLifeCycle registers an OSD that has no disk and never starts, and then purges it.
func osdLifeCycle(ctx context.Context, g *WithT, c cluster) {
	id := uuid.NewString()
	read := func() (found []ceph.OSD) {
		m, err := c.OSDMap(ctx)
		g.Expect(err).NotTo(HaveOccurred())
		// The client shares the map with its other callers.
		return slices.DeleteFunc(slices.Clone(m.OSDs), func(o ceph.OSD) bool { return o.UUID != id })
	}
	number, err := c.RegisterOSD(ctx, id)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(c.RegisterOSD(ctx, id)).To(Equal(number))
	g.Eventually(read).Should(ConsistOf(And(HaveField("Up", 0), HaveField("UpFrom", BeZero()))))
	o := &read()[0]
	g.Expect(o.ID).To(Equal(number))
	g.Expect(c.MarkDown(ctx, o)).To(Succeed(), "an OSD that is already down")

	g.Expect(c.SetDeviceClass(ctx, o, "hdd")).To(Succeed())
	g.Expect(c.SetDeviceClass(ctx, o, "ssd")).To(MatchError(syscall.EBUSY))
	g.Eventually(c.CrushMap).WithContext(ctx).Should(HaveField("Classes()", HaveKeyWithValue(o.ID, "hdd")))
	for range 2 {
		g.Expect(c.RemoveDeviceClass(ctx, o)).To(Succeed())
		g.Eventually(c.CrushMap).WithContext(ctx).ShouldNot(HaveField("Classes()", HaveKeyWithValue(o.ID, "hdd")))
	}
	g.Expect(c.SetDeviceClass(ctx, o, "ssd")).To(Succeed())
	g.Eventually(c.CrushMap).WithContext(ctx).Should(HaveField("Classes()", HaveKeyWithValue(o.ID, "ssd")))

	g.Expect(o.PrimaryAffinity).To(Equal(1.0))
	for _, affinity := range []float64{0.3, 0, 1} {
		g.Expect(c.SetPrimaryAffinity(ctx, o, affinity)).To(Succeed())
		// Ceph stores an affinity in 16 bits.
		g.Eventually(read).Should(ConsistOf(HaveField("PrimaryAffinity", BeNumerically("~", affinity, 1e-4))))
	}
	for _, in := range []int{0, 1, 0} {
		g.Expect(c.SetIn(ctx, o, in == 1)).To(Succeed())
		g.Eventually(read).Should(ConsistOf(HaveField("In", in)))
	}
	g.Expect(c.SetOSDKey(ctx, o.ID, ceph.NewKey(cephv1.KeyTypeAES256K))).NotTo(Succeed(), "the OSD is down")

	// Ceph objects for as long as any placement group is not clean, as after another test has created a pool.
	const recovery = 3 * time.Minute
	g.Eventually(c.WhyNotStopOSDs, recovery).WithContext(ctx).WithArguments(strconv.Itoa(o.ID)).Should(BeEmpty())
	for range 2 {
		g.Eventually(c.WhyNotDestroyOSD, recovery).WithContext(ctx).WithArguments(o.ID).Should(BeEmpty())
		g.Eventually(c.PurgeOSD, recovery).WithContext(ctx).WithArguments(o.ID).Should(BeEmpty())
		g.Eventually(read).Should(BeEmpty())
	}
	g.Eventually(c.CrushMap).WithContext(ctx).ShouldNot(HaveField("Classes()", HaveKeyWithValue(o.ID, "ssd")))
}

// safetyChecks asks for things that Ceph must refuse, or that change nothing.
func safetyChecks(ctx context.Context, g *WithT, c cluster) {
	osds, err := c.OSDMap(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	var all []string
	for _, o := range osds.OSDs {
		all = append(all, strconv.Itoa(o.ID))
	}
	g.Eventually(func() (string, error) { return c.WhyNotStopOSDs(ctx, all...) }).
		Should(ContainSubstring("unsafe to stop"))
	g.Expect(c.WhyNotStopMDS(ctx, "absent")).To(BeEmpty())

	g.Expect(c.RequireOSDRelease(ctx, osds.Release)).To(Succeed())
	g.Expect(c.RequireOSDRelease(ctx, "reef")).To(beRefused())
	g.Expect(c.OSDMap(ctx)).To(HaveField("Release", osds.Release))

	mgrs, err := c.MgrMap(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(c.FailMgr(ctx, "absent")).To(Succeed())
	g.Expect(c.DisableModule(ctx, "balancer")).To(beRefused(), "the module is always on")
	g.Expect(c.MgrMap(ctx)).To(And(HaveField("Active", mgrs.Active), HaveField("Available", true)))

	mons, err := c.MonMap(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(c.SetCiphers(ctx, ceph.CiphersAllowed, mons.Allowed()...)).To(Succeed())
	g.Expect(c.MonMap(ctx)).To(HaveField("Allowed()", mons.Allowed()))

	g.Expect(c.AddBucket(ctx, "default", "root")).To(Succeed())
	crush, err := c.CrushMap(ctx)
	g.Expect(crush.Bucket("default"), err).To(HaveField("Items", Not(BeEmpty())))
	g.Expect(c.RenameBucket(ctx, "default", "contract-root")).To(Succeed())
	g.Expect(c.RenameBucket(ctx, "default", "contract-root")).To(Succeed())
	g.Expect(c.CrushMap(ctx)).To(WithTransform(func(m *ceph.CrushMap) *ceph.Bucket { return m.Bucket("contract-root") },
		HaveField("ID", crush.Bucket("default").ID)))
	g.Expect(c.RenameBucket(ctx, "contract-root", "default")).To(Succeed())
	g.Expect(c.DestroyPool(ctx, "contract-absent")).To(Succeed())
	g.Expect(c.RemoveFS(ctx, "contract-absent")).To(MatchError(syscall.ENOENT))
}

func mutes(ctx context.Context, g *WithT, c cluster) {
	muted := HaveField("Health.Mutes", ContainElement(ceph.Mute{Code: "CONTRACT"}))
	g.Expect(c.SetMute(ctx, "CONTRACT", true)).To(Succeed())
	g.Eventually(c.Status).WithContext(ctx).Should(muted)
	g.Expect(c.SetMute(ctx, "CONTRACT", false)).To(Succeed())
	g.Eventually(c.Status).WithContext(ctx).ShouldNot(muted)
}
