package mirror

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const peerAdvice = "; check that the peer's mons are reachable and that its filesystem is active"

// ensurePeer manages the filesystem's only peer. Its record is SITE/HASH, so that a new token replaces the peer.
func (s *fsMirror) ensurePeer(ctx context.Context, tokens []token, live *ceph.FSEntry) bool {
	peers := maps.Clone(cmp.Or(live.Mirror, &ceph.FSMirrorInfo{}).Peers)
	missing := func(record string) bool { return findFSPeer(peers, record) == "" }
	var want []string
	for _, t := range tokens {
		want = append(want, t.SiteName+"/"+kube.Hash(t))
	}
	if len(want) == 0 || !missing(want[0]) {
		s.r.Failed(s.servers.EndJob(ctx, s.peerJob()))
	}
	return converge(&s.fs.Status.MirroringApplied.Peers, want, missing, func(record string) bool {
		return !missing(record) || s.addPeer(ctx, &tokens[0])
	}, func(record string) bool {
		id := findFSPeer(peers, record)
		delete(peers, id)
		site, _, _ := strings.Cut(record, "/")
		ctx := audit.With(ctx, removal("PeerRemoved", s.subject(), "peer "+site))
		return id == "" || !s.r.Failed(s.Client.RemoveFSPeer(ctx, s.fs.Name, id))
	})
}

func (s *fsMirror) peerJob() string { return "rook-ceph-mds-" + s.fs.Name + "-peer" }

// addPeer reports whether the peer has been added. The mgr's command for this would put the token into the mons' audit
// log. Instead, a Job marks the peer as this filesystem's target, and the key is then stored in a config-key.
func (s *fsMirror) addPeer(ctx context.Context, t *token) bool {
	secret := s.fs.Spec.Mirroring.Peers.Names()[0]
	pod := s.servers.JobPod(s.servers.Names[0], "fs_peer.py")
	pod.RestartOnKeyChange(kube.Hash(t))
	pod.EnvFromSecret("ROOKERY_SOURCE", s.secret(), "token")
	pod.EnvFromSecret("ROOKERY_TARGET", secret, "token")

	added := audit.New(audit.Changes, "PeerAdded", s.subject(),
		"added filesystem %s of cluster %s as the peer of %s, to match the spec", t.Filesystem, t.FSID, s.subject())
	var job status.Report
	if !s.servers.RunJob(ctx, s.peerJob(), "add the peer in the Secret "+secret, pod, &job) {
		// The filesystem works without its peer, so a failure only degrades it.
		for i := range job.Findings {
			if finding := &job.Findings[i]; finding.Reason == "JobFailing" || s.peerFailedBefore() {
				finding.Level, finding.Reason = status.Degraded, "PeerNotAdded"
				finding.Message += peerAdvice
			}
		}
		s.r.Merge(&job)
		audit.Expect(ctx, added)
		return false
	}
	// A retry gets the same UUID, so it overwrites the config-key of the earlier attempt.
	id := uuid.NewSHA1(uuid.Nil, []byte(s.fs.Name+"/"+kube.Hash(t))).String()
	peer := ceph.FSPeer{
		UUID: id, User: t.User, Site: t.SiteName, Filesystem: t.Filesystem, FSID: t.FSID, MonHost: t.MonHost, Key: t.Key,
	}
	return !s.r.Failed(s.Client.AddFSPeer(audit.With(ctx, added), s.fs.Name, &peer)) &&
		!s.r.Failed(s.servers.EndJob(ctx, s.peerJob()))
}

func (s *fsMirror) peerFailedBefore() bool {
	hasAdvice := func(c metav1.Condition) bool { return strings.Contains(c.Message, peerAdvice) }
	return slices.ContainsFunc(s.fs.Status.Conditions, hasAdvice)
}
