// Package kube contains the Kubernetes client and the helpers that every reconciler uses.
package kube

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// FieldManager owns every field that the operator writes.
	FieldManager = "rookery"
	// LabelManagedBy with the value ManagedBy marks the objects that the cache contains.
	LabelManagedBy = "app.kubernetes.io/managed-by"
	// ManagedBy is the value that Rook's users already select on.
	ManagedBy = "rook-ceph-operator"

	ownWriteTimeout = 2 * time.Second
)

// LogReader returns the log of a pod with one container.
type LogReader func(ctx context.Context, pod *corev1.Pod) ([]byte, error)

// Client reads from the cache and writes to the API server. A read waits until the cache has the operator's own writes.
type Client struct {
	client.Client
	// Live bypasses the cache.
	Live     client.Reader
	Recorder events.EventRecorder
	Logs     LogReader
	// Named reads users' own objects, which are not in the cache.
	Named *NamedObjects
	// Stores is nil if the client has no cache.
	Stores *Stores

	// mutated maps the UID of an object that an admission webhook changed to the revision that resulted, so that the
	// difference is not mistaken for drift in every reconcile.
	mutated sync.Map
	matches matches
}

// Get reads from the cache.
func (c *Client) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	return readWithTimeout(ctx, func(ctx context.Context, stale bool) error {
		if stale {
			opts = append(opts, client.DisableReadYourWritesConsistency)
		}
		return c.Client.Get(ctx, key, obj, opts...)
	})
}

// List reads from the cache.
func (c *Client) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	return readWithTimeout(ctx, func(ctx context.Context, stale bool) error {
		if stale {
			opts = append(opts, client.DisableReadYourWritesConsistency)
		}
		return c.Client.List(ctx, list, opts...)
	})
}

// readWithTimeout stops waiting for the operator's own writes after a while, because a write that fell between two
// watches never reaches the cache. The wait only saves work: a step that needs current data must read Live.
func readWithTimeout(ctx context.Context, read func(ctx context.Context, stale bool) error) error {
	short, cancel := context.WithTimeout(ctx, ownWriteTimeout)
	defer cancel()
	if err := read(short, false); err == nil || short.Err() == nil {
		return err
	}
	return read(ctx, true)
}

// Find reads an object from the cache. A failed read is an error, never "absent".
func (c *Client) Find(ctx context.Context, namespace, name string, into client.Object) (bool, error) {
	return find(ctx, c, namespace, name, into)
}

// FindLive is like Find, but asks the API server before it reports an object as absent.
func (c *Client) FindLive(ctx context.Context, namespace, name string, into client.Object) (bool, error) {
	if found, err := c.Find(ctx, namespace, name, into); found || err != nil {
		return found, err
	}
	return find(ctx, c.Live, namespace, name, into)
}

func find(ctx context.Context, reader client.Reader, namespace, name string, into client.Object) (bool, error) {
	err := reader.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, into)
	if err != nil && !apierrors.IsNotFound(err) {
		return false, fmt.Errorf("read %s %s: %w", KindOf(into), name, err)
	}
	return err == nil, nil
}

// Add creates an object with the label that puts it in the cache.
func (c *Client) Add(ctx context.Context, obj client.Object) error {
	MarkManaged(obj)
	if err := c.Create(ctx, obj, client.FieldOwner(FieldManager)); err != nil {
		return fmt.Errorf("create %s %s: %w", KindOf(obj), obj.GetName(), err)
	}
	return nil
}

// Remove deletes the object with the UID of obj, and the objects that it owns. It does not modify obj.
func (c *Client) Remove(ctx context.Context, obj client.Object) error {
	if obj.GetDeletionTimestamp() != nil {
		return nil
	}
	c.mutated.Delete(obj.GetUID())
	err := c.Delete(ctx, Copy(obj), client.Preconditions{UID: new(obj.GetUID())},
		client.PropagationPolicy(metav1.DeletePropagationBackground))
	if client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("delete %s %s: %w", KindOf(obj), obj.GetName(), err)
	}
	return nil
}

// RemoveNamed deletes an object if the cache has it.
func (c *Client) RemoveNamed(ctx context.Context, namespace, name string, into client.Object) error {
	if found, err := c.Find(ctx, namespace, name, into); !found {
		return err
	}
	return c.Remove(ctx, into)
}

// RemoveOwn is RemoveNamed for a name that someone else may be using. It deletes only an object that owner controls.
func (c *Client) RemoveOwn(ctx context.Context, owner client.Object, name string, into client.Object) error {
	if found, err := c.Find(ctx, owner.GetNamespace(), name, into); !found || !metav1.IsControlledBy(into, owner) {
		return err
	}
	return c.Remove(ctx, into)
}

// Edit patches the fields that edit changes, if there are any. A merge patch replaces whole lists, such as the
// finalizers, so the patch fails if the object has changed since it was read.
func (c *Client) Edit(ctx context.Context, obj client.Object, edit func()) error {
	patch := client.MergeFromWithOptions(Copy(obj), client.MergeFromWithOptimisticLock{})
	before := Hash(obj)
	edit()
	if Hash(obj) == before {
		return nil
	}
	if err := c.Patch(ctx, obj, patch, client.FieldOwner(FieldManager)); err != nil {
		return fmt.Errorf("update %s %s: %w", KindOf(obj), obj.GetName(), err)
	}
	return nil
}

// MarkManaged adds the label that puts an object in the cache.
func MarkManaged(obj metav1.Object) {
	obj.SetLabels(Merge(obj.GetLabels(), map[string]string{LabelManagedBy: ManagedBy}))
}

// ExpandPVC raises the storage request of a bound PVC to that of desired. It never lowers the request.
func (c *Client) ExpandPVC(ctx context.Context, live, desired *corev1.PersistentVolumeClaim) error {
	size := desired.Spec.Resources.Requests.Storage()
	if live.Status.Phase != corev1.ClaimBound || size.Cmp(*live.Spec.Resources.Requests.Storage()) <= 0 {
		return nil
	}
	live = live.DeepCopy()
	return c.Edit(ctx, live, func() { live.Spec.Resources.Requests[corev1.ResourceStorage] = *size })
}
