package mirror

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/keys"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const rbdPeer = "client.rbd-mirror-peer"

// token gives a peer access to a cluster. Ceph's own tools use the same format: this JSON, encoded in base64.
type token struct {
	FSID    string `json:"fsid"`
	Key     string `json:"key"`
	MonHost string `json:"mon_host"`
	// ClientID is for RBD, and the other fields are for a filesystem.
	ClientID   string `json:"client_id,omitempty"`
	User       string `json:"user,omitempty"`
	Filesystem string `json:"filesystem,omitempty"`
	SiteName   string `json:"site_name,omitempty"`
}

func parseToken(text string) (t token, ok bool) {
	raw, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
	ok = err == nil && json.Unmarshal(raw, &t) == nil
	ok = ok && t.FSID != "" && t.MonHost != "" && ceph.KeyTypeOf(t.Key) != ""
	return t, ok && !strings.Contains(t.MonHost+t.ClientID+t.FSID, "\x00")
}

// Site manages the mirroring of one resource during one reconcile.
type Site struct {
	Kube    *kube.Client
	Client  *ceph.Client
	Cluster *cephv1.CephCluster
	Owner   cephv1.Resource
}

// readTokens reads the peers' tokens. all is false if any is missing or invalid, and no peer may be removed then.
func (s *Site) readTokens(ctx context.Context, secrets []string, forRBD bool, r *status.Report) (_ []token, all bool) {
	var tokens []token
	for _, name := range secrets {
		text, found, err := s.Kube.Named.Value(ctx, s.Owner.GetNamespace(), name, "token")
		switch t, ok := parseToken(text); {
		case r.Failed(err):
		case !found:
			r.Degrade("PeerSecretMissing", "Secret %s does not exist or has no key token; put the peer's token there", name)
		case !ok || forRBD != (t.ClientID != "") || forRBD == (t.Filesystem != ""):
			r.Degrade("BadPeerToken", "the key token of Secret %s is not a valid token for a %s; "+
				"copy the token from the peer's Secret", name, kube.KindOf(s.Owner))
		case t.FSID == s.Cluster.Status.Ceph.FSID && (forRBD || t.Filesystem == s.Owner.GetName()):
			r.Degrade("BadPeerToken", "Secret %s contains this cluster's own token; use the peer's token", name)
		default:
			tokens = append(tokens, t)
		}
	}
	return tokens, len(tokens) == len(secrets)
}

// publish stores a token with the mons' current addresses in a Secret, and reports whether that worked.
func (s *Site) publish(ctx context.Context, name, subjectKey, subject string, t token, r *status.Report) bool {
	target, _, err := identity.Locate(ctx, s.Kube, s.Owner.GetNamespace())
	if r.Failed(err) {
		return false
	}
	t.FSID, t.MonHost = target.FSID, target.MonHost
	text, _ := json.Marshal(t) //nolint:errchkjson // plain strings
	data := map[string][]byte{"token": base64.StdEncoding.AppendEncode(nil, text), subjectKey: []byte(subject)}
	controller := metav1.NewControllerRef(s.Owner, cephv1.GroupVersion.WithKind(kube.KindOf(s.Owner)))
	taken, err := kube.ApplyOwn(ctx, s.Kube, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.Owner.GetNamespace(), Name: name, OwnerReferences: []metav1.OwnerReference{*controller},
		},
		Type: scope.SecretType, Data: data,
	})
	if taken {
		r.Degrade("SecretTaken", "the token for peers cannot be stored, because Secret %s belongs to something else; "+
			"give that Secret another name", name)
	}
	return !r.Failed(err) && !taken
}

func (s *Site) unpublish(ctx context.Context, name string) error {
	return s.Kube.RemoveOwn(ctx, s.Owner, name, &corev1.Secret{})
}

func peerKey(client *ceph.Client, cluster *cephv1.CephCluster) *keys.ClientKey {
	spec := cluster.Spec.Security.Cephx.RBDMirrorPeer
	return &keys.ClientKey{Client: client, Cluster: cluster, Spec: spec, Field: "spec.security.cephx.rbdMirrorPeer"}
}

// RotatePeerKey replaces the key in all of a cluster's RBD tokens, if the key exists and the spec asks for a new key.
func RotatePeerKey(
	ctx context.Context, c scope.Cluster, client *ceph.Client, st *cephv1.CephxKeyStatus, r *status.Report,
) {
	user, found, err := client.User(ctx, rbdPeer)
	if r.Failed(err) || !found {
		return
	}
	clientKey := peerKey(client, c.Object)
	if _, ok := clientKey.AllowType(ctx, clientKey.Spec.KeyType, r); ok {
		clientKey.Rotate(audit.As(ctx, audit.Changes, "KeysRotated", rbdPeer,
			"replaced the key of %s, because %s asks for a new key; give each peer the new token", rbdPeer, clientKey.Field),
			&user, st, r)
	}
}

// stamp sets the timestamps in a part of a status, and returns that part. They change only if the rest has changed.
func stamp[T any](old, now *T, times func(*T) *cephv1.CheckedAt) *T {
	if old != nil {
		if *times(now) = *times(old); equality.Semantic.DeepEqual(old, now) {
			return now
		}
	}
	at := time.Now().UTC().Format(time.RFC3339)
	*times(now) = cephv1.CheckedAt{LastChecked: at, LastChanged: at}
	return now
}

// recheck schedules the next check of the mirroring's health, and reports whether checks are enabled.
func recheck(check cephv1.PeriodicCheck, r *status.Report) bool {
	if interval, _ := time.ParseDuration(check.Interval); interval > 0 && !check.Disabled { // validated
		r.After(max(time.Second, interval))
	}
	return !check.Disabled
}

// ignoreInDryRun is for a read of something that a dry run has not really created or enabled.
func ignoreInDryRun(ctx context.Context, err error) error {
	if audit.DryRun(ctx) {
		return nil
	}
	return err
}

func mirroringAction(verb, subject string) audit.Action {
	return audit.New(audit.Changes, "MirroringChanged", subject, "%s mirroring of %s, to match the spec", verb, subject)
}

// removal describes the removal of a peer, a schedule or another entry of spec.mirroring.
func removal(reason, subject, what string) audit.Action {
	return audit.New(audit.Deletes, reason, subject,
		"removed %s from the mirroring of %s, because the spec no longer asks for it", what, subject)
}

// converge removes the obsolete items, adds the wanted items that are new or missing, and updates the record in
// applied. missing may be nil. converge stops at the first step that fails, and then reports false.
func converge[T comparable](applied *[]T, want []T, missing, add, remove func(T) bool) bool {
	for _, item := range obsolete(*applied, want) {
		if !remove(item) {
			return false
		}
		*applied = slices.DeleteFunc(*applied, func(other T) bool { return other == item })
	}
	for _, item := range want {
		known := slices.Contains(*applied, item)
		if (!known || (missing != nil && missing(item))) && !add(item) {
			return false
		}
		if !known {
			*applied = append(*applied, item)
		}
	}
	return true
}
