package kube

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// This is enough for several thousand daemons. With more, reconciles only take longer.
const maxMatches = 1 << 14

// matches caches the comparisons that found no difference, because comparing is most of the work of an idle reconcile.
type matches struct {
	once sync.Once
	seen *lru.Cache
}

type matchKey struct {
	uid  types.UID
	hash string
}

// Matches returns the cached result of compare, which must depend only on live and on the value that was hashed.
func (c *Client) Matches(live client.Object, hash string, compare func() bool) bool {
	m := &c.matches
	m.once.Do(func() { m.seen = lru.New(maxMatches) })
	key := matchKey{live.GetUID(), hash}
	if version, ok := m.seen.Get(key); ok && version == live.GetResourceVersion() {
		return true
	}
	same := compare()
	if same {
		m.seen.Add(key, live.GetResourceVersion())
	}
	return same
}
