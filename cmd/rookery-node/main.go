// Command rookery-node scans, formats and wipes block devices in the operator's Jobs, and probes networks. It is
// linked statically, so that an init container can copy it into a pod that runs another image.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rookery-io/rookery/internal/node"
	"github.com/rookery-io/rookery/internal/node/device"
	"github.com/rookery-io/rookery/internal/node/inspect"
	"github.com/rookery-io/rookery/internal/node/probe"
	"github.com/rookery-io/rookery/internal/node/seal"
)

const usage = `usage: rookery-node install DIR   copy this program into DIR
       rookery-node scan          report block devices and files
       rookery-node format        make raw OSDs, and then report as scan does
       rookery-node wipe          destroy one cluster's OSDs, mon stores and logs
       rookery-node inspect node  describe the node, and answer other nodes, for kubectl rookery doctor
       rookery-node inspect peers test the network to the nodes on standard input, and read their clocks
       rookery-node probe         test a network, until stopped
       rookery-node seal          encrypt the standard input for the operator
scan, format and wipe read their request, as JSON, from $` + device.EnvRequest

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 2 && args[0] == "install" {
		return install(args[1])
	}
	n := node.New(os.Stdout)
	switch strings.Join(args, " ") {
	case "scan":
		return serve(n, withReport(n.Scan))
	case "format":
		return serve(n, withReport(n.Format))
	case "seal":
		return seal.Write(os.Stdout, os.Stdin, os.Getenv(seal.EnvRecipient))
	case "wipe":
		return serve(n, n.Wipe)
	case "inspect node", "inspect peers":
		return inspect.Run(context.Background(), args[1], n, os.Stdin, os.Stdout)
	case "probe":
		return runProbe()
	default:
		return errors.New(usage)
	}
}

func runProbe() error {
	var request probe.Request
	if err := json.Unmarshal([]byte(os.Getenv(probe.EnvRequest)), &request); err != nil {
		return fmt.Errorf("$%s is not a valid request: %w", probe.EnvRequest, err)
	}
	return probe.Run(context.Background(), request, os.Getenv(probe.EnvPodIPs), probe.TargetsFile, os.Stdout)
}

func install(dir string) error {
	program, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		return err
	}
	//nolint:gosec // The pod's main container runs the copy, possibly as another user.
	return os.WriteFile(filepath.Join(dir, "rookery-node"), program, 0o755)
}

// serve decodes the request, and handles it under the node's lock.
func serve[R any](n *node.Node, handle func(context.Context, R) error) error {
	var request R
	decoder := json.NewDecoder(strings.NewReader(os.Getenv(device.EnvRequest)))
	// An unknown field comes from a newer operator, and may be a safeguard.
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return fmt.Errorf("$%s is not a valid request: %w", device.EnvRequest, err)
	}
	lock, err := n.Lock()
	if err != nil {
		return err
	}
	return errors.Join(handle(context.Background(), request), lock.Close())
}

// withReport makes a handler print its report.
func withReport[R any](handle func(context.Context, R) (device.Report, error)) func(context.Context, R) error {
	return func(ctx context.Context, request R) error {
		report, err := handle(ctx, request)
		if err != nil {
			return err
		}
		fmt.Print(device.ReportPrefix)
		return json.NewEncoder(os.Stdout).Encode(report)
	}
}
