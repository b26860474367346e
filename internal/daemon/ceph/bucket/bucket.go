package bucket

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// Binding manages an OBC and its record during one reconcile. Reconciles for the same bucket must not overlap.
type Binding struct {
	rgw.Access
	OBC    *bucketv1.ObjectBucketClaim
	Record *bucketv1.ObjectBucket
}

func (b *Binding) bucket() string { return b.Record.Spec.Endpoint.BucketName }

// Ensure writes the record, the OBC's user, its bucket or its access to a bucket, and its Secret and ConfigMap.
func (b *Binding) Ensure(ctx context.Context, r *status.Report) {
	id, bucket := userOf(b.Record), b.bucket()
	owner, err := b.Admin.BucketOwner(ctx, bucket)
	switch {
	case r.Failed(err):
		return
	case shared(b.Record) && owner == "":
		r.Wait("NoSuchBucket", "waiting for the bucket %s, which the StorageClass %s names",
			bucket, b.Record.Spec.StorageClassName)
		r.Poll()
		return
	case !shared(b.Record) && owner != "" && owner != id:
		r.Stall("BucketTaken", "the bucket %s exists and does not belong to this OBC; choose another spec.bucketName, "+
			"or use a StorageClass that names the bucket", bucket)
		return
	}
	// A quota is recorded before it is set, and stays recorded until after it is removed.
	quotas := bucketv1.Settings{}
	maps.Copy(quotas, b.Record.Spec.Endpoint.AdditionalConfig)
	maps.Copy(quotas, b.OBC.Spec.AdditionalConfig)
	if r.Failed(b.saveRecord(ctx, quotas)) {
		return
	}
	b.OBC.Status.BucketName, b.OBC.Status.ObjectBucketName = bucket, b.Record.Name

	// The subject leaves out the bucket's name, which can contain a UID that a dry run does not know.
	subject := "bucket of OBC " + b.OBC.Name
	keys, ok := b.ensureUser(ctx, r)
	switch {
	case !ok || r.Failed(b.saveRecord(ctx, b.OBC.Spec.AdditionalConfig)):
		return
	case shared(b.Record):
		err = b.Admin.SetAccess(audit.As(ctx, audit.Changes, "AccessGranted", subject,
			"gave the user %s access to the bucket %s, which the StorageClass names", id, bucket), bucket, id, true)
	case owner == "":
		// The Secret and the ConfigMap are part of this action.
		ctx = audit.As(ctx, audit.Changes, "BucketCreated", subject,
			"created the empty bucket %s, because it did not exist", bucket)
		err = b.Admin.CreateBucket(ctx, bucket, keys)
	}
	if !r.Failed(err) {
		b.publish(ctx, keys, r)
	}
}

// saveRecord changes only the fields that follow from the OBC and the store, so an edited reclaimPolicy stays.
func (b *Binding) saveRecord(ctx context.Context, quotas bucketv1.Settings) error {
	update := func() {
		advertised, e := rgw.Advertised(b.Store), &b.Record.Spec.Endpoint
		e.BucketHost, e.BucketPort, e.AdditionalConfig = advertised.DNSName, int64(advertised.Port), quotas
		b.Record.Spec.ClaimRef = &corev1.ObjectReference{
			APIVersion: bucketv1.GroupVersion.String(), Kind: "ObjectBucketClaim",
			Namespace: b.OBC.Namespace, Name: b.OBC.Name, UID: b.OBC.UID,
		}
	}
	if b.Record.UID != "" {
		return b.Kube.Edit(audit.Record(ctx), b.Record, update)
	}
	update()
	return b.Kube.Add(audit.Record(ctx), b.Record)
}

func (b *Binding) ensureUser(ctx context.Context, r *status.Report) (keys rgwadmin.Keys, ok bool) {
	id, mark := userOf(b.Record), ownerMark(b.OBC)
	live, err := b.Admin.User(ctx, id)
	if r.Failed(err) {
		return keys, false
	}
	if live != nil && live.Owner() != mark && live.Owner() != "" {
		r.Stall("UserTaken", "the store's user %s has another owner; delete this OBC and create it again", id)
		return keys, false
	}

	before, user := kube.Hash(live), cmp.Or(live, rgwadmin.NewUser(id, mark))
	if live == nil {
		user.MaxBuckets = 1
	}
	b.setQuota(&user.Quota, bucketv1.MaxSize, bucketv1.MaxObjects)
	b.setQuota(&user.BucketQuota, bucketv1.BucketMaxSize, bucketv1.BucketMaxObjects)
	if shared(b.Record) {
		if user.MaxBuckets = -1; user.Quota.Enabled || user.BucketQuota.Enabled {
			r.Degrade("QuotaIgnored", "the quotas in spec.additionalConfig have no effect, because the objects in the "+
				"bucket %s count against the bucket's owner", b.bucket())
		}
	}
	if len(user.OwnKeys()) == 0 {
		user.SetKeys(rgwadmin.NewKeys())
	}
	ctx = audit.As(ctx, audit.Changes, "UserSaved", "user of OBC "+b.OBC.Name,
		"wrote the user %s to the store %s, to match the OBC", id, b.Store.Name)
	return user.OwnKeys()[0], kube.Hash(user) == before || !r.Failed(b.Admin.SaveUser(ctx, user))
}

// setQuota changes no quota that the OBC has never named, because an administrator may have set that quota.
func (b *Binding) setQuota(quota *rgwadmin.Quota, size, objects string) {
	if named := b.Record.Spec.Endpoint.AdditionalConfig; named.Text(size)+named.Text(objects) == "" {
		return
	}
	maxSize, _ := b.OBC.Spec.AdditionalConfig.Limit(size)       // validated
	maxObjects, _ := b.OBC.Spec.AdditionalConfig.Limit(objects) // validated
	*quota = rgwadmin.NewQuota(maxSize, maxObjects)
}

func (b *Binding) publish(ctx context.Context, keys rgwadmin.Keys, r *status.Report) {
	e := &b.Record.Spec.Endpoint
	controller := metav1.NewControllerRef(b.OBC, bucketv1.GroupVersion.WithKind("ObjectBucketClaim"))
	meta := metav1.ObjectMeta{
		Namespace: b.OBC.Namespace, Name: b.OBC.Name, OwnerReferences: []metav1.OwnerReference{*controller},
		Labels: map[string]string{labelProvisioner: b.Record.Labels[labelProvisioner]},
	}
	for _, desired := range []client.Object{
		&corev1.Secret{ObjectMeta: meta, Data: map[string][]byte{
			"AWS_ACCESS_KEY_ID": []byte(keys.Access), "AWS_SECRET_ACCESS_KEY": []byte(keys.Secret),
		}},
		&corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{
			"BUCKET_NAME": e.BucketName, "BUCKET_HOST": e.BucketHost, "BUCKET_PORT": fmt.Sprint(e.BucketPort),
			"BUCKET_REGION": e.Region, "BUCKET_SUBREGION": e.SubRegion,
		}},
	} {
		taken, err := kube.ApplyOwn(ctx, b.Kube, desired)
		if r.Failed(err); taken {
			r.Stall("NameTaken", "the %s %s exists and does not belong to this OBC; delete it, or give the OBC another name",
				kube.KindOf(desired), meta.Name)
		}
	}
	r.ReadyMessage = fmt.Sprintf("the ConfigMap and the Secret %s give access to the bucket %s", meta.Name, e.BucketName)
}

// Release carries out planRelease for a deleted OBC, and reports whether the release is complete.
func (b *Binding) Release(ctx context.Context, r *status.Report) bool {
	id := userOf(b.Record)
	state, err := b.observeUser(ctx, id)
	if err == nil {
		state.bucketOwner, err = b.Admin.BucketOwner(ctx, b.bucket())
	}
	if r.Failed(err) {
		return false
	}
	p := planRelease(b.OBC, b.Record, state)
	return p.Run(ctx, r, func(ctx context.Context, op releaseOp) error {
		switch op {
		case removeAccess:
			return b.Admin.SetAccess(ctx, b.bucket(), id, false)
		case destroyBucket:
			return b.Admin.DestroyBucket(ctx, b.bucket())
		case removeUser:
			return b.Admin.RemoveUser(ctx, id)
		default:
			state.user.SetKeys()
			return b.Admin.SaveUser(ctx, state.user)
		}
	})
}

func (b *Binding) observeUser(ctx context.Context, id string) (s storeState, err error) {
	if s.user, err = b.Admin.User(ctx, id); s.user != nil {
		s.userBuckets, err = b.Admin.BucketsOf(ctx, id)
	}
	return s, err
}

// AdoptExisting points a new record at the user and the bucket of an earlier OBC with the same name. An OBC needs this
// if it is restored from a backup before its ObjectBucket, or without it.
func (b *Binding) AdoptExisting(ctx context.Context) error {
	ids, err := b.Admin.UsersWithPrefix(ctx, userPrefix(b.OBC))
	if err != nil {
		return err
	}
	for _, id := range slices.DeleteFunc(ids, func(id string) bool { return id == userOf(b.Record) }) {
		state, err := b.observeUser(ctx, id)
		if err != nil {
			return err
		}
		if bucket := bucketToAdopt(b.OBC, b.Record, state); bucket != "" {
			spec := &b.Record.Spec
			spec.AdditionalState.Set(bucketv1.StateUser, id)
			// An administrator may have chosen Retain in the lost record.
			spec.Endpoint.BucketName, spec.ReclaimPolicy = bucket, corev1.PersistentVolumeReclaimRetain
			audit.Note(ctx, "BucketAdopted", "bucket "+bucket, "adopted the bucket %s of an earlier OBC with this name; "+
				"its ObjectBucket %s has the reclaimPolicy Retain", bucket, b.Record.Name)
			return nil
		}
	}
	return nil
}
