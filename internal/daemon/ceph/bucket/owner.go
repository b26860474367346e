package bucket

import (
	"cmp"
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// settleOwner decides whose bucket the OBC has, and puts that user into the record. name is the bucketOwner, or "".
// It returns that user with the keys to publish, or nil for a user of the OBC's own. owner is the bucket's owner in
// the store. If ok is false, the report says why.
func (b *Binding) settleOwner(
	ctx context.Context, name, owner string, r *status.Report,
) (named *rgwadmin.User, keys rgwadmin.Keys, ok bool) {
	if shared(b.Record) {
		if owner == "" {
			r.Wait("NoSuchBucket", "waiting for the bucket %s, which the StorageClass %s names",
				b.bucket(), b.Record.Spec.StorageClassName)
			r.Poll()
		}
		return nil, keys, owner != ""
	}
	id := userOf(b.Record)
	if name != "" {
		if named, keys = b.findOwner(ctx, name, r); named == nil {
			return nil, keys, false
		}
		id = name
	} else if hasNamedOwner(b.Record) {
		id = userPrefix(b.OBC) + string(b.OBC.UID)
	}
	wanted := cmp.Or(named, &rgwadmin.User{ID: id})
	f, err := b.observeOwnership(ctx, owner, wanted)
	if r.Failed(err) {
		return nil, keys, false
	}
	switch step := planOwnership(f); step {
	case refuseTaken:
		r.Stall("BucketTaken", "the bucket %s exists and does not belong to this OBC; choose another spec.bucketName, "+
			"or use a StorageClass that names the bucket", b.bucket())
	case refuseObjects:
		r.Stall("OwnerNotChanged", "the bucket %s has objects, which a new owner could not read; restore bucketOwner, or "+
			"run `radosgw-admin bucket link` and then `bucket chown`, each with --bucket %[1]s --uid %s", b.bucket(), id)
	default:
		// A restored record keeps the policy that it has.
		if step == adoptBucket && named != nil {
			b.Record.Spec.ReclaimPolicy = corev1.PersistentVolumeReclaimRetain
		}
		ok = !r.Failed(b.changeUser(ctx, wanted, name, step == changeOwner))
	}
	return named, keys, ok
}

// findOwner returns nil if the user does not exist or is not for this OBC.
func (b *Binding) findOwner(ctx context.Context, name string, r *status.Report) (*rgwadmin.User, rgwadmin.Keys) {
	user, errUser := b.Admin.User(ctx, name)
	secret, f := &corev1.Secret{}, ownerFacts{user: user, storeNamespace: b.Store.Namespace}
	_, err := b.Kube.Find(ctx, b.OBC.Namespace, b.OBC.Name, secret)
	f.inSecret = rgwadmin.Keys{Access: string(secret.Data[accessKey]), Secret: string(secret.Data[secretKey])}
	if user != nil && err == nil {
		f.resource, err = b.resourceOf(ctx, user)
	}
	switch {
	case r.Failed(cmp.Or(errUser, err)):
	case user == nil || (mayUseOwner(b.OBC, f) && len(user.OwnKeys()) == 0):
		r.Wait("NoOwner", "waiting for the user %s, which spec.additionalConfig.bucketOwner names, to have keys", name)
		r.Poll()
	case !mayUseOwner(b.OBC, f):
		r.Stall("OwnerNotAllowed", "the user %s does not belong to this namespace; name a CephObjectStoreUser of this "+
			"namespace, or annotate that user's resource with %s=%s", name, cephv1.AnnotationAllowClaimsFrom, b.OBC.Namespace)
		r.Poll()
	default:
		if config := b.OBC.Spec.AdditionalConfig; config.Text(bucketv1.MaxSize)+config.Text(bucketv1.MaxObjects) != "" {
			r.Degrade("QuotaIgnored", "maxSize and maxObjects have no effect, because they would limit all buckets of the "+
				"bucketOwner; use bucketMaxSize and bucketMaxObjects")
		}
		own := user.OwnKeys()
		return user, own[max(0, slices.Index(own, f.inSecret))]
	}
	return nil, rgwadmin.Keys{}
}

// resourceOf returns the CephObjectStoreUser that manages a user, or nil.
func (b *Binding) resourceOf(ctx context.Context, user *rgwadmin.User) (found *cephv1.CephObjectStoreUser, err error) {
	byName := kube.Index[*cephv1.CephObjectStoreUser]{Name: "user", Key: (*cephv1.CephObjectStoreUser).GetName}
	resources, err := byName.Find(ctx, b.Kube, &cephv1.CephObjectStoreUserList{}, user.ID)
	for _, resource := range resources {
		sameStore := resource.Spec.Store == b.Store.Name && resource.StoreNamespace() == b.Store.Namespace
		if sameStore && resource.Namespace == user.Owner() {
			found = resource
		}
	}
	return found, err
}

func (b *Binding) observeOwnership(ctx context.Context, owner string, wanted *rgwadmin.User) (ownershipFacts, error) {
	f := ownershipFacts{owner: owner, wanted: wanted.BucketOwnerID()}
	changes := wanted.ID != userOf(b.Record)
	if b.Record.UID != "" {
		f.recorded = f.wanted
	}
	if !changes {
		return f, nil
	}
	// OBCs that share a bucketOwner cannot be told apart by the bucket's owner.
	records, err := b.recordsOfBucket(ctx)
	if err != nil {
		return f, err
	}
	f.claimed = slices.ContainsFunc(records, func(other *bucketv1.ObjectBucket) bool {
		return other.Name != b.Record.Name && !shared(other) && other.Status.Phase != bucketv1.PhaseReleased
	})
	if b.Record.UID == "" || owner == "" {
		return f, nil
	}
	before, err := b.Admin.User(ctx, userOf(b.Record))
	if err != nil {
		return f, err
	}
	f.recorded = cmp.Or(before, &rgwadmin.User{ID: userOf(b.Record)}).BucketOwnerID()
	live, err := b.Admin.Bucket(ctx, b.bucket())
	f.hasObjects = live == nil || !live.IsEmpty()
	return f, err
}

// changeUser gives the record another user. It first links the bucket, so that a later reconcile can tell that the
// bucket is the OBC's, and removes the user that the OBC had to itself.
func (b *Binding) changeUser(ctx context.Context, wanted *rgwadmin.User, name string, link bool) (err error) {
	before, id := userOf(b.Record), wanted.ID
	ctx = audit.As(ctx, audit.Changes, "OwnerChanged", "bucket of OBC "+b.OBC.Name,
		"made the user %s the owner of the bucket %s, to match spec.additionalConfig.bucketOwner", id, b.bucket())
	if link && name == "" {
		user := rgwadmin.NewUser(id, ownerMark(b.OBC))
		user.MaxBuckets = 1
		err = b.Admin.SaveUser(ctx, user)
	}
	if link && err == nil {
		err = b.Admin.LinkBucket(ctx, b.bucket(), wanted)
	}
	if before != id && b.Record.UID != "" && !hasNamedOwner(b.Record) && err == nil {
		err = b.Admin.RemoveUser(ctx, before)
	}
	if err != nil {
		return err
	}
	return b.setState(ctx, map[string]string{bucketv1.StateUser: id, bucketv1.StateOwner: name})
}
