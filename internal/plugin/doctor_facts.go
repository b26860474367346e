package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/plugin/doctor"
)

// manifest has the resources of the user's files that doctor judges.
type manifest struct {
	cluster  *cephv1.CephCluster
	children []cephv1.Resource
}

// readManifest asks the API server nothing, because the CRDs may not be installed.
func readManifest(scheme *runtime.Scheme, files []string) (m manifest, err error) {
	if len(files) == 0 {
		return m, nil
	}
	documents, err := resource.NewLocalBuilder().Unstructured().
		FilenameParam(false, &resource.FilenameOptions{Filenames: files}).Flatten().Do().Infos()
	if err != nil {
		return m, err
	}
	for _, document := range documents {
		obj, _ := document.Object.(*unstructured.Unstructured)
		typed, _ := scheme.New(obj.GroupVersionKind())
		switch r := typed.(type) {
		case *cephv1.CephCluster:
			if m.cluster != nil {
				return m, errors.New("the files have several CephClusters; run doctor once for each")
			}
			m.cluster = r
		case *cephv1.CephBlockPool, *cephv1.CephFilesystem, *cephv1.CephObjectStore, *cephv1.CephObjectZone:
			child, _ := r.(cephv1.Resource)
			m.children = append(m.children, child)
		default:
			continue
		}
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, typed); err != nil {
			return m, fmt.Errorf("read %s %s: %w", obj.GetKind(), obj.GetName(), err)
		}
	}
	if m.cluster == nil && len(m.children) == 0 {
		return m, errors.New("the files have no CephCluster, CephBlockPool, CephFilesystem, CephObjectStore or zone")
	}
	return m, nil
}

// doctorFacts reads everything that needs no pod. namespace applies if neither a manifest nor a cluster has one.
func (s *session) doctorFacts(ctx context.Context, namespace string, o doctorOptions) (*doctor.Facts, error) {
	m, err := readManifest(s.api.Scheme(), o.files)
	if err != nil {
		return nil, err
	}
	cluster, source, err := s.clusterToJudge(ctx, namespace, m.cluster)
	if err != nil {
		return nil, err
	}
	settings, err := s.operatorSettings(ctx, cluster.Namespace)
	if settings.Image = cmp.Or(o.image, settings.Image); settings.Image == "" {
		return nil, fmt.Errorf("%w; give the operator's image with --image", cmp.Or(err, errNoOperator))
	}
	settings.AllowLoopDevices = settings.AllowLoopDevices || o.allowLoop
	facts := &doctor.Facts{Cluster: scope.NewCluster(cluster, settings), Source: source}
	facts.Cluster.FSID = cmp.Or(cluster.Status.Ceph, &cephv1.CephStatus{}).FSID
	if facts.Children, err = s.childrenToJudge(ctx, cluster.Namespace, source, m.children); err != nil {
		return nil, err
	}

	var nodes corev1.NodeList
	var volumes corev1.PersistentVolumeList
	var deployments appsv1.DeploymentList
	var pods corev1.PodList
	daemons := []client.ListOption{client.InNamespace(cluster.Namespace), client.HasLabels{scope.LabelDaemonType}}
	err = cmp.Or(s.api.List(ctx, &nodes), s.api.List(ctx, &volumes),
		s.api.List(ctx, &deployments, daemons...), s.api.List(ctx, &pods, daemons...))
	facts.Volumes = volumes.Items
	facts.Snapshot = scope.NewSnapshot(scope.Snapshot{
		Nodes: nodes.Items, Deployments: kube.Items[*appsv1.Deployment](&deployments), Pods: kube.Items[*corev1.Pod](&pods),
	})
	return facts, err
}

// clusterToJudge returns the manifest's cluster with the live cluster's status, or the live or the assumed cluster.
func (s *session) clusterToJudge(
	ctx context.Context, namespace string, proposed *cephv1.CephCluster,
) (*cephv1.CephCluster, doctor.Source, error) {
	if proposed == nil {
		live, err := s.clusterIfAny(ctx)
		if live == nil {
			return doctor.AssumedCluster(namespace), doctor.Assumed, err
		}
		return live, doctor.Live, err
	}
	proposed.Namespace = cmp.Or(proposed.Namespace, namespace)
	var live cephv1.CephCluster
	err := s.api.Get(ctx, client.ObjectKeyFromObject(proposed), &live)
	if isAbsent(err) {
		err = nil
	}
	// status.network would override the manifest's network.
	proposed.Status, proposed.Status.Network = live.Status, nil
	return proposed, doctor.Manifest, err
}

// childrenToJudge returns the manifest's resources with pools, and the live resources that those do not replace.
func (s *session) childrenToJudge(
	ctx context.Context, namespace string, source doctor.Source, proposed []cephv1.Resource,
) ([]cephv1.Resource, error) {
	children := slices.Clone(proposed)
	for _, child := range proposed {
		if source != doctor.Assumed && cmp.Or(child.GetNamespace(), namespace) != namespace {
			return nil, fmt.Errorf("%s %s is in namespace %s, and the CephCluster in %s; run doctor once for each namespace",
				kube.KindOf(child), child.GetName(), child.GetNamespace(), namespace)
		}
	}
	for _, list := range []client.ObjectList{
		&cephv1.CephBlockPoolList{}, &cephv1.CephFilesystemList{},
		&cephv1.CephObjectStoreList{}, &cephv1.CephObjectZoneList{},
	} {
		if err := s.api.List(ctx, list, client.InNamespace(namespace)); err != nil && !isAbsent(err) {
			return nil, err
		}
		for _, live := range kube.Items[cephv1.Resource](list) {
			if !slices.ContainsFunc(proposed, func(r cephv1.Resource) bool {
				return kube.KindOf(r) == kube.KindOf(live) && r.GetName() == live.GetName()
			}) {
				children = append(children, live)
			}
		}
	}
	return children, nil
}
