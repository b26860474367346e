package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/test/fakergw"
)

// setUpRealm does what a store's Job would.
func (r *round) setUpRealm(ctx context.Context, pod *corev1.Pod) bool {
	store := pod.Labels[rgw.LabelStore]
	if slices.Contains(pod.Spec.Containers[0].Command, "remove") {
		delete(r.site.Gateways, store)
		return true
	}
	gateway := r.gatewayFor(ctx, pod, store)
	return gateway != nil && r.serve(ctx, pod.Namespace, store, gateway)
}

// setUpZone does what a zone's Job would. One Gateway stands for all zones of a realm in the site.
func (r *round) setUpZone(ctx context.Context, pod *corev1.Pod) bool {
	var request rgw.Request
	if !slices.Contains(pod.Spec.Containers[0].Command, "ensure") ||
		json.Unmarshal([]byte(env(pod, rgw.EnvRealm)), &request) != nil {
		return true
	}
	gateway, want := r.gatewayFor(ctx, pod, request.Multisite.Realm), request.Multisite
	if gateway != nil {
		gateway.Join(want.ZoneGroup, request.Name, want.Endpoints, want.Promote)
	}
	return gateway != nil
}

// gatewayFor returns a realm's Gateway, which then accepts the keys that a Job has. It returns nil without those keys.
func (r *round) gatewayFor(ctx context.Context, job *corev1.Pod, realm string) *fakergw.Gateway {
	variables, keys := job.Spec.Containers[0].Env, &corev1.Secret{}
	at := slices.IndexFunc(variables, func(v corev1.EnvVar) bool { return v.Name == "ROOKERY_ACCESS_KEY" })
	ref := variables[at].ValueFrom.SecretKeyRef
	if r.plane.Client.Get(ctx, client.ObjectKey{Namespace: job.Namespace, Name: ref.Name}, keys) != nil {
		return nil
	}
	gateway := cmp.Or(r.site.Gateways[realm], fakergw.New())
	gateway.SetOperator(string(keys.Data[ref.Key]))
	r.site.Gateways[realm] = gateway
	return gateway
}

// serveZone serves a store that is in a CephObjectZone, whose Job does not know the store.
func (r *round) serveZone(ctx context.Context, gateway *corev1.Pod) {
	for _, arg := range gateway.Spec.Containers[0].Args {
		if realm, found := strings.CutPrefix(arg, "--rgw-realm="); found && r.site.Gateways[realm] != nil {
			r.serve(ctx, gateway.Namespace, gateway.Labels[rgw.LabelStore], r.site.Gateways[realm])
		}
	}
}

// serve listens on the address of a store's Service, which is a loopback address.
func (r *round) serve(ctx context.Context, namespace, store string, gateway *fakergw.Gateway) bool {
	service := &corev1.Service{}
	if r.plane.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "rook-ceph-rgw-" + store}, service) != nil {
		return false
	}
	// The address is in use if the store is served already.
	if listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp",
		net.JoinHostPort(service.Spec.ClusterIP, fmt.Sprint(service.Spec.Ports[0].Port))); err == nil {
		server := &http.Server{Handler: gateway}
		go func() { _ = server.Serve(listener) }()
		r.site.servers = append(r.site.servers, server)
	}
	return true
}
