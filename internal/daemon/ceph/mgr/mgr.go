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
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/dashboard"
	"github.com/rookery-io/rookery/internal/daemon/ceph/monitoring"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	app         = "rook-ceph-mgr"
	labelRole   = "mgr_role"
	metricsPort = 9283
)

func name(id string) daemon.Name { return daemon.Name{Type: cephv1.ComponentMgr, ID: id} }

func keyringName(n daemon.Name) string { return n.Object() + "-keyring" }

// Ensure keeps the mgrs' keys, modules, roles and Service, and describes the mgrs that can run, standbys first.
func Ensure(ctx context.Context, c *daemon.Cluster, client *ceph.Client, r *status.Report) (tier daemon.Tier) {
	m, err := client.MgrMap(ctx)
	if r.Failed(err) {
		return daemon.Tier{Incomplete: fmt.Sprintf("the mgr map cannot be read: %v", err)}
	}
	names := make([]daemon.Name, c.Spec.MgrCount())
	for i := range names {
		names[i] = name(daemon.Letters(i))
	}

	var (
		modules status.Report
		running sync.WaitGroup
	)
	service := newService(c)
	running.Go(func() {
		disableUnusableModules(ctx, c, client, &m, &modules)
		ensureModules(ctx, c, client, &m, &modules)
		dashboard.Ensure(ctx, c, client, &m, service.Spec.Selector, &modules)
		monitoring.Ensure(ctx, c, service, cephv1.ComponentMonitoring, !c.Spec.Monitoring.MetricsDisabled, &modules)
	})
	keys := make([]string, len(names))
	errs := ceph.Together(names, func(n daemon.Name) (err error) {
		keys[daemon.LetterIndex(n.ID)], err = ensureKey(ctx, c, client, n)
		return err
	})
	running.Wait()
	r.Merge(&modules)

	var daemons []daemon.Daemon
	for i, n := range names {
		if r.Failed(errs[i]) {
			tier.Incomplete = fmt.Sprintf("%s has no keyring: %v", n, errs[i])
		} else {
			daemons = append(daemons, newDaemon(c, n, keys[i], &m))
		}
	}
	if i := slices.IndexFunc(daemons, func(d daemon.Daemon) bool { return d.ID == m.Active }); i >= 0 {
		daemons = append(slices.Concat(daemons[:i], daemons[i+1:]), daemons[i])
	}

	_, err = kube.Apply(ctx, c.Kube, service)
	r.Failed(errors.Join(err, labelRoles(ctx, c, &m), removeSurplus(ctx, c, client, names, &m)))
	if !m.Available {
		r.Add(c.Outage(), "MgrStarting", "no mgr is active yet")
		r.Poll()
	}
	if !m.Available || !slices.ContainsFunc(c.PodsOf(cephv1.ComponentMgr, m.Active), kube.PodReady) {
		// A failover is under way, and nothing in Kubernetes will announce its end.
		r.After(2 * time.Second)
	}
	tier.Daemons = daemons
	return tier
}

func ensureKey(ctx context.Context, c *daemon.Cluster, client *ceph.Client, n daemon.Name) (string, error) {
	user, err := client.EnsureUser(ctx, n.String(), ceph.Caps{"mon": "allow profile mgr", "osd": "allow *", "mds": "allow *"})
	if err != nil {
		return "", err
	}
	_, err = kube.Apply(ctx, c.Kube, c.KeyringSecret(keyringName(n), user))
	return user.Key, err
}

func newDaemon(c *daemon.Cluster, n daemon.Name, key string, m *ceph.MgrMap) daemon.Daemon {
	pod := c.NewDaemon(n, map[string]string{"instance": n.ID})
	pod.Keyring(keyringName(n))
	pod.NoteKey(key)
	placement := c.Placement(cephv1.ComponentMgr)
	kube.Separate(&placement, app, corev1.LabelHostname, !c.Spec.Mgr.AllowMultiplePerNode)
	kube.Place(&pod.Spec, placement)

	deployment := c.NewDeployment(n, pod, daemon.LabelDaemonID, "instance", "mgr")
	deployment.Labels[labelRole] = role(n.ID, m)
	return daemon.Daemon{Name: n, Desired: deployment, Seen: daemon.PresenceOf(m.Knows(n.ID) && (m.Available || m.Active != n.ID))}
}

func role(id string, m *ceph.MgrMap) string {
	if id == m.Active {
		return "active"
	}
	return "standby"
}

// labelRoles labels the pods, since a role in the template would restart them at each failover.
func labelRoles(ctx context.Context, c *daemon.Cluster, m *ceph.MgrMap) (err error) {
	for i := range c.Pods {
		labels := c.Pods[i].Labels
		if want := role(labels[daemon.LabelDaemonID], m); labels[daemon.LabelApp] == app && labels[labelRole] != want {
			pod := c.Pods[i].DeepCopy()
			pod.Labels[labelRole] = want
			err = errors.Join(err, client.IgnoreNotFound(c.Kube.Patch(ctx, pod, client.MergeFrom(&c.Pods[i]), client.FieldOwner(kube.FieldManager))))
		}
	}
	return err
}

// removeSurplus removes the mgrs beyond the count. The Deployment goes last, as it is what shows that there is work to do.
func removeSurplus(ctx context.Context, c *daemon.Cluster, client *ceph.Client, keep []daemon.Name, m *ceph.MgrMap) error {
	for _, d := range c.DeploymentsOf(cephv1.ComponentMgr) {
		n := name(d.Labels[daemon.LabelDaemonID])
		canTakeOver := func(k daemon.Name) bool { return m.Knows(k.ID) }
		if slices.Contains(keep, n) || daemon.HandsOff(d) || d.DeletionTimestamp != nil || (n.ID == m.Active && !slices.ContainsFunc(keep, canTakeOver)) {
			continue
		}
		if err := errors.Join(c.Kube.RemoveNamed(ctx, c.Namespace(), keyringName(n), &corev1.Secret{}), client.RemoveUser(ctx, n.String())); err != nil {
			return err
		}
		if err := c.Kube.Remove(ctx, d); err != nil {
			return err
		}
		c.Event("MgrRemoved", "removed "+n.String()+", as spec.mgr.count was lowered")
		if n.ID == m.Active {
			return client.FailMgr(ctx, n.ID)
		}
	}
	return nil
}

func newService(c *daemon.Cluster) *corev1.Service {
	port := cmp.Or(c.Spec.Monitoring.Port, metricsPort)
	return &corev1.Service{
		ObjectMeta: c.Owned(app, map[string]string{daemon.LabelApp: app}),
		Spec: corev1.ServiceSpec{
			Selector:   map[string]string{daemon.LabelApp: app, daemon.LabelCluster: c.Namespace(), labelRole: "active"},
			IPFamilies: c.Families(),
			Ports:      []corev1.ServicePort{{Name: "http-metrics", Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(port)}},
		},
	}
}
