package layout

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/node/device"
)

const defaultCapacity = 132 << 40

// Free is a selected disk that may be used.
type Free struct {
	*device.Device
	// Path is the disk's fullpath in the spec, or else its link under /dev/disk/by-id.
	Path string
}

// Name returns the link under /dev/disk/by-id by which EdgeFS opens a disk, or "" if the disk has none.
// Name prefers a link that contains the model and serial number.
func Name(d *device.Device) (name string) {
	for _, link := range disks.DiskOf(d).Links {
		link = strings.TrimPrefix(link, disks.ByID)
		if !strings.Contains(link, "wwn-") && !strings.Contains(link, "nvme-nvme.") && !strings.Contains(link, "nvme-eui.") {
			return link
		}
		name = cmp.Or(name, link)
	}
	return name
}

// Select returns the free disks that a selection matches, in the selection's order, and why each other matching disk
// is not free. It returns an error if a disk that the selection lists by name is missing or not free.
func Select(
	s *edgefsv1.Selection, devices []device.Device, notFree func(d *device.Device, path string) string,
) (free []Free, refused []string, err error) {
	consider := func(d *device.Device, fullPath string) string {
		if slices.ContainsFunc(free, func(f Free) bool { return f.Device == d }) {
			return ""
		}
		if why := notFree(d, fullPath); why != "" {
			return d.Path + " is not used, because " + why
		}
		free = append(free, Free{d, cmp.Or(fullPath, disks.ByID+Name(d))})
		return ""
	}
	for _, named := range s.Devices {
		i := slices.IndexFunc(devices, func(d device.Device) bool { return d.HasPath(named.Path()) })
		if i < 0 {
			return nil, nil, fmt.Errorf("the node has no device %s. Attach the device, or remove it from the spec", named.Path())
		}
		fullPath := ""
		if named.FullPath != "" {
			fullPath = named.Path()
		}
		if why := consider(&devices[i], fullPath); why != "" {
			return nil, nil, errors.New(why)
		}
	}
	if len(s.Devices) > 0 || !s.SelectsDevices() {
		return free, nil, nil
	}
	filter := regexp.MustCompile(s.DeviceFilter) // validated; an empty filter matches every disk
	for i := range devices {
		if d := &devices[i]; filter.MatchString(d.KernelName) {
			if why := consider(d, ""); why != "" {
				refused = append(refused, why)
			}
		}
	}
	return free, refused, nil
}

func newDevice(name string, t *edgefsv1.Tuning, walOff int) Device {
	walDisabled := map[string]int{"metadata": 1, "off": walOff}[t.WAL]
	return Device{Name: name, VerifyChid: t.VerifyChid, Sync: t.Sync, PLevel: t.PLevel, WALDisabled: walDisabled}
}

// Directories lays out folders. Two folders with the same base name get different names.
func Directories(paths []string, t *edgefsv1.Tuning) (entries []Directory) {
	for i, dir := range paths {
		name := path.Base(dir)
		for slices.ContainsFunc(entries, func(d Directory) bool { return d.Name == name }) {
			name += fmt.Sprint("-", i)
		}
		entry := Directory{Device: newDevice(name, t, 1), Path: dir, PageSize: t.PageSize, MaxSize: int64(t.MaxSizeGB) << 30}
		entries = append(entries, entry)
	}
	return entries
}

// KeyValue lays out key-value disks. If there are fewer journals than disks, all disks share the first journal.
func KeyValue(free []Free, journals []string, t *edgefsv1.Tuning) (entries []KVS) {
	for i, d := range free {
		if len(journals) < len(free) {
			i = 0
		}
		entries = append(entries, KVS{
			Device: newDevice(path.Base(d.Path), t, 2), Path: d.Path, Journal: journals[i],
			JournalSize: int64(t.MaxSizeGB) << 30,
		})
	}
	return entries
}

// Raw divides raw disks among as many daemons as their capacity needs.
func Raw(free []Free, t *edgefsv1.Tuning, capacity int64) (daemons [][]Disk, err error) {
	capacity = cmp.Or(capacity, defaultCapacity)
	hybrid := t.MetadataOffload && !t.AllSSD
	var (
		all   group
		total int64
	)
	for _, d := range free {
		switch {
		case d.Rotational && !t.AllSSD:
			all.hdds = append(all.hdds, d)
		case !d.Rotational && (t.AllSSD || hybrid):
			all.ssds = append(all.ssds, d)
		default:
			continue
		}
		if total += d.Size; d.Size > capacity {
			return nil, fmt.Errorf("%s is larger than spec.maxContainerCapacity. Raise that limit", d.Device.Path)
		}
	}
	switch {
	case total == 0 && t.AllSSD:
		return nil, errors.New("useAllSSD is set, but all free disks of the node are HDDs. Remove that setting")
	case total == 0:
		return nil, errors.New("all free disks of the node are SSDs. To use them, set useAllSSD in the node's config")
	}
	var groups []group
	for count, fits := int((total+capacity-1)/capacity), false; !fits; count++ {
		groups, fits = all.split(count, capacity)
	}
	for _, g := range groups {
		if hybrid && (len(g.ssds) == 0 || len(g.hdds) < len(g.ssds)) {
			return nil, fmt.Errorf("useMetadataOffload needs an SSD for each daemon and an HDD for each SSD, but a daemon "+
				"would get %d SSDs and %d HDDs. Change the selection or spec.maxContainerCapacity", len(g.ssds), len(g.hdds))
		}
		daemons = append(daemons, g.entries(t, hybrid))
	}
	return daemons, nil
}

// group is the disks of one daemon.
type group struct{ ssds, hdds []Free }

// split fills count groups in turn, and reports whether every disk found room.
func (g group) split(count int, capacity int64) (groups []group, fits bool) {
	ssds, hdds := ceil(len(g.ssds), count), ceil(len(g.hdds), count)
	for len(groups) < count && len(g.ssds)+len(g.hdds) > 0 {
		room := capacity
		take := func(from []Free, most int) (taken, left []Free) {
			for _, d := range from {
				if len(taken) < most && d.Size <= room {
					taken, room = append(taken, d), room-d.Size
				} else {
					left = append(left, d)
				}
			}
			return taken, left
		}
		var next group
		next.ssds, g.ssds = take(g.ssds, ssds)
		next.hdds, g.hdds = take(g.hdds, hdds)
		groups = append(groups, next)
	}
	return groups, len(g.ssds)+len(g.hdds) == 0
}

func ceil(a, b int) int { return (a + b - 1) / b }

func (g group) entries(t *edgefsv1.Tuning, hybrid bool) (entries []Disk) {
	if !hybrid {
		for _, d := range slices.Concat(g.ssds, g.hdds) {
			entries = append(entries, disk(d, t))
		}
		return entries
	}
	for i, ssd := range g.ssds {
		share := ceil(len(g.hdds), len(g.ssds)-i)
		for _, hdd := range g.hdds[:share] {
			e := disk(hdd, t)
			e.Journal, e.MetadataPageSize, e.BCache = Name(ssd.Device), t.MetadataPageSize, bit(t.BCache)
			e.Metadata = e.Journal + "," + t.MetadataMask
			entries = append(entries, e)
		}
		g.hdds = g.hdds[share:]
	}
	return entries
}

func disk(d Free, t *edgefsv1.Tuning) Disk {
	e := Disk{
		Device: newDevice(Name(d.Device), t, 1), Path: d.Device.Path, PageSize: t.PageSize,
		MetadataReserved: t.MetadataReserved, WriteAround: bit(!t.BCacheWriteBack),
		PayloadURL: t.PayloadURL, PayloadRegion: t.PayloadRegion, PayloadMinKB: t.PayloadMinKB,
		PayloadCapacity: t.PayloadCapacityGB, PayloadSyncGetMax: t.PayloadSyncGetMax,
	}
	if d.Rotational {
		e.ReadAhead = t.ReadAhead
	}
	if t.PayloadSecret != "" {
		e.PayloadKeyFile = path.Join(SecretsDir, t.PayloadSecret, "secret.key")
	}
	return e
}
