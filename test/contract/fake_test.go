package contract

import (
	"fmt"
	"testing"

	"github.com/google/uuid"
	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/test/fakeceph"
)

func TestFake(t *testing.T) {
	fake := fakeceph.New(uuid.NewString())
	fake.SetUp("mgr", "a", true, "")
	for _, id := range []string{"a", "b", "c"} {
		fake.SetUp("mon", id, true, "")
		fake.SetUp("osd", fmt.Sprint(fake.NewOSD(uuid.NewString(), "hdd")), true, "host="+id+" root=default")
	}
	conn, err := fake.Dial()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	client := ceph.NewClient(conn)
	defer client.Close()
	// As the operator has done for the real cluster.
	NewWithT(t).Expect(client.SetConfig(t.Context(), ceph.Option{Who: "global", Name: "mon_allow_pool_delete"}, "true")).To(Succeed())

	contract(t, client, func(pool string, object ceph.Object) error { return fake.SetObjects(pool, object) })
}
