package service

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// step is what should happen to the pods of a resource.
type step int

const (
	leave step = iota
	run
	stop
)

// clusters has a Cluster for each step.
func clusters() map[step]*edgefsv1.Cluster {
	running := &edgefsv1.Cluster{}
	running.Status.Shared = &edgefsv1.SharedSettings{Image: "e:1", DataDir: edgefsv1.DataDir{HostPath: "/d"}}
	return map[step]*edgefsv1.Cluster{stop: nil, leave: {}, run: running}
}

func TestDecide(t *testing.T) {
	for want, cluster := range clusters() {
		settings, stops := decide("edge", cluster, &status.Report{})
		NewWithT(t).Expect(settings != nil).To(Equal(want == run))
		NewWithT(t).Expect(stops).To(Equal(want == stop))
	}
}

func TestPodsStopOnlyWithoutAClusterUnderFaults(t *testing.T) {
	g, random, failing := NewWithT(t), rand.New(rand.NewPCG(1, 0)), false
	api := fake.NewClientBuilder().WithInterceptorFuncs(interceptor.Funcs{
		Get: func(ctx context.Context, c client.WithWatch, k client.ObjectKey, o client.Object, _ ...client.GetOption) error {
			if failing && random.IntN(3) == 0 {
				return errors.New("the API server is unavailable")
			}
			return c.Get(ctx, k, o)
		},
	}).Build()
	k, obj := &kube.Client{Client: api, Live: api}, &edgefsv1.NFS{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "a"}}
	existed := false
	for range 60 {
		var r status.Report
		next := step(random.IntN(3))
		failing = true
		Reconcile(t.Context(), k, clusters()[next], obj, NFS, &r)
		failing = false
		exists, err := k.Find(t.Context(), "a", objectName(obj), &appsv1.Deployment{})
		g.Expect(err).NotTo(HaveOccurred())
		if next == leave {
			g.Expect(exists).To(Equal(existed))
		} else if r.Err() == nil || exists != existed {
			g.Expect(exists).To(Equal(next == run))
		}
		existed = exists
	}
}
