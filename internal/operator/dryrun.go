package operator

import (
	"cmp"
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
	"github.com/rookery-io/rookery/internal/daemon/ceph/bucket"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	monitoringv1 "github.com/rookery-io/rookery/internal/daemon/ceph/monitoring/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/pass"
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
	settings := SettingsOf(configMap.Data, func(name string) string { return workload.EnvOf(own, name) })
	serves := func(version schema.GroupVersion, kind string) bool {
		_, err := mapper.RESTMapping(version.WithKind(kind).GroupKind(), version.Version)
		return err == nil
	}
	env := &controllers.Env{
		Kube: k, Ceph: connections, OperatorNamespace: own.Namespace, Watches: func(string) bool { return true },
		AllowLoopDevices:       func() bool { return settings.AllowLoopDevices },
		HostPathsNeedPrivilege: func() bool { return settings.HostPathsNeedPrivilege },
		Buckets:                serves(bucketv1.GroupVersion, "ObjectBucketClaim"),
		ServiceMonitors:        serves(monitoringv1.GroupVersion, "ServiceMonitor"),
		Claims:                 &disks.Registry{Kube: k, Namespace: own.Namespace},
		CSI: csi.Drivers{
			Kube: k, Namespace: cmp.Or(settings.CSINamespace, own.Namespace),
			Installed: serves(csiv1.GroupVersion, "ClientProfile"), DriversServed: serves(csiv1.GroupVersion, "Driver"),
		},
	}
	provisioner := bucket.Provisioner{Prefix: settings.BucketPrefix, Watches: env.Watches}
	buckets := &objectbucket.Env{Env: env, Provisioner: provisioner}
	edge := &edgefs.Env{
		Frame: pass.Frame{Kube: k}, Claims: env.Claims,
		AllowLoopDevices: env.AllowLoopDevices, HostPathsNeedPrivilege: env.HostPathsNeedPrivilege,
		ScanImage: func(context.Context) (string, error) { return cmp.Or(settings.DiscoveryImage, "rookery"), nil },
	}
	return func(ctx context.Context, obj common.Resource, r *status.Report) {
		if !controllers.DryRun(ctx, env, obj, r) && !objectbucket.DryRun(ctx, buckets, obj, r) {
			edgefs.Converge(ctx, edge, obj, r)
		}
	}, err
}
