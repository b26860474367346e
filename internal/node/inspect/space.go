package inspect

import (
	"errors"
	"fmt"
	"io/fs"
	"path"

	"golang.org/x/sys/unix"
)

// Space is the size of a filesystem in bytes. Available leaves out the blocks reserved for root, as a mon does.
type Space struct {
	Total     uint64 `json:"total"`
	Available uint64 `json:"available"`
}

// measureSpace measures the filesystem that has a folder, or in which the folder would be created.
func measureSpace(host Host, folder string) (Space, error) {
	resolved, err := host.HostPath(folder)
	if parent := path.Dir(folder); errors.Is(err, fs.ErrNotExist) && parent != folder {
		return measureSpace(host, parent)
	}
	var stat unix.Statfs_t
	if err == nil {
		err = unix.Statfs(resolved, &stat)
	}
	if err != nil {
		return Space{}, fmt.Errorf("measure %s: %w", folder, err)
	}
	blockSize := uint64(stat.Bsize) //nolint:gosec // a block size is positive
	return Space{Total: stat.Blocks * blockSize, Available: stat.Bavail * blockSize}, nil
}
