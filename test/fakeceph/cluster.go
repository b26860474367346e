// Package fakeceph is a stateful fake of a Ceph cluster, at the level of mon commands.
// The contract suite checks that it behaves like real Ceph.
package fakeceph

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

// Cluster is one fake cluster. Tests change it through its methods and through a ceph.Client.
type Cluster struct {
	mu   sync.Mutex
	fsid string

	// mons maps each member of the mon map to whether it is running.
	mons       map[string]bool
	formerMons []string
	// locations has the CRUSH location of each mon that has one.
	locations map[string]string
	gateways  map[ceph.GatewayGroup][]ceph.NVMeGateway
	sessions  map[string][]ceph.Session
	monMap    ceph.MonMap
	mgrs      []string
	modules   []string
	osdMap    ceph.OSDMap
	devices   []ceph.Device
	crush     ceph.CrushMap
	versions  map[string]ceph.Version

	// The hashes are those of the maps when the epoch and the CRUSH version were last raised.
	epoch                int
	epochHash, crushHash string

	users map[string]ceph.User
	// storedKeys are the keys on the OSDs' disks.
	storedKeys map[string]string
	osdKeys    osdKeyFaults
	config     map[ceph.Option]string
	store      map[string]string
	pools      []*pool
	lastPool   int64
	codes      map[string]ceph.ErasureCode

	filesystems []*filesystem
	// running lists the running daemons of child resources, by type.
	running map[string][]string

	failureDomain string
	unsafe        string
	unsafeIDs     []string
	recovering    bool
	mgrBehind     bool
	used          float64
	healthError   string
	mutes         []ceph.Mute

	hung   chan struct{}
	writes []string
	harms  []string
	open   int
}

type (
	reads  = map[string]func(ceph.Command) ([]byte, error)
	writes = map[string]func(ceph.Command) error
)

// New returns a cluster whose mons are all down.
func New(fsid, adminKey string, version ceph.Version, mons ...string) *Cluster {
	c := &Cluster{
		fsid: fsid, mons: map[string]bool{}, modules: []string{"iostat"},
		running: map[string][]string{}, versions: map[string]ceph.Version{},
		monMap: ceph.MonMap{Release: version.Major, ReleaseName: releaseName(version.Major)},
		osdMap: ceph.OSDMap{
			Release: releaseName(version.Major), FullRatio: 0.95, BackfillFullRatio: 0.9, NearFullRatio: 0.85,
		},
		users: map[string]ceph.User{admin: {Entity: admin, Key: adminKey}}, storedKeys: map[string]string{},
		config: map[ceph.Option]string{}, store: map[string]string{}, codes: map[string]ceph.ErasureCode{},
		sessions: map[string][]ceph.Session{}, locations: map[string]string{},
		gateways: map[ceph.GatewayGroup][]ceph.NVMeGateway{},
	}
	if only := (ceph.Cipher{Name: version.KeyType()}); only.Name != "aes" {
		c.monMap.AllowedCiphers, c.monMap.PreferredCipher, c.monMap.ServiceCipher = []ceph.Cipher{only}, only, only
	}
	for _, id := range mons {
		c.mons[id] = false
	}
	for _, name := range strings.Fields("osd host chassis rack row pdu pod room datacenter zone region root") {
		c.crush.Types = append(c.crush.Types, ceph.Named{Name: name})
	}
	c.bucket("default", "root")
	_ = c.addRule("replicated_rule", ceph.PoolReplicated, ceph.Placement{Root: "default", FailureDomain: "host"})
	return c
}

const admin = "client.admin"

var realWithoutPoint = regexp.MustCompile(`"(weight|ratio)":\d+[,}]`)

// Dial connects as client.admin, if the mons have a quorum. If beforeWrite returns an error, the write fails.
func (c *Cluster) Dial(key string, beforeWrite func(request string) error) (ceph.Conn, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.hasQuorum() {
		return nil, &ceph.Error{Errno: syscall.ETIMEDOUT}
	}
	if !c.authenticate(admin, kube.Hash(key)) {
		return nil, &ceph.Error{Errno: syscall.EACCES}
	}
	c.open++
	if beforeWrite == nil {
		beforeWrite = func(string) error { return nil }
	}
	return &conn{c, beforeWrite}, nil
}

// Violations lists the events that a correct operator never causes, such as a lost quorum.
func (c *Cluster) Violations() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.harms)
}

// Hang blocks every command until release is called.
func (c *Cluster) Hang() (release func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	hung := make(chan struct{})
	c.hung = hung
	return sync.OnceFunc(func() { close(hung) })
}

// Writes lists the prefix of every write so far, whether or not it succeeded.
func (c *Cluster) Writes() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.writes)
}

// Connections counts the open connections.
func (c *Cluster) Connections() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.open
}

type conn struct {
	*Cluster
	beforeWrite func(request string) error
}

func (c *conn) MgrCommand(request []byte) ([]byte, error) { return c.MonCommand(request) }

// MgrCommandWithInput stores a dashboard user's password.
func (c *conn) MgrCommandWithInput(request, input []byte) ([]byte, error) {
	var cmd ceph.Command
	err := json.Unmarshal(request, &cmd)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.writes, c.store["password of "+cmd.Username] = append(c.writes, cmd.Prefix), string(input)
	return nil, err
}

func (c *conn) MonCommand(request []byte) ([]byte, error) {
	var cmd ceph.Command
	if err := json.Unmarshal(request, &cmd); err != nil {
		return nil, err
	}
	if realWithoutPoint.Match(request) {
		return nil, fail(syscall.EINVAL, "bad or missing field")
	}
	c.mu.Lock()
	hung := c.hung
	c.mu.Unlock()
	if hung != nil {
		<-hung
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.hasQuorum() {
		return nil, &ceph.Error{Errno: syscall.ETIMEDOUT}
	}
	for _, group := range []reads{
		c.daemonReads(), c.monReads(), c.osdReads(), c.authReads(), c.settingReads(), c.poolReads(), c.fsReads(),
		c.rbdReads(), c.deviceReads(), c.gatewayReads(),
	} {
		if read, ok := group[cmd.Prefix]; ok && !cmd.IsWrite() {
			return read(cmd)
		}
	}
	if err := c.beforeWrite(string(request)); err != nil {
		return nil, err
	}
	c.writes = append(c.writes, cmd.Prefix)
	for _, group := range []writes{
		c.mgrWrites(), c.monWrites(), c.osdWrites(), c.authWrites(), c.settingWrites(), c.crushWrites(), c.poolWrites(),
		c.fsWrites(), c.rbdWrites(), c.stretchWrites(), c.gatewayWrites(),
	} {
		if write, ok := group[cmd.Prefix]; ok && cmd.IsWrite() {
			if err := write(cmd); err == nil && cmd.Prefix == "osd new" {
				return fmt.Appendf(nil, `{"osdid":%d}`, c.newOSD(cmd.UUID)), nil
			} else if err != nil || c.users[cmd.Entity].Key == "" {
				return nil, err
			}
			return c.authReads()["auth get"](cmd)
		}
	}
	return nil, fail(syscall.EINVAL, "command not known, or wrongly marked as a read or a write")
}

func (c *conn) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.open--
}

func fail(errno syscall.Errno, format string, args ...any) error {
	return &ceph.Error{Errno: errno, Text: fmt.Sprintf(format, args...)}
}
