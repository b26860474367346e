package plugin

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// recoveryPlan is the output of the recover command.
type recoveryPlan struct {
	cephv1.RecoveryStatus
}

func (p recoveryPlan) write(w *strings.Builder) {
	fmt.Fprintf(w, "Cluster %s\n", p.FSID)
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(w, "%s:\n  - %s\n", title, strings.Join(lines, "\n  - "))
		}
	}
	section("Found", p.Found)
	section("Plan", p.Steps)
	section("Not recovered", p.Lost)
	section("Refused because", p.Obstacles)
}

func (s *session) recoverCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "recover", Short: "Bring back a cluster that has lost its mons, its CRDs or its Kubernetes",
		Args: cobra.NoArgs,
	}
	yes := yesFlag(cmd)
	dryRun := cmd.Flags().Bool("dry-run", false, "show the plan, and do not start it")
	without := cmd.Flags().StringSlice("without", nil, "mons, OSDs, nodes and PVCs not to use, such as mon.b,osd.3")
	timeout := cmd.Flags().Duration("timeout", 30*time.Minute, "how long to wait; the operator goes on regardless")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx, cancel := context.WithTimeout(cmd.Context(), *timeout)
		defer cancel()
		if deleted, err := s.planUndeletion(ctx); err != nil {
			return err
		} else if len(deleted.Resources) > 0 {
			return s.undelete(ctx, deleted, *dryRun, *yes)
		}
		cluster, err := s.cluster(ctx)
		if err != nil {
			return fmt.Errorf("%w; install the operator and apply your manifests, or restore a backup, before you recover", err)
		}
		if running := cluster.Status.Recovery; running == nil || running.State != cephv1.RecoveryRunning || *without != nil {
			if err := s.requestPlan(ctx, cluster, *without); err != nil {
				return err
			}
		}
		for asked := false; ; asked = true {
			if err := s.awaitRecovery(ctx, cluster, asked); err != nil {
				return err
			}
			p := cluster.Status.Recovery
			if p == nil {
				_, err = fmt.Fprintf(s.ErrOut, "The mons of cluster %s have a quorum. Follow the other daemons with "+
					"`kubectl rookery status --watch`.\n", cluster.Status.Ceph.FSID)
				return err
			}
			switch err := s.print(recoveryPlan{*p}); {
			case err != nil:
				return err
			case p.State == cephv1.RecoveryRefused:
				return errors.New("the recovery is refused; fix the problems listed above")
			case *dryRun:
				return nil
			case asked && *yes:
				return errors.New("the OSDs have shown that the plan must change; read the new plan, and run this command again")
			}
			const warning = "Power off any node of the old cluster that is not in this Kubernetes cluster."
			if err := s.confirm(*yes, warning, p.FSID[:min(len(p.FSID), 8)]); err != nil {
				return err
			}
			confirm := func() { kube.Annotate(cluster, cephv1.AnnotationRecover, p.Confirmation) }
			if err := s.edit(ctx, cluster, confirm); err != nil {
				return err
			}
		}
	}
	return cmd
}

func hasQuorum(cluster *cephv1.CephCluster) bool {
	st := cluster.Status.Ceph
	return st != nil && st.Members != nil && st.Members.MonsInQuorum > 0
}

// requestPlan makes the operator scan the disks and search the nodes again, so that the plan is current.
func (s *session) requestPlan(ctx context.Context, cluster *cephv1.CephCluster, without []string) error {
	switch {
	case cluster.Spec.External.Enable:
		return errors.New("the cluster is external, so it has no mons or disks here to recover")
	case hasQuorum(cluster) && cluster.Status.Recovery == nil:
		return errors.New("the mons have a quorum, so there is nothing to recover")
	}
	now := strconv.FormatInt(time.Now().UnixMilli(), 10)
	return s.edit(ctx, cluster, func() {
		kube.Annotate(cluster, cephv1.AnnotationRecover, "plan/"+now)
		kube.Annotate(cluster, cephv1.AnnotationRescanDevices, now)
		if delete(cluster.Annotations, cephv1.AnnotationRecoverWithout); len(without) > 0 {
			kube.Annotate(cluster, cephv1.AnnotationRecoverWithout, strings.Join(without, ","))
		}
	})
}

// awaitRecovery shows the operator's progress until a plan needs an answer, or the mons have a quorum.
func (s *session) awaitRecovery(ctx context.Context, cluster *cephv1.CephCluster, confirmed bool) error {
	key, shown := client.ObjectKeyFromObject(cluster), ""
	err := wait.PollUntilContextCancel(ctx, 500*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		var now cephv1.CephCluster
		if err := s.api.Get(ctx, key, &now); err != nil {
			return false, err
		}
		*cluster = now
		p, request := now.Status.Recovery, now.Annotations[cephv1.AnnotationRecover]
		current := p != nil && p.Request == request
		switch ready := meta.FindStatusCondition(now.Status.Conditions, status.ConditionReady); {
		case p == nil && now.Status.FirstQuorum != nil && (hasQuorum(&now) || now.Status.Phase == cephv1.PhaseReady):
			return true, nil
		case current && (p.State == cephv1.RecoveryRefused || p.State == cephv1.RecoveryAwaitingConfirmation):
			return !confirmed || p.Confirmation != request, nil
		case current && ready != nil && ready.Reason == "RecoveryFailed":
			return false, errors.New(ready.Message)
		case (p == nil || current) && now.Status.Message != shown:
			shown = now.Status.Message
			_, err := fmt.Fprintln(s.ErrOut, printable(shown))
			return false, err
		default:
			return false, nil
		}
	})
	if wait.Interrupted(err) {
		return fmt.Errorf("stopped waiting; the operator goes on, and last reported: %s", cluster.Status.Message)
	}
	return err
}
