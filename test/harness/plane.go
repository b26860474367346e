// Package harness runs the operator against a real API server, with the shipped RBAC and webhooks,
// a fake Ceph, and a simulation of the parts of Kubernetes that envtest lacks.
package harness

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kruntime "k8s.io/apimachinery/pkg/runtime"
	clientscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	"github.com/rookery-io/rookery/internal/operator"
)

// Namespace is the operator's own.
const Namespace = "rookery-system"

// Plane is a control plane, set up as `make deploy` would, except for the CRDs.
type Plane struct {
	// Client and Config are an administrator's.
	Client client.Client
	Config *rest.Config
	Scheme *kruntime.Scheme

	env            *envtest.Environment
	operator       *envtest.AuthenticatedUser
	webhookAddress string
}

// Path is a path from the root of the repository.
func Path(elements ...string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{here, "..", "..", ".."}, elements...)...)
}

// StartPlane starts etcd and an API server.
func StartPlane(ctx context.Context) (p *Plane, err error) {
	p = &Plane{env: &envtest.Environment{UseExistingCluster: new(false)}, Scheme: operator.NewScheme()}
	p.env.ControlPlane.GetAPIServer().Configure().
		Set("enable-admission-plugins", "OwnerReferencesPermissionEnforcement").
		Set("service-cluster-ip-range", "127.64.0.0/16").
		Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	if p.Config, err = p.env.Start(); err != nil {
		return nil, fmt.Errorf("start the control plane; `make test` fetches one: %w", err)
	}
	if err := clientscheme.AddToScheme(p.Scheme); err != nil {
		return nil, err
	}
	if p.Client, err = client.New(p.Config, client.Options{Scheme: p.Scheme}); err != nil {
		return nil, err
	}
	if p.operator, err = p.env.AddUser(envtest.User{Name: "rookery"}, nil); err != nil {
		return nil, err
	}
	if p.webhookAddress, err = FreeAddress(ctx); err != nil {
		return nil, err
	}
	return p, p.install(ctx)
}

// Kubeconfig is an administrator's.
func (p *Plane) Kubeconfig() []byte { return p.env.KubeConfig }

// OperatorKubeconfig has the operator's rights.
func (p *Plane) OperatorKubeconfig() ([]byte, error) { return p.operator.KubeConfig() }

// WebhookAddress is where the plane calls the webhooks.
func (p *Plane) WebhookAddress() string { return p.webhookAddress }

// Stop ends the control plane.
func (p *Plane) Stop() error { return p.env.Stop() }

// InstallCRDs applies the generated CRDs.
func (p *Plane) InstallCRDs() error { return p.InstallGroup("") }

// InstallGroup applies the CRDs whose group starts with a text.
func (p *Plane) InstallGroup(group string) error {
	files, err := filepath.Glob(Path("config", "crd", "bases", group+"*.yaml"))
	if err == nil {
		_, err = envtest.InstallCRDs(p.Config, envtest.CRDInstallOptions{Paths: files, ErrorIfPathMissing: true})
	}
	return err
}

func (p *Plane) install(ctx context.Context) error {
	var (
		clusterRole rbacv1.ClusterRole
		role        rbacv1.Role
		hooks       admissionv1.ValidatingWebhookConfiguration
	)
	if err := errors.Join(load("rbac/role.yaml", &clusterRole), load("rbac/leader_election_role.yaml", &role),
		load("webhook/manifests.yaml", &hooks)); err != nil {
		return err
	}
	role.Namespace, hooks.Name = Namespace, "rookery-"+hooks.Name
	for i := range hooks.Webhooks {
		at := &hooks.Webhooks[i].ClientConfig
		at.URL, at.Service = new("https://"+p.webhookAddress+*at.Service.Path), nil
	}
	subjects := []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: "rookery"}}
	for _, obj := range []client.Object{
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: Namespace}}, &clusterRole, &role, &hooks,
		&rbacv1.ClusterRoleBinding{ObjectMeta: clusterRole.ObjectMeta, Subjects: subjects, RoleRef: rbacv1.RoleRef{
			Kind: "ClusterRole", Name: clusterRole.Name,
		}},
		&rbacv1.RoleBinding{
			ObjectMeta: role.ObjectMeta, Subjects: subjects, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: role.Name},
		},
	} {
		if err := p.Client.Create(ctx, obj); err != nil {
			return err
		}
	}
	return nil
}

func load(name string, into client.Object) error {
	text, err := os.ReadFile(Path("config", name))
	if err != nil {
		return err
	}
	return yaml.UnmarshalStrict([]byte(strings.TrimPrefix(string(text), "---\n")), into)
}

// FreeAddress finds a loopback port that nothing listens on.
func FreeAddress(ctx context.Context) (string, error) {
	listener, err := (&net.ListenConfig{}).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
