package node

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	// luksDisk has room for the 16 MiB of a LUKS2 header.
	luksDisk = 20 << 20
	diskKey  = "the key of the disk"
)

var withFormats = device.ScanRequest{Formats: true}

// newCryptNode has the real cryptsetup, except that a mapping is a separate file.
func newCryptNode(t *testing.T) *fakeNode {
	f := newFakeNode(t)
	installed, err := exec.LookPath("cryptsetup")
	if err != nil {
		t.Skip("cryptsetup is not installed")
	}
	f.file(device.KeyFile, diskKey)
	f.file("/dev/mapper/control", "")
	f.program("cryptsetup", fmt.Sprintf(`echo "$*" >>%q
		[ "$1" = open ] || exec %s "$@"
		%[2]s "$@" --test-passphrase && for name; do :; done && truncate -s 1M %q"/$name"`,
		f.path("/calls"), installed, f.path("/dev/mapper")))
	f.program("dmsetup", `rm "`+f.path("/dev/mapper")+`/$3"`)
	return f
}

// encrypted adds a device with a LUKS header.
func (f *fakeNode) encrypted(name, uuid string, flags ...string) {
	f.disk(name, luksDisk)
	_, err := tool(f.t.Context(), []byte(diskKey), "cryptsetup", append([]string{"luksFormat", "--batch-mode",
		"--pbkdf", "pbkdf2", "--pbkdf-force-iterations", "1000", "--uuid", uuid, "--key-file", "-", f.path("/dev", name),
	}, flags...)...)
	f.Expect(err).NotTo(HaveOccurred())
}

func ownedBy(cluster string) []string {
	return []string{"--subsystem", "ceph_fsid=" + cluster, "--label", "pvc_name=set-data-0"}
}

func TestLUKSHeaders(t *testing.T) {
	f := newCryptNode(t)
	f.encrypted("pvc", uuidOf(1), ownedBy(fsid)...)
	f.encrypted("ceph-volume", uuidOf(2), "--subsystem", "ceph_fsid="+uuidOf(7))
	f.encrypted("home", uuidOf(3), "--subsystem", "other", "--label", "pvc_name=x")
	f.encrypted("luks1", uuidOf(4), "--type", "luks1")
	f.disk("blank", smallDisk)
	f.forbidWrites()
	found := f.scan(withFormats)
	for name, want := range map[string]*device.LUKS{
		"pvc": {UUID: uuidOf(1), FSID: fsid, PVC: "set-data-0"}, "ceph-volume": {UUID: uuidOf(7)},
		"home": {UUID: uuidOf(3)}, "luks1": {UUID: uuidOf(4)}, "blank": nil,
	} {
		f.Expect(found[name].LUKS).To(Equal(want), name)
	}
}

func TestAnEncryptedOSDIsCompleteOnlyAfterMkfs(t *testing.T) {
	f := newCryptNode(t)
	order := device.Order{UUID: uuidOf(1), ID: 1, Encrypted: true, Devices: map[device.Role]device.Target{}}
	for _, role := range []device.Role{device.Data, device.Metadata} {
		f.disk("rookery-"+string(role), luksDisk)
		// A label has room for 38 characters of the name.
		order.Devices[role] = device.Target{
			Path: device.PVCPrefix + string(role), PVC: string(role) + strings.Repeat("x", 50),
		}
	}
	request := device.FormatRequest{
		ScanRequest: device.ScanRequest{PVCs: true, Formats: true}, FSID: fsid, OSDs: []device.Order{order},
	}
	format := func() device.Report {
		report, err := f.Format(t.Context(), request)
		f.Expect(err).NotTo(HaveOccurred())
		f.Expect(glob(f.path("/dev/mapper"), "*dmcrypt")).To(BeEmpty(), "every mapping is removed")
		return report
	}

	f.file(device.KeyFile, "")
	f.Expect(format()).To(And(HaveField("Failures", ConsistOf(ContainSubstring("key in"))),
		HaveField("Devices", HaveEach(HaveField("Label", BeNil())))))

	f.file(device.KeyFile, diskKey)
	t.Setenv("KILL_AT", "2")
	f.Expect(format()).To(And(HaveField("Failures", HaveLen(1)),
		HaveField("Devices", HaveEach(HaveField("LUKS", Equal(&device.LUKS{UUID: order.UUID}))))))

	t.Setenv("KILL_AT", "")
	report := format()
	f.Expect(report.Failures).To(BeEmpty())
	f.Expect(order.Done(fsid, report.Devices)).To(BeTrue())
	f.Expect(report.Devices).To(HaveEach(And(HaveField("LUKS.FSID", fsid), HaveField("LUKS.PVC", HaveLen(38)))))
	calls := read(f.path("/calls"))
	f.Expect(calls + f.output.String()).NotTo(ContainSubstring(diskKey))

	f.forbidWrites()
	f.Expect(format().Failures).To(BeEmpty())
	f.Expect(read(f.path("/calls"))).To(Equal(calls))
}

func TestWipingLUKSCanBeKilledAfterEachWrite(t *testing.T) {
	f := newCryptNode(t)
	f.encrypted("ours", uuidOf(1), ownedBy(fsid)...)
	f.encrypted("theirs", uuidOf(2), ownedBy("another")...)
	f.encrypted("home", uuidOf(3))
	before := f.scan(withFormats)
	for writes := 0; ; writes++ {
		f.killAfter(writes)
		err := f.Wipe(t.Context(), wipeRequest)
		if !errors.Is(err, errKilled) {
			f.Expect(err).NotTo(HaveOccurred())
			f.Expect(writes).To(BeNumerically(">", luksDisk/chunkSize))
			break
		}
		f.Expect(f.scan(withFormats)).To(Equal(before), "after %d writes", writes)
	}
	f.Expect(f.device("ours").InUse()).To(BeEmpty())
	f.Expect(f.zero("ours", luksHeaders)).To(BeTrue(), "the first key slot is gone")
	for _, name := range []string{"theirs", "home"} {
		f.Expect(f.scan(withFormats)[name]).To(Equal(before[name]))
		f.Expect(f.zero(name, luksHeaders)).To(BeFalse(), name)
	}
}
