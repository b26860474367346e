package cluster

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/mgr"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/prepare"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/service"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/target"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// A template that differs from its file restarts those pods in every Cluster when the operator is upgraded.
// To accept that, run the tests with UPDATE_GOLDEN=1.
func expectGolden[T any](t *testing.T, name string, value T) {
	t.Helper()
	g, path := NewWithT(t), filepath.Join("testdata", name+".yaml")
	text, err := yaml.Marshal(value)
	g.Expect(err).NotTo(HaveOccurred())
	if os.Getenv("UPDATE_GOLDEN") != "" {
		g.Expect(os.WriteFile(path, text, 0o644)).To(Succeed())
	}
	g.Expect(os.ReadFile(path)).To(MatchYAML(text), name)
}

func parse[T client.Object](t *testing.T, obj T, spec string) T {
	manifest := "{metadata: {namespace: edge, name: a, uid: u}, spec: {" + spec + "}}"
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(manifest), obj)).To(Succeed())
	return obj
}

func newCluster(t *testing.T, spec string) *workload.Cluster {
	api := fake.NewClientBuilder().Build()
	c := &workload.Cluster{Kube: &kube.Client{Client: api, Live: api}}
	c.Object = parse(t, &edgefsv1.Cluster{}, "edgefsImageName: 'edgefs/edgefs:1', "+spec)
	c.Spec = &c.Object.Spec
	return c
}

const rawSpec = `dataDirHostPath: /d, useHostLocalTime: true, network: {provider: host},
  resources: {limits: {memory: 8Gi, cpu: 2}}, annotations: {all: {a: b}}, storage: {useAllDevices: true}`

func TestTargetsAndManagerKeepTheirTemplates(t *testing.T) {
	for name, spec := range map[string]string{
		"raw":         rawSpec,
		"pvc":         `dataVolumeSize: 1Gi, network: {provider: multus, selectors: {server: "fast@net1"}}`,
		"directories": `dataDirHostPath: /d, devicesResurrectMode: restoreZapWait, storage: {directories: [{path: /a}]}`,
	} {
		c := newCluster(t, spec)
		record := layout.NewRecord(c.Spec)
		record.Members = []*layout.Member{{Node: "n1", State: edgefsv1.NodeMember}}
		if name == "raw" {
			record.Slaves, record.Members[0].Old.Secrets = 1, []string{"plain", "with.dot"}
		}
		expectGolden(t, "target-"+name, target.NewSet(&c.Snapshot, record, nil).Spec)

		mgr.Ensure(t.Context(), c, c.Settings(), &status.Report{})
		var live appsv1.Deployment
		NewWithT(t).Expect(c.Kube.Find(t.Context(), "edge", mgr.Name, &live)).To(BeTrue())
		expectGolden(t, "mgr-"+name, live.Spec)
	}
}

func expectService[T edgefsv1.Service](t *testing.T, obj T, describe service.Describe[T], spec string) {
	parse(t, obj, "resources: {limits: {memory: 2Gi}}, "+spec)
	_, deployment, _ := service.Objects(newCluster(t, "dataDirHostPath: /d").Settings(), obj, describe)
	expectGolden(t, string(service.Part(obj)), deployment.Spec)
}

func TestServicesKeepTheirTemplates(t *testing.T) {
	expectService(t, &edgefsv1.NFS{}, service.NFS, `instances: 2, relaxedDirUpdates: true`)
	expectService(t, &edgefsv1.SMB{}, service.SMB, `ads: {domainName: a.b, userSecret: s, nameservers: 192.0.2.1}`)
	expectService(t, &edgefsv1.S3{}, service.S3, `instances: 1`)
	expectService(t, &edgefsv1.S3X{}, service.S3X, `instances: 1, sslCertificateRef: tls`)
	expectService(t, &edgefsv1.SWIFT{}, service.SWIFT, `instances: 1`)
	expectService(t, &edgefsv1.ISCSI{}, service.ISCSI, `targetParams: {maxQueueCmd: 8}`)
	expectService(t, &edgefsv1.ISGW{}, service.ISGW, `direction: send+receive, remoteURL: "ccow://b"`)
}

// The annotation of a Job contains the hash of its template, so a new operator adopts only a Job that has not changed.
func TestJobsKeepTheirTemplates(t *testing.T) {
	c, node := newCluster(t, rawSpec), &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n1"}}
	jobs := &workload.Jobs{Cluster: c, Report: &status.Report{}}
	c.Nodes = []corev1.Node{*node}
	prepare.Host(t.Context(), jobs, node)
	member := &layout.Member{Node: "n1", Old: layout.Old{Daemons: []int{0, 1}}}
	prepare.Wipe(t.Context(), jobs, layout.NewRecord(c.Spec), member)
	NewWithT(t).Expect(c.Observe(t.Context())).To(Succeed())
	NewWithT(t).Expect(c.Jobs).To(HaveLen(2))
	for _, job := range c.Jobs {
		job.ResourceVersion = ""
		expectGolden(t, job.Name, job)
	}
}
