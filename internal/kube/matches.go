package kube

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Enough for several thousand daemons. Beyond it, passes only take longer.
const maxMatches = 1 << 14

// matches remembers the comparisons that came out equal, as they are most of an idle pass's work.
type matches struct {
	once sync.Once
	seen *lru.Cache
}

type matchKey struct {
	uid    types.UID
	digest string
}

// Matches returns what compare does, which must depend only on live and on what the digest stands for.
func (c *Client) Matches(live client.Object, digest string, compare func() bool) bool {
	m := &c.matches
	m.once.Do(func() { m.seen = lru.New(maxMatches) })
	key := matchKey{live.GetUID(), digest}
	if version, ok := m.seen.Get(key); ok && version == live.GetResourceVersion() {
		return true
	}
	same := compare()
	if same {
		m.seen.Add(key, live.GetResourceVersion())
	}
	return same
}
