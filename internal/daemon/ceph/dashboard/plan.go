package dashboard

import (
	"slices"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
)

// record has the hashes of what the dashboard was last given. It is stored in a config-key.
type record struct {
	Settings string `json:"settings"`
	Password string `json:"password"`
}

type step int

const (
	wait step = iota
	missingModule
	// restartModule disables the module. The next reconcile enables it.
	restartModule
	enableModule
	ensureUser
	ready
)

// startOptions lists the options that the module reads only when it starts.
func startOptions() []string { return []string{"ssl", "server_port", "ssl_server_port", "url_prefix"} }

// plan returns the next step for an enabled dashboard, and the record to store once that step has succeeded.
// Enabling or disabling the module restarts the active mgr.
func plan(m *ceph.MgrMap, live map[ceph.Option]string, stored record, fsid, password string) (step, record) {
	var settings []string
	for _, name := range startOptions() {
		settings = append(settings, live[ceph.Option{Who: "mgr", Name: prefix + name}])
	}
	next := record{Settings: kube.Hash(settings), Password: stored.Password}
	switch {
	case !m.Available || settings[0] == "" || password == "":
		return wait, stored
	case !m.HasModule(Module):
		return missingModule, stored
	case !slices.Contains(m.Enabled, Module):
		return enableModule, next
	case stored.Settings != "" && stored.Settings != next.Settings:
		return restartModule, next
	case m.Services[Module] == "":
		return wait, next
	}
	if next.Password = kube.Hash([]string{fsid, password}); next != stored {
		return ensureUser, next
	}
	return ready, stored
}

// needsNewOptions reports whether the spec changes an option that will make the module restart.
func needsNewOptions(spec *cephv1.DashboardSpec, live map[ceph.Option]string) bool {
	return slices.ContainsFunc(startOptions(), func(name string) bool {
		return Options(spec)[prefix+name] != live[ceph.Option{Who: "mgr", Name: prefix + name}]
	})
}
