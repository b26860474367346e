package discovery

import (
	"errors"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// ParseNodeAffinity reads DISCOVER_AGENT_NODE_AFFINITY: a node affinity as YAML, or labels as in "a=x,y; b".
func ParseNodeAffinity(text string) (*corev1.NodeAffinity, error) {
	placement := cephv1.Placement{NodeAffinity: &corev1.NodeAffinity{}}
	if yaml.UnmarshalStrict([]byte(text), placement.NodeAffinity) != nil {
		placement.NodeAffinity = nil
		for label := range strings.SplitSeq(text, ";") {
			key, values, hasValues := strings.Cut(label, "=")
			requirement := corev1.NodeSelectorRequirement{Key: strings.TrimSpace(key), Operator: corev1.NodeSelectorOpExists}
			if hasValues {
				requirement.Operator = corev1.NodeSelectorOpIn
				requirement.Values = strings.Split(strings.ReplaceAll(strings.TrimSpace(values), " ", ""), ",")
			}
			if strings.TrimSpace(label) != "" {
				kube.Require(&placement, requirement)
			}
		}
	}
	if both := bothRequired(placement.NodeAffinity, nil); both != nil {
		required := both.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
		if _, err := nodeaffinity.NewNodeSelector(required); err != nil {
			return nil, errors.New(`use a node affinity as YAML, or labels as in "role=storage,any; rack"`)
		}
	}
	return placement.NodeAffinity, nil
}

// ParsePodLabels reads DISCOVER_AGENT_POD_LABELS.
func ParsePodLabels(text string) (map[string]string, error) {
	parsed, err := labels.ConvertSelectorToLabelsMap(strings.Trim(text, ", "))
	if err != nil || parsed.Has(scope.LabelCluster) {
		return nil, errors.New(`use labels as in "team=storage,tier=node", other than ` + scope.LabelCluster)
	}
	return parsed, nil
}

// ParseResources reads DISCOVER_DAEMON_RESOURCES. Users have the requests and limits at the top, under the key
// resources, or in a list with one named entry.
func ParseResources(text string) (corev1.ResourceRequirements, error) {
	type wrapped struct {
		Name      string                      `json:"name"`
		Resources corev1.ResourceRequirements `json:"resources"`
	}
	var (
		plain corev1.ResourceRequirements
		one   wrapped
		list  []wrapped
	)
	switch raw := []byte(text); {
	case yaml.UnmarshalStrict(raw, &plain) == nil:
		return plain, nil
	case yaml.UnmarshalStrict(raw, &one) == nil:
		return one.Resources, nil
	case yaml.UnmarshalStrict(raw, &list) == nil && len(list) == 1:
		return list[0].Resources, nil
	default:
		return corev1.ResourceRequirements{}, errors.New(`use YAML as in "{requests: {cpu: 5m}, limits: {memory: 128Mi}}"`)
	}
}
