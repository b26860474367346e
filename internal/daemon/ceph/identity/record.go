package identity

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// EndpointsConfigMap contains the mons' addresses and nodes.
const EndpointsConfigMap = "rook-ceph-mon-endpoints"

// The ports of Ceph's two wire protocols.
const (
	PortV1 = 6789
	PortV2 = 3300
)

// Mon is a member of the quorum. Its address is written into every mon's store.
type Mon struct {
	ID string     `json:"id"`
	IP netip.Addr `json:"ip"`
	// Node is empty for a mon that can move with its PVC.
	Node   MonNode `json:"node"`
	V2Only bool    `json:"v2Only,omitempty"`
	// OnPVC is true if the mon's store is on a PVC.
	OnPVC bool `json:"onClaim,omitempty"`
}

// OnHost reports whether the mon has its node's address, and not a Service's.
func (m Mon) OnHost() bool {
	address, err := netip.ParseAddr(m.Node.Address)
	return err == nil && address == m.IP
}

// Endpoint is the single address that clients are given.
func (m Mon) Endpoint() string {
	if m.V2Only {
		return netip.AddrPortFrom(m.IP, PortV2).String()
	}
	return netip.AddrPortFrom(m.IP, PortV1).String()
}

// MonNode is a mon's node, in the form that the ConfigMap stores.
type MonNode struct {
	Name     string `json:"Name"`
	Hostname string `json:"Hostname"`
	Address  string `json:"Address"`
}

// Address is the mon's address in Ceph's syntax.
func (m Mon) Address() string {
	if m.V2Only {
		return "[v2:" + m.Endpoint() + "]"
	}
	return fmt.Sprintf("[v2:%s,v1:%s]", netip.AddrPortFrom(m.IP, PortV2), netip.AddrPortFrom(m.IP, PortV1))
}

// Mons are all members, in the order of their ids.
type Mons []Mon

// Host is the value of Ceph's mon_host option.
func (mons Mons) Host() string { return mons.Join(",", Mon.Address) }

// Find returns the mon with an id, or nil.
func (mons Mons) Find(id string) *Mon {
	if i := slices.IndexFunc(mons, func(m Mon) bool { return m.ID == id }); i >= 0 {
		return &mons[i]
	}
	return nil
}

// Join renders each mon and joins the results.
func (mons Mons) Join(separator string, render func(Mon) string) string {
	parts := make([]string, len(mons))
	for i, m := range mons {
		parts[i] = render(m)
	}
	return strings.Join(parts, separator)
}

// IDs joins the mons' ids.
func (mons Mons) IDs(separator string) string {
	return mons.Join(separator, func(m Mon) string { return m.ID })
}

type mapping struct {
	// A mon that is not pinned to a node has null.
	Node map[string]*MonNode `json:"node"`
}

var monID = regexp.MustCompile(`^[a-z]{1,4}$`)

// ParseMons reads the ConfigMap's data.
func ParseMons(data map[string]string) (Mons, error) {
	const invalid = "ConfigMap " + EndpointsConfigMap + " has no valid %q entry; restore it from a backup"
	var nodes mapping
	if json.Unmarshal([]byte(data["mapping"]), &nodes) != nil {
		return nil, damaged(invalid, "mapping")
	}
	mons, ok := ParseEndpoints(data["data"])
	if !ok || slices.ContainsFunc(mons, func(m Mon) bool { return !monID.MatchString(m.ID) }) {
		return nil, damaged(invalid, "data")
	}
	for i := range mons {
		switch node, listed := nodes.Node[mons[i].ID]; {
		case listed && node == nil:
			mons[i].OnPVC = true
		case listed && node.Hostname != "":
			mons[i].Node = *node
		default:
			return nil, damaged(invalid, "mapping")
		}
	}
	slices.SortFunc(mons, func(a, b Mon) int { return scope.LetterIndex(a.ID) - scope.LetterIndex(b.ID) })
	return mons, nil
}

// ParseEndpoints reads a comma-separated list of ID=ADDRESS:PORT.
func ParseEndpoints(list string) (mons Mons, ok bool) {
	for entry := range strings.SplitSeq(list, ",") {
		id, endpoint, _ := strings.Cut(strings.TrimSpace(entry), "=")
		address, err := netip.ParseAddrPort(endpoint)
		knownPort := address.Port() == PortV1 || address.Port() == PortV2
		if err != nil || address.Addr().Zone() != "" || !knownPort || mons.Find(id) != nil {
			return nil, false
		}
		mons = append(mons, Mon{ID: id, IP: address.Addr(), V2Only: address.Port() == PortV2})
	}
	return mons, true
}

// Endpoints is the inverse of ParseEndpoints.
func (mons Mons) Endpoints() string {
	return mons.Join(",", func(m Mon) string { return m.ID + "=" + m.Endpoint() })
}

// keyProgress stores Progress. The ConfigMap's other keys have Rook's format.
const keyProgress = "rookery-progress"

// Record is the content of the EndpointsConfigMap.
type Record struct {
	// Mons are the members, whose addresses clients are given.
	Mons Mons
	// MaxID is the index of the last id that was given out. No id is used twice.
	MaxID int
	Progress

	object *corev1.ConfigMap
}

// Progress stores changes to the mons that are in progress, so that they survive a restart of the operator.
type Progress struct {
	// Joining is a new mon that is not a member yet.
	Joining *Mon `json:"joining,omitempty"`
	// OutSince says when each mon was first seen out of the quorum.
	OutSince map[string]time.Time `json:"outSince,omitempty"`
	// Restoring is the restore annotation value that is being carried out. Restored lists the values already used.
	Restoring string   `json:"restoring,omitempty"`
	Restored  []string `json:"restored,omitempty"`
	// RestoreStep is the current step of that restore. Format version 1 records no step.
	RestoreStep RestoreStep `json:"restoreStep,omitempty"`
	// OnPVCs lists the members whose stores are on PVCs.
	OnPVCs []string `json:"onClaims,omitempty"`
	// StoreNodes lists every node that has had a mon. A former mon's store stays there.
	StoreNodes []string `json:"homes,omitempty"`
}

// RestoreStep is a step of a quorum restore. It is recorded before it is taken.
type RestoreStep string

// The steps.
const (
	// StepBackUp copies the surviving mon's store, and changes nothing.
	StepBackUp RestoreStep = "backup"
	// StepInject changes the store. From here on, the other mons may start again only after StepUndo.
	StepInject RestoreStep = "inject"
	// StepUndo puts the backup back.
	StepUndo RestoreStep = "undo"
)

// All lists the members and the joining mon.
func (r *Record) All() Mons {
	if r.Joining == nil {
		return r.Mons
	}
	return append(slices.Clone(r.Mons), *r.Joining)
}

// WasRemoved reports whether an id belonged to a mon that was removed or abandoned.
func (r *Record) WasRemoved(id string) bool {
	return monID.MatchString(id) && scope.LetterIndex(id) <= r.MaxID && r.All().Find(id) == nil
}

// LoadRecord reads and protects the record. It returns nil only if the API server confirms that there is none.
func LoadRecord(ctx context.Context, k *kube.Client, c scope.Cluster) (record *Record, err error) {
	object := &corev1.ConfigMap{}
	if found, err := k.FindLive(ctx, c.Namespace, EndpointsConfigMap, object); !found {
		return nil, err
	}
	if record, err = parseRecord(object.Data); err != nil {
		return nil, err
	}
	record.object = object
	return record, protect(ctx, k, c, object)
}

func parseRecord(data map[string]string) (record *Record, err error) {
	record = &Record{}
	if record.Mons, err = ParseMons(data); err != nil {
		return nil, err
	}
	if text := data[keyProgress]; text != "" {
		err = json.Unmarshal([]byte(text), &record.Progress)
	}
	if j := record.Joining; err != nil || (j != nil && (!monID.MatchString(j.ID) || !j.IP.IsValid())) {
		return nil, damaged("ConfigMap %s has no valid %q entry; remove that entry", EndpointsConfigMap, keyProgress)
	}
	for i := range record.Mons {
		m := &record.Mons[i]
		m.OnPVC = m.OnPVC || slices.Contains(record.OnPVCs, m.ID)
	}
	record.MaxID, _ = strconv.Atoi(data["maxMonId"]) // the ids themselves are the fallback
	record.deriveFields()
	return record, nil
}

// deriveFields updates the fields that follow from the mons.
func (r *Record) deriveFields() {
	r.OnPVCs, r.OutSince = nil, maps.Clone(r.OutSince)
	for _, m := range r.All() {
		r.MaxID = max(r.MaxID, scope.LetterIndex(m.ID))
		if m.OnPVC {
			r.OnPVCs = append(r.OnPVCs, m.ID)
		} else if !slices.Contains(r.StoreNodes, m.Node.Hostname) {
			r.StoreNodes = append(r.StoreNodes, m.Node.Hostname)
		}
	}
	maps.DeleteFunc(r.OutSince, func(id string, _ time.Time) bool { return r.All().Find(id) == nil })
}

// Save creates the ConfigMap or writes what has changed. It fails if the ConfigMap has changed since it was read.
func (r *Record) Save(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	return r.Replace(ctx, k, c, *r)
}

// Replace saves a changed copy of the record. If that fails, r stays as it was, so nothing acts on an unsaved change.
func (r *Record) Replace(ctx context.Context, k *kube.Client, c scope.Cluster, next Record) error {
	next.deriveFields()
	data, err := next.render(c.Namespace)
	if err != nil {
		return err
	}
	if next.object = r.object.DeepCopy(); next.object != nil {
		err = k.Edit(audit.Record(ctx), next.object, func() { next.object.Data = kube.Merge(next.object.Data, data) })
	} else {
		data["externalMons"] = ""
		next.object = &corev1.ConfigMap{ObjectMeta: c.UnownedMeta(EndpointsConfigMap), Data: data}
		next.object.Finalizers = []string{protection}
		err = k.Add(ctx, next.object)
	}
	if err == nil {
		*r = next
	}
	return err
}

func (r *Record) render(namespace string) (map[string]string, error) {
	nodes := mapping{Node: map[string]*MonNode{}}
	for _, m := range r.Mons {
		if nodes.Node[m.ID] = nil; m.Node.Hostname != "" {
			nodes.Node[m.ID] = &m.Node
		}
	}
	type csiCluster struct {
		ClusterID string   `json:"clusterID"`
		Monitors  []string `json:"monitors"`
	}
	monitors := strings.Split(r.Mons.Join(",", Mon.Endpoint), ",")
	csi, errCSI := json.Marshal([]csiCluster{{ClusterID: namespace, Monitors: monitors}})
	placed, errPlaced := json.Marshal(nodes)
	progress, errProgress := json.Marshal(r.Progress)
	return map[string]string{
		"data":                    r.Mons.Endpoints(),
		"mapping":                 string(placed),
		"maxMonId":                strconv.Itoa(r.MaxID),
		"outOfQuorum":             strings.Join(slices.Sorted(maps.Keys(r.OutSince)), ","),
		"csi-cluster-config-json": string(csi),
		keyProgress:               string(progress),
	}, errors.Join(errCSI, errPlaced, errProgress)
}
