package schedule

import (
	"bytes"
	"cmp"
	"context"
	"crypto/md5" //nolint:gosec // S3 asks for this checksum
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/hex"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	sigv4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube"
)

// bucket is where the backups go.
type bucket struct {
	cephv1.BackupS3Spec
	credentials aws.Credentials
	// roots is nil for the system's certificates.
	roots *x509.CertPool
}

// openBucket reads the Secrets that the spec names.
func openBucket(ctx context.Context, api client.Reader, namespace string, spec cephv1.BackupS3Spec) (*bucket, error) {
	secret := &corev1.Secret{}
	if err := api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: spec.SecretName}, secret); err != nil {
		return nil, fmt.Errorf("read the Secret that spec.backup.s3.secretName names: %w", err)
	}
	b := &bucket{BackupS3Spec: spec, credentials: aws.Credentials{
		AccessKeyID:     strings.TrimSpace(string(secret.Data["AWS_ACCESS_KEY_ID"])),
		SecretAccessKey: strings.TrimSpace(string(secret.Data["AWS_SECRET_ACCESS_KEY"])),
	}}
	if !b.credentials.HasKeys() {
		return nil, fmt.Errorf("the Secret %s lacks AWS_ACCESS_KEY_ID or AWS_SECRET_ACCESS_KEY; set both", spec.SecretName)
	}
	if spec.CABundleSecretName == "" {
		return b, nil
	}
	bundle := &corev1.Secret{}
	if err := api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: spec.CABundleSecretName}, bundle); err != nil {
		return nil, fmt.Errorf("read the Secret that spec.backup.s3.caBundleSecretName names: %w", err)
	}
	if b.roots = x509.NewCertPool(); !b.roots.AppendCertsFromPEM(bundle.Data["ca.crt"]) {
		return nil, fmt.Errorf("the Secret %s has no certificate; put PEM certificates in its key ca.crt", bundle.Name)
	}
	return b, nil
}

// put uploads an object with a path-style request. It follows no redirect.
func (b *bucket) put(ctx context.Context, name string, content []byte) error {
	address, err := url.JoinPath(strings.TrimSpace(b.Endpoint), b.Bucket, name)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, address, bytes.NewReader(content))
	if err != nil {
		return err
	}
	sha, checksum := sha256.Sum256(content), md5.Sum(content) //nolint:gosec // a bucket with Object Lock needs Content-MD5
	hash := hex.EncodeToString(sha[:])
	request.Header.Set("X-Amz-Content-Sha256", hash)
	request.Header.Set("Content-MD5", base64.StdEncoding.EncodeToString(checksum[:]))
	region := cmp.Or(b.Region, "us-east-1")
	if err := sigv4.NewSigner().SignHTTP(ctx, b.credentials, request, hash, "s3", region, time.Now()); err != nil {
		return err
	}
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true,
		TLSClientConfig: &tls.Config{RootCAs: b.roots, MinVersion: tls.VersionTLS12},
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return fmt.Errorf("the upload to %s did not complete: %w; check spec.backup.s3.endpoint and caBundleSecretName",
			request.URL.Host, withoutAddresses(err))
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode == http.StatusOK {
		return nil
	}
	// Only the code is reported, because the rest of S3's answer can quote the access key.
	var answer struct{ Code string }
	_ = xml.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&answer) // a proxy's answer has no code
	return fmt.Errorf("%s answered %d %s; check spec.backup.s3, and that the keys in Secret %s may write to the bucket",
		request.URL.Host, response.StatusCode,
		cmp.Or(kube.Shorten(answer.Code, 64), http.StatusText(response.StatusCode)), b.SecretName)
}

// withoutAddresses leaves out the local port, which would change the status message with every attempt.
func withoutAddresses(err error) error {
	if lookup := (*net.DNSError)(nil); errors.As(err, &lookup) {
		return errors.New("the name cannot be resolved")
	}
	if op := (*net.OpError)(nil); errors.As(err, &op) {
		return op.Err
	}
	return err
}
