package v1

import (
	"context"
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/rookery-io/rookery/api/common"
)

func serveClusterWebhook(mgr ctrl.Manager) error {
	reader := mgr.GetAPIReader() // the cache may cover only one namespace
	return Checks[*CephCluster]{
		OnCreate: func(ctx context.Context, c *CephCluster) field.ErrorList {
			return common.OnlyCluster(ctx, reader, &CephClusterList{}, c)
		},
		OnDelete: func(ctx context.Context, c *CephCluster) error { return keepsItsClaims(ctx, reader, c) },
	}.Serve(mgr)
}

// keepsItsClaims refuses a foreground deletion of a cluster that owns PVCs, as a cluster of Rook's does until it is taken over.
// The garbage collector would delete those PVCs before any finalizer could protect them.
func keepsItsClaims(ctx context.Context, reader client.Reader, c *CephCluster) error {
	request, _ := admission.RequestFromContext(ctx) // without a request there are no options
	var options metav1.DeleteOptions
	_ = json.Unmarshal(request.Options.Raw, &options) // none means the default, which is not foreground
	if ptr.Deref(options.PropagationPolicy, "") != metav1.DeletePropagationForeground {
		return nil
	}
	var claims corev1.PersistentVolumeClaimList
	if err := reader.List(ctx, &claims, client.InNamespace(c.Namespace)); err != nil {
		return fmt.Errorf("list the PVCs that a foreground deletion would delete: %w", err)
	}
	for i := range claims.Items {
		if metav1.IsControlledBy(&claims.Items[i], c) {
			return fmt.Errorf("a foreground deletion of the CephCluster %s would delete the PVC %s and its data; delete the CephCluster with --cascade=background",
				c.Name, claims.Items[i].Name)
		}
	}
	return nil
}
