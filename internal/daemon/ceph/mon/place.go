package mon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	labelCanary = "mon_canary"
)

// place lets the scheduler choose the first mons' nodes, by binding a stand-in pod for each.
// A mon must be pinned before it first starts, and only the scheduler knows all that a placement means.
// It returns nil until every stand-in is bound.
func place(ctx context.Context, c *daemon.Cluster, r *status.Report) identity.Mons {
	var (
		mons   identity.Mons
		wanted []string
		stuck  bool
	)
	for i := range c.Spec.MonCount() {
		desired := newCanary(c, daemon.Letters(i))
		at := slices.IndexFunc(c.Pods, func(p corev1.Pod) bool { return p.Name == desired.Name })
		if at < 0 {
			wanted = append(wanted, desired.Name)
			stuck = r.Failed(c.Kube.Add(ctx, desired)) || stuck
			continue
		}
		pod := &c.Pods[at]
		if pod.Annotations[daemon.AnnotationRequest] != desired.Annotations[daemon.AnnotationRequest] || pod.Status.Phase == corev1.PodFailed {
			continue
		}
		wanted = append(wanted, desired.Name)
		if node := slices.IndexFunc(c.Nodes, func(n corev1.Node) bool { return n.Name == pod.Spec.NodeName }); node >= 0 {
			mons = append(mons, identity.Mon{ID: daemon.Letters(i), Node: nodeOf(&c.Nodes[node])})
		} else if problem := kube.PodProblem(pod); problem.Cause == kube.Unschedulable {
			stuck = true
			r.Wait("MonsUnschedulable", "mon.%s has no node, as %s; add nodes, change spec.placement, lower spec.mon.count or set spec.mon.allowMultiplePerNode",
				daemon.Letters(i), problem.Text)
		}
	}
	r.Failed(removeCanaries(ctx, c, wanted))
	if len(mons) == c.Spec.MonCount() {
		return mons
	}
	if !stuck {
		r.Wait("PlacingMons", "choosing nodes for %s", status.Count(c.Spec.MonCount(), "mon"))
	}
	return nil
}

func removeCanaries(ctx context.Context, c *daemon.Cluster, keep []string) (err error) {
	for i := range c.Pods {
		if pod := &c.Pods[i]; pod.Labels[labelCanary] == "true" && !slices.Contains(keep, pod.Name) {
			err = errors.Join(err, c.Kube.Remove(ctx, pod.DeepCopy()))
		}
	}
	return err
}

func newCanary(c *daemon.Cluster, id string) *corev1.Pod {
	n, spec := name(id), &c.Spec.Mon
	pod := c.NewPod(cephv1.ComponentMon, "canary", map[string]string{daemon.LabelApp: n.App(), labelCanary: "true"})
	pod.Container().Command = []string{"sleep", "infinity"}
	pod.Spec.TerminationGracePeriodSeconds = new(int64(0))

	placement := c.Placement(cephv1.ComponentMon)
	daemon.Separate(&placement, n.App(), corev1.LabelHostname, !spec.AllowMultiplePerNode)
	if spec.FailureDomainLabel != "" || len(spec.Zones) > 0 {
		in := corev1.NodeSelectorRequirement{Key: cmp.Or(spec.FailureDomainLabel, corev1.LabelTopologyZone), Operator: corev1.NodeSelectorOpExists}
		for _, zone := range spec.Zones {
			in.Operator, in.Values = corev1.NodeSelectorOpIn, append(in.Values, zone.Name)
		}
		daemon.Require(&placement, in)
		daemon.Separate(&placement, n.App(), in.Key, true)
	}
	daemon.Place(&pod.Spec, placement)

	canary := &corev1.Pod{ObjectMeta: c.Owned(fmt.Sprintf("%s-canary", n.Object()), pod.Labels), Spec: pod.Spec}
	canary.Annotations = kube.Merge(pod.Annotations, map[string]string{daemon.AnnotationRequest: kube.Hash(pod.PodTemplateSpec)})
	return canary
}

func nodeOf(node *corev1.Node) identity.MonNode {
	placed := identity.MonNode{Name: node.Name, Hostname: kube.Hostname(node)}
	if i := slices.IndexFunc(node.Status.Addresses, func(a corev1.NodeAddress) bool { return a.Type == corev1.NodeInternalIP }); i >= 0 {
		placed.Address = node.Status.Addresses[i].Address
	}
	return placed
}
