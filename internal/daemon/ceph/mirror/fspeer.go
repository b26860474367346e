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

const peerAdvice = "; the peer's mons must be reachable and its filesystem served"

// ensurePeer keeps the one peer. It is recorded as SITE/DIGEST, so that a new token replaces it.
func (s *snapshots) ensurePeer(ctx context.Context, tokens []token, live *ceph.FSEntry) bool {
	peers := maps.Clone(cmp.Or(live.Mirror, &ceph.FSMirrorInfo{}).Peers)
	find := func(record string) string {
		for id, peer := range peers {
			if strings.HasPrefix(record, peer.Remote.ClusterName+"/") {
				return id
			}
		}
		return ""
	}
	var want []string
	for _, t := range tokens {
		want = append(want, t.SiteName+"/"+kube.Hash(t))
	}
	if len(want) == 0 || find(want[0]) != "" {
		s.r.Failed(s.servers.EndJob(ctx, s.peerJob()))
	}
	return converge(&s.fs.Status.MirroringApplied.Peers, want, func(record string) bool { return find(record) == "" }, func(record string) bool {
		return find(record) != "" || s.addPeer(ctx, &tokens[0])
	}, func(record string) bool {
		id := find(record)
		delete(peers, id)
		return id == "" || !s.r.Failed(s.Client.RemoveFSPeer(ctx, s.fs.Name, id))
	})
}

func (s *snapshots) peerJob() string { return "rook-ceph-mds-" + s.fs.Name + "-peer" }

// addPeer reports whether the peer is added. The mgr's own command for that would put the token into the mons' audit log,
// so a Job marks the peer as this filesystem's target, and the key then goes to the mons as a config-key.
func (s *snapshots) addPeer(ctx context.Context, t *token) bool {
	secret := s.fs.Spec.Mirroring.Peers.Names()[0]
	pod := s.servers.JobPod(s.servers.Names[0], "fs_peer.py")
	pod.RestartOnKeyChange(kube.Hash(t))
	pod.EnvFromSecret("ROOKERY_SOURCE", s.secret(), "token")
	pod.EnvFromSecret("ROOKERY_TARGET", secret, "token")

	var job status.Report
	if !s.servers.RunJob(ctx, s.peerJob(), "add the peer in the Secret "+secret, pod, &job) {
		// The filesystem serves without its peer.
		for i := range job.Findings {
			if finding := &job.Findings[i]; finding.Reason == "JobFailing" || s.peerFailedBefore() {
				finding.Level, finding.Reason = status.Degraded, "PeerNotAdded"
				finding.Message += peerAdvice
			}
		}
		s.r.Merge(&job)
		return false
	}
	// A second try gets the same UUID, and so leaves no key of the first try behind.
	id := uuid.NewSHA1(uuid.Nil, []byte(s.fs.Name+"/"+kube.Hash(t))).String()
	peer := ceph.FSPeer{UUID: id, User: t.User, Site: t.SiteName, Filesystem: t.Filesystem, FSID: t.FSID, MonHost: t.MonHost, Key: t.Key}
	if s.r.Failed(s.Client.AddFSPeer(ctx, s.fs.Name, &peer)) {
		return false
	}
	audit.Note(ctx, "PeerAdded", "", "snapshots are sent to the filesystem %s of the cluster %s", t.Filesystem, t.FSID)
	return !s.r.Failed(s.servers.EndJob(ctx, s.peerJob()))
}

func (s *snapshots) peerFailedBefore() bool {
	return slices.ContainsFunc(s.fs.Status.Conditions, func(c metav1.Condition) bool { return strings.Contains(c.Message, peerAdvice) })
}
