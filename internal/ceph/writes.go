package ceph

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
)

// reads lists the commands that change nothing. Any other command is a write, so a new one cannot go unreported.
var reads = []string{
	"auth get", "auth ls", "config dump", "config get", "config-key get", "dashboard ac-user-show", "device ls",
	"fs dump", "fs snap-schedule status",
	"fs snapshot mirror daemon status", "fs subvolume ls", "fs subvolumegroup info", "mds ok-to-stop", "mgr dump",
	"mgr stat", "mon dump", "mon ok-to-stop", "nvme-gw show",
	"osd crush dump", "osd df", "osd dump", "osd erasure-code-profile get",
	"osd getcrushmap", "osd ok-to-stop", "osd pool get", "osd pool ls", "osd safe-to-destroy", "osd stat",
	"pg ls-by-pool",
	"rbd mirror snapshot schedule list", "service dump", "sessions", "status", "versions",
}

// IsWrite reports whether the command may change the cluster.
func (c *Command) IsWrite() bool { return !slices.Contains(reads, c.Prefix) }

// publicArguments lists the arguments that a description shows, in order. A new argument is hidden until it is listed.
var publicArguments = strings.Fields(`who name key entity id ids module code username rolename uuid pool fs_name fs
	vol_name group_name path level_spec var field val value caps key_type weight ratio release root type class pool_type
	rule size pg_num pgp_num pg_num_min autoscale_mode erasure_code_profile profile app metadata data pool_layout
	new_size pin_type pin_setting remote_cluster_spec remote_fs_name peer_uuid interval start_time snap_schedule repeat
	start retention_spec_or_period strategy tiebreaker_mon new_crush_rule dividing_bucket group`)

// publicValues lists the commands whose val or value is shown. In other commands, these arguments may be secret.
var publicValues = []string{"fs set", "mon set", "osd pool set", "osd pool set-quota"}

// describe returns the audit record of a write. The request is the command in JSON.
func (c *Command) describe(request []byte) audit.Write {
	var arguments map[string]json.RawMessage
	_ = json.Unmarshal(request, &arguments) // cannot fail for a Command
	if !slices.Contains(publicValues, c.Prefix) {
		delete(arguments, "val")
		delete(arguments, "value")
	}
	words := []string{"ceph", c.Prefix}
	for _, name := range publicArguments {
		// JSON escapes line breaks, so the description stays on one line.
		if value := string(arguments[name]); strings.Contains(value, " ") {
			words = append(words, name+"="+value)
		} else if value != "" {
			words = append(words, name+"="+strings.Trim(value, `"`))
		}
	}
	moves := slices.Contains([]string{"osd crush reweight", "osd in", "osd out"}, c.Prefix) ||
		slices.Contains([]string{"size", "pg_num", "pgp_num", "crush_rule"}, c.Var)
	return audit.Write{Verb: c.Prefix, Subject: c.subject(), Description: strings.Join(words, " "), MovesData: moves}
}

func (c *Command) subject() string {
	switch fs := cmp.Or(c.FSName, c.VolName, c.FS); {
	case c.Group != "":
		return "gateway " + c.ID.String()
	case c.GroupName != "":
		return "subvolume group " + fs + "/" + c.GroupName
	case fs != "":
		return "filesystem " + fs
	case c.Pool != "" || c.LevelSpec != "":
		return "pool " + cmp.Or(c.Pool, strings.TrimSuffix(c.LevelSpec, "/"))
	case c.Key != "":
		return "config-key " + c.Key
	case c.ID != nil:
		return "osd." + c.ID.String()
	case len(c.IDs) > 0:
		return "osd." + strings.TrimPrefix(c.IDs[0], "osd.")
	default:
		named := strings.TrimSpace(c.Who + " " + c.Name)
		return cmp.Or(named, c.osd, c.Entity, c.Module, c.Username, c.Code, c.UUID, "the cluster")
	}
}

// rbdWrites passes each write to an RBD through a function. It embeds only the reads, so a new method of RBDWriter
// does not compile until it is described here.
type rbdWrites struct {
	RBDReader
	writer  RBDWriter
	through rbdFilter
}

// rbdFilter is given each write, and may skip it. The arguments are for the description, and must not be secret.
type rbdFilter func(write func() error, verb string, arguments ...string) error

// reportRBD performs each write and reports it.
func reportRBD(ctx context.Context, pool string) rbdFilter {
	return func(write func() error, verb string, arguments ...string) error {
		err := write()
		if err == nil {
			description := verb + " " + pool
			for _, argument := range arguments {
				description += fmt.Sprintf(" %q", argument)
			}
			audit.Report(ctx, audit.Write{Verb: verb, Subject: "pool " + pool, Description: description})
		}
		return err
	}
}

func (r rbdWrites) CreateNamespace(name string) error {
	return r.through(func() error { return r.writer.CreateNamespace(name) }, "rbd namespace create", name)
}

func (r rbdWrites) RemoveNamespace(name string) error {
	return r.through(func() error { return r.writer.RemoveNamespace(name) }, "rbd namespace remove", name)
}

func (r rbdWrites) SetMirrorMode(mode string) error {
	return r.through(func() error { return r.writer.SetMirrorMode(mode) }, "rbd mirror mode set", mode)
}

func (r rbdWrites) SetRemoteNamespace(name string) error {
	return r.through(func() error { return r.writer.SetRemoteNamespace(name) }, "rbd mirror remote namespace set", name)
}

func (r rbdWrites) AddPeer(site, client string) (uuid string, err error) {
	add := func() error { uuid, err = r.writer.AddPeer(site, client); return err }
	err = r.through(add, "rbd mirror peer add", site, client)
	return uuid, err
}

func (r rbdWrites) SetPeerAccess(uuid string, a PeerAccess) error {
	return r.through(func() error { return r.writer.SetPeerAccess(uuid, a) }, "rbd mirror peer set", uuid, a.Client)
}

func (r rbdWrites) RemovePeer(uuid string) error {
	return r.through(func() error { return r.writer.RemovePeer(uuid) }, "rbd mirror peer remove", uuid)
}

// DryRun returns a connection that performs reads and skips writes. A skipped write succeeds, so a Client describes it
// to the hook of package audit like any other write.
func DryRun(conn Conn) Conn { return dryRun{conn} }

// dryRun does not embed Conn, so a new method does not compile until it is handled here as a read or a write.
type dryRun struct{ conn Conn }

func (d dryRun) MonCommand(request []byte) ([]byte, error) {
	return sendIfRead(request, d.conn.MonCommand)
}
func (d dryRun) MgrCommand(request []byte) ([]byte, error) {
	return sendIfRead(request, d.conn.MgrCommand)
}

func (d dryRun) MonCommandTo(mon string, request []byte) ([]byte, error) {
	return sendIfRead(request, func(request []byte) ([]byte, error) { return d.conn.MonCommandTo(mon, request) })
}

func (dryRun) MonCommandWithInput(_, _ []byte) ([]byte, error) { return nil, nil }
func (dryRun) MgrCommandWithInput(_, _ []byte) ([]byte, error) { return nil, nil }
func (dryRun) OSDCommand(int, []byte, []byte) ([]byte, error)  { return nil, nil }
func (dryRun) InitRBD(string) error                            { return nil }
func (d dryRun) Close()                                        { d.conn.Close() }

func (d dryRun) Objects(pool string, visit func(namespace, name string) bool) error {
	return d.conn.Objects(pool, visit)
}

func (d dryRun) OpenRBD(pool, namespace string) (RBD, error) {
	rbd, err := d.conn.OpenRBD(pool, namespace)
	return rbdWrites{RBDReader: rbd, through: func(func() error, string, ...string) error { return nil }}, err
}

func sendIfRead(request []byte, send func([]byte) ([]byte, error)) ([]byte, error) {
	var cmd Command
	if err := json.Unmarshal(request, &cmd); err != nil {
		return nil, err
	}
	if !cmd.IsWrite() {
		return send(request)
	}
	// Only the auth commands have a reply that a Client reads. They get a key that Ceph does not know.
	key := NewKey(cephv1.KeyTypeAES256K)
	user := User{Entity: cmd.Entity, Key: key}
	if cmd.Prefix == "auth get-or-create-pending" {
		user.PendingKey = key
	}
	return json.Marshal([]User{user})
}
