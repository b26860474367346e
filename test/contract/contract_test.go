// Package contract runs one suite against both the fake and real Ceph, to show that they behave alike. It needs a
// healthy cluster with three mons, a mgr, and hdd OSDs on three hosts.
package contract

import (
	"context"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
)

// cluster is the client under test, and the functions that write data. The operator itself never writes data.
type cluster struct {
	*ceph.Client
	putObject func(pool string, object ceph.Object) error
	// setImage creates or removes an RBD image in a RADOS namespace.
	setImage func(pool, namespace string, exists bool) error
}

func beRefused() OmegaMatcher { return MatchError(ceph.Refused, "a refusal") }

func contract(t *testing.T, c cluster) {
	for name, run := range map[string]func(context.Context, *WithT, cluster){
		"daemons": daemons, "osds": osds, "users": users, "config": config, "pools": pools, "erasure": erasure,
		"default pgp_num": defaultPGPNum, "filesystems": filesystems, "images": images, "mutes": mutes,
		"osd life cycle": osdLifeCycle, "safety checks": safetyChecks, "devices": devices,
		"rules with several steps": rulesWithSeveralSteps,
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			g.SetDefaultEventuallyTimeout(time.Minute)
			g.SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
			run(t.Context(), g, c)
		})
	}
}

func daemons(ctx context.Context, g *WithT, c cluster) {
	g.Expect(c.Status(ctx)).To(And(HaveField("Quorum", ConsistOf("a", "b", "c")), HaveField("Mgr.Available", true),
		HaveField("Health.Status", HavePrefix("HEALTH_")), HaveField("Usage.Total", BeNumerically(">", 0))))
	g.Expect(c.Versions(ctx)).To(HaveKeyWithValue("mon", And(HaveKey(HavePrefix("ceph version ")), ConsistOf(3))))
	g.Expect(c.MonMap(ctx)).To(And(HaveField("Mons", HaveLen(3)), HaveField("Release", 20),
		HaveField("ReleaseName", "tentacle"), HaveField("Allowed()", ContainElement(cephv1.KeyTypeAES256K)),
		HaveField("ServiceCipher.Name", cephv1.KeyTypeAES256K)))
	g.Expect(c.WhyNotStopMon(ctx, "a")).To(BeEmpty())
	g.Expect(c.RemoveMon(ctx, "absent")).To(Succeed())
	g.Expect(c.MonMap(ctx)).To(HaveField("Mons", HaveLen(3)))
	g.Expect(c.MonMap(ctx)).To(And(HaveField("StretchMode", false), HaveField("Tiebreaker", ""),
		HaveField("Mons", ContainElement(And(HaveField("Name", "a"), HaveField("Location", BeEmpty()))))))
	g.Expect(c.SetTiebreaker(ctx, "a")).To(beRefused())
	g.Expect(c.EnableStretchMode(ctx, "a", "absent", "zone")).To(beRefused())
	g.Expect(c.Sessions(ctx)).To(ContainElement(And(
		HaveField("Entity", "client.admin"), HaveField("Host()", MatchRegexp(`^[\d.]+$`)))))

	m, err := c.MgrMap(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(m.HasMgr(m.Active) && m.Available && m.IsAlwaysOn("balancer")).To(BeTrue())
	g.Expect(m.Epoch).NotTo(BeZero())
	g.Expect(c.MgrMap(ctx)).To(HaveField("Active", m.Active))
	g.Expect(c.EnableModule(ctx, "no-such-module", false)).To(beRefused())
}

func osds(ctx context.Context, g *WithT, c cluster) {
	first := func() *ceph.OSD {
		m, err := c.OSDMap(ctx)
		g.Expect(m, err).To(HaveField("Release", "tentacle"))
		return &m.OSDs[0]
	}
	seat := func() ceph.OSDLocation {
		m, err := c.CrushMap(ctx)
		g.Expect(err).NotTo(HaveOccurred())
		return m.OSDLocations()[0]
	}
	o, weight := first(), seat().Weight
	g.Expect(o).To(And(HaveField("ID", 0), HaveField("Up", 1), HaveField("In", 1), HaveField("UpFrom", Not(BeZero())),
		HaveField("UUID", HaveLen(36))))
	g.Expect(seat().Buckets).To(And(HaveKey("host"), HaveKeyWithValue("root", "default")))
	g.Eventually(c.OSDSpace).WithContext(ctx).Should(HaveEach(HaveField("Size", BeNumerically(">", 1<<20))))
	g.Expect(c.FlushPGStats(ctx, 0, 1)).To(Succeed())
	g.Expect(c.FlushPGStats(ctx, 0, 999)).NotTo(Succeed())
	g.Eventually(c.WhyNotStopOSDs).WithContext(ctx).WithArguments("0").Should(BeEmpty())
	g.Expect(c.WhyNotDestroyOSD(ctx, 0)).To(ContainSubstring("pgs currently mapped"))
	g.Expect(c.PurgeOSD(ctx, 0)).To(ContainSubstring("pgs currently mapped"))

	for _, on := range []bool{true, false} {
		g.Expect(c.SetNoOut(ctx, o, on)).To(Succeed())
		g.Eventually(first).Should(HaveField("NoOut()", on))
	}
	for _, to := range []int64{0, weight} {
		g.Expect(c.Reweight(ctx, o, to)).To(Succeed())
		g.Eventually(seat).Should(HaveField("Weight", to))
	}
	g.Expect(c.SetIn(ctx, o, true)).To(Succeed())
	g.Expect(first()).To(HaveField("In", 1))
	g.Expect(c.SetRatio(ctx, ceph.NearFull, 0.8)).To(Succeed())
	g.Eventually(c.OSDMap).WithContext(ctx).Should(HaveField("NearFullRatio", BeNumerically("~", 0.8, 1e-6)))
}

func users(ctx context.Context, g *WithT, c cluster) {
	const entity = "client.contract"
	made, err := c.EnsureUser(ctx, entity, ceph.Caps{"mon": "allow r", "osd": "allow r"})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(ceph.KeyTypeOf(made.Key)).To(Equal(cephv1.KeyTypeAES256K))

	quoted := ceph.Caps{"mon": `allow command "osd blocklist"`}
	g.Expect(c.EnsureUser(ctx, entity, quoted)).To(HaveField("Key", made.Key))
	g.Expect(c.EnsureUser(ctx, entity, ceph.Caps{"mon": "alow r"})).Error().To(beRefused())
	stored, _, err := c.User(ctx, entity)
	g.Expect(stored.Caps, err).To(Equal(quoted))

	rotated, err := c.RotateKey(ctx, entity, cephv1.KeyTypeAES256K)
	g.Expect(rotated, err).NotTo(Equal(made.Key))
	g.Expect(ceph.KeyCreated(rotated)).To(And(
		BeTemporally(">", ceph.KeyCreated(made.Key)), BeTemporally("~", time.Now(), time.Minute)))
	pending, err := c.PendingKey(ctx, entity)
	g.Expect(pending, err).NotTo(Equal(rotated))
	g.Expect(c.PendingKey(ctx, entity)).To(Equal(pending))
	g.Expect(c.Users(ctx)).To(ContainElement(ceph.User{Entity: entity, Key: rotated, Caps: quoted}))
	g.Expect(c.CommitPendingKey(ctx, entity)).To(Succeed())
	g.Expect(c.EnsureUser(ctx, entity, quoted)).To(Equal(ceph.User{Entity: entity, Key: pending, Caps: quoted}))

	g.Expect(c.RemoveUser(ctx, entity)).To(Succeed())
	g.Expect(c.RemoveUser(ctx, entity)).To(Succeed())
	_, found, err := c.User(ctx, entity)
	g.Expect(found, err).To(BeFalse())
}

func config(ctx context.Context, g *WithT, c cluster) {
	masked := ceph.Option{Who: "osd/class:contract", Name: "osd_memory_target"}
	text := ceph.Option{Who: "client.contract", Name: "rgw_dns_name"}
	const awkward = "a \"b\" #c; $(d)\n[e]"
	g.Expect(c.SetConfig(ctx, masked, "2G")).To(Succeed())
	g.Expect(c.SetConfig(ctx, text, awkward)).To(Succeed())
	g.Expect(c.SetConfig(ctx, masked, "plenty")).To(beRefused())
	g.Expect(c.SetConfig(ctx, ceph.Option{Who: "global", Name: "no_such_option"}, "1")).To(beRefused())
	g.Expect(c.Config(ctx)).To(And(HaveKeyWithValue(masked, "2147483648"), HaveKeyWithValue(text, awkward)))
	remove := func(o ceph.Option) error { return c.RemoveConfig(ctx, o) }
	g.Expect(ceph.Concurrently([]ceph.Option{masked, text}, remove)).To(HaveEach(Succeed()))
	g.Expect(c.Config(ctx)).NotTo(Or(HaveKey(masked), HaveKey(text)))

	g.Expect(c.ConfigKey(ctx, "contract/absent")).To(BeNil())
	g.Expect(c.SetConfigKey(ctx, "contract/present", []byte(`{"a":1}`))).To(Succeed())
	g.Expect(c.ConfigKey(ctx, "contract/present")).To(BeEquivalentTo(`{"a":1}`))
	for range 2 {
		g.Expect(c.RemoveConfigKey(ctx, "contract/present")).To(Succeed())
	}
	g.Expect(c.ConfigKey(ctx, "contract/present")).To(BeNil())
}

func pools(ctx context.Context, g *WithT, c cluster) {
	const name = "contract"
	spread := ceph.Placement{Root: "default", FailureDomain: "host", Class: "hdd"}
	g.Expect(c.CreateReplicatedRule(ctx, name, ceph.Placement{Root: "nowhere", FailureDomain: "host"})).To(beRefused())
	g.Expect(c.CreateReplicatedRule(ctx, name, spread)).To(Succeed())
	crush, err := c.CrushMap(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(crush.Rule(name).IsReplicatedWith(spread)).To(BeTrue())
	g.Expect(crush.CountFailureDomains(spread)).To(Equal(3))

	for range 2 {
		g.Expect(c.CreatePool(ctx, ceph.PoolRequest{Name: name, Rule: name, Size: 2, PGs: 4, AutoscaleMode: "off"})).
			To(Succeed())
	}
	g.Eventually(c.PGs).WithContext(ctx).WithArguments(name).Should(And(HaveLen(4), HaveEach(HaveField("Active()", true))))
	g.Expect(c.Pool(ctx, name)).To(HaveField("Age()", BeNumerically("~", time.Minute, time.Minute)))
	g.Expect(c.InitRBD(ctx, name)).To(Succeed())
	g.Expect(c.EnableApplication(ctx, name, "rbd")).To(Succeed())
	g.Expect(c.EnableApplication(ctx, name, "rgw")).To(beRefused(), "the pool has an application")
	settings := func() (map[string]string, error) {
		pool, err := c.Pool(ctx, name)
		g.Expect(pool, err).To(And(HaveField("Type", ceph.PoolReplicated), HaveField("Rule", crush.Rule(name).ID),
			HaveField("Applications", HaveKey("rbd"))))
		return c.PoolSettings(ctx, pool)
	}
	g.Expect(settings()).To(And(
		HaveKeyWithValue("size", "2"), HaveKeyWithValue("min_size", "1"), HaveKeyWithValue("pg_autoscale_mode", "off")))

	changes := [][2]string{
		{"size", "3"}, {"bulk", "false"}, {"compression_mode", "force"}, {"target_size_ratio", "0.1"},
		{ceph.QuotaObjects, "50"},
	}
	set := func(change [2]string) error { return c.SetPool(ctx, name, change[0], change[1]) }
	g.Expect(ceph.Concurrently(changes, set)).To(HaveEach(Succeed()))
	g.Expect(settings()).To(And(HaveKeyWithValue("min_size", "2"), HaveKeyWithValue("compression_mode", "force"),
		HaveKeyWithValue("target_size_ratio", "0.10000000000000001"), HaveKeyWithValue(ceph.QuotaObjects, "50")))
	g.Expect(c.SetPool(ctx, name, "compression_mode", "unset")).To(Succeed())
	g.Expect(c.SetPool(ctx, name, "target_size_ratio", "0")).To(Succeed())
	g.Expect(settings()).NotTo(Or(HaveKey("compression_mode"), HaveKey("target_size_ratio")))
	g.Expect(c.SetPool(ctx, name, "compression_mode", "zippy")).To(beRefused())
	g.Expect(c.SetPool(ctx, name, "no_such_setting", "1")).To(beRefused())

	notFromInit := func(o ceph.Object) bool {
		return o != ceph.Object{Name: "rbd_info"} && o != ceph.Object{Name: "rbd_trash"}
	}
	g.Expect(c.FindObject(ctx, name, notFromInit)).To(BeNil())
	hidden := ceph.Object{Namespace: "tenant", Name: "x"}
	g.Expect(c.putObject(name, hidden)).To(Succeed())
	g.Expect(c.FindObject(ctx, name, notFromInit)).To(Equal(&hidden))

	g.Expect(c.RemoveRule(ctx, name)).NotTo(Succeed())
	g.Expect(c.DestroyPool(ctx, name)).To(Succeed())
	g.Expect(c.Pool(ctx, name)).To(BeNil())
	g.Expect(c.RemoveRule(ctx, name)).To(Succeed())
}

func defaultPGPNum(ctx context.Context, g *WithT, c cluster) {
	option := ceph.Option{Who: "global", Name: "osd_pool_default_pgp_num"}
	g.Expect(c.SetConfig(ctx, option, "64")).To(Succeed())
	for name, pgs := range map[string]int64{"contract-chosen": 0, "contract-given": 2} {
		g.Expect(c.CreatePool(ctx, ceph.PoolRequest{Name: name, Rule: "replicated_rule", Size: 3, PGs: pgs})).To(Succeed())
		g.Expect(c.Pools(ctx)).To(ContainElement(HaveField("Name", name)))
		g.Expect(c.DestroyPool(ctx, name)).To(Succeed())
	}
	g.Expect(c.RemoveConfig(ctx, option)).To(Succeed())
}

func erasure(ctx context.Context, g *WithT, c cluster) {
	const name = "contract-ec"
	code := ceph.ErasureCode{K: 2, M: 1, Plugin: "jerasure", StripeUnit: "16384", Root: "default", FailureDomain: "host"}
	g.Expect(c.ErasureCode(ctx, name)).To(BeNil())
	for range 2 {
		g.Expect(c.CreateErasureCode(ctx, name, code)).To(Succeed())
		g.Expect(c.CreateErasureRule(ctx, name, name)).To(Succeed())
	}
	g.Expect(c.ErasureCode(ctx, name)).To(Equal(&code))
	code.K = 3
	g.Expect(c.CreateErasureCode(ctx, name, code)).To(beRefused())

	g.Expect(c.CreatePool(ctx, ceph.PoolRequest{Name: name, Rule: name, ECProfile: name})).To(Succeed())
	g.Expect(c.Pool(ctx, name)).To(And(HaveField("Type", ceph.PoolErasure), HaveField("ECProfile", name),
		HaveField("Size", int64(3)), HaveField("MinSize", int64(2))))
	g.Expect(c.RemoveErasureCode(ctx, name)).To(MatchError(syscall.EBUSY))
	g.Expect(c.DestroyPool(ctx, name)).To(Succeed())
	g.Expect(c.RemoveRule(ctx, name)).To(Succeed())
	g.Expect(c.RemoveErasureCode(ctx, name)).To(Succeed())
	g.Expect(c.ErasureCode(ctx, name)).To(BeNil())
}

func rulesWithSeveralSteps(ctx context.Context, g *WithT, c cluster) {
	const name = "contract-steps"
	before, err := c.CrushMap(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	spread := ceph.Placement{Root: "default", FailureDomain: "host", Class: "nvme", PerDomain: 2, SubFailureDomain: "osd"}
	g.Expect(c.CreateReplicatedRule(ctx, name, spread)).To(beRefused(), "no OSD has that class")
	spread.Class = "hdd"
	for range 2 {
		g.Expect(c.CreateReplicatedRule(ctx, name, spread)).To(Succeed())
	}
	after, err := c.CrushMap(ctx)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(after.Rule(name).IsReplicatedWith(spread)).To(BeTrue())
	g.Expect(c.RemoveRule(ctx, name)).To(Succeed())
	g.Expect(c.CrushMap(ctx)).To(Equal(before))
}
