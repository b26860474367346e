//go:build e2e

package e2e

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
)

// killingProxy stands before the API server, and kills its client once a write has succeeded for the first time.
type killingProxy struct {
	mutex   sync.Mutex
	kill    context.CancelFunc
	written sets.Set[string]
}

func (p *killingProxy) afterResponse(response *http.Response) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	write := response.Request.Method + " " + response.Request.URL.Path
	if response.Request.Method == http.MethodGet || response.StatusCode >= http.StatusMultipleChoices {
		return nil
	}
	// A creation succeeds only once, and has the path of its collection.
	if response.StatusCode == http.StatusCreated || !p.written.Has(write) {
		p.written.Insert(write)
		p.kill()
		return context.Canceled
	}
	return nil
}

// undeleteCRDs runs kubectl rookery recover until it ends by itself, and returns the plan of the first run.
func undeleteCRDs() (plan string) {
	GinkgoHelper()
	config, killer := ctrl.GetConfigOrDie(), &killingProxy{written: sets.New[string]()}
	target, err := url.Parse(config.Host)
	Expect(err).NotTo(HaveOccurred())
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ModifyResponse = killer.afterResponse
	proxy.ErrorHandler = func(_ http.ResponseWriter, request *http.Request, _ error) { <-request.Context().Done() }
	proxy.Transport, err = rest.TransportFor(config)
	Expect(err).NotTo(HaveOccurred())
	server := httptest.NewServer(proxy)
	defer server.Close()
	plugin, err := filepath.Abs("bin/kubectl-rookery")
	Expect(err).NotTo(HaveOccurred())

	folder := GinkgoT().TempDir()
	for kills := 0; ; kills++ {
		running, kill := context.WithTimeout(ctx, 3*time.Minute)
		killer.mutex.Lock()
		killer.kill = kill
		killer.mutex.Unlock()
		cmd := exec.CommandContext(running, plugin, "--kubeconfig", os.DevNull, "--server", server.URL, "recover", "--yes")
		cmd.Dir = folder
		out, err := cmd.CombinedOutput()
		cause := running.Err()
		kill()
		if kills == 0 {
			plan = string(out)
		}
		if cause == nil {
			Expect(err).NotTo(HaveOccurred(), "%s", out)
			Expect(kills).To(BeNumerically(">=", 4), "a resource is detached, released and created, and its CRD is created")
			Expect(os.ReadDir(folder)).To(BeEmpty())
			AddReportEntry("kills of kubectl rookery recover", kills)
			return plan
		}
		Expect(cause).To(MatchError(context.Canceled), "%s", out)
	}
}
