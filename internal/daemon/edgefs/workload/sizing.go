package workload

import (
	"strconv"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

// Role decides how a container's memory is divided.
type Role int

// The roles.
const (
	Plain Role = iota
	// Daemon is a storage daemon of a target.
	Daemon
	// Workers is a service that starts as many processes as fit in its memory.
	Workers
	// Link is an ISGW, which needs most of its memory for its queues.
	Link
)

const embeddedCache = 100 << 20

// Embed selects the embedded profile if on is true.
func (c *Container) Embed(on bool) {
	if on {
		c.Set("CCOW_EMBEDDED", "1")
		c.Set("JE_MALLOC_CONF", "tcache:false")
	}
}

// Size gives the container its resources, and tells EdgeFS how much of them to use.
func (c *Container) Size(s *edgefsv1.Sizing, role Role) {
	c.Resources = kube.CanonicalResources(s.Resources)
	embedded := c.pod.Settings.Embedded || s.ResourceProfile == edgefsv1.ProfileEmbedded
	limit := s.Resources.Limits.Memory().Value()
	usable, cache, worker := limit*95/100, limit*75/100, int64(1<<30)
	if embedded {
		cache, worker = embeddedCache, 256<<20
	}
	if role == Link {
		cache = limit / 4
	}
	switch given := s.ChunkCacheSize.Value(); {
	case given > 0 && (given < cache || cache == 0):
		cache = given
	case given == 0 && limit == 0:
		cache = 0
	}
	set := func(name string, value int64) {
		if value > 0 {
			c.Set(name, strconv.FormatInt(value, 10))
		}
	}
	if role == Workers && limit > 0 {
		if worker > usable {
			worker = usable / 2
		}
		if cache >= usable {
			cache = usable / 2
		}
		set("SVC_MEM_LIMIT", usable)
		set("SVC_MEM_PER_WORKER", worker)
	}
	if role == Daemon {
		// With any other value, the daemon leaves its pod's memory cgroup for a cgroup that all of a node's daemons share.
		c.Set("CCOWD_CGROUP_MEMLIM", "0")
	}
	set("CCOW_MEMORY_LIMIT", cache)
	set("SVC_CPU_LIMIT", s.Resources.Limits.Cpu().Value())
	c.Embed(embedded)
}
