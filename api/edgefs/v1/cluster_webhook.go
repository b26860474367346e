package v1

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/rookery-io/rookery/api/common"
)

func serveClusterWebhook(mgr ctrl.Manager) error {
	return common.Checks[*Cluster]{
		OnCreate: func(ctx context.Context, c *Cluster) field.ErrorList {
			return common.OnlyCluster(ctx, mgr.GetAPIReader(), &ClusterList{}, c)
		},
		OnUpdate: fixedStorage,
	}.Serve(mgr)
}

// fixedStorage refuses to point a Cluster that has members away from their data.
func fixedStorage(old, c *Cluster) (errs field.ErrorList) {
	const why = "the members keep their state there; put the old value back"
	stored := old.Status.DataDir
	if stored == (DataDir{}) {
		return nil
	}
	if now := c.Spec.DataDir(); now != stored && now != old.Spec.DataDir() {
		name := "dataDirHostPath"
		if now.HostPath == stored.HostPath {
			name = "dataVolumeSize"
		}
		errs = append(errs, field.Forbidden(field.NewPath("spec", name), why))
	}
	if now := c.Spec.Storage.Backend(); now != old.Status.Backend && now != old.Spec.Storage.Backend() {
		errs = append(errs, field.Forbidden(field.NewPath("spec", "storage"),
			fmt.Sprintf("it selects the backend %s, and the members' data is in %s; put the old selection back", now, old.Status.Backend)))
	}
	return errs
}
