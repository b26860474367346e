package osd

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/node/device"
)

// foreignWorld has an OSD of another cluster on a node's disk and on a PVC.
func foreignWorld() *world {
	w := worldWith(nil, "a")
	w.addSet(1)
	theirs := &device.Label{UUID: "u", FSID: "theirs", ID: "0", Complete: true}
	w.disks["n1"][0].Label, w.disks["set-data-0"][0].Label = theirs, theirs
	return w
}

func (w *world) allowWipe() {
	w.cluster.Spec.CleanupPolicy.WipeDevicesFromOtherClusters, w.otherClusters = true, map[string]string{"theirs": ""}
}

func TestNoOtherClusterIsWipedWhileAMonStoreMayBeUnseen(t *testing.T) {
	g, w := NewWithT(t), foreignWorld()
	w.allowWipe()
	w.nodes[1].Status.Conditions[0].Status = corev1.ConditionUnknown
	g.Expect(messages(w.settle())).To(ContainSubstring("a scan of node n2"))
	g.Expect(w.osds).To(BeEmpty())
	w.nodes[1].Status.Conditions[0].Status = corev1.ConditionTrue
	w.settle()
	g.Expect(w.osds).To(HaveLen(2))
}

func TestAFailedCheckOfAnotherClusterRefusesNoPVCForGood(t *testing.T) {
	w := foreignWorld()
	w.allowWipe()
	w.otherClusters = nil
	w.settle()
	w.allowWipe()
	w.settle()
	NewWithT(t).Expect(w.osds).To(HaveLen(2))
}

func TestAPlanShowsEachWipe(t *testing.T) {
	g, w := NewWithT(t), foreignWorld()
	w.settle()
	w.allowWipe()
	g.Expect(planProvision(w.observe()).Later).To(ContainElements(
		And(HaveField("Subject", "n1 /dev/a"), HaveField("Message", ContainSubstring("cluster theirs be wiped"))),
		And(HaveField("Subject", "PVC set-data-0"), HaveField("Message", ContainSubstring("wipeDevicesFromOther"))),
	))
	w.settle()
	w.storage().Removals = []cephv1.OSDRemoval{{UUIDs: []string{w.osds[0].UUID, w.osds[1].UUID}, ReuseDisks: true}}
	g.Expect(planProvision(w.observe()).Later).To(ConsistOf(
		HaveField("Subject", "n1 /dev/a"), HaveField("Subject", "PVC set-data-0")))
}

func TestAnOldAnnotationErasesNoLiveOSD(t *testing.T) {
	for name, old := range map[string]func(live string) volumeState{
		"an earlier OSD":           func(string) volumeState { return volumeState{UUID: "gone", Formatted: true} },
		"an earlier OSD is reused": func(string) volumeState { return volumeState{Purged: "gone"} },
		"the mons were restored":   func(live string) volumeState { return volumeState{Purged: live} },
		"the mons were restored before the format": func(live string) volumeState {
			return volumeState{UUID: "next", Purged: live, Former: "header"}
		},
	} {
		g, w := NewWithT(t), newWorld()
		w.addSet(1)
		w.settle()
		live, header := w.osds[0], &device.LUKS{UUID: "header", FSID: fsid}
		w.disks["set-data-0"][0].Label, w.disks["set-data-0"][0].LUKS = nil, header
		w.storage().Removals = []cephv1.OSDRemoval{{UUIDs: []string{"gone"}, ReuseDisks: true}}
		if w.pvcs["set-data-0"] = old(live.UUID); w.pvcs["set-data-0"].Purged != live.UUID {
			var d appsv1.Deployment
			d.Name, d.Labels = scope.OSDName(live.ID).Deployment(), map[string]string{
				scope.LabelDaemonType: "osd", scope.LabelDaemonID: fmt.Sprint(live.ID), LabelPVC: "set-data-0",
			}
			d.Spec.Template.Spec.Containers = []corev1.Container{
				{Env: []corev1.EnvVar{{Name: workload.EnvOSDUUID, Value: live.UUID}}},
			}
			d.Spec.Selector = &metav1.LabelSelector{}
			w.deployments = []appsv1.Deployment{d}
		}
		w.settle()
		g.Expect(w.disks["set-data-0"][0].LUKS).To(Equal(header), name)
		g.Expect(w.pvcs["set-data-0"]).To(And(HaveField("UUID", live.UUID), HaveField("Formatted", true)), name)
	}
}

func TestADeviceWithLiveDatabasesGetsNoOSD(t *testing.T) {
	g, w := NewWithT(t), worldWith(cephv1.OSDConfig{"metadataDevice": "m"}, "a", "m")
	w.settle()
	before := w.layouts("n1")
	w.storage().Config = cephv1.OSDConfig{"encryptedDevice": "true"}
	g.Expect(w.settle().nodeStatus[0].Devices[1].State).To(Equal(cephv1.DeviceMetadata))
	w.purge(w.osds[0].UUID)
	w.settle()
	g.Expect(w.osds).To(BeEmpty())
	g.Expect(w.layouts("n1")).To(HaveLen(len(before)))
}

func TestAnInterruptedFormatSurvivesAnotherMetadataDevice(t *testing.T) {
	for killAt := 5; killAt <= 6; killAt++ {
		g, w := NewWithT(t), worldWith(cephv1.OSDConfig{"metadataDevice": "m"}, "a", "m", "other")
		w.storage().DeviceFilter = "^a$"
		w.reconcile(never)
		w.runJobs(never)
		w.reconcile(never)
		calls := 0
		w.runJobs(func() bool { calls++; return calls == killAt })
		g.Expect(w.layouts("n1")).To(HaveLen(2))
		// The database's tag is removed before the data's.
		w.disks["n1"][1].Group().Volumes[0].OSD.Unfinished = killAt == 5
		w.storage().Config = cephv1.OSDConfig{"metadataDevice": "other"}
		w.settle()
		g.Expect(w.layouts("n1"), w.broken).To(ContainElements("a lvm data 16320", "other lvm metadata 16320"))
		g.Expect(w.osds).To(HaveLen(1))
	}
}

func TestAnOSDThatIsFinishedAfterTheScanIsNotErased(t *testing.T) {
	g, w := NewWithT(t), worldWith(cephv1.OSDConfig{"encryptedDevice": "true"}, "a")
	w.settle()
	stale := w.osds[0].UUID
	part := w.disks["n1"][0].Group().Volumes[0].OSD
	part.Complete, part.Unfinished, w.osds = false, true, nil
	g.Expect(w.reconcile(never).starting).To(HaveKey(jobName(verbPrepare, "n1")))
	part.Complete, part.Unfinished = true, false
	w.settle()
	g.Expect(w.complete(stale)).To(Equal(1))
}
