package charts

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/release"
)

const (
	packagedImage = "registry.example.com:5000/rookery:v9"
	manager       = "Deployment/rookery-controller-manager"
	driversCRD    = "CustomResourceDefinition/drivers.csi.ceph.io"
)

func output(t *testing.T, env []string, name string, args ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), t.Output()
	out, err := cmd.Output()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), name)
	return out
}

// packageOperatorChart does what make charts does, with a placeholder for ceph-csi-operator's chart.
func packageOperatorChart(t *testing.T) chart {
	t.Helper()
	dir := t.TempDir()
	output(t, nil, "helm", "package", "--destination", dir, "testdata/ceph-csi-operator")
	output(t, []string{"CSI_CHART=" + filepath.Join(dir, "ceph-csi-operator-1.0.4.tgz")}, root+"/hack/charts.sh",
		packagedImage, dir)
	NewWithT(t).Expect(filepath.Join(dir, "rookery-cluster-"+release.Version+".tgz")).To(BeARegularFile())
	return chart{path: filepath.Join(dir, "rookery-"+release.Version+".tgz"), name: "rookery", namespace: "store"}
}

func TestOperatorChart(t *testing.T) {
	packaged := packageOperatorChart(t)
	for name, test := range map[string]func(*testing.T, chart){
		"has what make deploy installs": equalsConfig, "installs what it templates": installsWhatItTemplates,
		"follows its namespace":   followsNamespace,
		"keeps what volumes need": keepsWhatVolumesNeed, "takes values": takesValues, "takes nulls": takesNulls,
		"lists drivers":      listsDrivers,
		"fits into a Secret": fitsIntoASecret,
		"leaves parts out":   leavesPartsOut, "names ignored values": namesIgnoredValues,
		"refuses harmful values": refusesHarmfulValues, "configures discovery": configuresDiscovery,
	} {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(t, packaged) })
	}
}

func equalsConfig(t *testing.T, c chart) {
	g := NewWithT(t)
	c.namespace = "rookery-system"
	rendered := c.render(t, "monitoring: {enabled: true}")
	for _, folder := range []string{"default", "prometheus", "grafana"} {
		want := decodeObjects(t, output(t, nil, root+"/hack/render.sh", packagedImage, "config/"+folder))
		delete(want, "Namespace/rookery-system")
		g.Expect(want).NotTo(BeEmpty())
		for key, obj := range want {
			g.Expect(rendered[key]).NotTo(BeNil(), key)
			annotations := rendered[key].(metav1.Object).GetAnnotations()
			delete(annotations, "helm.sh/resource-policy")
			delete(annotations, "argocd.argoproj.io/sync-options")
			g.Expect(rendered[key]).To(BeComparableTo(obj), key)
		}
	}
}

func installsWhatItTemplates(t *testing.T, c chart) {
	installed, _ := c.install(t, "")
	NewWithT(t).Expect(installed).To(BeComparableTo(c.render(t, "", "--is-upgrade")))
}

func followsNamespace(t *testing.T, c chart) {
	// YAML would read this name as a number.
	c.namespace = "123"
	for key, obj := range c.render(t, "monitoring: {enabled: true}") {
		NewWithT(t).Expect(strings.Contains(asYAML(t, obj), "rookery-system")).To(BeFalse(), key)
		NewWithT(t).Expect(obj.(metav1.Object).GetNamespace()).To(BeElementOf("", "123"), key)
	}
}

func keepsWhatVolumesNeed(t *testing.T, c chart) {
	g, all := NewWithT(t), c.render(t, "")
	g.Expect(slices.Collect(maps.Keys(all))).
		To(ContainElements(driversCRD, "ServiceAccount/rookery-csi-node", "ServiceAccount/rook-ceph-default"))
	for key, obj := range all {
		kept := strings.HasPrefix(key, "CustomResourceDefinition/") || strings.HasPrefix(key, "ServiceAccount/rook-ceph-") ||
			strings.HasSuffix(key, "-csi-node") || strings.HasSuffix(key, "-csi-controller") ||
			strings.HasSuffix(key, "-image-set-configmap")
		annotations := obj.(metav1.Object).GetAnnotations()
		helmKeeps := annotations["helm.sh/resource-policy"] == "keep"
		g.Expect(helmKeeps).To(Equal(kept), key)
		g.Expect(strings.HasPrefix(annotations["argocd.argoproj.io/sync-options"], "Prune=false,Delete=false")).
			To(Equal(kept), key)
	}
}

func takesValues(t *testing.T, c chart) {
	g, all := NewWithT(t), c.render(t, `
image: {tag: 2, pullPolicy: Always}
imagePullSecrets: [{name: pull}]
resources: {limits: {memory: 1Gi}}
containerSecurityContext: {runAsUser: 2016}
nodeSelector: {role: storage}
operatorPodLabels: {tier: 1, control-plane: other}
annotations: {example.com/text: "a: {{ b }}"}
useOperatorHostNetwork: "True"
revisionHistoryLimit: 0
scaleDownOperator: true
logLevel: DEBUG
allowLoopDevices: true
settings: {WATCH_NAMESPACE: "a,b"}
rbacAggregate: {enableOBCs: true}`)
	spec := object[*appsv1.Deployment](t, all, manager).Spec
	pod, container := spec.Template.Spec, spec.Template.Spec.Containers[0]
	g.Expect(container.Image).To(Equal("registry.example.com:5000/rookery:2"))
	g.Expect(container.ImagePullPolicy).To(Equal(corev1.PullAlways))
	g.Expect(asYAML(t, container.Resources)).To(MatchYAML("limits: {memory: 1Gi}"))
	g.Expect(container.SecurityContext).To(And(HaveField("RunAsUser", HaveValue(BeEquivalentTo(2016))),
		HaveField("ReadOnlyRootFilesystem", HaveValue(BeTrue()))))
	g.Expect(pod).To(And(HaveField("HostNetwork", true), HaveField("NodeSelector", HaveKey("role")),
		HaveField("ImagePullSecrets", HaveLen(1))))
	g.Expect(spec.Template.Labels).
		To(And(HaveKeyWithValue("tier", "1"), HaveKeyWithValue("control-plane", "controller-manager")))
	g.Expect(spec.Template.Annotations).To(HaveKeyWithValue("example.com/text", "a: {{ b }}"))
	g.Expect([]*int32{spec.Replicas, spec.RevisionHistoryLimit}).To(HaveEach(HaveValue(BeZero())))
	g.Expect(object[*corev1.ConfigMap](t, all, "ConfigMap/rook-ceph-operator-config").Data).To(Equal(map[string]string{
		"ROOK_LOG_LEVEL": "DEBUG", "ROOK_CEPH_ALLOW_LOOP_DEVICES": "true", "ROOK_CURRENT_NAMESPACE_ONLY": "false",
		"ROOK_HOSTPATH_REQUIRES_PRIVILEGED": "false", "ROOKERY_CSI_NAMESPACE": "store", "WATCH_NAMESPACE": "a,b",
	}))
	for _, name := range []string{"rook-ceph-default", "rookery-csi-node"} {
		g.Expect(object[*corev1.ServiceAccount](t, all, "ServiceAccount/"+name).ImagePullSecrets).
			To(ConsistOf(HaveField("Name", "pull")))
	}
	g.Expect(object[*rbacv1.ClusterRole](t, all, "ClusterRole/rookery-bucket-claims-edit").Labels).
		To(HaveKey("rbac.authorization.k8s.io/aggregate-to-edit"))
}

// A key with nothing after it is null, and makes Helm drop the default.
func takesNulls(t *testing.T, c chart) {
	want := c.render(t, "")
	for _, values := range []string{
		"{image: , imagePullSecrets: , resources: , nodeSelector: , tolerations: , annotations: , priorityClassName: , " +
			"monitoring: , rbacAggregate: , settings: }",
		"{crds: , rbacEnable: , csi: }", "{crds: {enabled: }, csi: {drivers: , cephcsi: , installCsiOperator: }}",
		"csi: {drivers: {rbd: }, cephcsi: {tag: }}",
	} {
		NewWithT(t).Expect(c.render(t, values)).To(BeComparableTo(want), values)
	}
}

func listsDrivers(t *testing.T, c chart) {
	g := NewWithT(t)
	drivers := func(values string) map[string]string {
		return object[*corev1.ConfigMap](t, c.render(t, values), "ConfigMap/rookery-csi-drivers").Data
	}
	defaults := drivers("")
	g.Expect(slices.Collect(maps.Keys(defaults))).To(ConsistOf("store.rbd.csi.ceph.com", "store.cephfs.csi.ceph.com"))
	g.Expect(drivers("csi: {cephcsi: {tag: v4}}")["store.rbd.csi.ceph.com"]).
		NotTo(Equal(defaults["store.rbd.csi.ceph.com"]))
	g.Expect(drivers(`csi: {csiDriverNamePrefix: old, driverSpec: {grpcTimeout: 7, clusterName: all},
  drivers: {cephfs: {enabled: false}, nfs: {enabled: true, spec: {clusterName: own}}}}`)).To(And(HaveLen(2),
		HaveKeyWithValue("old.rbd.csi.ceph.com",
			And(ContainSubstring("grpcTimeout: 7"), ContainSubstring("clusterName: all"))),
		HaveKeyWithValue("old.nfs.csi.ceph.com",
			And(ContainSubstring("grpcTimeout: 7"), ContainSubstring("clusterName: own")))))
	c.namespace = "rookery-system"
	g.Expect(drivers("")).To(HaveKey("rook-ceph.rbd.csi.ceph.com"))
}

func leavesPartsOut(t *testing.T, c chart) {
	g := NewWithT(t)
	keys := func(values string) []string { return slices.Collect(maps.Keys(c.render(t, values))) }
	g.Expect(keys("csiOnly: true")).To(And(ContainElement(driversCRD), HaveEach(ContainSubstring("csi"))))
	g.Expect(keys("crds: {enabled: false}")).To(And(ContainElement(manager), Not(ContainElement(HaveSuffix(".rook.io")))))
	g.Expect(keys("rbacEnable: false")).To(And(ContainElement(manager), Not(ContainElement(ContainSubstring("Role")))))

	beside := c.render(t, "csi: {installCsiOperator: false, namespace: drivers}")
	g.Expect(beside[driversCRD]).To(BeNil())
	g.Expect(object[*corev1.ConfigMap](t, beside, "ConfigMap/rookery-csi-drivers").Namespace).To(Equal("drivers"))
	g.Expect(object[*corev1.ConfigMap](t, beside, "ConfigMap/rook-ceph-operator-config").Data).
		To(HaveKeyWithValue("ROOKERY_CSI_NAMESPACE", "drivers"))
}

func configuresDiscovery(t *testing.T, c chart) {
	g := NewWithT(t)
	settings := func(values string) map[string]string {
		objects, notes := c.install(t, values)
		g.Expect(notes).NotTo(ContainSubstring("no effect"))
		return object[*corev1.ConfigMap](t, objects, "ConfigMap/rook-ceph-operator-config").Data
	}
	g.Expect(settings("discover:")).NotTo(HaveKey(ContainSubstring("DISCOVER")))
	g.Expect(settings(`{enableDiscoveryDaemon: true, discover: {nodeAffinity: "role=a; b", podLabels: {a: b, c: 1},
  resources: {limits: {memory: 1Gi}}, tolerations: [{operator: Exists}]}}`)).To(And(
		HaveKeyWithValue("ROOK_ENABLE_DISCOVERY_DAEMON", "true"),
		HaveKeyWithValue("DISCOVER_AGENT_NODE_AFFINITY", "role=a; b"),
		HaveKeyWithValue("DISCOVER_AGENT_POD_LABELS", "a=b,c=1"),
		HaveKeyWithValue("DISCOVER_DAEMON_RESOURCES", `{"limits":{"memory":"1Gi"}}`)))
}

func namesIgnoredValues(t *testing.T, c chart) {
	g := NewWithT(t)
	_, notes := c.install(t, "{logLevel: DEBUG, discover: {}, discoverDaemonUdev: }")
	g.Expect(notes).To(And(ContainSubstring("store.rbd.csi.ceph.com"), Not(ContainSubstring("no effect"))))
	_, notes = c.install(t,
		"{discoverDaemonUdev: sd, loglevel: DEBUG, csi: {provisionerReplicas: 1, cephcsi: {image: example.com/csi:1}}}")
	_, ignored, _ := strings.Cut(notes, "what to use instead:")
	g.Expect(strings.Fields(ignored)).
		To(ConsistOf("discoverDaemonUdev", "loglevel", "csi.provisionerReplicas", "csi.cephcsi.image"))
}

func refusesHarmfulValues(t *testing.T, c chart) {
	for values, message := range map[string]string{
		"image: {repository: docker.io/rook/ceph}": "names Rook's image",
		"image: {tag: v1.20.6}":                    "names Rook's image",
		"enforceHostNetwork: true":                 "spec.network.provider",
		"customHostnameLabel: example.com/name":    "customHostnameLabel is not supported",
		"csi: {namespace: other}":                  "csi.installCsiOperator",
		"csi: {drivers: {RBD: {enabled: true}}}":   "use rbd, cephfs or nfs",
		"csi: {installCsiOperator: \"false\"}":     "csi.installCsiOperator must be true or false",
	} {
		NewWithT(t).Expect(c.helm(t, "template", values)).Error().To(MatchError(ContainSubstring(message)), values)
	}
}

// fitsIntoASecret checks that the CRDs have a size that Helm can store: a release is its chart and its manifest, as
// base64 of gzip.
func fitsIntoASecret(t *testing.T, c chart) {
	const roomForCSIOperator = 100_000
	g := NewWithT(t)
	stored, err := c.helm(t, "install", "", "--dry-run=client", "--output", "json")
	g.Expect(err).NotTo(HaveOccurred())
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	g.Expect(packer.Write(stored)).To(Equal(len(stored)))
	g.Expect(packer.Close()).To(Succeed())
	g.Expect(base64.StdEncoding.EncodedLen(packed.Len())).To(BeNumerically("<", corev1.MaxSecretSize-roomForCSIOperator))
}
