// Package preview finds out what the operator would do with manifests. It runs the operator's reconcilers with clients
// that report each write and do not send it.
package preview

import (
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/api/common"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/operator"
)

// Reader is the part of a Kubernetes client that cannot write.
type Reader interface {
	client.Reader
	GroupVersionKindFor(runtime.Object) (schema.GroupVersionKind, error)
	RESTMapper() meta.RESTMapper
}

// Access has the connections that a preview reads through.
type Access struct {
	API Reader
	// Core is used only to watch the Secrets and ConfigMaps that resources refer to.
	Core rest.Interface
	Dial ceph.Dialer
}

// Outcome is what the operator would do for one resource.
type Outcome struct {
	Kind         string        `json:"kind"`
	Namespace    string        `json:"namespace"`
	Name         string        `json:"name"`
	Consequences []Consequence `json:"consequences"`
}

// Run returns an Outcome for each resource that the proposed objects have consequences for, parents before children.
func Run(ctx context.Context, access Access, proposed []client.Object) ([]Outcome, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	api, outcomes := &overlay{api: access.API}, []Outcome{}
	report := func(obj client.Object, found []Consequence) {
		if len(found) > 0 {
			outcomes = append(outcomes, Outcome{kube.KindOf(obj), obj.GetNamespace(), obj.GetName(), found})
		}
	}
	for _, obj := range proposed {
		switch obj.(type) {
		case *corev1.Secret, *corev1.ConfigMap:
			// The reconcilers read these through watches, which bypass the overlay.
			report(obj, []Consequence{{Effect: audit.Unknown, Detail: "the plan uses the stored object, not the file"}})
		default:
			api.store(obj)
		}
	}

	k := &kube.Client{
		Client: api, Live: api, Named: kube.NewNamedObjects(access.Core), Recorder: &events.FakeRecorder{},
		Logs: func(context.Context, *corev1.Pod) ([]byte, error) {
			return nil, errors.New("the operator has not read the result of a finished Job yet; run the plan again")
		},
	}
	go func() { _ = k.Named.Start(ctx) }()
	connections := ceph.NewConnections(func(target ceph.Target) (ceph.Conn, error) {
		conn, err := access.Dial(target)
		return ceph.DryRun(conn), err
	}, func(string) {})
	defer connections.Close()
	reconcile, err := operator.DryRun(ctx, k, connections, access.API.RESTMapper())
	if err != nil {
		return nil, err
	}

	for _, kind := range slices.Concat(cephv1.Kinds(), bucketv1.Kinds(), edgefsv1.Kinds()) {
		if err := api.List(ctx, kind.List); err != nil && !meta.IsNoMatchError(err) {
			return nil, err
		}
		resources := kube.Items[common.Resource](kind.List)
		slices.SortFunc(resources, func(a, b common.Resource) int { return strings.Compare(a.GetName(), b.GetName()) })
		for _, obj := range resources {
			affected := slices.ContainsFunc(proposed, func(p client.Object) bool { return affects(p, kind, obj) })
			if !affected || obj.GetDeletionTimestamp() != nil {
				continue
			}
			c, r := &collector{}, &status.Report{}
			reconcile(c.listen(ctx), obj, r)
			// The resource's children read its new status.
			api.store(obj)
			inFiles := slices.ContainsFunc(proposed, func(p client.Object) bool { return idOf(p) == idOf(obj) })
			report(obj, c.conclude(obj, r, inFiles))
		}
	}
	return outcomes, nil
}

// affects reports whether a proposed object can change what the operator does for a resource. That is so within a
// namespace. A kind that can be in another namespace than its parent depends on that parent's kind, and on the
// accounts, topics and notifications of its own namespace.
func affects(proposed client.Object, kind common.KindInfo, obj client.Object) bool {
	if kind.CrossNamespace {
		neighbours := []string{"CephObjectStoreAccount", "CephBucketTopic", "CephBucketNotification"}
		isNeighbour := proposed.GetNamespace() == obj.GetNamespace() && slices.Contains(neighbours, kube.KindOf(proposed))
		return idOf(proposed) == idOf(obj) || kube.KindOf(proposed) == kind.Parent || isNeighbour
	}
	return proposed.GetNamespace() == obj.GetNamespace()
}
