// Package mgr runs an EdgeFS Cluster's manager: its REST API, its gRPC proxy and its web interface.
package mgr

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Name is the name of the Deployment and of the proxy's Service.
const Name = "rook-edgefs-mgr"

// Ensure runs the manager with the given settings, and reports whether it is ready.
func Ensure(ctx context.Context, c *workload.Cluster, settings *edgefsv1.SharedSettings, r *status.Report) bool {
	selector := map[string]string{workload.LabelApp: Name, workload.LabelCluster: c.Namespace()}
	meta := c.Owned(Name, edgefsv1.ComponentMgr, selector, map[string]string{"instance": c.Namespace()})
	meta.Annotations = c.Annotations(edgefsv1.ComponentMgr)
	pod := workload.NewClientPod(settings, meta, c.Placement(edgefsv1.ComponentMgr))
	scrape := map[string]string{"prometheus.io/scrape": "true", "prometheus.io/port": "8881"}
	pod.Annotations = kube.Merge(scrape, pod.Annotations)
	metrics, proxy := workload.Port{Name: "http-metrics", Number: 8881}, workload.Port{Name: "mgr", Number: 6789}
	rest := func(name string) []workload.Port {
		return []workload.Port{metrics, {Name: "http-" + name, Number: 8080}, {Name: "https-" + name, Number: 4443}}
	}
	web := []workload.Port{{Name: "http-ui", Number: 3000}, {Name: "https-ui", Number: 3443}}

	api := pod.NewClient(Name, workload.Sibling(settings.Image, "restapi"), "mgmt")
	api.Debug()
	api.Set("EFSROOK_CRD_API", edgefsv1.GroupVersion.String())
	api.Embed(settings.Embedded)
	api.Listen(rest("mgmt")...)

	grpc := pod.NewClient("grpc", settings.Image, "mgmt")
	grpc.Embed(settings.Embedded)
	grpc.LivenessProbe = workload.Probe("grpc-proxy-liveness.sh")
	grpc.Listen(proxy)

	ui := pod.NewContainer("ui", workload.Sibling(settings.Image, "ui"))
	ui.SetFromPod("MGR_POD_IP", "status.podIP")
	ui.Env = append(ui.Env, corev1.EnvVar{Name: "API_ENDPOINT", Value: "http://$(MGR_POD_IP):8080"})
	ui.Listen(web...)

	for _, container := range []*workload.Container{api, grpc, ui} {
		container.LocalTime()
		container.Add()
	}
	service := func(name string, ports ...workload.Port) *corev1.Service {
		return workload.NewService(c.Owned(name, edgefsv1.ComponentMgr, selector), selector, "", ports...)
	}
	dashboard := service("rook-edgefs-ui", web...)
	if ip := c.Spec.DashboardIP(); ip != "" {
		dashboard.Spec.ExternalIPs = []string{ip}
	}
	restAPI := service("rook-edgefs-restapi", rest("restapi")...)
	for _, s := range []*corev1.Service{service(Name, proxy), restAPI, dashboard} {
		_, err := kube.Apply(ctx, c.Kube, s)
		workload.Failed(err, r)
	}
	live := c.ApplyDeployment(ctx, pod.NewDeployment(meta, selector, 1), r)
	return live != nil && workload.Running(live, c.PodsOf(edgefsv1.ComponentMgr), r)
}
