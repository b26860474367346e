// Package nfs runs a CephNFS: its Ganesha servers, their Services and their place in the grace database.
package nfs

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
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
	// LabelNFS has the resource's name on its objects.
	LabelNFS = "ceph_nfs"

	poolName    = ".nfs"
	defaultPort = 2049
)

// Servers is one pass's view of a CephNFS.
type Servers struct {
	child.Set
	nfs *cephv1.CephNFS
}

// Child describes the servers.
func Child(nfs *cephv1.CephNFS) child.Spec {
	return child.Spec{
		Owner:    scope.Owner{Object: nfs, ChildType: cephv1.ComponentNFS, NameLabel: LabelNFS},
		Settings: workload.Settings{PodSettings: nfs.Spec.Server.PodSettings, HostNetwork: nfs.Spec.Server.HostNetwork},
	}
}

// New takes the set that was observed for Child.
func New(set child.Set, nfs *cephv1.CephNFS) *Servers {
	set.Names = set.Lettered(nfs.Name+"-", nfs.Spec.Server.Active)
	set.Entity = func(n scope.Name) string { return "client.nfs-ganesha." + nfs.Name + "." + letters(n) }
	set.Caps = ceph.Caps{"mon": "allow r", "osd": "allow rw pool=" + poolName + " namespace=" + nfs.Name}
	return &Servers{Set: set, nfs: nfs}
}

func letters(n scope.Name) string { return n.ID[strings.LastIndexByte(n.ID, '-')+1:] }

func (s *Servers) port() int32 { return cmp.Or(s.nfs.Spec.Server.Port, defaultPort) }

// Ensure takes the servers' next steps.
func (s *Servers) Ensure(ctx context.Context, r *status.Report) {
	if !(pool.Builtin{Name: poolName, Application: pool.ApplicationNFS, Like: ".mgr"}).Ensure(ctx, s.Kube, s.Cluster, s.Client, r) ||
		r.Failed(s.Owners.Set(ctx, owner.Main(s.nfs))) || !s.EnsureKeys(ctx, &s.nfs.Status.Cephx, r) {
		return
	}
	var daemons []workload.Daemon
	for _, n := range s.Names {
		d := s.Daemon(n, s.newPod(n))
		_, err := kube.Apply(ctx, s.Kube, &corev1.Service{ObjectMeta: s.Owner.Meta(n.Deployment(), s.Owner.DaemonLabels(n)), Spec: corev1.ServiceSpec{
			Selector:   d.Desired.Spec.Selector.MatchLabels,
			Ports:      []corev1.ServicePort{{Name: "nfs", Protocol: corev1.ProtocolTCP, Port: s.port(), TargetPort: intstr.FromInt32(s.port())}},
			IPFamilies: s.Cluster.IPFamilies(),
		}})
		r.Failed(err)
		daemons = append(daemons, d)
	}
	// Each server has clients that no other can serve.
	s.Usable = s.AllServing()
	s.Run(ctx, daemons, "", r)
	s.Retire(ctx, s.Leaving(ctx, r), r)
	r.ReadyMessage = fmt.Sprintf("NFS is served on port %d by %s", s.port(), status.Count(len(s.Names), "server"))
}

// Leaving takes a server that has stopped out of the grace database, where the others would wait for it for ever.
func (s *Servers) Leaving(ctx context.Context, r *status.Report) child.Leaving {
	return child.Leaving{Stopped: func(n scope.Name) bool {
		pod := s.JobPod(n, "nfs.sh", "leave")
		s.identify(pod, n)
		return !r.Failed(s.Kube.RemoveNamed(ctx, s.Cluster.Namespace, n.Deployment(), &corev1.Service{})) &&
			s.RunJob(ctx, n.Deployment()+"-leave", "take "+n.String()+" out of the grace database", pod, r) &&
			!r.Failed(s.EndJob(ctx, n.Deployment()+"-leave"))
	}}
}

func (s *Servers) identify(pod *workload.Pod, n scope.Name) {
	c, spec := pod.Container(), &s.nfs.Spec.Server
	c.Image, c.ImagePullPolicy = cmp.Or(spec.Image, c.Image), cmp.Or(spec.ImagePullPolicy, c.ImagePullPolicy)
	pod.Env("ROOK_NFS_NAME", s.nfs.Name)
	pod.Env("ROOK_NFS_INDEX", strconv.Itoa(scope.LetterIndex(letters(n))))
}

// hostname never changes, as a client reclaims its locks only from a server that calls itself the same.
// A server that Rook made therefore keeps the name that Rook gave it.
func (s *Servers) hostname(n scope.Name) string {
	rooks := s.nfs.Namespace + "-" + s.nfs.Name
	if live := s.Snapshot.DeploymentOf(n); live != nil && live.Spec.Template.Spec.Hostname == rooks {
		return rooks
	}
	return n.ID
}

func (s *Servers) newPod(n scope.Name) *workload.Pod {
	pod, spec := s.Pod(n, map[string]string{"instance": letters(n)}), &s.nfs.Spec.Server
	s.identify(pod, n)
	pod.Env("ROOK_NFS_PORT", fmt.Sprint(s.port()))
	pod.Env("ROOK_NFS_LOG_LEVEL", cmp.Or(strings.ToUpper(spec.LogLevel), "NIV_INFO"))
	pod.Spec.Hostname = s.hostname(n)
	c, listens := pod.Container(), workload.TCPCheck(s.port())
	c.Ports = []corev1.ContainerPort{{Name: "nfs", Protocol: corev1.ProtocolTCP, ContainerPort: s.port()}}
	c.StartupProbe = workload.Probe(listens, 1, 900, cephv1.ProbeSpec{})
	c.ReadinessProbe = workload.Probe(listens, 5, 3, cephv1.ProbeSpec{})
	c.LivenessProbe = workload.Probe(listens, 20, 3, spec.LivenessProbe)
	return pod
}
