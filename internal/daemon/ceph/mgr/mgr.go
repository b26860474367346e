// Package mgr runs a cluster's mgrs, their modules, and the Service in front of the active mgr.
package mgr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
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
	prometheus  = "prometheus"
)

func name(id string) scope.Name { return scope.Name{Type: cephv1.ComponentMgr, ID: id} }

// Ensure manages the mgrs' keys, modules, role labels and Service. It lists the mgrs that can run, standbys first.
func Ensure(
	ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, client *ceph.Client, r *status.Report,
) (tier workload.Tier) {
	m, err := client.MgrMap(ctx)
	if r.Failed(err) {
		return workload.Tier{Incomplete: fmt.Sprintf("the mgr map cannot be read: %v", err)}
	}
	names := child.LetteredNames(cephv1.ComponentMgr, "", c.Spec.MgrCount())

	var modules status.Report
	var running sync.WaitGroup
	service := newService(c)
	running.Go(func() {
		// A mgr that restarted with such a module enabled would fail.
		if err := disableUnusableModules(ctx, client, &m, &modules); modules.Failed(err) {
			tier.Incomplete = fmt.Sprintf("a mgr module that needs a Kubernetes API token cannot be disabled: %v", err)
		}
		ensureModules(ctx, c, client, &m, &modules)
		web := dashboard.Dashboard{Kube: k, Client: client, Cluster: c, Mgrs: &m, Selector: service.Spec.Selector}
		web.Ensure(ctx, &modules)
		monitoring.Ensure(ctx, k, c, service, cephv1.ComponentMonitoring, !c.Spec.Monitoring.MetricsDisabled, &modules)
	})
	keys := make([]string, len(names))
	errs := ceph.Concurrently(names, func(n scope.Name) (err error) {
		keys[scope.LetterIndex(n.ID)], err = ensureKey(ctx, k, c.Owner(), client, n)
		return err
	})
	running.Wait()
	r.Merge(&modules)

	byRole := map[string][]workload.Daemon{}
	for i, n := range names {
		if r.Failed(errs[i]) {
			tier.Incomplete = fmt.Sprintf("%s has no keyring: %v", n, errs[i])
		} else {
			byRole[role(n.ID, &m)] = append(byRole[role(n.ID, &m)], newDaemon(c, snap, n, keys[i], &m))
		}
	}
	tier.Daemons = slices.Concat(byRole["standby"], byRole["active"])

	_, err = kube.Apply(ctx, k, service)
	r.Failed(errors.Join(err, labelRoles(ctx, k, snap, &m)))
	removal := planRemoval(snap, names, &m)
	removal.Run(ctx, r, func(ctx context.Context, d *appsv1.Deployment) error {
		return remove(ctx, k, client, d, d.Labels[scope.LabelDaemonID] == m.Active)
	})
	if !m.Available {
		r.Add(c.DaemonDownLevel(), "MgrStarting", "no mgr is active yet")
		r.Poll()
	}
	if !m.Available || !slices.ContainsFunc(snap.PodsOf(name(m.Active)), kube.PodReady) {
		// A failover is in progress, and no Kubernetes watch reports its end.
		r.After(2 * time.Second)
	}
	return tier
}

func ensureKey(ctx context.Context, k *kube.Client, o scope.Owner, client *ceph.Client, n scope.Name) (string, error) {
	ctx = child.WritingKeyrings(ctx, n.String())
	// kubectl rookery plan asks the active mgr with this key.
	caps := ceph.Caps{"mon": "allow profile mgr", "mgr": "allow r", "osd": "allow *", "mds": "allow *"}
	user, err := client.EnsureUser(ctx, n.String(), caps)
	if err != nil {
		return "", err
	}
	_, err = kube.Apply(ctx, k, o.KeyringSecret(child.KeyringName(n), user))
	return user.Key, err
}

func newDaemon(c scope.Cluster, snap *scope.Snapshot, n scope.Name, key string, m *ceph.MgrMap) workload.Daemon {
	pod := workload.For(c, n.Type).NewDaemonPod(n, map[string]string{"instance": n.ID})
	pod.MountKeyring(child.KeyringName(n))
	pod.RestartOnKeyChange(key)
	placement := workload.Placement(c.Spec, cephv1.ComponentMgr)
	kube.Separate(&placement, app, corev1.LabelHostname, !c.Spec.Mgr.AllowMultiplePerNode)
	if c.Spec.Mon.IsStretched() {
		// A standby in another zone takes over when a zone is lost. Two zones cannot separate more than two mgrs.
		kube.Separate(&placement, app, c.Spec.Mon.ZoneLabel(), !c.Spec.Mgr.AllowMultiplePerNode && c.Spec.MgrCount() == 2)
	}
	kube.Place(&pod.Spec, placement)

	deployment := pod.Deployment(n, snap, scope.LabelDaemonID, "instance", "mgr")
	deployment.Labels[labelRole] = role(n.ID, m)
	up := m.HasMgr(n.ID) && (m.Available || m.Active != n.ID)
	return workload.Daemon{Name: n, Desired: deployment, InCeph: workload.StateOf(up)}
}

func role(id string, m *ceph.MgrMap) string {
	if id == m.Active {
		return "active"
	}
	return "standby"
}

// labelRoles puts each mgr's role on its pod. A role in the pod template would restart the mgrs at each failover.
func labelRoles(ctx context.Context, k *kube.Client, snap *scope.Snapshot, m *ceph.MgrMap) (err error) {
	for _, live := range snap.PodsOfApp(app) {
		n := name(live.Labels[scope.LabelDaemonID])
		want := role(n.ID, m)
		if live.Labels[labelRole] == want {
			continue
		}
		pod := live.DeepCopy()
		pod.Labels[labelRole] = want
		ctx := audit.As(ctx, audit.Changes, "MgrRoleChanged", n.String(),
			"labelled pod %s as %s, because Ceph has given %s that role", pod.Name, want, n)
		errPatch := k.Patch(ctx, pod, client.MergeFrom(live), client.FieldOwner(kube.FieldManager))
		err = errors.Join(err, client.IgnoreNotFound(errPatch))
	}
	return err
}

// remove removes a mgr. Its Deployment is deleted after its key, because the Deployment shows that work is left.
func remove(ctx context.Context, k *kube.Client, client *ceph.Client, d *appsv1.Deployment, active bool) error {
	n := scope.NameFromLabels(d.Labels)
	err := k.RemoveNamed(ctx, d.Namespace, child.KeyringName(n), &corev1.Secret{})
	err = errors.Join(err, client.RemoveUser(ctx, n.String()))
	if err == nil {
		err = k.Remove(ctx, d)
	}
	if err == nil && active {
		err = client.FailMgr(ctx, n.ID)
	}
	return err
}

func newService(c scope.Cluster) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: c.Owner().Meta(app, map[string]string{scope.LabelApp: app}),
		Spec: corev1.ServiceSpec{
			Selector:   map[string]string{scope.LabelApp: app, scope.LabelCluster: c.Namespace, labelRole: "active"},
			IPFamilies: c.IPFamilies(), IPFamilyPolicy: c.IPFamilyPolicy(),
			Ports: []corev1.ServicePort{workload.ServicePort("http-metrics", cmp.Or(c.Spec.Monitoring.Port, metricsPort))},
		},
	}
}

func moduleAction(module cephv1.MgrModule, why string) audit.Action {
	verb := "disabled"
	if module.Enabled {
		verb = "enabled"
	}
	subject := "mgr module " + module.Name
	return audit.New(audit.Changes, "ModuleChanged", subject, "%s %s, %s", verb, subject, why)
}

// disableUnusableModules disables the modules that would fail in this operator's mgr pods, whoever enabled them.
func disableUnusableModules(ctx context.Context, client *ceph.Client, m *ceph.MgrMap, r *status.Report) (err error) {
	const why = "because it needs a Kubernetes API token, and mgr pods have none"
	for _, module := range cephv1.ModulesNeedingAPIToken() {
		if slices.Contains(m.Enabled, module) {
			action := moduleAction(cephv1.MgrModule{Name: module}, why)
			err = errors.Join(err, client.DisableModule(audit.With(ctx, action), module))
			r.Poll()
		}
	}
	return err
}

// ensureModules makes all changes concurrently, because each change restarts the active mgr.
func ensureModules(ctx context.Context, c scope.Cluster, client *ceph.Client, m *ceph.MgrMap, r *status.Report) {
	const why = "to match the spec"
	changes, later := planModules(c.Spec, m, r)
	for _, module := range later {
		audit.Expect(ctx, moduleAction(module, why))
	}
	errs := ceph.Concurrently(changes, func(module cephv1.MgrModule) error {
		ctx := audit.With(ctx, moduleAction(module, why))
		if module.Enabled {
			return client.EnableModule(ctx, module.Name, module.Name == prometheus)
		}
		return client.DisableModule(ctx, module.Name)
	})
	for i, module := range changes {
		switch {
		case ceph.Refused(errs[i]):
			r.Stall("ModuleRefused", "Ceph refuses mgr module %s (%v); correct spec.mgr.modules", module.Name, errs[i])
		case !r.Failed(errs[i]):
			r.Wait("MgrStarting", "the mgrs are loading their modules")
			r.Poll()
		}
	}
}
