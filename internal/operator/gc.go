package operator

import (
	"os"
	"runtime/debug"
)

// LimitGarbage makes the process collect garbage when its heap has grown by half, unless GOGC is set. Most of the heap
// is the cache, so Go's default would double the memory that a large cluster needs.
func LimitGarbage() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
}
