package dashboard

import (
	"math/rand/v2"
	"testing"

	"github.com/rookery-io/rookery/internal/ceph"
)

func options(port string) map[ceph.Option]string {
	return map[ceph.Option]string{
		{Who: "mgr", Name: prefix + "ssl"}: "false", {Who: "mgr", Name: prefix + "server_port"}: port,
	}
}

func running() *ceph.MgrMap {
	return &ceph.MgrMap{
		Available: true, AvailableModules: []ceph.Named{{Name: Module}}, Enabled: []string{Module},
		Services: map[string]string{Module: "http://mgr"},
	}
}

func TestPlan(t *testing.T) {
	_, stored := plan(running(), options("7000"), record{}, "fsid", "old")
	for name, tt := range map[string]struct {
		edit           func(*ceph.MgrMap)
		port, password string
		want           step
	}{
		"unchanged":     {func(*ceph.MgrMap) {}, "7000", "old", ready},
		"new password":  {func(*ceph.MgrMap) {}, "7000", "new", ensureUser},
		"no password":   {func(*ceph.MgrMap) {}, "7001", "", wait},
		"new port":      {func(*ceph.MgrMap) {}, "7001", "old", restartModule},
		"no active mgr": {func(m *ceph.MgrMap) { m.Available = false }, "7001", "old", wait},
		"disabled":      {func(m *ceph.MgrMap) { m.Enabled = nil }, "7001", "old", enableModule},
		"starting":      {func(m *ceph.MgrMap) { m.Services = nil }, "7000", "new", wait},
		"not installed": {func(m *ceph.MgrMap) { m.AvailableModules = nil }, "7000", "old", missingModule},
	} {
		m := running()
		tt.edit(m)
		if got, _ := plan(m, options(tt.port), stored, "fsid", tt.password); got != tt.want {
			t.Errorf("%s: got %v, want %v", name, got, tt.want)
		}
	}
}

// After a change, the dashboard must end up on the new port, and must not count as ready before that.
func TestRestartWithFaults(t *testing.T) {
	for seed := range uint64(100) {
		random, m, port := rand.New(rand.NewPCG(seed, 0)), running(), "7000"
		last, stored := plan(m, options(port), record{}, "fsid", "password")
		for range 40 {
			var next record
			if last, next = plan(m, options("7001"), stored, "fsid", "password"); last == ready && port != "7001" {
				t.Fatalf("seed %d: the dashboard is ready on the old port", seed)
			}
			if random.IntN(3) == 0 {
				continue
			}
			switch last {
			case restartModule:
				m.Enabled = nil
			case enableModule:
				m.Enabled, port = []string{Module}, "7001"
			default:
			}
			if random.IntN(3) > 0 {
				stored = next
			}
		}
		if last != ready {
			t.Errorf("seed %d: the last step is %v", seed, last)
		}
	}
}
