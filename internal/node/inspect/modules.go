package inspect

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// Modules says which of the requested modules a kernel lacks.
type Modules struct {
	Release string `json:"release"`
	// Missing has the modules that are not loaded, not built in, and not in /lib/modules.
	Missing []string `json:"missing,omitempty"`
}

func kernelRelease() string {
	var name unix.Utsname
	_ = unix.Uname(&name) // fails only for a bad pointer
	return unix.ByteSliceToString(name.Release[:])
}

func findModules(host Host, sysModule, release string, names []string) (Modules, error) {
	modules, available := Modules{Release: release}, map[string]bool{}
	for _, index := range []string{"modules.builtin", "modules.dep"} {
		var text []byte
		file, err := host.HostPath(path.Join("/lib/modules", release, index))
		if err == nil {
			text, err = os.ReadFile(filepath.Clean(file))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Modules{}, err
		}
		// A line starts with a module's file, such as kernel/drivers/md/dm-mod.ko.xz.
		for line := range strings.Lines(string(text)) {
			file, _, _ := strings.Cut(line, ".ko")
			available[strings.ReplaceAll(path.Base(file), "-", "_")] = true
		}
	}
	for _, name := range names {
		if _, err := os.Stat(filepath.Join(sysModule, name)); err != nil && !available[name] {
			modules.Missing = append(modules.Missing, name)
		}
	}
	return modules, nil
}
