package fakeceph

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

func (c *Cluster) newKey(keyType string) string {
	return ceph.NewKey(cmp.Or(cephv1.KeyType(keyType), c.monMap.PreferredCipher.Name, cephv1.KeyTypeAES))
}

func (c *Cluster) addUser(entity string, caps ceph.Caps, keyType string) {
	c.users[entity] = ceph.User{Entity: entity, Key: c.newKey(keyType), Caps: caps}
	c.storedKeys[entity] = c.users[entity].Key
}

func (c *Cluster) checkType(keyType string) error {
	if keyType != "" && !slices.Contains(c.monMap.Allowed(), cephv1.KeyType(keyType)) {
		return fail(syscall.EINVAL, "creating key with insecure key type (%q) not allowed", keyType)
	}
	return nil
}

// authenticate checks the hash of a key. If the key is the pending key, it replaces the entity's current key.
func (c *Cluster) authenticate(entity, keyHash string) bool {
	user := c.users[entity]
	if user.PendingKey != "" && kube.Hash(user.PendingKey) == keyHash {
		c.users[entity] = ceph.User{Entity: entity, Key: user.PendingKey, Caps: user.Caps}
	}
	key := c.users[entity].Key
	return kube.Hash(key) == keyHash && (c.monMap.AllowedCiphers == nil || c.checkType(string(ceph.KeyTypeOf(key))) == nil)
}

func (c *Cluster) insecureDaemons() bool {
	for entity, user := range c.users {
		if !strings.HasPrefix(entity, "client.") && ceph.KeyTypeOf(user.Key) == cephv1.KeyTypeAES {
			return c.monMap.AllowedCiphers != nil
		}
	}
	return false
}

// osdKeyFaults contains the faults that a test has injected into OSD key rotation.
type osdKeyFaults struct {
	timeOut bool
	// fetching names an OSD that ignores the key on its disk at its next start.
	fetching string
}

// SetOSDsUnresponsive makes every command to an OSD time out.
func (c *Cluster) SetOSDsUnresponsive(on bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.osdKeys.timeOut = on
}

// FetchKeyAtNextStart makes an OSD start once as it does in Rook's pod: it uses the key that the mons have, and does
// not store that key on its disk.
func (c *Cluster) FetchKeyAtNextStart(entity string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.osdKeys.fetching = entity
}

// startingKey is the key that an OSD starts with.
func (c *Cluster) startingKey(entity string) string {
	if c.osdKeys.fetching == entity {
		c.osdKeys.fetching = ""
		return c.users[entity].Key
	}
	return c.storedKeys[entity]
}

func (c *conn) OSDCommand(id int, request, input []byte) ([]byte, error) {
	if !strings.Contains(string(request), "flush_pg_stats") {
		if err := c.beforeWrite(fmt.Sprint("osd.", id, string(request))); err != nil {
			return nil, err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if o := c.osd(fmt.Sprint(id)); o == nil || o.Up == 0 {
		return nil, fail(syscall.ENXIO, "problem getting command descriptions")
	}
	if c.osdKeys.timeOut {
		return nil, &ceph.Error{Errno: syscall.ETIMEDOUT}
	}
	if strings.Contains(string(request), "rotate-stored-key") {
		c.storedKeys[fmt.Sprint("osd.", id)] = string(input)
	}
	return nil, nil
}

func (c *Cluster) authReads() reads {
	return reads{
		"auth get": func(cmd ceph.Command) ([]byte, error) {
			user, ok := c.users[cmd.Entity]
			if !ok {
				return nil, fail(syscall.ENOENT, "failed to find %s in keyring", cmd.Entity)
			}
			return json.Marshal([]ceph.User{user})
		},
		"auth ls": func(ceph.Command) ([]byte, error) {
			users := slices.Collect(maps.Values(c.users))
			for i := range users {
				users[i].PendingKey = ""
			}
			return json.Marshal(map[string][]ceph.User{"auth_dump": users})
		},
	}
}

func (c *Cluster) authWrites() writes {
	edit := func(change func(*ceph.User, ceph.Command) error) func(ceph.Command) error {
		return func(cmd ceph.Command) error {
			user, exists := c.users[cmd.Entity]
			if !exists && cmd.Entity != "mon." {
				return fail(syscall.ENOENT, "entity %s does not exist", cmd.Entity)
			}
			user.Entity = cmd.Entity
			err := cmp.Or(c.checkType(cmd.KeyType), change(&user, cmd))
			if err == nil {
				c.users[cmd.Entity] = user
			}
			return err
		}
	}
	return writes{
		"auth get-or-create": func(cmd ceph.Command) error {
			caps, err := parseCaps(cmd.Caps)
			err = cmp.Or(err, c.checkType(cmd.KeyType))
			if user, exists := c.users[cmd.Entity]; exists && !maps.Equal(user.Caps, caps) {
				return fail(syscall.EINVAL, "key for %s exists but its caps do not match", cmd.Entity)
			} else if !exists && err == nil {
				c.addUser(cmd.Entity, caps, cmd.KeyType)
			}
			return err
		},
		"auth caps": edit(func(user *ceph.User, cmd ceph.Command) (err error) {
			user.Caps, err = parseCaps(cmd.Caps)
			return err
		}),
		"auth rotate": edit(func(user *ceph.User, cmd ceph.Command) error { user.Key = c.newKey(cmd.KeyType); return nil }),
		"auth get-or-create-pending": edit(func(user *ceph.User, _ ceph.Command) error {
			user.PendingKey = cmp.Or(user.PendingKey, c.newKey(""))
			return nil
		}),
		"auth commit-pending": edit(func(user *ceph.User, _ ceph.Command) error {
			user.Key, user.PendingKey = cmp.Or(user.PendingKey, user.Key), ""
			return nil
		}),
		"auth rm": func(cmd ceph.Command) error { delete(c.users, cmd.Entity); return nil },
	}
}

func parseCaps(args []string) (ceph.Caps, error) {
	caps := ceph.Caps{}
	for pair := range slices.Chunk(args, 2) {
		if !strings.HasPrefix(pair[1]+" ", "allow ") && !strings.HasPrefix(pair[1], "profile ") {
			return nil, fail(syscall.EINVAL, "%s capability parse failed, stopped at '%s'", pair[0], pair[1])
		}
		caps[pair[0]] = pair[1]
	}
	return caps, nil
}
