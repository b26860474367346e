package envtest

import (
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

var yamlBlock = regexp.MustCompile("(?ms)^ *```yaml ?(\\S*)\n(.*?)^ *```")

var _ = Describe("What is shipped", func() {
	It("admits every YAML block of the docs; a block that names a sample after its fence is a "+
		"change to that sample", func() {
		s := newSite()
		awaitWebhooks()
		pages, err := filepath.Glob(harness.Path("docs", "*.md"))
		Expect(err).NotTo(HaveOccurred())
		blocks := 0
		for _, page := range append(pages, harness.Path("README.md")) {
			text, err := os.ReadFile(page)
			Expect(err).NotTo(HaveOccurred())
			for _, block := range yamlBlock.FindAllSubmatch(text, -1) {
				for document := range bytes.SplitSeq(block[2], []byte("---\n")) {
					document, err := yaml.YAMLToJSONStrict(document)
					Expect(err).NotTo(HaveOccurred(), page)
					if len(block[1]) > 0 {
						sample, _ := os.ReadFile(harness.Path("config", "samples", "ceph_v1_"+strings.ToLower(string(block[1]))+".yaml"))
						sample, _ = yaml.YAMLToJSON(sample)
						document, err = jsonpatch.MergePatch(sample, document)
					}
					obj := &unstructured.Unstructured{}
					Expect(errors.Join(err, obj.UnmarshalJSON(document))).To(Succeed(), page)
					obj.SetNamespace(s.name)
					Expect(API.Create(ctx, obj, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict))).
						To(Succeed(), page)
					blocks++
				}
			}
		}
		Expect(blocks).To(BeNumerically(">", 8))
	})

	It("has an operator that passes the restricted Pod Security level", func() {
		s := newSite()
		Patch(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.name}},
			`{"metadata":{"labels":{"pod-security.kubernetes.io/enforce":"restricted"}}}`)
		text, err := os.ReadFile(harness.Path("config", "manager", "manager.yaml"))
		var manager appsv1.Deployment
		Expect(errors.Join(err, yaml.Unmarshal(bytes.Split(text, []byte("---\n"))[1], &manager))).To(Succeed())
		admit := func(spec corev1.PodSpec) error {
			return API.Create(ctx, &corev1.Pod{ObjectMeta: s.meta("manager"), Spec: spec}, client.DryRunAll)
		}
		spec := manager.Spec.Template.Spec
		Eventually(admit).WithArguments(corev1.PodSpec{Containers: spec.Containers}).
			Should(MatchError(ContainAll("restricted")))
		Expect(admit(spec)).To(Succeed())
		Expect(spec.Containers[0].SecurityContext.ReadOnlyRootFilesystem).To(HaveValue(BeTrue()))
	})

	It("serves metrics to those who may read them, for the namespaces that OLM names", func() {
		s, other := newSite(), newSite()
		address, err := harness.FreeAddress(ctx)
		Expect(err).NotTo(HaveOccurred())
		restartOperator(nil, func(o *operator.Options) {
			o.MetricsAddress = address
			usual := o.Getenv
			o.Getenv = func(name string) string {
				if name == "WATCH_NAMESPACE" {
					return "default," + s.name
				}
				return usual(name)
			}
		})
		unwatched, cluster := other.cluster(), s.cluster()
		AwaitReady(cluster)
		Expect(Read(unwatched).Finalizers).To(BeEmpty())
		s.client("user")
		Expect(API.Delete(ctx, cluster)).To(Succeed())
		s.crash("rook-ceph-osd-1", 1, "bad disk")

		account, request := Create(&corev1.ServiceAccount{ObjectMeta: s.meta("prometheus")}), &authenticationv1.TokenRequest{}
		Expect(API.SubResource("token").Create(ctx, account, request)).To(Succeed())
		scraper := &http.Client{
			Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true},
		}
		scrape := func(token string) (string, error) {
			req, _ := http.NewRequestWithContext(ctx, http.MethodGet, "https://"+address+"/metrics", nil)
			req.Header.Set("Authorization", "Bearer "+token)
			resp, err := scraper.Do(req)
			if err != nil {
				return "", err
			}
			body, err := io.ReadAll(resp.Body)
			return string(body), errors.Join(err, resp.Body.Close())
		}
		Eventually(scrape).WithArguments("wrong").Should(Equal("Unauthorized\n"))
		Expect(scrape(request.Status.Token)).To(Equal("Forbidden\n"))
		role := Create(&rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: s.name}, Rules: []rbacv1.PolicyRule{
			{NonResourceURLs: []string{"/metrics"}, Verbs: []string{"get"}},
		}})
		Create(&rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: s.name}, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name},
			Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: s.name, Name: account.Name}},
		})
		of := fmt.Sprintf(`{name="ceph",namespace=%q} `, s.name)
		Eventually(scrape).WithArguments(request.Status.Token).Should(ContainAll(
			"rookery_cluster_mons_in_quorum"+of+"3", "rookery_cluster_osds"+of+"3", "rookery_cluster_osds_up"+of+"2",
			"rookery_cluster_health"+of+"0", "rookery_rollout_blocked"+of+"0",
			`rookery_resource_condition{condition="DeletionIsBlocked",kind="CephCluster.ceph.rook.io"`,
			`rookery_ceph_command_duration_seconds_count{command="status"`, "controller_runtime_reconcile_total"))
	})
})
