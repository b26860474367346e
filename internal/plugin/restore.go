package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"filippo.io/age"
	"github.com/spf13/cobra"

	"github.com/rookery-io/rookery/internal/backup"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// restoreResult is the plan of a restore, and whether the plan has been carried out.
type restoreResult struct {
	Namespace string    `json:"namespace"`
	FSID      string    `json:"fsid"`
	Created   time.Time `json:"created"`
	*backup.Plan
	Applied bool `json:"applied"`
}

// write shows the plan until it is applied, and then what to do next.
func (r restoreResult) write(w *strings.Builder) {
	if r.Applied {
		fmt.Fprintf(w, "Restored the objects of cluster %s with %s.\n", r.FSID, status.Count(r.Writes(), "write"))
		if r.NeedsRecovery {
			fmt.Fprintf(w, "No mon starts yet. Run `kubectl rookery recover -n %s` to bring the cluster back.\n", r.Namespace)
		}
		return
	}
	fmt.Fprintf(w, "Backup of cluster %s in namespace %s, made at %s\n",
		r.FSID, r.Namespace, r.Created.Format(time.RFC3339))
	for _, step := range r.Steps {
		fmt.Fprintf(w, "  %s\t%s\n", step.Action, strings.TrimSuffix(step.String()+": "+step.Note, ": "))
	}
	for _, warning := range r.Warnings {
		fmt.Fprintf(w, "Warning: %s.\n", warning)
	}
}

func (s *session) restoreBackupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore -f FILE (--identity KEYFILE | --passphrase-file FILE)",
		Short: "Create the objects of a backup that are missing", Args: cobra.NoArgs,
	}
	flags := cmd.Flags()
	path := flags.StringP("filename", "f", "", "the backup file, or - for standard input")
	keyFile := flags.String("identity", "", "a file with an age private key")
	passphraseFile := flags.String(flagPassphraseFile, "", "a file whose first line is the passphrase")
	dryRun, yes := flags.Bool("dry-run", false, "show the plan, and change nothing"), yesFlag(cmd)
	cobra.CheckErr(cmd.MarkFlagRequired("filename"))
	cmd.MarkFlagsOneRequired("identity", flagPassphraseFile)
	cmd.MarkFlagsMutuallyExclusive("identity", flagPassphraseFile)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *path == standardStream && !*yes && !*dryRun {
			return errors.New("standard input cannot give both the file and the confirmation; add --dry-run or --yes")
		}
		keys, err := decryptionKeys(*keyFile, *passphraseFile)
		if err != nil {
			return err
		}
		archive, err := s.openBackup(*path, keys)
		if err != nil {
			return err
		}
		r, err := s.planRestore(cmd.Context(), archive)
		switch {
		case err != nil:
			return err
		case len(r.Obstacles) > 0:
			return cmp.Or(s.print(r), errors.New("nothing was changed: "+strings.Join(r.Obstacles, "\n")))
		case *dryRun:
			return s.print(r)
		default:
			return s.applyRestore(cmd.Context(), r, *yes)
		}
	}
	return cmd
}

func (s *session) openBackup(path string, keys []age.Identity) (*backup.Archive, error) {
	if path == standardStream {
		return backup.Open(s.In, keys...)
	}
	file, err := os.Open(path) //nolint:gosec // the user names the file
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return backup.Open(file, keys...)
}

func (s *session) planRestore(ctx context.Context, archive *backup.Archive) (restoreResult, error) {
	r := restoreResult{Namespace: archive.Namespace(), FSID: archive.FSID(), Created: archive.Created}
	if named := s.flags.Namespace; named != nil && *named != "" && *named != r.Namespace {
		return r, fmt.Errorf("the backup is of namespace %s, which its volumes name, and cannot be restored into "+
			"namespace %s; leave out --namespace", r.Namespace, *named)
	}
	if err := s.connect(); err != nil {
		return r, err
	}
	live, err := backup.Observe(ctx, s.api, archive)
	if err != nil {
		return r, err
	}
	r.Plan = backup.PlanRestore(archive, live)

	operators, err := s.operators(ctx)
	if err == nil && len(operators) == 0 {
		r.Warnings = append(r.Warnings, "the Rookery operator is not installed; install Rookery, "+
			"and do not let Rook's operator run, which would start empty mons")
	}
	return r, err
}

func (s *session) applyRestore(ctx context.Context, r restoreResult, yes bool) error {
	// With --output, standard output gets only the final result.
	text := s
	if s.output != "" {
		text = s.printingToErrOut("")
	}
	if err := text.print(r); err != nil {
		return err
	}
	question := fmt.Sprintf("The restore makes the %s above, and deletes nothing.\n"+
		"If the old cluster may still be running, stop its nodes first.", status.Count(r.Writes(), "write"))
	if err := s.confirm(yes || r.Writes() == 0, question, r.Namespace); err != nil {
		return err
	}
	if err := r.Apply(ctx, s.api); err != nil {
		return fmt.Errorf("%w; the restore is incomplete, and continues when you run the same command again", err)
	}
	r.Applied = true
	return s.print(r)
}
