package inspect

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/node/probe"
)

// fakeHost is a folder that stands for the node's files. Its lock is free while the channel has room.
type fakeHost struct {
	root string
	lock chan struct{}
}

func newHost(t *testing.T, files map[string]string) fakeHost {
	host, g := fakeHost{t.TempDir(), make(chan struct{}, 1)}, NewWithT(t)
	for name, text := range files {
		g.Expect(os.MkdirAll(filepath.Dir(host.root+name), 0o700)).To(Succeed())
		g.Expect(os.WriteFile(host.root+name, []byte(text), 0o600)).To(Succeed())
	}
	return host
}

func (h fakeHost) HostPath(name string) (string, error) { return filepath.EvalSymlinks(h.root + name) }
func (h fakeHost) Lock() (io.Closer, error)             { h.lock <- struct{}{}; return h, nil }
func (h fakeHost) Close() error                         { <-h.lock; return nil }

func (fakeHost) Scan(context.Context, device.ScanRequest) (device.Report, error) {
	return device.Report{Devices: []device.Device{{Path: "/dev/sdb"}}}, nil
}

func loopbackRequest() probe.Request {
	return probe.Request{Name: "n2", IPv4: true, Networks: []probe.Selection{{Network: "public"}}}
}

func TestAModuleIsLoadedBuiltInLoadableOrMissing(t *testing.T) {
	g, host := NewWithT(t), newHost(t, map[string]string{
		"/sys/module/rbd/refcnt":           "0",
		"/lib/modules/6.1/modules.builtin": "kernel/drivers/md/dm-mod.ko\n",
		"/lib/modules/6.1/modules.dep":     "kernel/md/dm-crypt.ko.xz: kernel/fs/ceph.ko.xz\nkernel/net/libceph.ko:\n",
		"/lib/modules/6.2/modules.dep/x":   "",
	})
	names, sys := []string{"rbd", "ceph", "dm_mod", "dm_crypt"}, host.root+"/sys/module"
	g.Expect(findModules(host, sys, "6.1", names)).To(Equal(Modules{"6.1", []string{"ceph"}}))
	g.Expect(findModules(host, sys, "6.0", names)).To(Equal(Modules{"6.0", names[1:]}))
	g.Expect(findModules(host, sys, "6.2", names)).Error().To(MatchError(ContainSubstring("is a directory")))
}

func TestTheReportDescribesTheNode(t *testing.T) {
	g := NewWithT(t)
	t.Setenv(probe.EnvPodIPs, "127.0.0.1")
	request := Request{Probe: loopbackRequest(), DataDir: "/not/created/yet", Scan: &device.ScanRequest{}}
	report := describe(t.Context(), newHost(t, nil), request)
	g.Expect(report.Listeners.Value.MTUs["public"]).To(BeNumerically(">", 0))
	g.Expect(report.Space.Value.Available).To(And(BeNumerically(">", 0), BeNumerically("<=", report.Space.Value.Total)))
	g.Expect(report.Devices.Value).To(HaveLen(1))

	request.Probe.IPv6 = true
	g.Expect(describe(t.Context(), newHost(t, nil), request).Listeners.Error).To(ContainSubstring("no IPv6 address"))
}

func TestAScanGivesUpOnABusyLockAndReleasesTheLockLater(t *testing.T) {
	g, host := NewWithT(t), newHost(t, nil)
	host.lock <- struct{}{}
	g.Expect(scan(t.Context(), host, device.ScanRequest{}, 20*time.Millisecond).Error).To(ContainSubstring("20ms"))
	<-host.lock
	g.Expect(scan(t.Context(), host, device.ScanRequest{}, 10*time.Second).Value).To(HaveLen(1))
}

func TestTheTrueOffsetIsWithinTheUncertainty(t *testing.T) {
	for name, c := range map[string]struct{ ahead, before, after time.Duration }{
		"ahead":        {ahead: time.Hour},
		"behind":       {ahead: -80 * time.Millisecond},
		"slow to read": {before: 10 * time.Millisecond},
		"slow to send": {after: 10 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			listeners, err := listen(t.Context(), loopbackRequest(), []string{"127.0.0.1"}, func() time.Time {
				time.Sleep(c.before)
				defer time.Sleep(c.after)
				return time.Now().Add(c.ahead)
			})
			g.Expect(err).NotTo(HaveOccurred())
			offset := readClock(t.Context(), listeners.Clock)
			g.Expect(offset.Estimate).To(BeNumerically("~", c.ahead, offset.Uncertainty))
			g.Expect(offset.Uncertainty).To(BeNumerically("<", 25*time.Millisecond))
		})
	}
}

func TestPeersAreProbedAndTheirClocksRead(t *testing.T) {
	g := NewWithT(t)
	listeners, err := listen(t.Context(), loopbackRequest(), []string{"127.0.0.1"}, time.Now)
	g.Expect(err).NotTo(HaveOccurred())
	at := func(address netip.AddrPort) []probe.Target {
		return []probe.Target{{What: "the peer", Address: address, Probe: "n2"}}
	}
	input, err := json.Marshal([]Peer{
		{Node: "right", Targets: at(listeners.Probes["public"][0]), Clock: listeners.Clock},
		{Node: "swapped", Targets: at(listeners.Clock), Clock: listeners.Probes["public"][0]},
	})
	g.Expect(err).NotTo(HaveOccurred())
	var output bytes.Buffer
	var results []PeerResult
	g.Expect(Run(t.Context(), "peers", nil, bytes.NewReader(input), &output)).To(Succeed())
	g.Expect(json.Unmarshal(output.Bytes(), &results)).To(Succeed())
	g.Expect(results[0].Failures).To(BeEmpty())
	g.Expect(results[0].Offset).NotTo(BeNil())
	g.Expect(results[1].Failures).To(ConsistOf(ContainSubstring("something else answers")))
	g.Expect(results[1].Offset).To(BeNil())

	g.Expect(Run(t.Context(), "peers", nil, strings.NewReader("{"), io.Discard)).NotTo(Succeed())
}
