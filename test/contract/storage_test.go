package contract

import (
	"context"
	"net/http"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

func newPool(ctx context.Context, g *WithT, c cluster, name string) {
	pool := ceph.PoolRequest{Name: name, Rule: "replicated_rule", Size: 3, PGs: 1, AutoscaleMode: "off"}
	g.Expect(c.CreatePool(ctx, pool)).To(Succeed())
}

// filesystems runs without an MDS. Only `make test-storage` tests calls that need an MDS against real Ceph.
func filesystems(ctx context.Context, g *WithT, c cluster) {
	const name = "contract"
	pools := []string{"contract-metadata", "contract-first", "contract-second"}
	g.Expect(c.CreateFS(ctx, name, pools[0], pools[1])).To(beRefused())
	for _, pool := range pools {
		newPool(ctx, g, c, pool)
	}
	g.Expect(c.CreateFS(ctx, name, pools[0], pools[1])).To(Succeed())
	g.Expect(c.AddDataPool(ctx, name, pools[2])).To(Succeed())
	g.Expect(c.SetFS(ctx, name, "allow_standby_replay", "true")).To(Succeed())
	g.Expect(c.SetFS(ctx, name, "down", "true")).To(Succeed())
	m, err := c.FSMap(ctx)
	g.Expect(m.Find(name), err).To(And(HaveField("Map.DataPools", HaveLen(2)), HaveField("Map.MaxMDS", BeZero()),
		HaveField("Map.Flags.StandbyReplay", true)))
	osds, err := c.OSDMap(ctx)
	g.Expect(osds.PoolName(m.Find(name).Map.MetadataPool), err).To(Equal(pools[0]))

	for _, pool := range pools {
		g.Expect(c.DestroyPool(ctx, pool)).To(MatchError(syscall.EBUSY), "the filesystem uses %s", pool)
	}
	g.Expect(c.RemoveFS(ctx, name)).To(Succeed())
	g.Expect(c.FSMap(ctx)).To(HaveField("Filesystems", BeEmpty()))
	g.Expect(ceph.Concurrently(pools, func(pool string) error { return c.DestroyPool(ctx, pool) })).To(HaveEach(Succeed()))
}

func images(ctx context.Context, g *WithT, c cluster) {
	const name = "contract-images"
	newPool(ctx, g, c, name)
	g.Eventually(c.InitRBD).WithContext(ctx).WithArguments(name).Should(Succeed())
	change := func(change func(ceph.RBD) error) error { return c.ChangeRBD(ctx, name, "", change) }
	has := func(rbd ceph.RBD) (bool, error) { return rbd.HasNamespace("tenant") }
	g.Expect(change(func(rbd ceph.RBD) error { return rbd.CreateNamespace("tenant") })).To(Succeed())
	g.Expect(ceph.UseRBD(ctx, c.Client, name, "", has)).To(BeTrue())
	remove := func(rbd ceph.RBD) error { return rbd.RemoveNamespace("tenant") }
	g.Expect(c.setImage(name, "tenant", true)).To(Succeed())
	g.Expect(change(remove)).To(MatchError(syscall.EBUSY))
	g.Expect(c.setImage(name, "tenant", false)).To(Succeed())
	g.Expect(change(remove)).To(Succeed())
	g.Expect(ceph.UseRBD(ctx, c.Client, name, "", has)).To(BeFalse())

	g.Expect(ceph.UseRBD(ctx, c.Client, name, "", ceph.RBD.MirrorMode)).To(Equal(ceph.MirrorDisabled))
	g.Expect(change(func(rbd ceph.RBD) error { return rbd.SetMirrorMode(ceph.MirrorImage) })).To(Succeed())
	addPeer := func(rbd ceph.RBD) (string, error) { return rbd.AddPeer("far", "client.far") }
	id, err := ceph.UseRBD(ctx, c.Client, name, "", addPeer)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(change(func(rbd ceph.RBD) error {
		return rbd.SetPeerAccess(id, ceph.PeerAccess{Client: "client.far", MonHost: "127.0.0.1:1", Key: "k"})
	})).To(Succeed())
	access := func(rbd ceph.RBD) (ceph.PeerAccess, error) { return rbd.PeerAccess(id) }
	g.Expect(ceph.UseRBD(ctx, c.Client, name, "", access)).To(Equal(ceph.PeerAccess{MonHost: "127.0.0.1:1", Key: "k"}))
	peer := cephv1.MirrorPeer{UUID: id, Direction: ceph.PeerRxOnly, SiteName: "far", ClientName: "client.far"}
	g.Expect(ceph.UseRBD(ctx, c.Client, name, "", ceph.RBD.Peers)).To(ConsistOf(peer))
	g.Expect(ceph.UseRBD(ctx, c.Client, name, "", ceph.RBD.ImageStates)).To(BeEmpty())

	level, hourly := ceph.RBDLevel{Pool: name}, cephv1.SnapshotSchedule{Interval: "1h"}
	g.Eventually(c.AddRBDSchedule).WithContext(ctx).WithArguments(level, hourly).Should(Succeed())
	g.Expect(c.RBDSchedules(ctx, level)).To(ConsistOf(cephv1.RBDSchedule{Interval: "1h"}))
	g.Expect(c.RemoveRBDSchedule(ctx, level, hourly)).To(Succeed())

	disable := func(rbd ceph.RBD) error { return rbd.SetMirrorMode(ceph.MirrorDisabled) }
	g.Expect(change(disable)).To(MatchError(syscall.EBUSY))
	g.Expect(change(func(rbd ceph.RBD) error { return rbd.RemovePeer(id) })).To(Succeed())
	g.Expect(change(disable)).To(Succeed())
	g.Expect(c.DestroyPool(ctx, name)).To(Succeed())
}

func gateway(t *testing.T, c *rgwadmin.Client) {
	g, ctx := NewWithT(t), t.Context()
	const name = "contract"
	g.Expect(c.Ping(ctx)).To(Succeed())
	g.Expect(c.User(ctx, name)).To(BeNil())
	user, twin, keys := rgwadmin.NewUser(name, "tests"), rgwadmin.NewUser("twin", "tests"), rgwadmin.NewKeys()
	user.Quota, user.OpMask = rgwadmin.NewQuota(1000, -1), "read, write"
	user.Caps = []rgwadmin.Cap{{Type: "usage", Perm: "*"}}
	user.SetKeys(keys)
	twin.SetKeys(keys)
	g.Expect(c.SaveUser(ctx, user)).To(Succeed())
	g.Expect(rgwadmin.HasStatus(c.SaveUser(ctx, twin), http.StatusConflict)).To(BeTrue())
	g.Expect(c.User(ctx, name)).To(And(HaveField("Owner()", "tests"), HaveField("OwnKeys()", ConsistOf(keys)),
		HaveField("Quota", user.Quota), HaveField("BucketQuota", user.BucketQuota), HaveField("Caps", user.Caps),
		HaveField("OpMask", user.OpMask)))

	g.Expect(c.UsersWithPrefix(ctx, "contr")).To(ConsistOf(name))
	g.Expect(c.BucketOwner(ctx, name)).To(BeEmpty())
	g.Expect(c.CreateBucket(ctx, name, rgwadmin.NewKeys())).NotTo(Succeed())
	g.Expect(c.CreateBucket(ctx, name, keys)).To(Succeed())
	g.Expect(c.BucketOwner(ctx, name)).To(Equal(name))
	g.Expect(c.BucketsOf(ctx, name)).To(ConsistOf(name))
	for _, allowed := range []bool{false, true, true, false} {
		g.Expect(c.SetAccess(ctx, name, "guest", allowed)).To(Succeed())
	}
	bucketSettings(t, c, name)
	accounts(t, c, name)
	g.Expect(c.RemoveUser(ctx, name)).NotTo(Succeed())
	for range 2 {
		g.Expect(c.DestroyBucket(ctx, name)).To(Succeed())
		g.Expect(c.RemoveUser(ctx, name)).To(Succeed())
	}
	g.Expect(c.User(ctx, name)).To(BeNil())
}
