package edgefs

import (
	"context"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/rookery-io/rookery/api/common"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/layout"
	"github.com/rookery-io/rookery/internal/daemon/edgefs/members"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// dryClient sends no write, and lists one proposed Cluster.
type dryClient struct {
	client.Client
	cluster *edgefsv1.Cluster
}

func (dryClient) Create(context.Context, client.Object, ...client.CreateOption) error { return nil }
func (dryClient) Delete(context.Context, client.Object, ...client.DeleteOption) error { return nil }
func (dryClient) Patch(context.Context, client.Object, client.Patch, ...client.PatchOption) error {
	return nil
}

func (c dryClient) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	if clusters, ok := list.(*edgefsv1.ClusterList); ok {
		clusters.Items = []edgefsv1.Cluster{*c.cluster}
		return nil
	}
	return c.Client.List(ctx, list, opts...)
}

// dryRun lists the effect, reason and subject of each action for a Cluster and its services.
func dryRun(t *testing.T, api client.Client, cluster *edgefsv1.Cluster, services ...common.Resource) []string {
	var actions []string
	add := func(a audit.Action) {
		actions = append(actions, fmt.Sprintf("%s %s %s", a.Effect, a.Reason, a.Subject))
	}
	log := audit.Log{Action: add, Expected: add, Write: func(audit.Write, audit.Action) {}}
	cluster = cluster.DeepCopy()
	for _, obj := range append([]common.Resource{cluster}, services...) {
		var r status.Report
		Converge(audit.WithLog(t.Context(), log, ""), newEnv(dryClient{api, cluster}), obj, &r)
		NewWithT(t).Expect(r.Findings).NotTo(ContainElement(HaveField("Level", BeNumerically(">", status.Waiting))))
	}
	return actions
}

func newSite(t *testing.T, spec string) (client.Client, *edgefsv1.Cluster, *edgefsv1.NFS) {
	meta := metav1.ObjectMeta{Namespace: "edge", Name: "a", UID: "u"}
	cluster := &edgefsv1.Cluster{ObjectMeta: meta}
	spec = "{edgefsImageName: 'e:1', dataDirHostPath: /d, sysRepCount: 1, " + spec + "}"
	NewWithT(t).Expect(yaml.UnmarshalStrict([]byte(spec), &cluster.Spec)).To(Succeed())
	objects := []client.Object{cluster}
	for _, name := range []string{"n1", "n2", "n3"} {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
		objects = append(objects, node)
	}
	return newAPI(t, objects...), cluster, &edgefsv1.NFS{ObjectMeta: meta, Spec: edgefsv1.NFSSpec{Instances: 1}}
}

func TestADryRunListsAllStepsOfANewCluster(t *testing.T) {
	api, cluster, nfs := newSite(t, `devicesResurrectMode: restoreZap, storage: {nodes: [{name: n1}]}`)
	NewWithT(t).Expect(dryRun(t, api, cluster, nfs)).To(ContainElements(
		"change PreparingNode node n1", "format WipingNode node n1", "start NodeJoined node n1",
		"start Created StatefulSet rook-edgefs-target", "change Created Deployment rook-edgefs-mgr",
		"change Created Deployment rook-edgefs-nfs-a"))
}

func TestADryRunListsAllStepsOfAnEdit(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	api, cluster, nfs := newSite(t, `skipHostPrepare: true, storage: {nodes: [{name: n1}, {name: n2}]}`)
	env := newEnv(api)
	Converge(ctx, env, cluster, &status.Report{})
	var set appsv1.StatefulSet
	g.Expect(env.Kube.Find(ctx, "edge", layout.TargetName, &set)).To(BeTrue())
	cluster.Status.Shared = (&clusterReconciler{env}).view(cluster).Settings()
	cluster.Status.Shared.TargetsHash = kube.Hash(&set.Spec.Template)
	g.Expect(api.Update(ctx, cluster)).To(Succeed())
	Converge(ctx, env, nfs, &status.Report{})
	for i, node := range []string{"n1", "n2"} {
		pod := &corev1.Pod{ObjectMeta: set.Spec.Template.ObjectMeta, Spec: set.Spec.Template.Spec}
		pod.Namespace, pod.Name, pod.Spec.NodeName = "edge", fmt.Sprint(set.Name, "-", i), node
		pod.OwnerReferences = []metav1.OwnerReference{{UID: set.UID, Controller: new(true)}}
		g.Expect(api.Create(ctx, pod)).To(Succeed())
	}
	g.Expect(dryRun(t, api, cluster, nfs)).To(BeEmpty())

	edited := cluster.DeepCopy()
	edited.Spec.EdgefsImageName = "e:2"
	g.Expect(dryRun(t, api, edited, nfs)).To(ConsistOf("change Updated StatefulSet rook-edgefs-target",
		"restart Restarting Pod rook-edgefs-target-1", "restart Restarting Pod rook-edgefs-target-0",
		"restart Restarting Deployment rook-edgefs-mgr", "restart Restarting Deployment rook-edgefs-nfs-a",
		"restart Restarting Deployment rookery-edgefs-health"))

	record := members.Load(ctx, (&clusterReconciler{env}).view(cluster), true, &status.Report{})
	cluster.Annotations = map[string]string{edgefsv1.AnnotationConfirmRemoval: "n2/" + record.Member("n2").ID}
	cluster.Spec.Storage.Nodes[1].Name = "n3"
	g.Expect(dryRun(t, api, cluster, nfs)).To(ConsistOf("start NodeJoined node n3", "change NodeLeaving node n2",
		"delete PodEvicted Pod rook-edgefs-target-1", "delete NodeRemoved node n2",
		"change ConfigWritten ConfigMap edgefs-config", "change Updated StatefulSet rook-edgefs-target"))
}
