package ceph

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"syscall"
	"time"

	"github.com/rookery-io/rookery/internal/audit"
)

// Command is a mon or mgr command. Each argument is a JSON value of its own, so users' text is never parsed as syntax.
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
	ID      *int   `json:"id,omitempty"`
	Weight  *Real  `json:"weight,omitempty"`
	Ratio   *Real  `json:"ratio,omitempty"`
	Release string `json:"release,omitempty"`

	Root  string `json:"root,omitempty"`
	Type  string `json:"type,omitempty"`
	Class string `json:"class,omitempty"`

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

	Force      bool `json:"force,omitempty"`
	Sure       bool `json:"yes_i_really_mean_it,omitempty"`
	DoublySure bool `json:"yes_i_really_really_mean_it,omitempty"`
}

// Real is a number that is always written with a decimal point, without which Ceph takes it for an integer and refuses it.
type Real float64

// MarshalJSON writes more digits than Ceph keeps.
func (r Real) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, "%.16f", r), nil }

// Words is an argument that is one string for some commands and a list of several for others.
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

// ErrMgrEvicted says that one of the mgr's own sessions was ended. It goes on using that for as long as it is asked to.
var ErrMgrEvicted = errors.New("the mgr has lost its session")

func (c *Client) mgr(ctx context.Context, cmd Command) ([]byte, error) {
	return c.send(ctx, cmd, func(request []byte) ([]byte, error) {
		reply, err := c.conn.MgrCommand(request)
		// Elsewhere these would be about this client.
		if errors.Is(err, syscall.ESHUTDOWN) || errors.Is(err, syscall.ENOTCONN) {
			return nil, ErrMgrEvicted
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

// do sends a mon command whose reply is of no interest.
func (c *Client) do(ctx context.Context, cmd Command) error {
	_, err := c.mon(ctx, cmd)
	return err
}

// tell sends a mgr command whose reply is of no interest.
func (c *Client) tell(ctx context.Context, cmd Command) error {
	_, err := c.mgr(ctx, cmd)
	return err
}

// unless drops an error that only says that the work was done already.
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

// Together runs a call for each item at once and returns their errors in the same order.
// The mons commit concurrent changes in one round, where each would otherwise take about a second.
func Together[T any](items []T, do func(T) error) []error {
	errs := make([]error, len(items))
	var running sync.WaitGroup
	for i, item := range items {
		running.Go(func() { errs[i] = do(item) })
	}
	running.Wait()
	return errs
}
