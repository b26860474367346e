//go:build scale

package scale

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/procfs"

	"github.com/rookery-io/rookery/test/harness"
)

// maxMiB is the memory in which the operator must run 10,000 OSDs.
const maxMiB = 600

// process is a running operator.
type process struct {
	rig      *rig
	cmd      *exec.Cmd
	proc     procfs.Proc
	profiles string
	watching sync.WaitGroup

	mu       sync.Mutex
	requests []string
	peakRSS  uint64
	threads  int
}

// cost is what the operator spent on one phase.
type cost struct {
	seconds, cpu, peakMiB, cephCalls, threads, goroutines float64

	requests []string
}

func (c cost) print(osds int, phase string) {
	fmt.Printf("%d OSDs, %s: %.0f seconds, %.2f CPU seconds, %.0f MiB, %d API requests, %.0f Ceph calls\n",
		osds, phase, c.seconds, c.cpu, c.peakMiB, len(c.requests), c.cephCalls)
}

func (c cost) writes() []string {
	return slices.DeleteFunc(slices.Clone(c.requests), func(r string) bool { return strings.HasPrefix(r, "GET ") })
}

func (r *rig) start(flags ...string) *process { return r.startProgram("scale-manager", flags...) }

// startProgram runs a build of test/scale/manager from the folder bin.
func (r *rig) startProgram(name string, flags ...string) *process {
	kubeconfig := filepath.Join(GinkgoT().TempDir(), "kubeconfig")
	Expect(os.WriteFile(kubeconfig, must(r.plane.OperatorKubeconfig()), 0o600)).To(Succeed())
	p := &process{rig: r, profiles: must(harness.FreeAddress(ctx))}
	p.cmd = exec.CommandContext(ctx, harness.Path("bin", name), "-kubeconfig", kubeconfig, "-namespace", harness.Namespace,
		"-webhooks", r.plane.WebhookAddress(), "-world", r.address, "-profiles", p.profiles)
	p.cmd.Args = append(p.cmd.Args, flags...)
	p.cmd.Env = []string{"ROOK_CURRENT_NAMESPACE_ONLY=false", "ROOKERY_NODE_IMAGE=example.invalid/rookery:1"}
	// The process has no container, so it is given the value that it would derive from a memory limit of maxMiB.
	p.cmd.Env = append(p.cmd.Env, fmt.Sprintf("GOMEMLIMIT=%dMiB", maxMiB*9/10))
	p.cmd.Stderr = operatorLog
	lines := bufio.NewScanner(must(p.cmd.StdoutPipe()))
	Expect(p.cmd.Start()).To(Succeed())
	p.proc = must(procfs.NewProc(p.cmd.Process.Pid))
	ended := make(chan struct{})
	p.watching.Go(func() {
		defer close(ended)
		for lines.Scan() {
			p.mu.Lock()
			p.requests = append(p.requests, lines.Text())
			p.mu.Unlock()
		}
	})
	p.watching.Go(func() {
		for {
			select {
			case <-ended:
				return
			case <-time.After(50 * time.Millisecond):
				p.sample()
			}
		}
	})
	DeferCleanup(p.stop)
	Eventually(p.goroutines).Should(BeNumerically(">", 0))
	return p
}

func (p *process) stop() {
	if p.cmd.ProcessState == nil {
		Expect(p.cmd.Process.Signal(syscall.SIGTERM)).To(Succeed())
		p.watching.Wait()
		Expect(p.cmd.Wait()).To(Succeed())
	}
}

func (p *process) sample() {
	// A process that has just ended has neither.
	status, _ := p.proc.NewStatus()
	stat, _ := p.proc.Stat()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.peakRSS, p.threads = max(p.peakRSS, status.RssAnon), max(p.threads, stat.NumThreads)
}

func (p *process) profile(query string) ([]byte, error) {
	return download("http://" + p.profiles + "/debug/pprof/" + query)
}

func download(url string) ([]byte, error) {
	resp, err := http.DefaultClient.Do(must(http.NewRequestWithContext(ctx, http.MethodGet, url, nil)))
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	return io.ReadAll(resp.Body)
}

func (p *process) goroutines() (n float64, err error) {
	text, err := p.profile("goroutine?debug=1")
	if err == nil {
		_, err = fmt.Sscanf(string(text), "goroutine profile: total %f", &n)
	}
	return n, err
}

// quiet waits until the operator has made no request for a while, so that a phase's last requests count toward that
// phase.
func (p *process) quiet() {
	count := func() int {
		p.mu.Lock()
		defer p.mu.Unlock()
		return len(p.requests)
	}
	Eventually(func(g Gomega) { g.Consistently(count, "4s").Should(Equal(count())) }).Should(Succeed())
}

func (p *process) measure(phase func()) cost {
	p.mu.Lock()
	p.requests, p.peakRSS, p.threads = nil, 0, 0
	p.mu.Unlock()
	began, cpu, calls := time.Now(), must(p.proc.Stat()).CPUTime(), p.rig.remote.Calls.Load()
	phase()
	p.sample()
	c := cost{seconds: time.Since(began).Seconds(), cpu: must(p.proc.Stat()).CPUTime() - cpu,
		cephCalls: float64(p.rig.remote.Calls.Load() - calls)}
	c.goroutines = must(p.goroutines())
	p.mu.Lock()
	defer p.mu.Unlock()
	c.peakMiB, c.threads, c.requests = float64(p.peakRSS)/(1<<20), float64(p.threads), p.requests
	return c
}
