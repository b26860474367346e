package ceph

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"syscall"
	"time"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// Caps are a user's capabilities, by service.
type Caps map[string]string

func (c Caps) args() (args []string) {
	for _, service := range slices.Sorted(maps.Keys(c)) {
		args = append(args, service, c[service])
	}
	return args
}

// User is a cephx entity.
type User struct {
	Entity string `json:"entity"`
	Key    string `json:"key"`
	// PendingKey is accepted as well as Key, and replaces Key when a client first uses it.
	PendingKey string `json:"pending_key,omitempty"`
	Caps       Caps   `json:"caps"`
}

// User reads an entity, and reports whether it exists.
func (c *Client) User(ctx context.Context, entity string) (User, bool, error) {
	user, err := c.user(ctx, Command{Prefix: "auth get", Entity: entity})
	if errors.Is(err, syscall.ENOENT) {
		return User{}, false, nil
	}
	return user, err == nil, err
}

// EnsureUser creates an entity or corrects its caps. An existing key is kept.
func (c *Client) EnsureUser(ctx context.Context, entity string, caps Caps) (User, error) {
	return c.EnsureTypedUser(ctx, entity, caps, "")
}

// EnsureTypedUser is like EnsureUser, but sets the type of a new key. If keyType is empty, Ceph chooses.
func (c *Client) EnsureTypedUser(ctx context.Context, entity string, caps Caps, keyType cephv1.KeyType) (User, error) {
	user, found, err := c.User(ctx, entity)
	switch {
	case err != nil:
		return user, err
	case !found:
		cmd := Command{Prefix: "auth get-or-create", Entity: entity, Caps: caps.args(), KeyType: string(keyType)}
		return c.user(ctx, cmd)
	case !maps.Equal(user.Caps, caps):
		if err := c.do(ctx, Command{Prefix: "auth caps", Entity: entity, Caps: caps.args()}); err != nil {
			return User{}, err
		}
		user.Caps = caps
	}
	return user, nil
}

// RemoveUser deletes an entity, if it exists.
func (c *Client) RemoveUser(ctx context.Context, entity string) error {
	if _, found, err := c.User(ctx, entity); !found {
		return err
	}
	return unless(syscall.ENOENT, c.do(ctx, Command{Prefix: "auth rm", Entity: entity}))
}

// Users lists every entity, without pending keys.
func (c *Client) Users(ctx context.Context) ([]User, error) {
	list, err := ask[struct {
		Users []User `json:"auth_dump"`
	}](ctx, c.mon, Command{Prefix: "auth ls"})
	return list.Users, err
}

// RotateKey replaces an entity's key immediately, and returns the new key. If keyType is empty, Ceph chooses.
func (c *Client) RotateKey(ctx context.Context, entity string, keyType cephv1.KeyType) (string, error) {
	user, err := c.user(ctx, Command{Prefix: "auth rotate", Entity: entity, KeyType: string(keyType)})
	return user.Key, err
}

// PendingKey returns an entity's pending key. If there is none, Ceph creates a key of its preferred type.
func (c *Client) PendingKey(ctx context.Context, entity string) (string, error) {
	user, found, err := c.User(ctx, entity)
	if found && user.PendingKey == "" {
		user, err = c.user(ctx, Command{Prefix: "auth get-or-create-pending", Entity: entity})
	}
	if err == nil && user.PendingKey == "" {
		err = fmt.Errorf("ceph created no pending key for %s; check that the user exists", entity)
	}
	return user.PendingKey, err
}

// CommitPendingKey replaces an entity's key with its pending key.
func (c *Client) CommitPendingKey(ctx context.Context, entity string) error {
	return c.do(ctx, Command{Prefix: "auth commit-pending", Entity: entity})
}

// SetOSDKey tells a running OSD to store a key on its disk and then to use that key.
func (c *Client) SetOSDKey(ctx context.Context, id int, key string) error {
	for _, prefix := range []string{"rotate-stored-key", "rotate-key"} {
		if _, err := c.send(ctx, Command{Prefix: prefix, osd: fmt.Sprint("osd.", id)}, func(request []byte) ([]byte, error) {
			return c.conn.OSDCommand(id, request, []byte(key))
		}); err != nil {
			return fmt.Errorf("osd.%d: %w", id, err)
		}
	}
	return nil
}

func (c *Client) user(ctx context.Context, cmd Command) (User, error) {
	users, err := ask[[]User](ctx, c.mon, cmd)
	if err != nil {
		return User{}, err
	}
	if len(users) != 1 || users[0].Key == "" {
		return User{}, fmt.Errorf("ceph %s: the reply has no key for %s", cmd.Prefix, cmd.Entity)
	}
	return users[0], nil
}

// A key is its type (2 bytes), its creation time (8), its length (2) and then the secret, all little-endian.
const (
	keyHeader  = 12
	keyAES     = 1
	keyAES256K = 2
)

// NewKey returns a random cephx key.
func NewKey(keyType cephv1.KeyType) string {
	code, length := uint16(keyAES), uint16(16)
	if keyType == cephv1.KeyTypeAES256K {
		code, length = keyAES256K, 32
	}
	key := make([]byte, keyHeader+length)
	binary.LittleEndian.PutUint16(key, code)
	now := time.Now()
	binary.LittleEndian.PutUint32(key[2:], uint32(now.Unix()))       //nolint:gosec // the format has 32 bits
	binary.LittleEndian.PutUint32(key[6:], uint32(now.Nanosecond())) //nolint:gosec // below a billion
	binary.LittleEndian.PutUint16(key[10:], length)
	_, _ = rand.Read(key[keyHeader:]) // never fails
	return base64.StdEncoding.EncodeToString(key)
}

// KeyCreated returns the creation time in a key's header, or the zero time if the text is not a key.
func KeyCreated(key string) time.Time {
	raw, _ := base64.StdEncoding.DecodeString(key) // checked by the length
	if len(raw) < keyHeader {
		return time.Time{}
	}
	return time.Unix(int64(binary.LittleEndian.Uint32(raw[2:])), int64(binary.LittleEndian.Uint32(raw[6:])))
}

// KeyTypeOf returns a key's cipher, or "" for anything that is not a well-formed key.
func KeyTypeOf(key string) cephv1.KeyType {
	raw, err := base64.StdEncoding.DecodeString(key)
	if err != nil || len(raw) <= keyHeader || int(binary.LittleEndian.Uint16(raw[10:])) != len(raw)-keyHeader {
		return ""
	}
	switch binary.LittleEndian.Uint16(raw) {
	case keyAES:
		return cephv1.KeyTypeAES
	case keyAES256K:
		return cephv1.KeyTypeAES256K
	default:
		return ""
	}
}

// Keyring formats users as a keyring file. Use it only for the operator's own users, because names are not escaped.
func Keyring(users ...User) []byte {
	var file []byte
	for _, user := range users {
		file = fmt.Appendf(file, "[%s]\n\tkey = %s\n", user.Entity, user.Key)
		for _, service := range slices.Sorted(maps.Keys(user.Caps)) {
			file = fmt.Appendf(file, "\tcaps %s = %q\n", service, user.Caps[service])
		}
	}
	return file
}
