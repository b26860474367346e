// Package probe tests a network before Ceph's daemons move to it. A probe picks its addresses as an OSD would, listens
// on them, and connects to the targets that the operator gives it.
package probe

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// The inputs of a probe.
const (
	// EnvRequest contains a Request as JSON, and EnvPodIPs the pod's addresses, separated by commas.
	EnvRequest = "ROOKERY_PROBE"
	EnvPodIPs  = "ROOK_POD_IPS"
	// TargetsFile contains a list of Target as JSON. It is empty until all probes have reported their addresses.
	TargetsFile = "/rookery/probe/targets"
)

const (
	// Firewalls are opened for this range of ports. OSDs take the lowest ports, so probes take the highest.
	firstPort, lastPort = 6800, 7300
	// The payload needs many full-sized packets, which a wrong MTU loses.
	payloadSize = 128 << 10
	timeout     = 3 * time.Second
)

// Request says who a probe is and how it picks its addresses.
type Request struct {
	// Name lets a probe tell another probe from anything else at the same address.
	Name     string      `json:"name"`
	IPv4     bool        `json:"ipv4"`
	IPv6     bool        `json:"ipv6"`
	Networks []Selection `json:"networks"`
}

// Selection picks an address on one of Ceph's networks. Without an interface or limits, that is the pod's address.
type Selection struct {
	Network   string  `json:"network"`
	Interface string  `json:"interface,omitempty"`
	Limits    []Limit `json:"limits,omitempty"`
}

// Limit is a list of ranges, one of which must contain the address.
type Limit struct {
	Ranges []netip.Prefix `json:"ranges"`
	// Source is the setting that has the ranges.
	Source string `json:"source"`
}

// Target is an address to connect to.
type Target struct {
	// What completes the sentence "The probe cannot reach ...".
	What    string         `json:"what"`
	Address netip.AddrPort `json:"address"`
	// Probe is the name of the probe at the address. It is empty for a mon, which is only connected to.
	Probe string `json:"probe,omitempty"`
}

// Report is the state of a probe. The probe prints a line with its report whenever the report changes.
type Report struct {
	// Addresses has the probe's addresses by network. Problem says why the probe has none.
	Addresses map[string][]netip.AddrPort `json:"addresses,omitempty"`
	Problem   string                      `json:"problem,omitempty"`
	// Checked is the digest of the targets that were tried, and Failures describes those that cannot be reached.
	Checked  string   `json:"checked,omitempty"`
	Failures []string `json:"failures,omitempty"`
}

// Digest identifies the content of TargetsFile.
func Digest(targets []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(targets)) }

// Run probes until ctx ends. It tries failed targets again, so that a repair of the network is noticed.
func Run(ctx context.Context, request Request, podIPs, targetsFile string, out io.Writer) error {
	var report, printed Report
	var err error
	if report.Addresses, err = Listen(ctx, request, strings.Split(podIPs, ",")); err != nil {
		report = Report{Problem: err.Error()}
	}
	for ; ctx.Err() == nil; wait(ctx) {
		var targets []Target
		text, _ := os.ReadFile(targetsFile) //nolint:gosec // the path is fixed, and a missing file has no targets
		if json.Unmarshal(text, &targets) == nil && (Digest(text) != report.Checked || len(report.Failures) > 0) {
			report.Checked, report.Failures = Digest(text), Check(ctx, targets)
		}
		if ctx.Err() == nil && !reflect.DeepEqual(report, printed) {
			printed = report
			if err := json.NewEncoder(out).Encode(report); err != nil {
				return err
			}
		}
	}
	return nil
}

func wait(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(time.Second):
	}
}

// Check tries all targets at once, and describes those that cannot be reached.
func Check(ctx context.Context, targets []Target) []string {
	failures := make([]string, len(targets))
	var running sync.WaitGroup
	for i, target := range targets {
		running.Go(func() {
			if err := reach(ctx, target); err != nil {
				failures[i] = fmt.Sprintf("%s at %s: %v", target.What, target.Address, err)
			}
		})
	}
	running.Wait()
	return slices.DeleteFunc(failures, func(failure string) bool { return failure == "" })
}

// reach returns errors without source ports, so that a report stays the same between attempts.
func reach(ctx context.Context, target Target) error {
	conn, err := (&net.Dialer{Timeout: timeout}).DialContext(ctx, "tcp", target.Address.String())
	if errors.Is(err, syscall.ECONNREFUSED) {
		return errors.New("the connection is refused")
	} else if err != nil {
		return errors.New("there is no answer")
	}
	defer conn.Close() //nolint:errcheck // everything has been read
	if target.Probe == "" {
		return nil
	}
	_ = conn.SetDeadline(time.Now().Add(timeout)) // fails only for a closed connection
	greeting, payload := make([]byte, len(target.Probe)), make([]byte, payloadSize)
	if _, err := io.ReadFull(conn, greeting); err != nil || string(greeting) != target.Probe {
		return errors.New("something else answers at that address")
	}
	if _, err = conn.Write(payload); err == nil {
		_, err = io.ReadFull(conn, payload)
	}
	if err != nil {
		return errors.New("small packets arrive and large packets do not, so the MTUs differ")
	}
	return nil
}

// answer is the other end of reach.
func answer(conn net.Conn, name string) {
	defer conn.Close() //nolint:errcheck // the other end reports a failure
	_ = conn.SetDeadline(time.Now().Add(2 * timeout))
	payload := make([]byte, payloadSize)
	_, _ = io.WriteString(conn, name)
	if _, err := io.ReadFull(conn, payload); err == nil {
		_, _ = conn.Write(payload)
	}
}
