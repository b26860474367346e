package report

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// CephTool runs `ceph` with arguments, and returns its output.
type CephTool func(ctx context.Context, args ...string) (string, error)

// cephCommands only read, and print neither keys nor the values of options.
func cephCommands() []string {
	return []string{
		"status", "health detail", "versions", "mon dump", "osd tree", "osd pool ls detail", "fs dump", "osd df", "crash ls",
	}
}

// addCeph stops after a failure of the first command, which fails only if the mons do not answer.
func addCeph(ctx context.Context, start func(context.Context) (CephTool, error), a *archive) {
	if start == nil {
		a.miss("ceph/", errors.New("no CephCluster was found"))
		return
	}
	ceph, err := start(ctx)
	if err != nil {
		a.miss("ceph/", err)
		return
	}
	for i, command := range cephCommands() {
		file := "ceph/" + strings.ReplaceAll(command, " ", "-") + ".txt"
		limited, cancel := context.WithTimeout(ctx, requestTimeout)
		output, err := ceph(limited, strings.Fields(command)...)
		cancel()
		switch {
		case err == nil:
			a.add(file, output)
		case i == 0:
			a.miss("ceph/", fmt.Errorf("the mons do not answer: %w", err))
			return
		default:
			a.miss(file, err)
		}
	}
}
