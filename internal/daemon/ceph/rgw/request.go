package rgw

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
)

// ExitNotEmpty is the exit code of a Job that finds data in a zone to be removed. Nothing is removed then.
const ExitNotEmpty = 66

// EnvRealm is the environment variable with the Request.
const EnvRealm = "ROOKERY_REQUEST"

// Request is the input of realm.py and zone.py.
type Request struct {
	Name             string      `json:"name"`
	Operator         string      `json:"operator"`
	Default          bool        `json:"defaultRealm"`
	SharedPool       string      `json:"sharedPool"`
	DefaultPlacement string      `json:"defaultPlacement"`
	Placements       []Placement `json:"placements"`
	// Multisite is nil for a store with a zone of its own.
	Multisite *Multisite `json:"multisite,omitempty"`
}

// Multisite is the part of a Request that only a CephObjectZone has.
type Multisite struct {
	Realm        string   `json:"realm"`
	ZoneGroup    string   `json:"zoneGroup"`
	PullEndpoint string   `json:"pullEndpoint"`
	Endpoints    []string `json:"endpoints"`
	Promote      bool     `json:"promote"`
	MasterIsLost bool     `json:"masterIsLost"`
}

// Placement says where buckets go. Each location is POOL or POOL:NAMESPACE.
type Placement struct {
	Name    string            `json:"name"`
	Index   string            `json:"index"`
	Extra   string            `json:"extra"`
	Classes map[string]string `json:"classes"`
}

func newRequest(spec cephv1.ZonePools) Request {
	const standard = "STANDARD"
	shared := spec.Shared
	in := func(pool string, parts ...string) string {
		return pool + ":" + spec.Zone + "." + strings.Join(parts, ".")
	}
	request := Request{
		Name: spec.Zone, Operator: cephv1.OperatorUser,
		SharedPool: sharedPool(spec), DefaultPlacement: cephv1.DefaultPlacement,
	}

	base := Placement{
		Name: cephv1.DefaultPlacement, Index: ownPool(spec, "buckets.index"), Extra: ownPool(spec, "buckets.non-ec"),
		Classes: map[string]string{standard: ownPool(spec, "buckets.data")},
	}
	if request.SharedPool != "" {
		base.Index, base.Extra = in(request.SharedPool, "buckets.index"), in(request.SharedPool, "buckets.non-ec")
		base.Classes[standard] = in(cmp.Or(shared.DataPoolName, defaultPlacement(spec).DataPoolName), "buckets.data")
	}
	for _, p := range shared.PoolPlacements {
		placement := Placement{
			Name: p.Name, Index: in(p.MetadataPoolName, p.Name, "index"),
			Extra:   in(cmp.Or(p.DataNonECPoolName, p.MetadataPoolName), p.Name, "data.non-ec"),
			Classes: map[string]string{standard: in(p.DataPoolName, p.Name, "data")},
		}
		for _, class := range p.StorageClasses {
			placement.Classes[class.Name] = in(class.DataPoolName, class.Name)
		}
		if p.Default {
			request.DefaultPlacement = p.Name
		}
		request.Placements = append(request.Placements, placement)
	}
	// Every zone has the default placement, and a client may name it, so its pools must be managed too.
	if !slices.ContainsFunc(request.Placements, func(p Placement) bool { return p.Name == base.Name }) {
		request.Placements = append(request.Placements, base)
	}
	return request
}

// jobPod builds the pod of a Job that runs a script with a request.
func (z *zonePools) jobPod(request Request, script, verb string) *workload.Pod {
	text, _ := json.Marshal(request) //nolint:errchkjson // plain strings
	pod := z.JobPod(z.Names[0], script, verb)
	pod.Env(EnvRealm, string(text))
	return pod
}
