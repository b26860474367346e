package plugin

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

const (
	// annotationDebug marks a Deployment that got its do-not-reconcile label from `debug start`.
	annotationDebug = "rookery.io/debug"
	debugReady      = "/tmp/debug/ready"
)

// debugOSD runs the OSD's own start command, which opens the OSD's devices, with a ceph-osd that only waits. The pod
// stays up if that command fails, because a damaged OSD is the usual reason to debug.
const debugOSD = `mkdir -p /tmp/debug
printf '#!/bin/sh\ntouch ` + debugReady + `\nexec sleep infinity\n' >/tmp/debug/ceph-osd
chmod +x /tmp/debug/ceph-osd
PATH=/tmp/debug:$PATH "$@"
touch ` + debugReady + `
exec sleep infinity`

// debugMon mounts the device of a floating mon. Any other mon's store is a volume of the pod.
const debugMon = `mkdir -p /tmp/debug "$1"
[ -z "${ROOKERY_MON_DEVICE:-}" ] || mount -- "$ROOKERY_MON_DEVICE" "$1"
touch ` + debugReady + `
exec sleep infinity`

// debugged is the output of the debug commands.
type debugged struct {
	Daemon    string `json:"daemon"`
	Namespace string `json:"namespace"`
	// Pod and Store are empty once the daemon may run again.
	Pod   string `json:"pod,omitempty"`
	Store string `json:"store,omitempty"`
}

func (d debugged) write(w *strings.Builder) {
	if d.Pod == "" {
		fmt.Fprintf(w, "%s is starting, and the operator manages it again.\n", d.Daemon)
		return
	}
	fmt.Fprintf(w, "%s is stopped, and its store is at %s in this pod:\n  kubectl -n %s exec -it %s -- bash\n"+
		"To start it again, run `kubectl rookery -n %[3]s debug stop %[1]s`.\n", d.Daemon, d.Store, d.Namespace, d.Pod)
}

func storePath(n scope.Name) string { return "/var/lib/ceph/" + string(n.Type) + "/ceph-" + n.ID }

func debugPodName(d *appsv1.Deployment) string { return d.Name + "-debug" }

// daemonWithStore finds a mon or an OSD by its name in Ceph, or by the name of its Deployment.
func (s *session) daemonWithStore(ctx context.Context, name string) (*cephv1.CephCluster, *appsv1.Deployment, error) {
	kind, id, _ := strings.Cut(strings.Replace(strings.TrimPrefix(strings.ToLower(name), "rook-ceph-"), "-", ".", 1), ".")
	n := scope.Name{Type: cephv1.Component(kind), ID: id}
	if id == "" || (n.Type != cephv1.ComponentMon && n.Type != cephv1.ComponentOSD) {
		return nil, nil, fmt.Errorf("%q is not a daemon with a store; name a mon or an OSD, such as mon.a or osd.3", name)
	}
	cluster, err := s.cluster(ctx)
	if err != nil {
		return nil, nil, err
	}
	d := &appsv1.Deployment{}
	err = s.api.Get(ctx, client.ObjectKey{Namespace: cluster.Namespace, Name: n.Deployment()}, d)
	if apierrors.IsNotFound(err) {
		err = fmt.Errorf("the cluster in %s has no Deployment for %s; `kubectl rookery status` lists the daemons",
			cluster.Namespace, n)
	}
	return cluster, d, err
}

func (s *session) completeDaemonsWithStores(
	cmd *cobra.Command, args []string, text string,
) (names []string, directive cobra.ShellCompDirective) {
	for _, kind := range []cephv1.Component{cephv1.ComponentMon, cephv1.ComponentOSD} {
		ids, _ := s.completeDaemons(kind)(cmd, args, text)
		for _, id := range ids {
			names = append(names, scope.Name{Type: kind, ID: id}.String())
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (s *session) debugStartCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "start DAEMON", Short: "Stop a mon or an OSD, and open its store in a pod",
		Args: cobra.ExactArgs(1), ValidArgsFunction: s.completeDaemonsWithStores,
	}
	force := cmd.Flags().Bool("force", false, "stop the daemon even if that ends the quorum or makes data unavailable")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		cluster, d, err := s.daemonWithStore(ctx, args[0])
		if err != nil {
			return err
		}
		n := scope.NameFromLabels(d.Labels)
		if d.Status.ReadyReplicas > 0 && !*force {
			if why, err := s.whyNotStop(ctx, cluster, n); err != nil {
				return fmt.Errorf("it is not known whether %s may stop (%w); add --force to stop it anyway", n, err)
			} else if why != "" {
				return fmt.Errorf("%s must not stop now: %s; wait, or add --force", n, why)
			}
		}
		if err := s.patchDeployment(ctx, d, func() {
			if !workload.DoNotReconcile(d) {
				d.Labels[workload.LabelDoNotReconcile] = "true"
				kube.Annotate(d, annotationDebug, "true")
			}
			d.Spec.Replicas = new(int32(0))
		}); err != nil {
			return err
		}
		pod := debugPod(d)
		if err := s.awaitNoPods(ctx, d.Namespace, d.Spec.Selector.MatchLabels); err != nil {
			return fmt.Errorf("%s does not stop; run this command again once its pod is gone: %w", n, err)
		}
		if err := client.IgnoreAlreadyExists(s.api.Create(ctx, pod)); err != nil {
			return err
		}
		if err := s.awaitPod(ctx, pod, kube.PodReady); err != nil {
			return fmt.Errorf("%w; %s stays stopped until you run `debug stop`", err, n)
		}
		return s.print(debugged{Daemon: n.String(), Namespace: d.Namespace, Pod: pod.Name, Store: storePath(n)})
	}
	return cmd
}

func (s *session) debugStopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop DAEMON", Short: "Delete the daemon's debug pod, and start the daemon again",
		Args: cobra.ExactArgs(1), ValidArgsFunction: s.completeDaemonsWithStores,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			_, d, err := s.daemonWithStore(ctx, args[0])
			if err != nil {
				return err
			}
			n, pod := scope.NameFromLabels(d.Labels), debugPod(d)
			if err := s.api.Delete(ctx, pod); apierrors.IsNotFound(err) && !metav1.HasAnnotation(d.ObjectMeta, annotationDebug) {
				return fmt.Errorf("%s is not being debugged, so nothing was changed", n)
			} else if client.IgnoreNotFound(err) != nil {
				return err
			}
			// A tool in the pod may still have the store open.
			if err := s.awaitNoPods(ctx, d.Namespace, pod.Labels); err != nil {
				return fmt.Errorf("pod %s does not stop; run this command again once it is gone: %w", pod.Name, err)
			}
			if err := s.patchDeployment(ctx, d, func() {
				if metav1.HasAnnotation(d.ObjectMeta, annotationDebug) {
					delete(d.Labels, workload.LabelDoNotReconcile)
					delete(d.Annotations, annotationDebug)
				}
				d.Spec.Replicas = new(int32(1))
			}); err != nil {
				return err
			}
			return s.print(debugged{Daemon: n.String(), Namespace: d.Namespace})
		},
	}
}

func (s *session) patchDeployment(ctx context.Context, d *appsv1.Deployment, change func()) error {
	patch := client.MergeFrom(d.DeepCopy())
	change()
	return s.api.Patch(ctx, d, patch, kube.PluginOwner)
}

// whyNotStop asks Ceph. Without a quorum, nothing is left that a stop could interrupt.
func (s *session) whyNotStop(ctx context.Context, cluster *cephv1.CephCluster, n scope.Name) (string, error) {
	if st := cluster.Status.Ceph; st == nil || (st.Members != nil && !hasQuorum(cluster)) {
		return "", nil
	}
	// Ceph takes some seconds to notice that a daemon has stopped, so the Deployments count too.
	var deployments appsv1.DeploymentList
	sameType := client.MatchingLabels{scope.LabelDaemonType: string(n.Type)}
	if err := s.api.List(ctx, &deployments, client.InNamespace(cluster.Namespace), sameType); err != nil {
		return "", err
	}
	stopped := []string{n.ID}
	for _, d := range deployments.Items {
		if id := d.Labels[scope.LabelDaemonID]; id != n.ID && ptr.Deref(d.Spec.Replicas, 1) == 0 {
			stopped = append(stopped, id)
		}
	}
	if n.Type == cephv1.ComponentMon && len(stopped) > 1 && 2*len(stopped) >= len(deployments.Items) {
		return "the other mons would have no quorum, because mon." + stopped[1] + " is stopped too", nil
	}

	dial := s.dial
	if dial == nil {
		dial = func(target ceph.Target) (ceph.Conn, error) { return s.bridge(ctx, target) }
	}
	target, _, err := identity.Locate(ctx, &kube.Client{Client: s.api}, cluster.Namespace)
	if err != nil {
		return "", err
	}
	connections := ceph.NewConnections(dial, func(string) {})
	defer connections.Drop(cluster.Namespace)
	client, err := connections.Get(ctx, cluster.Namespace, target)
	if err != nil {
		return "", err
	}
	if n.Type == cephv1.ComponentMon {
		return client.WhyNotStopMon(ctx, n.ID)
	}
	return client.WhyNotStopOSDs(ctx, stopped...)
}

func (s *session) awaitNoPods(ctx context.Context, namespace string, labels client.MatchingLabels) error {
	gone := func(ctx context.Context) (bool, error) {
		var pods corev1.PodList
		err := s.api.List(ctx, &pods, client.InNamespace(namespace), labels)
		mayRun := func(pod corev1.Pod) bool { return pod.Status.Phase != corev1.PodFailed }
		return !slices.ContainsFunc(pods.Items, mayRun), err
	}
	return wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, 5*time.Minute, true, gone)
}

// debugPod builds the daemon's pod without the daemon. It lacks the daemon's labels, so that no Service, disruption
// budget or reconcile takes it for the daemon.
func debugPod(d *appsv1.Deployment) *corev1.Pod {
	n, spec := scope.NameFromLabels(d.Labels), d.Spec.Template.Spec.DeepCopy()
	spec.Containers, spec.TerminationGracePeriodSeconds = spec.Containers[:1], new(int64(2))
	main := &spec.Containers[0]
	if n.Type == cephv1.ComponentOSD {
		main.Command = append([]string{"bash", "-c", kube.Literal(debugOSD), "debug"}, main.Command...)
	} else {
		main.Command, main.Args = []string{"bash", "-c", kube.Literal(debugMon), "debug", storePath(n)}, nil
	}
	isReady := corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"test", "-e", debugReady}}}
	main.StartupProbe, main.LivenessProbe = nil, nil
	main.ReadinessProbe = workload.Probe(isReady, 1, 1, cephv1.ProbeSpec{})
	return &corev1.Pod{Spec: *spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: d.Namespace, Name: debugPodName(d), Annotations: d.Spec.Template.Annotations,
		Labels: map[string]string{scope.LabelApp: "rookery-debug", annotationDebug: d.Name},
		OwnerReferences: []metav1.OwnerReference{
			{APIVersion: appsv1.SchemeGroupVersion.String(), Kind: "Deployment", Name: d.Name, UID: d.UID},
		},
	}}
}
