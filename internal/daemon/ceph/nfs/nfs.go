// Package nfs runs a CephNFS: its Ganesha servers, their Services and their entries in the grace database.
package nfs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/daemon/ceph/child"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/pool"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
)

const (
	// LabelNFS contains the name of the CephNFS that an object belongs to.
	LabelNFS = "ceph_nfs"

	poolName    = ".nfs"
	defaultPort = 2049
)

// Servers manages the servers of a CephNFS during one reconcile.
type Servers struct {
	child.Set
	nfs *cephv1.CephNFS
}

// Child describes the servers.
func Child(nfs *cephv1.CephNFS) child.Spec {
	return child.Spec{
		Owner:    scope.Owner{Object: nfs, ChildType: cephv1.ComponentNFS, NameLabel: LabelNFS},
		Settings: workload.Settings{PodSettings: nfs.Spec.Server.PodSettings, HostNetwork: nfs.Spec.Server.HostNetwork},
		Names:    child.LetteredNames(cephv1.ComponentNFS, nfs.Name+"-", nfs.Spec.Server.Active),
		Entity:   func(n scope.Name) string { return "client.nfs-ganesha." + nfs.Name + "." + letters(n) },
		Caps:     ceph.Caps{"mon": "allow r", "osd": "allow rw pool=" + poolName + " namespace=" + nfs.Name},
	}
}

// New returns the Servers of a CephNFS. The set must have been observed for Child.
func New(set child.Set, nfs *cephv1.CephNFS) *Servers { return &Servers{Set: set, nfs: nfs} }

func letters(n scope.Name) string { return n.ID[strings.LastIndexByte(n.ID, '-')+1:] }

func (s *Servers) port() int32 { return cmp.Or(s.nfs.Spec.Server.Port, defaultPort) }

// Ensure creates the pool, and runs the servers that the spec asks for, each with its own Service.
func (s *Servers) Ensure(ctx context.Context, r *status.Report) {
	exports := pool.Builtin{Name: poolName, Application: pool.ApplicationNFS, Like: ".mgr"}
	// A dry run creates no pool, and continues without it.
	if (!exports.Ensure(ctx, s.Kube, s.Cluster, s.Client, r) && !audit.DryRun(ctx)) ||
		r.Failed(s.Owners.Set(ctx, owner.Main(s.nfs))) || !s.EnsureKeys(ctx, &s.nfs.Status.Cephx, r) {
		return
	}
	var daemons []workload.Daemon
	for _, n := range s.Names {
		d := s.Daemon(n, s.newPod(n))
		meta := s.Owner.Meta(n.Deployment(), s.Owner.DaemonLabels(n))
		_, err := kube.Apply(ctx, s.Kube, &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{
			Selector:   d.Desired.Spec.Selector.MatchLabels,
			IPFamilies: s.Cluster.IPFamilies(), IPFamilyPolicy: s.Cluster.IPFamilyPolicy(),
			Ports: []corev1.ServicePort{workload.ServicePort("nfs", s.port())},
		}})
		r.Failed(err)
		daemons = append(daemons, d)
	}
	// No server can take over another server's clients, so all of them must be up.
	s.Usable = !slices.ContainsFunc(s.Names, func(n scope.Name) bool { return !s.Snapshot.Serving(n) })
	s.Run(ctx, daemons, "", r)
	s.RemoveSurplus(ctx, s.RemovalHooks(ctx, r), r)
	r.ReadyMessage = fmt.Sprintf("NFS is served on port %d by %s", s.port(), status.Count(len(s.Names), "server"))
}

// RemovalHooks removes a stopped server from the grace database. Otherwise the other servers would wait for it forever.
func (s *Servers) RemovalHooks(ctx context.Context, r *status.Report) child.RemovalHooks {
	return child.RemovalHooks{Stopped: func(n scope.Name) bool {
		pod := s.JobPod(n, "nfs.sh", "leave")
		s.setImageAndIdentity(pod, n)
		return !r.Failed(s.Kube.RemoveNamed(ctx, s.Cluster.Namespace, n.Deployment(), &corev1.Service{})) &&
			s.RunJob(ctx, n.Deployment()+"-leave", "remove "+n.String()+" from the grace database", pod, r) &&
			!r.Failed(s.DeleteJob(ctx, n.Deployment()+"-leave"))
	}}
}

func (s *Servers) setImageAndIdentity(pod *workload.Pod, n scope.Name) {
	c, spec := pod.Container(), &s.nfs.Spec.Server
	c.Image, c.ImagePullPolicy = cmp.Or(spec.Image, c.Image), cmp.Or(spec.ImagePullPolicy, c.ImagePullPolicy)
	pod.Env("ROOK_NFS_NAME", s.nfs.Name)
	pod.Env("ROOK_NFS_INDEX", strconv.Itoa(scope.LetterIndex(letters(n))))
}

// hostname must never change, because a client can reclaim its locks only from a server with the same hostname.
// A server that Rook created therefore keeps the hostname that Rook gave it.
func (s *Servers) hostname(n scope.Name) string {
	fromRook := s.principalHost()
	if live := s.Snapshot.DeploymentOf(n); live != nil && live.Spec.Template.Spec.Hostname == fromRook {
		return fromRook
	}
	return n.ID
}

func (s *Servers) newPod(n scope.Name) *workload.Pod {
	pod, spec := s.Pod(n, map[string]string{"instance": letters(n)}), &s.nfs.Spec.Server
	s.setImageAndIdentity(pod, n)
	pod.Env("ROOK_NFS_PORT", fmt.Sprint(s.port()))
	pod.Env("ROOK_NFS_LOG_LEVEL", cmp.Or(strings.ToUpper(spec.LogLevel), "NIV_INFO"))
	pod.Spec.Hostname = s.hostname(n)
	c, listens := pod.Container(), workload.TCPCheck(s.port())
	c.Ports = []corev1.ContainerPort{{Name: "nfs", Protocol: corev1.ProtocolTCP, ContainerPort: s.port()}}
	c.StartupProbe = workload.Probe(listens, 1, 900, cephv1.ProbeSpec{})
	c.ReadinessProbe = workload.Probe(listens, 5, 3, cephv1.ProbeSpec{})
	c.LivenessProbe = workload.Probe(listens, 20, 3, spec.LivenessProbe)
	s.addSecurity(pod)
	return pod
}
