// Package takeover takes a cluster over from Rook, in place. It changes nothing until it knows that it can manage
// everything that it finds. The normal rollout then restarts the daemons, because their pod templates differ.
package takeover

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// Obstacles lists what blocks the takeover of a cluster. It only reads.
func Obstacles(ctx context.Context, reader client.Reader, cluster *cephv1.CephCluster) ([]string, error) {
	s := &state{cluster: cluster}
	namespace := client.InNamespace(cluster.Namespace)
	ofCluster := client.MatchingLabels{scope.LabelCluster: cluster.Namespace}
	rotator := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
	err := reader.Get(ctx, client.ObjectKey{Namespace: cluster.Namespace, Name: adminRotator}, rotator)
	s.rotatingAdminKey = err == nil
	errs := []error{
		client.IgnoreNotFound(err),
		reader.List(ctx, &s.operators, client.MatchingFields{"metadata.name": rookApp}),
		reader.List(ctx, &s.operatorPods, client.MatchingLabels{scope.LabelApp: rookApp}),
		reader.List(ctx, &s.deployments, namespace, ofCluster), reader.List(ctx, &s.jobs, namespace, ofCluster),
	}
	for _, kind := range cephv1.Kinds() {
		if kind.Parent != "" {
			errs = append(errs, reader.List(ctx, kind.List, namespace))
			s.children = append(s.children, kube.Items[cephv1.Resource](kind.List)...)
		}
	}
	s.buckets, err = rookBuckets(ctx, reader, cluster.Namespace)
	for _, b := range s.buckets {
		obc := &bucketv1.ObjectBucketClaim{}
		key := client.ObjectKey{Namespace: b.Spec.ClaimRef.Namespace, Name: b.Spec.ClaimRef.Name}
		if errs = append(errs, client.IgnoreNotFound(reader.Get(ctx, key, obc))); obc.DeletionTimestamp != nil {
			s.deletedOBCs = append(s.deletedOBCs, b.Name)
		}
	}
	if err := errors.Join(append(errs, err)...); err != nil {
		return nil, fmt.Errorf("read the objects that Rook created: %w", err)
	}
	return s.obstacles(), nil
}
