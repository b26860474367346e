// Package service runs the gateways of an EdgeFS Cluster: a Deployment and a Service for each resource.
package service

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Gateway collects the pod and the Service settings of one resource.
type Gateway struct {
	pod *workload.Pod
	// main is added to the pod first, and sidecars after it.
	main     *workload.Container
	sidecars []*workload.Container
	name     string
	object   edgefsv1.Service

	// replicas is 0 for a kind of which two pods must never run at once.
	replicas    int32
	ports       []workload.Port
	serviceType corev1.ServiceType
	externalIPs []string
	// secret must exist and have these keys.
	secret string
	keys   []string
}

// Describe fills in the parts of a Gateway that are specific to one kind.
type Describe[T edgefsv1.Service] func(g *Gateway, obj T)

// Part returns the value of workload.LabelPart for the objects of a kind.
func Part(obj client.Object) edgefsv1.Component {
	return edgefsv1.Component(strings.ToLower(kube.KindOf(obj)))
}

func selector(obj edgefsv1.Service) map[string]string {
	kind := string(Part(obj))
	return map[string]string{
		workload.LabelApp: "rook-edgefs-" + kind, workload.LabelCluster: obj.GetNamespace(),
		"edgefs_svcname": obj.GetName(), "edgefs_svctype": kind,
	}
}

func objectName(obj edgefsv1.Service) string {
	return edgefsv1.ObjectName(kube.KindOf(obj), obj.GetName())
}

// client starts to build a container that runs the image with a suffix, or the main image for "".
func (g *Gateway) client(name, suffix, arg string, role workload.Role) *workload.Container {
	image := g.pod.Settings.Image
	if suffix != "" {
		image = workload.Sibling(image, suffix)
	}
	c := g.pod.NewClient(name, image, arg)
	if suffix == "" {
		c.AwaitTarget()
	}
	c.Set("CCOW_SVCNAME", g.object.GetName())
	c.Size(&g.object.Pods().Sizing, role)
	return c
}

func (g *Gateway) run(suffix, arg string, role workload.Role) {
	g.main = g.client(g.name, suffix, arg, role)
}

func (g *Gateway) setNumber(name string, value int32) { g.main.Set(name, fmt.Sprint(value)) }

// Objects builds a resource's Deployment and Service.
func Objects[T edgefsv1.Service](
	settings *edgefsv1.SharedSettings, obj T, describe Describe[T],
) (*Gateway, *appsv1.Deployment, *corev1.Service) {
	g := &Gateway{name: objectName(obj), object: obj, ports: []workload.Port{{Name: "grpc", Number: edgefsv1.GRPCPort}}}
	plain := workload.OwnedBy(obj, g.name, Part(obj), selector(obj))
	meta := plain
	meta.Annotations = obj.Pods().Annotations
	g.pod = workload.NewClientPod(settings, meta, obj.Pods().Placement)
	describe(g, obj)
	g.main.Listen(g.ports...)
	g.main.LocalTime()
	for _, c := range append([]*workload.Container{g.main}, g.sidecars...) {
		c.Add()
	}
	deployment := g.pod.NewDeployment(meta, selector(obj), max(g.replicas, 1))
	if g.replicas == 0 {
		deployment.Spec.Strategy = appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType}
	}
	service := workload.NewService(plain, selector(obj), g.serviceType, g.ports...)
	service.Spec.ExternalIPs = g.externalIPs
	return g, deployment, service
}

// Reconcile runs a resource with the settings of its Cluster. cluster is nil if the namespace has no Cluster.
func Reconcile[T edgefsv1.Service](
	ctx context.Context, k *kube.Client, cluster *edgefsv1.Cluster, obj T, describe Describe[T], r *status.Report,
) {
	switch settings, stop := decide(obj.GetNamespace(), cluster, r); {
	case stop:
		// The Service remains, and keeps its address.
		subject := "Deployment " + objectName(obj)
		ctx = audit.As(ctx, audit.Deletes, "Deleted", subject, "deleted %s, because the namespace has no Cluster", subject)
		r.Failed(k.RemoveOwn(ctx, obj, objectName(obj), &appsv1.Deployment{}))
	case settings != nil:
		g, deployment, service := Objects(settings, obj, describe)
		if g.secret == "" || workload.HasKeys(ctx, k, obj.GetNamespace(), g.secret, r, g.keys...) {
			g.ensure(ctx, k, deployment, service, r)
		}
	}
}

func (g *Gateway) ensure(
	ctx context.Context, k *kube.Client, deployment *appsv1.Deployment, service *corev1.Service, r *status.Report,
) {
	var pods corev1.PodList
	live := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: g.name}}
	_, errLive := k.Find(ctx, deployment.Namespace, g.name, live)
	errPods := k.List(ctx, &pods, client.InNamespace(deployment.Namespace), client.MatchingLabels(selector(g.object)))
	// The Service is first, so that the pods keep their ports if the API server rejects the Service's ports.
	if r.Failed(errors.Join(errLive, errPods)) || !apply(ctx, k, service, r) ||
		!apply(workload.AsRestart(ctx, live, deployment), k, deployment, r) {
		return
	}
	if _, err := k.Find(ctx, deployment.Namespace, g.name, live); r.Failed(err) {
		return
	}
	if !kube.Covers(&live.Spec, &deployment.Spec) && !k.KnownMutation(live) {
		// The cache has not seen the write.
		live.Status = appsv1.DeploymentStatus{}
	}
	slices.SortFunc(pods.Items, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	workload.Running(live, kube.Items[*corev1.Pod](&pods), r)
	r.ReadyMessage = fmt.Sprintf("%s behind the Service %s", status.Count(int(*deployment.Spec.Replicas), "pod"), g.name)
}

func apply(ctx context.Context, k *kube.Client, desired client.Object, r *status.Report) (ok bool) {
	taken, err := kube.ApplyOwn(ctx, k, desired)
	if taken {
		r.Stall("NameTaken", "%s %s belongs to something else. Delete the %[1]s, or give this resource another name",
			kube.KindOf(desired), desired.GetName())
		r.After(time.Minute)
	}
	return !workload.Failed(err, r) && !taken
}
