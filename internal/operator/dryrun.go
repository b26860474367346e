package operator

import (
	"context"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/api/common"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	controllers "github.com/rookery-io/rookery/controllers/ceph"
	"github.com/rookery-io/rookery/controllers/edgefs"
	"github.com/rookery-io/rookery/controllers/objectbucket"
	"github.com/rookery-io/rookery/internal/ceph"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	mcs "github.com/rookery-io/rookery/internal/daemon/ceph/export/v1alpha1"
	monitoringv1 "github.com/rookery-io/rookery/internal/daemon/ceph/monitoring/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// DryRun returns a function that reconciles a resource of any kind as it is given, with the settings of the installed
// operator. It is for `kubectl rookery plan`, and its clients must send no writes.
func DryRun(
	ctx context.Context, k *kube.Client, connections *ceph.Connections, mapper meta.RESTMapper,
) (func(context.Context, common.Resource, *status.Report), error) {
	var operators appsv1.DeploymentList
	if err := k.List(ctx, &operators, client.MatchingFields{"metadata.name": "rookery-controller-manager"}); err != nil {
		return nil, fmt.Errorf("find the operator's Deployment: %w", err)
	}
	own, configMap := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "rookery-system"}}, &corev1.ConfigMap{}
	if len(operators.Items) > 0 {
		own = &operators.Items[0]
	}
	_, err := k.Find(ctx, own.Namespace, SettingsConfigMap, configMap)
	settings, _ := resolveSettings(nil, configMap.Data, func(name string) string { return workload.EnvOf(own, name) })
	serves := func(version schema.GroupVersion, kind string) bool {
		_, err := mapper.RESTMapping(version.WithKind(kind).GroupKind(), version.Version)
		return err == nil
	}
	// A plan also covers namespaces that the operator does not watch yet, and its Jobs need no real image.
	settings.CurrentNamespaceOnly, settings.Namespaces, settings.NodeImage = false, "", "rookery"
	o := &operator{Options: Options{Namespace: own.Namespace}}
	o.settings.Store(&settings)
	env, buckets, edge := o.newEnvs(k, connections, settings, apis{
		Buckets: serves(bucketv1.GroupVersion, "ObjectBucketClaim"), CSI: serves(csiv1.GroupVersion, "ClientProfile"),
		ServiceMonitors: serves(monitoringv1.GroupVersion, "ServiceMonitor"), Drivers: serves(csiv1.GroupVersion, "Driver"),
		ServiceExports: serves(mcs.GroupVersion, "ServiceExport"),
	})
	return func(ctx context.Context, obj common.Resource, r *status.Report) {
		if !controllers.DryRun(ctx, env, obj, r) && !objectbucket.DryRun(ctx, buckets, obj, r) {
			edgefs.Converge(ctx, edge, obj, r)
		}
	}, err
}
