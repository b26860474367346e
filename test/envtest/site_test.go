package envtest

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ktypes "k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/test/fakeceph"
	"github.com/rookery-io/rookery/test/harness"
	. "github.com/rookery-io/rookery/test/kit"
)

const image = "example.invalid/ceph:20.2.4"

// site is a namespace with one blank disk, /dev/sdb, on each node.
type site struct{ name string }

func disk(node, name string) device.Device {
	return device.Device{Path: "/dev/" + name, KernelName: name, Type: "disk", Size: 1 << 34, Rotational: true,
		Identities: []string{node + name}}
}

func newSite() site {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "site-"}}
	Expect(API.Create(ctx, namespace)).To(Succeed())
	s := site{namespace.Name}
	for _, node := range []string{"n1", "n2", "n3"} {
		s.attach(node, disk(node, "sdb"))
	}
	DeferCleanup(s.clear)
	return s
}

// readySite has a running cluster.
func readySite(adjust ...func(*cephv1.ClusterSpec)) (site, *cephv1.CephCluster) {
	GinkgoHelper()
	s := newSite()
	cluster := s.cluster(adjust...)
	AwaitReady(cluster)
	return s, cluster
}

func (s site) clear() {
	world.Forget(s.name)
	lists := resourceLists()
	for _, kind := range slices.Backward(edgefsv1.Kinds()) {
		lists = append(lists, kind.List)
	}
	for _, list := range lists {
		Expect(API.List(ctx, list, client.InNamespace(s.name))).To(Succeed())
		items, err := meta.ExtractList(list)
		Expect(err).NotTo(HaveOccurred())
		for _, item := range items {
			obj := item.(client.Object)
			Expect(client.IgnoreNotFound(API.Patch(ctx, obj,
				client.RawPatch(ktypes.MergePatchType, []byte(`{"metadata":{"annotations":null}}`))))).To(Succeed())
			Expect(client.IgnoreNotFound(API.Delete(ctx, obj))).To(Succeed())
			Expect(client.IgnoreNotFound(API.Patch(ctx, obj,
				client.RawPatch(ktypes.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))))).To(Succeed())
		}
	}
}

func (s site) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.name, Name: name}
}

func (s site) attach(node string, devices ...device.Device) {
	world.With(s.name, func(w *harness.Site) { w.Disks[node] = append(w.Disks[node], devices...) })
}

func (s site) state() (state harness.Site) {
	world.With(s.name, func(w *harness.Site) {
		state = *w
		state.Formatted, state.Stops, state.Started = slices.Clone(w.Formatted), slices.Clone(w.Stops),
			slices.Clone(w.Started)
	})
	return state
}

func (s site) formatted() []string     { return s.state().Formatted }
func (s site) stops() []string         { return s.state().Stops }
func (s site) fake() *fakeceph.Cluster { return s.state().Ceph }

// crash keeps a daemon down until the returned function is called.
func (s site) crash(deployment string, code int32, message string) (mend func()) {
	world.With(s.name, func(w *harness.Site) {
		w.Crash[deployment] = corev1.ContainerStateTerminated{ExitCode: code, Message: message}
	})
	return func() { world.With(s.name, func(w *harness.Site) { delete(w.Crash, deployment) }) }
}

// admin is an administrator's own connection.
func (s site) admin() *ceph.Client {
	conn, err := s.fake().Dial(string(s.secret("rook-ceph-mon").Data["ceph-secret"]), nil)
	Expect(err).NotTo(HaveOccurred())
	admin := ceph.NewClient(conn)
	DeferCleanup(admin.Close)
	return admin
}

func (s site) newCluster(adjust ...func(*cephv1.ClusterSpec)) *cephv1.CephCluster {
	cluster := &cephv1.CephCluster{ObjectMeta: s.meta("ceph"), Spec: cephv1.ClusterSpec{
		CephVersion: cephv1.CephVersionSpec{Image: image}, DataDirHostPath: "/var/lib/rook",
		CrashCollector: cephv1.CrashCollectorSpec{Disable: new(true)},
		Storage:        cephv1.StorageSpec{UseAllNodes: true, Selection: cephv1.Selection{UseAllDevices: new(true)}},
	}}
	for _, change := range adjust {
		change(&cluster.Spec)
	}
	return cluster
}

func (s site) cluster(adjust ...func(*cephv1.ClusterSpec)) *cephv1.CephCluster {
	return Create(s.newCluster(adjust...))
}

func (s site) pool(name string, spec cephv1.PoolSpec) *cephv1.CephBlockPool {
	return Create(&cephv1.CephBlockPool{ObjectMeta: s.meta(name), Spec: cephv1.BlockPoolSpec{PoolSpec: spec}})
}

func (s site) client(name string, adjust ...func(*cephv1.ClientSpec)) *cephv1.CephClient {
	c := &cephv1.CephClient{
		ObjectMeta: s.meta(name), Spec: cephv1.ClientSpec{Caps: map[string]string{"mon": "profile rbd"}},
	}
	for _, change := range adjust {
		change(&c.Spec)
	}
	return Create(c)
}

func (s site) secret(name string) *corev1.Secret {
	return Read(&corev1.Secret{ObjectMeta: s.meta(name)})
}

func (s site) configMap(name string) *corev1.ConfigMap {
	return Read(&corev1.ConfigMap{ObjectMeta: s.meta(name)})
}

func (s site) deployment(name string) *appsv1.Deployment {
	return Read(&appsv1.Deployment{ObjectMeta: s.meta(name)})
}

func (s site) deployments() (names []string) {
	var list appsv1.DeploymentList
	Expect(API.List(ctx, &list, client.InNamespace(s.name))).To(Succeed())
	for _, d := range list.Items {
		names = append(names, d.Name)
	}
	return names
}

func (s site) events() (notes []string) {
	var list eventsv1.EventList
	Expect(API.List(ctx, &list, client.InNamespace(s.name))).To(Succeed())
	for _, e := range list.Items {
		notes = append(notes, e.Reason+": "+e.Note)
	}
	return notes
}

func (s site) osds() []ceph.OSD {
	conn, err := s.fake().Dial(string(s.secret("rook-ceph-mon").Data["ceph-secret"]), nil)
	Expect(err).NotTo(HaveOccurred())
	defer conn.Close()
	m, err := ceph.NewClient(conn).OSDMap(ctx)
	Expect(err).NotTo(HaveOccurred())
	return m.OSDs
}

// osdsOn lists a node's OSDs, by the status.
func osdsOn(cluster *cephv1.CephCluster, node string) (devices []cephv1.DeviceStatus) {
	for _, n := range Read(cluster).Status.Storage.Nodes {
		if n.Name == node {
			devices = slices.DeleteFunc(n.Devices, func(d cephv1.DeviceStatus) bool { return d.OSD == nil })
		}
	}
	return devices
}

func osdDeployment(d cephv1.DeviceStatus) string { return fmt.Sprint("rook-ceph-osd-", *d.OSD) }

// extraNode adds a Node, in a zone of its own, until the spec ends.
func extraNode(name string) *corev1.Node {
	Expect(plane.AddNode(ctx, name, map[string]string{corev1.LabelTopologyZone: "z" + name[1:]})).To(Succeed())
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
	DeferCleanup(func() error { return client.IgnoreNotFound(API.Delete(ctx, node)) })
	return node
}

func threeCopies() cephv1.PoolSpec {
	return cephv1.PoolSpec{Replicated: cephv1.ReplicatedSpec{Size: 3}}
}

// create makes a resource from a spec in YAML.
func create[T client.Object](obj T, spec string, args ...any) T {
	GinkgoHelper()
	Expect(yaml.UnmarshalStrict([]byte("spec: "+fmt.Sprintf(spec, args...)), obj)).To(Succeed())
	return Create(obj)
}

// expectIdle has each resource reconciled, and expects that to write only the test's own annotation.
func (s site) expectIdle(resources ...cephv1.Resource) {
	GinkgoHelper()
	written := func() []string {
		writes := slices.DeleteFunc(op.Requests(s.name), func(r string) bool { return strings.HasPrefix(r, "GET ") })
		if s.fake() != nil {
			writes = append(writes, s.fake().Writes()...)
		}
		return writes
	}
	// No watch announces a change in Ceph, so a cluster's next periodic reconcile could still update its status.
	var clusters cephv1.CephClusterList
	Expect(API.List(ctx, &clusters, client.InNamespace(s.name))).To(Succeed())
	for i := range clusters.Items {
		TriggerReconcile(&clusters.Items[i])
	}
	Eventually(func(g Gomega) { g.Consistently(written).Should(Equal(written())) }).Should(Succeed())
	before := written()
	for _, obj := range resources {
		TriggerReconcile(obj)
	}
	Consistently(func() []string {
		added := written()
		for _, old := range before {
			i := slices.Index(added, old)
			added = slices.Delete(added, i, i+1)
		}
		return added
	}).Should(BeEmpty())
}
