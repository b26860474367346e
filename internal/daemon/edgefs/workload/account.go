package workload

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

const roleName = "rookery-edgefs-cluster"

// EnsureAccount creates the service account if it is missing, and grants the two permissions that the images use.
// An earlier account keeps the permissions while pods run under it.
func (c *Cluster) EnsureAccount(ctx context.Context) error {
	name := c.Settings().ServiceAccount
	found, err := c.Kube.FindLive(ctx, c.Namespace(), name, &corev1.ServiceAccount{})
	if !found && err == nil {
		err = c.Kube.Add(ctx, &corev1.ServiceAccount{ObjectMeta: c.Owned(name, edgefsv1.ComponentAll)})
	}
	if err != nil {
		return err
	}
	accounts := sets.New(name)
	for i := range c.Pods {
		if c.Pods[i].Spec.AutomountServiceAccountToken == nil {
			accounts.Insert(c.Pods[i].Spec.ServiceAccountName)
		}
	}
	role := rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: roleName}
	binding := &rbacv1.RoleBinding{ObjectMeta: c.Owned(roleName, edgefsv1.ComponentAll), RoleRef: role}
	for _, account := range sets.List(accounts) {
		subject := rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Namespace: c.Namespace(), Name: account}
		binding.Subjects = append(binding.Subjects, subject)
	}
	_, err = kube.Apply(ctx, c.Kube, &rbacv1.Role{ObjectMeta: binding.ObjectMeta, Rules: []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"list"}},
		{APIGroups: []string{""}, Resources: []string{"endpoints"}, Verbs: []string{"get"}},
	}})
	if err == nil {
		_, err = kube.Apply(ctx, c.Kube, binding)
	}
	return err
}
