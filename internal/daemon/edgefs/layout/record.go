package layout

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// Record stores everything that is fixed about a Cluster's storage.
// The pods and nesetup.json are built from the record, not from the spec's selection.
type Record struct {
	Backend edgefsv1.Backend `json:"backend"`
	DataDir edgefsv1.DataDir `json:"dataDir"`
	// Directories are mounted in every daemon.
	Directories []string `json:"directories,omitempty"`
	// Mode is the devicesResurrectMode that the Cluster was created with.
	Mode string `json:"mode,omitempty"`
	// Slaves counts the daemons in a pod besides the first. It never decreases, to avoid restarting the targets.
	Slaves  int       `json:"slaves,omitempty"`
	Members []*Member `json:"members,omitempty"`
}

// Member is a node with its layout.
type Member struct {
	Node string `json:"node"`
	// Hostname finds the member's entry in the spec while its Node is gone.
	Hostname string `json:"hostname,omitempty"`
	// ID distinguishes this membership from a later membership of the same node.
	ID    string               `json:"id"`
	State edgefsv1.MemberState `json:"state"`
	// Request is the hash of the selection that the layout was made from.
	Request  string `json:"request,omitempty"`
	Prepared bool   `json:"prepared,omitempty"`
	// Wipe is true until a requested wipe has finished or is withdrawn.
	Wipe bool `json:"wipe,omitempty"`

	Gateway     bool        `json:"gateway,omitempty"`
	Zone        int32       `json:"zone,omitempty"`
	Daemons     [][]Disk    `json:"daemons,omitempty"`
	Directories []Directory `json:"directories,omitempty"`
	KVS         []KVS       `json:"kvs,omitempty"`
	KVSBackend  string      `json:"kvsBackend,omitempty"`

	// Reopened is true if the member uses the device files that are already on its node. Old describes those files.
	Reopened bool `json:"reopened,omitempty"`
	Old      Old  `json:"old,omitzero"`
}

// Old is what the device files of an earlier Cluster list.
type Old struct {
	Disks []string `json:"disks,omitempty"`
	// Data counts the disks that are not journals.
	Data int `json:"data,omitempty"`
	// Daemons are the indexes of the daemons that have disks.
	Daemons []int    `json:"daemons,omitempty"`
	Secrets []string `json:"secrets,omitempty"`
	// Slaves has the raw disks of the daemons after the first, by index. SlavesKnown is false in format version 1.
	Slaves      map[int][]Disk `json:"slaves,omitempty"`
	SlavesKnown bool           `json:"slavesKnown,omitempty"`
}

// addSlave notes the disks of a daemon after the first.
func (o *Old) addSlave(index int, list []Disk) {
	if o.Slaves == nil {
		o.Slaves = map[int][]Disk{}
	}
	o.Slaves[index] = list
}

// NewRecord returns the record of a Cluster without members.
func NewRecord(spec *edgefsv1.ClusterSpec) *Record {
	return &Record{
		Backend: spec.Storage.Backend(), DataDir: spec.DataDir(), Directories: spec.Storage.Paths(),
		Mode: strings.ToLower(spec.DevicesResurrectMode), Slaves: spec.Resurrection().Slaves,
	}
}

// Joined reports whether the member has a target, and so may contain data.
func (m *Member) Joined() bool {
	return m.State == edgefsv1.NodeMember || m.State == edgefsv1.NodeLeaving
}

// Joined lists the members that have a target.
func (r *Record) Joined() []*Member {
	return slices.DeleteFunc(slices.Clone(r.Members), func(m *Member) bool { return !m.Joined() })
}

// Member returns the member on a Node, or nil.
func (r *Record) Member(node string) *Member {
	return r.find(func(m *Member) bool { return m.Node == node })
}

// IsActive reports whether a node has joined and is not leaving.
func (r *Record) IsActive(node string) bool {
	m := r.Member(node)
	return m != nil && m.State == edgefsv1.NodeMember
}

// Leaving returns the member that is leaving, or nil.
func (r *Record) Leaving() *Member {
	return r.find(func(m *Member) bool { return m.State == edgefsv1.NodeLeaving })
}

func (r *Record) find(matches func(*Member) bool) *Member {
	if i := slices.IndexFunc(r.Members, matches); i >= 0 {
		return r.Members[i]
	}
	return nil
}

// Zoned reports whether the members have zones. Either all members have a zone or none has.
func (r *Record) Zoned() bool {
	return slices.ContainsFunc(r.Members, func(m *Member) bool { return m.Zone > 0 })
}

// Slaves is the number of daemons that the member needs besides the first.
func (m *Member) Slaves() int {
	return max(len(m.Daemons)-1, slices.Max(append([]int{0}, m.Old.Daemons...)))
}

// Disks lists the paths of the member's block devices.
func (m *Member) Disks() []string {
	paths := slices.Clone(m.Old.Disks)
	for _, d := range slices.Concat(m.Daemons...) {
		if paths = append(paths, disks.ByID+d.Name); d.Journal != "" {
			paths = append(paths, disks.ByID+d.Journal)
		}
	}
	for _, d := range m.KVS {
		paths = append(paths, d.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Devices lists the member's disks and directories.
func (m *Member) Devices() []string {
	paths := m.Disks()
	for _, d := range m.Directories {
		paths = append(paths, d.Path)
	}
	return paths
}

func (m *Member) secrets() []string {
	names := slices.Clone(m.Old.Secrets)
	for _, d := range slices.Concat(m.Daemons...) {
		if strings.HasPrefix(d.PayloadKeyFile, SecretsDir+"/") {
			names = append(names, path.Base(path.Dir(d.PayloadKeyFile)))
		}
	}
	return names
}

// Secrets lists the Secrets that the members' payload stores need.
func Secrets(members []*Member) (names []string) {
	for _, m := range members {
		names = append(names, m.secrets()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// DeviceFiles matches the files in the data directory in which the daemons list their devices.
const DeviceFiles = ".etc*/ccow/rt-*.json"

var deviceFile = regexp.MustCompile(`/\.etc(?:-([0-9]{1,2}))?/ccow/rt-(rd|kvs)\.json$`)

// ReadOld returns what a node's device files list for a backend.
func ReadOld(backend edgefsv1.Backend, files map[string]string) (old Old, err error) {
	var found Member
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts := deviceFile.FindStringSubmatch(name)
		if parts == nil || "rt"+parts[2] != string(backend) {
			continue
		}
		var (
			raw List[Disk]
			kvs List[KVS]
		)
		if backend == edgefsv1.BackendKVS {
			err = json.Unmarshal([]byte(files[name]), &kvs)
		} else {
			err = json.Unmarshal([]byte(files[name]), &raw)
		}
		if err != nil {
			return old, fmt.Errorf("the device file %s cannot be parsed (%w). Fix or delete the file", name, err)
		}
		if len(raw.Devices)+len(kvs.Devices) > 0 {
			old.Data += len(raw.Devices) + len(kvs.Devices)
			index, _ := strconv.Atoi(parts[1]) // digits, or nothing for the first daemon
			if old.Daemons = append(old.Daemons, index); index > 0 && len(raw.Devices) > 0 {
				old.addSlave(index, raw.Devices)
			}
			found.Daemons, found.KVS = append(found.Daemons, raw.Devices), append(found.KVS, kvs.Devices...)
		}
	}
	slices.Sort(old.Daemons)
	old.Disks, old.Secrets, old.SlavesKnown = found.Disks(), Secrets([]*Member{&found}), true
	return old, nil
}

// The number of folders that a target creates for itself if the spec selects no storage.
const autoDevices = 4

// CheckReplication returns an error if the members cannot store each copy in a different failure domain.
func CheckReplication(spec *edgefsv1.ClusterSpec, r *Record, members []*Member) error {
	var plain []string
	zones, hosts, devices, zoned := map[int32]bool{}, 0, 0, false
	for _, m := range members {
		if m.Zone == 0 {
			plain = append(plain, m.Node)
		}
		zoned = zoned || m.Zone > 0
		if n := r.dataDevices(m); n > 0 {
			hosts, devices = hosts+1, devices+n
			zones[m.Zone] = true
		}
	}
	if zoned && len(plain) > 0 {
		return fmt.Errorf("only some nodes have a zone. Set config.zone for %s too, or for no node", status.List(plain))
	}
	delete(zones, 0)
	domain := spec.Domain(zoned)
	have := map[string]int{
		edgefsv1.DomainDevice: devices, edgefsv1.DomainHost: hosts, edgefsv1.DomainZone: len(zones),
	}[domain]
	if have < spec.Copies() {
		return fmt.Errorf("spec.sysRepCount needs a separate %s for each of %d copies, but data is on %s. "+
			"Add storage, or change sysRepCount or failureDomain", domain, spec.Copies(), status.Count(have, domain))
	}
	return nil
}

func (r *Record) dataDevices(m *Member) int {
	switch {
	case m.Gateway:
		return 0
	case r.Backend == edgefsv1.BackendAuto:
		return autoDevices
	case r.Backend == edgefsv1.BackendDirectories:
		return len(r.Directories)
	default:
		return m.Old.Data + len(slices.Concat(m.Daemons...)) + len(m.KVS)
	}
}
