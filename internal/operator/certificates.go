package operator

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/kube"
)

// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingwebhookconfigurations,resourceNames=rookery-validating-webhook-configuration,verbs=list;watch;patch

const (
	// WebhookConfiguration tells the API server which certificate to trust.
	WebhookConfiguration = "rookery-validating-webhook-configuration"
	// CertificateSecret contains the certificate that all replicas serve.
	CertificateSecret = "rookery-webhook-certificate"

	certificateLife = 365 * 24 * time.Hour
	renewBefore     = 90 * 24 * time.Hour

	handshakeTimeout = 3 * time.Second
)

type webhookConfig = admissionv1.ValidatingWebhookConfiguration

// certificates keeps a self-signed certificate for the webhooks and serves it from memory.
// A mounted Secret would reach the pod only a minute or so after it was written.
type certificates struct {
	*operator
	api     client.Client
	serving atomic.Pointer[tls.Certificate]
	// loaded is closed once there is a certificate to serve.
	loaded chan struct{}
}

// current delays a handshake until there is a certificate. A refused handshake would admit the request unchecked.
func (c *certificates) current(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	select {
	case <-c.loaded:
		return c.serving.Load(), nil
	case <-time.After(handshakeTimeout):
		return nil, errors.New("there is no certificate yet")
	}
}

// NeedLeaderElection is false, as every replica serves the webhooks.
func (*certificates) NeedLeaderElection() bool { return false }

// Start watches the Secret and the webhook configuration until ctx ends.
func (c *certificates) Start(ctx context.Context) error {
	wake := make(chan struct{}, 1)
	secret := kube.NewSingle[*corev1.Secret](c.clientset.CoreV1().RESTClient(), "secrets",
		client.ObjectKey{Namespace: c.Namespace, Name: CertificateSecret}, func() { notify(wake) })
	hooks := kube.NewSingle[*webhookConfig](c.clientset.AdmissionregistrationV1().RESTClient(),
		"validatingwebhookconfigurations", client.ObjectKey{Name: WebhookConfiguration}, func() { notify(wake) })
	var watching sync.WaitGroup
	defer watching.Wait()
	watching.Go(func() { secret.Run(ctx) })
	watching.Go(func() { hooks.Run(ctx) })

	for ctx.Err() == nil {
		next := time.Hour
		if err := c.sync(ctx, secret, hooks); err != nil {
			next = restartDelay
			// A conflict only means that another replica was first.
			if ctx.Err() == nil && !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
				c.Log.Error(err, "cannot set up the webhooks' certificate")
			}
		}
		select {
		case <-wake:
		case <-time.After(next):
		case <-ctx.Done():
		}
	}
	return nil
}

func (c *certificates) sync(
	ctx context.Context, secrets *kube.Single[*corev1.Secret], configs *kube.Single[*webhookConfig],
) error {
	hooks, registered, err := configs.Get(ctx)
	if err != nil {
		return err
	}
	if !registered {
		hooks = &webhookConfig{}
	}
	secret, found, err := secrets.Get(ctx)
	if err != nil {
		return err
	}
	if !found {
		secret = &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: CertificateSecret}, Type: corev1.SecretTypeTLS,
		}
	}

	hosts := hostsOf(hooks, "rookery-webhook-service."+c.Namespace+".svc")
	pair, err := tls.X509KeyPair(secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey])
	uncovered := func(h string) bool { return pair.Leaf.VerifyHostname(h) != nil }
	if err != nil || time.Until(pair.Leaf.NotAfter) < renewBefore || slices.ContainsFunc(hosts, uncovered) {
		// Every replica, this replica included, loads the new certificate when the watch reports it.
		return c.issue(ctx, secret, found, hosts)
	}
	if c.serving.Swap(&pair) == nil {
		close(c.loaded)
	}

	before, stale := hooks.DeepCopy(), false
	for i := range hooks.Webhooks {
		bundle := &hooks.Webhooks[i].ClientConfig.CABundle
		stale = stale || !bytes.Equal(*bundle, secret.Data[corev1.TLSCertKey])
		*bundle = secret.Data[corev1.TLSCertKey]
	}
	if !stale {
		return nil
	}
	return c.api.Patch(ctx, hooks, client.StrategicMergeFrom(before), client.FieldOwner(kube.FieldManager))
}

func (c *certificates) issue(ctx context.Context, secret *corev1.Secret, exists bool, hosts []string) error {
	options := cert.SelfSignedCertKeyOptions{Host: hosts[0], MaxAge: certificateLife}
	for _, host := range hosts[1:] {
		if ip := net.ParseIP(host); ip != nil {
			options.AlternateIPs = append(options.AlternateIPs, ip)
		} else {
			options.AlternateDNS = append(options.AlternateDNS, host)
		}
	}
	chain, key, err := cert.GenerateSelfSignedCertKeyWithOptions(options)
	if err != nil {
		return fmt.Errorf("make a certificate: %w", err)
	}
	patch := client.MergeFromWithOptions(secret.DeepCopy(), client.MergeFromWithOptimisticLock{})
	secret.Data = map[string][]byte{corev1.TLSCertKey: chain, corev1.TLSPrivateKeyKey: key}
	if exists {
		return c.api.Patch(ctx, secret, patch, client.FieldOwner(kube.FieldManager))
	}
	return c.api.Create(ctx, secret, client.FieldOwner(kube.FieldManager))
}

// hostsOf lists the names under which the API server calls the webhooks.
func hostsOf(hooks *webhookConfig, usual string) []string {
	hosts := []string{usual}
	for _, hook := range hooks.Webhooks {
		if service := hook.ClientConfig.Service; service != nil {
			hosts = append(hosts, service.Name+"."+service.Namespace+".svc")
		} else if address, err := url.Parse(ptr.Deref(hook.ClientConfig.URL, "")); err == nil {
			hosts = append(hosts, address.Hostname())
		}
	}
	return slices.Compact(hosts)
}
