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
	"sigs.k8s.io/controller-runtime/pkg/client"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Gateway is a resource's pod and Service while they are being described.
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
	// secret must be there, with these keys.
	secret string
	keys   []string
}

// Describe fills in what is a kind's own.
type Describe[T edgefsv1.Service] func(g *Gateway, obj T)

// Part marks the objects of a kind.
func Part(obj client.Object) edgefsv1.Component {
	return edgefsv1.Component(strings.ToLower(kube.KindOf(obj)))
}

func selector(obj edgefsv1.Service) map[string]string {
	kind := string(Part(obj))
	return map[string]string{workload.LabelApp: "rook-edgefs-" + kind, workload.LabelCluster: obj.GetNamespace(), "edgefs_svcname": obj.GetName(), "edgefs_svctype": kind}
}

func objectName(obj edgefsv1.Service) string {
	return edgefsv1.ObjectName(kube.KindOf(obj), obj.GetName())
}

// client starts a container that runs the image with a suffix, or the main image for "".
func (g *Gateway) client(name, suffix, arg string, role workload.Role) *workload.Container {
	image := g.pod.Settings.Image
	if suffix != "" {
		image = workload.Sibling(image, suffix)
	}
	c := g.pod.NewClient(name, image, arg)
	c.Set("CCOW_SVCNAME", g.object.GetName())
	c.Size(&g.object.Pods().Sizing, role)
	return c
}

func (g *Gateway) run(suffix, arg string, role workload.Role) {
	g.main = g.client(g.name, suffix, arg, role)
}

func (g *Gateway) setNumber(name string, value int32) { g.main.Set(name, fmt.Sprint(value)) }

// Objects describes a resource's Deployment and Service.
func Objects[T edgefsv1.Service](settings *edgefsv1.SharedSettings, obj T, describe Describe[T]) (*Gateway, *appsv1.Deployment, *corev1.Service) {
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

// Ensure runs a resource with its Cluster's settings.
func Ensure[T edgefsv1.Service](ctx context.Context, k *kube.Client, settings *edgefsv1.SharedSettings, obj T, describe Describe[T], r *status.Report) {
	g, deployment, service := Objects(settings, obj, describe)
	if g.secret != "" && !workload.HasKeys(ctx, k, obj.GetNamespace(), g.secret, r, g.keys...) {
		return
	}
	// The Service goes first: if its ports are refused, the pods must keep theirs.
	for _, desired := range []client.Object{service, deployment} {
		taken, err := kube.ApplyOwn(ctx, k, desired)
		if taken {
			r.Stall("NameTaken", "the %s %s belongs to something else; delete it, or give this resource another name", kube.KindOf(desired), g.name)
			r.After(time.Minute)
		}
		if workload.Failed(err, r) || taken {
			return
		}
	}
	var pods corev1.PodList
	live := &appsv1.Deployment{}
	if r.Failed(errors.Join(k.Get(ctx, client.ObjectKeyFromObject(deployment), live), k.List(ctx, &pods, client.InNamespace(obj.GetNamespace()), client.MatchingLabels(selector(obj))))) {
		return
	}
	slices.SortFunc(pods.Items, func(a, b corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	if !kube.Covers(&live.Spec, &deployment.Spec) && !k.KnownMutation(live) {
		// The cache has not seen the write.
		live.Status = appsv1.DeploymentStatus{}
	}
	workload.Running(live, kube.Items[*corev1.Pod](&pods), r)
	r.ReadyMessage = fmt.Sprintf("%s behind the Service %s", status.Count(int(*deployment.Spec.Replicas), "pod"), g.name)
}

// Stop removes a resource's pods, which cannot run without a Cluster. Its Service keeps its address.
func Stop(ctx context.Context, k *kube.Client, obj edgefsv1.Service) error {
	return k.RemoveOwn(ctx, obj, objectName(obj), &appsv1.Deployment{})
}
