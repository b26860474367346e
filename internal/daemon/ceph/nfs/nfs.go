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
	"github.com/rookery-io/rookery/internal/daemon/ceph/daemon"
	"github.com/rookery-io/rookery/internal/daemon/ceph/owner"
	"github.com/rookery-io/rookery/internal/daemon/ceph/pool"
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
func Child(nfs *cephv1.CephNFS) *daemon.Child {
	return &daemon.Child{Object: nfs, Type: cephv1.ComponentNFS, Label: LabelNFS, Pods: nfs.Spec.Server.PodSettings, HostNetwork: nfs.Spec.Server.HostNetwork}
}

// New takes the view that was made for the Child.
func New(c *daemon.Cluster, client *ceph.Client, nfs *cephv1.CephNFS) *Servers {
	return &Servers{nfs: nfs, Set: child.Set{
		Cluster: c, Client: client, Names: child.Lettered(c, nfs.Name+"-", nfs.Spec.Server.Active),
		Entity: func(n daemon.Name) string { return "client.nfs-ganesha." + nfs.Name + "." + letters(n) },
		Caps:   ceph.Caps{"mon": "allow r", "osd": "allow rw pool=" + poolName + " namespace=" + nfs.Name},
	}}
}

func letters(n daemon.Name) string { return n.ID[strings.LastIndexByte(n.ID, '-')+1:] }

func (s *Servers) port() int32 { return cmp.Or(s.nfs.Spec.Server.Port, defaultPort) }

// Ensure takes the servers' next steps.
func (s *Servers) Ensure(ctx context.Context, r *status.Report) {
	if !(pool.Builtin{Name: poolName, Application: pool.ApplicationNFS, Like: ".mgr"}).Ensure(ctx, s.Cluster, s.Client, r) ||
		r.Failed(s.Child.Owners.Set(ctx, owner.Main(s.nfs))) || !s.EnsureKeys(ctx, &s.nfs.Status.Cephx, r) {
		return
	}
	var daemons []daemon.Daemon
	for _, n := range s.Names {
		d := s.Daemon(n, s.newPod(n))
		_, err := kube.Apply(ctx, s.Kube, &corev1.Service{ObjectMeta: s.Owned(n.Object(), s.Labels(n)), Spec: corev1.ServiceSpec{
			Selector:   d.Desired.Spec.Selector.MatchLabels,
			Ports:      []corev1.ServicePort{{Name: "nfs", Protocol: corev1.ProtocolTCP, Port: s.port(), TargetPort: intstr.FromInt32(s.port())}},
			IPFamilies: s.Families(),
		}})
		r.Failed(err)
		daemons = append(daemons, d)
	}
	// Each server has clients that no other can serve.
	s.Child.Usable = s.AllServing()
	s.Run(ctx, daemons, "", r)
	s.Retire(ctx, s.Leaving(ctx, r), r)
	r.ReadyMessage = fmt.Sprintf("NFS is served on port %d by %s", s.port(), status.Count(len(s.Names), "server"))
}

// Leaving takes a server that has stopped out of the grace database, where the others would wait for it for ever.
func (s *Servers) Leaving(ctx context.Context, r *status.Report) child.Leaving {
	return child.Leaving{Stopped: func(n daemon.Name) bool {
		pod := s.JobPod(n, "nfs.sh", "leave")
		s.identify(pod, n)
		return !r.Failed(s.Kube.RemoveNamed(ctx, s.Namespace(), n.Object(), &corev1.Service{})) &&
			s.RunJob(ctx, n.Object()+"-leave", "take "+n.String()+" out of the grace database", pod, r) &&
			!r.Failed(s.EndJob(ctx, n.Object()+"-leave"))
	}}
}

func (s *Servers) identify(pod *daemon.Pod, n daemon.Name) {
	c, spec := pod.Container(), &s.nfs.Spec.Server
	c.Image, c.ImagePullPolicy = cmp.Or(spec.Image, c.Image), cmp.Or(spec.ImagePullPolicy, c.ImagePullPolicy)
	pod.Env("ROOK_NFS_NAME", s.nfs.Name)
	pod.Env("ROOK_NFS_INDEX", strconv.Itoa(daemon.LetterIndex(letters(n))))
}

// hostname never changes, as a client reclaims its locks only from a server that calls itself the same.
// A server that Rook made therefore keeps the name that Rook gave it.
func (s *Servers) hostname(n daemon.Name) string {
	rooks := s.nfs.Namespace + "-" + s.nfs.Name
	if live := s.Deployment(n.Object()); live != nil && live.Spec.Template.Spec.Hostname == rooks {
		return rooks
	}
	return n.ID
}

func (s *Servers) newPod(n daemon.Name) *daemon.Pod {
	pod, spec := s.Pod(n, map[string]string{"instance": letters(n)}), &s.nfs.Spec.Server
	s.identify(pod, n)
	pod.Env("ROOK_NFS_PORT", fmt.Sprint(s.port()))
	pod.Env("ROOK_NFS_LOG_LEVEL", cmp.Or(strings.ToUpper(spec.LogLevel), "NIV_INFO"))
	pod.Spec.Hostname = s.hostname(n)
	c, listens := pod.Container(), daemon.Listens(s.port())
	c.Ports = []corev1.ContainerPort{{Name: "nfs", Protocol: corev1.ProtocolTCP, ContainerPort: s.port()}}
	c.StartupProbe = daemon.Probe(listens, 1, 900, cephv1.ProbeSpec{})
	c.ReadinessProbe = daemon.Probe(listens, 5, 3, cephv1.ProbeSpec{})
	c.LivenessProbe = daemon.Probe(listens, 20, 3, spec.LivenessProbe)
	return pod
}
