//go:build kms

package kms

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/kms/request"
)

var (
	realCryptsetup, _ = exec.LookPath("cryptsetup")
	cheap             = []string{"--pbkdf", "pbkdf2", "--pbkdf-force-iterations", "1000"}
)

func cryptsetup(t *testing.T, key string, args ...string) error {
	command := exec.CommandContext(t.Context(), realCryptsetup, append(args, "--key-file", "-")...)
	command.Stdin = strings.NewReader(key)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

// format makes a LUKS device in a file.
func format(t *testing.T, key string, options ...string) string {
	g, device := NewWithT(t), filepath.Join(files(t, "disk", ""), "disk")
	g.Expect(os.Truncate(device, 4<<20)).To(Succeed())
	if len(options) == 0 {
		options = []string{"--type", "luks2", "--luks2-keyslots-size", "1M"}
	}
	g.Expect(cryptsetup(t, key, append(append([]string{"luksFormat", "-q", device}, options...), cheap...)...)).
		To(Succeed())
	return device
}

func addKey(t *testing.T, device, key, added, slot string) {
	args := []string{"luksAddKey", "--key-slot", slot, device, filepath.Join(files(t, "key", added), "key")}
	NewWithT(t).Expect(cryptsetup(t, key, append(args, cheap...)...)).To(Succeed())
}

func opens(t *testing.T, device, key string) bool {
	return cryptsetup(t, key, "open", "--test-passphrase", device) == nil
}

// sabotage puts a cryptsetup on the PATH whose call with a number fails: "before" it starts, "after" it has ended, or
// because it is killed at its write with a number. The returned function undoes that, and reports whether it happened.
func sabotage(t *testing.T, call int, how string) (happened func() bool) {
	dir := files(t, "cryptsetup", fmt.Sprintf(`#!/bin/bash
dir=${0%%/*}
echo "$*" >>"$dir/calls"
mapfile calls <"$dir/calls"
((${#calls[@]} == %d)) || exec %s "$@"
case %s in
before) ;;
after) %[2]s "$@" ;;
*) strace -o /dev/null -e inject=write:signal=KILL:when=%[3]s %[2]s "$@"; code=$?; ((code == 137)) || exit $code ;;
esac
touch "$dir/happened"
exit 137
`, call, realCryptsetup, how))
	path := os.Getenv("PATH")
	t.Setenv("PATH", dir+":"+path)
	return func() bool {
		t.Setenv("PATH", path)
		calls, _ := os.ReadFile(filepath.Join(dir, "calls"))
		NewWithT(t).Expect(string(calls)).NotTo(MatchRegexp(`[\w+/]{100}`), "a key is in the arguments")
		_, err := os.Stat(filepath.Join(dir, "happened"))
		return err == nil
	}
}

// osd is an OSD with two devices, one of which has a recovery passphrase.
type osd struct {
	t       *testing.T
	devices []string
	kms     *flaky
}

func newOSD(t *testing.T) *osd {
	key := request.NewKey()
	o := &osd{t, []string{format(t, key), format(t, key)}, &flaky{entry: Entry{Key: key}}}
	addKey(t, o.devices[0], key, "recovery", "2")
	return o
}

func (o *osd) rotate(seed string) error {
	return (&Store{FSID: ourFSID, provider: o.kms}).Rotate(o.t.Context(), "pvc", o.devices, seed)
}

func (o *osd) expectOpens(key string, want bool) {
	o.t.Helper()
	for _, device := range o.devices {
		NewWithT(o.t).Expect(opens(o.t, device, key)).To(Equal(want))
	}
}

func TestRotationSurvivesAKillAtEveryStep(t *testing.T) {
	g, o, kills := NewWithT(t), newOSD(t), map[string]int{}
	// attempt rotates the key once, with one failure, and reports whether the rotation came as far as that failure.
	attempt := func(call int, how string) bool {
		old, seed := o.kms.entry.Key, request.NewKey()
		undo := sabotage(t, call, how)
		err, happened := o.rotate(seed), undo()
		g.Expect(err != nil).To(Equal(happened), "call %d, %s: %v", call, how, err)
		if happened {
			kills[how]++
			o.expectOpens(o.kms.entry.Key, true)
			g.Expect(o.rotate(seed)).To(Succeed(), "call %d, %s", call, how)
		}
		g.Expect(o.kms.entry.Key).To(Equal(request.NextKey(old, seed)))
		o.expectOpens(o.kms.entry.Key, true)
		o.expectOpens(old, false)
		return happened
	}
	for call := 1; attempt(call, "before"); call++ {
		attempt(call, "after")
		for write := 1; attempt(call, fmt.Sprint(write)); write++ {
			g.Expect(write).To(BeNumerically("<", 100))
		}
	}
	g.Expect(opens(t, o.devices[0], "recovery")).To(BeTrue())
	// Each device gets a slot and loses a slot, and each of these changes writes the slot and two headers.
	g.Expect(kills["3"]).To(BeNumerically(">=", 4))
	t.Logf("kills: %v", kills)
}

func TestRotationSurvivesALateWrite(t *testing.T) {
	for _, retriesBeforeArrival := range []int{0, 1, 2} {
		g, o := NewWithT(t), newOSD(t)
		old := o.kms.entry.Key
		o.kms.timeOut = true
		g.Expect(o.rotate("seed")).To(MatchError(ContainSubstring("timeout")))
		o.expectOpens(old, true)
		o.kms.timeOut = false
		for range retriesBeforeArrival {
			g.Expect(o.rotate("seed")).To(Succeed())
		}
		o.kms.entry = o.kms.late[0]
		o.expectOpens(o.kms.entry.Key, true)
		g.Expect(o.rotate("seed")).To(Succeed())
		o.expectOpens(o.kms.entry.Key, true)
		o.expectOpens(old, false)
	}
}

func TestRotationKeepsWhatItDoesNotKnow(t *testing.T) {
	g, o := NewWithT(t), newOSD(t)
	old := o.kms.entry.Key
	// This is the slot that luksAddKey picks by itself.
	addKey(t, o.devices[1], old, "administrator", "1")
	g.Expect(o.rotate("seed")).To(MatchError(ContainSubstring("key slot 1 contains an unknown passphrase")))
	g.Expect(opens(t, o.devices[1], "administrator")).To(BeTrue())
	g.Expect(opens(t, o.devices[0], request.NextKey(old, "seed"))).To(BeFalse())

	o.devices[1] = format(t, "another cluster's key")
	g.Expect(o.rotate("seed")).To(MatchError(ContainSubstring("the stored key opens neither")))
	o.devices[1] += "-missing"
	g.Expect(o.rotate("seed")).To(MatchError(ContainSubstring("luksDump failed")))
	g.Expect(o.kms.entry.Key).To(Equal(old))
}

func TestRotationAfterRookAndOnLUKS1(t *testing.T) {
	g, o := NewWithT(t), newOSD(t)
	old := o.kms.entry.Key
	// Rook's rotation begins by copying the key to slot 1.
	addKey(t, o.devices[0], old, old, "1")
	o.devices[1] = format(t, old, "--type", "luks1")
	g.Expect(o.rotate("seed")).To(Succeed())
	o.expectOpens(o.kms.entry.Key, true)
	o.expectOpens(old, false)
}
