package doctor

import (
	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

func judgeSpec(f *Facts, found *findings) {
	for _, resource := range append([]cephv1.Resource{f.Cluster.Object}, f.Children...) {
		for _, fault := range resource.Validate() {
			found.add(Error, kube.KindOf(resource)+" "+resource.GetName(), fault.Error(), "correct the field")
		}
	}
}

// validSpec reports whether the cluster's spec can be used to select disks.
func (f *Facts) validSpec() bool { return f.Source == Assumed || len(f.Cluster.Object.Validate()) == 0 }

func (f *Facts) addInvalidSpec(found *findings) {
	found.add(Unchecked, f.onCluster(), "the spec is not valid", "fix the findings of the check spec")
}
