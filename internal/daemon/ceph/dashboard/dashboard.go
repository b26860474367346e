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
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// Module is the name of the dashboard's mgr module.
	Module = "dashboard"
	// PasswordSecret contains the password of the user admin.
	PasswordSecret = "rook-ceph-dashboard-password"

	serviceName     = "rook-ceph-mgr-dashboard"
	user            = "admin"
	recordKey       = "rookery/dashboard"
	prefix          = "mgr/dashboard/"
	certificateLife = 10 * 365 * 24 * time.Hour
)

func port(spec *cephv1.DashboardSpec) int32 {
	if spec.SSL {
		return cmp.Or(spec.Port, 8443)
	}
	return cmp.Or(spec.Port, 7000)
}

// podPort is the port in the mgr's pod. The mgr cannot bind a privileged port, so it then uses the default.
func podPort(spec *cephv1.DashboardSpec) int32 {
	if port(spec) <= 1024 {
		return port(&cephv1.DashboardSpec{SSL: spec.SSL})
	}
	return port(spec)
}

// Options returns the mgr options that the spec asks for.
func Options(spec *cephv1.DashboardSpec) map[string]string {
	if !spec.Enabled {
		return nil
	}
	options := map[string]string{prefix + "ssl": strconv.FormatBool(spec.SSL)}
	options[prefix+"server_port"] = fmt.Sprint(podPort(spec))
	if spec.SSL {
		options[prefix+"ssl_server_port"] = options[prefix+"server_port"]
	}
	if spec.URLPrefix != "" {
		options[prefix+"url_prefix"] = spec.URLPrefix
	}
	if spec.PrometheusEndpoint != "" {
		options[prefix+"PROMETHEUS_API_HOST"] = spec.PrometheusEndpoint
		options[prefix+"PROMETHEUS_API_SSL_VERIFY"] = strconv.FormatBool(spec.PrometheusEndpointSSLVerify)
	}
	return options
}

// Dashboard manages the dashboard during one reconcile.
type Dashboard struct {
	Kube    *kube.Client
	Client  *ceph.Client
	Cluster scope.Cluster
	Mgrs    *ceph.MgrMap
	// Selector selects the pod of the active mgr.
	Selector map[string]string
}

// Ensure takes the next step. Ceph works without a dashboard, so a failure only degrades the cluster.
func (d *Dashboard) Ensure(ctx context.Context, r *status.Report) {
	var err error
	if d.Cluster.Spec.Dashboard.Enabled {
		err = d.serve(ctx, r)
	} else {
		err = d.stop(audit.With(ctx, action("disabled the dashboard")))
	}
	if err != nil {
		r.Degrade("DashboardFailing", "spec.dashboard cannot be applied: %v", err)
	}
}

func action(what string) audit.Action {
	return audit.New(audit.Changes, "DashboardChanged", "dashboard", "%s, to match spec.dashboard", what)
}

// stop undoes only what serve did. The Service shows that serve has run, so it is deleted last.
func (d *Dashboard) stop(ctx context.Context) error {
	service := &corev1.Service{}
	found, err := d.Kube.Find(ctx, d.Cluster.Namespace, serviceName, service)
	listed := slices.ContainsFunc(d.Cluster.Spec.Mgr.Modules, func(m cephv1.MgrModule) bool { return m.Name == Module })
	if found && slices.Contains(d.Mgrs.Enabled, Module) && !listed {
		err = d.Client.DisableModule(ctx, Module)
	}
	if !found || err != nil {
		return err
	}
	return d.Kube.Remove(ctx, service)
}

func (d *Dashboard) serve(ctx context.Context, r *status.Report) error {
	_, errService := kube.Apply(ctx, d.Kube, d.newService())
	password, generated, errPassword := d.ensurePassword(ctx)
	live, errConfig := d.Client.Config(ctx)
	stored, errRecord := ceph.LoadRecord[record](ctx, d.Client, recordKey)
	err := errors.Join(errService, errPassword, errConfig, errRecord)
	if err != nil {
		return err
	}
	step, next := plan(d.Mgrs, live, stored, d.Cluster.FSID, password)
	switch step {
	case missingModule:
		return errors.New("the Ceph image has no mgr module dashboard; use another image, or disable the dashboard")
	case restartModule:
		ctx := audit.With(ctx, action("disabled the mgr module dashboard so that it restarts with new settings"))
		err = errors.Join(d.ensureCertificate(ctx), d.Client.DisableModule(ctx, Module))
	case enableModule:
		ctx := audit.With(ctx, action("enabled the mgr module dashboard"))
		if err = d.ensureCertificate(ctx); err == nil {
			err = d.Client.EnableModule(ctx, Module, false)
		}
	case ensureUser:
		// A password that Rook generated may have been changed in the dashboard since then.
		reset := next.Password != stored.Password && (generated || stored.Password != "")
		ctx := audit.With(ctx, action("set the password of the dashboard's user "+user+" from Secret "+PasswordSecret))
		err = d.Client.EnsureDashboardUser(ctx, user, password, reset)
	case wait, ready:
	}
	if step != ready && step != ensureUser {
		r.Degrade("DashboardStarting", "the dashboard is not running yet")
		r.After(2 * time.Second)
	}
	if step != ready || needsNewOptions(&d.Cluster.Spec.Dashboard, live) {
		audit.Expect(ctx, action("started the dashboard"))
	}
	if err == nil && next != stored {
		err = ceph.SaveRecord(audit.Record(ctx), d.Client, recordKey, next)
	}
	return err
}

func (d *Dashboard) newService() *corev1.Service {
	c, name := d.Cluster, "http-dashboard"
	if c.Spec.Dashboard.SSL {
		name = "https-dashboard"
	}
	servicePort := workload.ServicePort(name, podPort(&c.Spec.Dashboard))
	servicePort.Port = port(&c.Spec.Dashboard)
	app := map[string]string{scope.LabelApp: "rook-ceph-mgr"}
	meta := c.Owner().Meta(serviceName, c.Spec.Labels[cephv1.ComponentDashboard], app)
	meta.Annotations = c.Spec.Annotations[cephv1.ComponentDashboard]
	return &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{
		Selector: d.Selector, IPFamilies: c.IPFamilies(), IPFamilyPolicy: c.IPFamilyPolicy(),
		Ports: []corev1.ServicePort{servicePort},
	}}
}

// ensurePassword reads the Secret, or creates it for the next reconcile. generated is true if this operator created it.
func (d *Dashboard) ensurePassword(ctx context.Context) (password string, generated bool, err error) {
	secret, found, err := d.Kube.Named.Secret(ctx, d.Cluster.Namespace, PasswordSecret)
	if found {
		if password = strings.TrimRight(string(secret.Data["password"]), "\r\n"); password == "" {
			err = fmt.Errorf("the Secret %s has no key password; add that key, or delete the Secret", PasswordSecret)
		}
		return password, secret.Labels[kube.LabelManagedBy] != "", err
	}
	if err == nil {
		meta, data := d.Cluster.Owner().Meta(PasswordSecret), map[string][]byte{"password": []byte(rand.Text())}
		err = d.Kube.Add(ctx, &corev1.Secret{ObjectMeta: meta, Type: scope.SecretType, Data: data})
	}
	return "", true, client.IgnoreAlreadyExists(err)
}

// ensureCertificate gives the dashboard a self-signed certificate, unless it already has a certificate.
func (d *Dashboard) ensureCertificate(ctx context.Context) error {
	if have, err := d.Client.ConfigKey(ctx, prefix+"crt"); len(have) > 0 || err != nil || !d.Cluster.Spec.Dashboard.SSL {
		return err
	}
	chain, key, err := cert.GenerateSelfSignedCertKeyWithOptions(cert.SelfSignedCertKeyOptions{
		Host: serviceName + "." + d.Cluster.Namespace + ".svc", MaxAge: certificateLife,
	})
	if err == nil {
		err = d.Client.SetConfigKey(ctx, prefix+"key", key)
	}
	if err == nil {
		err = d.Client.SetConfigKey(ctx, prefix+"crt", chain)
	}
	return err
}
