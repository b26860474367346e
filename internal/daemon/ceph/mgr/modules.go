package mgr

import (
	"context"
	"errors"
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const prometheus = "prometheus"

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
	errs := ceph.Together(changes, func(module cephv1.MgrModule) error {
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
