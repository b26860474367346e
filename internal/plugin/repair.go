package plugin

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// request is what a command has asked of the operator.
type request struct {
	Removal    *cephv1.OSDRemoval `json:"removal,omitempty"`
	Annotation string             `json:"annotation,omitempty"`
}

func (r request) write(w *strings.Builder) {
	w.WriteString("Asked for; follow it with `kubectl rookery status --watch`.\n")
	if r.Removal != nil {
		fmt.Fprintf(w, "If the CephCluster is kept in Git, add this to its spec.storage.removals: {osd: %d, uuids: [%s], reuseDisks: %t}\n", *r.Removal.OSD, r.Removal.UUIDs[0], r.Removal.ReuseDisks)
	}
}

func confirmable(cmd *cobra.Command) *bool { return cmd.Flags().BoolP("yes", "y", false, "do not ask") }

// confirm wants a word typed, so that no stray Enter or `yes` goes ahead.
func (s *session) confirm(yes bool, consequence, word string) error {
	if yes {
		return nil
	}
	_, err := fmt.Fprintf(s.ErrOut, "%s\nType %s to go on: ", consequence, word)
	if line, _ := bufio.NewReader(s.In).ReadString('\n'); err == nil && strings.TrimSpace(line) != word {
		err = errors.New("nothing was changed")
	}
	return err
}

// edit patches the cluster that the user was asked about, and no successor of it.
func (s *session) edit(ctx context.Context, cluster *cephv1.CephCluster, change func()) error {
	uid := cluster.UID
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		key := client.ObjectKeyFromObject(cluster)
		*cluster = cephv1.CephCluster{}
		if err := s.api.Get(ctx, key, cluster); err != nil || cluster.UID != uid {
			return cmp.Or(err, errors.New("the CephCluster was replaced meanwhile; nothing was changed"))
		}
		patch := client.MergeFromWithOptions(cluster.DeepCopy(), client.MergeFromWithOptimisticLock{})
		change()
		return s.api.Patch(ctx, cluster, patch, client.FieldOwner("kubectl-rookery"))
	})
}

func (s *session) removeCommand(replace bool) *cobra.Command {
	cmd := &cobra.Command{Use: "remove ID", Short: "Move an OSD's data away and purge it; its disk is left as it is", Args: cobra.ExactArgs(1), ValidArgsFunction: s.completeDaemons(cephv1.ComponentOSD)}
	fate := "Its disk is left as it is, and is not used again."
	if replace {
		cmd.Use, cmd.Short = "replace ID", "Remove an OSD, and make a new one of the disk that was swapped in, or of its own disk, wiped"
		fate = "A blank disk that the spec selects becomes an OSD now. If the old disk is still there after the purge, it is WIPED for a new OSD."
	}
	yes := confirmable(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		id, err := strconv.Atoi(strings.TrimPrefix(args[0], "osd."))
		if err != nil || id < 0 {
			return fmt.Errorf("%q is not an OSD's id; give a number such as 3", args[0])
		}
		cluster, err := s.cluster(ctx)
		if err != nil {
			return err
		}
		snap, err := scope.Observe(ctx, s.api, scope.Owner{Object: cluster})
		if err != nil {
			return err
		}
		name := scope.Name{Type: cephv1.ComponentOSD, ID: fmt.Sprint(id)}
		uuid, where := osd.Describe(scope.NewCluster(cluster, scope.Operator{}), snap, name)
		switch {
		case uuid == "":
			return fmt.Errorf("the cluster in %s has no Deployment or disk for %s; if Ceph still lists it, declare it in spec.storage.removals", cluster.Namespace, name)
		case replace && strings.HasPrefix(where, "the claim"):
			return fmt.Errorf("%s is on %s; remove it, and then delete its claims to get new ones", name, where)
		}
		if err := s.confirm(*yes, fmt.Sprintf("%s (%s) of the cluster in %s is on %s. If the other OSDs have room, its data moves to them and it is purged.\n%s",
			name, uuid, cluster.Namespace, where, fate), name.String()); err != nil {
			return err
		}
		removal := cephv1.OSDRemoval{OSD: &id, UUIDs: []string{uuid}, ReuseDisks: replace}
		if err := s.edit(ctx, cluster, func() {
			removals := &cluster.Spec.Storage.Removals
			*removals = append(slices.DeleteFunc(*removals, func(r cephv1.OSDRemoval) bool { return r.OSD != nil && *r.OSD == *removal.OSD }), removal)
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
	cmd := &cobra.Command{Use: "restore-quorum ID", Short: "Restore a lost quorum from the one mon that survives", Args: cobra.ExactArgs(1), ValidArgsFunction: s.completeDaemons(cephv1.ComponentMon)}
	yes := confirmable(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, id := cmd.Context(), strings.TrimPrefix(args[0], "mon.")
		cluster, err := s.cluster(ctx)
		if err != nil {
			return err
		}
		endpoints := &corev1.ConfigMap{}
		if err := s.api.Get(ctx, client.ObjectKey{Namespace: cluster.Namespace, Name: identity.EndpointsConfigMap}, endpoints); err != nil {
			return err
		}
		switch mons, _ := identity.ParseEndpoints(endpoints.Data["data"]); {
		case mons.Find(id) == nil:
			return fmt.Errorf("there is no mon %q; name one of %s", id, mons.Join(", ", func(m identity.Mon) string { return m.ID }))
		case cluster.Status.Ceph != nil && cluster.Status.Ceph.Members != nil && cluster.Status.Ceph.Members.MonsInQuorum > 0:
			return errors.New("the mons have a quorum, so there is nothing to restore")
		}
		if err := s.confirm(*yes, fmt.Sprintf("All mons of the cluster in %s are stopped, and mon.%s becomes the only one. What the others committed without it is LOST.\n"+
			"Power their nodes off first: a partition looks the same as a loss.", cluster.Namespace, id), "mon."+id); err != nil {
			return err
		}
		value := fmt.Sprint(id, "/", time.Now().Unix())
		if err := s.edit(ctx, cluster, func() { kube.Annotate(cluster, cephv1.AnnotationRestoreQuorum, value) }); err != nil {
			return err
		}
		return s.print(request{Annotation: cephv1.AnnotationRestoreQuorum + "=" + value})
	}
	return cmd
}
