// Package inspect measures a node for `kubectl rookery doctor`. It changes nothing on the node, and judges nothing.
package inspect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/node/probe"
)

const (
	// EnvRequest contains a Request as JSON.
	EnvRequest = "ROOKERY_INSPECT"
	// Life is the time after which `inspect node` exits, so that its pod ends even if nobody deletes the pod.
	Life = 15 * time.Minute

	// A Job that formats disks can have the node's lock for many minutes.
	scanTimeout = 90 * time.Second
)

// Request is the input of `rookery-node inspect node`.
type Request struct {
	Probe probe.Request `json:"probe"`
	// Modules names the kernel modules to look for.
	Modules []string `json:"modules,omitempty"`
	// DataDir is the folder of the node whose filesystem is measured. The folder need not exist yet.
	DataDir string `json:"dataDir,omitempty"`
	// Scan is nil if the disks need no scan.
	Scan *device.ScanRequest `json:"scan,omitempty"`
}

// Result is a measurement, or the reason why there is none.
type Result[T any] struct {
	Value T      `json:"value,omitzero"`
	Error string `json:"error,omitempty"`
}

func resultOf[T any](value T, err error) Result[T] {
	if err != nil {
		return Result[T]{Error: err.Error()}
	}
	return Result[T]{Value: value}
}

// Report is the only line that `rookery-node inspect node` prints.
type Report struct {
	Listeners Result[Listeners]       `json:"listeners"`
	Modules   Result[Modules]         `json:"modules"`
	Space     Result[Space]           `json:"space"`
	Devices   Result[[]device.Device] `json:"devices"`
}

// Host is the node that the pod runs on. *node.Node implements it.
type Host interface {
	HostPath(name string) (string, error)
	Lock() (io.Closer, error)
	Scan(ctx context.Context, request device.ScanRequest) (device.Report, error)
}

// Run runs `rookery-node inspect node` or `rookery-node inspect peers`.
func Run(ctx context.Context, command string, host Host, in io.Reader, out io.Writer) error {
	if command == "peers" {
		var peers []Peer
		if err := json.NewDecoder(in).Decode(&peers); err != nil {
			return fmt.Errorf("standard input is not a list of peers: %w", err)
		}
		return json.NewEncoder(out).Encode(testPeers(ctx, peers))
	}
	var request Request
	if err := json.Unmarshal([]byte(os.Getenv(EnvRequest)), &request); err != nil {
		return fmt.Errorf("$%s is not a valid request: %w", EnvRequest, err)
	}
	ctx, cancel := context.WithTimeout(ctx, Life)
	defer cancel()
	if err := json.NewEncoder(out).Encode(describe(ctx, host, request)); err != nil {
		return err
	}
	<-ctx.Done()
	return nil
}

// describe measures the node. The report's listeners answer other nodes until ctx ends.
func describe(ctx context.Context, host Host, request Request) (report Report) {
	podIPs := strings.Split(os.Getenv(probe.EnvPodIPs), ",")
	report.Listeners = resultOf(listen(ctx, request.Probe, podIPs, time.Now))
	report.Modules = resultOf(findModules(host, "/sys/module", kernelRelease(), request.Modules))
	if request.DataDir != "" {
		report.Space = resultOf(measureSpace(host, request.DataDir))
	}
	if request.Scan != nil {
		report.Devices = scan(ctx, host, *request.Scan, scanTimeout)
	}
	return report
}

// scan takes the node's lock, because a scan opens blank disks exclusively, which could make a format fail.
func scan(ctx context.Context, host Host, request device.ScanRequest, timeout time.Duration) Result[[]device.Device] {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	done := make(chan Result[[]device.Device], 1)
	go func() {
		var report device.Report
		lock, err := host.Lock()
		if err == nil {
			if ctx.Err() == nil {
				report, err = host.Scan(ctx, request)
			}
			err = errors.Join(err, lock.Close())
		}
		if ctx.Err() == nil {
			done <- resultOf(report.Devices, err)
		}
	}()
	select {
	case result := <-done:
		return result
	case <-ctx.Done():
		return Result[[]device.Device]{Error: fmt.Sprintf("the scan did not finish within %v, "+
			"because a Job is working on the node's disks or a disk does not answer", timeout)}
	}
}
