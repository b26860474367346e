package contract

import (
	"fmt"
	"net/http/httptest"
	"net/netip"
	"testing"

	"github.com/google/uuid"
	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/rgwadmin"
	"github.com/rookery-io/rookery/test/fakeceph"
	"github.com/rookery-io/rookery/test/fakergw"
)

func TestFake(t *testing.T) {
	version := ceph.Version{Major: 20, Minor: 2, Patch: 4}
	key := ceph.NewKey(version.KeyType())
	fake := fakeceph.New(uuid.NewString(), key, version, "a", "b", "c")
	fake.SetUp(fakeceph.Daemon{Type: "mgr", ID: "a", Version: version}, true)
	for _, id := range []string{"a", "b", "c"} {
		fake.SetUp(fakeceph.Daemon{Type: "mon", ID: id, Version: version}, true)
		osd := fmt.Sprint(fake.NewOSD(uuid.NewString(), "hdd"))
		fake.SetUp(fakeceph.Daemon{Type: "osd", ID: osd, Version: version, Location: "host=" + id + " root=default"}, true)
	}
	conn, err := fake.Dial(key, nil)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	client := ceph.NewClient(conn)
	defer client.Close()
	// The operator sets this option on the real cluster.
	allowDelete := ceph.Option{Who: "global", Name: "mon_allow_pool_delete"}
	NewWithT(t).Expect(client.SetConfig(t.Context(), allowDelete, "true")).To(Succeed())

	contract(t, cluster{
		Client:    client,
		putObject: func(pool string, object ceph.Object) error { return fake.SetObjects(pool, object) },
		setImage: func(pool, namespace string, exists bool) error {
			if exists {
				return fake.SetObjects(pool, ceph.Object{Namespace: namespace, Name: "rbd_id.image"})
			}
			return fake.SetObjects(pool)
		},
	})
}

func TestFakeGateway(t *testing.T) {
	fake, keys := fakergw.New(), rgwadmin.NewKeys()
	fake.SetOperator(keys.Access)
	server := httptest.NewServer(fake)
	defer server.Close()
	gateway(t, &rgwadmin.Client{Address: netip.MustParseAddrPort(server.Listener.Addr().String()), Keys: keys})
}
