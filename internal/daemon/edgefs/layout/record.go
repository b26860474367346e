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
)

// Record is all that is fixed about a Cluster's storage. The pods and nesetup.json follow from it, and not from the spec's selection.
type Record struct {
	Backend edgefsv1.Backend `json:"backend"`
	DataDir edgefsv1.DataDir `json:"dataDir"`
	// Directories are mounted in every daemon.
	Directories []string `json:"directories,omitempty"`
	// Mode is the devicesResurrectMode that the Cluster was founded with.
	Mode string `json:"mode,omitempty"`
	// Slaves is the number of daemons in a pod besides the first. It never falls, which would restart the targets for nothing.
	Slaves  int       `json:"slaves,omitempty"`
	Members []*Member `json:"members,omitempty"`
}

// Member is a node with its layout.
type Member struct {
	Node string `json:"node"`
	// Hostname finds the member's entry in the spec while its Node is gone.
	Hostname string `json:"hostname,omitempty"`
	// ID tells this membership from a later one of the same node.
	ID    string               `json:"id"`
	State edgefsv1.MemberState `json:"state"`
	// Request is the digest of the selection that it was laid out from.
	Request  string `json:"request,omitempty"`
	Prepared bool   `json:"prepared,omitempty"`
	// Wipe is set from the request for a wipe until that is done or withdrawn.
	Wipe bool `json:"wipe,omitempty"`

	Gateway     bool        `json:"gateway,omitempty"`
	Zone        int32       `json:"zone,omitempty"`
	Daemons     [][]Disk    `json:"daemons,omitempty"`
	Directories []Directory `json:"directories,omitempty"`
	KVS         []KVS       `json:"kvs,omitempty"`
	KVSBackend  string      `json:"kvsBackend,omitempty"`

	// Reopened members go by the device files on their nodes. Old has what those were found to name.
	Reopened bool `json:"reopened,omitempty"`
	Old      Old  `json:"old,omitzero"`
}

// Old is what the device files of an earlier Cluster name.
type Old struct {
	Disks []string `json:"disks,omitempty"`
	// Data counts the disks that are no journals.
	Data int `json:"data,omitempty"`
	// Daemons are the indexes of those that have disks.
	Daemons []int    `json:"daemons,omitempty"`
	Secrets []string `json:"secrets,omitempty"`
}

// NewRecord is that of a Cluster without members.
func NewRecord(spec *edgefsv1.ClusterSpec) *Record {
	return &Record{
		Backend: spec.Storage.Backend(), DataDir: spec.DataDir(), Directories: spec.Storage.Paths(),
		Mode: strings.ToLower(spec.DevicesResurrectMode), Slaves: spec.Resurrection().Slaves,
	}
}

// Joined reports whether the member has a target, and so may hold data.
func (m *Member) Joined() bool {
	return m.State == edgefsv1.NodeMember || m.State == edgefsv1.NodeLeaving
}

// Joined lists the members that have a target.
func (r *Record) Joined() []*Member {
	return slices.DeleteFunc(slices.Clone(r.Members), func(m *Member) bool { return !m.Joined() })
}

// Member finds one by the name of its Node; nil if there is none.
func (r *Record) Member(node string) *Member {
	if i := slices.IndexFunc(r.Members, func(m *Member) bool { return m.Node == node }); i >= 0 {
		return r.Members[i]
	}
	return nil
}

// Zoned reports whether the members have zones. All do, or none.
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

// Secrets lists those that the payload stores of some members need.
func Secrets(members []*Member) (names []string) {
	for _, m := range members {
		names = append(names, m.secrets()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// DeviceFiles matches those that the daemons keep in the data directory.
const DeviceFiles = ".etc*/ccow/rt-*.json"

var deviceFile = regexp.MustCompile(`/\.etc(?:-([0-9]{1,2}))?/ccow/rt-(rd|kvs)\.json$`)

// ReadOld finds what a node's device files name for a backend.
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
			return old, fmt.Errorf("its file %s cannot be read (%w); mend or remove it", name, err)
		}
		if len(raw.Devices)+len(kvs.Devices) > 0 {
			old.Data += len(raw.Devices) + len(kvs.Devices)
			index, _ := strconv.Atoi(parts[1]) // digits, or nothing for the first
			old.Daemons, found.Daemons, found.KVS = append(old.Daemons, index), append(found.Daemons, raw.Devices), append(found.KVS, kvs.Devices...)
		}
	}
	slices.Sort(old.Daemons)
	old.Disks, old.Secrets = found.Disks(), Secrets([]*Member{&found})
	return old, nil
}
