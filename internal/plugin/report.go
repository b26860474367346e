package plugin

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/plugin/report"
)

const (
	reportToolStart = time.Minute
	reportToolLife  = 10 * time.Minute
)

// writtenReport is the output of the report command.
type writtenReport struct {
	File    string   `json:"file"`
	Missing []string `json:"missing,omitempty"`
}

func (r writtenReport) write(w *strings.Builder) {
	fmt.Fprintf(w, "Wrote %s.\n", r.File)
	if len(r.Missing) > 0 {
		fmt.Fprintf(w, "The archive lacks the following; its %s has the whole list:\n  %s\n",
			report.MissingFile, strings.Join(r.Missing[:min(len(r.Missing), maxRows)], "\n  "))
	}
}

func (s *session) reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "report [-f FILE.tar.gz]", Args: cobra.NoArgs,
		Short: "Write a support archive with resources, logs and Ceph's state, and without secrets",
	}
	name := cmd.Flags().StringP("filename", "f", "", "the file to create (default rookery-report-TIME.tar.gz)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		ctx := cmd.Context()
		sources, cluster, err := s.reportSources(ctx)
		if err != nil {
			return err
		}
		if cluster != nil {
			tool := &reportTool{session: s, cluster: cluster}
			defer tool.stop(ctx)
			sources.StartCeph = tool.start
		}
		result := writtenReport{File: cmp.Or(*name, time.Now().UTC().Format("rookery-report-20060102-150405.tar.gz"))}
		file, err := os.OpenFile(filepath.Clean(result.File), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return fmt.Errorf("%w; choose another file with --filename", err)
		}
		result.Missing, err = report.Write(ctx, sources, file)
		if err = errors.Join(err, file.Close(), ctx.Err()); err != nil {
			return errors.Join(fmt.Errorf("write %s: %w", result.File, err), os.Remove(result.File))
		}
		return s.print(result)
	}
	return cmd
}

// reportSources finds the namespaces of the cluster and the operator. The cluster is nil if there is none.
func (s *session) reportSources(ctx context.Context) (report.Sources, *cephv1.CephCluster, error) {
	namespace, _, err := s.flags.ToRawKubeConfigLoader().Namespace()
	if err = cmp.Or(err, s.connect()); err != nil {
		return report.Sources{}, nil, err
	}
	sources := report.Sources{API: s.api, Log: s.podLog, KubernetesVersion: s.kubernetesVersion}
	cluster, err := s.clusterIfAny(ctx)
	switch {
	case apierrors.IsForbidden(err):
		sources.Unavailable = append(sources.Unavailable, err)
	case err != nil:
		return sources, nil, err
	case cluster != nil:
		namespace = cluster.Namespace
	}
	sources.Namespaces = []string{namespace}
	operators, err := s.operators(ctx)
	if len(operators) == 0 {
		sources.Unavailable = append(sources.Unavailable, cmp.Or(err, errNoOperator))
	}
	for _, d := range operators {
		if !slices.Contains(sources.Namespaces, d.Namespace) {
			sources.Namespaces = append(sources.Namespaces, d.Namespace)
		}
	}
	return sources, cluster, nil
}

func (s *session) kubernetesVersion(ctx context.Context) (string, error) {
	var info version.Info
	text, err := s.clientset.Discovery().RESTClient().Get().AbsPath("/version").DoRaw(ctx)
	if err == nil {
		err = json.Unmarshal(text, &info)
	}
	return info.GitVersion, err
}

// reportTool runs all of a report's Ceph commands in one tool pod.
type reportTool struct {
	*session
	cluster *cephv1.CephCluster
	// pod is nil until the pod has been created.
	pod *corev1.Pod
}

func (t *reportTool) start(ctx context.Context) (report.CephTool, error) {
	ctx, cancel := context.WithTimeout(ctx, reportToolStart)
	defer cancel()
	pod, err := t.toolPod(ctx, t.cluster)
	if err != nil {
		return nil, err
	}
	pod.Spec.ActiveDeadlineSeconds = new(int64(reportToolLife.Seconds()))
	if err := t.api.Create(ctx, pod); err != nil {
		return nil, err
	}
	t.pod = pod
	return t.ceph, t.awaitRunning(ctx, pod)
}

func (t *reportTool) ceph(ctx context.Context, args ...string) (string, error) {
	var out, errs bytes.Buffer
	command := append([]string{"ceph", "--connect-timeout=20"}, args...)
	switch err := t.exec(ctx, t.pod, command, strings.NewReader(""), &out, &errs); {
	case ctx.Err() != nil: // the streams may still be written to
		return "", ctx.Err()
	case err != nil:
		return "", fmt.Errorf("%w %s", err, kube.LastLine(errs.String()))
	default:
		return out.String(), nil
	}
}

func (t *reportTool) stop(ctx context.Context) {
	if t.pod != nil {
		_ = t.api.Delete(context.WithoutCancel(ctx), t.pod, client.GracePeriodSeconds(0)) // the pod also ends by itself
	}
}
