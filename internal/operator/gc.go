package operator

import (
	"os"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/go-logr/logr"
)

// LimitGarbage makes the process collect garbage when its heap has grown by half, unless GOGC is set. Most of the heap
// is the cache, so Go's default would double the memory that a large cluster needs. The process collects more often at
// 90% of its container's memory limit, unless GOMEMLIMIT is set. The other 10% are left for librados.
func LimitGarbage(log logr.Logger) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	if _, err := memlimit.Set(); err != nil {
		log.Info("cannot read the container's memory limit; set GOMEMLIMIT to 90% of that limit", "error", err.Error())
	}
}
