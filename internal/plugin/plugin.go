// Package plugin is `kubectl rookery`. It acts with the Kubernetes permissions of its user.
package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/internal/release"
)

// session is one run of a command.
type session struct {
	genericiooptions.IOStreams
	flags  *genericclioptions.ConfigFlags
	output format
	dial   ceph.Dialer

	config    *rest.Config
	api       client.WithWatch
	clientset kubernetes.Interface
}

// format is the value of --output.
type format string

func (f *format) String() string { return string(*f) }
func (*format) Type() string     { return "format" }

func (f *format) Set(value string) error {
	if value != "json" {
		return errors.New("the only supported format is json")
	}
	*f = format(value)
	return nil
}

// New returns the root command. If dial is nil, a plan reaches Ceph and its gateways through a mgr pod.
func New(streams genericiooptions.IOStreams, dial ceph.Dialer) *cobra.Command {
	s := &session{IOStreams: streams, flags: genericclioptions.NewConfigFlags(true), dial: dial}
	root := &cobra.Command{
		Use: "kubectl-rookery", Short: "Inspect and operate Rookery's Ceph clusters", Version: release.Version,
		Annotations:  map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl rookery"},
		SilenceUsage: true, SilenceErrors: true, TraverseChildren: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	root.SetOut(streams.Out)
	root.SetErr(streams.ErrOut)
	s.flags.AddFlags(root.PersistentFlags())
	root.PersistentFlags().VarP(&s.output, "output", "o", "print json instead of text")
	formats := cobra.FixedCompletions([]string{"json"}, cobra.ShellCompDirectiveNoFileComp)
	cobra.CheckErr(root.RegisterFlagCompletionFunc("output", formats))
	cobra.CheckErr(root.RegisterFlagCompletionFunc("namespace", s.completeNamespaces))
	group := func(name, short string, commands ...*cobra.Command) *cobra.Command {
		parent := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: root.RunE}
		parent.AddCommand(commands...)
		return parent
	}
	root.AddCommand(s.statusCommand(), s.planCommand(), s.doctorCommand(), s.reportCommand(),
		s.toolCommand("ceph"), s.toolCommand("rbd"), s.toolCommand("rados"),
		s.backupCommand(), s.restoreBackupCommand(), s.recoverCommand(),
		group("osd", "Remove or replace OSDs", s.removeCommand(false), s.removeCommand(true)),
		group("mon", "Repair the mons", s.restoreCommand()),
		group("debug", "Stop a daemon for Ceph's offline tools", s.debugStartCommand(), s.debugStopCommand()),
		group("takeover", "Move from Rook", s.takeoverCommand()))
	return root
}

func (s *session) connect() (err error) {
	if s.api != nil {
		return nil
	}
	if s.config, err = s.flags.ToRESTConfig(); err != nil {
		return err
	}
	s.config.QPS = -1
	s.config.WarningHandler = rest.NewWarningWriter(s.ErrOut, rest.WarningWriterOptions{Deduplicate: true})
	if s.clientset, err = kubernetes.NewForConfig(s.config); err == nil {
		s.api, err = client.NewWithWatch(s.config, client.Options{Scheme: operator.NewScheme()})
	}
	return err
}

var errNoCluster = errors.New("no CephCluster")

// clusters lists the CephClusters in the namespace. If it finds none and --namespace is not set, it lists all.
func (s *session) clusters(ctx context.Context) ([]*cephv1.CephCluster, error) {
	namespace, named, err := s.flags.ToRawKubeConfigLoader().Namespace()
	if err = cmp.Or(err, s.connect()); err != nil {
		return nil, err
	}
	var list cephv1.CephClusterList
	if err = s.api.List(ctx, &list, client.InNamespace(namespace)); len(list.Items) == 0 && !named {
		err = s.api.List(ctx, &list)
	}
	if err == nil && len(list.Items) == 0 {
		err = fmt.Errorf("namespace %s has %w; choose another one with --namespace", namespace, errNoCluster)
	}
	return kube.Items[*cephv1.CephCluster](&list), err
}

func (s *session) cluster(ctx context.Context) (*cephv1.CephCluster, error) {
	all, err := s.clusters(ctx)
	if err != nil {
		return nil, err
	}
	if namespaces := namespacesOf(all); len(namespaces) > 1 {
		return nil, fmt.Errorf("there are clusters in %s; choose one with --namespace", status.List(namespaces))
	}
	return kube.First(all, func(c *cephv1.CephCluster) bool { return c.Status.Ceph != nil }), nil
}

func namespacesOf(clusters []*cephv1.CephCluster) (names []string) {
	for _, c := range clusters {
		names = append(names, c.Namespace)
	}
	return slices.Compact(names)
}

func (s *session) completeNamespaces(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	var list cephv1.CephClusterList
	if s.connect() != nil || s.api.List(cmd.Context(), &list) != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	return namespacesOf(kube.Items[*cephv1.CephCluster](&list)), cobra.ShellCompDirectiveNoFileComp
}

// completeDaemons offers the ids of one type of daemon.
func (s *session) completeDaemons(of cephv1.Component) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) (ids []string, _ cobra.ShellCompDirective) {
		if cluster, err := s.cluster(cmd.Context()); err == nil {
			snap, _ := scope.Observe(cmd.Context(), s.api, scope.Owner{Object: cluster}) // a partial list is enough
			for _, d := range snap.DeploymentsOf(of) {
				ids = append(ids, d.Labels[scope.LabelDaemonID])
			}
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
}

// result is what a command prints: a table, or its fields as JSON.
type result interface{ write(table *strings.Builder) }

func (s *session) print(r result) error {
	if s.output != "" {
		encoder := json.NewEncoder(s.Out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r)
	}
	var text strings.Builder
	r.write(&text)
	table := tabwriter.NewWriter(s.Out, 0, 0, 2, ' ', 0)
	_, err := io.WriteString(table, printable(text.String()))
	return errors.Join(err, table.Flush())
}

// printable removes the control characters that a terminal would interpret. Messages quote other people's text.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, text)
}
