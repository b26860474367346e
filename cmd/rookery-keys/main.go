// Command rookery-keys fetches and rotates the encryption keys of OSDs, in their pods and in the operator's Jobs. It is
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
	"time"

	"github.com/rookery-io/rookery/internal/kms"
	"github.com/rookery-io/rookery/internal/kms/luks"
	"github.com/rookery-io/rookery/internal/kms/request"
)

const usage = `usage: rookery-keys install DIR   copy this program into DIR
       rookery-keys fetch         write a key from the KMS to ` + request.KeyDir + "/" + request.KeyFile + `
       rookery-keys create        create the key if there is none, and then fetch it
       rookery-keys check         check that keys can be fetched
       rookery-keys rotate        replace a key in the KMS and on an OSD's devices
       rookery-keys add-key       add the next key to an OSD's devices
       rookery-keys remove-key    remove the old key from an OSD's devices
All commands but install read their request, as JSON, from $` + request.Env

// timeout keeps a device that hangs from blocking the rotation of other OSDs.
const timeout = 10 * time.Minute

// paths says where the files are.
type paths struct{ input, key, terminationLog string }

func main() {
	at := paths{request.InputDir, filepath.Join(request.KeyDir, request.KeyFile), "/dev/termination-log"}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	err := run(ctx, os.Args[1:], os.Getenv(request.Env), at)
	if cancel(); err != nil {
		// The operator shows the last line of the log.
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, input string, at paths) error {
	command := strings.Join(args, " ")
	if dir, found := strings.CutPrefix(command, "install "); found {
		return install(dir)
	}
	if input == "" {
		return errors.New(usage)
	}
	var r request.Request
	decoder := json.NewDecoder(strings.NewReader(input))
	// An unknown field comes from a newer operator, and may be a safeguard.
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&r); err != nil {
		return fmt.Errorf("$%s is not a valid request: %w", request.Env, err)
	}
	store := &kms.Store{KMS: r.KMS, FSID: r.FSID, Dir: at.input}
	switch {
	case command == request.Check:
		for _, pvc := range r.PVCs {
			if _, err := store.Fetch(ctx, pvc); err != nil {
				return err
			}
		}
		return nil
	case command == request.AddKey || command == request.RemoveKey:
		return changeDevices(ctx, command, r, at)
	case len(r.PVCs) != 1:
		return errors.New(usage)
	case command == request.Fetch:
		return at.deliver(store.Fetch(ctx, r.PVCs[0]))
	case command == request.Create:
		return at.deliver(store.Create(ctx, r.PVCs[0]))
	case command == request.Rotate:
		seed, err := at.read(request.SeedFile)
		if err != nil {
			return err
		}
		if len(r.Devices) == 0 {
			return errNoDevices
		}
		return store.Rotate(ctx, r.PVCs[0], r.Devices, seed)
	default:
		return errors.New(usage)
	}
}

// errNoDevices stops a rotation that would replace the stored key, and the key of no device.
var errNoDevices = errors.New("the request names no device")

func changeDevices(ctx context.Context, command string, r request.Request, at paths) (err error) {
	if r.OSDUUID != "" {
		if r.Devices, err = luks.LogicalVolumes(ctx, r.OSDUUID); err != nil {
			return err
		}
	}
	if len(r.Devices) == 0 {
		return errNoDevices
	}
	seed, err := at.read(request.SeedFile)
	if err != nil {
		return err
	}
	old, err := at.read(request.OldKeyFile)
	if err != nil {
		return err
	}
	if command == request.AddKey {
		return luks.Add(ctx, r.Devices, old, request.NextKey(old, seed))
	}
	return luks.Remove(ctx, r.Devices, request.NextKey(old, seed))
}

// read returns the exact content of an input file.
func (at paths) read(file string) (string, error) {
	text, err := os.ReadFile(filepath.Join(at.input, file)) //nolint:gosec // the names are constants
	if err == nil && len(text) == 0 {
		err = fmt.Errorf("the file %s is empty", file)
	}
	return string(text), err
}

// deliver writes the key of an entry to its file, unless there is an error.
func (at paths) deliver(e kms.Entry, err error) error {
	if err == nil && e.ID != "" {
		err = os.WriteFile(at.terminationLog, []byte(request.IDMessage+e.ID), 0o600)
	}
	if err != nil {
		return err
	}
	//nolint:gosec // The main container is another user's, and need not have the capability to read others' files.
	return os.WriteFile(at.key, []byte(e.Key), 0o644)
}

func install(dir string) error {
	program, err := os.ReadFile("/proc/self/exe")
	if err != nil {
		return err
	}
	//nolint:gosec // The pod's main container runs the copy, possibly as another user.
	return os.WriteFile(filepath.Join(dir, "rookery-keys"), program, 0o755)
}
