package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/node/device"
)

func TestInstallLeavesACopyThatRuns(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(run([]string{"install", dir})).To(Succeed())
	installed := exec.CommandContext(t.Context(), filepath.Join(dir, "rookery-node"), "-test.list", "Install")
	g.Expect(installed.Output()).To(ContainSubstring(t.Name()))
}

// The handler is the test's own, because the real ones would read this machine's disks.
func TestABadRequestIsNotHandled(t *testing.T) {
	for _, request := range []string{"", "{", `{"newField": true}`} {
		t.Setenv(device.EnvRequest, request)
		err := serve(nil, func(context.Context, device.ScanRequest) error { return nil })
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring("not a valid request")), request)
	}
}

func TestTheOperatorCanReadTheReport(t *testing.T) {
	g := NewWithT(t)
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	g.Expect(err).NotTo(HaveOccurred())
	want := device.Report{Devices: []device.Device{{Path: "/dev/sdb"}}}
	handle := withReport(func(context.Context, device.ScanRequest) (device.Report, error) { return want, nil })
	stdout := os.Stdout
	os.Stdout = log
	err = handle(t.Context(), device.ScanRequest{})
	os.Stdout = stdout
	g.Expect(err).NotTo(HaveOccurred())
	text, err := os.ReadFile(log.Name())
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(device.ParseReport(text)).To(Equal(want))
}
