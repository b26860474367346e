package operator

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/config/crd"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	mcs "github.com/rookery-io/rookery/internal/daemon/ceph/export/v1alpha1"
	monitoringv1 "github.com/rookery-io/rookery/internal/daemon/ceph/monitoring/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,resourceNames=cephconnections.csi.ceph.io;clientprofiles.csi.ceph.io;drivers.csi.ceph.io;servicemonitors.monitoring.coreos.com;serviceexports.multicluster.x-k8s.io,verbs=get;list;watch

// optionalGroup watches the CRDs of an API group that need not be installed.
type optionalGroup struct {
	version schema.GroupVersion
	crds    []*kube.Single[*apiextensionsv1.CustomResourceDefinition]
}

// apis says which of the optional groups are served.
type apis struct{ Ceph, EdgeFS, Buckets, CSI, Drivers, ServiceMonitors, ServiceExports bool }

func (o *operator) watchOptional(ctx context.Context, background *sync.WaitGroup) error {
	api, err := apiextensionsclient.NewForConfigAndClient(o.Config, o.http)
	if err != nil {
		return fmt.Errorf("set up the API client: %w", err)
	}
	watch := func(version schema.GroupVersion, plurals ...string) optionalGroup {
		group := optionalGroup{version: version}
		for _, plural := range plurals {
			single := kube.NewSingle[*apiextensionsv1.CustomResourceDefinition](api.RESTClient(), "customresourcedefinitions",
				client.ObjectKey{Name: plural + "." + version.Group}, func() { notify(o.edited) }, slimCRD)
			background.Go(func() { single.Run(ctx) })
			group.crds = append(group.crds, single)
		}
		return group
	}
	own, err := crd.All()
	plurals := map[string][]string{}
	for _, c := range own {
		plurals[c.Spec.Group] = append(plurals[c.Spec.Group], c.Spec.Names.Plural)
	}
	watchOwn := func(version schema.GroupVersion) optionalGroup { return watch(version, plurals[version.Group]...) }
	o.ceph, o.edgefs = watchOwn(cephv1.GroupVersion), watchOwn(edgefsv1.GroupVersion)
	o.buckets = watchOwn(bucketv1.GroupVersion)
	o.monitors = watch(monitoringv1.GroupVersion, "servicemonitors")
	o.exports = watch(mcs.GroupVersion, "serviceexports")
	o.csi = watch(csiv1.GroupVersion, "cephconnections", "clientprofiles")
	o.drivers = watch(csiv1.GroupVersion, "drivers")
	return err
}

// slimCRD drops the schemas, which are most of a CRD.
func slimCRD(c *apiextensionsv1.CustomResourceDefinition) {
	c.Annotations, c.ManagedFields = nil, nil
	for i := range c.Spec.Versions {
		c.Spec.Versions[i].Schema = nil
	}
}

func (o *operator) optionalAPIs(ctx context.Context) (served apis, err error) {
	var errs [7]error
	served.Ceph, errs[0] = o.ceph.served(ctx)
	served.EdgeFS, errs[1] = o.edgefs.served(ctx)
	served.Buckets, errs[2] = o.buckets.served(ctx)
	served.CSI, errs[3] = o.csi.served(ctx)
	served.ServiceMonitors, errs[4] = o.monitors.served(ctx)
	served.Drivers, errs[5] = o.drivers.served(ctx)
	served.ServiceExports, errs[6] = o.exports.served(ctx)
	served.Buckets, served.CSI = served.Buckets && served.Ceph, served.CSI && served.Ceph
	return served, errors.Join(errs[:]...)
}

func (g optionalGroup) served(ctx context.Context) (bool, error) {
	for _, watch := range g.crds {
		c, found, err := watch.Get(ctx)
		if !found || !apihelpers.IsCRDConditionTrue(c, apiextensionsv1.Established) ||
			!apihelpers.HasServedCRDVersion(c, g.version.Version) {
			return false, err
		}
	}
	return true, nil
}

// uninstalling reports whether the bucket CRDs are being deleted. It asks the API server, because the cache may report
// the deletion of an OBC before the deletion of its CRD.
func uninstalling(ctx context.Context, live client.Reader) (bool, error) {
	c := &apiextensionsv1.CustomResourceDefinition{}
	for _, name := range []string{"objectbucketclaims", "objectbuckets"} {
		err := live.Get(ctx, client.ObjectKey{Name: name + "." + bucketv1.GroupVersion.Group}, c)
		if err != nil || c.DeletionTimestamp != nil {
			return true, client.IgnoreNotFound(err)
		}
	}
	return false, nil
}

// kinds returns an empty list for each kind that is reconciled.
func (served apis) kinds(scheme *runtime.Scheme) map[schema.GroupKind]client.ObjectList {
	versions := map[schema.GroupVersion]bool{
		cephv1.GroupVersion: served.Ceph, edgefsv1.GroupVersion: served.EdgeFS, bucketv1.GroupVersion: served.Buckets,
	}
	maps.DeleteFunc(versions, func(_ schema.GroupVersion, on bool) bool { return !on })
	return kube.Lists(scheme, slices.Collect(maps.Keys(versions))...)
}
