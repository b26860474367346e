package recovery

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/identity"
	"github.com/rookery-io/rookery/internal/daemon/ceph/osd"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

func (rec *Recovery) observe(ctx context.Context, disks osd.Disks) (f facts, err error) {
	c := rec.Cluster
	f = facts{
		record: rec.record, own: !rec.Identity.New, unusedFSID: rec.Identity.UnusedFSID(), dataDir: c.Spec.DataDirHostPath,
		without: parseList(c.Object.Annotations[cephv1.AnnotationRecoverWithout]),
		osds:    slices.DeleteFunc(slices.Clone(disks.OSDs), func(o osd.Found) bool { return o.FSID != rec.record.FSID }),
	}
	for _, m := range rec.members() {
		f.ownAddresses = append(f.ownAddresses, m.IP.String())
		if slices.ContainsFunc(rec.Snapshot.PodsOf(monName(m.ID)), kube.PodReady) {
			f.readyMons++
		}
	}
	for _, d := range rec.daemonsWithStores() {
		n := scope.NameFromLabels(d.Labels)
		if workload.DoNotReconcile(d) {
			f.unmanaged = append(f.unmanaged, n.String())
		}
		if id, err := strconv.Atoi(n.ID); err == nil {
			f.deployed = append(f.deployed, id)
		}
	}
	filesystems, err := rec.filesystems(ctx)
	if err != nil {
		return f, err
	}
	for _, fs := range filesystems {
		if fs.Spec.MetadataServer.ActiveCount > 1 {
			f.multiActive = append(f.multiActive, fs.Name)
		}
	}
	slices.Sort(f.multiActive)
	f.places, err = rec.places(ctx, f.osds)
	return f, err
}

func monName(id string) scope.Name { return scope.Name{Type: cephv1.ComponentMon, ID: id} }

// members lists the mons that the operator runs, which cannot form a quorum of the cluster to recover.
func (rec *Recovery) members() identity.Mons {
	if rec.mons == nil {
		return nil
	}
	return rec.mons.All()
}

func (rec *Recovery) daemonsWithStores() []*appsv1.Deployment {
	return slices.Concat(rec.Snapshot.DeploymentsOf(cephv1.ComponentMon), rec.Snapshot.DeploymentsOf(cephv1.ComponentOSD))
}

func (rec *Recovery) filesystems(ctx context.Context) ([]cephv1.CephFilesystem, error) {
	var list cephv1.CephFilesystemList
	err := rec.Kube.List(ctx, &list, client.InNamespace(rec.Cluster.Namespace))
	return list.Items, err
}

// places lists the nodes that a mon or an OSD may have run on, and the mons' PVCs.
func (rec *Recovery) places(ctx context.Context, osds []osd.Found) (places []place, err error) {
	used := map[string]bool{}
	for _, o := range osds {
		used[o.Hostname] = true
	}
	for _, hostname := range cmp.Or(rec.mons, &identity.Record{}).StoreNodes {
		used[hostname] = true
	}
	allows := func(component cephv1.Component, node *corev1.Node) bool {
		return node.Labels[corev1.LabelOSStable] != "windows" && workload.Fits(node, cephv1.Placement{
			NodeAffinity: workload.Placement(rec.Cluster.Spec, component).NodeAffinity,
			// A node that is not ready has taints that it did not have before.
			Tolerations: []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
		})
	}
	for i := range rec.Snapshot.Nodes {
		node := &rec.Snapshot.Nodes[i]
		at := place{name: kube.Hostname(node)}
		if !kube.NodeReady(node) {
			at.problem = "is not ready"
		}
		if used[at.name] || allows(cephv1.ComponentMon, node) || allows(cephv1.ComponentOSD, node) {
			places = append(places, at)
		}
	}

	var pvcs corev1.PersistentVolumeClaimList
	err = rec.Kube.List(ctx, &pvcs, client.InNamespace(rec.Cluster.Namespace),
		client.MatchingLabels{scope.LabelApp: monName("").App()})
	slices.SortFunc(pvcs.Items, func(a, b corev1.PersistentVolumeClaim) int { return strings.Compare(a.Name, b.Name) })
	for i := range pvcs.Items {
		if pvc := &pvcs.Items[i]; pvc.Spec.VolumeName != "" && pvc.DeletionTimestamp == nil {
			places = append(places, place{name: pvc.Name, isPVC: true})
		}
	}
	return places, err
}
