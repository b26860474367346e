package rgwadmin

import (
	"context"
	"crypto/md5" //nolint:gosec // S3 requires this checksum
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"

	"k8s.io/utils/ptr"
)

// BucketsOf lists the buckets that a user owns.
func (c *Client) BucketsOf(ctx context.Context, user string) ([]string, error) {
	names, err := get[[]string](ctx, c, "the buckets of "+user, "bucket", url.Values{"uid": {user}})
	return ptr.Deref(names, nil), err
}

// BucketOwner returns the id of the user that owns a bucket, or "" if there is no such bucket.
func (c *Client) BucketOwner(ctx context.Context, bucket string) (string, error) {
	query := url.Values{"key": {bucket}}
	found, err := getMetadata[record[struct{ Owner string }]](ctx, c, "bucket "+bucket, "metadata/bucket", query)
	if found == nil {
		return "", err
	}
	return found.Data.Owner, nil
}

// CreateBucket creates a bucket that belongs to the user with these keys.
func (c *Client) CreateBucket(ctx context.Context, bucket string, owner Keys) error {
	asOwner := *c
	asOwner.Keys = owner
	r := request{verb: "create", subject: "bucket " + bucket, method: http.MethodPut, path: "/" + bucket}
	_, err := asOwner.do(ctx, r)
	return err
}

// DestroyBucket deletes a bucket and every object in it.
func (c *Client) DestroyBucket(ctx context.Context, bucket string) error {
	_, err := c.do(ctx, request{
		verb: "delete", subject: "bucket " + bucket,
		method: http.MethodDelete, path: "/admin/bucket", query: url.Values{"bucket": {bucket}, "purge-objects": {"true"}},
	})
	// This zone deletes its copy, and then forwards the request in a form that the master may refuse.
	var reply *Error
	refused := errors.As(err, &reply) && reply.Status/100 == 4
	if err = unlessAbsent(err); c.Master != nil && (err == nil || refused) {
		return c.Master.DestroyBucket(ctx, bucket)
	}
	return err
}

// Bucket has the settings of a bucket that only an administrator can change, and its size.
type Bucket struct {
	ID    string
	Quota Quota `json:"bucket_quota"`
	// Usage is by category, such as rgw.main.
	Usage map[string]struct {
		Objects int64 `json:"num_objects"`
	}
}

// IsEmpty reports whether the bucket's index counts no objects.
func (b *Bucket) IsEmpty() bool { return b.Usage["rgw.main"].Objects == 0 }

// Bucket reads a bucket. It returns nil if this zone does not have the bucket.
func (c *Client) Bucket(ctx context.Context, bucket string) (*Bucket, error) {
	return get[Bucket](ctx, c, "bucket "+bucket, "bucket", url.Values{"bucket": {bucket}})
}

// SetBucketQuota limits one bucket.
func (c *Client) SetBucketQuota(ctx context.Context, bucket, user string, quota Quota) error {
	body, _ := json.Marshal(quota) //nolint:errchkjson // plain numbers
	_, err := c.master().do(ctx, request{
		verb: "set the quota of", subject: "bucket " + bucket, method: http.MethodPut, path: "/admin/bucket",
		query: url.Values{"quota": {""}, "bucket": {bucket}, "uid": {user}}, body: body, unsignedBody: true,
	})
	return err
}

// LinkBucket makes a user, or the user's account, the owner of a bucket. The objects in the bucket keep their owners.
func (c *Client) LinkBucket(ctx context.Context, bucket string, user *User) error {
	parameter := "uid"
	if user.BucketOwnerID() != user.ID {
		parameter = "account-id"
	}
	_, err := c.master().do(ctx, request{
		verb: "change the owner of", subject: "bucket " + bucket, method: http.MethodPut, path: "/admin/bucket",
		query: url.Values{"bucket": {bucket}, parameter: {user.BucketOwnerID()}},
	})
	return err
}

// setting is a part of a bucket's configuration in the S3 API, such as its policy.
type setting struct{ bucket, name string }

// read returns nil if the bucket does not have the setting.
func (s setting) read(ctx context.Context, c *Client) ([]byte, error) {
	reply, err := c.do(ctx, s.request("read the "+s.name+" of", http.MethodGet, nil))
	return reply, unlessAbsent(err)
}

// write removes the setting if body is nil.
func (s setting) write(ctx context.Context, c *Client, verb string, body []byte) error {
	r := s.request(verb, http.MethodDelete, nil)
	if body != nil {
		r = s.request(verb, http.MethodPut, body)
		sum := md5.Sum(body) //nolint:gosec // S3 requires this checksum
		r.header = http.Header{"Content-Md5": {base64.StdEncoding.EncodeToString(sum[:])}}
	}
	_, err := c.do(ctx, r)
	return err
}

func (s setting) request(verb, method string, body []byte) request {
	return request{
		verb: verb, subject: "bucket " + s.bucket,
		method: method, path: "/" + s.bucket, query: url.Values{s.name: {""}}, body: body,
	}
}
