package layout

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/node/device"
)

// freeDisks makes a disk for each letter: s is an SSD and h an HDD, of 1 TiB. A capital letter means 3 TiB.
func freeDisks(letters string) (free []Free) {
	for i, letter := range letters {
		name := fmt.Sprintf("%c%d", letter, i)
		d := &device.Device{Path: "/dev/" + name, Links: []string{disks.ByID + "wwn-1", disks.ByID + name}}
		d.Size, d.Rotational = 1<<40, unicode.ToLower(letter) == 'h'
		if unicode.IsUpper(letter) {
			d.Size *= 3
		}
		free = append(free, Free{d, disks.ByID + name})
	}
	return free
}

func tuning(config edgefsv1.StorageConfig) *edgefsv1.Tuning {
	t, _ := config.Parse()
	return &t
}

// Fault 12: no disk vanishes, and unused SSDs take no room.
func TestRawLayouts(t *testing.T) {
	hybrid := edgefsv1.StorageConfig{"useMetadataOffload": "true"}
	ssd := edgefsv1.StorageConfig{"useAllSSD": "True", "useMetadataOffload": "true"}
	for _, c := range []struct {
		letters string
		config  edgefsv1.StorageConfig
		tib     int64
		want    string
	}{
		{"sshh", nil, 2, "h2 h3"},
		{"shs", ssd, 0, "s0 s2"},
		{"hhhhh", nil, 3, "h0 h1 h2 | h3 h4"},
		{"HHH", nil, 5, "H0 | H1 | H2"},
		{"ssshhhhhhh", hybrid, 0, "h3+s0 h4+s0 h5+s0 h6+s1 h7+s1 h8+s2 h9+s2"},
		{"sshhhh", hybrid, 3, "h2+s0 h3+s0 | h4+s1 h5+s1"},
		{"shhhh", hybrid, 3, "would get 0 SSDs and 2 HDDs"},
		{"hH", nil, 2, "/dev/H1 is larger than spec.maxContainerCapacity"},
		{"ss", nil, 0, "set useAllSSD"},
	} {
		daemons, err := Raw(freeDisks(c.letters), tuning(c.config), c.tib<<40)
		if err != nil {
			NewWithT(t).Expect(err.Error()).To(ContainSubstring(c.want))
			continue
		}
		var words []string
		for _, daemon := range daemons {
			words = append(words, "|")
			for _, d := range daemon {
				words = append(words, strings.TrimSuffix(d.Name+"+"+d.Journal, "+"))
			}
		}
		NewWithT(t).Expect(strings.Join(words[1:], " ")).To(Equal(c.want))
	}
}

// Fault 17: mdReserved and payloadS3SyncGetMax reach the daemon. Fault 11: the domain's letter case does not matter.
func TestNesetupIsAsTheImagesReadIt(t *testing.T) {
	g := NewWithT(t)
	daemons, err := Raw(freeDisks("h"), tuning(edgefsv1.StorageConfig{
		"mdReserved": "30", "hddReadAhead": "64", "walMode": "off",
		"payloadS3URL": "http://b", "payloadS3Secret": "s", "payloadS3SyncGetMax": "4",
	}), 0)
	g.Expect(err).NotTo(HaveOccurred())
	r := &Record{Backend: edgefsv1.BackendDisks, Slaves: 1}
	r.Members = []*Member{{Node: "a", Zone: 2, Daemons: daemons}, {Node: "b", Zone: 1, Gateway: true}}
	spec := &edgefsv1.ClusterSpec{FailureDomain: "Device", SysRepCount: 2, TrlogKeepDays: 1.5, CommitNWait: 1}
	setup := NewSetup(spec, "ns", r, r.Members)
	g.Expect(json.Marshal(setup["a"])).To(MatchJSON(`{
		"ccow": {"trlog": {"interval": 10},
			"tenant": {"failure_domain": 0, "replication_count": 2, "sync_put": 2,
				"sync_put_named": 2, "sync_put_commit_wait": 0},
			"network": {"broker_interfaces": "eth0", "server_unix_socket": "/opt/nedge/var/run/sock/ccowd.sock"}},
		"ccowd": {"repdev_bg_config": {"trlog_delete_after_hours": 36, "speculative_backref_timeout": 129600000},
			"zone": 2, "transport": ["rtrd"],
			"network": {"server_interfaces": "eth0", "server_unix_socket": "/opt/nedge/var/run/sock/ccowd.sock"}},
		"auditd": {"is_aggregator": 0}, "ipv4_autodetect": 1, "nodeType": "target",
		"cluster_nodes": ["rook-edgefs-target-0.rook-edgefs-target.ns", "rook-edgefs-target-1.rook-edgefs-target.ns"],
		"rtrd": {"devices": [{"name": "h0", "device": "/dev/h0", "psize": 16384, "verify_chid": 1, "sync": 1,
			"wal_disabled": 1, "hdd_readahead": 64, "mdcache_reserved": 30, "bcache_writearound": 1,
			"payload_s3_bucket_url": "http://b", "payload_s3_region": "us-east-1", "payload_s3_min_kb": 0,
			"payload_s3_capacity": 0,
			"payload_s3_key_file": "/opt/nedge/etc/secrets/s/secret.key", "payload_s3_sync_get_max": 4}]},
		"rtrdslaves": [{"devices": []}], "rtlfs": {"devices": []}, "rtkvs": {"backend": "", "devices": []}}`))
	g.Expect(setup["b"]).To(And(HaveField("NodeType", "gateway"), HaveField("RtrdSlaves", BeEmpty())))
}

func TestKeyValueDisksShareAJournalOnlyIfTheyMust(t *testing.T) {
	g, off := NewWithT(t), tuning(edgefsv1.StorageConfig{"walMode": "off", "maxSizeGB": "2"})
	g.Expect(KeyValue(freeDisks("ss"), []string{"/a", "/b"}, off)[1]).
		To(And(HaveField("Journal", "/b"), HaveField("WALDisabled", 2), HaveField("JournalSize", int64(2<<30))))
	g.Expect(KeyValue(freeDisks("sss"), []string{"/a", "/b"}, off)).To(HaveEach(HaveField("Journal", "/a")))
}

// Fault 11.
func TestReplicationCountsOnlyMembersWithData(t *testing.T) {
	two := [][]Disk{{{}}, {{}}}
	for want, c := range map[string]struct {
		domain string
		record Record
	}{
		"on 2 zones": {"", Record{Backend: edgefsv1.BackendAuto,
			Members: []*Member{{Zone: 1}, {Zone: 1}, {Zone: 2}, {Zone: 3, Gateway: true}}}},
		"on 2 hosts": {"host", Record{Backend: edgefsv1.BackendDisks, Slaves: 1,
			Members: []*Member{{Daemons: two}, {Daemons: two}}}},
		"on 2 devices": {"Device", Record{Backend: edgefsv1.BackendDirectories, Directories: []string{"/a", "/b"},
			Members: []*Member{{}, {Gateway: true}}}},
		"on 0 zones": {"zone", Record{Backend: edgefsv1.BackendAuto,
			Members: []*Member{{}, {}, {}}}},
		"for b too": {"device", Record{Backend: edgefsv1.BackendAuto,
			Members: []*Member{{Zone: 1}, {Node: "b", Gateway: true}}}},
	} {
		err := CheckReplication(&edgefsv1.ClusterSpec{FailureDomain: c.domain}, &c.record, c.record.Members)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(want)))
	}
}

func TestAsManyMembersFitAsTheManualSays(t *testing.T) {
	for nodes, each := range map[int]int{125: 1, 90: 20} {
		r := &Record{Backend: edgefsv1.BackendDisks}
		free := freeDisks(strings.Repeat("h", each))
		for _, d := range free {
			d.Links = []string{disks.ByID + "ata-" + strings.Repeat("x", 36)}
		}
		daemons, _ := Raw(free, tuning(nil), 0)
		for i := range nodes {
			r.Members = append(r.Members, &Member{Node: fmt.Sprint("node-", i, ".example.com"), Daemons: daemons})
		}
		text, err := json.Marshal(NewSetup(&edgefsv1.ClusterSpec{}, "rook-edgefs", r, r.Members))
		NewWithT(t).Expect(len(text), err).To(BeNumerically("~", corev1.MaxSecretSize*0.875, corev1.MaxSecretSize*0.125))
	}
}

func TestAReopenedMemberKeepsTheDisksOfItsSlaves(t *testing.T) {
	g, spec := NewWithT(t), &edgefsv1.ClusterSpec{}
	old, err := ReadOld(edgefsv1.BackendDisks, map[string]string{
		"/d/.etc/ccow/rt-rd.json":   `{"devices":[{"name":"first"}]}`,
		"/d/.etc-1/ccow/rt-rd.json": `{"devices":[{"name":"second","psize":4096,"detached":1}]}`,
	})
	g.Expect(err).NotTo(HaveOccurred())
	r := &Record{Backend: edgefsv1.BackendDisks, Slaves: 2, Members: []*Member{{Node: "a", Reopened: true, Old: old}}}
	setup := NewSetup(spec, "ns", r, r.Members)
	g.Expect(setup["a"].Rtrd.Devices).To(BeEmpty())
	second := Disk{Device: Device{Name: "second"}, PageSize: 4096, Detached: 1}
	g.Expect(setup["a"].RtrdSlaves).To(Equal([]List[Disk]{{[]Disk{second}}, {[]Disk{}}}))
	recovered := setup.Recover(Record{})
	g.Expect(NewSetup(spec, "ns", recovered, recovered.Members)).To(Equal(setup), "after the record was lost")

	r.Members[0].Old = Old{Disks: old.Disks, Data: 2, Daemons: []int{0, 1}}
	g.Expect(NewSetup(spec, "ns", r, r.Members)["a"].RtrdSlaves).To(BeEmpty(), "a record of format version 1")
}

func TestAWriteWaitsForAtMostFourReplicas(t *testing.T) {
	NewWithT(t).Expect(Settings(&edgefsv1.ClusterSpec{SysRepCount: 6}, false).Ccow.Tenant).
		To(And(HaveField("ReplicationCount", int32(6)), HaveField("SyncPut", int32(4)), HaveField("SyncPutNamed", int32(4))))
}
