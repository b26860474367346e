// Package layout decides where each member of an EdgeFS Cluster stores its data, and builds nesetup.json from that.
// It does no I/O.
package layout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
)

// TargetName must not change, because the images find their peers by this name.
const TargetName = "rook-edgefs-target"

const (
	socket = "/opt/nedge/var/run/sock/ccowd.sock"
	// EdgeFS refuses to wait for more replicas of a write than this.
	maxSyncPut = 4
	// AutoDir contains the data folders if the spec selects no storage.
	AutoDir = "/data"
	// SecretsDir has a folder for each Secret of a payload store.
	SecretsDir = "/opt/nedge/etc/secrets"
)

// Setup is nesetup.json: an entry for each member, by the name of its Node.
type Setup map[string]Entry

// Entry is one member's configuration.
type Entry struct {
	Ccow            Client          `json:"ccow"`
	Ccowd           Daemon          `json:"ccowd"`
	Auditd          Auditd          `json:"auditd"`
	IPv4Autodetect  int             `json:"ipv4_autodetect"`
	NodeType        string          `json:"nodeType"`
	ClusterNodes    []string        `json:"cluster_nodes"`
	Rtrd            List[Disk]      `json:"rtrd"`
	RtrdSlaves      []List[Disk]    `json:"rtrdslaves"`
	Rtlfs           List[Directory] `json:"rtlfs"`
	Rtkvs           KVSList         `json:"rtkvs"`
	RtlfsAutodetect string          `json:"rtlfs_autodetect,omitempty"`
}

// Client becomes ccow.json.
type Client struct {
	Trlog struct {
		Interval int32 `json:"interval"`
	} `json:"trlog"`
	Tenant struct {
		FailureDomain    int   `json:"failure_domain"`
		ReplicationCount int32 `json:"replication_count,omitempty"`
		SyncPut          int32 `json:"sync_put,omitempty"`
		SyncPutNamed     int32 `json:"sync_put_named"`
		CommitWait       int   `json:"sync_put_commit_wait"`
		ChunkSize        int32 `json:"chunkmap_chunk_size,omitempty"`
	} `json:"tenant"`
	Network Network `json:"network"`
}

// Daemon becomes ccowd.json.
type Daemon struct {
	Background struct {
		KeepHours      int64 `json:"trlog_delete_after_hours"`
		BackrefTimeout int64 `json:"speculative_backref_timeout"`
	} `json:"repdev_bg_config"`
	Zone      int32    `json:"zone,omitempty"`
	Network   Network  `json:"network"`
	Transport []string `json:"transport"`
}

// Network has either the broker interface or the server interface.
type Network struct {
	Broker string `json:"broker_interfaces,omitempty"`
	Server string `json:"server_interfaces,omitempty"`
	Socket string `json:"server_unix_socket"`
	NoFrag int    `json:"no_ipfrag,omitempty"`
}

// Auditd is the same for every member.
type Auditd struct {
	IsAggregator int `json:"is_aggregator"`
}

// List is a daemon's device file.
type List[T Disk | Directory | KVS] struct {
	Devices []T `json:"devices"`
}

// KVSList is a List that also names the driver.
type KVSList struct {
	Backend string `json:"backend"`
	List[KVS]
}

// Device has the fields that all backends share.
type Device struct {
	Name        string `json:"name"`
	VerifyChid  int32  `json:"verify_chid"`
	Sync        int32  `json:"sync"`
	PLevel      int32  `json:"plevel_override,omitempty"`
	WALDisabled int    `json:"wal_disabled,omitempty"`
}

// Disk is a raw data disk. Its name and its journal are links under /dev/disk/by-id.
type Disk struct {
	Device
	Path              string `json:"device"`
	PageSize          int32  `json:"psize"`
	ReadAhead         int32  `json:"hdd_readahead,omitempty"`
	Journal           string `json:"journal,omitempty"`
	Metadata          string `json:"metadata,omitempty"`
	MetadataPageSize  int32  `json:"mdpsize,omitempty"`
	MetadataReserved  int32  `json:"mdcache_reserved,omitempty"`
	BCache            int    `json:"bcache,omitempty"`
	WriteAround       int    `json:"bcache_writearound"`
	PayloadURL        string `json:"payload_s3_bucket_url"`
	PayloadRegion     string `json:"payload_s3_region"`
	PayloadMinKB      int32  `json:"payload_s3_min_kb"`
	PayloadCapacity   int32  `json:"payload_s3_capacity"`
	PayloadKeyFile    string `json:"payload_s3_key_file"`
	PayloadSyncGetMax int32  `json:"payload_s3_sync_get_max,omitempty"`
	// Detached is set only by efscli.
	Detached int `json:"detached,omitempty"`
}

// Directory is a folder that stores chunks.
type Directory struct {
	Device
	Path            string `json:"path"`
	PageSize        int32  `json:"psize"`
	MaxSize         int64  `json:"maxsize,omitempty"`
	CheckMountpoint int    `json:"check_mountpoint"`
}

// KVS is a key-value disk.
type KVS struct {
	Device
	Path        string `json:"path"`
	Journal     string `json:"journal"`
	JournalSize int64  `json:"jenvsize,omitempty"`
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

// Settings returns the part of an entry that all members share.
// The targets restart when this part changes, but not when members join or leave.
func Settings(spec *edgefsv1.ClusterSpec, zoned bool) (e Entry) {
	interfaces, _ := spec.Network.Interfaces() // validated
	e.IPv4Autodetect = 1
	e.Ccow.Trlog.Interval = cmp.Or(spec.TrlogProcessingInterval, 10)
	tenant := &e.Ccow.Tenant
	tenant.FailureDomain = slices.Index(domains(), spec.Domain(zoned))
	awaited := min(spec.SysRepCount, maxSyncPut)
	tenant.ReplicationCount, tenant.SyncPut, tenant.SyncPutNamed = spec.SysRepCount, awaited, awaited
	tenant.CommitWait, tenant.ChunkSize = bit(spec.CommitNWait <= 0), spec.SysMaxChunkSize
	e.Ccow.Network = Network{Broker: interfaces.Broker, Socket: socket, NoFrag: bit(spec.NoIP4Frag)}
	e.Ccowd.Network = Network{Server: interfaces.Server, Socket: socket, NoFrag: bit(spec.NoIP4Frag)}
	keep := time.Duration(cmp.Or(spec.TrlogKeepDays, 3) * float64(24*time.Hour))
	e.Ccowd.Background.KeepHours, e.Ccowd.Background.BackrefTimeout = max(int64(keep.Hours()), 1), keep.Milliseconds()
	return e
}

// domains are in the order of EdgeFS's numbers.
func domains() []string {
	return []string{edgefsv1.DomainDevice, edgefsv1.DomainHost, edgefsv1.DomainZone}
}

// Replication returns the sysRepCount and failureDomain that the entry was built from.
func (e *Entry) Replication() (copies int32, domain string) {
	return e.Ccow.Tenant.ReplicationCount, domains()[min(max(e.Ccow.Tenant.FailureDomain, 0), len(domains())-1)]
}

// NewSetup builds nesetup.json for some of a record's members.
func NewSetup(spec *edgefsv1.ClusterSpec, namespace string, r *Record, members []*Member) Setup {
	shared := Settings(spec, r.Zoned())
	shared.Ccowd.Transport = []string{string(r.Backend)}
	if r.Backend == edgefsv1.BackendAuto {
		shared.Ccowd.Transport = []string{string(edgefsv1.BackendDirectories)}
	}
	for i := range members {
		shared.ClusterNodes = append(shared.ClusterNodes, fmt.Sprintf("%s-%d.%[1]s.%[3]s", TargetName, i, namespace))
	}
	setup := Setup{}
	for _, m := range members {
		e := shared
		e.NodeType, e.Ccowd.Zone = "target", m.Zone
		// The lists are never null.
		e.Rtlfs.Devices = append([]Directory{}, m.Directories...)
		e.Rtkvs = KVSList{m.KVSBackend, List[KVS]{append([]KVS{}, m.KVS...)}}
		daemons := make([]List[Disk], 1+r.Slaves)
		for i := range daemons {
			// efscli keeps the first daemon's device file if its list is empty, but always overwrites a slave's file.
			// A new slave without a list would keep its copy of the first daemon's file, and open the same disks.
			if daemons[i].Devices = append([]Disk{}, m.Old.Slaves[i]...); i < len(m.Daemons) {
				daemons[i].Devices = m.Daemons[i]
			}
		}
		e.Rtrd, e.RtrdSlaves = daemons[0], daemons[1:]
		switch {
		case m.Gateway:
			e.NodeType, e.RtrdSlaves = "gateway", e.RtrdSlaves[:0]
		case r.Backend == edgefsv1.BackendAuto:
			e.RtlfsAutodetect = AutoDir
		case m.LacksSlaveLists():
			e.RtrdSlaves = e.RtrdSlaves[:0]
		}
		setup[m.Node] = e
	}
	return setup
}

// LacksSlaveLists reports whether only the node knows which disks its daemons after the first have.
func (m *Member) LacksSlaveLists() bool { return m.Reopened && !m.Old.SlavesKnown }

// Recover rebuilds a lost record from nesetup.json. The fields that nesetup.json lacks come from r.
func (s Setup) Recover(r Record) *Record {
	var folders []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		e := s[name]
		m := &Member{
			Node: name, State: edgefsv1.NodeMember, Gateway: e.NodeType == "gateway", Zone: e.Ccowd.Zone,
			Directories: e.Rtlfs.Devices, KVS: e.Rtkvs.Devices, KVSBackend: e.Rtkvs.Backend,
		}
		var found Member
		for i, list := range append([]List[Disk]{e.Rtrd}, e.RtrdSlaves...) {
			switch {
			case len(list.Devices) == 0:
			case len(e.Rtrd.Devices) > 0:
				m.Daemons = append(m.Daemons, list.Devices)
			default:
				m.Old.addSlave(i, list.Devices)
				found.Daemons = append(found.Daemons, list.Devices)
			}
		}
		for _, d := range m.Directories {
			folders = append(folders, d.Path)
		}
		for _, d := range m.KVS {
			folders = append(folders, d.Journal)
		}
		if !m.Gateway && len(e.Ccowd.Transport) > 0 {
			r.Backend = edgefsv1.Backend(e.Ccowd.Transport[0])
		}
		if e.RtlfsAutodetect != "" {
			r.Backend = edgefsv1.BackendAuto
		}
		if m.Reopened = !m.Gateway && r.Backend != edgefsv1.BackendAuto && len(m.Devices()) == 0; m.Reopened {
			// The first daemon's disks are stored only on the node.
			m.Old.Data, m.Old.SlavesKnown = 1, len(e.RtrdSlaves) > 0
			m.Old.Disks, m.Old.Secrets = found.Disks(), Secrets([]*Member{&found})
		}
		r.Slaves, r.Members = max(r.Slaves, len(e.RtrdSlaves)), append(r.Members, m)
	}
	if slices.ContainsFunc(folders, func(dir string) bool { return !slices.Contains(r.Directories, dir) }) {
		r.Directories = slices.Compact(slices.Sorted(slices.Values(folders)))
	}
	return &r
}
