//go:build scale

// Package scale measures the operator against a real API server and a simulated Ceph, and prints the figures.
// It fails for what the operator does wrong, and for a figure that misses its target.
package scale

import (
	"context"
	"fmt"
	"net"
	"os"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
	"github.com/rookery-io/rookery/test/scale/remote"
)

const (
	maxGrowth = 12
	zones     = 25
	// This covers one of the garbage collections that Go starts every two minutes.
	idleFor = 2 * time.Minute
)

var (
	ctx         = context.Background()
	operatorLog *os.File
)

func TestScale(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Hour)
	SetDefaultEventuallyPollingInterval(500 * time.Millisecond)
	SetDefaultConsistentlyPollingInterval(200 * time.Millisecond)
	ctrl.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	RunSpecs(t, "scale")
}

var _ = BeforeSuite(func() {
	// These reach etcd and the API server, but not the operator.
	GinkgoT().Setenv("GOGC", "200")
	GinkgoT().Setenv("ETCD_QUOTA_BACKEND_BYTES", fmt.Sprint(8<<30))
	Expect(os.MkdirAll(harness.Path("dist"), 0o755)).To(Succeed())
	operatorLog = must(os.Create(harness.Path("dist", "scale-operator.log")))
	DeferCleanup(operatorLog.Close)
})

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// rig is a control plane of its own, with a simulated world.
type rig struct {
	plane   *harness.Plane
	world   *harness.World
	remote  *remote.World
	address string
	nodes   []string
}

func newRig(nodes int) *rig {
	r := &rig{plane: must(harness.StartPlane(ctx))}
	DeferCleanup(r.plane.Stop)
	API = r.plane.Client
	Expect(r.plane.InstallCRDs()).To(Succeed())
	r.world = must(r.plane.StartWorld(ctx))
	DeferCleanup(r.world.Stop)
	for i := 1; i <= nodes; i++ {
		if r.nodes = append(r.nodes, fmt.Sprint("n", i)); i > harness.Nodes {
			zone := map[string]string{corev1.LabelTopologyZone: fmt.Sprint("z", 1+i%zones)}
			Expect(r.plane.AddNode(ctx, r.nodes[i-1], zone)).To(Succeed())
		}
	}
	listener := must((&net.ListenConfig{}).Listen(ctx, "tcp", "127.0.0.1:0"))
	DeferCleanup(listener.Close)
	r.remote, r.address = &remote.World{Dialer: r.world.Dialer(nil), Logs: r.world.PodLog}, listener.Addr().String()
	go func() { _ = remote.Serve(listener, r.remote) }()
	return r
}

// site makes a namespace, with blank disks on each node.
func (r *rig) site(namespace string, disksEach int) metav1.ObjectMeta {
	Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	for _, node := range r.nodes {
		for range disksEach {
			r.attach(namespace, node)
		}
	}
	return metav1.ObjectMeta{Namespace: namespace, Name: "storage"}
}

func (r *rig) attach(namespace, node string) {
	r.world.With(namespace, func(s *harness.Site) {
		name := fmt.Sprintf("nvme%dn1", len(s.Disks[node]))
		serial := fmt.Sprintf("%s-%s-%s", namespace, node, name)
		s.Disks[node] = append(s.Disks[node], device.Device{
			Path: "/dev/" + name, KernelName: name, Type: "disk", Size: 1 << 40, Identities: []string{serial},
			Links: []string{disks.ByID + "nvme-" + serial},
		})
	})
}

func newCluster(at metav1.ObjectMeta) *cephv1.CephCluster {
	return &cephv1.CephCluster{ObjectMeta: at, Spec: cephv1.ClusterSpec{
		CephVersion:          cephv1.CephVersionSpec{Image: "example.invalid/ceph:20.2.4"},
		DataDirHostPath:      "/var/lib/" + at.Namespace,
		DisruptionManagement: cephv1.DisruptionManagementSpec{ManagePodBudgets: true},
		Storage:              cephv1.StorageSpec{UseAllNodes: true, Selection: cephv1.Selection{UseAllDevices: new(true)}},
	}}
}

// each calls do for 0 to n-1, a few at a time.
func each(n int, do func(i int) error) {
	GinkgoHelper()
	var running errgroup.Group
	running.SetLimit(8)
	for i := range n {
		running.Go(func() error { return do(i) })
	}
	Expect(running.Wait()).To(Succeed())
}

// figure prints a figure and its limit, and fails the spec if the limit is exceeded.
func figure(name string, value, limit float64) {
	verdict := "met"
	if value > limit {
		verdict = "MISSED"
		// At the end, so that the other figures are still printed.
		DeferCleanup(func() { Fail(fmt.Sprintf("%s is %.2f, and may be at most %g", name, value, limit)) })
	}
	fmt.Printf("%-60s %9.2f  at most %-6g %s\n", name, value, limit, verdict)
}

// compare prints what a phase cost at one size and at ten times that.
func compare(phase string, small, large cost, maxMiB float64) {
	fmt.Printf("%s: %.0f and %.0f seconds\n", phase, small.seconds, large.seconds)
	for _, row := range []struct {
		name         string
		small, large float64
	}{
		{"CPU seconds", small.cpu, large.cpu}, {"peak MiB", small.peakMiB, large.peakMiB},
		{"API requests", float64(len(small.requests)), float64(len(large.requests))},
		{"Ceph calls", small.cephCalls, large.cephCalls},
	} {
		if row.large > 0 {
			figure(fmt.Sprintf("  %s: %.5g and %.5g; growth", row.name, row.small, row.large), row.large/row.small, maxGrowth)
		} else {
			fmt.Printf("  %s: %.5g and none\n", row.name, row.small)
		}
	}
	figure("  peak MiB", large.peakMiB, maxMiB)
}

// idle measures a time in which nothing happens, and expects no request.
func (p *process) idle() cost {
	GinkgoHelper()
	c := p.measure(func() { time.Sleep(idleFor) })
	Expect(c.requests).To(BeEmpty())
	return c
}
