package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// request is what a command has asked the operator to do.
type request struct {
	Removal    *cephv1.OSDRemoval `json:"removal,omitempty"`
	Annotation string             `json:"annotation,omitempty"`
}

func (r request) write(w *strings.Builder) {
	w.WriteString("Requested. Follow the progress with `kubectl rookery status --watch`.\n")
	if r.Removal != nil {
		fmt.Fprintf(w, "If the CephCluster is kept in Git, add this to its spec.storage.removals: "+
			"{osd: %d, uuids: [%s], reuseDisks: %t}\n", *r.Removal.OSD, r.Removal.UUIDs[0], r.Removal.ReuseDisks)
	}
}

func yesFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().BoolP("yes", "y", false, "do not ask for confirmation")
}

// confirm asks the user to type a word, so that an accidental Enter or "yes" confirms nothing.
func (s *session) confirm(yes bool, consequence, word string) error {
	if yes {
		return nil
	}
	_, err := fmt.Fprintf(s.ErrOut, "%s\nType %s to continue: ", consequence, word)
	if err != nil {
		return err
	}
	// Fscanln reads no further than its line, so a command can ask twice.
	var answer string
	if _, err := fmt.Fscanln(s.In, &answer); err != nil || answer != word {
		return errors.New("nothing was changed")
	}
	return nil
}

// edit patches a cluster. It fails if the cluster has been deleted and created again since the user confirmed.
func (s *session) edit(ctx context.Context, cluster *cephv1.CephCluster, change func()) error {
	uid := cluster.UID
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		key := client.ObjectKeyFromObject(cluster)
		*cluster = cephv1.CephCluster{}
		if err := s.api.Get(ctx, key, cluster); err != nil || cluster.UID != uid {
			return cmp.Or(err, errors.New("the CephCluster was deleted and created again; nothing was changed"))
		}
		patch := client.MergeFromWithOptions(cluster.DeepCopy(), client.MergeFromWithOptimisticLock{})
		change()
		return s.api.Patch(ctx, cluster, patch, kube.PluginOwner)
	})
}

func (s *session) removeCommand(replace bool) *cobra.Command {
	cmd := &cobra.Command{
		Use: "remove ID", Short: "Move an OSD's data to other OSDs and purge it, without wiping its disk",
		Args: cobra.ExactArgs(1), ValidArgsFunction: s.completeDaemons(cephv1.ComponentOSD),
	}
	aboutDisk := "Its disk is not wiped, and is not used again."
	if replace {
		cmd.Use, cmd.Short = "replace ID", "Remove an OSD, and create a new OSD on a new disk or on its wiped disk"
		aboutDisk = "Each blank disk that the spec selects becomes an OSD now. " +
			"If the old disk is still there after the purge, it is WIPED for a new OSD."
	}
	yes := yesFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		id, err := strconv.Atoi(strings.TrimPrefix(args[0], "osd."))
		if err != nil || id < 0 {
			return fmt.Errorf("%q is not an OSD id; give a number such as 3", args[0])
		}
		cluster, err := s.cluster(ctx)
		if err != nil {
			return err
		}
		snap, err := scope.Observe(ctx, s.api, scope.Owner{Object: cluster})
		if err != nil {
			return err
		}
		name := scope.OSDName(id)
		uuid, where := osd.Describe(scope.NewCluster(cluster, scope.Operator{}), snap, name)
		switch {
		case uuid == "":
			return fmt.Errorf("the cluster in %s has no Deployment or disk for %s; "+
				"if Ceph still lists the OSD, add it to spec.storage.removals", cluster.Namespace, name)
		case replace && !strings.Contains(where, "node "):
			return fmt.Errorf("%s is on %s; run `osd remove`, and then delete its PVCs to get new ones", name, where)
		}
		warning := fmt.Sprintf("%s (%s) of the cluster in %s is on %s. If the other OSDs have enough free space, "+
			"its data moves to them and it is purged.\n%s", name, uuid, cluster.Namespace, where, aboutDisk)
		if err := s.confirm(*yes, warning, name.String()); err != nil {
			return err
		}
		removal := cephv1.OSDRemoval{OSD: &id, UUIDs: []string{uuid}, ReuseDisks: replace}
		if err := s.edit(ctx, cluster, func() {
			sameOSD := func(r cephv1.OSDRemoval) bool { return r.OSD != nil && *r.OSD == id }
			cluster.Spec.Storage.Removals = append(slices.DeleteFunc(cluster.Spec.Storage.Removals, sameOSD), removal)
			if replace {
				kube.Annotate(cluster, cephv1.AnnotationRescanDevices, fmt.Sprint(time.Now().Unix()))
			}
		}); err != nil {
			return err
		}
		return s.print(request{Removal: &removal})
	}
	return cmd
}

func (s *session) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "restore-quorum ID", Short: "Restore a lost quorum from one surviving mon",
		Args: cobra.ExactArgs(1), ValidArgsFunction: s.completeDaemons(cephv1.ComponentMon),
	}
	yes := yesFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, id := cmd.Context(), strings.TrimPrefix(args[0], "mon.")
		cluster, err := s.cluster(ctx)
		if err != nil {
			return err
		}
		switch mons, err := s.mons(ctx, cluster); {
		case err != nil:
			return err
		case mons.Find(id) == nil:
			ids := mons.Join(", ", func(m identity.Mon) string { return m.ID })
			return fmt.Errorf("there is no mon %q; choose one of %s", id, ids)
		case hasQuorum(cluster):
			return errors.New("the mons have a quorum, so there is nothing to restore")
		}
		warning := fmt.Sprintf("All mons of the cluster in %s are stopped, and mon.%s becomes the only mon. "+
			"Changes that the other mons committed without it are LOST.\nPower off the other mons' nodes first: "+
			"they may still be running behind a network partition.", cluster.Namespace, id)
		if err := s.confirm(*yes, warning, "mon."+id); err != nil {
			return err
		}
		value := fmt.Sprint(id, "/", time.Now().Unix())
		err = s.edit(ctx, cluster, func() { kube.Annotate(cluster, cephv1.AnnotationRestoreQuorum, value) })
		if err != nil {
			return err
		}
		return s.print(request{Annotation: cephv1.AnnotationRestoreQuorum + "=" + value})
	}
	return cmd
}
