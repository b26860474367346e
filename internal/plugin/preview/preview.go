// Package preview finds out what manifests would do, by running the reconcilers over them with every write taken away.
package preview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	controllers "github.com/rookery-io/rookery/controllers/ceph"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/pass"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/operator"
)

// Access is how a preview reads.
type Access struct {
	API  client.Client
	Core rest.Interface
	Dial ceph.Dialer
}

// Outcome is what would happen to one resource.
type Outcome struct {
	Kind         string             `json:"kind"`
	Namespace    string             `json:"namespace"`
	Name         string             `json:"name"`
	Consequences []kube.Consequence `json:"consequences"`
}

// Run lists the resources that something would happen to: clusters first, as their daemons restart first.
func Run(ctx context.Context, access Access, proposed []client.Object) ([]Outcome, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	subjects, err := concerned(ctx, access.API, proposed)
	if err != nil {
		return nil, err
	}
	namespace, settings, err := operatorSettings(ctx, access.API)
	if err != nil {
		return nil, err
	}
	out, named, api := &kube.Preview{}, kube.NewNamedObjects(access.Core), offline{api: access.API, proposed: subjects}
	go func() { _ = named.Start(ctx) }()
	env := &controllers.Env{
		Kube: &kube.Client{
			Client: api, Live: api, Named: named, Preview: out, Recorder: &events.FakeRecorder{},
			Logs: func(context.Context, *corev1.Pod) ([]byte, error) {
				return nil, errors.New("a scan has just ended; try again")
			},
		},
		Ceph: ceph.NewConnections(func(target ceph.Target) (ceph.Conn, error) {
			conn, err := access.Dial(target)
			return readOnly{conn, out}, err
		}, func(string) {}),
		OperatorNamespace: namespace, Watches: func(string) bool { return true },
		AllowLoopDevices: func() bool { return settings.AllowLoopDevices }, HostPathsNeedPrivilege: func() bool { return settings.HostPathsNeedPrivilege },
	}
	defer env.Ceph.Close()

	outcomes := []Outcome{}
	for _, obj := range subjects {
		foresee(ctx, env, obj)
		found := out.Take()
		order := []kube.Effect{kube.Formats, kube.Moves, kube.Restarts, kube.Starts, kube.Changes, kube.Refuses, kube.Unknown}
		slices.SortStableFunc(found, func(a, b kube.Consequence) int { return slices.Index(order, a.Effect) - slices.Index(order, b.Effect) })
		if len(found) > 0 {
			outcomes = append(outcomes, Outcome{Kind: kindOf(obj), Namespace: obj.GetNamespace(), Name: obj.GetName(), Consequences: found})
		}
	}
	return outcomes, nil
}

func kindOf(obj client.Object) string {
	return cmp.Or(obj.GetObjectKind().GroupVersionKind().Kind, kube.KindOf(obj))
}

// concerned adds the resources whose daemons follow a proposed cluster.
func concerned(ctx context.Context, api client.Client, proposed []client.Object) ([]client.Object, error) {
	var clusters, children []client.Object
	for _, obj := range proposed {
		if _, isCluster := obj.(*cephv1.CephCluster); isCluster {
			clusters = append(clusters, obj)
		} else {
			children = append(children, obj)
		}
	}
	for _, cluster := range clusters {
		for _, kind := range cephv1.Kinds() {
			if !kind.HasDaemons || kind.Parent == "" {
				continue
			}
			list := kind.List
			if err := api.List(ctx, list, client.InNamespace(cluster.GetNamespace())); err != nil {
				return nil, err
			}
			children = append(children, slices.DeleteFunc(kube.Items[client.Object](list), func(stored client.Object) bool {
				return slices.ContainsFunc(proposed, func(obj client.Object) bool { return same(obj, stored) })
			})...)
		}
	}
	return append(clusters, children...), nil
}

func operatorSettings(ctx context.Context, api client.Client) (namespace string, s operator.Settings, err error) {
	var operators appsv1.DeploymentList
	if err := api.List(ctx, &operators, client.MatchingFields{"metadata.name": "rookery-controller-manager"}); err != nil {
		return "", s, fmt.Errorf("find the operator's settings: %w", err)
	}
	own, configMap := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "rookery-system"}}, &corev1.ConfigMap{}
	if len(operators.Items) > 0 {
		own = &operators.Items[0]
	}
	err = client.IgnoreNotFound(api.Get(ctx, client.ObjectKey{Namespace: own.Namespace, Name: operator.SettingsConfigMap}, configMap))
	return own.Namespace, operator.SettingsOf(configMap.Data, func(name string) string { return workload.EnvOf(own, name) }), err
}

// foresee runs one pass over a resource.
func foresee(ctx context.Context, env *controllers.Env, obj client.Object) {
	var r status.Report
	out := env.Kube.Preview
	switch obj := obj.(type) {
	case *cephv1.CephCluster:
		if obj.Status.Takeover != nil || obj.Spec.External.Enable {
			out.Add(kube.Unknown, "a cluster that is external or is being taken over is not planned")
			return
		}
		assumeImage(obj, out)
		controllers.DryRun(ctx, env, obj, &r)
	case *unstructured.Unstructured:
		if obj.GetKind() == "Secret" || obj.GetName() == operator.SettingsConfigMap {
			out.Add(kube.Unknown, "the plan uses what is stored, not what the file has")
		}
	case cephv1.Resource:
		if !controllers.DryRun(ctx, env, obj, &r) && pass.Admissible(obj, &r) &&
			obj.GetObjectKind().GroupVersionKind().Group == edgefsv1.GroupVersion.Group {
			out.Add(kube.Unknown, "EdgeFS is not planned")
		}
	}
	for _, f := range r.Findings {
		switch {
		case strings.Contains(f.Message, errSkipped.Error()):
		case f.Level == status.Stalled, slices.Contains([]string{"PlacementNotApplied", "NotEnoughFailureDomains", "RemovalUnconfirmed", "RemovalMismatch"}, f.Reason):
			out.Add(kube.Refuses, f.Message)
		case f.Level == status.Failed, slices.Contains([]string{"NoQuorum", "WaitingForQuorum", "NoCluster", "WaitingForCluster", "CertificateMissing", "TakingOver"}, f.Reason):
			out.Add(kube.Unknown, f.Message)
		}
	}
}

// assumeImage lets a new image through to every tier at once. Only a Job could tell its version.
func assumeImage(cluster *cephv1.CephCluster, out *kube.Preview) {
	st, image := &cluster.Status, cluster.Spec.CephVersion.Image
	if st.Version == nil {
		return
	}
	if st.Version.Image != image {
		out.Add(kube.Unknown, "the image is examined first, and nothing restarts if its version is refused", image)
	}
	st.Version.Image, st.Tools.Image = image, image
	for tier := range st.Images {
		st.Images[tier] = *st.Version
	}
}
