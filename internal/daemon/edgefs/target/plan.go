package target

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/api/common"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

// whyNotStop returns the reason why the target on a node must not restart with a new template, or "".
func whyNotStop(s *workload.Snapshot, record *layout.Record, nodeName string, template *corev1.PodSpec) string {
	switch node := s.Node(nodeName); {
	case common.IsSet(s.Object, common.AnnotationPauseRollout):
		return "the annotation " + common.AnnotationPauseRollout + " is set"
	case record.Leaving() != nil:
		return "node " + record.Leaving().Node + " is leaving"
	case node != nil && kube.Unfit(node, template) != "":
		return fmt.Sprintf("the pod could not start again on node %s: %s", node.Name, kube.Unfit(node, template))
	default:
		return ""
	}
}
