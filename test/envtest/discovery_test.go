package envtest

import (
	"context"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/discovery"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

var _ = Describe("Discovery", Ordered, func() {
	var (
		s                   site
		cluster             *cephv1.CephCluster
		settings, published *corev1.ConfigMap
		set                 *appsv1.DaemonSet
		pod                 *corev1.Pod
	)
	fingerprints := func() (map[string]string, error) {
		c := scope.NewCluster(cluster, scope.Operator{Discovery: scope.Discovery{Enabled: true}})
		snap, err := scope.Observe(ctx, API, c.Owner())
		Expect(err).NotTo(HaveOccurred())
		return discovery.Fingerprints(ctx, &kube.Client{Client: API}, c, snap)
	}
	setStatus := func(status string) {
		Expect(API.Status().Patch(ctx, pod, client.RawPatch(types.MergePatchType, []byte(status)))).To(Succeed())
	}

	BeforeAll(func() {
		s, cluster = readySite()
		set, published = &appsv1.DaemonSet{ObjectMeta: s.meta(discovery.Name)}, &corev1.ConfigMap{}
		published.ObjectMeta = s.meta(discovery.Name)
		Expect(Exists(set)()).To(BeFalse(), "discovery is off by default")
		settings = Create(&corev1.ConfigMap{
			ObjectMeta: site{harness.Namespace}.meta(operator.SettingsConfigMap),
			Data: map[string]string{
				"ROOK_ENABLE_DISCOVERY_DAEMON": "true", "DISCOVER_AGENT_POD_LABELS": "team=a,app=b",
				"DISCOVER_DAEMON_RESOURCES": "limits: {memory: 0.5Gi}",
			},
		})
		DeferCleanup(API.Delete, ctx, settings)
	})

	It("runs unprivileged watchers that tolerate every taint, and restarts no daemon", func() {
		Eventually(Exists(set)).Should(BeTrue())
		template := Read(set).Spec.Template
		Expect(template.Labels).To(And(HaveKeyWithValue("team", "a"), HaveKeyWithValue("app", discovery.Name)))
		Expect(template.Spec.Tolerations).To(ConsistOf(corev1.Toleration{Operator: corev1.TolerationOpExists}))
		Expect(template.Spec.Containers).To(ConsistOf(And(HaveField("SecurityContext.Privileged", BeNil()),
			HaveField("Resources.Limits", HaveKey(corev1.ResourceMemory)))))
		s.expectIdle(cluster)
		Expect(s.stops()).To(BeEmpty())
	})

	It("takes the fingerprint of a watcher that is ready, and gives the watcher no other right", func() {
		pod = &corev1.Pod{ObjectMeta: s.meta("watcher"), Spec: set.Spec.Template.Spec}
		pod.Labels, pod.Spec.NodeName = set.Spec.Template.Labels, "n1"
		Create(pod)
		setStatus(`{"status":{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}}`)
		Patch(published, `{"data":{"n1":"earlier-pod 1","deleted-node":"x 2"}}`)
		Expect(fingerprints()).To(BeEmpty())
		// The cluster's next timed reconcile is up to ten seconds away.
		Eventually(func() map[string]string { return Read(published).Data }, "3s").ShouldNot(HaveKey("deleted-node"))

		config, err := clientcmd.RESTConfigFromKubeConfig(plane.Kubeconfig())
		Expect(err).NotTo(HaveOccurred())
		config.Impersonate.UserName = "system:serviceaccount:" + s.name + ":" + discovery.Name
		env := map[string]string{"NODE_NAME": "n1", "POD_UID": string(pod.UID), "POD_NAMESPACE": s.name}
		life, stop := context.WithCancel(ctx)
		defer stop()
		go func() {
			_ = discovery.Watch(life, config, func(name string) string { return env[name] },
				func(bool) (string, error) { return "abc", nil })
		}()
		Eventually(fingerprints).Should(Equal(map[string]string{"n1": "abc"}))
		s.expectIdle(cluster)

		watcher, err := client.New(config, client.Options{})
		Expect(err).NotTo(HaveOccurred())
		other := &corev1.ConfigMap{ObjectMeta: s.meta("rookery-devices-n1")}
		Expect(watcher.Patch(ctx, other, client.RawPatch(types.MergePatchType, []byte("{}")))).
			To(MatchError(apierrors.IsForbidden, "forbidden"))
	})

	It("scans a node once when its fingerprint changes, and formats a new disk", func() {
		jobs := func() int {
			return len(slices.DeleteFunc(op.Requests(s.name+"/jobs"), func(r string) bool {
				return !strings.HasPrefix(r, "POST ")
			}))
		}
		before := jobs()
		Patch(published, `{"data":{"n1":"%s changed"}}`, pod.UID)
		Eventually(jobs).Should(Equal(before + 1))
		s.expectIdle(cluster)
		Expect(jobs()).To(Equal(before + 1))

		s.attach("n1", disk("n1", "sdc"))
		Patch(published, `{"data":{"n1":"%s attached"}}`, pod.UID)
		Eventually(s.formatted).Should(ContainElement("n1 /dev/sdc"))
		Eventually(s.osds).Should(And(HaveLen(4), HaveEach(HaveField("Up", 1))))
	})

	It("reports a watcher that has failed, and ignores its fingerprint", func() {
		setStatus(`{"status":{"conditions":[{"type":"Ready","status":"False"}],"containerStatuses":[{"name":"watch",
			"state":{"terminated":{"exitCode":1,"message":"cannot write"}}}]}}`)
		Expect(fingerprints()).To(BeEmpty())
		Eventually(Condition(cluster, "Degraded")).Should(ContainAll("DiscoveryNotRunning", "on node n1, cannot write"))
		Expect(API.Delete(ctx, pod, client.GracePeriodSeconds(0))).To(Succeed())
	})

	It("replaces the watchers when their ConfigMap is lost", func() {
		before := Read(set).Generation
		Expect(API.Delete(ctx, published)).To(Succeed())
		Eventually(func() int64 { return Read(set).Generation }).Should(BeNumerically(">", before))
	})

	It("follows the list of storage nodes", func() {
		Patch(cluster, `{"spec":{"storage":{"useAllNodes":false,"nodes":[{"name":"n2"},{"name":"n1"}]}}}`)
		Eventually(func() (nodes []string) {
			for _, name := range []string{"n1", "n2", "n3"} {
				node := &corev1.Node{}
				node.Labels = map[string]string{corev1.LabelHostname: name, corev1.LabelOSStable: "linux"}
				if kube.Unfit(node, &Read(set).Spec.Template.Spec) == "" {
					nodes = append(nodes, name)
				}
			}
			return nodes
		}).Should(ConsistOf("n1", "n2"))
	})

	It("removes the watchers and their rights when it is turned off", func() {
		Patch(settings, `{"data":{"ROOK_ENABLE_DISCOVERY_DAEMON":"false"}}`)
		for _, obj := range []client.Object{set, published, &rbacv1.RoleBinding{ObjectMeta: s.meta(discovery.Name)}} {
			Eventually(Exists(obj)).Should(BeFalse())
		}
		s.expectIdle(cluster)
	})

	It("asks Ceph for the disks' health once a minute", func() {
		admin, cache, now := s.admin(), &discovery.HealthCache{}, time.Now()
		Expect(discovery.DiskHealth(ctx, admin, cache, s.name, now)).To(BeEmpty())
		s.fake().SetDevices(ceph.Device{ID: "disk", Daemons: []string{"osd.0"}, WearLevel: new(0.5)})
		Expect(discovery.DiskHealth(ctx, admin, cache, s.name, now.Add(time.Second))).To(BeEmpty())
		Expect(discovery.DiskHealth(ctx, admin, cache, s.name, now.Add(time.Minute))).
			To(Equal(map[int]string{0: "50% worn"}))
	})
})
