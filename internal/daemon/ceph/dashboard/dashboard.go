// Package dashboard runs Ceph's web interface: its module, its certificate, its first user and its Service.
package dashboard

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// Module is the mgr's.
	Module = "dashboard"
	// PasswordSecret has the password of the user admin.
	PasswordSecret = "rook-ceph-dashboard-password"

	serviceName     = "rook-ceph-mgr-dashboard"
	user            = "admin"
	ledgerKey       = "rookery/dashboard"
	prefix          = "mgr/dashboard/"
	certificateLife = 10 * 365 * 24 * time.Hour
)

// ledger has the digests of what the dashboard was last given. The mons keep it.
type ledger struct {
	Settings string `json:"settings"`
	Password string `json:"password"`
}

func port(spec *cephv1.DashboardSpec) int32 {
	if spec.SSL {
		return cmp.Or(spec.Port, 8443)
	}
	return cmp.Or(spec.Port, 7000)
}

// listening is the port in the mgr's pod, where it may not take a privileged one.
func listening(spec *cephv1.DashboardSpec) int32 {
	if port(spec) <= 1024 {
		return port(&cephv1.DashboardSpec{SSL: spec.SSL})
	}
	return port(spec)
}

// Options are those that the spec asks for.
func Options(spec *cephv1.DashboardSpec) map[string]string {
	if !spec.Enabled {
		return nil
	}
	options := map[string]string{prefix + "ssl": strconv.FormatBool(spec.SSL), prefix + "server_port": fmt.Sprint(listening(spec))}
	if spec.SSL {
		options[prefix+"ssl_server_port"] = options[prefix+"server_port"]
	}
	if spec.URLPrefix != "" {
		options[prefix+"url_prefix"] = spec.URLPrefix
	}
	if spec.PrometheusEndpoint != "" {
		options[prefix+"PROMETHEUS_API_HOST"], options[prefix+"PROMETHEUS_API_SSL_VERIFY"] = spec.PrometheusEndpoint, strconv.FormatBool(spec.PrometheusEndpointSSLVerify)
	}
	return options
}

// Ensure takes the next step. Ceph works without a dashboard, so what goes wrong only degrades the cluster.
func Ensure(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, m *ceph.MgrMap, selector map[string]string, r *status.Report) {
	var err error
	if c.Spec.Dashboard.Enabled {
		err = serve(ctx, k, c, client, m, selector, r)
	} else {
		err = stop(ctx, k, c, client, m)
	}
	if err != nil {
		r.Degrade("DashboardFailing", "the dashboard is not as spec.dashboard says: %v", err)
	}
}

// stop undoes only what serve did, which its Service is the sign of.
func stop(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, m *ceph.MgrMap) error {
	service := &corev1.Service{}
	found, err := k.Find(ctx, c.Namespace, serviceName, service)
	listed := slices.ContainsFunc(c.Spec.Mgr.Modules, func(module cephv1.MgrModule) bool { return module.Name == Module })
	if found && slices.Contains(m.Enabled, Module) && !listed {
		err = client.DisableModule(ctx, Module)
	}
	if !found || err != nil {
		return err
	}
	return k.Remove(ctx, service)
}

func serve(ctx context.Context, k *kube.Client, c scope.Cluster, client *ceph.Client, m *ceph.MgrMap, selector map[string]string, r *status.Report) error {
	spec, name := &c.Spec.Dashboard, "http-dashboard"
	if spec.SSL {
		name = "https-dashboard"
	}
	service := &corev1.Service{ObjectMeta: c.Owner().Meta(serviceName, c.Spec.Labels[cephv1.ComponentDashboard], map[string]string{scope.LabelApp: "rook-ceph-mgr"}), Spec: corev1.ServiceSpec{
		Selector: selector, IPFamilies: c.IPFamilies(),
		Ports: []corev1.ServicePort{{Name: name, Protocol: corev1.ProtocolTCP, Port: port(spec), TargetPort: intstr.FromInt32(listening(spec))}},
	}}
	service.Annotations = c.Spec.Annotations[cephv1.ComponentDashboard]
	_, errService := kube.Apply(ctx, k, service)
	password, own, errPassword := ensurePassword(ctx, k, c)
	live, errConfig := client.Config(ctx)
	stored, errLedger := ceph.LoadRecord[ledger](ctx, client, ledgerKey)
	if err := errors.Join(errService, errPassword, errConfig, errLedger); err != nil {
		return err
	}
	// The module reads these only when it starts.
	var settings []string
	for _, option := range []string{"ssl", "server_port", "ssl_server_port", "url_prefix"} {
		settings = append(settings, live[ceph.Option{Who: "mgr", Name: prefix + option}])
	}
	next, enabled := ledger{Settings: kube.Hash(settings), Password: stored.Password}, slices.Contains(m.Enabled, Module)
	var err error
	switch {
	case !m.Available || settings[0] == "" || password == "":
	case !m.Offers(Module):
		return errors.New("the image has no mgr module dashboard")
	case enabled && stored.Settings != "" && stored.Settings != next.Settings:
		err = errors.Join(ensureCertificate(ctx, c, client), client.DisableModule(ctx, Module))
	case !enabled:
		if err = ensureCertificate(ctx, c, client); err == nil {
			err = client.EnableModule(ctx, Module, false)
		}
	case m.Services[Module] == "":
	default:
		// A password that Rook made may have been changed in the dashboard since.
		if next.Password = kube.Hash([]string{c.FSID, password}); next != stored {
			err = client.EnsureDashboardUser(ctx, user, password, next.Password != stored.Password && (own || stored.Password != ""))
		}
		return errors.Join(err, save(ctx, client, stored, next, err))
	}
	r.Degrade("DashboardStarting", "the dashboard is not served yet")
	r.After(2 * time.Second)
	if !m.Available || settings[0] == "" || password == "" {
		return nil
	}
	return errors.Join(err, save(ctx, client, stored, next, err))
}

// save records a step, unless that has failed.
func save(ctx context.Context, client *ceph.Client, stored, next ledger, failure error) error {
	if failure == nil && next != stored {
		return ceph.SaveRecord(ctx, client, ledgerKey, next)
	}
	return nil
}

// ensurePassword reads the Secret, or makes it for the next pass. own says that this operator made it.
func ensurePassword(ctx context.Context, k *kube.Client, c scope.Cluster) (password string, own bool, err error) {
	secret, found, err := k.Named.Secret(ctx, c.Namespace, PasswordSecret)
	if found {
		if password = strings.TrimRight(string(secret.Data["password"]), "\r\n"); password == "" {
			err = fmt.Errorf("the Secret %s has no key password; add it, or delete the Secret", PasswordSecret)
		}
		return password, secret.Labels[kube.LabelManagedBy] != "", err
	}
	if err == nil {
		err = client.IgnoreAlreadyExists(k.Add(ctx, &corev1.Secret{ObjectMeta: c.Owner().Meta(PasswordSecret), Type: scope.SecretType, Data: map[string][]byte{"password": []byte(rand.Text())}}))
	}
	return "", true, err
}

// ensureCertificate gives the dashboard a self-signed one, unless it has any.
func ensureCertificate(ctx context.Context, c scope.Cluster, client *ceph.Client) error {
	if have, err := client.Stored(ctx, prefix+"crt"); len(have) > 0 || err != nil || !c.Spec.Dashboard.SSL {
		return err
	}
	chain, key, err := cert.GenerateSelfSignedCertKeyWithOptions(cert.SelfSignedCertKeyOptions{Host: serviceName + "." + c.Namespace + ".svc", MaxAge: certificateLife})
	if err == nil {
		err = client.Store(ctx, prefix+"key", key)
	}
	if err == nil {
		err = client.Store(ctx, prefix+"crt", chain)
	}
	return err
}
