package rgwadmin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/rookery-io/rookery/internal/audit"
)

// User has the fields of a user that the operator manages.
type User struct {
	ID          string      `json:"user_id"`
	DisplayName string      `json:"display_name"`
	MaxBuckets  int32       `json:"max_buckets"`
	OpMask      string      `json:"op_mask"`
	Keys        []UserKey   `json:"keys"`
	Caps        []Cap       `json:"caps"`
	Quota       Quota       `json:"user_quota"`
	BucketQuota Quota       `json:"bucket_quota"`
	Attributes  []Attribute `json:"attrs"`
	// System and Admin users have every right in the store.
	System bool `json:"system,omitempty"`
	Admin  bool `json:"admin,omitempty"`
	// AccountID is set for a user in an account. Type is then RootUser for that account's root user.
	AccountID string `json:"account_id,omitempty"`
	Type      string `json:"type,omitempty"`
	Path      string `json:"path,omitempty"`

	// stored is the whole record as it was read, so that SaveUser keeps the other fields.
	stored map[string]json.RawMessage
}

// UserKey is a pair of keys of a user, or of one of its subusers.
type UserKey struct {
	Keys
	User string `json:"user"`
	// Active is nil before Ceph 19, where every key is active.
	Active  *bool  `json:"active,omitempty"`
	Created string `json:"create_date,omitempty"`
}

// Cap is a capability in the admin API.
type Cap struct {
	Type string `json:"type"`
	Perm string `json:"perm"`
}

// Quota limits a user's or a bucket's data. A negative number means no limit.
type Quota struct {
	Enabled    bool  `json:"enabled"`
	Raw        bool  `json:"check_on_raw"`
	MaxSize    int64 `json:"max_size"`
	MaxObjects int64 `json:"max_objects"`
}

// NewQuota returns a quota that is enabled if size or objects is not negative.
func NewQuota(size, objects int64) Quota {
	return Quota{Enabled: size >= 0 || objects >= 0, MaxSize: max(size, -1), MaxObjects: max(objects, -1)}
}

// Attribute is an extended attribute of a user's record.
type Attribute struct {
	Name  string `json:"key"`
	Value []byte `json:"val"`
}

// Ceph's defaults for a user.
const (
	DefaultMaxBuckets = 1000
	AllOperations     = "read, write, delete"
)

// RootUser is the Type of an account's root user.
const RootUser = "root"

// A gateway returns only attributes that start with user.rgw.
const ownerAttribute = "user.rgw.rookery-owner"

// NewUser returns an unsaved user with Ceph's defaults and the given owner.
func NewUser(id, owner string) *User {
	u := &User{ID: id, DisplayName: id, MaxBuckets: DefaultMaxBuckets, OpMask: AllOperations}
	u.Quota, u.BucketQuota = NewQuota(-1, -1), NewQuota(-1, -1)
	u.SetOwner(owner)
	return u
}

// Owner returns the owner that the operator recorded on the user, or "" if the user was created by hand.
func (u *User) Owner() string {
	if i := slices.IndexFunc(u.Attributes, func(a Attribute) bool { return a.Name == ownerAttribute }); i >= 0 {
		return string(u.Attributes[i].Value)
	}
	return ""
}

// SetOwner records the user's owner, unless the user already has an owner.
func (u *User) SetOwner(owner string) {
	if u.Owner() == "" {
		u.Attributes = append(u.Attributes, Attribute{ownerAttribute, []byte(owner)})
	}
}

// JoinAccount makes a new user a member of an account.
func (u *User) JoinAccount(id string) { u.AccountID, u.Type, u.Path = id, "rgw", "/" }

// BucketOwnerID returns the owner of the buckets that the user creates, which is the user or the user's account.
func (u *User) BucketOwnerID() string { return cmp.Or(u.AccountID, u.ID) }

// OwnKeys returns the user's active keys, without the keys of subusers.
func (u *User) OwnKeys() (keys []Keys) {
	for _, k := range u.Keys {
		if k.User == u.ID && ptr.Deref(k.Active, true) {
			keys = append(keys, k.Keys)
		}
	}
	return keys
}

// SetKeys replaces the user's own keys.
func (u *User) SetKeys(keys ...Keys) {
	u.Keys = slices.DeleteFunc(u.Keys, func(k UserKey) bool { return k.User == u.ID && !slices.Contains(keys, k.Keys) })
	for _, pair := range keys {
		if !slices.ContainsFunc(u.Keys, func(k UserKey) bool { return k.Keys == pair }) {
			u.Keys = append(u.Keys, UserKey{Keys: pair, User: u.ID, Active: new(true)})
		}
	}
}

// record is how the metadata API wraps a user.
type record[T any] struct {
	Key  string `json:"key"`
	Data T      `json:"data"`
}

// User reads a user. It returns nil if the user does not exist.
func (c *Client) User(ctx context.Context, id string) (*User, error) {
	found, err := getMetadata[record[json.RawMessage]](ctx, c, "user "+id, "metadata/user", url.Values{"key": {id}})
	if found == nil {
		return nil, err
	}
	u := &User{}
	if err := errors.Join(json.Unmarshal(found.Data, u), json.Unmarshal(found.Data, &u.stored)); err != nil {
		return nil, fmt.Errorf("read user %s: %w", id, err)
	}
	return u, nil
}

// HasSynced reports whether this zone accepts a pair of keys that the master zone has given to a user.
func (c *Client) HasSynced(ctx context.Context, id string, keys Keys) (bool, error) {
	if c.Master == nil || audit.DryRun(ctx) {
		return true, nil
	}
	found, err := get[record[User]](ctx, c, "user "+id, "metadata/user", url.Values{"key": {id}})
	return found != nil && slices.Contains(found.Data.OwnKeys(), keys), err
}

// UsersWithPrefix lists the user ids that start with prefix. It reads all ids, as the gateway cannot filter them.
func (c *Client) UsersWithPrefix(ctx context.Context, prefix string) (ids []string, err error) {
	type page struct {
		Keys      []string
		Truncated bool
		Marker    string
	}
	for query := (url.Values{"max-entries": {"10000"}}); ; {
		listed, err := get[page](ctx, c, "the list of users", "metadata/user", query)
		if err != nil {
			return nil, err
		}
		listed = cmp.Or(listed, &page{})
		ids = append(ids, slices.DeleteFunc(listed.Keys, func(id string) bool { return !strings.HasPrefix(id, prefix) })...)
		if !listed.Truncated {
			slices.Sort(ids)
			return ids, nil
		}
		query.Set("marker", listed.Marker)
	}
}

// SaveUser creates or changes a user in one write. The reply is 409 if another user has one of the access keys.
func (c *Client) SaveUser(ctx context.Context, u *User) error {
	whole := maps.Clone(u.stored)
	body, err := json.Marshal(u)
	if err == nil {
		err = json.Unmarshal(body, &whole)
	}
	// Ceph would read a null as a list with one empty item.
	maps.DeleteFunc(whole, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	if err == nil {
		body, err = json.Marshal(record[map[string]json.RawMessage]{Key: "user:" + u.ID, Data: whole})
	}
	if err != nil {
		return err
	}
	_, err = c.master().do(ctx, request{
		verb: "save", subject: "user " + u.ID,
		method: http.MethodPut, path: "/admin/metadata/user", query: url.Values{"key": {u.ID}}, body: body,
	})
	return err
}

// RemoveUser deletes a user, if it exists. Ceph refuses if the user owns a bucket.
func (c *Client) RemoveUser(ctx context.Context, id string) error {
	_, err := c.master().do(ctx, request{
		verb: "delete", subject: "user " + id, method: http.MethodDelete, path: "/admin/user", query: url.Values{"uid": {id}},
	})
	return unlessAbsent(err)
}
