package doctor

import "github.com/rookery-io/rookery/internal/kube"

func judgeNodes(f *Facts, found *findings) {
	for _, node := range f.linuxNodes() {
		if !kube.NodeReady(node) {
			found.add(Error, onNode(node.Name), "the node is not ready",
				"start the node and its kubelet, or delete the Node if it is gone; `kubectl describe node` gives the cause")
		} else if inspection := f.Inspections[node.Name]; inspection.Report == nil {
			found.add(Error, onNode(node.Name), "the node cannot be inspected: "+inspection.Failure, inspection.Fix)
		}
	}
}
