package rgwadmin

import (
	"context"
	"net/http"
	"net/url"
)

// Account owns the buckets that its users create. Ceph has accounts since version 19.
type Account struct{ ID, Name string }

// Account reads the account with an id. It returns nil if there is none.
func (c *Client) Account(ctx context.Context, id string) (*Account, error) {
	return getMetadata[Account](ctx, c, "account "+id, "account", url.Values{"id": {id}})
}

// AccountNamed reads the account with a name. It returns nil if there is none.
func (c *Client) AccountNamed(ctx context.Context, name string) (*Account, error) {
	return getMetadata[Account](ctx, c, "account "+name, "account", url.Values{"name": {name}})
}

// CreateAccount answers 409 if the id or the name is in use.
func (c *Client) CreateAccount(ctx context.Context, a Account) error {
	return c.writeAccount(ctx, "create", http.MethodPost, a)
}

// RenameAccount answers 409 if the name is in use.
func (c *Client) RenameAccount(ctx context.Context, a Account) error {
	return c.writeAccount(ctx, "rename", http.MethodPut, a)
}

// RemoveAccount answers 409 if the account has users, buckets, roles, groups or topics.
func (c *Client) RemoveAccount(ctx context.Context, a Account) error {
	return unlessAbsent(c.writeAccount(ctx, "delete", http.MethodDelete, a))
}

func (c *Client) writeAccount(ctx context.Context, verb, method string, a Account) error {
	_, err := c.master().do(ctx, request{
		verb: verb, subject: "account " + a.Name, method: method, path: "/admin/account",
		query: url.Values{"id": {a.ID}, "name": {a.Name}},
	})
	return err
}
