package ceph_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/test/fakeceph"
)

func TestMgrMapIsReadAgainOnlyWhenItHasChanged(t *testing.T) {
	g := NewWithT(t)
	fake, conns, get := connections(t)
	dumps := 0
	conns.Timed = func(_, command string, _ time.Duration) {
		if command == "mgr dump" {
			dumps++
		}
	}
	client, err := get()
	g.Expect(err).NotTo(HaveOccurred())
	for range 3 {
		g.Expect(client.MgrMap(t.Context())).To(HaveField("Available", false))
	}
	g.Expect(dumps).To(Equal(1))

	fake.SetUp(fakeceph.Daemon{Type: "mgr", ID: "a"}, true)
	g.Expect(client.MgrMap(t.Context())).To(HaveField("Active", "a"))
}
