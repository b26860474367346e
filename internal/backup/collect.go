package backup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/bucket"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/diskkey"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/recovery"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/release"
)

// Collect reads the objects of a cluster. api must not be a cache, because the operator's cache lacks users' objects.
func Collect(ctx context.Context, api client.Reader, cluster *cephv1.CephCluster, now time.Time) (*Archive, error) {
	a := &Archive{
		FormatVersion: FormatVersion, Release: release.Version, Created: now.UTC().Truncate(time.Second),
		Cluster: &unstructured.Unstructured{},
	}
	a.Cluster.SetGroupVersionKind(cephv1.GroupVersion.WithKind(kindCluster))
	if err := api.Get(ctx, client.ObjectKeyFromObject(cluster), a.Cluster); err != nil {
		return nil, fmt.Errorf("read the CephCluster: %w", err)
	}
	if err := a.collectSecrets(ctx, api); err != nil {
		return nil, err
	}
	if err := a.checkIdentity(cluster); err != nil {
		return nil, err
	}
	for _, collect := range []func(context.Context, client.Reader) error{
		a.collectConfigMaps, a.collectClasses, a.collectVolumes, a.collectBuckets, a.collectResources, a.collectNamespaces,
	} {
		if err := collect(ctx, api); err != nil {
			return nil, err
		}
	}
	for _, obj := range a.Objects() {
		Strip(obj)
	}
	return a, nil
}

// checkIdentity refuses a cluster whose backup could not be used to reach its data.
func (a *Archive) checkIdentity(cluster *cephv1.CephCluster) error {
	where := "the cluster in namespace " + a.Namespace()
	if a.Identity == nil {
		return fmt.Errorf("%s has no identity, because Secret %s is missing; see the CephCluster's status",
			where, identity.SecretName)
	}
	switch id := identity.SummarizeSecret(a.Identity); {
	case id.New:
		return fmt.Errorf("%s awaits its first quorum, so it has no data yet; back up once the cluster is Ready", where)
	case id.AwaitingRecovery || cluster.Status.Recovery != nil:
		return fmt.Errorf("%s awaits recovery; run `kubectl rookery recover`, and back up afterwards", where)
	case cluster.Status.Cleanup != nil:
		return fmt.Errorf("%s is being wiped by its cleanupPolicy, so a backup would be of no use", where)
	case a.external():
		return nil
	default:
		return identity.ValidateSecret(a.Identity)
	}
}

// list reads the objects of a kind, and sets their apiVersion and kind, which a typed client leaves empty.
func list[T client.Object](
	ctx context.Context, api client.Reader, kind schema.GroupVersionKind, into client.ObjectList, namespace string,
) ([]T, error) {
	into.GetObjectKind().SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	// A kind whose CRD is not installed has no objects.
	if err := api.List(ctx, into, client.InNamespace(namespace)); err != nil && !meta.IsNoMatchError(err) {
		return nil, fmt.Errorf("list the objects of kind %s: %w", kind.Kind, err)
	}
	items := kube.Items[T](into)
	for _, obj := range items {
		obj.GetObjectKind().SetGroupVersionKind(kind)
	}
	return items, nil
}

func coreKind(name string) schema.GroupVersionKind { return corev1.SchemeGroupVersion.WithKind(name) }

func (a *Archive) collectSecrets(ctx context.Context, api client.Reader) error {
	secrets, err := list[*corev1.Secret](ctx, api, coreKind(kindSecret), &corev1.SecretList{}, a.Namespace())
	for _, secret := range secrets {
		switch {
		case secret.Name == identity.SecretName:
			a.Identity = secret
		case secret.Name == scope.ConnectionSecret, strings.HasPrefix(secret.Name, recovery.SecretName):
		case secret.Type == corev1.SecretTypeServiceAccountToken, secret.Type == "helm.sh/release.v1":
		// An operator in this namespace keeps the keys of the other namespaces' clusters here.
		case secret.Labels[identity.LabelBackup] != "", secret.Labels[diskkey.LabelBackup] != "":
		default:
			a.Secrets = append(a.Secrets, secret)
		}
	}
	return err
}

func (a *Archive) collectConfigMaps(ctx context.Context, api client.Reader) error {
	all, err := list[*corev1.ConfigMap](ctx, api, coreKind("ConfigMap"), &corev1.ConfigMapList{}, a.Namespace())
	a.ConfigMaps = slices.DeleteFunc(all, func(m *corev1.ConfigMap) bool {
		// A recovery starts new mons, so the addresses of the old mons must not come back.
		ownMons := m.Name == identity.EndpointsConfigMap && !a.external()
		inventory := m.Labels[scope.LabelApp] == "rookery-devices" || m.Name == "rookery-discovery"
		return ownMons || inventory || m.Name == "kube-root-ca.crt" || strings.HasPrefix(m.Name, "rookery-scripts")
	})
	return err
}

func (a *Archive) collectClasses(ctx context.Context, api client.Reader) error {
	kind := storagev1.SchemeGroupVersion.WithKind("StorageClass")
	all, err := list[*storagev1.StorageClass](ctx, api, kind, &storagev1.StorageClassList{}, "")
	a.StorageClasses = slices.DeleteFunc(all, func(class *storagev1.StorageClass) bool {
		return !isVolumeClass(class, a.Namespace()) && !isBucketClass(class, a.Namespace())
	})
	return err
}

// isVolumeClass is csi.InCluster for the volumes that a class creates.
func isVolumeClass(class *storagev1.StorageClass, namespace string) bool {
	for key, value := range class.Parameters {
		if value == namespace && (key == "clusterID" || strings.HasSuffix(key, "-secret-namespace")) {
			return strings.HasSuffix(class.Provisioner, ".csi.ceph.com")
		}
	}
	return false
}

func isBucketClass(class *storagev1.StorageClass, namespace string) bool {
	store, isCeph := bucket.Provisioner{Watches: func(string) bool { return true }}.StoreOf(class)
	return isCeph && store.Namespace == namespace
}

// collectVolumes takes the cluster's CSI volumes, and the volumes that its mons and OSDs run on.
func (a *Archive) collectVolumes(ctx context.Context, api client.Reader) error {
	volumes, err := list[*corev1.PersistentVolume](ctx, api, coreKind(kindVolume), &corev1.PersistentVolumeList{}, "")
	if err != nil {
		return err
	}
	claims, err := list[*corev1.PersistentVolumeClaim](ctx, api, coreKind(kindClaim),
		&corev1.PersistentVolumeClaimList{}, "")
	byKey := map[client.ObjectKey]*corev1.PersistentVolumeClaim{}
	for _, claim := range claims {
		byKey[client.ObjectKeyFromObject(claim)] = claim
	}
	for _, volume := range volumes {
		claim := byKey[claimKey(volume)]
		if !areBound(volume, claim) || isEphemeral(claim) {
			claim = nil
		}
		ofDaemon := claim != nil && claim.Namespace == a.Namespace() &&
			(claim.Labels[scope.LabelCluster] != "" || claim.Labels["ceph.rook.io/DeviceSet"] != "")
		if !ofDaemon && (volume.Spec.CSI == nil || !csi.InCluster(volume.Spec.CSI, a.Namespace())) {
			continue
		}
		a.Volumes = append(a.Volumes, volume)
		// A volume without a PVC keeps the UID in its claimRef, so it stays Released and binds to no new PVC.
		if claim != nil {
			volume.Spec.ClaimRef.UID = ""
			a.Claims = append(a.Claims, claim)
		}
	}
	return err
}

func (a *Archive) collectBuckets(ctx context.Context, api client.Reader) error {
	records, err := list[*bucketv1.ObjectBucket](ctx, api, bucketv1.GroupVersion.WithKind("ObjectBucket"),
		&bucketv1.ObjectBucketList{}, "")
	if err != nil {
		return err
	}
	bound := sets.New[client.ObjectKey]()
	for _, record := range records {
		if bucket.Store(record).Namespace == a.Namespace() {
			a.Buckets = append(a.Buckets, record)
			if ref := record.Spec.ClaimRef; ref != nil {
				bound.Insert(client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name})
			}
		}
	}
	claims, err := list[*unstructured.Unstructured](ctx, api, bucketv1.GroupVersion.WithKind(kindBucketClaim),
		&unstructured.UnstructuredList{}, "")
	a.BucketClaims = slices.DeleteFunc(claims, func(claim *unstructured.Unstructured) bool {
		ofClass := func(class *storagev1.StorageClass) bool { return class.Name == specField(claim, "storageClassName") }
		return !bound.Has(client.ObjectKeyFromObject(claim)) && !slices.ContainsFunc(a.StorageClasses, ofClass)
	})
	return err
}

// collectResources takes the child resources in the cluster's namespace, and those elsewhere that use its stores.
func (a *Archive) collectResources(ctx context.Context, api client.Reader) error {
	topics := sets.New[client.ObjectKey]()
	for _, kind := range cephv1.Kinds() {
		if kind.Name() == kindCluster {
			continue
		}
		all, err := list[*unstructured.Unstructured](ctx, api, cephv1.GroupVersion.WithKind(kind.Name()),
			&unstructured.UnstructuredList{}, "")
		if err != nil {
			return err
		}
		for _, obj := range all {
			storeNamespace := cmp.Or(specField(obj, "clusterNamespace"), specField(obj, "objectStoreNamespace"))
			topic := client.ObjectKey{Namespace: obj.GetNamespace(), Name: specField(obj, "topic")}
			if obj.GetNamespace() != a.Namespace() && storeNamespace != a.Namespace() && !topics.Has(topic) {
				continue
			}
			a.Resources = append(a.Resources, obj)
			// The table of kinds lists the topics before their notifications.
			if kind.Name() == "CephBucketTopic" {
				topics.Insert(client.ObjectKeyFromObject(obj))
			}
		}
	}
	return nil
}

func specField(obj *unstructured.Unstructured, name string) string {
	value, _, _ := unstructured.NestedString(obj.Object, "spec", name)
	return value
}

func (a *Archive) collectNamespaces(ctx context.Context, api client.Reader) error {
	names := sets.New[string]()
	for _, obj := range a.Objects() {
		names.Insert(obj.GetNamespace())
	}
	for _, name := range sets.List(names.Delete("")) {
		namespace := &corev1.Namespace{}
		if err := api.Get(ctx, client.ObjectKey{Name: name}, namespace); err != nil {
			return fmt.Errorf("read Namespace %s: %w", name, err)
		}
		namespace.SetGroupVersionKind(coreKind(kindNamespace))
		a.Namespaces = append(a.Namespaces, namespace)
	}
	return nil
}
