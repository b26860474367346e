package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/remotecommand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

// If the plugin is killed before it can delete its pod, the pod exits after this long.
const toolLife = 24 * time.Hour

func (s *session) toolCommand(tool string) *cobra.Command {
	return &cobra.Command{
		Use: tool + " [ARG...]", DisableFlagParsing: true,
		Short: "Run " + tool + " against the cluster; put kubectl's flags before the word " + tool,
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			cluster, err := s.cluster(ctx)
			if err != nil {
				return err
			}
			pod, err := s.toolPod(ctx, cluster)
			if err == nil {
				err = s.api.Create(ctx, pod)
			}
			if err != nil {
				return err
			}
			defer func() { _ = s.api.Delete(context.WithoutCancel(ctx), pod, client.GracePeriodSeconds(0)) }()
			if err := s.awaitRunning(ctx, pod); err != nil {
				return err
			}
			if s.output != "" {
				args = append([]string{"--format=json"}, args...)
			}
			return s.exec(ctx, pod, append([]string{tool}, args...), s.In, s.Out, s.ErrOut)
		},
	}
}

// toolPod builds a pod that mounts the admin key, so that the key never leaves the cluster.
func (s *session) toolPod(ctx context.Context, cluster *cephv1.CephCluster) (*corev1.Pod, error) {
	image := cmp.Or(cluster.Status.Images[cephv1.ComponentMon].Image, cluster.Spec.CephVersion.Image)
	if image == "" {
		return nil, errors.New("the CephCluster has no image to run the tool in; set spec.cephVersion.image")
	}
	mons, err := s.mons(ctx, cluster)
	if err != nil {
		return nil, err
	}
	c := scope.NewCluster(cluster, scope.Operator{}).With("", scope.Images{Target: image})
	p := workload.For(c, workload.ComponentTools).NewPod("tools", nil)
	args := "--conf=/dev/null --keyring=/dev/null --keyfile=/rookery/key --name=$(CEPH_USER) --mon-host=" + mons.Host()
	for name, value := range c.ConnectionOptions() {
		args += " --" + name + "=" + value
	}
	p.Container().Env = nil
	p.EnvFromSecret("CEPH_USER", identity.SecretName, "ceph-username")
	p.Container().Env = append(p.Container().Env, corev1.EnvVar{Name: "CEPH_ARGS", Value: args})
	p.Container().Command = []string{"sleep", fmt.Sprint(toolLife.Seconds())}
	keyOnly := []corev1.KeyToPath{{Key: "ceph-secret", Path: "ceph-secret"}}
	p.Mount(corev1.VolumeMount{Name: "key", MountPath: "/rookery/key", SubPath: "ceph-secret", ReadOnly: true},
		corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: identity.SecretName, Items: keyOnly}})
	p.Container().SecurityContext = &corev1.SecurityContext{
		RunAsNonRoot: new(true), RunAsUser: new(int64(167)), AllowPrivilegeEscalation: new(false),
		Capabilities:   &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
	p.Spec.RestartPolicy = corev1.RestartPolicyNever
	// The user's annotations may add a sidecar, so the pod has only the annotation for Multus.
	p.Annotations = nil
	p.AttachNetworks()
	return &corev1.Pod{Spec: p.Spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: cluster.Namespace, GenerateName: "rookery-tools-", Annotations: p.Annotations,
		Labels: map[string]string{scope.LabelApp: "rookery-tools"},
		OwnerReferences: []metav1.OwnerReference{
			{APIVersion: cephv1.GroupVersion.String(), Kind: "CephCluster", Name: cluster.Name, UID: cluster.UID},
		},
	}}, nil
}

func (s *session) mons(ctx context.Context, cluster *cephv1.CephCluster) (identity.Mons, error) {
	endpoints := &corev1.ConfigMap{}
	key := client.ObjectKey{Namespace: cluster.Namespace, Name: identity.EndpointsConfigMap}
	if err := s.api.Get(ctx, key, endpoints); err != nil {
		return nil, fmt.Errorf("find the mons: %w", err)
	}
	mons, ok := identity.ParseEndpoints(endpoints.Data["data"])
	if !ok {
		return nil, fmt.Errorf("ConfigMap %s lists no mons", key)
	}
	return mons, nil
}

func (s *session) awaitRunning(ctx context.Context, pod *corev1.Pod) error {
	return s.awaitPod(ctx, pod, func(pod *corev1.Pod) bool { return pod.Status.Phase == corev1.PodRunning })
}

func (s *session) awaitPod(ctx context.Context, pod *corev1.Pod, started func(*corev1.Pod) bool) error {
	running := func(ctx context.Context) (bool, error) {
		if err := s.api.Get(ctx, client.ObjectKeyFromObject(pod), pod); err != nil {
			return false, err
		}
		if problem := kube.PodProblem(pod); problem.Cause != kube.NoCause {
			return false, errors.New(problem.Text)
		}
		return started(pod), nil
	}
	if err := wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, 5*time.Minute, false, running); err != nil {
		return fmt.Errorf("pod %s does not start: %w", pod.Name, err)
	}
	return nil
}

func (s *session) exec(ctx context.Context, pod *corev1.Pod, args []string, in io.Reader, out, errs io.Writer) error {
	options := &corev1.PodExecOptions{
		Container: pod.Spec.Containers[0].Name, Command: args, Stdin: true, Stdout: true, Stderr: true,
	}
	url := s.clientset.CoreV1().RESTClient().Post().Resource("pods").Namespace(pod.Namespace).Name(pod.Name).
		SubResource("exec").VersionedParams(options, scheme.ParameterCodec).URL()
	executor, err := remotecommand.NewWebSocketExecutor(s.config, "GET", url.String())
	if err != nil {
		return err
	}
	return executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdin: in, Stdout: out, Stderr: errs})
}
