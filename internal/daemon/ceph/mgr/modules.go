package mgr

import (
	"context"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/dashboard"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const prometheus = "prometheus"

// disableUnusableModules disables the modules that would fail in a mgr of this operator's, whoever enabled them.
// A failure is reported as an error, which keeps the rollout from restarting any daemon.
func disableUnusableModules(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, m *ceph.MgrMap, r *status.Report) {
	for _, module := range cephv1.ModulesNeedingAPIToken() {
		if slices.Contains(m.Enabled, module) && !r.Failed(client.DisableModule(ctx, module)) {
			audit.Note(ctx, "ModuleChanged", "", "%s", "disabled the mgr module "+module+", as it needs a Kubernetes API token, which mgrs do not get")
			r.Poll()
		}
	}
}

// ensureModules switches modules all at once, since each change restarts the active mgr.
func ensureModules(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, m *ceph.MgrMap, r *status.Report) {
	wanted := c.Spec.Mgr.Modules
	if !slices.ContainsFunc(wanted, func(w cephv1.MgrModule) bool { return w.Name == prometheus }) {
		wanted = append(slices.Clone(wanted), cephv1.MgrModule{Name: prometheus, Enabled: !c.Spec.Monitoring.MetricsDisabled})
	}

	var changes []cephv1.MgrModule
	for _, module := range wanted {
		switch {
		case slices.Contains(cephv1.ModulesNeedingAPIToken(), module.Name):
		case module.Name == dashboard.Module && c.Spec.Dashboard.Enabled:
		case m.IsAlwaysOn(module.Name):
			if !module.Enabled {
				r.Degrade("ModuleAlwaysOn", "the mgr module %s cannot be disabled; remove it from spec.mgr.modules", module.Name)
			}
		case module.Enabled == slices.Contains(m.Enabled, module.Name):
		case module.Enabled && !m.Available && module.Name != prometheus:
			// Only a running mgr can tell a module from a misspelling.
			r.Wait("MgrStarting", "the mgr module %s can be enabled once a mgr is active", module.Name)
		default:
			changes = append(changes, module)
		}
	}

	errs := ceph.Together(changes, func(module cephv1.MgrModule) error {
		if module.Enabled {
			return client.EnableModule(ctx, module.Name, module.Name == prometheus)
		}
		return client.DisableModule(ctx, module.Name)
	})
	for i, module := range changes {
		switch {
		case ceph.Refused(errs[i]):
			r.Stall("ModuleRefused", "Ceph refuses the mgr module %s (%v); correct spec.mgr.modules", module.Name, errs[i])
		case !r.Failed(errs[i]):
			audit.Note(ctx, "ModuleChanged", "", "set the mgr module %s to enabled=%t", module.Name, module.Enabled)
			r.Wait("MgrStarting", "the mgrs are loading their modules")
			r.Poll()
		}
	}
}
