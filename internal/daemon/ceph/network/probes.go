package network

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"path"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/job"
	"github.com/rookery-io/rookery/internal/node/probe"
)

const (
	// ProbeApp is the app label of the probes' pods.
	ProbeApp = "rookery-network-probe"
	// AnnotationTargets contains a probe's targets. The kubelet copies a changed annotation into the running pod.
	AnnotationTargets = "rookery.io/probe-targets"

	// A pod that Multus cannot attach stays pending, with the cause only in its Events.
	startTimeout = time.Minute
)

// check does the I/O of a network check.
type check struct {
	kube          *kube.Client
	current, next scope.Cluster
	snap          *scope.Snapshot
	config        map[ceph.Option]string
}

// osdNodes lists the hostnames of the ready nodes that have OSDs.
func osdNodes(snap *scope.Snapshot) (hostnames []string) {
	for _, d := range snap.DeploymentsOf(cephv1.ComponentOSD) {
		names := []string{workload.PinnedNode(d)}
		for _, pod := range snap.PodsOf(scope.NameFromLabels(d.Labels)) {
			names = append(names, pod.Spec.NodeName)
		}
		for _, name := range names {
			if node := snap.Node(name); node != nil && kube.NodeReady(node) {
				hostnames = append(hostnames, kube.Hostname(node))
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(hostnames)))
}

// runProbes starts the probes that are missing, deletes outdated probes, and reads the others' reports.
func (c *check) runProbes(ctx context.Context) (probes []prober, err error) {
	if c.next.Operator.Image == "" {
		return nil, errors.New("the network cannot be checked, because the operator's image is not known; " +
			"set ROOKERY_NODE_IMAGE")
	}
	ctx = audit.As(ctx, audit.Changes, "CheckingNetwork", "spec.network",
		"started probes on the OSDs' nodes, because spec.network has changed")
	live := map[string]*corev1.Pod{}
	for _, pod := range c.snap.Pods {
		live[pod.Name] = pod
	}
	keep := map[string]bool{}
	for _, node := range osdNodes(c.snap) {
		for _, isNew := range []bool{false, true} {
			p := prober{node: node, isNew: isNew}
			p.name = kube.FitName(ProbeApp + "-" + p.network() + "-" + c.snap.Node(node).Name)
			switch desired, pod := c.newPod(p), live[p.name]; {
			case pod == nil:
				err = errors.Join(err, client.IgnoreAlreadyExists(c.kube.Add(ctx, desired)))
			case pod.Annotations[job.AnnotationInput] == desired.Annotations[job.AnnotationInput] &&
				pod.Status.Phase != corev1.PodFailed && pod.DeletionTimestamp == nil:
				keep[p.name] = true
				err = errors.Join(err, c.read(ctx, pod, &p))
			}
			probes = append(probes, p)
		}
	}
	return probes, errors.Join(err, c.deleteProbes(ctx, keep))
}

func (c *check) read(ctx context.Context, pod *corev1.Pod, p *prober) error {
	p.targets, p.stuck = pod.Annotations[AnnotationTargets], kube.PodProblem(pod).Text
	if !kube.PodRunning(pod) {
		if p.stuck == "" && c.snap.Now.Sub(pod.CreationTimestamp.Time) > startTimeout {
			p.stuck = "the Events of the pod " + pod.Name + " give the cause"
		}
		return nil
	}
	log, err := c.kube.Logs(ctx, pod)
	if err != nil {
		return fmt.Errorf("read the log of the pod %s: %w", pod.Name, err)
	}
	lines, report := bytes.Split(bytes.TrimSpace(log), []byte("\n")), &probe.Report{}
	if json.Unmarshal(lines[len(lines)-1], report) == nil {
		p.report = report
	}
	return nil
}

func (c *check) giveTargets(ctx context.Context, targets map[string]string) (err error) {
	for _, live := range c.snap.Pods {
		if targets[live.Name] != "" {
			pod := live.DeepCopy()
			kube.Annotate(pod, AnnotationTargets, targets[live.Name])
			errPatch := c.kube.Patch(audit.Record(ctx), pod, client.MergeFrom(live), client.FieldOwner(kube.FieldManager))
			err = errors.Join(err, client.IgnoreNotFound(errPatch))
		}
	}
	return err
}

func (c *check) deleteProbes(ctx context.Context, keep map[string]bool) (err error) {
	for _, pod := range c.snap.PodsOfApp(ProbeApp) {
		if !keep[pod.Name] {
			err = errors.Join(err, c.kube.Remove(audit.Record(ctx), pod))
		}
	}
	return err
}

// newPod builds a pod with an OSD's network, labels and annotations, which runs the operator's image.
func (c *check) newPod(p prober) *corev1.Pod {
	cluster := c.current
	if p.isNew {
		cluster = c.next
	}
	b := workload.For(cluster, cephv1.ComponentOSD)
	// The OSDs' resource requests may not fit on the node a second time.
	b.Settings.Resources = cluster.Spec.Resources[cephv1.ComponentVersionJob]
	pod := b.NewPod("probe", map[string]string{scope.LabelApp: ProbeApp})
	pod.ForceOntoNode(p.node)
	pod.Spec.TerminationGracePeriodSeconds = new(int64(0))
	*pod.Container() = disks.OperatorContainer(&pod.Spec, "probe", cluster.Operator.Image, "/rookery-node", "probe")
	request, _ := json.Marshal(c.request(b, p.name, p.isNew)) //nolint:errchkjson // plain structs
	pod.Env(probe.EnvRequest, string(request))
	pod.EnvFromField(probe.EnvPodIPs, "status.podIPs")
	targets := corev1.DownwardAPIVolumeFile{
		Path:     path.Base(probe.TargetsFile),
		FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.annotations['" + AnnotationTargets + "']"},
	}
	pod.Mount(corev1.VolumeMount{Name: "targets", MountPath: path.Dir(probe.TargetsFile)},
		corev1.VolumeSource{DownwardAPI: &corev1.DownwardAPIVolumeSource{Items: []corev1.DownwardAPIVolumeFile{targets}}})
	meta := cluster.Owner().Meta(p.name, pod.Labels)
	meta.Annotations = kube.Merge(pod.Annotations, map[string]string{job.AnnotationInput: pod.Hash()})
	return &corev1.Pod{ObjectMeta: meta, Spec: pod.Spec}
}

// ProbeRequest makes a probe pick its addresses as an OSD of the cluster would, given Ceph's options.
func ProbeRequest(cluster scope.Cluster, name string, config map[ceph.Option]string) probe.Request {
	return (&check{config: config}).request(workload.For(cluster, cephv1.ComponentOSD), name, false)
}

func (c *check) request(b workload.Builder, name string, isNew bool) probe.Request {
	network := &b.Cluster.Spec.Network
	return probe.Request{
		Name: name, IPv4: network.DualStack || !network.IPv6(), IPv6: network.DualStack || network.IPv6(),
		Networks: c.selections(b, isNew),
	}
}

// selections says how an OSD picks its addresses. Ceph's own options count where the pod's flags do not override them.
// The mons also raise a health error for a new public address outside public_network.
func (c *check) selections(b workload.Builder, isNew bool) (list []probe.Selection) {
	for _, network := range []string{cephv1.NetworkPublic, cephv1.NetworkCluster} {
		binding, isPublic := b.Binding(network), network == cephv1.NetworkPublic
		s := probe.Selection{Network: network, Interface: binding.Interface}
		if len(binding.Ranges) > 0 {
			s.Limits = []probe.Limit{{Ranges: binding.Ranges, Source: "spec.network.addressRanges." + network}}
		}
		overridden := s.Interface != "" || len(s.Limits) > 0 || (isPublic && !b.HostNetwork())
		if limit := c.optionLimit(network + "_network"); len(limit.Ranges) > 0 && (!overridden || (isNew && isPublic)) {
			s.Limits = append(s.Limits, limit)
		}
		if isPublic || s.Interface != "" || len(s.Limits) > 0 {
			list = append(list, s)
		}
	}
	return list
}

func (c *check) optionLimit(name string) probe.Limit {
	limit := probe.Limit{Source: "Ceph's option " + name}
	value := cmp.Or(c.config[ceph.Option{Who: "osd", Name: name}], c.config[ceph.Option{Who: "global", Name: name}])
	for _, text := range strings.Fields(strings.ReplaceAll(value, ",", " ")) {
		if prefix, err := netip.ParsePrefix(text); err == nil {
			limit.Ranges = append(limit.Ranges, prefix.Masked())
		}
	}
	return limit
}
