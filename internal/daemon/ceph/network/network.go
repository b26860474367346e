// Package network decides which addresses the daemons use. A change of spec.network reaches the daemons, through
// status.network, only after probes on the OSDs' nodes have shown that the new addresses work.
package network

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/export"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/node/probe"
)

const routeAdvice = "give every node a route to the public network, or attach the operator's pod to that network"

// wanted returns the addressing that the spec asks for.
func wanted(c scope.Cluster) *cephv1.NetworkStatus { return c.Object.Spec.Network.Addressing() }

func isAccepted(c scope.Cluster, st *cephv1.ClusterStatus) bool {
	return equality.Semantic.DeepEqual(st.Network, wanted(c))
}

// Choose accepts the spec's network if it needs no check, and returns the cluster with the network to use.
// ok is false if a new cluster must wait for its network.
func Choose(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, st *cephv1.ClusterStatus, r *status.Report,
) (_ scope.Cluster, ok bool) {
	if isAccepted(c, st) {
		return c, true
	}
	next := c.WithNetwork(wanted(c))
	unchecked := st.Network == nil || len(osdNodes(snap)) == 0 || cephv1.IsSet(c.Object, cephv1.AnnotationSkipNetworkCheck)
	if !unchecked && !audit.DryRun(ctx) {
		return c, true
	}
	if !isInstalled(ctx, k, next, r) {
		return c, st.Network != nil
	}
	if !unchecked {
		audit.Expect(ctx, audit.New(audit.Unknown, "CheckingNetwork", "spec.network",
			"the plan assumes that the new network passes its check; if it fails, no daemon moves to the new network"))
	}
	st.Network = wanted(c)
	return next, true
}

// isInstalled reports whether Kubernetes has what a network needs. A pod whose attachment is missing would never start,
// and its status would not say why.
func isInstalled(ctx context.Context, k *kube.Client, c scope.Cluster, r *status.Report) bool {
	if c.Spec.Network.Exported() && !c.Operator.ServiceExports {
		r.Wait("NetworkMissing", "%v", export.ErrNoCRD)
		return false
	}
	for _, network := range []string{cephv1.NetworkPublic, cephv1.NetworkCluster} {
		a := c.Spec.Network.Attachment(network, c.Namespace)
		if a == nil {
			continue
		}
		key := client.ObjectKey{Namespace: a.Namespace, Name: a.Name}
		err := k.Live.Get(ctx, key, &metav1.PartialObjectMetadata{
			TypeMeta: metav1.TypeMeta{APIVersion: "k8s.cni.cncf.io/v1", Kind: "NetworkAttachmentDefinition"},
		})
		if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
			r.Wait("NetworkMissing", "spec.network.selectors.%s names the NetworkAttachmentDefinition %s, which does not "+
				"exist; install Multus and create it, or correct the selector", network, key)
			return false
		} else if r.Failed(err) {
			return false
		}
	}
	return true
}

// CheckChange takes the next step in checking a change of network, and accepts the change in st once it has passed.
// The daemons get the change in the next reconcile. mons are the mons that are in the quorum.
func CheckChange(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, cc *ceph.Client, mons identity.Mons,
	st *cephv1.ClusterStatus, r *status.Report,
) {
	check := &check{kube: k, current: c, next: c.WithNetwork(wanted(c)), snap: snap}
	if isAccepted(c, st) || len(osdNodes(snap)) == 0 || !isInstalled(ctx, k, check.next, r) {
		r.Failed(check.deleteProbes(ctx, nil))
		return
	}
	var err error
	if check.config, err = cc.Config(ctx); r.Failed(err) {
		return
	}
	probes, err := check.runProbes(ctx)
	o := planCheck(probes, mons)
	if r.Failed(err) || r.Failed(check.giveTargets(ctx, o.give)) {
		return
	}
	if !o.waiting && len(o.failures) == 0 {
		for _, failure := range probe.Check(ctx, operatorTargets(probes, c.Spec.Network.IPv6())) {
			o.failures = append(o.failures, "the operator cannot reach "+failure+" ("+routeAdvice+")")
		}
	}
	r.Poll()
	switch {
	case len(o.failures) > 0:
		r.Stall("NetworkCheckFailed", "the daemons keep their current network, because %s; repair the network, undo the "+
			"change to spec.network, or set the annotation %s to true", strings.Join(o.failures[:min(3, len(o.failures))], "; "),
			cephv1.AnnotationSkipNetworkCheck)
	case o.waiting:
		r.Wait("CheckingNetwork", "checking the new network on %s", status.Count(len(probes)/2, "node"))
	default:
		st.Network = wanted(c)
		audit.Note(ctx, "NetworkChecked", "spec.network", "moving the daemons to the new network, because its addresses "+
			"reach each other and the current addresses on %s", status.Count(len(probes)/2, "node"))
		r.Wait("CheckingNetwork", "the new network has passed its check")
	}
}

// CheckPublic reports an operator that cannot reach the OSDs on a Multus network. Its pod has no attachment, so it
// depends on the nodes' routes, as the CSI drivers do.
func CheckPublic(ctx context.Context, c scope.Cluster, osds []ceph.OSD, r *status.Report) {
	if c.Spec.Network.Attachment(cephv1.NetworkPublic, c.Namespace) == nil || audit.DryRun(ctx) {
		return
	}
	var targets []probe.Target
	for _, osd := range osds {
		if address := osd.Public.First(); osd.Up == 1 && address.IsValid() && len(targets) < neighbours {
			targets = append(targets, probe.Target{What: osd.Name(), Address: address})
		}
	}
	if failures := probe.Check(ctx, targets); len(failures) > 0 && len(failures) == len(targets) {
		r.Stall("PublicNetworkUnreachable", "the operator cannot reach any OSD, such as %s; %s", failures[0], routeAdvice)
	}
}
