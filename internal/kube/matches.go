package kube

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A comparison is repeated after this long. That frees the entries of deleted objects.
const matchLifetime = 5 * time.Minute

// matches caches the comparisons that found no difference, because comparing is most of the work of an idle reconcile.
type matches struct {
	once sync.Once
	seen *cache.Expiring
}

type matchKey struct {
	uid  types.UID
	hash string
}

// Matches returns the cached result of compare, which must depend only on live and on the value that was hashed.
func (c *Client) Matches(live client.Object, hash string, compare func() bool) bool {
	m := &c.matches
	m.once.Do(func() { m.seen = cache.NewExpiring() })
	key := matchKey{live.GetUID(), hash}
	if version, ok := m.seen.Get(key); ok && version == live.GetResourceVersion() {
		return true
	}
	same := compare()
	if same {
		m.seen.Set(key, live.GetResourceVersion(), matchLifetime)
	}
	return same
}
