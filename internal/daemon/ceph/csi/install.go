package csi

import (
	"context"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// DriversConfigMap is in the drivers' namespace, and maps the name of each Driver to its spec. The Helm chart writes
// it instead of the Drivers, because Helm cannot create a resource in the same release as the resource's CRD.
const DriversConfigMap = "rookery-csi-drivers"

// install applies the Drivers that the ConfigMap lists. It skips a Driver that something else has created, in any
// namespace. It never deletes a Driver, because a volume cannot be unmounted without its driver.
func (d Drivers) install(ctx context.Context, r *status.Report) {
	wanted, found, err := d.Kube.Named.ConfigMap(ctx, d.Namespace, DriversConfigMap)
	var existing csiv1.DriverList
	if r.Failed(err) || !found || r.Failed(d.Kube.List(ctx, &existing)) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(wanted.Data)) {
		if slices.ContainsFunc(existing.Items, func(driver csiv1.Driver) bool {
			ours := driver.Namespace == d.Namespace && driver.Labels[kube.LabelManagedBy] == kube.ManagedBy
			return driver.Name == name && !ours
		}) {
			continue
		}
		spec, err := yaml.YAMLToJSON([]byte(wanted.Data[name]))
		if err == nil {
			_, err = kube.Apply(ctx, d.Kube, &csiv1.Driver{
				ObjectMeta: metav1.ObjectMeta{Namespace: d.Namespace, Name: name}, Spec: runtime.RawExtension{Raw: spec},
			})
		}
		if err != nil {
			r.Degrade("CSINotConfigured", "the Driver %s cannot be written: %v; "+
				"correct it in the ConfigMap %s/%s, or in the chart's values under csi", name, err, d.Namespace, DriversConfigMap)
		}
	}
}
