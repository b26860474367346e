package rgwadmin

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"k8s.io/utils/ptr"
)

// BucketsOf lists the buckets that a user owns.
func (c *Client) BucketsOf(ctx context.Context, user string) ([]string, error) {
	names, err := get[[]string](ctx, c, "bucket", url.Values{"uid": {user}})
	if err != nil {
		return nil, fmt.Errorf("list the buckets of %s: %w", user, err)
	}
	return ptr.Deref(names, nil), nil
}

// BucketOwner is the id of the user that owns a bucket; "" if there is no such bucket.
func (c *Client) BucketOwner(ctx context.Context, bucket string) (string, error) {
	found, err := get[record[struct{ Owner string }]](ctx, c, "metadata/bucket", url.Values{"key": {bucket}})
	if err != nil {
		return "", fmt.Errorf("read the bucket %s: %w", bucket, err)
	}
	if found == nil {
		return "", nil
	}
	return found.Data.Owner, nil
}

// CreateBucket makes a bucket that belongs to the user with these keys.
func (c *Client) CreateBucket(ctx context.Context, bucket string, owner Keys) error {
	as := Client{Address: c.Address, Certificates: c.Certificates, Keys: owner}
	if _, err := as.do(ctx, http.MethodPut, "/"+bucket, nil, nil); err != nil {
		return fmt.Errorf("create the bucket %s: %w", bucket, err)
	}
	return nil
}

// DestroyBucket deletes a bucket and every object in it.
func (c *Client) DestroyBucket(ctx context.Context, bucket string) error {
	if _, err := c.do(ctx, http.MethodDelete, "/admin/bucket", url.Values{"bucket": {bucket}, "purge-objects": {"true"}}, nil); unlessAbsent(err) != nil {
		return fmt.Errorf("delete the bucket %s: %w", bucket, err)
	}
	return nil
}

// statement is a part of a bucket policy, as the operator writes it.
type statement struct {
	Sid       string
	Effect    string
	Principal struct{ AWS []string }
	Action    []string
	Resource  []string
}

// grant covers the objects. The bucket itself, and who may use it, stay with its owner.
func grant(bucket, user string) statement {
	s := statement{Sid: user, Effect: "Allow", Resource: []string{"arn:aws:s3:::" + bucket, "arn:aws:s3:::" + bucket + "/*"}}
	s.Principal.AWS = []string{"arn:aws:iam:::user/" + user}
	for _, action := range strings.Fields(`GetObject GetObjectVersion GetObjectAcl GetObjectTagging PutObject PutObjectTagging
		DeleteObject DeleteObjectVersion DeleteObjectTagging ListBucket ListBucketVersions GetBucketLocation GetBucketVersioning
		ListBucketMultipartUploads ListMultipartUploadParts AbortMultipartUpload`) {
		s.Action = append(s.Action, "s3:"+action)
	}
	return s
}

// SetAccess adds or removes the statement of a bucket's policy that lets a user in. All others stay as they are.
// Calls for one bucket must not overlap.
func (c *Client) SetAccess(ctx context.Context, bucket, user string, allowed bool) error {
	if err := c.setAccess(ctx, bucket, user, allowed); err != nil {
		return fmt.Errorf("change the policy of the bucket %s: %w", bucket, err)
	}
	return nil
}

func (c *Client) setAccess(ctx context.Context, bucket, user string, allowed bool) error {
	query, policy := url.Values{"policy": {""}}, map[string]json.RawMessage{"Version": []byte(`"2012-10-17"`)}
	text, err := c.do(ctx, http.MethodGet, "/"+bucket, query, nil)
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
		statements = append(statements, raw)
	case len(statements) == 1:
		_, err = c.do(ctx, http.MethodDelete, "/"+bucket, query, nil)
		return err
	default:
		statements = slices.Delete(statements, at, at+1)
	}
	if policy["Statement"], err = json.Marshal(statements); err != nil {
		return err
	}
	if text, err = json.Marshal(policy); err == nil {
		_, err = c.do(ctx, http.MethodPut, "/"+bucket, query, text)
	}
	return err
}
