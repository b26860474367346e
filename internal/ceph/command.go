package ceph

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"sync"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/rookery-io/rookery/internal/audit"
)

// Command is a mon or mgr command. Each argument is a separate JSON value, so users' text is never parsed as syntax.
type Command struct {
	Prefix string `json:"prefix"`
	Format string `json:"format,omitempty"`

	Who   string  `json:"who,omitempty"`
	Name  string  `json:"name,omitempty"`
	Value *string `json:"value,omitempty"`
	Key   string  `json:"key,omitempty"`
	Var   string  `json:"var,omitempty"`
	Field string  `json:"field,omitempty"`
	Val   *string `json:"val,omitempty"`

	// osd is the receiver of a command that is sent to an OSD.
	osd string

	Entity string   `json:"entity,omitempty"`
	Caps   []string `json:"caps,omitempty"`
	IDs    []string `json:"ids,omitempty"`
	Module string   `json:"module,omitempty"`

	KeyType string `json:"key_type,omitempty"`
	// ID is the number of an OSD, or the name of an NVMe-oF gateway.
	ID      *intstr.IntOrString `json:"id,omitempty"`
	Weight  *Real               `json:"weight,omitempty"`
	Ratio   *Real               `json:"ratio,omitempty"`
	Release string              `json:"release,omitempty"`

	Root  string `json:"root,omitempty"`
	Type  string `json:"type,omitempty"`
	Class string `json:"class,omitempty"`

	Source      string `json:"srcname,omitempty"`
	Destination string `json:"dstname,omitempty"`

	PriorVersion *int `json:"prior_version,omitempty"`

	Pool          string `json:"pool,omitempty"`
	Pool2         string `json:"pool2,omitempty"`
	PoolStr       string `json:"poolstr,omitempty"`
	PoolType      string `json:"pool_type,omitempty"`
	Rule          string `json:"rule,omitempty"`
	Size          int64  `json:"size,omitempty"`
	PGNum         int64  `json:"pg_num,omitempty"`
	PGPNum        int64  `json:"pgp_num,omitempty"`
	AutoscaleMode string `json:"autoscale_mode,omitempty"`
	ECProfile     string `json:"erasure_code_profile,omitempty"`
	Profile       Words  `json:"profile,omitempty"`
	App           string `json:"app,omitempty"`
	Detail        string `json:"detail,omitempty"`

	PGNumMin int64 `json:"pg_num_min,omitempty"`

	// Ceph's commands have three names for a filesystem.
	FSName  string `json:"fs_name,omitempty"`
	VolName string `json:"vol_name,omitempty"`
	FS      string `json:"fs,omitempty"`

	Metadata   string `json:"metadata,omitempty"`
	Data       string `json:"data,omitempty"`
	GroupName  string `json:"group_name,omitempty"`
	PoolLayout string `json:"pool_layout,omitempty"`
	NewSize    string `json:"new_size,omitempty"`
	PinType    string `json:"pin_type,omitempty"`
	PinSetting string `json:"pin_setting,omitempty"`

	Path          string `json:"path,omitempty"`
	RemoteCluster string `json:"remote_cluster_spec,omitempty"`
	RemoteFS      string `json:"remote_fs_name,omitempty"`
	PeerUUID      string `json:"peer_uuid,omitempty"`
	LevelSpec     string `json:"level_spec,omitempty"`
	Interval      string `json:"interval,omitempty"`
	StartTime     string `json:"start_time,omitempty"`
	SnapSchedule  string `json:"snap_schedule,omitempty"`
	Repeat        string `json:"repeat,omitempty"`
	Start         string `json:"start,omitempty"`
	Retention     string `json:"retention_spec_or_period,omitempty"`

	UUID        string `json:"uuid,omitempty"`
	Code        string `json:"code,omitempty"`
	Username    string `json:"username,omitempty"`
	Role        string `json:"rolename,omitempty"`
	Sticky      bool   `json:"sticky,omitempty"`
	AnyPassword bool   `json:"force_password,omitempty"`

	Strategy   string `json:"strategy,omitempty"`
	Tiebreaker string `json:"tiebreaker_mon,omitempty"`
	NewRule    string `json:"new_crush_rule,omitempty"`
	ZoneType   string `json:"dividing_bucket,omitempty"`
	Group      string `json:"group,omitempty"`

	Force      bool `json:"force,omitempty"`
	Sure       bool `json:"yes_i_really_mean_it,omitempty"`
	DoublySure bool `json:"yes_i_really_really_mean_it,omitempty"`
}

// Real is a number that is always written with a decimal point. Without the point, Ceph refuses it as an integer.
type Real float64

// MarshalJSON writes more digits than Ceph keeps.
func (r Real) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, "%.16f", r), nil }

// Words is an argument that some commands take as a string, and others as a list of strings.
type Words []string

// MarshalJSON writes a single word as a string.
func (w Words) MarshalJSON() ([]byte, error) {
	if len(w) == 1 {
		return json.Marshal(w[0])
	}
	return json.Marshal([]string(w))
}

// UnmarshalJSON reads either form.
func (w *Words) UnmarshalJSON(raw []byte) error {
	var word string
	if json.Unmarshal(raw, &word) == nil {
		*w = Words{word}
		return nil
	}
	return json.Unmarshal(raw, (*[]string)(w))
}

func (c *Client) mon(ctx context.Context, cmd Command) ([]byte, error) {
	return c.send(ctx, cmd, func(request []byte) ([]byte, error) {
		reply, err := c.conn.MonCommand(request)
		if errors.Is(err, syscall.ETIMEDOUT) {
			c.markBroken()
			return nil, &NotConnectedError{}
		}
		return reply, err
	})
}

// ErrMgrSessionEvicted means that one of the mgr's own client sessions was evicted. The mgr does not replace the
// session as
// long as commands keep using it.
var ErrMgrSessionEvicted = errors.New("a client session of the mgr was evicted")

func (c *Client) mgr(ctx context.Context, cmd Command) ([]byte, error) {
	return c.send(ctx, cmd, func(request []byte) ([]byte, error) {
		reply, err := c.conn.MgrCommand(request)
		// From a mgr command, these errors are about the mgr's session and not about this connection.
		if errors.Is(err, syscall.ESHUTDOWN) || errors.Is(err, syscall.ENOTCONN) {
			return nil, ErrMgrSessionEvicted
		}
		return reply, err
	})
}

func (c *Client) send(ctx context.Context, cmd Command, via func([]byte) ([]byte, error)) ([]byte, error) {
	cmd.Format = cmp.Or(cmd.Format, "json")
	request, err := json.Marshal(cmd)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	reply, err := call(ctx, c, c.commandSlots, func() ([]byte, error) {
		reply, err := via(request)
		// Reporting here also covers a write that succeeds after its caller has stopped waiting.
		if err == nil && cmd.IsWrite() {
			audit.Report(ctx, cmd.describe(request))
		}
		return reply, err
	})
	if c.timed != nil {
		c.timed(cmd.Prefix, time.Since(began))
	}
	if err != nil {
		return nil, fmt.Errorf("ceph %s: %w", cmd.Prefix, err)
	}
	return reply, nil
}

// do sends a mon command and discards the reply.
func (c *Client) do(ctx context.Context, cmd Command) error {
	_, err := c.mon(ctx, cmd)
	return err
}

// tell sends a mgr command and discards the reply.
func (c *Client) tell(ctx context.Context, cmd Command) error {
	_, err := c.mgr(ctx, cmd)
	return err
}

// unless ignores the error that means that the work is already done.
func unless(done syscall.Errno, err error) error {
	if errors.Is(err, done) {
		return nil
	}
	return err
}

// ask sends a command and decodes its reply.
func ask[T any](ctx context.Context, send func(context.Context, Command) ([]byte, error), cmd Command) (T, error) {
	var answer T
	reply, err := send(ctx, cmd)
	if err != nil {
		return answer, err
	}
	if err := decodeReply(reply, &answer); err != nil {
		return answer, fmt.Errorf("ceph %s: cannot read the reply: %w", cmd.Prefix, err)
	}
	return answer, nil
}

// Concurrently calls do for all items concurrently, and returns the errors in the order of the items.
// The mons commit concurrent changes in one round. One after another, each change would take about a second.
func Concurrently[T any](items []T, do func(T) error) []error {
	errs := make([]error, len(items))
	var running sync.WaitGroup
	for i, item := range items {
		running.Go(func() { errs[i] = do(item) })
	}
	running.Wait()
	return errs
}

// stringOrNonFinite also matches whole strings, so that text inside a string is not mistaken for a number.
var stringOrNonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[:,\[]\s*-?(?i:inf(?:inity)?|nan)\b`)

// decodeReply decodes Ceph's JSON, and reads numbers that are not finite as null. Some releases write a bare inf or
// nan, as in a pool's read balance score, and the mgr's Python modules write Infinity or NaN. JSON forbids these.
func decodeReply(reply []byte, into any) error {
	err := json.Unmarshal(reply, into)
	if syntax := (*json.SyntaxError)(nil); !errors.As(err, &syntax) {
		return err
	}
	return json.Unmarshal(stringOrNonFinite.ReplaceAllFunc(reply, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return append([]byte{match[0]}, "null"...)
	}), into)
}
