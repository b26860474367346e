package harness

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/test/fakergw"
)

// setUpRealm does what the Job would, and serves the store on its Service's address, which is a loopback address.
func (r *round) setUpRealm(ctx context.Context, pod *corev1.Pod) bool {
	store := pod.Labels[rgw.LabelStore]
	if slices.Contains(pod.Spec.Containers[0].Command, "remove") {
		delete(r.site.Gateways, store)
		return true
	}
	service, keys := &corev1.Service{}, &corev1.Secret{}
	key := client.ObjectKey{Namespace: pod.Namespace, Name: "rook-ceph-rgw-" + store}
	if r.plane.Client.Get(ctx, key, service) != nil ||
		r.plane.Client.Get(ctx, client.ObjectKey{Namespace: key.Namespace, Name: key.Name + "-operator"}, keys) != nil {
		return false
	}
	gateway := cmp.Or(r.site.Gateways[store], fakergw.New())
	gateway.SetOperator(string(keys.Data["AccessKey"]))
	r.site.Gateways[store] = gateway

	// The address is in use if the Job has run before.
	if listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp",
		net.JoinHostPort(service.Spec.ClusterIP, fmt.Sprint(service.Spec.Ports[0].Port))); err == nil {
		server := &http.Server{Handler: gateway}
		go func() { _ = server.Serve(listener) }()
		r.site.servers = append(r.site.servers, server)
	}
	return true
}
