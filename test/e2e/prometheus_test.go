//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	monitoringv1 "github.com/rookery-io/rookery/internal/daemon/ceph/monitoring/v1"
	. "github.com/rookery-io/rookery/test/kit"
)

// monitoringCRDs applies placeholders for the Prometheus operator's CRDs.
func monitoringCRDs() {
	GinkgoHelper()
	for _, kind := range []string{"ServiceMonitor", "PrometheusRule"} {
		crd := PlaceholderCRD(monitoringv1.GroupVersion, kind)
		Expect(client.IgnoreAlreadyExists(API.Create(ctx, crd))).To(Succeed())
		// kubectl wait fails at once for a CRD that has no conditions yet.
		Eventually(func() (string, error) {
			return run(nil, "kubectl", "wait", "--for=condition=Established", "crd/"+crd.Name)
		}).Should(ContainSubstring("condition met"))
	}
}

// scraping needs the operator and a Ready cluster in the namespace, both with monitoring enabled, and Ceph's
// PrometheusRule.
func scraping() {
	Describe("under Prometheus", func() {
		var (
			server    prometheusServer
			jobs      []string
			ruleCount int
		)
		stalled := &cephv1.CephBlockPool{ObjectMeta: named("stalled")}

		BeforeAll(func() {
			// This comes first, as its alert takes five minutes to fire.
			apply(stalled, "spec: {replicated: {size: 3}, failureDomain: shelf}")
			DeferCleanup(func() error { return client.IgnoreNotFound(API.Delete(ctx, stalled)) })
			Eventually(Condition(stalled, "Stalled")).Should(HavePrefix("True"))

			jobs = []string{"rookery-metrics", "rook-ceph-mgr"}
			if Read(theCluster()).Status.Tools.Exporter {
				jobs = append(jobs, "rook-ceph-exporter")
			}
			dir := GinkgoT().TempDir()
			tokenFile := writeInto(dir, "token", []byte(scraperToken()))
			var config prometheusConfig
			Eventually(func(g Gomega) {
				config.Scrapes = scrapeConfigs(tokenFile)
				for _, job := range jobs {
					g.Expect(config.Scrapes).
						To(ContainElement(HaveField("Static", ContainElement(HaveField("Labels", HaveKeyWithValue("job", job))))))
				}
			}).WithPolling(2 * time.Second).Should(Succeed())
			config.RuleFiles, ruleCount = ruleFiles(dir)
			server = startPrometheus(dir, config)
		})

		It("scrapes the operator, the mgr and any exporters", func() {
			Eventually(server.targets).Should(HaveEach(And(HaveField("Health", "up"), HaveField("LastError", ""))))
			for _, job := range jobs {
				Eventually(server.query).WithArguments(fmt.Sprintf("up{job=%q} == 1", job)).ShouldNot(BeEmpty(), job)
			}
			By("giving the operator's series the cluster's namespace, and Ceph's the label that its rules join on")
			for _, series := range []string{`rookery_cluster_osds_up{namespace=%q} > 0`,
				`ceph_health_status{job="rook-ceph-mgr", cluster=%q}`, `ceph_osd_up{cluster=%q} == 1`} {
				Eventually(server.query).WithArguments(fmt.Sprintf(series, namespace)).ShouldNot(BeEmpty(), series)
			}
		})

		It("loads the operator's rules and Ceph's, and evaluates each without an error", func() {
			// A join can fail only once there are series to join.
			scraped := time.Now()
			Eventually(server.rules).WithPolling(2 * time.Second).
				Should(And(HaveLen(ruleCount), HaveEach(HaveField("LastEvaluation", BeTemporally(">", scraped)))))
			rules, err := server.rules()
			Expect(rules, err).To(HaveEach(And(HaveField("Health", "ok"), HaveField("LastError", ""))))
			Expect(rules).To(ContainElement(HaveField("Name", "CephHealthError")))
			Expect(rules).To(ContainElement(And(HaveField("Name", "RookeryDown"), HaveField("State", "inactive"))))
		})

		It("answers every query of the dashboards", func() {
			dir := GinkgoT().TempDir()
			for _, configMap := range listOf[corev1.ConfigMap]("configmaps", "-n", namespace, "-l", "grafana_dashboard=1") {
				for name, text := range configMap.Data {
					writeInto(dir, name, []byte(text))
				}
			}
			for _, query := range DashboardQueries(dir) {
				Expect(server.query(query.PromQL)).Error().NotTo(HaveOccurred(), query.Source)
				if !query.MayBeEmpty {
					// A rate needs two scrapes.
					Eventually(server.query).WithArguments(query.PromQL).WithTimeout(time.Minute).ShouldNot(BeEmpty(), query.Source)
				}
			}
		})

		It("fires an alert for a Stalled resource, until that is gone", func() {
			alert := fmt.Sprintf(`ALERTS{alertname="RookeryResourceStalled", alertstate="firing", namespace=%q, name=%q}`,
				namespace, stalled.Name)
			Eventually(server.query).WithArguments(alert).WithTimeout(8 * time.Minute).WithPolling(5 * time.Second).
				Should(HaveLen(1))
			deleteAndWait(stalled)
			Eventually(server.query).WithArguments(alert).Should(BeEmpty())
		})
	})
}

// listOf reads objects with kubectl, which needs no scheme for their kind.
func listOf[T any](args ...string) []T {
	GinkgoHelper()
	var list struct{ Items []T }
	Expect(json.Unmarshal([]byte(must("kubectl", append([]string{"get", "-ojson"}, args...)...)), &list)).To(Succeed())
	return list.Items
}

func writeInto(dir, name string, content []byte) (path string) {
	GinkgoHelper()
	path = filepath.Join(dir, name)
	Expect(os.WriteFile(path, content, 0o600)).To(Succeed())
	return path
}

// scraperToken is the token of an account with the role that docs/monitoring.md gives to Prometheus.
func scraperToken() string {
	GinkgoHelper()
	account := apply(&corev1.ServiceAccount{ObjectMeta: named("scraper")}, "automountServiceAccountToken: false")
	binding := apply(&rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: "rookery-scraper"}},
		"roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: rookery-metrics-reader}, subjects: "+
			"[{kind: ServiceAccount, namespace: %s, name: %s}]",
		namespace, account.Name)
	DeferCleanup(func() { deleteAndWait(binding, account) })
	return must("kubectl", "-n", namespace, "create", "token", account.Name)
}

// serviceMonitor has the fields that the operator and its chart set.
type serviceMonitor struct {
	Metadata metav1.ObjectMeta
	Spec     struct {
		Selector  metav1.LabelSelector
		Endpoints []struct {
			Port, Path, Scheme, Interval, BearerTokenFile string
			HonorLabels                                   bool
			TLSConfig                                     struct{ InsecureSkipVerify bool }
			Relabelings                                   []struct{ TargetLabel, Replacement string }
		}
	}
}

type prometheusConfig struct {
	Global struct {
		ScrapeInterval     string `json:"scrape_interval"`
		EvaluationInterval string `json:"evaluation_interval"`
	} `json:"global"`
	RuleFiles []string       `json:"rule_files"`
	Scrapes   []scrapeConfig `json:"scrape_configs"`
}

type scrapeConfig struct {
	Name        string `json:"job_name"`
	Path        string `json:"metrics_path,omitempty"`
	Scheme      string `json:"scheme,omitempty"`
	Interval    string `json:"scrape_interval,omitempty"`
	TokenFile   string `json:"bearer_token_file,omitempty"`
	HonorLabels bool   `json:"honor_labels"`
	TLS         struct {
		SkipVerify bool `json:"insecure_skip_verify"`
	} `json:"tls_config"`
	Static      []staticConfig  `json:"static_configs,omitempty"`
	Relabelings []relabelConfig `json:"relabel_configs,omitempty"`
}

type staticConfig struct {
	Targets []string          `json:"targets"`
	Labels  map[string]string `json:"labels"`
}

type relabelConfig struct {
	TargetLabel string `json:"target_label"`
	Replacement string `json:"replacement"`
}

// scrapeConfigs translates the ServiceMonitors as the Prometheus operator does, but with the pods that are ready now as
// fixed targets.
func scrapeConfigs(tokenFile string) (configs []scrapeConfig) {
	GinkgoHelper()
	for _, monitor := range listOf[serviceMonitor]("servicemonitors", "-n", namespace) {
		services := listOf[corev1.Service]("services", "-n", namespace, "-l",
			metav1.FormatLabelSelector(&monitor.Spec.Selector))
		for i, endpoint := range monitor.Spec.Endpoints {
			config := scrapeConfig{
				Name: fmt.Sprintf("%s/%d", monitor.Metadata.Name, i), Path: endpoint.Path, Scheme: endpoint.Scheme,
				Interval: endpoint.Interval, HonorLabels: endpoint.HonorLabels,
			}
			config.TLS.SkipVerify = endpoint.TLSConfig.InsecureSkipVerify
			if endpoint.BearerTokenFile != "" {
				config.TokenFile = tokenFile
			}
			for _, relabeling := range endpoint.Relabelings {
				config.Relabelings = append(config.Relabelings, relabelConfig(relabeling))
			}
			for _, service := range services {
				config.Static = append(config.Static, podsBehind(service.Name, endpoint.Port)...)
			}
			configs = append(configs, config)
		}
	}
	return configs
}

func podsBehind(service, portName string) (targets []staticConfig) {
	GinkgoHelper()
	for _, slice := range listOf[discoveryv1.EndpointSlice]("endpointslices", "-n", namespace, "-l",
		discoveryv1.LabelServiceName+"="+service) {
		for _, port := range slice.Ports {
			for _, pod := range slice.Endpoints {
				if ptr.Deref(port.Name, "") == portName && ptr.Deref(pod.Conditions.Ready, true) {
					targets = append(targets, staticConfig{
						Targets: []string{net.JoinHostPort(pod.Addresses[0], strconv.Itoa(int(*port.Port)))},
						Labels: map[string]string{
							"job": service, "namespace": namespace, "service": service, "pod": pod.TargetRef.Name, "endpoint": portName,
						},
					})
				}
			}
		}
	}
	return targets
}

// ruleFiles writes a file for each PrometheusRule, and counts the rules.
func ruleFiles(dir string) (files []string, count int) {
	GinkgoHelper()
	for _, object := range listOf[struct {
		Metadata metav1.ObjectMeta
		Spec     json.RawMessage
	}]("prometheusrules", "-n", namespace) {
		var spec struct {
			Groups []struct{ Rules []json.RawMessage }
		}
		text, err := yaml.JSONToYAML(object.Spec)
		Expect(errors.Join(err, json.Unmarshal(object.Spec, &spec))).To(Succeed())
		files = append(files, writeInto(dir, "rules-"+object.Metadata.Name+".yaml", text))
		for _, group := range spec.Groups {
			count += len(group.Rules)
		}
	}
	return files, count
}

// prometheusServer is the address of a running Prometheus.
type prometheusServer string

// startPrometheus runs the program in PATH until the calling node's cleanup.
func startPrometheus(dir string, config prometheusConfig) prometheusServer {
	GinkgoHelper()
	config.Global.ScrapeInterval, config.Global.EvaluationInterval = "10s", "10s"
	text, err := yaml.Marshal(config)
	Expect(err).NotTo(HaveOccurred())
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	Expect(listener.Close()).To(Succeed())
	server := prometheusServer(listener.Addr().String())

	running, stop := context.WithCancel(ctx)
	cmd := exec.CommandContext(running, "prometheus", "--log.level=warn", "--web.listen-address="+string(server),
		"--config.file="+writeInto(dir, "prometheus.yaml", text), "--storage.tsdb.path="+filepath.Join(dir, "data"))
	cmd.Stdout, cmd.Stderr = GinkgoWriter, GinkgoWriter
	DeferCleanup(stop)
	Expect(cmd.Start()).To(Succeed())
	exited := make(chan struct{})
	go func() { _ = cmd.Wait(); close(exited) }()
	DeferCleanup(func() { stop(); <-exited })

	Eventually(func() error {
		select {
		case <-exited:
			return StopTrying("Prometheus has exited; its log is above")
		default:
			_, err := server.query("up")
			return err
		}
	}).Should(Succeed())
	return server
}

func askPrometheus[T any](server prometheusServer, path string) (data T, err error) {
	limited, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(limited, http.MethodGet, "http://"+string(server)+"/api/v1/"+path, nil)
	if err != nil {
		return data, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return data, err
	}
	var reply struct {
		Error string
		Data  T
	}
	err = errors.Join(json.NewDecoder(response.Body).Decode(&reply), response.Body.Close())
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", path, response.Status, reply.Error)
	}
	return reply.Data, err
}

type promSeries struct{ Metric map[string]string }

func (s prometheusServer) query(promQL string) ([]promSeries, error) {
	data, err := askPrometheus[struct{ Result []promSeries }](s, "query?query="+url.QueryEscape(promQL))
	return data.Result, err
}

type promTarget struct{ ScrapeURL, Health, LastError string }

func (s prometheusServer) targets() ([]promTarget, error) {
	data, err := askPrometheus[struct{ ActiveTargets []promTarget }](s, "targets")
	return data.ActiveTargets, err
}

type promRule struct {
	Name, State, Health, LastError string
	LastEvaluation                 time.Time
}

func (s prometheusServer) rules() (rules []promRule, err error) {
	data, err := askPrometheus[struct{ Groups []struct{ Rules []promRule } }](s, "rules")
	for _, group := range data.Groups {
		rules = append(rules, group.Rules...)
	}
	return rules, err
}
