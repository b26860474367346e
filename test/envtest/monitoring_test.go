package envtest

import (
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	monitoringv1 "github.com/rookery-io/rookery/internal/daemon/ceph/monitoring/v1"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("The ServiceMonitors", func() {
	It("have the labels that select them, and add those that Ceph's rules and dashboards join on", func() {
		crd := Create(PlaceholderCRD(monitoringv1.GroupVersion, "ServiceMonitor"))
		DeferCleanup(func() { deleted(crd); restartOperator(nil) })
		s, cluster := readySite()
		Expect(API.Status().Patch(ctx, cluster,
			client.RawPatch(types.MergePatchType, []byte(`{"status":{"tools":{"exporter":true}}}`)))).To(Succeed())
		Patch(cluster, `{"spec":{"monitoring":{"enabled":true,"interval":"1m"},"labels":{"all":{"site":"east"},
			"monitoring":{"release":"stack","rook.io/managedBy":"first"},
			"exporter":{"team":"nodes","rook.io/managedBy":"second"}}}}`)

		for _, want := range []struct{ name, port, team, managedBy string }{
			{"rook-ceph-mgr", "http-metrics", "rook", "first"},
			{"rook-ceph-exporter", "ceph-exporter-http-metrics", "nodes", "second"},
		} {
			monitor := &unstructured.Unstructured{}
			monitor.SetGroupVersionKind(monitoringv1.GroupVersion.WithKind("ServiceMonitor"))
			Eventually(func() error { return API.Get(ctx, client.ObjectKey{Namespace: s.name, Name: want.name}, monitor) }).
				Should(Succeed())
			Expect(monitor.GetLabels()).To(And(HaveKeyWithValue("team", want.team), HaveKeyWithValue("site", "east"),
				HaveKeyWithValue("release", "stack")))
			Expect(yaml.Marshal(monitor.Object["spec"])).To(MatchYAML(`
selector: {matchLabels: {app: ` + want.name + `, rook_cluster: ` + s.name + `}}
endpoints:
  - {port: ` + want.port + `, path: /metrics, interval: 60s, honorLabels: true,
     relabelings: [{targetLabel: cluster, replacement: ` + s.name + `},
       {targetLabel: managedBy, replacement: ` + want.managedBy + `}]}`))

			// The job is named after the Service.
			service := Read(&corev1.Service{ObjectMeta: s.meta(want.name)})
			Expect(service.Labels).To(And(HaveKeyWithValue("app", want.name), HaveKeyWithValue("rook_cluster", s.name)))
			Expect(service.Spec.Ports).To(ConsistOf(HaveField("Name", want.port)))
		}
	})
})

// scraper reads the operator's metrics as a service account that is allowed to.
func (s site) scraper(address string) func() (string, error) {
	account, request := Create(&corev1.ServiceAccount{ObjectMeta: s.meta("scraper")}), &authenticationv1.TokenRequest{}
	Expect(API.SubResource("token").Create(ctx, account, request)).To(Succeed())
	role := Create(&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: s.name}, Rules: []rbacv1.PolicyRule{
		{NonResourceURLs: []string{"/metrics"}, Verbs: []string{"get"}},
	}})
	Create(&rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: s.name}, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name},
		Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: s.name, Name: account.Name}},
	})
	web := &http.Client{
		Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true},
	}
	return func() (string, error) {
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+address+"/metrics", nil)
		req.Header.Set("Authorization", "Bearer "+request.Status.Token)
		resp, err := web.Do(req)
		if err != nil {
			return "", err
		}
		body, err := io.ReadAll(resp.Body)
		return string(body), errors.Join(err, resp.Body.Close())
	}
}

var _ = Describe("The Grafana dashboards", func() {
	dir := harness.Path("config", "grafana")

	It("use only metrics and labels that the operator serves, and show every metric of Rookery's own", func() {
		address, err := harness.FreeAddress(ctx)
		Expect(err).NotTo(HaveOccurred())
		restartOperator(nil, func(o *operator.Options) { o.MetricsAddress = address })
		s, _ := readySite()
		awaitWebhooks()
		scrape := s.scraper(address)
		Eventually(scrape).Should(ContainSubstring("\nrookery_cluster_health{"))
		served, err := scrape()
		Expect(err).NotTo(HaveOccurred())

		var (
			selector = regexp.MustCompile(`(\w+)\{([^}]*)\}`)
			matched  = regexp.MustCompile(`(\w+)[=!]`)
			grouping = regexp.MustCompile(`by \(([^)]*)\)`)
			// A metric's name has an underscore, and is not called as a function is.
			bare = regexp.MustCompile(`\w+_\w+([^\w(]|$)`)
			all  string
		)
		for _, query := range DashboardQueries(dir) {
			all += query.PromQL + "\n"
			Expect(selector.ReplaceAllString(query.PromQL, "")).
				NotTo(MatchRegexp(bare.String()), "%s: give each metric a selector", query.Source)
			for _, use := range selector.FindAllStringSubmatch(query.PromQL, -1) {
				if use[1] == "up" {
					continue
				}
				// Prometheus adds the last three.
				series := regexp.MustCompile(`(?m)^` + use[1] + `[{ ].*`).FindString(served)
				Expect(series).NotTo(BeEmpty(), "%s: there is no metric %s", query.Source, use[1])
				series += ",job=,pod=,instance="
				for _, label := range matched.FindAllStringSubmatch(use[2], -1) {
					Expect(series).To(MatchRegexp(`[{,]`+label[1]+"="), query.Source)
				}
				for _, group := range grouping.FindAllStringSubmatch(query.PromQL, -1) {
					for _, label := range regexp.MustCompile(`\w+`).FindAllString(group[1], -1) {
						Expect(series).To(MatchRegexp(`[{,]`+label+"="), query.Source)
					}
				}
			}
		}
		for _, own := range regexp.MustCompile(`(?m)^# TYPE (rookery_\w+)`).FindAllStringSubmatch(served, -1) {
			Expect(all).To(MatchRegexp(own[1] + `(_bucket)?\{`))
		}
	})

	It("are all in the ConfigMap", func() {
		files, err := filepath.Glob(filepath.Join(dir, "*.json"))
		Expect(files, err).NotTo(BeEmpty())
		for _, file := range files {
			Expect(os.ReadFile(filepath.Join(dir, "kustomization.yaml"))).
				To(ContainAll("- "+filepath.Base(file), `grafana_dashboard: "1"`))
		}
	})
})
