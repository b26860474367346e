package kms

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/IBM/go-sdk-core/v5/core"

	"github.com/rookery-io/rookery/internal/kms/request"
)

const ibmKeyType = "application/vnd.ibm.kms.key+json"

// ibm stores each key as an imported standard key of Key Protect, whose name and alias are the name of the PVC.
// An alias is unique, so a key cannot be overwritten.
type ibm struct {
	service  *core.BaseService
	instance string
}

type ibmKeys struct {
	Metadata struct {
		Type  string `json:"collectionType"`
		Total int    `json:"collectionTotal"`
	} `json:"metadata"`
	Resources []ibmKey `json:"resources"`
}

type ibmKey struct {
	Type        string   `json:"type"`
	Name        string   `json:"name"`
	Aliases     []string `json:"aliases"`
	Description string   `json:"description"`
	Extractable bool     `json:"extractable"`
	Payload     string   `json:"payload"`
}

func (s *Store) connectIBM() (provider, error) {
	apiKey, err := s.readToken(request.TokenFile)
	if err != nil {
		return nil, err
	}
	// The library adds the current path for tokens to the address.
	login := &core.IamAuthenticator{
		ApiKey: apiKey, URL: strings.TrimSuffix(s.KMS.TokenURL, "/oidc/token"), Client: s.client,
	}
	service, err := core.NewBaseService(&core.ServiceOptions{URL: s.KMS.Address, Authenticator: login})
	if err != nil {
		return nil, err
	}
	if s.client != nil {
		service.SetHTTPClient(s.client)
	}
	return ibm{service, s.KMS.InstanceID}, nil
}

func (i ibm) get(ctx context.Context, pvc string) (Entry, error) {
	keys, err := i.call(ctx, core.NewRequestBuilder(core.GET), "/api/v2/keys/{alias}", pvc)
	if err != nil || len(keys.Resources) != 1 {
		return Entry{}, err
	}
	e := Entry{Key: keys.Resources[0].Payload}
	if fsid, marked := strings.CutPrefix(keys.Resources[0].Description, fieldFSID+"="); marked {
		e.FSID = fsid
	}
	return e, nil
}

func (i ibm) put(ctx context.Context, pvc string, e Entry) error {
	body := ibmKeys{Resources: []ibmKey{{
		Type: ibmKeyType, Name: pvc, Aliases: []string{pvc}, Description: fieldFSID + "=" + e.FSID,
		Extractable: true, Payload: e.Key,
	}}}
	body.Metadata.Type, body.Metadata.Total = ibmKeyType, 1
	builder, err := core.NewRequestBuilder(core.POST).AddHeader("Content-Type", ibmKeyType).SetBodyContentJSON(body)
	if err == nil {
		_, err = i.call(ctx, builder, "/api/v2/keys", pvc)
	}
	return err
}

func (i ibm) call(ctx context.Context, builder *core.RequestBuilder, path, alias string) (keys ibmKeys, err error) {
	builder.WithContext(ctx).AddHeader("Accept", "application/json").AddHeader("Bluemix-Instance", i.instance)
	_, err = builder.ResolveRequestURL(i.service.GetServiceURL(), path, map[string]string{"alias": alias})
	if err != nil {
		return keys, err
	}
	call, err := builder.Build()
	if err != nil {
		return keys, err
	}
	response, err := i.service.Request(call, &keys)
	login := (*core.AuthenticationError)(nil)
	if err == nil || response == nil || errors.As(err, &login) {
		return keys, err
	}
	var refusal struct{ Resources []struct{ ErrorMsg string } }
	text, errText := json.Marshal(response.Result)
	if cmp.Or(errText, json.Unmarshal(text, &refusal)) != nil || len(refusal.Resources) == 0 {
		return keys, err
	}
	if response.StatusCode == http.StatusNotFound && call.Method == http.MethodGet {
		return keys, errNoKey
	}
	return keys, fmt.Errorf("%d: %s", response.StatusCode, refusal.Resources[0].ErrorMsg)
}
