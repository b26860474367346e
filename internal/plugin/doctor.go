package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plugin/doctor"
)

// diagnosis is the output of the doctor command.
type diagnosis struct{ doctor.Diagnosis }

func (d diagnosis) write(w *strings.Builder) {
	for _, f := range d.Findings {
		fmt.Fprintf(w, "%s [%s] %s\n  %s\n  Fix: %s\n\n",
			strings.ToUpper(string(f.Severity)), f.Check, status.List(f.Where), f.What, f.Fix)
	}
	for _, outcome := range d.Checks {
		fmt.Fprintf(w, "%s\t%s\n", outcome.Check, outcome.Result)
	}
}

// doctorOptions are the flags of the doctor command.
type doctorOptions struct {
	files     []string
	image     string
	allowLoop bool
	timeout   time.Duration
}

func (s *session) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "doctor [-f FILE]", Args: cobra.NoArgs,
		Short: "Check clocks, network, kernel modules, disks and failure domains; works before Rookery is installed",
	}
	var o doctorOptions
	flags := cmd.Flags()
	flags.StringSliceVarP(&o.files, "filename", "f", nil, "judge the CephCluster and pools in a manifest or a folder")
	flags.StringVar(&o.image, "image", "", "the operator's image (default: that of the installed operator)")
	flags.BoolVar(&o.allowLoop, "allow-loop-devices", false, "judge disks as if ROOK_CEPH_ALLOW_LOOP_DEVICES were true")
	flags.DurationVar(&o.timeout, "timeout", 3*time.Minute, "how long to wait for a node's pod to start and report")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		namespace, named, err := s.flags.ToRawKubeConfigLoader().Namespace()
		if err = cmp.Or(err, s.connect()); err != nil {
			return err
		}
		facts, err := s.doctorFacts(ctx, namespace, o)
		if err != nil {
			return err
		}
		if !named {
			namespace = facts.Cluster.Namespace
		}
		inspector{api: s.api, log: s.podLog, exec: s.exec, timeout: o.timeout}.run(ctx, facts, namespace)
		if ctx.Err() != nil {
			return errors.New("doctor was interrupted")
		}
		d := doctor.Judge(facts)
		if err = s.print(diagnosis{d}); err == nil && d.Errors() > 0 {
			err = fmt.Errorf("doctor found %s", status.Count(d.Errors(), "error"))
		}
		return err
	}
	return cmd
}

func (s *session) podLog(ctx context.Context, pod *corev1.Pod, options *corev1.PodLogOptions) ([]byte, error) {
	stream, err := s.clientset.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options).Stream(ctx)
	if err != nil {
		return nil, err
	}
	defer stream.Close() //nolint:errcheck // everything has been read
	return io.ReadAll(stream)
}
