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

// token lets a peer into a cluster. Ceph's own tools write and read the same, as base64 of this JSON.
type token struct {
	FSID    string `json:"fsid"`
	Key     string `json:"key"`
	MonHost string `json:"mon_host"`
	// ClientID is for RBD, and the rest for a filesystem.
	ClientID   string `json:"client_id,omitempty"`
	User       string `json:"user,omitempty"`
	Filesystem string `json:"filesystem,omitempty"`
	SiteName   string `json:"site_name,omitempty"`
}

func (t *token) encode() string {
	text, _ := json.Marshal(t) //nolint:errchkjson // plain strings
	return base64.StdEncoding.EncodeToString(text)
}

func parseToken(text string) (t token, ok bool) {
	raw, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text))
	ok = err == nil && json.Unmarshal(raw, &t) == nil
	return t, ok && t.FSID != "" && t.MonHost != "" && ceph.KeyTypeOf(t.Key) != "" && !strings.Contains(t.MonHost+t.ClientID+t.FSID, "\x00")
}

// Site is one pass's view of a resource that can be mirrored.
type Site struct {
	Kube    *kube.Client
	Client  *ceph.Client
	Cluster *cephv1.CephCluster
	Owner   cephv1.Resource
}

// readTokens reports false if any is missing or unusable. No peer may be removed then.
func (s *Site) readTokens(ctx context.Context, secrets []string, forRBD bool, r *status.Report) (tokens []token, all bool) {
	for _, name := range secrets {
		text, found, err := s.Kube.Named.Value(ctx, s.Owner.GetNamespace(), name, "token")
		switch t, ok := parseToken(text); {
		case r.Failed(err):
		case !found:
			r.Degrade("PeerSecretMissing", "a peer needs the key token of the Secret %s; create it", name)
		case !ok || forRBD != (t.ClientID != "") || forRBD == (t.Filesystem != ""):
			r.Degrade("BadPeerToken", "the key token of the Secret %s is not a token for a %s; copy it from the peer's Secret", name, kube.KindOf(s.Owner))
		case t.FSID == s.Cluster.Status.Ceph.FSID && (forRBD || t.Filesystem == s.Owner.GetName()):
			r.Degrade("BadPeerToken", "the Secret %s has this cluster's own token; use the one from the peer", name)
		default:
			tokens = append(tokens, t)
		}
	}
	return tokens, len(tokens) == len(secrets)
}

// publish puts a token, with the mons as they are now, in a Secret. It reports whether it did.
func (s *Site) publish(ctx context.Context, name, subjectKey, subject string, t token, r *status.Report) bool {
	target, _, err := identity.Locate(ctx, s.Kube, s.Owner.GetNamespace())
	if r.Failed(err) {
		return false
	}
	t.FSID, t.MonHost = target.FSID, target.MonHost
	taken, err := kube.ApplyOwn(ctx, s.Kube, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: s.Owner.GetNamespace(), Name: name,
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(s.Owner, cephv1.GroupVersion.WithKind(kube.KindOf(s.Owner)))},
		},
		Type: scope.SecretType, Data: map[string][]byte{"token": []byte(t.encode()), subjectKey: []byte(subject)},
	})
	if taken {
		r.Degrade("SecretTaken", "the Secret %s, where the token for peers goes, belongs to something else; give that another name", name)
	}
	return !r.Failed(err) && !taken
}

func (s *Site) unpublish(ctx context.Context, name string) error {
	return s.Kube.RemoveOwn(ctx, s.Owner, name, &corev1.Secret{})
}

func peerKey(client *ceph.Client, cluster *cephv1.CephCluster) *keys.Holder {
	return &keys.Holder{Client: client, Cluster: cluster, Spec: cluster.Spec.Security.Cephx.RBDMirrorPeer, Field: "spec.security.cephx.rbdMirrorPeer"}
}

// RotatePeerKey replaces the key in all of a cluster's RBD tokens, if there is one and the spec asks for that.
func RotatePeerKey(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, st *cephv1.CephxKeyStatus, r *status.Report) {
	user, found, err := client.User(ctx, rbdPeer)
	if r.Failed(err) || !found {
		return
	}
	holder := peerKey(client, c.Object)
	if _, ok := holder.Usable(ctx, holder.Spec.KeyType, r); ok && holder.Rotate(ctx, &user, st, r) {
		audit.Note(ctx, "KeysRotated", "", "%s", "replaced the key of "+rbdPeer+"; each peer needs the new token")
	}
}

// stamp keeps the times of a part of a status that has not changed, and dates one that has.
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

// recheck asks for the next look at the mirroring, and reports whether its health is to be read at all.
func recheck(check cephv1.PeriodicCheck, r *status.Report) bool {
	if interval, _ := time.ParseDuration(check.Interval); interval > 0 && !check.Disabled { // validated
		r.After(max(time.Second, interval))
	}
	return !check.Disabled
}

// converge removes what was applied and is no longer wanted, adds what is wanted and missing, and keeps the record of both.
// It reports false at the first step that fails.
func converge[T comparable](applied *[]T, want []T, missing func(T) bool, add, remove func(T) bool) bool {
	for _, item := range slices.Clone(*applied) {
		if !slices.Contains(want, item) {
			if !remove(item) {
				return false
			}
			*applied = slices.DeleteFunc(*applied, func(other T) bool { return other == item })
		}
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
