// Package ceph has the reconciler of each kind of ceph.rook.io, and the rules of deletion.
package ceph

import (
	"context"
	"time"

	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/csi"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
	"github.com/rookery-io/rookery/internal/kube/pass"
)

// Env is what the reconcilers share.
type Env struct {
	Kube *kube.Client
	Ceph *ceph.Connections
	// Reachability announces the namespace of a cluster whose connection came up or went down.
	Reachability *kube.Signal
	// SettingsChanged announces, with no namespace, a change to the operator's settings.
	SettingsChanged *kube.Signal

	OperatorNamespace string
	AllowLoopDevices  func() bool
	// NodeImage returns the image that Jobs copy rookery-node from. It may be nil in a dry run.
	NodeImage func(context.Context) string
	// HostPathsNeedPrivilege may be nil.
	HostPathsNeedPrivilege func() bool
	// Watches reports whether the operator manages the resources of a namespace.
	Watches func(namespace string) bool
	CSI     csi.Drivers
	// Claims has the reservations of disks for EdgeFS.
	Claims *disks.Registry
	// Buckets is true if the CRDs of objectbucket.io are installed.
	Buckets bool
	// ServiceMonitors is true if the ServiceMonitor CRD is installed.
	ServiceMonitors bool
	// PassTimeout cancels a reconcile that blocks.
	PassTimeout time.Duration

	// shares and owners are nil in a dry run.
	shares *pass.Shares
	owners *owner.Registry
}

// ForManager adds what the reconciles of one manager share. Call it before any reconciler is set up.
func (e *Env) ForManager() { e.shares, e.owners = &pass.Shares{}, &owner.Registry{} }
