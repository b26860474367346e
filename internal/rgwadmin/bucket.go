package rgwadmin

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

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
	found, err := get[record[struct{ Owner string }]](ctx, c, "bucket "+bucket, "metadata/bucket", query)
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
	return unlessAbsent(err)
}

// statement is a part of a bucket policy, as the operator writes it.
type statement struct {
	Sid       string
	Effect    string
	Principal struct{ AWS []string }
	Action    []string
	Resource  []string
}

// grant allows a user to read and write a bucket's objects, but not to change the bucket or its policy.
func grant(bucket, user string) statement {
	arn := "arn:aws:s3:::" + bucket
	s := statement{Sid: user, Effect: "Allow", Resource: []string{arn, arn + "/*"}}
	s.Principal.AWS = []string{"arn:aws:iam:::user/" + user}
	for _, action := range strings.Fields(`GetObject GetObjectVersion GetObjectAcl GetObjectTagging PutObject
		PutObjectTagging DeleteObject DeleteObjectVersion DeleteObjectTagging ListBucket ListBucketVersions
		GetBucketLocation GetBucketVersioning ListBucketMultipartUploads ListMultipartUploadParts AbortMultipartUpload`) {
		s.Action = append(s.Action, "s3:"+action)
	}
	return s
}

// SetAccess adds or removes the policy statement that gives a user access to a bucket. Other statements are kept.
// Calls for the same bucket must not overlap.
func (c *Client) SetAccess(ctx context.Context, bucket, user string, allowed bool) error {
	r := request{
		verb: "read the policy of", subject: "bucket " + bucket,
		method: http.MethodGet, path: "/" + bucket, query: url.Values{"policy": {""}},
	}
	policy := map[string]json.RawMessage{"Version": []byte(`"2012-10-17"`)}
	text, err := c.do(ctx, r)
	if err == nil {
		policy = nil
		err = json.Unmarshal(text, &policy)
	}
	if unlessAbsent(err) != nil {
		return err
	}
	var statements []json.RawMessage
	// A policy may have one statement in place of a list.
	if raw := policy["Statement"]; raw != nil && json.Unmarshal(raw, &statements) != nil {
		statements = []json.RawMessage{raw}
	}

	at := slices.IndexFunc(statements, func(raw json.RawMessage) bool {
		var s struct{ Sid string }
		return json.Unmarshal(raw, &s) == nil && s.Sid == user
	})
	switch {
	case allowed == (at >= 0):
		return nil
	case allowed:
		raw, _ := json.Marshal(grant(bucket, user)) //nolint:errchkjson // plain strings
		r.verb, statements = "give user "+user+" access to", append(statements, raw)
	default:
		r.verb, statements = "remove the access of user "+user+" to", slices.Delete(statements, at, at+1)
	}
	if len(statements) == 0 {
		r.method = http.MethodDelete
	} else if policy["Statement"], err = json.Marshal(statements); err == nil {
		r.method = http.MethodPut
		r.body, err = json.Marshal(policy)
	}
	if err == nil {
		_, err = c.do(ctx, r)
	}
	return err
}
