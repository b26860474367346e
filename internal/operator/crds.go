package operator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/config/crd"
	"github.com/rookery-io/rookery/internal/kube"
)

// make manifests generates the list of names in this marker.
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,resourceNames=cephblockpoolradosnamespaces.ceph.rook.io;cephblockpools.ceph.rook.io;cephbucketnotifications.ceph.rook.io;cephbuckettopics.ceph.rook.io;cephclients.ceph.rook.io;cephclusters.ceph.rook.io;cephcosidrivers.ceph.rook.io;cephfilesystemmirrors.ceph.rook.io;cephfilesystems.ceph.rook.io;cephfilesystemsubvolumegroups.ceph.rook.io;cephnfses.ceph.rook.io;cephnvmeofgateways.ceph.rook.io;cephobjectrealms.ceph.rook.io;cephobjectstoreaccounts.ceph.rook.io;cephobjectstores.ceph.rook.io;cephobjectstoreusers.ceph.rook.io;cephobjectzonegroups.ceph.rook.io;cephobjectzones.ceph.rook.io;cephrbdmirrors.ceph.rook.io;clusters.edgefs.rook.io;iscsis.edgefs.rook.io;isgws.edgefs.rook.io;nfss.edgefs.rook.io;s3s.edgefs.rook.io;s3xs.edgefs.rook.io;smbs.edgefs.rook.io;swifts.edgefs.rook.io;objectbucketclaims.objectbucket.io;objectbuckets.objectbucket.io,verbs=create;patch;get;list;watch

const maxCRDDelay = 3 * time.Second

// awaitCRDs returns once discovery lists each storage group whose CRDs are established, or when ctx ends.
// If neither group is established, it waits for both.
func (o *operator) awaitCRDs(ctx context.Context, api client.Client, established apis) error {
	crds, err := crd.All()
	if err != nil {
		return err
	}
	install, logged := o.InstallCRDs, ""
	for delay := 50 * time.Millisecond; ctx.Err() == nil; delay = min(2*delay, maxCRDDelay) {
		var err error
		if install {
			err = installCRDs(ctx, api, crds)
			install = err != nil
		}
		if err == nil {
			err = o.served(ctx, crds, established)
		}
		if err == nil {
			return nil
		}
		if err.Error() != logged {
			logged = err.Error()
			o.Log.Info("waiting for the CRDs; apply them, or start the operator with --install-crds", "cause", logged)
		}
		pause(ctx, delay)
	}
	return ctx.Err()
}

func installCRDs(ctx context.Context, api client.Client, crds []crd.Definition) (err error) {
	for _, c := range crds {
		target := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: metav1.ObjectMeta{Name: c.Name}}
		options := []client.PatchOption{client.FieldOwner(kube.FieldManager)}
		// Another operator's bucket CRDs stay as they are.
		shared := c.Spec.Group == bucketv1.GroupVersion.Group
		if !shared {
			options = append(options, client.ForceOwnership)
		}
		failed := api.Patch(ctx, target, client.RawPatch(types.ApplyPatchType, c.YAML), options...)
		if !shared || !apierrors.IsConflict(failed) {
			err = errors.Join(err, failed)
		}
	}
	return err
}

func (o *operator) served(ctx context.Context, crds []crd.Definition, established apis) error {
	var missing []string
	awaited := map[string]bool{
		cephv1.GroupVersion.Group:   established.Ceph || !established.EdgeFS,
		edgefsv1.GroupVersion.Group: established.EdgeFS || !established.Ceph,
	}
	for _, c := range crds {
		if !awaited[c.Spec.Group] {
			continue
		}
		var resources metav1.APIResourceList
		request := o.clientset.Discovery().RESTClient().Get().AbsPath("/apis", c.Spec.Group, c.Spec.Versions[0].Name)
		err := request.Do(ctx).Into(&resources)
		if client.IgnoreNotFound(err) != nil {
			return err
		}
		matches := func(r metav1.APIResource) bool { return r.Name == c.Spec.Names.Plural }
		if !slices.ContainsFunc(resources.APIResources, matches) {
			missing = append(missing, c.Name)
		}
	}
	if len(missing) > 0 {
		return fmt.Errorf("not served: %s", strings.Join(missing, ", "))
	}
	return nil
}
