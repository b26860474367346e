package ceph_test

import (
	"context"
	"sync/atomic"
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

// endless lists objects until visit returns false.
type endless struct {
	ceph.Conn
	listing atomic.Int32
}

func (e *endless) Objects(_ string, visit func(namespace, name string) bool) error {
	e.listing.Add(1)
	defer e.listing.Add(-1)
	for visit("", "object") {
		time.Sleep(time.Millisecond)
	}
	return nil
}

func TestListingsLeaveRoomForCommandsAndEndWithTheirContext(t *testing.T) {
	g := NewWithT(t)
	fake, _, _ := connections(t)
	conn, err := fake.Dial("key", nil)
	g.Expect(err).NotTo(HaveOccurred())
	slow := &endless{Conn: conn}
	client := ceph.NewClient(slow)

	listing, cancel := context.WithCancel(t.Context())
	defer cancel()
	results := make(chan error, 100)
	for range cap(results) {
		go func() {
			_, err := client.FindObject(listing, "huge", func(ceph.Object) bool { return false })
			results <- err
		}()
	}
	g.Eventually(slow.listing.Load).Should(BeNumerically(">=", 16))
	soon, stop := context.WithTimeout(t.Context(), 5*time.Second)
	defer stop()
	g.Expect(client.Status(soon)).To(HaveField("FSID", "fsid"))

	cancel()
	for range cap(results) {
		g.Expect(<-results).To(MatchError(context.Canceled), "an interrupted listing must not look empty")
	}
	g.Eventually(slow.listing.Load).Should(BeZero())
}
