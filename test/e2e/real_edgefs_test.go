//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube"
	. "github.com/rookery-io/rookery/test/kit"
)

// edgefsClients writes the file in, and reads it to standard output, through each service.
var edgefsClients = map[string]struct{ write, read string }{
	"s3": {
		"curl -fsS -m 30 -T in http://rook-edgefs-s3-s3:9982/b/s3-first",
		"curl -fsS -m 30 http://rook-edgefs-s3-s3:9982/b/s3-first",
	},
	"s3x": {
		"curl -fsS -m 30 -H 'x-ccow-offset: 0' -H 'x-ccow-length: 4194304' -H 'Content-Type: application/octet-stream' " +
			"--data-binary @in 'http://rook-edgefs-s3x-s3x:4000/b/s3x-first?comp=streamsession&finalize'",
		"curl -fsS -m 30 -H 'x-ccow-offset: 0' -H 'x-ccow-length: 4194304' " +
			"'http://rook-edgefs-s3x-s3x:4000/b/s3x-first?comp=streamsession&cancel'",
	},
	// A server in its grace period creates the file and then refuses the write, so each attempt has another name.
	"nfs": {
		"echo first-$RANDOM >nfs; timeout 30 nfs-cp in nfs://rook-edgefs-nfs-nfs/t/files/$(<nfs) >&2; " +
			"efscli object put cl/t/b/nfs-first nfs",
		"rm -f nfs; efscli object get cl/t/b/nfs-first nfs; timeout 30 nfs-cat nfs://rook-edgefs-nfs-nfs/t/files/$(<nfs)",
	},
	"smb": {
		"timeout 30 smbclient -U root%root //rook-edgefs-smb-smb/share -c 'put in first' >&2",
		"rm -f out; timeout 30 smbclient -U root%root //rook-edgefs-smb-smb/share -c 'get first out' >&2; cat out",
	},
	// The target reports written blocks as unmapped, which qemu trusts for large reads.
	"iscsi": {
		"lun=$(iscsi-ls --url iscsi://rook-edgefs-iscsi-iscsi); " +
			"timeout 30 qemu-img convert -t writethrough -n -f raw -O raw in ${lun%0}1",
		"lun=$(iscsi-ls --url iscsi://rook-edgefs-iscsi-iscsi); rm -f out; " +
			"timeout 30 qemu-img dd -f raw -O raw bs=16k count=256 if=${lun%0}1 of=out; cat out",
	},
}

// edgefsWriter lists the objects whose writes were acknowledged, each with the seconds since the one before.
const edgefsWriter = `mkdir written; : >acknowledged
setsid bash -c 'last=$SECONDS; while [ ! -e stop ]; do
	i=$((i + 1)); head -c 200K /dev/urandom >written/$i
	if curl -fsS -m 10 -T written/$i http://rook-edgefs-s3-s3:9982/b/w$i; then
		echo $i $((SECONDS - last)) >>acknowledged; last=$SECONDS
	fi
	sleep 0.5
done' >/dev/null 2>&1 </dev/null &`

var _ = Describe("EdgeFS on directories", Label("real-edgefs"), Ordered, func() {
	e, served := &realEdgeFS{name: "folders"}, ""
	expectServed := func() {
		GinkgoHelper()
		for kind, client := range edgefsClients {
			Eventually(e.try("{ %s; } | sha256sum", client.read)).Should(HavePrefix(served), kind)
		}
	}
	AfterAll(e.delete)

	It("forms a cluster of three targets, and is Ready only then", func() {
		e.create(`storage: {nodes: [{name: n1}, {name: n2}, {name: n3}], directories: [{path: /var/lib/folder}]}`)
		e.awaitReady()
		Expect(e.deviceStates()).To(And(HaveLen(3), HaveEach("ONLINE")))
		e.initialise()
		e.put("first")
		e.expectObjects()
	})

	It("leaves each daemon in its pod's cgroups", func() {
		groups := onNode("n1", "cat /proc/$(pgrep -x ccow-daemon)/cgroup")
		Expect(regexp.MustCompile(`(?m)^(\d+:memory|0:):.*`).FindString(groups)).To(ContainSubstring("kubepods"))
	})

	It("serves S3, S3X, NFS, SMB and iSCSI", func() {
		e.must(`efscli bucket create cl/t/files; efscli bucket create cl/t/share
			for kind in s3 s3x nfs smb iscsi; do efscli service create $kind $kind; done
			efscli service serve s3 cl/t; efscli service serve s3x cl/t; efscli service serve nfs cl/t/files
			efscli service serve smb cl/t/share; efscli service serve iscsi cl/t/b/lun X-volsize=64M`)
		services := []edgefsv1.Service{
			apply(&edgefsv1.S3{ObjectMeta: e.meta("s3")}, "spec: {instances: 1, s3type: s3g}"),
			apply(&edgefsv1.S3X{ObjectMeta: e.meta("s3x")}, "spec: {instances: 1}"),
			apply(&edgefsv1.NFS{ObjectMeta: e.meta("nfs")}, "spec: {instances: 1}"),
			apply(&edgefsv1.SMB{ObjectMeta: e.meta("smb")}, "spec: {instances: 1}"),
			apply(&edgefsv1.ISCSI{ObjectMeta: e.meta("iscsi")}, "spec: {}"),
		}
		for _, s := range services {
			AwaitReady(s)
		}
		address := must("kubectl", "-n", e.name, "get", "service", "rook-edgefs-iscsi-iscsi", "-ojsonpath={.spec.clusterIP}")
		Expect(e.must("iscsi-ls --url iscsi://%s", address)).To(HavePrefix("iscsi://" + address + ":3260/"))
		served = e.newFile()
		for _, client := range edgefsClients {
			Eventually(e.try("%s", client.write), "4m", "5s").Should(BeEmpty())
		}
		expectServed()
		Expect(e.must("rm -f out; efscli object get cl/t/b/s3-first out; sha256sum out")).To(HavePrefix(served))
	})

	It("restarts each target only when the last has rejoined, and loses no acknowledged write", func() {
		writer := func(script string) string {
			GinkgoHelper()
			out, err := e.in("deploy/rookery-edgefs-health", "efscli", "", script)
			Expect(err).NotTo(HaveOccurred())
			return out
		}
		writer(edgefsWriter)
		seen := map[types.UID]bool{}
		for _, pod := range targetsOf(e.name) {
			seen[pod.UID] = true
		}
		Patch(e.cluster, `{"spec":{"trlogKeepDays":2}}`)
		Eventually(func() int {
			ready := 0
			for node, pod := range targetsOf(e.name) {
				if !kube.PodReady(&pod) || pod.DeletionTimestamp != nil {
					continue
				}
				if ready++; !seen[pod.UID] {
					seen[pod.UID] = true
					var table struct{ Servers []struct{ IP string } }
					text := onNode(node, "cd /var/lib/folders/.state; cat $(basename $(readlink flexhash.json))")
					Expect(json.Unmarshal([]byte(text), &table)).To(Succeed())
					Expect(len(table.Servers)).To(BeNumerically(">", 1), "%s is ready before it has rejoined", pod.Name)
				}
			}
			Expect(ready).To(BeNumerically(">=", 2))
			return len(seen)
		}, "8m").Should(Equal(6))
		e.awaitReady()

		By("reading through the services that were idle while all targets got new addresses")
		expectServed()
		e.expectObjects()
		acknowledged := strings.Fields(writer("touch stop; cut -d' ' -f1 acknowledged"))
		Expect(len(acknowledged)).To(BeNumerically(">", 10))
		Expect(writer(`for i in $(cut -d' ' -f1 acknowledged); do
			curl -fsS -m 30 http://rook-edgefs-s3-s3:9982/b/w$i | cmp - written/$i; done`)).To(BeEmpty())
		AddReportEntry("writes", fmt.Sprintf("%d acknowledged; the longest gaps, in seconds: %s", len(acknowledged),
			writer("cut -d' ' -f2 acknowledged | sort -n | tail -4 | xargs")))
	})

	It("is not Ready while a target is dead, and keeps serving", func() {
		victim := "n1"
		for _, node := range []string{"n1", "n2", "n3"} {
			pods := must("kubectl", "get", "pods", "-A", "--field-selector", "spec.nodeName="+node, "-oname")
			if !strings.Contains(pods, "-mgr-") && !strings.Contains(pods, "-health-") {
				victim = node
			}
		}
		// The kubelet restarts the daemon, so the daemon is killed for as long as a file exists.
		const marker = "/var/lib/folders/kill"
		onNode(victim, "touch "+marker+"; setsid sh -c 'while [ -e "+marker+" ]; do pkill -KILL -x ccow-daemon; "+
			"sleep 0.2; done' >/dev/null 2>&1 </dev/null &")
		DeferCleanup(func() { onNode(victim, "rm -f "+marker) })
		oneFaulted := ConsistOf("ONLINE", "ONLINE", "FAULTED")
		Eventually(Condition(e.cluster, "Ready")).Should(ContainAll("False TargetsNotOnline", "efscli system status"))
		Eventually(e.deviceStates).Should(oneFaulted)
		e.expectObjects()
		e.put("degraded")
		Expect(e.deviceStates()).To(oneFaulted)
		onNode(victim, "rm "+marker)
		e.awaitReady()
		Eventually(e.deviceStates, "15s").Should(And(HaveLen(3), HaveEach("ONLINE")))
		e.expectObjects()
	})

	It("adds a node, and restarts no other target", func() {
		before := targetsOf(e.name)
		Patch(e.cluster, `{"spec":{"storage":{"nodes":[{"name":"n1"},{"name":"n2"},{"name":"n3"},{"name":"n4"}]}}}`)
		e.awaitReady()
		for node, pod := range before {
			Expect(targetsOf(e.name)[node].UID).To(Equal(pod.UID))
		}
		e.rebuildHashTable(4)
		e.put("four")
		e.expectObjects()
	})

	It("removes a node, and is Ready again once the hash table has dropped the node", func() {
		Patch(e.cluster, `{"spec":{"storage":{"nodes":[{"name":"n1"},{"name":"n2"},{"name":"n3"}]}}}`)
		Eventually(Condition(e.cluster, "Stalled")).Should(ContainAll("True RemovalUnconfirmed"))
		Annotate(e.cluster, edgefsv1.AnnotationConfirmRemoval,
			regexp.MustCompile(`n4/\w+`).FindString(e.cluster.Status.Message))
		Eventually(Condition(e.cluster, "Ready")).Should(ContainAll("False TargetsNotOnline"))
		e.rebuildHashTable(3)
		e.awaitReady()
		e.expectObjects()
	})
})

var _ = Describe("EdgeFS on raw disks", Label("real-edgefs"), Ordered, func() {
	e := &realEdgeFS{name: "disks"}
	const spec = `maxContainerCapacity: 13Gi, storage: {useAllDevices: true, config: {hddReadAhead: "384"},
  nodes: [{name: n1}, {name: n2}, {name: n3}, {name: n4}]}`
	expectAllDisks := func() {
		GinkgoHelper()
		Eventually(e.deviceStates, "30s").Should(And(HaveLen(4), HaveEach("ONLINE")))
		Eventually(e.try("efscli system status -v1")).Should(ContainAll("LAB_n1_1", "LAB_n1_2", "LAB_n2_1", "LAB_n3_1"))
		Expect(onNode("n1", "pgrep -cx ccow-daemon")).To(Equal("2"))
	}
	AfterAll(e.delete)

	It("forms a cluster, with two daemons on one node, and a gateway", func() {
		must("kubectl", "label", "--overwrite", "node", "n4", e.name+"-nodetype=gateway")
		addDisk("n1", 2)
		linkDisk("n1", 2, true)
		for _, node := range []string{"n1", "n2", "n3"} {
			linkDisk(node, 1, true)
			linkPartitions(node)
		}
		e.create(spec)
		e.awaitReady()
		expectAllDisks()
		Expect(onNode("n2", "cat /sys/block/loop321/queue/read_ahead_kb")).To(Equal("384"))
		e.initialise()
		e.put("first")
		e.expectObjects()
	})

	It("comes back with all disks and objects for restore", func() {
		e.delete()
		e.create("devicesResurrectMode: restore, trlogKeepDays: 2, " + spec)
		e.awaitReady()
		expectAllDisks()
		Expect(onNode("n1", "cat /var/lib/disks/.etc-1/ccow/ccowd.json")).
			To(MatchRegexp(`"trlog_delete_after_hours": *48`), "the second daemon has the new setting")
		e.expectObjects()
	})

	It("starts empty for restoreZap", func() {
		e.delete()
		e.create("devicesResurrectMode: restoreZap, " + spec)
		e.awaitReady()
		expectAllDisks()
		e.initialise()
		Expect(e.must("! efscli object get cl/t/b/first-0 out")).To(ContainSubstring("not found"))
		e.put("second")
		e.expectObjects()
	})
})
