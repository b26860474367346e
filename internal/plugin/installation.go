package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/operator"
)

var errNoOperator = errors.New("no operator is installed")

// isAbsent reports whether an error means that there is no CephCluster, or that a CRD is not installed.
func isAbsent(err error) bool {
	return errors.Is(err, errNoCluster) || meta.IsNoMatchError(err) || apierrors.IsNotFound(err)
}

// clusterIfAny is cluster for commands that also work before an install. It returns nil if there is no CephCluster.
func (s *session) clusterIfAny(ctx context.Context) (cluster *cephv1.CephCluster, err error) {
	if cluster, err = s.cluster(ctx); isAbsent(err) {
		err = nil
	}
	return cluster, err
}

// operators lists the operator's Deployments in all namespaces.
func (s *session) operators(ctx context.Context) ([]appsv1.Deployment, error) {
	var list appsv1.DeploymentList
	labels := client.MatchingLabels{"app.kubernetes.io/name": "rookery", "control-plane": "controller-manager"}
	if err := s.api.List(ctx, &list, labels); err != nil {
		return nil, fmt.Errorf("find the operator's Deployment: %w", err)
	}
	return list.Items, nil
}

// operatorSettings reads the node image and the setting for loop devices, as the operator does. Of several operators,
// it prefers the operator in the cluster's namespace. Without an operator, it returns the zero value.
func (s *session) operatorSettings(ctx context.Context, namespace string) (scope.Operator, error) {
	all, err := s.operators(ctx)
	if len(all) == 0 {
		return scope.Operator{}, err
	}
	d := &all[max(0, slices.IndexFunc(all, func(d appsv1.Deployment) bool { return d.Namespace == namespace }))]
	containers := d.Spec.Template.Spec.Containers
	isManager := func(c corev1.Container) bool { return c.Name == "manager" }
	manager := &containers[max(0, slices.IndexFunc(containers, isManager))]
	var settings corev1.ConfigMap
	key := client.ObjectKey{Namespace: d.Namespace, Name: operator.SettingsConfigMap}
	if err := s.api.Get(ctx, key, &settings); client.IgnoreNotFound(err) != nil {
		return scope.Operator{}, fmt.Errorf("read the operator's settings: %w", err)
	}
	setting := func(name string) string {
		return cmp.Or(strings.TrimSpace(settings.Data[name]), workload.ContainerEnv(manager, name))
	}
	allowLoop, _ := strconv.ParseBool(setting("ROOK_CEPH_ALLOW_LOOP_DEVICES")) // the default is false
	return scope.Operator{Image: cmp.Or(setting("ROOKERY_NODE_IMAGE"), manager.Image), AllowLoopDevices: allowLoop}, nil
}
