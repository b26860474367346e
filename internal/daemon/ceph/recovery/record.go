package recovery

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"time"

	"filippo.io/age"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
)

const (
	// SecretName stores the progress of a recovery.
	SecretName = "rookery-recovery"
	recordKey  = "record.json"
)

// record is what a recovery has found out and done. It has keys, so it is stored in a Secret.
type record struct {
	// Nonce keeps the confirmation of one recovery from confirming another.
	Nonce string `json:"nonce"`
	// ReportKey decrypts the reports of the Jobs.
	ReportKey string `json:"reportKey"`
	// FSID is the cluster that the other fields describe, and Request is the last request for a plan.
	FSID    string `json:"fsid"`
	Request string `json:"request,omitempty"`
	// Surveys are by the names of their Jobs.
	Surveys map[string]survey `json:"surveys,omitempty"`
	// NewestMap is the newest OSD map that any attempt has read from an OSD.
	NewestMap osdMap `json:"newestMap,omitzero"`
	// IDs has the ids that any attempt has read from OSDs on PVCs, by UUID.
	IDs map[string]int `json:"ids,omitempty"`
	attempt
}

// attempt is the progress of a confirmed plan. It is discarded when the plan changes or the confirmation is withdrawn.
type attempt struct {
	// Confirmed is the confirmation of the plan.
	Confirmed string `json:"confirmed,omitempty"`
	// Readings are by the OSDs' UUIDs.
	Readings map[string]reading `json:"readings,omitempty"`
	// Cleared lists the nodes from which the stores of the unused cluster are deleted.
	Cleared []string `json:"cleared,omitempty"`
	// Mon is the mon whose store is built. MonID is stored first, so that a restart reserves no second id.
	MonID string        `json:"monID,omitempty"`
	Mon   *identity.Mon `json:"mon,omitempty"`
	// Keys are those in the finished store. Once they are set, the recovery can no longer be cancelled.
	Keys *keys `json:"keys,omitempty"`
}

// survey is the output of survey.py, for one node or PVC.
type survey struct {
	// IDs has the id of every mon that has a folder, of any cluster.
	IDs    []string `json:"ids,omitempty"`
	Stores []store  `json:"stores,omitempty"`
	// Busy lists the OSDs' devices that a process has open.
	Busy []string `json:"busy,omitempty"`

	// The operator adds the following fields. Node is the hostname of the node on which the Job ran.
	Node  string    `json:"node"`
	Input string    `json:"input"`
	Time  time.Time `json:"time"`
}

// store is a mon store that may belong to the cluster.
type store struct {
	ID string `json:"id"`
	// Problem says why the store cannot be used.
	Problem string `json:"problem,omitempty"`
	// Locked is true if a mon that the operator does not run has the store open.
	Locked bool `json:"locked,omitempty"`
	osdMap
	// Commit is the number of the store's last Paxos commit.
	Commit int64 `json:"commit,omitempty"`
	// Mons has the ids in the store's mon map, and Answering the IP of each at which a Ceph daemon answers.
	Mons      []string          `json:"mons,omitempty"`
	Answering map[string]string `json:"answering,omitempty"`
}

// osdMap describes one epoch of the OSD map.
type osdMap struct {
	Epoch int64 `json:"epoch,omitempty"`
	// OSDs has the ids of the OSDs that are in.
	OSDs []int `json:"osds,omitempty"`
}

// reading is what a stopped OSD has on its disk.
type reading struct {
	ID  int    `json:"id"`
	Key string `json:"key"`
	// The record keeps only the epoch of each OSD's newest map.
	osdMap
	// Node is the hostname of the node on which the OSD was read.
	Node string `json:"node"`
}

type keys struct {
	// Mon is empty if the store does not have the mons' key.
	Mon   string `json:"monKey"`
	Admin string `json:"adminKey"`
}

func newRecord() (*record, error) {
	key, err := age.GenerateX25519Identity()
	if err != nil {
		return nil, err
	}
	return &record{Nonce: rand.Text(), ReportKey: key.String()}, nil
}

// load reads the record, if this CephCluster has one.
func (rec *Recovery) load(ctx context.Context) error {
	secret := &corev1.Secret{}
	found, err := rec.Kube.Find(ctx, rec.Cluster.Namespace, SecretName, secret)
	if !found {
		return err
	}
	rec.secret = secret
	stored := &record{}
	// Starting over is always safe, so a record that cannot be read, or is from an earlier CephCluster, is replaced.
	if metav1.IsControlledBy(secret, rec.Cluster.Object) && json.Unmarshal(secret.Data[recordKey], stored) == nil {
		rec.record = stored
	}
	return nil
}

// save writes the record if it has changed. It fails if the Secret has changed since it was read.
func (rec *Recovery) save(ctx context.Context) error {
	text, err := json.Marshal(rec.record)
	if err != nil {
		return err
	}
	ctx = audit.Record(ctx)
	next := &corev1.Secret{ObjectMeta: rec.Cluster.Owner().Meta(SecretName), Data: map[string][]byte{recordKey: text}}
	if rec.secret == nil {
		rec.secret = next
		return rec.Kube.Add(ctx, next)
	}
	return rec.Kube.Edit(ctx, rec.secret, func() {
		rec.secret.Data, rec.secret.OwnerReferences = next.Data, next.OwnerReferences
	})
}
