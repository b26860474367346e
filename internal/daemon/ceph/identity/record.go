package identity

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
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

type mapping struct {
	// A mon on a PVC that is pinned to neither a node nor a zone has null. The floating mon has no entry.
	Node map[string]*MonNode `json:"node"`
}

const invalidEntry = "ConfigMap " + EndpointsConfigMap + " has no valid %q entry; restore it from a backup"

var monID = regexp.MustCompile(`^[a-z]{1,4}$`)

// parseMons reads the members and the external mons from the ConfigMap's data. floating is the floating mon's id.
func parseMons(data map[string]string, floating string) (mons, external Mons, err error) {
	var nodes mapping
	if json.Unmarshal([]byte(data["mapping"]), &nodes) != nil {
		return nil, nil, damaged(invalidEntry, "mapping")
	}
	all, _ := ParseEndpoints(data["data"])
	for _, m := range all {
		if slices.Contains(strings.Split(data[keyExternal], ","), m.ID) {
			external = append(external, m)
		} else {
			mons = append(mons, m)
		}
	}
	if len(mons) == 0 || slices.ContainsFunc(mons, func(m Mon) bool { return !monID.MatchString(m.ID) }) {
		return nil, nil, damaged(invalidEntry, "data")
	}
	for i := range mons {
		switch node, listed := nodes.Node[mons[i].ID]; {
		case listed && node == nil:
			mons[i].OnPVC = true
		case listed && node.Hostname+node.Zone != "":
			mons[i].Node, mons[i].OnPVC = *node, node.Hostname == ""
		case !listed && mons[i].ID == floating:
			mons[i].Floating = true
		default:
			return nil, nil, damaged(invalidEntry, "mapping")
		}
	}
	slices.SortFunc(mons, func(a, b Mon) int { return scope.LetterIndex(a.ID) - scope.LetterIndex(b.ID) })
	return mons, external, nil
}

// keyProgress stores Progress. The ConfigMap's other keys have Rook's format.
const keyProgress = "rookery-progress"

// keyExternal lists the ids of the external mons, whose addresses are among those of the members.
const keyExternal = "externalMons"

// Record is the content of the EndpointsConfigMap.
type Record struct {
	// Mons are the members, whose addresses clients are given.
	Mons Mons
	// External are the mons of spec.mon.externalMonIDs that are in the mon map. Clients are given their addresses too.
	External Mons
	// MaxID is the index of the last id that was given out. No id is used twice.
	MaxID int
	Progress

	object *corev1.ConfigMap
}

// Progress stores changes to the mons that are in progress, so that they survive a restart of the operator.
type Progress struct {
	// Joining is a new mon that is not a member yet.
	Joining *Mon `json:"joining,omitempty"`
	// Stopped is the id of a failed member that is kept stopped while its replacement joins.
	Stopped string `json:"stopped,omitempty"`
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
	// Exported lists the mons that have the address of an exported Service.
	Exported []string `json:"exported,omitempty"`
	// Recovered is true from the end of a recovery until the recovered mon has formed a quorum.
	Recovered bool `json:"recovered,omitempty"`
	// Forced is the id of a mon that a recovery has put on a node which the mons' placement excludes.
	Forced string `json:"forced,omitempty"`
	// Floating is the id of the floating mon, and DRBD describes its device.
	Floating string `json:"floating,omitempty"`
	DRBD     *DRBD  `json:"drbd,omitempty"`
	// ZoneType is the CRUSH type of the mons' zones in a stretch cluster. In stretch mode, a mon that starts with a
	// location of another type crashes the other mons, so the type does not come straight from the spec.
	ZoneType string `json:"zoneType,omitempty"`
}

// DRBD describes the replicated device with the floating mon's store.
type DRBD struct {
	Resource string `json:"resource"`
	Device   string `json:"device"`
	// Image contains drbdadm. ConfigFile and ConfigDir are its configuration on the nodes.
	Image      string `json:"image"`
	ConfigFile string `json:"configFile"`
	ConfigDir  string `json:"configDir"`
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

// ForClients lists the mons whose addresses clients are given.
func (r *Record) ForClients() Mons { return slices.Concat(r.Mons, r.External) }

// ValidMonID reports whether the operator could have given an id to a mon.
func ValidMonID(id string) bool { return monID.MatchString(id) }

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
	if record, err = parseRecord(object.Data, c.Spec.Mon.FloatingID()); err != nil {
		return nil, err
	}
	record.object = object
	return record, protect(ctx, k, c, object)
}

// parseRecord takes the floating mon's id from the spec, because Rook's records do not name that mon.
func parseRecord(data map[string]string, floating string) (record *Record, err error) {
	record = &Record{}
	if text := data[keyProgress]; text != "" {
		err = json.Unmarshal([]byte(text), &record.Progress)
	}
	if j := record.Joining; err != nil || (j != nil && (!monID.MatchString(j.ID) || !j.IP.IsValid())) {
		return nil, damaged("ConfigMap %s has no valid %q entry; remove that entry", EndpointsConfigMap, keyProgress)
	}
	if record.Mons, record.External, err = parseMons(data, cmp.Or(record.Floating, floating)); err != nil {
		return nil, err
	}
	for i := range record.Mons {
		m := &record.Mons[i]
		m.Exported = slices.Contains(record.Exported, m.ID)
		m.OnPVC = m.OnPVC || slices.Contains(record.OnPVCs, m.ID)
	}
	record.MaxID, _ = strconv.Atoi(data["maxMonId"]) // the ids themselves are the fallback
	record.deriveFields()
	return record, nil
}

// deriveFields updates the fields that follow from the mons.
func (r *Record) deriveFields() {
	r.OnPVCs, r.Exported, r.OutSince = nil, nil, maps.Clone(r.OutSince)
	if r.Floating = ""; r.Joining == nil {
		r.Stopped = ""
	}
	if i := slices.IndexFunc(r.Mons, func(m Mon) bool { return m.Floating }); i >= 0 {
		r.Floating = r.Mons[i].ID
	}
	if r.Mons.Find(r.Forced) == nil {
		r.Forced = ""
	}
	for _, m := range r.All() {
		r.MaxID = max(r.MaxID, scope.LetterIndex(m.ID))
		if m.Exported {
			r.Exported = append(r.Exported, m.ID)
		}
		if m.OnPVC {
			r.OnPVCs = append(r.OnPVCs, m.ID)
		} else if !m.Floating && !slices.Contains(r.StoreNodes, m.Node.Hostname) {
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
		if m.Node != (MonNode{}) {
			nodes.Node[m.ID] = &m.Node
		} else if !m.Floating {
			nodes.Node[m.ID] = nil
		}
	}
	type csiCluster struct {
		ClusterID string   `json:"clusterID"`
		Monitors  []string `json:"monitors"`
	}
	monitors := strings.Split(r.ForClients().Join(",", Mon.Endpoint), ",")
	csi, errCSI := json.Marshal([]csiCluster{{ClusterID: namespace, Monitors: monitors}})
	placed, errPlaced := json.Marshal(nodes)
	progress, errProgress := json.Marshal(r.Progress)
	return map[string]string{
		"data":                    r.ForClients().Endpoints(),
		keyExternal:               r.External.IDs(","),
		"mapping":                 string(placed),
		"maxMonId":                strconv.Itoa(r.MaxID),
		"outOfQuorum":             strings.Join(slices.Sorted(maps.Keys(r.OutSince)), ","),
		"csi-cluster-config-json": string(csi),
		keyProgress:               string(progress),
	}, errors.Join(errCSI, errPlaced, errProgress)
}
