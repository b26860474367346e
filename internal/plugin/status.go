package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/printers"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// overview is the output of the status command.
type overview struct {
	Namespace string                     `json:"namespace"`
	Name      string                     `json:"name"`
	Phase     cephv1.Phase               `json:"phase"`
	Version   string                     `json:"version,omitempty"`
	Ceph      cephv1.CephStatus          `json:"ceph"`
	Daemons   map[string]readiness       `json:"daemons"`
	Disks     map[cephv1.DeviceState]int `json:"disks"`
	// Unused lists the selected disks that no OSD uses. Each name starts with the node's name.
	Unused []cephv1.DeviceStatus `json:"unusedDisks,omitempty"`
	// Failing lists, in the same way, the disks that Ceph expects to fail.
	Failing []cephv1.DeviceStatus `json:"failingDisks,omitempty"`
	// ToMigrate counts the OSDs whose encryption or metadata device differs from the spec.
	ToMigrate int                   `json:"osdsToMigrate,omitempty"`
	Rollout   *cephv1.RolloutStatus `json:"rollout,omitempty"`
	Problems  []problem             `json:"problems,omitempty"`
}

type readiness struct {
	Ready int32    `json:"ready"`
	Total int32    `json:"total"`
	Down  []string `json:"down,omitempty"`
}

type problem struct {
	Resource  string `json:"resource"`
	Condition string `json:"condition"`
	Reason    string `json:"reason"`
	Message   string `json:"message"`
}

const (
	watchEvery = 2 * time.Second
	// The text output cuts each list to this length, to fit on a screen. The JSON output is complete.
	maxRows = 8
)

func (s *session) statusCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "status", Short: "Show health, capacity, daemons, disks and problems", Args: cobra.NoArgs}
	watch := cmd.Flags().BoolP("watch", "w", false, "show the status again whenever it changes")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		for ctx, shown := cmd.Context(), ""; ; {
			o, err := s.overview(ctx)
			switch {
			case ctx.Err() != nil:
				return nil //nolint:nilerr // an interrupt is the normal end of a watch
			case err != nil && shown == "":
				return err
			case err != nil:
				_, err = fmt.Fprintln(s.ErrOut, "error:", err)
			case kube.Hash(o) != shown:
				if *watch && s.output == "" && printers.IsTerminal(s.Out) {
					_, err = io.WriteString(s.Out, "\x1b[H\x1b[2J")
				}
				shown, err = kube.Hash(o), errors.Join(err, s.print(o))
			}
			if err != nil || !*watch {
				return err
			}
			select {
			case <-ctx.Done():
			case <-time.After(watchEvery):
			}
		}
	}
	return cmd
}

func (s *session) overview(ctx context.Context) (*overview, error) {
	cluster, err := s.cluster(ctx)
	if err != nil {
		return nil, err
	}
	st := &cluster.Status
	o := &overview{
		Namespace: cluster.Namespace, Name: cluster.Name, Phase: st.Phase, Rollout: st.Rollout,
		Version: st.Images[cephv1.ComponentMon].Version, Ceph: ptr.Deref(st.Ceph, cephv1.CephStatus{}),
		Daemons: map[string]readiness{}, Disks: map[cephv1.DeviceState]int{},
	}
	o.addDisks(ptr.Deref(st.Storage, cephv1.StorageStatus{}))
	var deployments appsv1.DeploymentList
	inNamespace := client.InNamespace(o.Namespace)
	if err := s.api.List(ctx, &deployments, inNamespace, client.HasLabels{scope.LabelDaemonType}); err != nil {
		return nil, err
	}
	for _, d := range deployments.Items {
		r, want := o.Daemons[d.Labels[scope.LabelDaemonType]], ptr.Deref(d.Spec.Replicas, 1)
		if r.Ready, r.Total = r.Ready+d.Status.ReadyReplicas, r.Total+want; d.Status.ReadyReplicas < want {
			r.Down = append(r.Down, d.Labels[scope.LabelDaemonID])
		}
		o.Daemons[d.Labels[scope.LabelDaemonType]] = r
	}
	// The cluster comes first in the table, and its problems explain those of its children.
	for _, kind := range cephv1.Kinds() {
		if err := s.api.List(ctx, kind.List, inNamespace); err != nil {
			return nil, err
		}
		for _, obj := range kube.Items[cephv1.Resource](kind.List) {
			o.Problems = append(o.Problems, problemsOf(obj)...)
		}
	}
	return o, nil
}

func (o *overview) addDisks(storage cephv1.StorageStatus) {
	o.ToMigrate = storage.OSD.MigrationStatus.Pending
	counted := map[string]bool{}
	for _, node := range append(storage.Nodes, cephv1.NodeStatus{Name: "PVC", Devices: storage.Volumes}) {
		for _, d := range node.Devices {
			// A local volume is also one of its node's disks.
			if d.UUID != "" && counted[d.UUID] {
				continue
			}
			counted[d.UUID], d.Name = true, node.Name+" "+d.Name
			o.Disks[d.State]++
			switch {
			case d.OSD != nil && d.Failing():
				o.Failing = append(o.Failing, d)
			case d.State != cephv1.DeviceOSD && d.State != cephv1.DeviceMetadata && d.State != cephv1.DeviceNotSelected:
				o.Unused = append(o.Unused, d)
			}
		}
	}
}

func problemsOf(obj cephv1.Resource) (found []problem) {
	name, st := kube.KindOf(obj)+"/"+obj.GetName(), obj.Common()
	if st.ObservedGeneration != obj.GetGeneration() {
		found = append(found, problem{name, "Unseen", "NotObserved", "the operator has not seen this spec yet; " +
			"if this lasts, check that the operator is running and watches the namespace"})
	}
	for _, c := range st.Conditions {
		if c.Status == metav1.ConditionTrue && c.Type != status.ConditionReady {
			found = append(found, problem{name, c.Type, c.Reason, c.Message})
		}
	}
	return found
}

func (o *overview) write(w *strings.Builder) {
	fmt.Fprintf(w, "Cluster:\t%s/%s is %s, with Ceph %s\n",
		o.Namespace, o.Name, cmp.Or(o.Phase, "new"), cmp.Or(o.Version, "of unknown version"))
	fmt.Fprintf(w, "Health:\t%s\n", cmp.Or(o.Ceph.Health, "unknown"))
	codes := slices.Sorted(maps.Keys(o.Ceph.Details))
	rows(w, codes, func(code string) string { return code + ": " + o.Ceph.Details[code].Message })
	if c := o.Ceph.Capacity; c.BytesTotal > 0 {
		fmt.Fprintf(w, "Capacity:\t%.1f of %.1f GiB used (%d%%), before replication\n",
			float64(c.BytesUsed)/(1<<30), float64(c.BytesTotal)/(1<<30), 100*c.BytesUsed/c.BytesTotal)
	}
	if m := o.Ceph.Members; m != nil {
		fmt.Fprintf(w, "Members:\t%d of %s in quorum; %s, %d up, %d in\n",
			m.MonsInQuorum, status.Count(m.Mons, "mon"), status.Count(m.OSDs, "OSD"), m.OSDsUp, m.OSDsIn)
	}
	var daemons, disks []string
	for _, kind := range slices.Sorted(maps.Keys(o.Daemons)) {
		r := o.Daemons[kind]
		text := fmt.Sprintf("%s %d/%d (down: %s)", kind, r.Ready, r.Total, status.List(r.Down))
		daemons = append(daemons, strings.TrimSuffix(text, " (down: )"))
	}
	for _, state := range slices.Sorted(maps.Keys(o.Disks)) {
		disks = append(disks, fmt.Sprint(o.Disks[state], " ", state))
	}
	fmt.Fprintf(w, "Daemons:\t%s\n", cmp.Or(strings.Join(daemons, ", "), "none"))
	fmt.Fprintf(w, "Disks:\t%s\n", cmp.Or(strings.Join(disks, ", "), "none"))
	rows(w, o.Unused, func(d cephv1.DeviceStatus) string { return d.Name + ": " + cmp.Or(d.Message, string(d.State)) })
	rows(w, o.Failing, func(d cephv1.DeviceStatus) string {
		return fmt.Sprintf("%s%s, osd.%d: %s", d.Name, d.Identification(), *d.OSD, d.Health)
	})
	if o.ToMigrate > 0 {
		fmt.Fprintf(w, "Migration:\t%s to recreate\n", status.Count(o.ToMigrate, "OSD"))
	}
	if r := o.Rollout; r != nil {
		fmt.Fprintf(w, "Rollout:\t%d of %d daemons up to date; restarting %s\n",
			r.Updated, r.Total, cmp.Or(status.List(r.Restarting), "none"))
		if b := r.Blocked; b != nil {
			fmt.Fprintf(w, "\t%s has waited since %s: %s\n", b.Daemon, b.Since.Format(time.RFC3339), b.Message)
		}
	}
	fmt.Fprintf(w, "Problems:\t%d\n", len(o.Problems))
	rows(w, o.Problems, func(p problem) string {
		return fmt.Sprintf("%s %s (%s): %s", p.Resource, p.Condition, p.Reason, p.Message)
	})
}

func rows[T any](w *strings.Builder, items []T, render func(T) string) {
	for _, item := range items[:min(len(items), maxRows)] {
		fmt.Fprintf(w, "\t%s\n", strings.Join(strings.Fields(render(item)), " "))
	}
	if len(items) > maxRows {
		fmt.Fprintf(w, "\tand %d more; see -o json\n", len(items)-maxRows)
	}
}
