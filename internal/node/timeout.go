package node

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"time"

	"github.com/rookery-io/rookery/internal/node/device"
)

// readTimeout limits each read of a device or of the node's files. Tests shorten it.
var readTimeout = 30 * time.Second

// withTimeout returns when work returns or the time is up. It does not wait for work to end, because neither a
// thread nor a process can be killed while the kernel waits for a device.
func withTimeout[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, readTimeout, fmt.Errorf("no answer within %v", readTimeout))
	defer cancel()
	var result, none T
	done := make(chan error, 1)
	go func() {
		var err error
		result, err = work(ctx)
		done <- err
	}()
	select {
	case err := <-done:
		if err != nil {
			err = cmp.Or(context.Cause(ctx), err)
		}
		return result, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// labelReader is the name under which this program runs itself to read a label. A process cannot exit while one of
// its own threads waits for a device. The child inherits neither the node's lock nor the Job's log.
const labelReader = "rookery-read-label"

// foundLabel is the output of the labelReader.
type foundLabel struct {
	Label  *device.Label
	Offset int64
}

func init() {
	if len(os.Args) != 3 || os.Args[0] != labelReader {
		return
	}
	var found foundLabel
	size, _ := strconv.ParseInt(os.Args[2], 10, 64)
	file, err := os.Open(os.Args[1]) //nolint:gosec // The path is one that the scan found under /dev.
	if err == nil {
		found.Label, found.Offset, err = readLabel(file, size)
	}
	if err = cmp.Or(err, json.NewEncoder(os.Stdout).Encode(found)); err != nil {
		fmt.Fprint(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

// readLabelInChild is readLabel with a time limit.
func readLabelInChild(ctx context.Context, path string, size int64) (foundLabel, error) {
	return withTimeout(ctx, func(ctx context.Context) (found foundLabel, err error) {
		child := exec.CommandContext(ctx, "/proc/self/exe")
		child.Args = []string{labelReader, path, strconv.FormatInt(size, 10)}
		output, err := child.Output()
		if exit := (*exec.ExitError)(nil); errors.As(err, &exit) && len(exit.Stderr) > 0 {
			return found, errors.New(string(bytes.TrimSpace(exit.Stderr)))
		} else if err != nil {
			return found, err
		}
		err = json.Unmarshal(output, &found)
		return found, err
	})
}
