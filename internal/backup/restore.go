package backup

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/kube"
)

// labelPlaceInSet says which OSD of which device set a PVC is for, and in which role.
const labelPlaceInSet = "ceph.rook.io/DeviceSetPVCId"

// object lets the planner name Kubernetes objects without importing a client.
type object = client.Object

// Live is what the Kubernetes cluster already has of an archive.
type Live struct {
	objects map[Ref]object
	// clusters has the CephClusters of all namespaces.
	clusters []*cephv1.CephCluster
	// osdClaims has the PVCs of the device sets in the cluster's namespace.
	osdClaims []corev1.PersistentVolumeClaim
}

// find returns nil if the object does not exist.
func find[T object](live *Live, ref Ref) T {
	obj, _ := live.objects[ref].(T)
	return obj
}

// Observe reads what PlanRestore needs.
func Observe(ctx context.Context, api client.Client, a *Archive) (*Live, error) {
	var clusters cephv1.CephClusterList
	if err := api.List(ctx, &clusters); err != nil {
		return nil, readError(kindCluster, err)
	}
	var claims corev1.PersistentVolumeClaimList
	if err := api.List(ctx, &claims, client.InNamespace(a.Namespace()), client.HasLabels{labelPlaceInSet}); err != nil {
		return nil, readError(kindClaim, err)
	}
	live := &Live{objects: map[Ref]object{}, clusters: kube.Items[*cephv1.CephCluster](&clusters), osdClaims: claims.Items}
	for _, saved := range a.Objects() {
		if err := live.read(ctx, api, saved); err != nil {
			return nil, err
		}
	}
	if secret := find[*corev1.Secret](live, RefOf(a.Identity)); secret != nil && identity.SummarizeSecret(secret).New {
		return live, live.read(ctx, api, copyOfIdentity(secret))
	}
	return live, nil
}

func (live *Live) read(ctx context.Context, api client.Client, saved object) error {
	// Decoding into a copy of saved would mix the two objects' maps.
	kind := saved.GetObjectKind().GroupVersionKind()
	var obj object = &unstructured.Unstructured{}
	if typed, err := api.Scheme().New(kind); err == nil && kind.Group == corev1.GroupName {
		obj, _ = typed.(object)
	}
	obj.GetObjectKind().SetGroupVersionKind(kind)
	switch err := api.Get(ctx, client.ObjectKeyFromObject(saved), obj); {
	case err == nil:
		live.objects[RefOf(saved)] = obj
	case !apierrors.IsNotFound(err):
		return readError(kind.Kind, err)
	}
	return nil
}

func readError(kind string, err error) error {
	if meta.IsNoMatchError(err) {
		return fmt.Errorf("this Kubernetes cluster has no CRD for the kind %s; "+
			"install the Rookery operator and its CRDs, and then restore", kind)
	}
	return fmt.Errorf("read the objects of kind %s: %w", kind, err)
}

// Apply takes the steps in their order, and stops at the first error. The CephCluster is last, so the operator starts
// nothing while a key or a PVC is missing.
func (p *Plan) Apply(ctx context.Context, api client.Client) error {
	for _, step := range p.Steps {
		if err := step.apply(ctx, api); err != nil {
			return fmt.Errorf("%s %s: %w", step.Action, step.Ref, err)
		}
	}
	return nil
}

func (s Step) apply(ctx context.Context, api client.Client) error {
	switch s.Action {
	case Create:
		err := api.Create(ctx, kube.Copy(s.object), kube.PluginOwner)
		// An identity or a PVC that has appeared since the plan was made needs a new plan.
		if s.Kind == kindClaim || (s.Kind == kindSecret && s.Name == identity.SecretName) {
			return err
		}
		return client.IgnoreAlreadyExists(err)
	case Replace:
		return api.Update(ctx, kube.Copy(s.object), kube.PluginOwner)
	case ResetPolicy:
		// Kubernetes writes the volume too, when it binds the volume.
		return retry.RetryOnConflict(retry.DefaultRetry, func() error { return resetPolicy(ctx, api, s.Name) })
	default:
		return nil
	}
}

// resetPolicy checks the binding again, because a wrong decision deletes the volume's data.
func resetPolicy(ctx context.Context, api client.Client, name string) error {
	volume, claim := &corev1.PersistentVolume{}, &corev1.PersistentVolumeClaim{}
	if err := api.Get(ctx, client.ObjectKey{Name: name}, volume); err != nil || volume.Spec.ClaimRef == nil {
		return err
	}
	if err := api.Get(ctx, claimKey(volume), claim); err != nil || !mayResetPolicy(volume, claim) {
		return client.IgnoreNotFound(err)
	}
	patch := client.MergeFromWithOptions(volume.DeepCopy(), client.MergeFromWithOptimisticLock{})
	policy := volume.Annotations[AnnotationReclaimPolicy]
	volume.Spec.PersistentVolumeReclaimPolicy = corev1.PersistentVolumeReclaimPolicy(policy)
	delete(volume.Annotations, AnnotationReclaimPolicy)
	return api.Patch(ctx, volume, patch, kube.PluginOwner)
}
