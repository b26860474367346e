package preview

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

// errSkipped answers what a preview does not do. It is no finding.
var errSkipped = errors.New("a plan leaves this out")

// readOnly passes on the commands that are known to change nothing, and only notes the others.
type readOnly struct {
	conn ceph.Conn
	out  *kube.Preview
}

func reads() []string {
	return []string{
		"auth get", "auth ls", "config dump", "config-key get", "fs dump", "mgr dump", "mgr stat", "mon dump", "osd crush dump", "osd df", "osd dump",
		"osd erasure-code-profile get", "osd pool get", "osd pool ls", "osd safe-to-destroy", "mds ok-to-stop", "pg ls-by-pool", "service dump", "status", "versions",
	}
}

func (r readOnly) MonCommand(request []byte) ([]byte, error) {
	return r.send(request, r.conn.MonCommand)
}
func (r readOnly) MgrCommand(request []byte) ([]byte, error) {
	return r.send(request, r.conn.MgrCommand)
}

func (r readOnly) send(request []byte, via func([]byte) ([]byte, error)) ([]byte, error) {
	var cmd ceph.Command
	if err := json.Unmarshal(request, &cmd); err != nil {
		return nil, err
	}
	switch {
	case slices.Contains(reads(), cmd.Prefix):
		return via(request)
	case cmd.Prefix == "auth get-or-create":
		return json.Marshal([]ceph.User{{Entity: cmd.Entity, Key: ceph.NewKey(cephv1.KeyTypeAES256K)}})
	case cmd.Prefix == "osd pool create":
		r.out.Add(kube.Changes, "it is created", "pool "+cmd.Pool)
	case cmd.Prefix == "osd pool set" && slices.Contains([]string{"size", "pg_num", "pgp_num", "crush_rule"}, cmd.Var):
		r.out.Add(kube.Moves, "its "+cmd.Var+" becomes "+*cmd.Val, "pool "+cmd.Pool)
	case cmd.Prefix == "osd pool set", cmd.Prefix == "osd pool set-quota":
		r.out.Add(kube.Changes, "its "+cmd.Var+cmd.Field+" becomes "+*cmd.Val, "pool "+cmd.Pool)
	case cmd.Prefix == "osd crush reweight" && *cmd.Weight > 0:
		r.out.Add(kube.Moves, "its weight changes", cmd.Name)
	case cmd.Prefix == "config set", cmd.Prefix == "config rm":
		// The value may be a Secret's.
		r.out.Add(kube.Changes, "ceph "+cmd.Prefix, cmd.Who+" "+cmd.Name)
	case strings.HasPrefix(cmd.Prefix, "mgr module "), cmd.Prefix == "fs set", cmd.Prefix == "auth rotate":
		r.out.Add(kube.Changes, strings.TrimSpace("ceph "+cmd.Prefix+" "+cmd.Var), cmd.Module+cmd.FSName+cmd.Entity)
	case strings.Contains(cmd.Prefix, "mirror"), strings.Contains(cmd.Prefix, "snap-schedule"), strings.Contains(cmd.Prefix, "pending"):
		return nil, errSkipped
	}
	return nil, nil
}

func (readOnly) MgrCommandWithInput(_, _ []byte) ([]byte, error) { return nil, errSkipped }
func (readOnly) MonCommandTo(string, []byte) ([]byte, error)     { return nil, errSkipped }
func (readOnly) OSDCommand(int, []byte, []byte) ([]byte, error)  { return nil, errSkipped }
func (readOnly) InitRBD(string) error                            { return errSkipped }
func (readOnly) OpenRBD(_, _ string) (ceph.RBD, error)           { return nil, errSkipped }
func (readOnly) Objects(string, func(_, _ string) bool) error    { return errSkipped }
func (r readOnly) Close()                                        { r.conn.Close() }
