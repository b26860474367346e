package operator

import (
	"context"
	"fmt"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	csiv1 "github.com/rookery-io/rookery/internal/daemon/ceph/csi/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,resourceNames=objectbucketclaims.objectbucket.io;objectbuckets.objectbucket.io;cephconnections.csi.ceph.io;clientprofiles.csi.ceph.io,verbs=get;list;watch

// optionalGroup follows the CRDs of an API that others may own, and that the operator works without.
type optionalGroup struct {
	version schema.GroupVersion
	crds    []*kube.Single[*apiextensionsv1.CustomResourceDefinition]
}

// apis says which of the optional groups are served.
type apis struct{ Buckets, CSI bool }

func (o *operator) watchOptional(ctx context.Context, background *sync.WaitGroup) error {
	api, err := apiextensionsclient.NewForConfigAndClient(o.Config, o.http)
	if err != nil {
		return fmt.Errorf("set up the API client: %w", err)
	}
	watch := func(version schema.GroupVersion, plurals ...string) optionalGroup {
		group := optionalGroup{version: version}
		for _, plural := range plurals {
			crd := kube.NewSingle[*apiextensionsv1.CustomResourceDefinition](api.RESTClient(), "customresourcedefinitions",
				client.ObjectKey{Name: plural + "." + version.Group}, func() { nudge(o.edited) })
			background.Go(func() { crd.Run(ctx) })
			group.crds = append(group.crds, crd)
		}
		return group
	}
	o.buckets = watch(bucketv1.GroupVersion, "objectbucketclaims", "objectbuckets")
	o.csi = watch(csiv1.GroupVersion, "cephconnections", "clientprofiles")
	return nil
}

func (o *operator) optionalAPIs(ctx context.Context) (served apis, err error) {
	if served.Buckets, err = o.buckets.served(ctx); err == nil {
		served.CSI, err = o.csi.served(ctx)
	}
	return served, err
}

func (g optionalGroup) served(ctx context.Context) (bool, error) {
	for _, watch := range g.crds {
		crd, found, err := watch.Get(ctx)
		if !found || !apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established) || !apihelpers.HasServedCRDVersion(crd, g.version.Version) {
			return false, err
		}
	}
	return true, nil
}

// uninstalling asks the API server, as the deletion of a claim may be heard of before that of its CRD.
func uninstalling(ctx context.Context, live client.Reader) (bool, error) {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	for _, name := range []string{"objectbucketclaims", "objectbuckets"} {
		if err := live.Get(ctx, client.ObjectKey{Name: name + "." + bucketv1.GroupVersion.Group}, crd); err != nil || crd.DeletionTimestamp != nil {
			return true, client.IgnoreNotFound(err)
		}
	}
	return false, nil
}
