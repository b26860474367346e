package disks

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/node/device"
)

const (
	reservationsApp = "rookery-disk-claims"
	reservationKey  = "claim.json"
)

// Disk has what is needed to recognise a device after a reboot.
type Disk struct {
	Path       string   `json:"path"`
	Links      []string `json:"links,omitempty"`
	Identities []string `json:"identities,omitempty"`
}

// DiskOf describes a device, without the links that name its location or its content.
func DiskOf(d *device.Device) Disk {
	links := slices.DeleteFunc(slices.Clone(d.Links), func(link string) bool { return !strings.HasPrefix(link, ByID) })
	return Disk{Path: d.Path, Links: links, Identities: d.Identities}
}

// ByID is the folder in which udev names disks by their hardware identifiers.
const ByID = "/dev/disk/by-id/"

// is reports whether a device is this disk. Virtual machines reuse links, so links count on one node only.
func (d Disk) is(other *device.Device, sameNode bool) bool {
	shared := func(id string) bool { return (sameNode || device.Global(id)) && slices.Contains(other.Identities, id) }
	switch {
	case slices.ContainsFunc(d.Identities, shared):
		return true
	case len(d.Links) > 0:
		return sameNode && slices.ContainsFunc(d.Links, other.HasPath)
	default:
		return sameNode && other.HasPath(d.Path)
	}
}

// Reservation reserves disks of one node for the EdgeFS Cluster of a namespace. EdgeFS needs reservations because,
// unlike Ceph, it writes no label that says whose a disk is.
type Reservation struct {
	Namespace string `json:"namespace"`
	Node      string `json:"node"`
	Disks     []Disk `json:"disks"`
	// Left is true once the Cluster has left the node. The reservation then protects each disk until the disk is wiped.
	Left bool `json:"left,omitempty"`
	// Opaque is true if the disks look blank even when they contain data.
	Opaque bool `json:"opaque,omitempty"`
}

func (c *Reservation) name() string {
	prefix := "rookery-disks-"
	if c.Left {
		prefix = "rookery-left-disks-"
	}
	return kube.FitName(prefix + c.Namespace + "-" + c.Node + "-" + kube.Hash([]string{prefix, c.Namespace, c.Node})[:6])
}

// Reservations lists all reservations, in a fixed order.
type Reservations []Reservation

// Of returns the reservation that a Cluster has, or has left behind, on a node. It has no disks if there is none.
func (cs Reservations) Of(namespace, node string, left bool) Reservation {
	for _, c := range cs {
		if c.Namespace == namespace && c.Node == node && c.Left == left {
			return c
		}
	}
	return Reservation{Namespace: namespace, Node: node, Left: left}
}

// Left is the hash of the reservations that were left behind, or "" if there are none. A blank disk counts as wiped
// only in a scan that began under the same hash, because an earlier scan may be older than the disk's data.
func (cs Reservations) Left() string {
	left := slices.DeleteFunc(slices.Clone(cs), func(c Reservation) bool { return !c.Left })
	if len(left) == 0 {
		return ""
	}
	return kube.Hash(left)
}

// Mark returns a node's devices with UsedBy set on the reserved disks and their partitions. It ignores the
// reservations of the namespace in except.
func (cs Reservations) Mark(node string, devices []device.Device, except string) []device.Device {
	devices = slices.Clone(devices)
	owners := map[string]string{}
	for i := range devices {
		d := &devices[i]
		for _, c := range cs {
			if c.Namespace != except && c.covers(node, d) {
				for _, name := range append([]string{d.KernelName}, d.Partitions...) {
					owners[name] = c.owner()
				}
			}
		}
	}
	for i := range devices {
		devices[i].UsedBy = cmp.Or(devices[i].UsedBy, owners[devices[i].KernelName])
	}
	return devices
}

func (c *Reservation) covers(node string, d *device.Device) bool {
	wiped := c.Left && !c.Opaque && d.InUse() == ""
	return !wiped && slices.ContainsFunc(c.Disks, func(disk Disk) bool { return disk.is(d, node == c.Node) })
}

func (c *Reservation) owner() string {
	if c.Left {
		return fmt.Sprintf("the reservation that the EdgeFS Cluster of namespace %s left on its data; to give up that "+
			"data, delete the ConfigMap %s in the operator's namespace", c.Namespace, c.name())
	}
	return "a reservation of the EdgeFS Cluster of namespace " + c.Namespace
}

// Registry stores the reservations in the operator's namespace, where they outlive their clusters' namespaces.
//
// A reservation is never written while a format Job is being started. So a format Job either respects the reservation
// or is older, and EdgeFS waits for older Jobs and then scans again.
type Registry struct {
	Kube      *kube.Client
	Namespace string

	mu sync.RWMutex
}

// List reads the reservations from the cache.
func (r *Registry) List(ctx context.Context) (Reservations, error) { return r.list(ctx, r.Kube) }

func (r *Registry) list(ctx context.Context, reader client.Reader) (Reservations, error) {
	var stored corev1.ConfigMapList
	labels := client.MatchingLabels{"app": reservationsApp}
	if err := reader.List(ctx, &stored, client.InNamespace(r.Namespace), labels); err != nil {
		return nil, fmt.Errorf("list the reservations of disks: %w", err)
	}
	slices.SortFunc(stored.Items, func(a, b corev1.ConfigMap) int { return strings.Compare(a.Name, b.Name) })
	all := make(Reservations, len(stored.Items))
	for i := range stored.Items {
		if err := json.Unmarshal([]byte(stored.Items[i].Data[reservationKey]), &all[i]); err != nil {
			return nil, fmt.Errorf("the ConfigMap %s/%s contains no valid reservation; restore or delete it: %w",
				r.Namespace, stored.Items[i].Name, err)
		}
	}
	return all, nil
}

// Unchanged runs start, unless the reservations differ from those that the caller's decision was based on.
func (r *Registry) Unchanged(ctx context.Context, judged Reservations, start func() error) error {
	r.mu.RLock()
	defer r.mu.RUnlock()
	now, err := r.list(ctx, r.Kube.Live)
	if err != nil {
		return err
	}
	if kube.Hash(now) != kube.Hash(judged) {
		return errChanged
	}
	return start()
}

var errChanged = apierrors.NewConflict(corev1.Resource("configmaps"), reservationsApp,
	errors.New("the reservations of disks have changed"))

// Take reserves some of a node's devices, unless another Cluster has already reserved one of them.
func (r *Registry) Take(ctx context.Context, reservation Reservation, devices []device.Device) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	all, err := r.list(ctx, r.Kube.Live)
	if err != nil {
		return err
	}
	for _, d := range all.Mark(reservation.Node, devices, reservation.Namespace) {
		if d.UsedBy != "" && reservation.covers(reservation.Node, &d) {
			return errChanged
		}
	}
	return r.Save(ctx, reservation)
}

// Save stores a reservation of disks that its Cluster already has. A reservation without disks is deleted.
func (r *Registry) Save(ctx context.Context, reservation Reservation) error {
	if len(reservation.Disks) == 0 {
		return r.Kube.RemoveNamed(ctx, r.Namespace, reservation.name(), &corev1.ConfigMap{})
	}
	text, err := json.Marshal(reservation)
	if err == nil {
		_, err = kube.Apply(ctx, r.Kube, &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: r.Namespace, Name: reservation.name(), Labels: map[string]string{"app": reservationsApp},
			},
			Data: map[string]string{reservationKey: string(text)},
		})
	}
	return err
}

// Leave turns a reservation into one that only protects the data on its disks.
func (r *Registry) Leave(ctx context.Context, all Reservations, reservation Reservation) error {
	left := all.Of(reservation.Namespace, reservation.Node, true)
	left.Opaque = left.Opaque || reservation.Opaque
	for _, disk := range reservation.Disks {
		same := func(d Disk) bool { return d.Path == disk.Path && slices.Equal(d.Links, disk.Links) }
		if !slices.ContainsFunc(left.Disks, same) {
			left.Disks = append(left.Disks, disk)
		}
	}
	if err := r.Save(ctx, left); err != nil {
		return err
	}
	reservation.Disks = nil
	return r.Save(ctx, reservation)
}

// ReleaseWiped drops the disks that a scan has found wiped from the reservations that were left behind on a node.
func (r *Registry) ReleaseWiped(
	ctx context.Context, all Reservations, node string, devices []device.Device,
) (err error) {
	for _, c := range all {
		if !c.Left || c.Opaque || c.Node != node {
			continue
		}
		c.Disks = slices.DeleteFunc(slices.Clone(c.Disks), func(disk Disk) bool {
			return slices.ContainsFunc(devices, func(d device.Device) bool { return disk.is(&d, true) && d.InUse() == "" })
		})
		err = errors.Join(err, r.Save(ctx, c))
	}
	return err
}

// Formatting names a Job that is formatting disks of a node, or "" if there is none.
func (r *Registry) Formatting(ctx context.Context, node string) (string, error) {
	var jobs batchv1.JobList
	if err := r.Kube.List(ctx, &jobs, client.UnsafeDisableDeepCopy); err != nil {
		return "", err
	}
	for i := range jobs.Items {
		job := &jobs.Items[i]
		if job.Annotations[AnnotationNode] == node && job.Annotations[AnnotationFormats] == "true" {
			return job.Namespace + "/" + job.Name, nil
		}
	}
	return "", nil
}

// ReservationOwner returns the namespace whose reservation a ConfigMap contains, or "" if it contains none.
func ReservationOwner(obj client.Object) string {
	var reservation Reservation
	stored, ok := obj.(*corev1.ConfigMap)
	if !ok || obj.GetLabels()["app"] != reservationsApp ||
		json.Unmarshal([]byte(stored.Data[reservationKey]), &reservation) != nil {
		return ""
	}
	return reservation.Namespace
}
