package rgwadmin

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// policy is a bucket policy. The operator passes on the parts that it does not know.
type policy struct {
	fields     map[string]json.RawMessage
	statements []json.RawMessage
}

// parsePolicy returns a policy without statements for an empty text.
func parsePolicy(text []byte) (p policy, err error) {
	if len(text) == 0 {
		return policy{fields: map[string]json.RawMessage{"Version": []byte(`"2012-10-17"`)}}, nil
	}
	if err := json.Unmarshal(text, &p.fields); err != nil {
		return p, fmt.Errorf("read the bucket policy: %w", err)
	}
	// A policy may have one statement in place of a list.
	if raw := p.fields["Statement"]; raw != nil && json.Unmarshal(raw, &p.statements) != nil {
		p.statements = []json.RawMessage{raw}
	}
	return p, nil
}

// encode returns nil for a policy without statements, which Ceph would refuse.
func (p policy) encode() []byte {
	if len(p.statements) == 0 {
		return nil
	}
	p.fields["Statement"], _ = json.Marshal(p.statements) //nolint:errchkjson // parsed before
	text, _ := json.Marshal(p.fields)                     //nolint:errchkjson // parsed before
	return text
}

func (c *Client) policy(ctx context.Context, bucket string) (policy, error) {
	text, err := setting{bucket, "policy"}.read(ctx, c)
	if err != nil {
		return policy{}, err
	}
	return parsePolicy(text)
}

func statementID(statement json.RawMessage) string {
	var s struct{ Sid string }
	_ = json.Unmarshal(statement, &s) // a statement needs no id
	return s.Sid
}

// grant allows a user to read and write a bucket's objects, but not to change the bucket or its policy.
func grant(bucket, user string) json.RawMessage {
	arn := "arn:aws:s3:::" + bucket
	s := struct {
		Sid       string
		Effect    string
		Principal struct{ AWS []string }
		Action    []string
		Resource  []string
	}{Sid: user, Effect: "Allow", Resource: []string{arn, arn + "/*"}}
	s.Principal.AWS = []string{"arn:aws:iam:::user/" + user}
	for _, action := range strings.Fields(`GetObject GetObjectVersion GetObjectAcl GetObjectTagging PutObject
		PutObjectTagging DeleteObject DeleteObjectVersion DeleteObjectTagging ListBucket ListBucketVersions
		GetBucketLocation GetBucketVersioning ListBucketMultipartUploads ListMultipartUploadParts AbortMultipartUpload`) {
		s.Action = append(s.Action, "s3:"+action)
	}
	raw, _ := json.Marshal(s) //nolint:errchkjson // plain strings
	return raw
}

// SetAccess adds or removes the policy statement that gives a user access to a bucket. Other statements are kept.
// Calls for the same bucket must not overlap.
func (c *Client) SetAccess(ctx context.Context, bucket, user string, allowed bool) error {
	p, err := c.policy(ctx, bucket)
	at := slices.IndexFunc(p.statements, func(s json.RawMessage) bool { return statementID(s) == user })
	verb := "give user " + user + " access to"
	switch {
	case err != nil || allowed == (at >= 0):
		return err
	case allowed:
		p.statements = append(p.statements, grant(bucket, user))
	default:
		verb, p.statements = "remove the access of user "+user+" to", slices.Delete(p.statements, at, at+1)
	}
	return setting{bucket, "policy"}.write(ctx, c, verb, p.encode())
}

// SetPolicy replaces a bucket's policy, if it differs, and keeps the statements that SetAccess has added for some
// users. An empty text leaves only those. Calls for the same bucket must not overlap.
func (c *Client) SetPolicy(ctx context.Context, bucket, text string, keep func(user string) bool) error {
	live, err := c.policy(ctx, bucket)
	if err != nil {
		return err
	}
	want, err := parsePolicy([]byte(text))
	if err != nil {
		return err
	}
	for _, s := range live.statements {
		sameID := func(other json.RawMessage) bool { return statementID(other) == statementID(s) }
		if keep(statementID(s)) && !slices.ContainsFunc(want.statements, sameID) {
			want.statements = append(want.statements, s)
		}
	}
	if bytes.Equal(want.encode(), live.encode()) {
		return nil
	}
	return setting{bucket, "policy"}.write(ctx, c, "set the policy of", want.encode())
}
