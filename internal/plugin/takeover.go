package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/takeover"
)

type verdicts []verdict

// verdict says whether one cluster could be taken over.
type verdict struct {
	Namespace string   `json:"namespace"`
	Obstacles []string `json:"obstacles"`
	// Notes do not block the takeover.
	Notes []string `json:"notes,omitempty"`
}

func (all verdicts) write(w *strings.Builder) {
	for _, v := range all {
		if len(v.Obstacles) == 0 {
			fmt.Fprintf(w, "The cluster in %s can be taken over.\n", v.Namespace)
		} else {
			fmt.Fprintf(w, "The cluster in %s cannot be taken over:\n", v.Namespace)
			fmt.Fprintf(w, "  - %s\n", strings.Join(v.Obstacles, "\n  - "))
		}
		for _, note := range v.Notes {
			fmt.Fprintf(w, "  Note: %s\n", note)
		}
	}
}

func (s *session) takeoverCommand() *cobra.Command {
	return &cobra.Command{
		Use: "check", Short: "List what would block a takeover of Rook's clusters; works before Rookery is installed",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			clusters, err := s.clusters(cmd.Context())
			var all verdicts
			for i := 0; i < len(clusters) && err == nil; i++ {
				all = append(all, verdict{Namespace: clusters[i].Namespace, Obstacles: []string{}})
				err = all[i].check(cmd.Context(), s.api, clusters[i])
			}
			if err == nil {
				err = s.print(all)
			}
			if err == nil && slices.ContainsFunc(all, func(v verdict) bool { return len(v.Obstacles) > 0 }) {
				err = errors.New("the takeover is blocked; fix the problems listed above")
			}
			return err
		},
	}
}

func (v *verdict) check(ctx context.Context, api client.Client, cluster *cephv1.CephCluster) error {
	found, err := takeover.Obstacles(ctx, api, cluster)
	for _, obstacle := range found {
		if strings.HasPrefix(obstacle, takeover.StillRunning) {
			v.Notes = append(v.Notes, obstacle)
		} else {
			v.Obstacles = append(v.Obstacles, obstacle)
		}
	}
	// The operator runs these checks before it looks for obstacles.
	for _, fault := range cluster.Validate() {
		v.Obstacles = append(v.Obstacles, fault.Error())
	}
	for _, u := range cluster.Unhonoured() {
		if u.Support == cephv1.HoldsAll {
			v.Obstacles = append(v.Obstacles, u.String())
		} else {
			v.Notes = append(v.Notes, u.String())
		}
	}
	return err
}
