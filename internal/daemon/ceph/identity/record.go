package identity

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// keyProgress holds Progress. The ConfigMap's other keys are Rook's.
const keyProgress = "rookery-progress"

// Record is the content of the EndpointsConfigMap.
type Record struct {
	// Mons are the members, which clients are told of.
	Mons Mons
	// MaxID is the index of the last id that was given out. No id is used twice.
	MaxID int
	Progress

	object *corev1.ConfigMap
}

// Progress is what must outlive the operator while mons come and go.
type Progress struct {
	// Joining is a new mon that is not a member yet.
	Joining *Mon `json:"joining,omitempty"`
	// OutSince says when each mon was first seen out of the quorum.
	OutSince map[string]time.Time `json:"outSince,omitempty"`
	// Restoring is the value of the restore annotation that is being carried out. Restored lists those that are used up.
	Restoring string   `json:"restoring,omitempty"`
	Restored  []string `json:"restored,omitempty"`
	// RestoreStep says how far that restore has come. Format version 1 has none.
	RestoreStep RestoreStep `json:"restoreStep,omitempty"`
	// OnClaims lists the members whose stores are on claims.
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
	// StepUndo puts the copy back.
	StepUndo RestoreStep = "undo"
)

// All lists the members and the one that is joining.
func (r *Record) All() Mons {
	if r.Joining == nil {
		return r.Mons
	}
	return append(slices.Clone(r.Mons), *r.Joining)
}

// Retired reports whether an id belonged to a mon that has been given up.
func (r *Record) Retired(id string) bool {
	return monID.MatchString(id) && scope.LetterIndex(id) <= r.MaxID && r.All().Find(id) == nil
}

// LoadRecord reads and protects the record; nil if the API server itself says that there is none.
func LoadRecord(ctx context.Context, k *kube.Client, c scope.Cluster) (record *Record, err error) {
	object := &corev1.ConfigMap{}
	if found, err := k.FindLive(ctx, c.Namespace, EndpointsConfigMap, object); !found {
		return nil, err
	}
	if record, err = parseRecord(object); err != nil {
		return nil, err
	}
	return record, protect(ctx, k, c, object)
}

func parseRecord(object *corev1.ConfigMap) (record *Record, err error) {
	record = &Record{object: object}
	if record.Mons, err = ParseMons(object.Data); err != nil {
		return nil, err
	}
	if text := object.Data[keyProgress]; text != "" {
		err = json.Unmarshal([]byte(text), &record.Progress)
	}
	if j := record.Joining; err != nil || (j != nil && (!monID.MatchString(j.ID) || !j.IP.IsValid())) {
		return nil, &DamagedError{fmt.Sprintf("the ConfigMap %s has no valid %q entry; remove that entry", EndpointsConfigMap, keyProgress)}
	}
	for i := range record.Mons {
		m := &record.Mons[i]
		m.OnClaim = m.OnClaim || slices.Contains(record.OnClaims, m.ID)
	}
	record.MaxID, _ = strconv.Atoi(object.Data["maxMonId"]) // the ids themselves are the fallback
	record.complete()
	return record, nil
}

func (r *Record) complete() {
	r.OnClaims = nil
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

// Save writes what has changed, and fails if someone else has written meanwhile. A new Record is created.
func (r *Record) Save(ctx context.Context, k *kube.Client, c scope.Cluster) error {
	r.complete()
	data, err := r.render(c.Namespace)
	if err != nil {
		return err
	}
	if r.object != nil {
		return k.Edit(ctx, r.object, func() { r.object.Data = kube.Merge(r.object.Data, data) })
	}
	r.object = &corev1.ConfigMap{ObjectMeta: c.UnownedMeta(EndpointsConfigMap), Data: kube.Merge(data, map[string]string{"externalMons": ""})}
	r.object.Finalizers = []string{protection}
	return k.Add(ctx, r.object)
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
	csi, errCSI := json.Marshal([]csiCluster{{ClusterID: namespace, Monitors: strings.Split(r.Mons.Join(",", Mon.Endpoint), ",")}})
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
