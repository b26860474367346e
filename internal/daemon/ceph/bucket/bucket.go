package bucket

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// Binding is one pass's view of a claim and its record. Passes for one bucket must not overlap.
type Binding struct {
	Kube   *kube.Client
	Admin  *rgwadmin.Client
	Store  *cephv1.CephObjectStore
	Claim  *bucketv1.ObjectBucketClaim
	Record *bucketv1.ObjectBucket
}

func (b *Binding) bucket() string { return b.Record.Spec.Endpoint.BucketName }

// ownerNote is on the claim's user. No namespace has a slash, so no CephObjectStoreUser can take that user for its own.
func (b *Binding) ownerNote() string { return "claim/" + b.Claim.Namespace + "/" + b.Claim.Name }

// Ensure keeps the record, the claim's user, its bucket or its access to one, and what applications mount.
func (b *Binding) Ensure(ctx context.Context, r *status.Report) {
	id, shared := userOf(b.Record), Shared(b.Record)
	owner, err := b.Admin.BucketOwner(ctx, b.bucket())
	switch {
	case r.Failed(err):
		return
	case shared && owner == "":
		r.Wait("NoSuchBucket", "waiting for the bucket %s, which the StorageClass %s names", b.bucket(), b.Record.Spec.StorageClassName)
		r.Poll()
		return
	case !shared && owner != "" && owner != id:
		r.Stall("BucketTaken", "the bucket %s exists and is not this claim's; choose another spec.bucketName, or use a StorageClass that names it", b.bucket())
		return
	}
	// A quota is in the record from before it is set until after it is undone.
	quotas := bucketv1.Settings{}
	maps.Copy(quotas, b.Record.Spec.Endpoint.AdditionalConfig)
	maps.Copy(quotas, b.Claim.Spec.AdditionalConfig)
	if r.Failed(b.saveRecord(ctx, quotas)) {
		return
	}
	b.Claim.Status.BucketName, b.Claim.Status.ObjectBucketName = b.bucket(), b.Record.Name

	keys, ok := b.ensureUser(ctx, r)
	switch {
	case !ok || r.Failed(b.saveRecord(ctx, b.Claim.Spec.AdditionalConfig)):
		return
	case shared:
		err = b.Admin.SetAccess(ctx, b.bucket(), id, true)
	case owner == "":
		if err = b.Admin.CreateBucket(ctx, b.bucket(), keys); err == nil {
			audit.Note(ctx, "BucketCreated", "", "%s", "created the empty bucket "+b.bucket())
		}
	}
	if !r.Failed(err) {
		b.publish(ctx, keys, r)
	}
}

// saveRecord changes only what follows the claim and the store, so that an administrator's reclaimPolicy stays.
func (b *Binding) saveRecord(ctx context.Context, quotas bucketv1.Settings) error {
	follow := func() {
		e, spec := rgw.Advertised(b.Store), &b.Record.Spec
		spec.Endpoint.BucketHost, spec.Endpoint.BucketPort, spec.Endpoint.AdditionalConfig = e.DNSName, int64(e.Port), quotas
		spec.ClaimRef = &corev1.ObjectReference{
			APIVersion: bucketv1.GroupVersion.String(), Kind: "ObjectBucketClaim", Namespace: b.Claim.Namespace, Name: b.Claim.Name, UID: b.Claim.UID,
		}
	}
	if b.Record.UID != "" {
		return b.Kube.Edit(ctx, b.Record, follow)
	}
	follow()
	return b.Kube.Add(ctx, b.Record)
}

func (b *Binding) ensureUser(ctx context.Context, r *status.Report) (keys rgwadmin.Keys, ok bool) {
	id, owner := userOf(b.Record), b.ownerNote()
	live, err := b.Admin.User(ctx, id)
	if r.Failed(err) {
		return keys, false
	}
	if live != nil && live.Owner() != owner && live.Owner() != "" {
		r.Stall("UserTaken", "the store's user %s belongs to something else; create this claim again", id)
		return keys, false
	}

	before, user := kube.Hash(live), cmp.Or(live, rgwadmin.NewUser(id, owner))
	if live == nil {
		user.MaxBuckets = 1
	}
	b.setQuota(&user.Quota, bucketv1.MaxSize, bucketv1.MaxObjects)
	b.setQuota(&user.BucketQuota, bucketv1.BucketMaxSize, bucketv1.BucketMaxObjects)
	if Shared(b.Record) {
		if user.MaxBuckets = -1; user.Quota.Enabled || user.BucketQuota.Enabled {
			r.Degrade("QuotaIgnored", "the quotas in spec.additionalConfig have no effect, as what is in the bucket %s counts against its owner", b.bucket())
		}
	}
	if len(user.OwnKeys()) == 0 {
		user.SetKeys(rgwadmin.NewKeys())
	}
	return user.OwnKeys()[0], kube.Hash(user) == before || !r.Failed(b.Admin.SaveUser(ctx, user))
}

// setQuota leaves a quota alone that the claim has never named, as an administrator may have set it.
func (b *Binding) setQuota(quota *rgwadmin.Quota, size, objects string) {
	if named := b.Record.Spec.Endpoint.AdditionalConfig; named.Text(size)+named.Text(objects) == "" {
		return
	}
	maxSize, _ := b.Claim.Spec.AdditionalConfig.Limit(size)       // validated
	maxObjects, _ := b.Claim.Spec.AdditionalConfig.Limit(objects) // validated
	*quota = rgwadmin.NewQuota(maxSize, maxObjects)
}

func (b *Binding) publish(ctx context.Context, keys rgwadmin.Keys, r *status.Report) {
	e := &b.Record.Spec.Endpoint
	object := metav1.ObjectMeta{
		Namespace: b.Claim.Namespace, Name: b.Claim.Name, Labels: map[string]string{labelProvisioner: b.Record.Labels[labelProvisioner]},
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(b.Claim, bucketv1.GroupVersion.WithKind("ObjectBucketClaim"))},
	}
	for _, desired := range []client.Object{
		&corev1.Secret{ObjectMeta: object, Data: map[string][]byte{"AWS_ACCESS_KEY_ID": []byte(keys.Access), "AWS_SECRET_ACCESS_KEY": []byte(keys.Secret)}},
		&corev1.ConfigMap{ObjectMeta: object, Data: map[string]string{
			"BUCKET_NAME": e.BucketName, "BUCKET_HOST": e.BucketHost, "BUCKET_PORT": fmt.Sprint(e.BucketPort), "BUCKET_REGION": e.Region, "BUCKET_SUBREGION": e.SubRegion,
		}},
	} {
		taken, err := kube.ApplyOwn(ctx, b.Kube, desired)
		if r.Failed(err); taken {
			r.Stall("NameTaken", "the %s %s exists and does not belong to this claim; delete it, or give the claim another name", kube.KindOf(desired), object.Name)
		}
	}
	r.ReadyMessage = fmt.Sprintf("the ConfigMap and the Secret %s give access to the bucket %s", object.Name, e.BucketName)
}

// Release takes the claim's access away, and destroys its bucket if the record says so and the bucket is the claim's own.
func (b *Binding) Release(ctx context.Context) error {
	id := userOf(b.Record)
	user, err := b.Admin.User(ctx, id)
	// A user that Rook has made has no note.
	if err != nil || (user != nil && cmp.Or(user.Owner(), b.ownerNote()) != b.ownerNote()) {
		return err
	}
	owner, err := b.Admin.BucketOwner(ctx, b.bucket())
	switch {
	case err != nil || owner == "":
	case Shared(b.Record):
		err = b.Admin.SetAccess(ctx, b.bucket(), id, false)
	case owner == id && Destroys(b.Record):
		if err = b.Admin.DestroyBucket(ctx, b.bucket()); err == nil {
			audit.Note(ctx, "BucketDeleted", "", "%s", "deleted the bucket "+b.bucket()+" and its objects, as its reclaimPolicy is Delete")
		}
	}
	if err != nil || user == nil {
		return err
	}
	kept, err := b.Admin.BucketsOf(ctx, id)
	if err != nil {
		return err
	}
	if len(kept) == 0 {
		return b.Admin.RemoveUser(ctx, id)
	}
	// A bucket needs an owner, so the user stays, without keys.
	user.SetKeys()
	audit.Note(ctx, "BucketKept", "", "%s", "kept the bucket "+status.List(kept)+"; a StorageClass that names it gives access again")
	return b.Admin.SaveUser(ctx, user)
}
