package plugin

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rookery-io/rookery/internal/backup"
)

// standardStream as a file name means standard input or output.
const standardStream = "-"

// backupResult describes a backup file that has been written.
type backupResult struct {
	File      string `json:"file"`
	Bytes     int    `json:"bytes"`
	Namespace string `json:"namespace"`
	FSID      string `json:"fsid"`
	// Objects counts the objects of each kind.
	Objects map[string]int `json:"objects"`
}

func (r backupResult) write(w *strings.Builder) {
	for _, kind := range slices.Sorted(maps.Keys(r.Objects)) {
		fmt.Fprintf(w, "%s\t%d\n", kind, r.Objects[kind])
	}
	file := r.File
	if file == standardStream {
		file = "standard output"
	}
	fmt.Fprintf(w, "Wrote the backup of cluster %s in namespace %s to %s (%d bytes).\n",
		r.FSID, r.Namespace, file, r.Bytes)
}

func (s *session) backupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "backup -f FILE (--recipient KEY | --recipients-file FILE | --passphrase-file FILE)",
		Short: "Save the cluster's identity, keys, resources and volume bindings in an encrypted file", Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	path := flags.StringP("filename", "f", "", "the file to create, or - for standard output")
	publicKeys := flags.StringArray("recipient", nil, "an age public key to encrypt for; may be repeated")
	recipientsFile := flags.String("recipients-file", "", "a file with an age public key on each line")
	passphraseFile := flags.String(flagPassphraseFile, "", "a file whose first line is the passphrase to encrypt with")
	cobra.CheckErr(cmd.MarkFlagRequired("filename"))
	cmd.MarkFlagsOneRequired("recipient", "recipients-file", flagPassphraseFile)
	cmd.MarkFlagsMutuallyExclusive("recipient", flagPassphraseFile)
	cmd.MarkFlagsMutuallyExclusive("recipients-file", flagPassphraseFile)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		recipients, err := encryptionKeys(*publicKeys, *recipientsFile, *passphraseFile)
		if err != nil {
			return err
		}
		cluster, err := s.cluster(cmd.Context())
		if err != nil {
			return err
		}
		archive, err := backup.Collect(cmd.Context(), s.api, cluster, time.Now())
		if err != nil {
			return err
		}
		content, err := backup.Seal(archive, recipients...)
		if err != nil {
			return err
		}
		summary := s
		if *path == standardStream {
			summary = s.printingToErrOut(s.output)
			_, err = s.Out.Write(content)
		} else {
			err = writeNewFile(*path, content)
		}
		if err != nil {
			return err
		}
		counts := map[string]int{}
		for _, obj := range archive.Objects() {
			counts[backup.RefOf(obj).Kind]++
		}
		return summary.print(backupResult{
			File: *path, Bytes: len(content), Namespace: archive.Namespace(), FSID: archive.FSID(), Objects: counts,
		})
	}
	return cmd
}

// printingToErrOut returns a session that prints its results to standard error.
func (s *session) printingToErrOut(output format) *session {
	other := *s
	other.Out, other.output = s.ErrOut, output
	return &other
}

// writeNewFile creates a file that only its owner can read. The file gets its name once it is complete, and never
// replaces another file.
func writeNewFile(path string, content []byte) error {
	temporary, err := os.CreateTemp(filepath.Dir(path), ".rookery-backup-*")
	if err != nil {
		return fmt.Errorf("create %s: %w", path, err)
	}
	defer func() { _ = os.Remove(temporary.Name()) }()
	_, err = temporary.Write(content)
	if err := errors.Join(err, temporary.Sync(), temporary.Close()); err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	if os.Link(temporary.Name(), path) == nil {
		return nil
	}
	// Either the file exists, or the filesystem has no hard links.
	switch _, err := os.Lstat(path); {
	case err == nil:
		return fmt.Errorf("%s exists; choose another name, or remove that file", path)
	case errors.Is(err, fs.ErrNotExist):
		return os.Rename(temporary.Name(), path)
	default:
		return err
	}
}
