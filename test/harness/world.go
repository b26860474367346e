package harness

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/network"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/test/fakeceph"
	"github.com/rookery-io/rookery/test/fakergw"
)

// Nodes is how many a world starts with.
const Nodes = 3

// World simulates the scheduler, the kubelets, the workload controllers and the garbage collector,
// on three nodes n1 to n3 in the zones z1 to z3.
type World struct {
	plane *Plane
	cache cache.Cache
	stop  func()

	mu        sync.Mutex
	sites     map[string]*Site
	templates map[templateKey]string
	handled   map[string]bool
	forgotten map[string]bool
	revisions revisions

	// logs maps the UID of a Job or a probe to its output. It does not use mu, which a large round locks for a long time.
	logs sync.Map
}

// Site is what the world keeps for one namespace. It outlives a CephCluster, as disks do.
type Site struct {
	// Disks lists each node's block devices.
	Disks map[string][]device.Device
	// Volumes has the label on each PVC's volume that is not blank.
	Volumes map[string]*device.Label
	// Headers has the LUKS header on each PVC's volume that is encrypted.
	Headers map[string]*device.LUKS
	// Ceph is nil until a mon has started.
	Ceph *fakeceph.Cluster
	// Gateways has each realm, by name.
	Gateways map[string]*fakergw.Gateway
	// Crash makes a daemon's container exit with this code and message, by Deployment or Job name.
	Crash map[string]corev1.ContainerStateTerminated
	// Bad makes every daemon crash whose pod has an annotation with this value, or whose Deployment and image it names,
	// with a space between.
	Bad string
	// Formatted lists "node path" for every device that was formatted.
	Formatted []string
	// MkfsFails lists the devices, named as in Formatted, on which formatting stops after the first label.
	MkfsFails []string
	// Wiped lists the nodes that a cleanup has run on, and Restores counts the mon maps that were rewritten.
	Wiped    []string
	Restores int
	// RestoreSteps lists the steps that restore Jobs were started for.
	RestoreSteps []string
	// Stops lists the daemons whose running pod was replaced, in order.
	Stops []string
	// MostStopped is the largest number of those that were down at once.
	MostStopped int
	// Files has what a scan reports of each node's files.
	Files map[string]map[string]string
	// Started lists EdgeFS's Jobs and targets, each time that one was created.
	Started []string
	// Frozen keeps the StatefulSets' controller from running.
	Frozen bool
	// JobsRun keeps Jobs from ending, if they format disks or belong to a child resource.
	JobsRun bool
	// Unreachable is what network probes report that they cannot reach.
	Unreachable []string
	// VersionRuns counts the runs of `ceph --version`.
	VersionRuns int
	Keys        DiskKeys
	Remains     Remains

	fsid    string
	stopped map[string]bool
	servers []*http.Server
}

// StartWorld needs the CRDs.
func (p *Plane) StartWorld(ctx context.Context) (*World, error) {
	for i := 1; i <= Nodes; i++ {
		if err := p.AddNode(ctx, fmt.Sprint("n", i),
			map[string]string{corev1.LabelTopologyZone: fmt.Sprint("z", i)}); err != nil {
			return nil, err
		}
	}
	informers, err := cache.New(p.Config, cache.Options{Scheme: p.Scheme})
	if err != nil {
		return nil, err
	}
	life, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	w := &World{
		plane: p, cache: informers, stop: func() { cancel(); running.Wait() },
		sites: map[string]*Site{}, templates: map[templateKey]string{}, handled: map[string]bool{},
		forgotten: map[string]bool{}, revisions: revisions{},
	}
	running.Go(func() { _ = informers.Start(life) })
	informers.WaitForCacheSync(ctx)
	running.Go(func() {
		for life.Err() == nil {
			began := time.Now()
			w.tick(life)
			// A large world leaves the processors to what is being tested.
			time.Sleep(min(max(30*time.Millisecond, 2*time.Since(began)), time.Second))
		}
	})
	return w, nil
}

// AddNode adds a Node that is ready.
func (p *Plane) AddNode(ctx context.Context, name string, labels map[string]string) error {
	labels[corev1.LabelHostname] = name
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
		Status: corev1.NodeStatus{
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
		},
	}
	if err := p.Client.Create(ctx, node); err != nil {
		return err
	}
	// Admission taints a new node as not ready.
	node.Spec.Taints = nil
	return p.Client.Update(ctx, node)
}

// Stop ends the simulation.
func (w *World) Stop() { w.stop() }

// With gives access to a namespace's site, while the simulation is paused.
func (w *World) With(namespace string, use func(*Site)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.sites[namespace] == nil {
		w.sites[namespace] = &Site{
			Volumes: map[string]*device.Label{}, Headers: map[string]*device.LUKS{},
			Gateways: map[string]*fakergw.Gateway{}, Disks: map[string][]device.Device{},
			Crash: map[string]corev1.ContainerStateTerminated{}, stopped: map[string]bool{},
		}
	}
	use(w.sites[namespace])
}

// Forget stops simulating a namespace.
func (w *World) Forget(namespace string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, server := range cmp.Or(w.sites[namespace], &Site{}).servers {
		_ = server.Close()
	}
	delete(w.sites, namespace)
	w.forgotten[namespace] = true
}

// Dialer connects to the sites' clusters. An error from beforeWrite, which may be nil, stops a command that would
// change something.
func (w *World) Dialer(beforeWrite func(request string) error) ceph.Dialer {
	return func(target ceph.Target) (ceph.Conn, error) { return w.dial(target, beforeWrite) }
}

func (w *World) dial(target ceph.Target, beforeWrite func(request string) error) (ceph.Conn, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, site := range w.sites {
		if site.fsid == target.FSID {
			return site.Ceph.Dial(target.Key, beforeWrite)
		}
	}
	return nil, &ceph.Error{Errno: syscall.ETIMEDOUT}
}

// PodLog reads the log of a Job's pod or of a network probe.
func (w *World) PodLog(_ context.Context, pod *corev1.Pod) ([]byte, error) {
	stored, _ := w.logs.Load(metav1.GetControllerOf(pod).UID)
	if pod.Labels[scope.LabelApp] == network.ProbeApp {
		stored, _ = w.logs.Load(pod.UID)
	}
	log, _ := stored.([]byte)
	return log, nil
}

// round is one step of the simulation in one namespace. A write that fails, as when the cache is behind, is simply
// tried again next time.
// The objects share their maps and slices with the cache, so copies are sent.
type round struct {
	*World
	site        *Site
	nodes       corev1.NodeList
	pods        corev1.PodList
	jobs        batchv1.JobList
	deployments appsv1.DeploymentList
	sets        appsv1.StatefulSetList

	nodeNamed map[string]*corev1.Node
	podOf     map[types.UID]*corev1.Pod
}

func (w *World) tick(ctx context.Context) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.endForgottenJobs(ctx)
	for namespace, site := range w.sites {
		r := &round{World: w, site: site, nodeNamed: map[string]*corev1.Node{}, podOf: map[types.UID]*corev1.Pod{}}
		var (
			configMaps corev1.ConfigMapList
			secrets    corev1.SecretList
			services   corev1.ServiceList
			claims     corev1.PersistentVolumeClaimList
		)
		resources := []client.ObjectList{&bucketv1.ObjectBucketClaimList{}, &r.sets}
		for _, kind := range slices.Concat(cephv1.Kinds(), edgefsv1.Kinds()) {
			resources = append(resources, kind.List)
		}
		if w.cache.List(ctx, &r.nodes, client.UnsafeDisableDeepCopy) != nil || slices.ContainsFunc(
			append(resources, &r.pods, &r.jobs, &r.deployments, &configMaps, &secrets, &services, &claims),
			func(list client.ObjectList) bool {
				return w.cache.List(ctx, list, client.InNamespace(namespace), client.UnsafeDisableDeepCopy) != nil
			}) {
			continue
		}
		slices.SortFunc(r.nodes.Items, func(a, b corev1.Node) int { return strings.Compare(a.Name, b.Name) })
		for _, node := range kube.Items[*corev1.Node](&r.nodes) {
			r.nodeNamed[node.Name] = node
		}
		for _, pod := range kube.Items[*corev1.Pod](&r.pods) {
			if owner := metav1.GetControllerOf(pod); owner != nil {
				r.podOf[owner.UID] = pod
			}
		}
		r.collectGarbage(ctx, objects(append(resources, &r.jobs, &r.deployments)...),
			objects(&r.pods, &r.sets, &r.jobs, &r.deployments, &configMaps, &secrets, &services, &claims))
		r.schedule(ctx)
		r.runProbes(ctx)
		for i := range r.jobs.Items {
			r.runJob(ctx, &r.jobs.Items[i])
		}
		for i := range r.sets.Items {
			r.runStatefulSet(ctx, &r.sets.Items[i])
		}
		for i := range r.deployments.Items {
			r.runDeployment(ctx, &r.deployments.Items[i])
		}
	}
}

// endForgottenJobs deletes the Jobs that nothing runs any more. A format Job would block its node for ever.
func (w *World) endForgottenJobs(ctx context.Context) {
	var jobs batchv1.JobList
	_ = w.cache.List(ctx, &jobs, client.UnsafeDisableDeepCopy)
	for _, job := range kube.Items[*batchv1.Job](&jobs) {
		if w.forgotten[job.Namespace] {
			(&round{World: w}).remove(ctx, job)
		}
	}
}

func objects(lists ...client.ObjectList) (all []client.Object) {
	for _, list := range lists {
		_ = meta.EachListItem(list, func(item runtime.Object) error {
			if obj, ok := item.(client.Object); ok {
				all = append(all, obj)
			}
			return nil
		})
	}
	return all
}

func (r *round) remove(ctx context.Context, obj client.Object) bool {
	if r.plane.Client.Delete(ctx, kube.Copy(obj), client.GracePeriodSeconds(0),
		client.PropagationPolicy(metav1.DeletePropagationBackground),
		client.Preconditions{UID: new(obj.GetUID()), ResourceVersion: new(obj.GetResourceVersion())}) != nil {
		return false
	}
	if pod, ok := obj.(*corev1.Pod); ok {
		r.setUp(ctx, pod, false)
	}
	return true
}
