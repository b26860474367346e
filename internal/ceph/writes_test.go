package ceph_test

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/test/fakeceph"
)

// audited returns a context whose hook collects the writes.
func audited(t *testing.T) (context.Context, *[]audit.Write) {
	var writes []audit.Write
	return audit.WithHook(t.Context(), func(w audit.Write) { writes = append(writes, w) }), &writes
}

// withPool connects to a fake cluster that has the pool rbd.
func withPool(t *testing.T) (*fakeceph.Cluster, ceph.Conn) {
	g := NewWithT(t)
	fake, _, _ := connections(t)
	conn, err := fake.Dial("key", nil)
	g.Expect(err).NotTo(HaveOccurred())
	pool := ceph.PoolRequest{Name: "rbd", Rule: "replicated_rule", Size: 3}
	g.Expect(ceph.NewClient(conn).CreatePool(t.Context(), pool)).To(Succeed())
	return fake, conn
}

func TestOnlySuccessfulWritesAreReported(t *testing.T) {
	g := NewWithT(t)
	_, conn := withPool(t)
	c := ceph.NewClient(conn)
	ctx, writes := audited(t)

	g.Expect(c.Pools(ctx)).To(HaveLen(1))
	g.Expect(ceph.UseRBD(ctx, c, "rbd", "", ceph.RBD.MirrorMode)).To(Equal(ceph.MirrorDisabled))
	g.Expect(c.SetPool(ctx, "absent", "size", "2")).NotTo(Succeed())
	g.Expect(c.InitRBD(ctx, "absent")).NotTo(Succeed())
	g.Expect(*writes).To(BeEmpty())

	g.Expect(c.SetPool(ctx, "rbd", "size", "2")).To(Succeed())
	g.Expect(c.SetConfig(ctx, ceph.Option{Who: "osd", Name: "osd_max_scrubs"}, "2")).To(Succeed())
	g.Expect(c.ChangeRBD(ctx, "rbd", "", func(rbd ceph.RBD) error { return rbd.CreateNamespace("a") })).To(Succeed())
	g.Expect(*writes).To(Equal([]audit.Write{
		{
			Verb: "osd pool set", Subject: "pool rbd", Description: "ceph osd pool set pool=rbd var=size val=2",
			MovesData: true,
		},
		{Verb: "config set", Subject: "osd osd_max_scrubs", Description: "ceph config set who=osd name=osd_max_scrubs"},
		{Verb: "rbd namespace create", Subject: "pool rbd", Description: `rbd namespace create rbd "a"`},
	}))
}

// noDashboardUser answers as a dashboard that has no users. The fake has no dashboard.
type noDashboardUser struct{ ceph.Conn }

func (noDashboardUser) MgrCommand([]byte) ([]byte, error) {
	return nil, &ceph.Error{Errno: syscall.ENOENT}
}

func TestDescriptionsAreOneLineWithoutSecrets(t *testing.T) {
	const secret = "hush"
	g := NewWithT(t)
	_, conn := withPool(t)
	c := ceph.NewClient(ceph.DryRun(noDashboardUser{conn}))
	ctx, writes := audited(t)
	key := ceph.NewKey(cephv1.KeyTypeAES256K)

	g.Expect([]error{
		c.SetConfig(ctx, ceph.Option{Who: "client.rgw", Name: "rgw_keystone_admin_password"}, secret),
		c.SetConfigKey(ctx, "rookery/record", []byte(secret)),
		c.AddFSPeer(ctx, "fs", &ceph.FSPeer{UUID: "u", User: "client.far", Site: "far", Key: secret}),
		c.EnsureDashboardUser(ctx, "admin", secret, true),
		c.SetOSDKey(ctx, 3, secret),
		c.SetFS(ctx, "fs", "pasted", "by\nmistake "+key),
		c.ChangeRBD(ctx, "rbd", "", func(rbd ceph.RBD) error {
			return rbd.SetPeerAccess("u", ceph.PeerAccess{Client: "client.\nfar", Key: secret})
		}),
	}).To(HaveEach(Succeed()))
	user, err := c.EnsureUser(ctx, "client.new", ceph.Caps{"mon": "allow r"})
	g.Expect(err).NotTo(HaveOccurred())

	g.Expect(*writes).To(And(HaveLen(10), ContainElement(HaveField("Subject", "osd.3"))))
	for _, w := range *writes {
		for _, hidden := range []string{secret, key, user.Key, "\n"} {
			g.Expect(w.Verb + w.Subject + w.Description).NotTo(ContainSubstring(hidden))
		}
	}
}

// readsOnly fails the test if a write reaches the mgr. It answers reads itself, as the fake lacks some of them.
type readsOnly struct {
	ceph.Conn
	t *testing.T
}

func (r readsOnly) MgrCommand(request []byte) ([]byte, error) {
	var cmd ceph.Command
	if err := json.Unmarshal(request, &cmd); err != nil || cmd.IsWrite() {
		r.t.Errorf("a dry run sent %s", request)
	}
	return nil, &ceph.Error{Errno: syscall.ENOENT}
}

// callEach calls every method of a value, except Close, with placeholder arguments.
func callEach(ctx context.Context, value reflect.Value, after func(method string)) {
	for i := range value.NumMethod() {
		name, method := value.Type().Method(i).Name, value.Method(i)
		if name == "Close" {
			continue
		}
		var arguments []reflect.Value
		for j := range method.Type().NumIn() {
			if !method.Type().IsVariadic() || j < method.Type().NumIn()-1 {
				arguments = append(arguments, placeholder(ctx, method.Type().In(j)))
			}
		}
		method.Call(arguments)
		after(name)
	}
}

func placeholder(ctx context.Context, t reflect.Type) reflect.Value {
	switch t.Kind() {
	case reflect.Interface:
		return reflect.ValueOf(ctx)
	case reflect.String:
		return reflect.ValueOf("rbd").Convert(t)
	case reflect.Pointer:
		return reflect.New(t.Elem())
	case reflect.Func:
		return reflect.MakeFunc(t, func([]reflect.Value) []reflect.Value { return []reflect.Value{reflect.Zero(t.Out(0))} })
	default:
		return reflect.Zero(t)
	}
}

func TestADryRunOfEveryMethodChangesNothing(t *testing.T) {
	g := NewWithT(t)
	fake, conn := withPool(t)
	before := fake.Writes()
	c := ceph.NewClient(ceph.DryRun(readsOnly{conn, t}))
	ctx, writes := audited(t)

	// The name of a method tells independently whether it writes. RemoveUser and PendingKey write only if the user
	// exists, SetListed only if the list changes, and ChangeRBD only if its function does.
	verbs := strings.Fields(`Add Commit Create DeleteNVMe DestroyPool Disable Enable Ensure Fail Forget Give Init Mark
		MirrorDir New Pin Purge Register Remove Rename Require Resize Reweight Rotate Set Unmirror`)
	check := func(method string) {
		hasVerb := slices.ContainsFunc(verbs, func(verb string) bool { return strings.HasPrefix(method, verb) })
		if method == "Store" || (hasVerb && method != "RemoveUser" && method != "SetListed") {
			g.Expect(*writes).NotTo(BeEmpty(), method)
		} else {
			g.Expect(*writes).To(BeEmpty(), method)
		}
		*writes = nil
	}
	callEach(ctx, reflect.ValueOf(c), check)
	g.Expect(c.ChangeRBD(ctx, "rbd", "", func(rbd ceph.RBD) error {
		callEach(ctx, reflect.ValueOf(rbd), check)
		return nil
	})).To(Succeed())
	g.Expect(fake.Writes()).To(Equal(before))
}
