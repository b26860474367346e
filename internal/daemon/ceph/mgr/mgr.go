// Package mgr runs a cluster's managers, their modules and the Service that follows the active one.
package mgr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/dashboard"
	"github.com/rookery-io/rookery/internal/daemon/ceph/monitoring"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	app         = "rook-ceph-mgr"
	labelRole   = "mgr_role"
	metricsPort = 9283
)

func name(id string) scope.Name { return scope.Name{Type: cephv1.ComponentMgr, ID: id} }

func keyringName(n scope.Name) string { return n.Deployment() + "-keyring" }

// Ensure keeps the mgrs' keys, modules, roles and Service, and describes the mgrs that can run, standbys first.
func Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, client *ceph.Client, r *status.Report) (tier workload.Tier) {
	m, err := client.MgrMap(ctx)
	if r.Failed(err) {
		return workload.Tier{Incomplete: fmt.Sprintf("the mgr map cannot be read: %v", err)}
	}
	names := make([]scope.Name, c.Spec.MgrCount())
	for i := range names {
		names[i] = name(scope.Letters(i))
	}

	var (
		modules status.Report
		running sync.WaitGroup
	)
	service := newService(c)
	running.Go(func() {
		disableUnusableModules(ctx, k, c, client, &m, &modules)
		ensureModules(ctx, k, c, client, &m, &modules)
		dashboard.Ensure(ctx, k, c, client, &m, service.Spec.Selector, &modules)
		monitoring.Ensure(ctx, k, c, service, cephv1.ComponentMonitoring, !c.Spec.Monitoring.MetricsDisabled, &modules)
	})
	keys := make([]string, len(names))
	errs := ceph.Together(names, func(n scope.Name) (err error) {
		keys[scope.LetterIndex(n.ID)], err = ensureKey(ctx, k, c, client, n)
		return err
	})
	running.Wait()
	r.Merge(&modules)

	var daemons []workload.Daemon
	for i, n := range names {
		if r.Failed(errs[i]) {
			tier.Incomplete = fmt.Sprintf("%s has no keyring: %v", n, errs[i])
		} else {
			daemons = append(daemons, newDaemon(c, snap, n, keys[i], &m))
		}
	}
	if i := slices.IndexFunc(daemons, func(d workload.Daemon) bool { return d.ID == m.Active }); i >= 0 {
		daemons = append(slices.Concat(daemons[:i], daemons[i+1:]), daemons[i])
	}

	_, err = kube.Apply(ctx, k, service)
	r.Failed(errors.Join(err, labelRoles(ctx, k, snap, &m), removeSurplus(ctx, k, c, snap, client, names, &m)))
	if !m.Available {
		r.Add(c.DaemonDownLevel(), "MgrStarting", "no mgr is active yet")
		r.Poll()
	}
	if !m.Available || !slices.ContainsFunc(snap.PodsOf(scope.Name{Type: cephv1.ComponentMgr, ID: m.Active}), kube.PodReady) {
		// A failover is under way, and nothing in Kubernetes will announce its end.
		r.After(2 * time.Second)
	}
	tier.Daemons = daemons
	return tier
}

func ensureKey(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, n scope.Name) (string, error) {
	user, err := client.EnsureUser(ctx, n.String(), ceph.Caps{"mon": "allow profile mgr", "osd": "allow *", "mds": "allow *"})
	if err != nil {
		return "", err
	}
	_, err = kube.Apply(ctx, k, c.Owner().KeyringSecret(keyringName(n), user))
	return user.Key, err
}

func newDaemon(c scope.Cluster, snap *scope.Snapshot, n scope.Name, key string, m *ceph.MgrMap) workload.Daemon {
	pod := workload.For(c, n.Type).NewDaemonPod(n, map[string]string{"instance": n.ID})
	pod.MountKeyring(keyringName(n))
	pod.RestartOnKeyChange(key)
	placement := workload.Placement(c.Spec, cephv1.ComponentMgr)
	kube.Separate(&placement, app, corev1.LabelHostname, !c.Spec.Mgr.AllowMultiplePerNode)
	kube.Place(&pod.Spec, placement)

	deployment := pod.Deployment(n, snap, scope.LabelDaemonID, "instance", "mgr")
	deployment.Labels[labelRole] = role(n.ID, m)
	return workload.Daemon{Name: n, Desired: deployment, InCeph: workload.StateOf(m.Knows(n.ID) && (m.Available || m.Active != n.ID))}
}

func role(id string, m *ceph.MgrMap) string {
	if id == m.Active {
		return "active"
	}
	return "standby"
}

// labelRoles labels the pods, since a role in the template would restart them at each failover.
func labelRoles(ctx context.Context, k *kube.Client, snap *scope.Snapshot, m *ceph.MgrMap) (err error) {
	for i := range snap.Pods {
		labels := snap.Pods[i].Labels
		if want := role(labels[scope.LabelDaemonID], m); labels[scope.LabelApp] == app && labels[labelRole] != want {
			pod := snap.Pods[i].DeepCopy()
			pod.Labels[labelRole] = want
			err = errors.Join(err, client.IgnoreNotFound(k.Patch(ctx, pod, client.MergeFrom(&snap.Pods[i]), client.FieldOwner(kube.FieldManager))))
		}
	}
	return err
}

// removeSurplus removes the mgrs beyond the count. The Deployment goes last, as it is what shows that there is work to do.
func removeSurplus(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, client *ceph.Client, keep []scope.Name, m *ceph.MgrMap) error {
	for _, d := range snap.DeploymentsOf(cephv1.ComponentMgr) {
		n := name(d.Labels[scope.LabelDaemonID])
		canTakeOver := func(k scope.Name) bool { return m.Knows(k.ID) }
		if slices.Contains(keep, n) || workload.DoNotReconcile(d) || d.DeletionTimestamp != nil || (n.ID == m.Active && !slices.ContainsFunc(keep, canTakeOver)) {
			continue
		}
		if err := errors.Join(k.RemoveNamed(ctx, c.Namespace, keyringName(n), &corev1.Secret{}), client.RemoveUser(ctx, n.String())); err != nil {
			return err
		}
		if err := k.Remove(ctx, d); err != nil {
			return err
		}
		audit.Note(ctx, "MgrRemoved", "", "%s", "removed "+n.String()+", as spec.mgr.count was lowered")
		if n.ID == m.Active {
			return client.FailMgr(ctx, n.ID)
		}
	}
	return nil
}

func newService(c scope.Cluster) *corev1.Service {
	port := cmp.Or(c.Spec.Monitoring.Port, metricsPort)
	return &corev1.Service{
		ObjectMeta: c.Owner().Meta(app, map[string]string{scope.LabelApp: app}),
		Spec: corev1.ServiceSpec{
			Selector:   map[string]string{scope.LabelApp: app, scope.LabelCluster: c.Namespace, labelRole: "active"},
			IPFamilies: c.IPFamilies(),
			Ports:      []corev1.ServicePort{{Name: "http-metrics", Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(port)}},
		},
	}
}
