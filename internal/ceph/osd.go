package ceph

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"syscall"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// OSDMap is the reply to `ceph osd dump`.
type OSDMap struct {
	OSDs  []OSD        `json:"osds"`
	Pools []MappedPool `json:"pools"`
	// Release is the name of the oldest release whose OSDs may join.
	Release           string  `json:"require_osd_release"`
	FullRatio         float64 `json:"full_ratio"`
	BackfillFullRatio float64 `json:"backfillfull_ratio"`
	NearFullRatio     float64 `json:"nearfull_ratio"`
	CrushVersion      int     `json:"crush_version"`
	// OldestClient is the name of the oldest release whose clients may connect.
	OldestClient string       `json:"require_min_compat_client"`
	Stretch      StretchState `json:"stretch_mode"`
}

// PoolName returns the name of the pool with this id, or "" if there is none.
func (m *OSDMap) PoolName(id int64) string {
	return cmp.Or(first(m.Pools, func(p MappedPool) bool { return p.ID == id }), &MappedPool{}).Name
}

// MappedPool is a pool's entry in the OSD map.
type MappedPool struct {
	ID   int64  `json:"pool"`
	Name string `json:"pool_name"`
	Size int    `json:"size"`
	Rule int    `json:"crush_rule"`
	// Zones is the number of zones that must each have a replica for a stretched pool to work, and 0 for other pools.
	Zones int `json:"peering_crush_bucket_count"`
}

// OSD is one entry of the OSD map.
type OSD struct {
	ID   int    `json:"osd"`
	UUID string `json:"uuid"`
	Up   int    `json:"up"`
	In   int    `json:"in"`
	// UpFrom is 0 for an OSD that has never run.
	UpFrom int64     `json:"up_from"`
	State  []string  `json:"state"`
	Public Addresses `json:"public_addrs"`

	PrimaryAffinity float64 `json:"primary_affinity"`
}

// Name returns the OSD's name, such as osd.3.
func (o *OSD) Name() string { return "osd." + strconv.Itoa(o.ID) }

// NoOut reports whether the OSD itself has the noout flag.
func (o *OSD) NoOut() bool { return slices.Contains(o.State, "noout") }

// OSDMap reads the OSDs that the cluster knows. Callers share the map until its epoch changes, and must not change it.
func (c *Client) OSDMap(ctx context.Context) (*OSDMap, error) {
	m, err := ofOSDEpoch(ctx, c, &c.osdMap, Command{Prefix: "osd dump"})
	return cmp.Or(m, &OSDMap{}), err
}

// WhyNotStopOSDs returns the reason why these OSDs are not ok to stop, or "" if they are. It needs an active mgr.
func (c *Client) WhyNotStopOSDs(ctx context.Context, ids ...string) (string, error) {
	return objection(c.mgr(ctx, Command{Prefix: "osd ok-to-stop", IDs: ids}))
}

// FlushPGStats makes OSDs report their placement groups to the mgr now, and not up to five seconds later. It asks one
// OSD at a time, and does nothing while an earlier call is running, so OSDs that do not answer occupy a single thread.
func (c *Client) FlushPGStats(ctx context.Context, ids ...int) error {
	if !c.flushing.TryLock() {
		return nil
	}
	defer c.flushing.Unlock()
	_, err := call(ctx, c, c.osdSlots, func() (reply []byte, err error) {
		for i := 0; i < len(ids) && err == nil; i++ {
			reply, err = c.conn.OSDCommand(ids[i], []byte(`{"prefix":"flush_pg_stats"}`), nil)
		}
		return reply, err
	})
	return err
}

// WhyNotDestroyOSD returns the reason why an OSD is not safe to destroy, or "" if it is. It needs an active mgr.
func (c *Client) WhyNotDestroyOSD(ctx context.Context, id int) (string, error) {
	// With JSON output, this command succeeds even if the OSD is not safe to destroy, and gives no reason.
	cmd := Command{Prefix: "osd safe-to-destroy", IDs: []string{strconv.Itoa(id)}, Format: "plain"}
	return objection(c.mgr(ctx, cmd))
}

func objection(_ []byte, err error) (string, error) {
	var e *Error
	if errors.As(err, &e) && (e.Errno == syscall.EBUSY || e.Errno == syscall.EAGAIN) {
		return e.Error(), nil
	}
	return "", err
}

// OSDSpace is one OSD's size and used space, in KiB. Both are 0 while the OSD is down.
type OSDSpace struct {
	ID   int   `json:"id"`
	Size int64 `json:"kb"`
	Used int64 `json:"kb_used"`
}

// OSDSpace reads how full each OSD is. It needs an active mgr.
func (c *Client) OSDSpace(ctx context.Context) ([]OSDSpace, error) {
	df, err := ask[struct {
		Nodes []OSDSpace `json:"nodes"`
	}](ctx, c.mgr, Command{Prefix: "osd df"})
	return df.Nodes, err
}

// Reweight sets an OSD's CRUSH weight. A weight of WeightUnit is shown by Ceph as 1.
func (c *Client) Reweight(ctx context.Context, o *OSD, weight int64) error {
	return c.do(ctx, Command{Prefix: "osd crush reweight", Name: o.Name(), Weight: new(Real(weight) / WeightUnit)})
}

// SetIn marks an OSD in or out.
func (c *Client) SetIn(ctx context.Context, o *OSD, in bool) error {
	prefix := "osd out"
	if in {
		prefix = "osd in"
	}
	return c.do(ctx, Command{Prefix: prefix, IDs: []string{o.Name()}})
}

// MarkDown marks an OSD down, so that its placement groups choose other primaries. An OSD that still runs marks itself
// up again.
func (c *Client) MarkDown(ctx context.Context, o *OSD) error {
	return c.do(ctx, Command{Prefix: "osd down", IDs: []string{o.Name()}})
}

// SetNoOut sets or clears one OSD's noout flag, which stops Ceph from marking the OSD out while it is down.
func (c *Client) SetNoOut(ctx context.Context, o *OSD, on bool) error {
	prefix := "osd rm-noout"
	if on {
		prefix = "osd add-noout"
	}
	return c.do(ctx, Command{Prefix: prefix, IDs: []string{o.Name()}})
}

// PurgeOSD removes an OSD and its key, if the OSD is down and safe to destroy. Otherwise it returns Ceph's reason. It
// needs an active mgr.
func (c *Client) PurgeOSD(ctx context.Context, id int) (string, error) {
	return objection(c.mgr(ctx, Command{Prefix: "osd purge", ID: new(intstr.FromInt(id)), Format: "plain"}))
}

// Ratio names one of the OSD map's full ratios.
type Ratio string

// The full ratios.
const (
	Full         Ratio = "full"
	BackfillFull Ratio = "backfillfull"
	NearFull     Ratio = "nearfull"
)

// SetRatio sets one full ratio.
func (c *Client) SetRatio(ctx context.Context, which Ratio, value float64) error {
	return c.do(ctx, Command{Prefix: "osd set-" + string(which) + "-ratio", Ratio: new(Real(value))})
}

// RequireOSDRelease stops OSDs of older releases from joining. This cannot be undone.
func (c *Client) RequireOSDRelease(ctx context.Context, name string) error {
	return c.do(ctx, Command{Prefix: "osd require-osd-release", Release: name})
}

// RegisterOSD registers a UUID as an OSD, unless it is already registered, and returns the OSD's id.
func (c *Client) RegisterOSD(ctx context.Context, uuid string) (int, error) {
	created, err := ask[struct {
		ID *int `json:"osdid"`
	}](ctx, c.mon, Command{Prefix: "osd new", UUID: uuid})
	if err != nil || created.ID == nil {
		return 0, cmp.Or(err, errors.New("ceph osd new: the reply has no id"))
	}
	return *created.ID, nil
}

// SetDeviceClass sets an OSD's device class. Ceph refuses if the OSD already has another class.
func (c *Client) SetDeviceClass(ctx context.Context, o *OSD, class string) error {
	return c.do(ctx, Command{Prefix: "osd crush set-device-class", Class: class, IDs: []string{strconv.Itoa(o.ID)}})
}

// RemoveDeviceClass takes an OSD out of its device class, if it has one.
func (c *Client) RemoveDeviceClass(ctx context.Context, o *OSD) error {
	return c.do(ctx, Command{Prefix: "osd crush rm-device-class", IDs: []string{strconv.Itoa(o.ID)}})
}

// SetPrimaryAffinity sets how likely an OSD is to be chosen as the primary of its PGs, from 0 to 1.
func (c *Client) SetPrimaryAffinity(ctx context.Context, o *OSD, affinity float64) error {
	return c.do(ctx, Command{Prefix: "osd primary-affinity", ID: new(intstr.FromInt(o.ID)), Weight: new(Real(affinity))})
}
