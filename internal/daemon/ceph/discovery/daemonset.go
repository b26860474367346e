package discovery

import (
	"cmp"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

// storageNodes returns the affinity for the nodes whose disks the spec selects, and whether there can be any.
func storageNodes(c scope.Cluster, snap *scope.Snapshot) (affinity *corev1.NodeAffinity, exist bool) {
	storage := &c.Spec.Storage
	if storage.UseAllNodes {
		return workload.Placement(c.Spec, cephv1.ComponentOSD).NodeAffinity, storage.SelectsDevices()
	}
	var hostnames []string
	for i := range storage.Nodes {
		listed := &storage.Nodes[i]
		if node := snap.Node(listed.Name); node != nil && (listed.SelectsDevices() || storage.SelectsDevices()) {
			hostnames = append(hostnames, kube.Hostname(node))
		}
	}
	slices.Sort(hostnames)
	var placement cephv1.Placement
	kube.Require(&placement, corev1.NodeSelectorRequirement{
		Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: slices.Compact(hostnames),
	})
	return placement.NodeAffinity, len(hostnames) > 0
}

// bothRequired returns the affinity for the nodes that two affinities both allow.
func bothRequired(a, b *corev1.NodeAffinity) *corev1.Affinity {
	terms := func(affinity *corev1.NodeAffinity) []corev1.NodeSelectorTerm {
		if affinity != nil {
			required := cmp.Or(affinity.RequiredDuringSchedulingIgnoredDuringExecution, &corev1.NodeSelector{})
			if len(required.NodeSelectorTerms) > 0 {
				return required.NodeSelectorTerms
			}
		}
		return []corev1.NodeSelectorTerm{{}}
	}
	both := &corev1.NodeSelector{}
	for _, x := range terms(a) {
		for _, y := range terms(b) {
			if x.Size()+y.Size() > 0 {
				both.NodeSelectorTerms = append(both.NodeSelectorTerms, corev1.NodeSelectorTerm{
					MatchExpressions: slices.Concat(x.MatchExpressions, y.MatchExpressions),
					MatchFields:      slices.Concat(x.MatchFields, y.MatchFields),
				})
			}
		}
	}
	if len(both.NodeSelectorTerms) == 0 {
		return nil
	}
	return &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: both}}
}

func daemonSet(c scope.Cluster, storageNodes *corev1.NodeAffinity, configMap types.UID) *appsv1.DaemonSet {
	// The operator keeps only settings that it can parse.
	settings := c.Operator.Discovery
	affinity, _ := ParseNodeAffinity(settings.NodeAffinity)
	labels, _ := ParsePodLabels(settings.PodLabels)
	selector := map[string]string{scope.LabelApp: Name}
	return &appsv1.DaemonSet{ObjectMeta: c.Owner().Meta(Name, selector), Spec: appsv1.DaemonSetSpec{
		Selector: &metav1.LabelSelector{MatchLabels: selector},
		UpdateStrategy: appsv1.DaemonSetUpdateStrategy{
			RollingUpdate: &appsv1.RollingUpdateDaemonSet{MaxUnavailable: new(intstr.FromString("25%"))},
		},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{
				// Without the cluster's label, the pods start no reconciles and are not in snapshots.
				Labels: kube.Merge(labels, selector, map[string]string{kube.LabelManagedBy: kube.ManagedBy}),
				// A watcher publishes only changes, so a new ConfigMap needs new pods.
				Annotations: map[string]string{"rookery.io/configmap-uid": string(configMap)},
			},
			Spec: corev1.PodSpec{
				ServiceAccountName: Name, PriorityClassName: settings.PriorityClassName, EnableServiceLinks: new(false),
				NodeSelector: map[string]string{corev1.LabelOSStable: "linux"}, Affinity: bothRequired(storageNodes, affinity),
				Tolerations: []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
				Containers:  []corev1.Container{container(c)},
				Volumes:     []corev1.Volume{{Name: "udev", VolumeSource: kube.HostDir("/run/udev")}},
			},
		},
	}}
}

func container(c scope.Cluster) corev1.Container {
	resources, _ := ParseResources(c.Operator.Discovery.Resources)
	if len(resources.Requests)+len(resources.Limits) == 0 {
		resources.Requests = corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse("5m"), corev1.ResourceMemory: resource.MustParse("32Mi"),
		}
	}
	security := &corev1.SecurityContext{
		RunAsUser: new(int64(65532)), RunAsNonRoot: new(true), ReadOnlyRootFilesystem: new(true),
	}
	if c.Operator.HostPathsNeedPrivilege {
		security.Privileged = new(true)
	} else {
		security.AllowPrivilegeEscalation = new(false)
		security.Capabilities = &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}}
		security.SeccompProfile = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault}
	}
	field := func(name, path string) corev1.EnvVar {
		source := &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}
		return corev1.EnvVar{Name: name, ValueFrom: source}
	}
	return corev1.Container{
		Name: "watch", Image: c.Operator.Image, ImagePullPolicy: corev1.PullIfNotPresent,
		Command: []string{"/manager", Command},
		Env: []corev1.EnvVar{
			field(envNode, "spec.nodeName"), field(envPodUID, "metadata.uid"), field(envNamespace, "metadata.namespace"),
			{Name: envLoops, Value: strconv.FormatBool(c.Operator.AllowLoopDevices)}, {Name: "GOMAXPROCS", Value: "1"},
		},
		VolumeMounts: []corev1.VolumeMount{{Name: "udev", MountPath: "/run/udev", ReadOnly: true}},
		Resources:    kube.CanonicalResources(resources), SecurityContext: security,

		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
	}
}
