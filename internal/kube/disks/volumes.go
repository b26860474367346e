package disks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"

	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/node/device"
)

// A shorter id could occur in a device's name by chance.
const minVolumeID = 12

// Volumes are the PersistentVolumes, whose disks belong to someone else even if they look blank.
type Volumes []corev1.PersistentVolume

// ListVolumes bypasses the cache. The list is needed only when a Job starts or ends, and must then be current.
func ListVolumes(ctx context.Context, k *kube.Client) (Volumes, error) {
	var list corev1.PersistentVolumeList
	if err := k.Live.List(ctx, &list); err != nil {
		return nil, fmt.Errorf("list the PersistentVolumes: %w", err)
	}
	return list.Items, nil
}

// Paths maps the paths that volumes use on a node to the volumes' names. Only the node can resolve the paths.
func (vs Volumes) Paths(node *corev1.Node) map[string]string {
	paths := map[string]string{}
	for i := range vs {
		pv := &vs[i]
		if volume.CheckNodeAffinity(pv, node.Labels) != nil && !selectsByName(pv) {
			continue
		}
		if local := pv.Spec.Local; local != nil {
			paths[local.Path] = pv.Name
		} else if host := pv.Spec.HostPath; host != nil {
			paths[host.Path] = pv.Name
		}
	}
	return paths
}

// selectsByName reports an affinity that CheckNodeAffinity cannot decide from labels, and that may therefore match.
func selectsByName(pv *corev1.PersistentVolume) bool {
	return pv.Spec.NodeAffinity != nil && pv.Spec.NodeAffinity.Required != nil &&
		slices.ContainsFunc(pv.Spec.NodeAffinity.Required.NodeSelectorTerms, func(t corev1.NodeSelectorTerm) bool {
			return len(t.MatchFields) > 0
		})
}

// Mark sets UsedBy on attached network volumes, which have the volume's id in a link or a serial number.
func (vs Volumes) Mark(devices []device.Device) {
	plain := strings.NewReplacer("-", "", "_", "", ".", "", ":", "")
	for i := range devices {
		d := &devices[i]
		names := plain.Replace(strings.ToLower(strings.Join(slices.Concat(d.Links, d.Identities), " ")))
		for j := 0; j < len(vs) && d.UsedBy == ""; j++ {
			if slices.ContainsFunc(volumeIDs(&vs[j]), func(id string) bool {
				id = plain.Replace(strings.ToLower(id[strings.LastIndexByte(id, '/')+1:]))
				return len(id) >= minVolumeID && strings.Contains(names, id)
			}) {
				d.UsedBy = "the PersistentVolume " + vs[j].Name
			}
		}
	}
}

func volumeIDs(pv *corev1.PersistentVolume) []string {
	switch s := &pv.Spec; {
	case s.CSI != nil:
		return []string{s.CSI.VolumeHandle}
	case s.ISCSI != nil:
		return []string{fmt.Sprintf("%s-lun-%d", s.ISCSI.IQN, s.ISCSI.Lun)}
	case s.FC != nil:
		ids := slices.Clone(s.FC.WWIDs)
		for _, wwn := range s.FC.TargetWWNs {
			ids = append(ids, fmt.Sprintf("%s-lun-%d", wwn, ptr.Deref(s.FC.Lun, 0)))
		}
		return ids
	default:
		return nil
	}
}
