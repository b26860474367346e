package node

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/node/device"
)

// order asks for an OSD on the devices as they are now: data, then metadata, then WAL.
func (f *fakeNode) order(id int, names ...string) device.Order {
	order := device.Order{UUID: uuidOf(id), ID: id, Devices: map[device.Role]device.Target{}}
	for i, name := range names {
		d, role := f.device(name), []device.Role{device.Data, device.Metadata, device.WAL}[i]
		order.Devices[role] = device.Target{
			Path: d.Path, Size: d.Size, Identities: d.Identities, Former: []string{uuidOf(99)},
		}
	}
	return order
}

// format returns the failures, having checked that the report has a finished OSD for each order if there are none.
func (f *fakeNode) format(orders ...device.Order) map[string]string {
	report, err := f.Format(f.t.Context(), device.FormatRequest{FSID: fsid, OSDs: orders})
	f.Expect(err).NotTo(HaveOccurred())
	for _, order := range orders {
		f.Expect(len(report.Failures) > 0 || order.Done(fsid, report.Devices)).To(BeTrue())
	}
	return report.Failures
}

func TestFormatMakesWhatItCanAndOnlyOnce(t *testing.T) {
	f := newFakeNode(t)
	f.log = io.Discard
	for _, name := range []string{"sda", "sdb", "sdc", "sdd", "sde"} {
		f.disk(name, smallDisk)
	}
	orders := []device.Order{f.order(1, "sda"), f.order(10, "sdb"), f.order(2, "sdc", "sdd"), f.order(13, "sde")}
	f.write("sdd", 0, osdLabel(2, "another"))
	f.forbidWrites()
	for range 2 {
		f.Expect(f.format(orders...)).To(SatisfyAll(HaveLen(2),
			HaveKeyWithValue("/dev/sdd", ContainSubstring("cluster another")),
			HaveKeyWithValue("/dev/sde", ContainSubstring("no key for osd.13"))))
		f.Expect(f.device("sda").Label).To(Equal(&device.Label{UUID: uuidOf(1), FSID: fsid, ID: "1", Complete: true}))
		f.Expect(f.device("sdb").Label.ID).To(Equal("10"))
		f.Expect(f.device("sdc").InUse()).To(BeEmpty())
		f.program("ceph-osd", "exit 1")
	}
}

func TestFormatReportsOnlyRefusedOSDsAsUntouched(t *testing.T) {
	f := newFakeNode(t)
	f.log = io.Discard
	f.disk("sda", smallDisk)
	f.disk("sdb", smallDisk)
	request := device.FormatRequest{FSID: fsid, OSDs: []device.Order{f.order(1, "sda"), f.order(2, "sdb")}}
	f.write("sdb", 0, osdLabel(7, "another"))
	f.program("ceph-osd", "exit 1")
	f.Expect(f.Format(t.Context(), request)).To(SatisfyAll(
		HaveField("Failures", HaveLen(2)), HaveField("Untouched", ConsistOf(uuidOf(2)))))
}

func TestFormatOnPVCsNeedsNoMountOfTheNode(t *testing.T) {
	f := newFakeNode(t)
	f.disk("rbd0", smallDisk)
	f.disk("sda", smallDisk)
	f.Expect(os.Link(f.path("/dev/rbd0"), f.path("/dev/rookery-data"))).To(Succeed())
	f.Expect(os.RemoveAll(f.path(hostRoot))).To(Succeed())
	order := device.Order{UUID: uuidOf(1), ID: 1, Devices: map[device.Role]device.Target{
		device.Data: {Path: "/dev/rookery-data"},
	}}
	request := device.FormatRequest{ScanRequest: device.ScanRequest{PVCs: true}, FSID: fsid, OSDs: []device.Order{order}}
	f.Expect(f.Format(t.Context(), request)).To(SatisfyAll(
		HaveField("Failures", BeEmpty()), HaveField("Devices", ConsistOf(HaveField("Label.Complete", true)))))
}

func TestFormatResumesAfterMkfsIsKilled(t *testing.T) {
	// The data device has three labels, which are written twice. The other devices have one label each.
	for write := 1; write <= 8; write++ {
		t.Run(strconv.Itoa(write), func(t *testing.T) {
			f := newFakeNode(t)
			f.disk("sda", largeDisk)
			f.disk("sdb", smallDisk)
			f.disk("sdc", smallDisk)
			order := f.order(1, "sda", "sdb", "sdc")
			t.Setenv("KILL_AT", strconv.Itoa(write))
			f.Expect(f.format(order)).To(HaveKeyWithValue("/dev/sda", ContainSubstring("killed")))
			f.Expect(order.Done(fsid, []device.Device{*f.device("sda")})).To(BeFalse())
			t.Setenv("KILL_AT", "")
			f.Expect(f.format(order)).To(BeEmpty())
			f.Expect(f.device("sdb").Label).To(Equal(&device.Label{UUID: uuidOf(1)}))
			f.Expect(f.device("sdc").Label).To(Equal(&device.Label{UUID: uuidOf(1)}))
		})
	}
}

func TestFormatResumesAfterItsWipeIsKilled(t *testing.T) {
	for name, arrange := range map[string]func(*fakeNode){
		"a purged OSD": func(f *fakeNode) { f.osd("sda", largeDisk, 99, fsid) },
		// If the last label were erased before the first, the half-wiped OSD would seem finished.
		"mkfs did not update the last label": func(f *fakeNode) {
			f.osd("sda", largeDisk, 1, fsid)
			f.write("sda", 10<<30, label(uuidOf(1), "main", "multi", "yes"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFakeNode(t)
			arrange(f)
			order := f.order(1, "sda")
			for writes := 0; ; writes++ {
				f.killAfter(writes)
				failures := f.format(order)
				if len(failures) == 0 {
					break
				}
				f.Expect(failures).To(HaveKeyWithValue("/dev/sda", HaveSuffix("killed")))
			}
			f.Expect(f.output.String()).To(Equal("wiped /dev/sda\nformatted /dev/sda as the OSD " + uuidOf(1) + "\n"))
			f.Expect(f.zero("sda", device.LabelSize)).To(BeTrue())
		})
	}
}

func TestFormatReportsAFailedMkfsWithoutKeys(t *testing.T) {
	f := newFakeNode(t)
	f.disk("sda", smallDisk)
	f.program("ceph-osd", `echo "bad key $(cat), not `+keyOf(2)+`" >&2; exit 1`)
	f.Expect(f.format(f.order(1, "sda"))).To(HaveKeyWithValue("/dev/sda", HaveSuffix("bad key [key], not [key]")))
	f.Expect(f.output.String()).To(HaveSuffix("bad key [key], not [key]\n"))
	f.program("ceph-osd", `printf '2026-01-02T03:04:05.678+0000 7f85 -1 \033[0;31mcause\n*** Caught signal\n1:'; exit 1`)
	f.Expect(f.format(f.order(1, "sda"))).To(HaveKeyWithValue("/dev/sda", HaveSuffix("): cause")))
	f.program("ceph-osd", "exit 0")
	f.Expect(f.format(f.order(1, "sda"))).To(HaveKeyWithValue("/dev/sda", ContainSubstring("no complete OSD")))
}

func TestFormatRunsFourAtOnce(t *testing.T) {
	f := newFakeNode(t)
	f.log = io.Discard
	var orders []device.Order
	for id := range 6 {
		f.disk(fmt.Sprint("disk", id), smallDisk)
		orders = append(orders, f.order(id, fmt.Sprint("disk", id)))
	}
	f.program("ceph-osd", `cd "`+f.root+`"; echo start >>events
		for _ in $(seq 100); do [ "$(grep -c start events)" -lt 4 ] || break; sleep 0.1; done
		sleep 0.3; echo end >>events`)
	f.format(orders...)
	f.Expect(slices.Index(strings.Fields(read(f.root, "events")), "end")).To(Equal(4))
}

func TestFormatRejectsABadRequest(t *testing.T) {
	for name, spoil := range map[string]func(*device.FormatRequest){
		"no fsid":         func(r *device.FormatRequest) { r.FSID = "" },
		"no UUID":         func(r *device.FormatRequest) { r.OSDs[1].UUID = "" },
		"zero UUID":       func(r *device.FormatRequest) { r.OSDs[1].UUID = "00000000-0000-0000-0000-000000000000" },
		"upper-case UUID": func(r *device.FormatRequest) { r.OSDs[1].UUID = strings.ToUpper(uuidOf(2)) },
		"same UUID":       func(r *device.FormatRequest) { r.OSDs[1].UUID = uuidOf(1) },
		"same id":         func(r *device.FormatRequest) { r.OSDs[1].ID = 1 },
		"same device":     func(r *device.FormatRequest) { r.OSDs[1].Devices = r.OSDs[0].Devices },
		"no data device":  func(r *device.FormatRequest) { r.OSDs[1].Devices = nil },
		"unknown role":    func(r *device.FormatRequest) { r.OSDs[1].Devices["db"] = device.Target{Path: "/dev/x"} },
	} {
		f := newFakeNode(t)
		f.disk("sda", smallDisk)
		f.disk("sdb", smallDisk)
		request := device.FormatRequest{FSID: fsid, OSDs: []device.Order{f.order(1, "sda"), f.order(2, "sdb")}}
		spoil(&request)
		f.Expect(f.Format(t.Context(), request)).Error().To(HaveOccurred(), name)
		f.Expect(f.zero("sda", 0)).To(BeTrue(), name)
	}
}

func TestAnOSDThatHasRunIsCompleteWhateverItsSpareLabelsSay(t *testing.T) {
	hasRun := label(uuidOf(1), "main",
		"multi", "yes", "ceph_fsid", fsid, "whoami", "1", "ready", "ready", "require_osd_release", "19")
	for name, spare := range map[string][]byte{
		"missing":       make([]byte, device.LabelSize),
		"stale":         label(uuidOf(1), "main", "multi", "yes"),
		"a flipped bit": bytes.Replace(hasRun, []byte("main"), []byte("maio"), 1),
	} {
		t.Run(name, func(t *testing.T) {
			f := newFakeNode(t)
			f.osd("sda", largeDisk, 1, fsid)
			f.write("sda", 0, hasRun)
			f.write("sda", 10<<30, spare)
			f.forbidWrites()
			f.Expect(f.device("sda").Label.Complete).To(BeTrue())
			f.Expect(f.format(f.order(1, "sda"))).To(BeEmpty())
		})
	}
}

func TestAFailureOfCephVolumeQuotesItsCause(t *testing.T) {
	output := "Running command: ceph-osd --mkfs\n stderr: 2026-01-01T00:00:00.000+0000 7f0 -1 the disk is bad\n" +
		" stderr: *** Caught signal (Aborted) **\n" + strings.Repeat(" stderr: 1: frame\n", 9) +
		"--> Was unable to complete a new OSD, will rollback changes\n-->  RuntimeError: not allowed\n"
	f := newFakeNode(t)
	f.Expect(f.quote("ceph-volume", []byte(output), errKilled)).To(MatchError(HaveSuffix("--mkfs the disk is bad")))
}
