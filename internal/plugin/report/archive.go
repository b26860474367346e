package report

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	folder = "rookery-report/"
	// MissingFile lists what could not be collected.
	MissingFile = "missing.txt"
)

// archive writes a tar.gz file. Its methods may be called concurrently.
type archive struct {
	// scrub must be set before the first file is added.
	scrub func(string) string

	mutex   sync.Mutex
	gzip    *gzip.Writer
	tar     *tar.Writer
	missing []string
	err     error
}

func newArchive(out io.Writer) *archive {
	compressed := gzip.NewWriter(out)
	return &archive{gzip: compressed, tar: tar.NewWriter(compressed)}
}

func (a *archive) add(name, text string) { a.addScrubbed(name, a.scrub(text)) }

func (a *archive) addScrubbed(name, text string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	header := &tar.Header{Name: folder + name, Size: int64(len(text)), Mode: 0o600, ModTime: time.Now()}
	if a.err = cmp.Or(a.err, a.tar.WriteHeader(header)); a.err == nil {
		_, a.err = io.WriteString(a.tar, text)
	}
}

func (a *archive) miss(what string, why error) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.missing = append(a.missing, fmt.Sprintf("%s: %v", what, why))
}

// close returns the lines of MissingFile, and the first error of any write.
func (a *archive) close() (missing []string, err error) {
	var text strings.Builder
	for _, line := range slices.Sorted(slices.Values(a.missing)) {
		line = a.scrub(line)
		missing = append(missing, line)
		text.WriteString(line + "\n")
	}
	a.addScrubbed(MissingFile, text.String())
	return missing, errors.Join(a.err, a.tar.Close(), a.gzip.Close())
}
