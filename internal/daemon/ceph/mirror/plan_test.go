package mirror

import (
	"math/rand/v2"
	"slices"
	"testing"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
)

func TestObsoletePeers(t *testing.T) {
	for name, tt := range map[string]struct {
		tokens  []token
		allRead bool
		want    []string
	}{
		"all are wanted":        {[]token{{FSID: "a"}, {FSID: "b"}, {FSID: "new"}}, true, nil},
		"one has left the spec": {[]token{{FSID: "a"}}, true, []string{"b"}},
		"a token is unreadable": {[]token{{FSID: "a"}}, false, nil},
	} {
		applied := []string{"a", "b"}
		if got := obsolete(applied, wantedPeers(applied, tt.tokens, tt.allRead)); !slices.Equal(got, tt.want) {
			t.Errorf("%s: got %v, want %v", name, got, tt.want)
		}
	}
}

func TestPlanDisable(t *testing.T) {
	peers := []cephv1.MirrorPeer{
		{UUID: "1", SiteName: "own", Direction: ceph.PeerRxTx},
		{UUID: "2", SiteName: "added by Ceph", Direction: ceph.PeerTxOnly},
		{UUID: "3", SiteName: "added by the administrator", Direction: ceph.PeerRxTx},
	}
	for name, tt := range map[string]struct {
		namespace string
		images    map[string]int
		remove    []string
		allowed   bool
	}{
		"a pool":           {"", nil, []string{"1", "2"}, true},
		"a namespace":      {"tenant", nil, nil, true},
		"a mirrored image": {"", map[string]int{"stopped": 1}, nil, false},
	} {
		remove, allowed := planDisable(ceph.RBDLevel{Pool: "rbd", Namespace: tt.namespace}, tt.images, peers, []string{"own"})
		if !slices.Equal(remove, tt.remove) || allowed != tt.allowed {
			t.Errorf("%s: got %v %t", name, remove, allowed)
		}
	}
}

func TestFindFSPeer(t *testing.T) {
	var peer cephv1.FSMirrorPeer
	peer.Remote.ClusterName = "site"
	for record, want := range map[string]string{"site/hash": "uuid", "site-b/hash": "", "other/site": ""} {
		if got := findFSPeer(map[string]cephv1.FSMirrorPeer{"uuid": peer}, record); got != want {
			t.Errorf("%s: got %q, want %q", record, got, want)
		}
	}
}

// While the spec changes and steps fail, no wanted peer and no peer of the administrator's may be removed.
func TestPeersWithFaults(t *testing.T) {
	for seed := range uint64(200) {
		random, live := rand.New(rand.NewPCG(seed, 0)), map[string]bool{"administrator's": true}
		var applied, spec []string
		for step := range 30 {
			fails := func() bool { return step < 29 && random.IntN(4) == 0 }
			spec = slices.DeleteFunc([]string{"a", "b", "c"}, func(string) bool { return random.IntN(3) == 0 })
			var tokens []token
			for _, fsid := range spec {
				if !fails() {
					tokens = append(tokens, token{FSID: fsid})
				}
			}
			next := slices.Clone(applied)
			converge(&next, wantedPeers(applied, tokens, len(tokens) == len(spec)),
				func(peer string) bool { return !live[peer] },
				func(peer string) bool { live[peer] = !fails(); return live[peer] },
				func(peer string) bool {
					if slices.Contains(spec, peer) || !slices.Contains(applied, peer) {
						t.Fatalf("seed %d, step %d: peer %s is removed", seed, step, peer)
					}
					live[peer] = live[peer] && fails()
					return !live[peer]
				})
			// If the operator stops before it writes the status, the record is lost.
			if !fails() {
				applied = next
			}
		}
		slices.Sort(applied)
		if !slices.Equal(applied, spec) || slices.ContainsFunc(spec, func(peer string) bool { return !live[peer] }) {
			t.Errorf("seed %d: got %v and %v, want %v", seed, applied, live, spec)
		}
	}
}

// Mirroring must stay enabled while an image is mirrored, and an interrupted attempt must be finished later.
func TestDisableWithFaults(t *testing.T) {
	for seed := range uint64(200) {
		random, enabled, images := rand.New(rand.NewPCG(seed, 0)), true, map[string]int{"replaying": 1}
		peers := []cephv1.MirrorPeer{{UUID: "1", SiteName: "own"}, {UUID: "2", Direction: ceph.PeerTxOnly}}
		for step := 0; step < 100 && enabled; step++ {
			if random.IntN(5) == 0 {
				clear(images)
			}
			remove, allowed := planDisable(ceph.RBDLevel{Pool: "rbd"}, images, peers, []string{"own"})
			peers = slices.DeleteFunc(peers, func(p cephv1.MirrorPeer) bool {
				return slices.Contains(remove, p.UUID) && random.IntN(2) == 0
			})
			enabled = !allowed || len(peers) > 0
			if len(images) > 0 && len(peers) < 2 {
				t.Fatalf("seed %d, step %d: a mirrored image has lost a peer", seed, step)
			}
		}
		if enabled {
			t.Errorf("seed %d: mirroring is still enabled", seed)
		}
	}
}
