package kms

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ovh/kmip-go"
	"github.com/ovh/kmip-go/kmipclient"

	"github.com/rookery-io/rookery/internal/kms/request"
)

// Servers accept a symmetric key only if its length suits its algorithm.
const aes256Bytes = 32

// kmipServer stores each key as a symmetric key, whose bytes in base64 are the passphrase. Rook finds a key by the
// identifier in the key Secret. Until the operator has stored that identifier, the key is found by its name.
type kmipServer struct {
	store  *Store
	client *kmipclient.Client
}

func (s *Store) connectKMIP(ctx context.Context) (provider, error) {
	client, err := kmipclient.DialContext(ctx, s.KMS.Address,
		kmipclient.WithRootCAFile(s.path(request.CAFile)), kmipclient.WithServerName(s.KMS.ServerName),
		kmipclient.WithClientCertFiles(s.path(request.CertFile), s.path(request.PrivateKeyFile)))
	if err != nil {
		return nil, err
	}
	return &kmipServer{s, client}, nil
}

func (k *kmipServer) name(pvc string) string { return "rookery-" + k.store.FSID + "-" + pvc }

func (k *kmipServer) get(ctx context.Context, pvc string) (e Entry, err error) {
	if e.ID, err = k.store.read(request.IDFilePrefix + pvc); err == nil && e.ID == "" {
		e.ID, err = k.locate(ctx, pvc)
	}
	if err != nil {
		return e, err
	}
	// If the Secret contains a key instead of an identifier, that key must not be sent.
	if request.IsKey(e.ID) {
		return e, fmt.Errorf("the Secret %s contains a key, and not a KMIP identifier", request.KeyName(pvc))
	}
	answer, err := k.client.Get(e.ID).ExecContext(ctx)
	if err != nil {
		return e, err
	}
	key, ok := answer.Object.(*kmip.SymmetricKey)
	if !ok {
		return e, errors.New("the object is not a symmetric key")
	}
	// GetBytes also reads the opaque format, in which Rook registers its keys.
	material, err := key.KeyBlock.GetBytes()
	// Both the name and the Secret belong to this cluster alone.
	e.Key, e.FSID = base64.StdEncoding.EncodeToString(material), k.store.FSID
	return e, err
}

func (k *kmipServer) locate(ctx context.Context, pvc string) (string, error) {
	answer, err := k.client.Locate().WithName(k.name(pvc)).ExecContext(ctx)
	if err != nil {
		return "", err
	}
	switch ids := answer.UniqueIdentifier; len(ids) {
	case 0:
		return "", errNoKey
	case 1:
		return ids[0], nil
	default:
		return "", fmt.Errorf("the objects %s are all named %s; put the right identifier into the key dmcrypt-key of "+
			"Secret %s", strings.Join(slices.Sorted(slices.Values(ids)), ", "), k.name(pvc), request.KeyName(pvc))
	}
}

func (k *kmipServer) put(ctx context.Context, pvc string, e Entry) error {
	material, err := base64.StdEncoding.DecodeString(e.Key)
	if err != nil {
		return err
	}
	_, err = k.client.Register().
		SymmetricKey(kmip.CryptographicAlgorithmAES, kmip.CryptographicUsageExport, material[:aes256Bytes]).
		WithName(k.name(pvc)).ExecContext(ctx)
	return err
}
