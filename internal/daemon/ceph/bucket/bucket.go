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

// The keys of an OBC's Secret.
const accessKey, secretKey = "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"

// Binding manages an OBC and its record during one reconcile. Reconciles for the same bucket must not overlap.
type Binding struct {
	rgw.Access
	OBC    *bucketv1.ObjectBucketClaim
	Record *bucketv1.ObjectBucket
	// Allows reports whether OBCs may set a key of additionalConfig. Release does not need it.
	Allows func(name string) bool
}

func (b *Binding) bucket() string { return b.Record.Spec.Endpoint.BucketName }

// Ensure writes the record, the OBC's user, its bucket or its access to a bucket, and its Secret and ConfigMap.
func (b *Binding) Ensure(ctx context.Context, r *status.Report) {
	bucket := b.bucket()
	config, ok := planConfig(b.OBC, b.Record, b.Allows, r)
	owner, err := b.Admin.BucketOwner(ctx, bucket)
	if !ok || r.Failed(err) {
		return
	}
	named, keys, ok := b.settleOwner(ctx, config.Text(bucketv1.BucketOwner), owner, r)
	if !ok {
		return
	}
	// A setting is recorded before it is applied, and stays recorded until after it is removed.
	recorded := bucketv1.Settings{}
	maps.Copy(recorded, b.Record.Spec.Endpoint.AdditionalConfig)
	maps.Copy(recorded, config)
	if r.Failed(b.saveRecord(ctx, recorded)) {
		return
	}
	b.OBC.Status.BucketName, b.OBC.Status.ObjectBucketName = bucket, b.Record.Name

	// The subject leaves out the bucket's name, which can contain a UID that a dry run does not know.
	id, subject := userOf(b.Record), "bucket of OBC "+b.OBC.Name
	if named == nil {
		keys, ok = b.ensureUser(ctx, r)
	}
	switch {
	case !ok || !b.HasSynced(ctx, id, keys, r):
		return
	case shared(b.Record):
		err = b.Admin.SetAccess(audit.As(ctx, audit.Changes, "AccessGranted", subject,
			"gave the user %s access to the bucket %s, which the StorageClass names", id, bucket), bucket, id, true)
	case owner == "":
		// The bucket's settings, the Secret and the ConfigMap are part of this action.
		ctx = audit.As(ctx, audit.Changes, "BucketCreated", subject,
			"created the empty bucket %s, because it did not exist", bucket)
		err = b.Admin.CreateBucket(ctx, bucket, keys)
	}
	if r.Failed(err) {
		return
	}
	configuring := audit.Default(ctx, audit.New(audit.Changes, "BucketConfigured", subject,
		"changed the settings of the bucket %s, to match the OBC", bucket))
	if shared(b.Record) || b.configure(configuring, config, r) {
		r.Failed(b.saveRecord(ctx, config))
	}
	b.publish(ctx, keys, r)
}

// setState changes keys of the record's additionalState. An empty value removes its key.
func (b *Binding) setState(ctx context.Context, values map[string]string) error {
	update := func() {
		for name, value := range values {
			if b.Record.Spec.AdditionalState.Set(name, value); value == "" {
				delete(b.Record.Spec.AdditionalState, name)
			}
		}
	}
	if b.Record.UID == "" {
		update()
		return nil
	}
	return b.Kube.Edit(audit.Record(ctx), b.Record, update)
}

// saveRecord changes only the fields that follow from the OBC and the store, so an edited reclaimPolicy stays.
func (b *Binding) saveRecord(ctx context.Context, config bucketv1.Settings) error {
	update := func() {
		advertised, e := rgw.Advertised(b.Store), &b.Record.Spec.Endpoint
		e.BucketHost, e.BucketPort, e.AdditionalConfig = advertised.DNSName, int64(advertised.Port), config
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
	if !b.everSet(size, objects) {
		return
	}
	maxSize, _ := b.OBC.Spec.AdditionalConfig.Limit(size)       // validated
	maxObjects, _ := b.OBC.Spec.AdditionalConfig.Limit(objects) // validated
	*quota = rgwadmin.NewQuota(maxSize, maxObjects)
}

// everSet reports whether the OBC has one of some keys in additionalConfig, or had one that is still applied.
func (b *Binding) everSet(names ...string) bool {
	recorded := b.Record.Spec.Endpoint.AdditionalConfig
	return slices.ContainsFunc(names, func(name string) bool { return recorded.Text(name) != "" })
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
			accessKey: []byte(keys.Access), secretKey: []byte(keys.Secret),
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
