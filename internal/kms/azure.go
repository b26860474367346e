package kms

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/security/keyvault/azsecrets"

	"github.com/rookery-io/rookery/internal/kms/request"
)

// azure stores each key as a secret with the key's name. The value is a JSON object with a field of the same name.
type azure struct{ client *azsecrets.Client }

func (s *Store) connectAzure() (provider, error) {
	file, err := os.ReadFile(s.path(request.CertFile))
	if err != nil {
		return nil, err
	}
	certificates, key, err := azidentity.ParseCertificates(file, nil)
	if err != nil {
		return nil, fmt.Errorf("the Secret %s must contain a certificate and its private key: %w", s.KMS.CertSecret, err)
	}
	options := azcore.ClientOptions{Cloud: cloud.Configuration{ActiveDirectoryAuthorityHost: s.KMS.TokenURL}}
	if s.client != nil {
		options.Transport = s.client
	}
	// The address for the login is one of Microsoft's own, so it need not be looked up.
	credential, err := azidentity.NewClientCertificateCredential(s.KMS.TenantID, s.KMS.ClientID, certificates, key,
		&azidentity.ClientCertificateCredentialOptions{ClientOptions: options, DisableInstanceDiscovery: true})
	if err != nil {
		return nil, err
	}
	client, err := azsecrets.NewClient(s.KMS.Address, credential, &azsecrets.ClientOptions{ClientOptions: options})
	if err != nil {
		return nil, err
	}
	return azure{client}, nil
}

func (a azure) get(ctx context.Context, pvc string) (Entry, error) {
	name := request.KeyName(pvc)
	secret, err := a.client.GetSecret(ctx, name, "", nil)
	if refusal := (*azcore.ResponseError)(nil); errors.As(err, &refusal) && refusal.StatusCode == http.StatusNotFound {
		return Entry{}, errNoKey
	}
	if err != nil || secret.Value == nil {
		return Entry{}, azureError(err)
	}
	var fields map[string]string
	if plain := json.Unmarshal([]byte(*secret.Value), &fields) != nil; plain {
		// Rook also accepts a value that is only the key.
		fields = map[string]string{name: *secret.Value}
	}
	return Entry{Key: fields[name], FSID: fields[fieldFSID]}, nil
}

func (a azure) put(ctx context.Context, pvc string, e Entry) error {
	name := request.KeyName(pvc)
	value, err := json.Marshal(map[string]string{name: e.Key, fieldFSID: e.FSID})
	if err == nil {
		_, err = a.client.SetSecret(ctx, name, azsecrets.SetSecretParameters{Value: new(string(value))}, nil)
	}
	return azureError(err)
}

// azureError keeps Azure's own message of an error, whose text is a dump of the whole response.
func azureError(err error) error {
	var (
		refusal *azcore.ResponseError
		login   *azidentity.AuthenticationFailedError
	)
	if errors.As(err, &refusal) {
		var body struct{ Error struct{ Message string } }
		if runtime.UnmarshalAsJSON(refusal.RawResponse, &body) == nil {
			return fmt.Errorf("%s: %s", refusal.ErrorCode, body.Error.Message)
		}
	} else if errors.As(err, &login) && login.RawResponse != nil {
		var body struct {
			Description string `json:"error_description"`
		}
		if runtime.UnmarshalAsJSON(login.RawResponse, &body) == nil && body.Description != "" {
			// What follows differs in each attempt.
			message, _, _ := strings.Cut(body.Description, "Trace ID:")
			return errors.New("the login failed: " + message)
		}
	}
	return err
}
