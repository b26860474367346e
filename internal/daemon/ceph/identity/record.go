package identity

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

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
	// OnClaims lists the members whose stores are on PVCs.
	OnClaims []string `json:"onClaims,omitempty"`
	// Homes lists every node that has had a mon. A former mon's store stays there.
	Homes []string `json:"homes,omitempty"`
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

// Retired reports whether an id belonged to a mon that was removed or abandoned.
func (r *Record) Retired(id string) bool {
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
		m.OnClaim = m.OnClaim || slices.Contains(record.OnClaims, m.ID)
	}
	record.MaxID, _ = strconv.Atoi(data["maxMonId"]) // the ids themselves are the fallback
	record.deriveFields()
	return record, nil
}

// deriveFields updates the fields that follow from the mons.
func (r *Record) deriveFields() {
	r.OnClaims, r.OutSince = nil, maps.Clone(r.OutSince)
	for _, m := range r.All() {
		r.MaxID = max(r.MaxID, scope.LetterIndex(m.ID))
		if m.OnClaim {
			r.OnClaims = append(r.OnClaims, m.ID)
		} else if !slices.Contains(r.Homes, m.Node.Hostname) {
			r.Homes = append(r.Homes, m.Node.Hostname)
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
