package discovery

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rookery-io/rookery/internal/ceph"
)

// HealthUnknown is the health of a disk about which Ceph has no prediction and no wear level.
const HealthUnknown = "Unknown"

// Ceph collects the disks' health once a day, so an older answer is as good as a new one.
const healthLasts = time.Minute

// HealthCache remembers the last answer of each cluster. The zero value is ready for use.
type HealthCache struct{ byNamespace sync.Map }

type cachedHealth struct {
	client *ceph.Client
	read   time.Time
	byOSD  map[int]string
	err    error
}

// DiskHealth returns the health of each OSD's disks, by OSD id. The map lacks the OSDs whose disks Ceph does not know,
// and must not be changed. Call DiskHealth only while a mgr is available. The cache may be nil.
func DiskHealth(
	ctx context.Context, client *ceph.Client, cache *HealthCache, namespace string, now time.Time,
) (map[int]string, error) {
	if cache == nil {
		cache = &HealthCache{}
	}
	stored, _ := cache.byNamespace.Load(namespace)
	last, _ := stored.(cachedHealth)
	if last.client != client || now.Sub(last.read) >= healthLasts {
		devices, err := client.Devices(ctx)
		last = cachedHealth{client, now, healthByOSD(devices, now), err}
		cache.byNamespace.Store(namespace, last)
	}
	return last.byOSD, last.err
}

func healthByOSD(devices []ceph.Device, now time.Time) map[int]string {
	disks := map[int][]ceph.Device{}
	for _, d := range devices {
		for _, daemon := range d.Daemons {
			if id, err := strconv.Atoi(strings.TrimPrefix(daemon, "osd.")); err == nil {
				disks[id] = append(disks[id], d)
			}
		}
	}
	health := make(map[int]string, len(disks))
	for id := range disks {
		health[id] = describeHealth(disks[id], now)
	}
	return health
}

// describeHealth describes the worst of an OSD's disks, which include its metadata device.
func describeHealth(disks []ceph.Device, now time.Time) string {
	var failsBy []time.Time
	var parts []string
	overdue, good, wear := false, true, -1.0
	for _, d := range disks {
		earliest, latest := d.LifeExpectancy()
		if !latest.IsZero() {
			failsBy = append(failsBy, latest)
		}
		overdue = overdue || (!earliest.IsZero() && !earliest.After(now))
		good = good && !earliest.IsZero()
		if d.WearLevel != nil {
			wear = max(wear, *d.WearLevel)
		}
	}
	switch {
	case len(failsBy) > 0:
		parts = []string{"expected to fail by " + slices.MinFunc(failsBy, time.Time.Compare).Format(time.DateOnly)}
	case overdue:
		parts = []string{"may fail at any time"}
	case good:
		parts = []string{"Good"}
	case wear < 0:
		return HealthUnknown
	}
	if wear >= 0 {
		parts = append(parts, fmt.Sprintf("%.0f%% worn", 100*wear))
	}
	return strings.Join(parts, ", ")
}
