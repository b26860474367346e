package ceph

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"syscall"
)

// MgrMap is the reply to `ceph mgr dump`.
type MgrMap struct {
	// Epoch changes whenever any other field changes.
	Epoch uint64 `json:"epoch"`
	// Active is set as soon as the mons choose a mgr. Available is true after that mgr has loaded its modules.
	Active string `json:"active_name"`
	// ActiveAddresses are the addresses of the active mgr.
	ActiveAddresses Addresses `json:"active_addrs"`
	Available       bool      `json:"available"`
	Standbys        []Named   `json:"standbys"`
	Enabled         []string  `json:"modules"`
	// AvailableModules lists the modules that the active mgr has. Services contains the URL of each module that has one.
	AvailableModules []Named           `json:"available_modules"`
	Services         map[string]string `json:"services"`
	// AlwaysOn lists the modules that are always enabled, by release name.
	AlwaysOn map[string][]string `json:"always_on_modules"`
}

// HasMgr reports whether the mgr is active or standing by.
func (m *MgrMap) HasMgr(id string) bool {
	return m.Active == id || slices.Contains(m.Standbys, Named{Name: id})
}

// IsAlwaysOn reports whether a module runs without being enabled.
func (m *MgrMap) IsAlwaysOn(module string) bool {
	for _, modules := range m.AlwaysOn {
		if slices.Contains(modules, module) {
			return true
		}
	}
	return false
}

// MgrMap reads the mgrs and their modules. Callers share the map's slices and maps, and must not change them.
func (c *Client) MgrMap(ctx context.Context) (MgrMap, error) {
	// The map is large, as it describes every option of every module. It is read again only after it has changed.
	if last := c.mgrMap.Load(); last != nil {
		now, err := ask[struct{ Epoch uint64 }](ctx, c.mon, Command{Prefix: "mgr stat"})
		if err != nil {
			return MgrMap{}, err
		}
		if now.Epoch == last.Epoch {
			return *last, nil
		}
	}
	m, err := ask[MgrMap](ctx, c.mon, Command{Prefix: "mgr dump"})
	if err == nil {
		c.mgrMap.Store(&m)
	}
	return m, err
}

// EnableModule enables a mgr module. With force, this works before any mgr has reported that it has the module.
func (c *Client) EnableModule(ctx context.Context, name string, force bool) error {
	return c.do(ctx, Command{Prefix: "mgr module enable", Module: name, Force: force})
}

// DisableModule disables a mgr module.
func (c *Client) DisableModule(ctx context.Context, name string) error {
	return c.do(ctx, Command{Prefix: "mgr module disable", Module: name})
}

// CountServiceDaemons counts the daemons of a service, such as rbd-mirror, that report to the mgr.
func (c *Client) CountServiceDaemons(ctx context.Context, service string) (int, error) {
	m, err := ask[struct {
		Services map[string]struct{ Daemons map[string]json.RawMessage }
	}](ctx, c.mgr, Command{Prefix: "service dump"})
	delete(m.Services[service].Daemons, "summary")
	return len(m.Services[service].Daemons), err
}

// FailMgr marks a mgr as failed, so that the mons replace it without waiting for a timeout.
func (c *Client) FailMgr(ctx context.Context, id string) error {
	return c.do(ctx, Command{Prefix: "mgr fail", Who: id})
}

// HasModule reports whether the active mgr has a module.
func (m *MgrMap) HasModule(module string) bool {
	return slices.Contains(m.AvailableModules, Named{Name: module})
}

// EnsureDashboardUser creates a dashboard administrator. An existing user's password is changed only with reset.
func (c *Client) EnsureDashboardUser(ctx context.Context, name, password string, reset bool) error {
	cmd := Command{Prefix: "dashboard ac-user-set-password", Username: name, AnyPassword: true}
	switch err := c.tell(ctx, Command{Prefix: "dashboard ac-user-show", Username: name}); {
	case errors.Is(err, syscall.ENOENT):
		cmd.Prefix, cmd.Role = "dashboard ac-user-create", "administrator"
	case err != nil || !reset:
		return err
	}
	// The password is sent as input, which keeps it out of Ceph's audit log.
	withPassword := func(request []byte) ([]byte, error) { return c.conn.MgrCommandWithInput(request, []byte(password)) }
	_, err := c.send(ctx, cmd, withPassword)
	return err
}
