package envtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

const (
	edgeImage  = "example.invalid/edgefs:1"
	threeNodes = `nodes: [{name: n1}, {name: n2}, {name: n3}]`
)

// edgeSite is a site whose disks have links. Each link contains the site's name, because all sites share the
// reservations.
func edgeSite() site {
	s := newSite()
	world.With(s.name, func(w *harness.Site) {
		for node := range w.Disks {
			w.Disks[node] = []device.Device{s.linked(node, "sdb")}
		}
	})
	DeferCleanup(func() {
		Expect(API.DeleteAllOf(ctx, &edgefsv1.Cluster{}, client.InNamespace(s.name))).To(Succeed())
		Eventually(s.labelled).Should(BeEmpty())
		Eventually(s.reservations).ShouldNot(ContainElement(HavePrefix("rookery-disks")))
		for _, name := range s.reservations() {
			Expect(API.Delete(ctx, &corev1.ConfigMap{ObjectMeta: site{harness.Namespace}.meta(name)})).To(Succeed())
		}
	})
	return s
}

func (s site) linked(node, name string) device.Device {
	d := disk(node, name)
	d.Identities, d.Links = []string{s.name + node + name}, []string{disks.ByID + "ata-" + node + name}
	return d
}

// edge makes a Cluster. The spec gets an image and a data directory unless it has them.
func (s site) edge(spec string, args ...any) *edgefsv1.Cluster {
	GinkgoHelper()
	if !strings.Contains(spec, "edgefsImageName") {
		spec = "edgefsImageName: " + strconv.Quote(edgeImage) + ", " + spec
	}
	if !strings.Contains(spec, "dataVolumeSize") {
		spec = "dataDirHostPath: /var/lib/edgefs, " + spec
	}
	return create(&edgefsv1.Cluster{ObjectMeta: s.meta("edge")}, "{"+spec+"}", args...)
}

func readyEdge(spec string, args ...any) (site, *edgefsv1.Cluster) {
	GinkgoHelper()
	s := edgeSite()
	cluster := s.edge(spec, args...)
	AwaitReady(cluster)
	s.forgetStarts()
	return s, cluster
}

func (s site) forgetStarts() {
	world.With(s.name, func(w *harness.Site) { w.Started, w.MostStopped = nil, 0 })
}

func (s site) started() []string { return s.state().Started }

func (s site) targetSet() *appsv1.StatefulSet {
	return Read(&appsv1.StatefulSet{ObjectMeta: s.meta(layout.TargetName)})
}

func targetName(ordinal int) string { return fmt.Sprint(layout.TargetName, "-", ordinal) }

func (s site) target(ordinal int) *corev1.Pod {
	return Read(&corev1.Pod{ObjectMeta: s.meta(targetName(ordinal))})
}

func (s site) nesetup() (setup layout.Setup) {
	GinkgoHelper()
	Expect(json.Unmarshal([]byte(s.configMap("edgefs-config").Data["nesetup"]), &setup)).To(Succeed())
	return setup
}

func (s site) labelled() (names []string) {
	var nodes corev1.NodeList
	Expect(API.List(ctx, &nodes, client.MatchingLabels{s.name: "cluster"})).To(Succeed())
	for _, node := range nodes.Items {
		names = append(names, node.Name)
	}
	return names
}

func (s site) reservations() (names []string) {
	var list corev1.ConfigMapList
	Expect(API.List(ctx, &list, client.InNamespace(harness.Namespace))).To(Succeed())
	for _, c := range list.Items {
		if strings.Contains(c.Name, s.name) {
			names = append(names, c.Name)
		}
	}
	return names
}

func deleteEdge(cluster *edgefsv1.Cluster) {
	GinkgoHelper()
	Expect(API.Delete(ctx, cluster)).To(Succeed())
	Eventually(Exists(cluster)).Should(BeFalse())
}

func listNodes(cluster *edgefsv1.Cluster, names ...string) {
	GinkgoHelper()
	Patch(cluster, `{"spec":{"storage":{"nodes":[{"name":"%s"}]}}}`, strings.Join(names, `"},{"name":"`))
}

func confirmRemoval(cluster *edgefsv1.Cluster, node string) {
	GinkgoHelper()
	Eventually(Condition(cluster, "Stalled")).Should(ContainAll("True RemovalUnconfirmed", "node "+node))
	Annotate(cluster, edgefsv1.AnnotationConfirmRemoval,
		regexp.MustCompile(node+`/\w+`).FindString(cluster.Status.Message))
}

// refuse fails the operator's writes to a path, until the returned function is called.
func refuse(suffix string) (undo func()) {
	var on atomic.Bool
	on.Store(true)
	restartOperator(func(req *http.Request) (*http.Response, error) {
		if on.Load() && req.Method != http.MethodGet && strings.HasSuffix(req.URL.Path, suffix) {
			return nil, errAway
		}
		return nil, nil
	})
	undo = func() { on.Store(false) }
	DeferCleanup(undo)
	return undo
}

// variables lists a container's environment variables that have a literal value.
func variables(c corev1.Container) map[string]string {
	found := map[string]string{}
	for _, env := range c.Env {
		found[env.Name] = env.Value
	}
	return found
}
