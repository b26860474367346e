package mgr

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/dashboard"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plan"
)

// planRemoval removes the mgrs that are not in keep. The active mgr is removed only if a mgr in keep can take over.
func planRemoval(snap *scope.Snapshot, keep []scope.Name, m *ceph.MgrMap) (p plan.Plan[*appsv1.Deployment]) {
	canFailOver := slices.ContainsFunc(keep, func(n scope.Name) bool { return m.HasMgr(n.ID) })
	failingOver := false
	for _, d := range snap.DeploymentsOf(cephv1.ComponentMgr) {
		n := name(d.Labels[scope.LabelDaemonID])
		action := audit.New(audit.Deletes, "MgrRemoved", n.String(), "removed %s, because spec.mgr.count was lowered", n)
		switch {
		case slices.Contains(keep, n) || workload.DoNotReconcile(d) || d.DeletionTimestamp != nil:
		// After a failover, the mgr map no longer says which mgr is active.
		case failingOver || (n.ID == m.Active && !canFailOver):
			p.Later = append(p.Later, action)
		default:
			p.Do(d, action)
			failingOver = n.ID == m.Active
		}
	}
	return p
}

// planModules lists the modules to enable or disable for the spec. Each change restarts the active mgr.
func planModules(spec *cephv1.ClusterSpec, m *ceph.MgrMap, r *status.Report) (now, later []cephv1.MgrModule) {
	wanted := spec.Mgr.Modules
	if !slices.ContainsFunc(wanted, func(w cephv1.MgrModule) bool { return w.Name == prometheus }) {
		wanted = append(slices.Clone(wanted), cephv1.MgrModule{Name: prometheus, Enabled: !spec.Monitoring.MetricsDisabled})
	}
	for _, module := range wanted {
		switch {
		case slices.Contains(cephv1.ModulesNeedingAPIToken(), module.Name):
		case module.Name == dashboard.Module && spec.Dashboard.Enabled:
		case m.IsAlwaysOn(module.Name):
			if !module.Enabled {
				r.Degrade("ModuleAlwaysOn", "mgr module %s cannot be disabled; remove it from spec.mgr.modules", module.Name)
			}
		case module.Enabled == slices.Contains(m.Enabled, module.Name):
		case module.Enabled && !m.Available && module.Name != prometheus:
			// Only a running mgr knows whether a module with this name exists.
			r.Wait("MgrStarting", "mgr module %s will be enabled once a mgr is active", module.Name)
			later = append(later, module)
		default:
			now = append(now, module)
		}
	}
	return now, later
}
