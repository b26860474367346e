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
)

const (
	claimsApp = "rookery-disk-claims"
	claimsKey = "claim.json"
)

// Disk is enough of a device to know it again after a reboot.
type Disk struct {
	Path       string   `json:"path"`
	Links      []string `json:"links,omitempty"`
	Identities []string `json:"identities,omitempty"`
}

// DiskOf leaves out the links that name a place or a content rather than the disk.
func DiskOf(d *Device) Disk {
	links := slices.DeleteFunc(slices.Clone(d.Links), func(link string) bool { return !strings.HasPrefix(link, ByID) })
	return Disk{Path: d.Path, Links: links, Identities: d.Identities}
}

// ByID is where udev names disks by what they are.
const ByID = "/dev/disk/by-id/"

// is reports whether a device is this disk. Virtual machines reuse links, so those count on one node only.
func (d Disk) is(device *Device, sameNode bool) bool {
	switch {
	case slices.ContainsFunc(d.Identities, func(id string) bool { return slices.Contains(device.Identities, id) }):
		return true
	case len(d.Links) > 0:
		return sameNode && slices.ContainsFunc(d.Links, device.HasPath)
	default:
		return sameNode && device.HasPath(d.Path)
	}
}

// Claim reserves disks of one node for the EdgeFS Cluster of a namespace. Unlike Ceph's, its disks carry no label that says whose they are.
type Claim struct {
	Namespace string `json:"namespace"`
	Node      string `json:"node"`
	Disks     []Disk `json:"disks"`
	// Left says that the owner has gone. The claim then guards its data, until a disk is wiped.
	Left bool `json:"left,omitempty"`
	// Opaque disks look blank whatever they hold.
	Opaque bool `json:"opaque,omitempty"`
}

func (c *Claim) name() string {
	prefix := "rookery-disks-"
	if c.Left {
		prefix = "rookery-left-disks-"
	}
	return kube.FitName(prefix + c.Namespace + "-" + c.Node + "-" + kube.Hash([]string{prefix, c.Namespace, c.Node})[:6])
}

// Claims are all that there are, in a fixed order.
type Claims []Claim

// Of finds the claim that a cluster has, or has left, on a node. It has no disks if there is none.
func (cs Claims) Of(namespace, node string, left bool) Claim {
	if i := slices.IndexFunc(cs, func(c Claim) bool { return c.Namespace == namespace && c.Node == node && c.Left == left }); i >= 0 {
		return cs[i]
	}
	return Claim{Namespace: namespace, Node: node, Left: left}
}

// Left is a digest of the claims that were left, or "" if there is none. A disk that looks blank counts as wiped only in a
// scan that began under the same digest: an earlier one may be from before the disk was first written to.
func (cs Claims) Left() string {
	left := slices.DeleteFunc(slices.Clone(cs), func(c Claim) bool { return !c.Left })
	if len(left) == 0 {
		return ""
	}
	return kube.Hash(left)
}

// Mark returns a node's devices with ClaimedBy set on those that are claimed, and on their partitions. The claims of
// the namespace except do not count.
func (cs Claims) Mark(node string, devices []Device, except string) []Device {
	devices = slices.Clone(devices)
	owners := map[string]string{}
	for i := range devices {
		d := &devices[i]
		for _, c := range cs {
			if c.Namespace != except && c.holds(node, d) {
				for _, name := range append([]string{d.KernelName}, d.Partitions...) {
					owners[name] = c.owner()
				}
			}
		}
	}
	for i := range devices {
		devices[i].ClaimedBy = cmp.Or(devices[i].ClaimedBy, owners[devices[i].KernelName])
	}
	return devices
}

func (c *Claim) holds(node string, d *Device) bool {
	wiped := c.Left && !c.Opaque && d.InUse() == ""
	return !wiped && slices.ContainsFunc(c.Disks, func(disk Disk) bool { return disk.is(d, node == c.Node) })
}

func (c *Claim) owner() string {
	if c.Left {
		return fmt.Sprintf("the claim that the EdgeFS Cluster of namespace %s left on its data; to give that up, delete the ConfigMap %s in the operator's namespace", c.Namespace, c.name())
	}
	return "a claim of the EdgeFS Cluster of namespace " + c.Namespace
}

// Registry keeps the claims in the operator's namespace, where they outlive their clusters' namespaces.
//
// A claim is never written while a formatting Job is being started. So a Job either knows of the claim or
// exists before it, and the claimant waits for such Jobs and then scans again.
type Registry struct {
	Kube      *kube.Client
	Namespace string

	mu sync.RWMutex
}

// List reads the claims from the cache.
func (r *Registry) List(ctx context.Context) (Claims, error) { return r.list(ctx, r.Kube) }

func (r *Registry) list(ctx context.Context, reader client.Reader) (Claims, error) {
	var stored corev1.ConfigMapList
	if err := reader.List(ctx, &stored, client.InNamespace(r.Namespace), client.MatchingLabels{"app": claimsApp}); err != nil {
		return nil, fmt.Errorf("list the claims on disks: %w", err)
	}
	slices.SortFunc(stored.Items, func(a, b corev1.ConfigMap) int { return strings.Compare(a.Name, b.Name) })
	claims := make(Claims, len(stored.Items))
	for i := range stored.Items {
		if err := json.Unmarshal([]byte(stored.Items[i].Data[claimsKey]), &claims[i]); err != nil {
			return nil, fmt.Errorf("the ConfigMap %s/%s holds no claim on disks; restore or delete it: %w", r.Namespace, stored.Items[i].Name, err)
		}
	}
	return claims, nil
}

// Unchanged runs start, unless the claims are no longer those that the caller has judged by.
func (r *Registry) Unchanged(ctx context.Context, judged Claims, start func() error) error {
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

var errChanged = apierrors.NewConflict(corev1.Resource("configmaps"), claimsApp, errors.New("the claims on disks have changed"))

// Take writes a claim on some of a node's devices, unless another cluster has got to one of them first.
func (r *Registry) Take(ctx context.Context, claim Claim, devices []Device) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	claims, err := r.list(ctx, r.Kube.Live)
	if err != nil {
		return err
	}
	for _, d := range claims.Mark(claim.Node, devices, claim.Namespace) {
		if d.ClaimedBy != "" && claim.holds(claim.Node, &d) {
			return errChanged
		}
	}
	return r.Save(ctx, claim)
}

// Save writes a claim on disks that its cluster already has. One without disks is deleted.
func (r *Registry) Save(ctx context.Context, claim Claim) error {
	if len(claim.Disks) == 0 {
		return r.Kube.RemoveNamed(ctx, r.Namespace, claim.name(), &corev1.ConfigMap{})
	}
	text, err := json.Marshal(claim)
	if err == nil {
		_, err = kube.Apply(ctx, r.Kube, &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: r.Namespace, Name: claim.name(), Labels: map[string]string{"app": claimsApp}},
			Data:       map[string]string{claimsKey: string(text)},
		})
	}
	return err
}

// Leave turns a claim into one that only guards what is on its disks.
func (r *Registry) Leave(ctx context.Context, claims Claims, claim Claim) error {
	left := claims.Of(claim.Namespace, claim.Node, true)
	left.Opaque = left.Opaque || claim.Opaque
	for _, disk := range claim.Disks {
		if !slices.ContainsFunc(left.Disks, func(d Disk) bool { return d.Path == disk.Path && slices.Equal(d.Links, disk.Links) }) {
			left.Disks = append(left.Disks, disk)
		}
	}
	if err := r.Save(ctx, left); err != nil {
		return err
	}
	claim.Disks = nil
	return r.Save(ctx, claim)
}

// Sweep drops the disks that a scan has found wiped from the claims that were left on a node.
func (r *Registry) Sweep(ctx context.Context, claims Claims, node string, devices []Device) (err error) {
	for _, c := range claims {
		if !c.Left || c.Opaque || c.Node != node {
			continue
		}
		c.Disks = slices.DeleteFunc(slices.Clone(c.Disks), func(disk Disk) bool {
			return slices.ContainsFunc(devices, func(d Device) bool { return disk.is(&d, true) && d.InUse() == "" })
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
		if job := &jobs.Items[i]; job.Annotations[AnnotationNode] == node && job.Annotations[AnnotationFormats] == "true" {
			return job.Namespace + "/" + job.Name, nil
		}
	}
	return "", nil
}

// Claimant is the namespace whose claim a ConfigMap holds, or "" if it holds none.
func Claimant(obj client.Object) string {
	var claim Claim
	if stored, ok := obj.(*corev1.ConfigMap); !ok || obj.GetLabels()["app"] != claimsApp || json.Unmarshal([]byte(stored.Data[claimsKey]), &claim) != nil {
		return ""
	}
	return claim.Namespace
}
