package kms

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/vault/api"

	"github.com/rookery-io/rookery/internal/kms/request"
)

// vault stores each key as a secret of a KV engine. The secret and its field both have the key's name.
type vault struct {
	client  *api.Client
	path    string
	version int
}

func (s *Store) connectVault(ctx context.Context) (provider, error) {
	config, tls := api.DefaultConfig(), &api.TLSConfig{TLSServerName: s.KMS.ServerName, Insecure: s.KMS.SkipVerify}
	if s.KMS.CASecret != "" {
		tls.CACert = s.path(request.CAFile)
	}
	if s.KMS.CertSecret != "" {
		tls.ClientCert, tls.ClientKey = s.path(request.CertFile), s.path(request.PrivateKeyFile)
	}
	config.Address = s.KMS.Address
	if err := config.ConfigureTLS(tls); err != nil {
		return nil, err
	}
	client, err := api.NewClient(config)
	if err != nil {
		return nil, err
	}
	if s.KMS.Namespace != "" {
		client.SetNamespace(s.KMS.Namespace)
	}
	token, err := s.vaultToken(ctx, client)
	if err != nil {
		return nil, err
	}
	client.SetToken(token)
	v := &vault{client: client, path: s.KMS.Path, version: s.KMS.KVVersion}
	if v.version == 0 {
		if v.version, err = v.detectVersion(ctx); err != nil {
			return nil, err
		}
	}
	return v, nil
}

func (s *Store) vaultToken(ctx context.Context, client *api.Client) (string, error) {
	if s.KMS.Role == "" {
		return s.readToken(request.TokenFile)
	}
	jwt, err := s.readToken(request.AccountTokenFile)
	if err != nil {
		return "", err
	}
	login, err := client.Logical().WriteWithContext(ctx, "auth/"+s.KMS.AuthPath+"/login",
		map[string]any{"role": s.KMS.Role, "jwt": jwt})
	if err != nil {
		return "", err
	}
	token, err := login.TokenID()
	s.hide(token)
	return token, err
}

// detectVersion asks as Vault's own command does, which needs no permission beyond that for the keys.
func (v *vault) detectVersion(ctx context.Context) (int, error) {
	mount, err := v.client.Logical().ReadWithContext(ctx, "sys/internal/ui/mounts/"+v.path)
	if err != nil {
		return 0, err
	}
	if mount == nil || (mount.Data["type"] != "kv" && mount.Data["type"] != "generic") {
		return 0, fmt.Errorf("there is no KV secrets engine at the path %s; correct VAULT_BACKEND_PATH", v.path)
	}
	if options, _ := mount.Data["options"].(map[string]any); options["version"] != "2" {
		return 1, nil
	}
	if mount.Data["path"] != v.path+"/" {
		return 0, fmt.Errorf("VAULT_BACKEND_PATH must be the path of the secrets engine itself, %v", mount.Data["path"])
	}
	return 2, nil
}

func (v *vault) get(ctx context.Context, pvc string) (e Entry, err error) {
	name, read := request.KeyName(pvc), v.client.KVv1(v.path).Get
	if v.version == 2 {
		read = v.client.KVv2(v.path).Get
	}
	secret, err := read(ctx, name)
	if errors.Is(err, api.ErrSecretNotFound) {
		return e, errNoKey
	} else if err != nil {
		return e, err
	}
	if secret.Raw.Data == nil {
		// Vault explains a path that does not suit the engine's version in a warning.
		return e, fmt.Errorf("the answer has no data: %s", strings.Join(secret.Raw.Warnings, " "))
	}
	if secret.VersionMetadata != nil {
		if e.version = secret.VersionMetadata.Version; secret.Data == nil {
			return e, fmt.Errorf("the key is marked as deleted; restore it with `vault kv undelete` or, if its disk is "+
				"wiped, run `vault kv metadata delete -mount=%s %s`", v.path, name)
		}
	}
	e.Key, _ = secret.Data[name].(string)
	e.FSID, _ = secret.Data[fieldFSID].(string)
	return e, nil
}

func (v *vault) put(ctx context.Context, pvc string, e Entry) error {
	name := request.KeyName(pvc)
	data := map[string]any{name: e.Key, fieldFSID: e.FSID}
	if v.version == 1 {
		return v.client.KVv1(v.path).Put(ctx, name, data)
	}
	_, err := v.client.KVv2(v.path).Put(ctx, name, data, api.WithCheckAndSet(e.version))
	return err
}
