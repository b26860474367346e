// Package nvmeof runs a CephNVMeOFGateway: its gateways, their Services and their entries in the mons' gateway map.
package nvmeof

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Gateways manages the gateways of a CephNVMeOFGateway during one reconcile.
type Gateways struct {
	child.Set
	obj *cephv1.CephNVMeOFGateway
}

// Child describes the gateways. Their caps are those that cephadm gives.
func Child(obj *cephv1.CephNVMeOFGateway) child.Spec {
	return child.Spec{
		// Rook's gateways have no other label with the resource's name.
		Owner:    scope.Owner{Object: obj, ChildType: cephv1.ComponentNVMeOF, NameLabel: "app.kubernetes.io/part-of"},
		Settings: workload.Settings{PodSettings: obj.Spec.PodSettings, HostNetwork: obj.Spec.HostNetwork},
		Names:    child.LetteredNames(cephv1.ComponentNVMeOF, obj.Name+"-", obj.Spec.Instances),
		Entity:   func(n scope.Name) string { return "client." + n.String() },
		Caps:     ceph.Caps{"mon": "profile rbd", "osd": "profile rbd"},
	}
}

// New returns the Gateways of a resource. The set must have been observed for Child.
func New(set child.Set, obj *cephv1.CephNVMeOFGateway) *Gateways {
	return &Gateways{Set: set, obj: obj}
}

func (g *Gateways) group() ceph.GatewayGroup {
	return ceph.GatewayGroup{Pool: g.obj.Spec.Pool, Name: g.obj.Spec.Group}
}

// Ensure registers the gateways with the mons, and runs each with its own Service.
func (g *Gateways) Ensure(ctx context.Context, r *status.Report) {
	known, err := g.Client.NVMeGateways(ctx, g.group())
	if ceph.Refused(err) {
		r.Stall("CephTooOld", "the mons cannot manage NVMe-oF gateways (%v); upgrade the cluster to Ceph 20 or later", err)
		return
	}
	if r.Failed(err) || !g.hasPool(ctx, r) {
		return
	}
	inputs, ok := g.readInputs(ctx, r)
	if !ok || r.Failed(g.Owners.Set(ctx, owner.Main(g.obj))) || !g.EnsureKeys(ctx, &g.obj.Status.Cephx, r) {
		return
	}
	var daemons []workload.Daemon
	availability := map[string]string{}
	for _, n := range g.Names {
		id, d := n.Deployment(), g.Daemon(n, g.newPod(n, inputs))
		i := slices.IndexFunc(known, func(k ceph.NVMeGateway) bool { return k.ID == id && k.Availability != "DELETING" })
		if i >= 0 {
			availability[id] = known[i].Availability
		} else {
			ctx := audit.As(ctx, audit.Changes, "GatewayRegistered", "gateway "+id,
				"added the gateway %s to the group %s, because the mons did not know it", id, g.obj.Spec.Group)
			if r.Failed(g.Client.CreateNVMeGateway(ctx, g.group(), id)) {
				return
			}
			availability[id] = "CREATED"
		}
		r.Failed(g.ensureService(ctx, d))
		daemons = append(daemons, d)
	}
	g.obj.Status.Gateways = availability
	g.Usable = g.obj.Status.FirstReady != nil && slices.ContainsFunc(g.Names, g.Snapshot.Serving)
	g.Run(ctx, daemons, g.whyNotRestart(), r)
	g.RemoveSurplus(ctx, g.RemovalHooks(ctx, r), r)
	r.ReadyMessage = fmt.Sprintf("the group %s has %s", g.obj.Spec.Group, status.Count(len(g.Names), "gateway"))
}

// whyNotRestart keeps a path to every namespace during a rollout. A gateway's port opens before the gateway serves I/O.
func (g *Gateways) whyNotRestart() string {
	states := slices.Collect(maps.Values(g.obj.Status.Gateways))
	if slices.Contains(states, "AVAILABLE") && slices.Contains(states, "UNAVAILABLE") {
		return "the mons report a gateway of the group as unavailable"
	}
	return ""
}

func (g *Gateways) hasPool(ctx context.Context, r *status.Report) bool {
	pool, err := g.Client.Pool(ctx, g.obj.Spec.Pool)
	if !r.Failed(err) && pool == nil {
		r.Wait("WaitingForPool", "waiting for the pool %s; create a CephBlockPool with that name", g.obj.Spec.Pool)
		r.Poll()
	}
	// A dry run creates no pool, and continues without it.
	return pool != nil || (err == nil && audit.DryRun(ctx))
}

// ensureService maintains a gateway's Service. On the host network the Service is headless, so that its name leads to
// the address that the gateway's listeners have.
func (g *Gateways) ensureService(ctx context.Context, d workload.Daemon) error {
	meta := g.Owner.Meta(d.Deployment(), g.Owner.DaemonLabels(d.Name))
	service := &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{
		Selector: d.Desired.Spec.Selector.MatchLabels, IPFamilyPolicy: g.Cluster.IPFamilyPolicy(),
	}}
	for _, port := range g.ports() {
		service.Spec.Ports = append(service.Spec.Ports, workload.ServicePort(port.Name, port.ContainerPort))
	}
	if g.Builder.HostNetwork() {
		service.Spec.ClusterIP = corev1.ClusterIPNone
	}
	live := &corev1.Service{}
	found, err := g.Kube.Find(ctx, service.Namespace, service.Name, live)
	if found && (live.Spec.ClusterIP == corev1.ClusterIPNone) != g.Builder.HostNetwork() {
		err = g.Kube.Remove(ctx, live)
	}
	if err == nil {
		_, err = kube.Apply(ctx, g.Kube, service)
	}
	return err
}

// RemovalHooks has the mons give a gateway's namespaces to the other gateways before the gateway stops.
func (g *Gateways) RemovalHooks(ctx context.Context, r *status.Report) child.RemovalHooks {
	unregister := func(n scope.Name) bool {
		known, err := g.Client.NVMeGateways(ctx, g.group())
		id := n.Deployment()
		if slices.ContainsFunc(known, func(k ceph.NVMeGateway) bool { return k.ID == id && k.Availability != "DELETING" }) {
			err = g.Client.DeleteNVMeGateway(audit.As(ctx, audit.Deletes, "GatewayUnregistered", "gateway "+id,
				"took the gateway %s out of the group %s, because the gateway is being removed", id, g.obj.Spec.Group),
				g.group(), id)
		}
		return !r.Failed(err)
	}
	return child.RemovalHooks{MayStop: unregister, Stopped: func(n scope.Name) bool {
		return unregister(n) && !r.Failed(g.Kube.RemoveNamed(ctx, g.Cluster.Namespace, n.Deployment(), &corev1.Service{}))
	}}
}

// Serves reports whether a volume was provisioned through one of a resource's gateways.
func Serves(obj *cephv1.CephNVMeOFGateway, volume *corev1.CSIPersistentVolumeSource) bool {
	host, _, _ := strings.Cut(volume.VolumeAttributes["nvmeofGatewayAddress"], ".")
	letters, found := strings.CutPrefix(host, Child(obj).Owner.GroupName()+"-")
	return found && !strings.Contains(letters, "-") && csi.InCluster(volume, obj.Namespace)
}
