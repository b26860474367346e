package ceph_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/test/fakeceph"
)

func connections(t *testing.T) (*fakeceph.Cluster, *ceph.Connections, func() (*ceph.Client, error)) {
	fake := fakeceph.New("fsid", "key", ceph.Version{}, "a")
	fake.SetUp(fakeceph.Daemon{Type: "mon", ID: "a"}, true)
	conns := ceph.NewConnections(func(ceph.Target) (ceph.Conn, error) { return fake.Dial("key", nil) }, func(string) {})
	t.Cleanup(conns.Close)
	return fake, conns, func() (*ceph.Client, error) { return conns.Get(t.Context(), "ns", ceph.Target{}) }
}

func TestConnectionFailsFastAndComesBack(t *testing.T) {
	g := NewWithT(t)
	fake, _, get := connections(t)
	client, err := get()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(get()).To(BeIdenticalTo(client))

	fake.SetUp(fakeceph.Daemon{Type: "mon", ID: "a"}, false)
	g.Expect(client.Status(t.Context())).Error().To(MatchError(ContainSubstring("do not answer")))
	g.Eventually(fake.Connections).Should(BeZero())
	g.Expect(get()).Error().To(BeAssignableToTypeOf(&ceph.NotConnectedError{}))

	fake.SetUp(fakeceph.Daemon{Type: "mon", ID: "a"}, true)
	g.Eventually(get, 10*time.Second).ShouldNot(BeNil())
}

func TestCloseWaitsForAnAbandonedCall(t *testing.T) {
	g := NewWithT(t)
	fake, conns, get := connections(t)
	client, err := get()
	g.Expect(err).NotTo(HaveOccurred())
	release := fake.Hang()
	defer release()

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	g.Expect(client.Status(ctx)).Error().To(MatchError(context.DeadlineExceeded))
	conns.Drop("ns")
	g.Consistently(fake.Connections).Should(Equal(1))
	release()
	g.Eventually(fake.Connections).Should(BeZero())
}
