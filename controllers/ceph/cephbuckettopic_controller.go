package ceph

import (
	"context"

	"k8s.io/utils/keymutex"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/rgw"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephbuckettopics,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephbuckettopics/status,verbs=patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephbuckettopics/finalizers,verbs=update

type topicReconciler struct {
	*Env
	// names keeps resources in two namespaces from both creating the same topic.
	names keymutex.KeyMutex
}

func topicStore(obj *cephv1.CephBucketTopic) client.ObjectKey {
	return client.ObjectKey{Namespace: obj.Spec.ObjectStoreNamespace, Name: obj.Spec.ObjectStoreName}
}

func (*topicReconciler) Watch(w Watcher) {
	WatchStores(w, func(_ context.Context, obj *cephv1.CephBucketTopic) client.ObjectKey { return topicStore(obj) })
	w.Workers(fewestWorkers)
}

// Manages reports whether the operator manages the topic's store. Like an OBC, a topic may be in any namespace.
func (e *topicReconciler) Manages(_ context.Context, obj *cephv1.CephBucketTopic) (bool, error) {
	return e.Watches(obj.Spec.ObjectStoreNamespace), nil
}

func (e *topicReconciler) Converge(ctx context.Context, obj *cephv1.CephBucketTopic, r *status.Report) {
	r.After(e.Resync)
	name := topicStore(obj).String() + "/" + obj.Name
	e.names.LockKey(name)
	defer func() { _ = e.names.UnlockKey(name) }()
	switch access := rgw.Reach(ctx, e.Kube, topicStore(obj), r); {
	case access.Admin == nil:
	case !access.Store.Spec.Protocols.Speaks("notifications"):
		r.Stall("NoNotificationsAPI", "the CephObjectStore %s does not serve topics; add notifications and s3 to its "+
			"spec.protocols.enableAPIs", topicStore(obj))
	default:
		rgw.Topic{Access: access, Object: obj}.Ensure(ctx, r)
	}
}

// Finalize removes the topic once no notification names it.
func (e *topicReconciler) Finalize(ctx context.Context, obj *cephv1.CephBucketTopic, d *Deletion) bool {
	if d.keepData || obj.Status.ARN == "" {
		return true
	}
	d.underWay = true
	d.After(e.Resync)
	notifications := ListOf(&cephv1.CephBucketNotificationList{}, obj.Namespace,
		func(n *cephv1.CephBucketNotification) bool { return n.Spec.Topic == obj.Name })
	usage := Usage{Dependents: []Dependents{notifications}}
	topic := rgw.Topic{Access: rgw.Reach(ctx, e.Kube, topicStore(obj), &d.Report), Object: obj}
	if topic.Admin == nil {
		return topic.NoStore || d.Unreachable(ctx, usage, false)
	}
	return d.Remove(ctx, usage, func() Removal {
		return Removal{
			Ownership: d.Owns(topic.Owns(ctx)), Destroys: true,
			Consequence: "delete the topic and the events that it has not delivered",
			Destroy: func(ctx context.Context) error {
				return topic.Admin.RemoveTopic(removing(ctx, "TopicDeleted", "topic "+obj.Name), topic.ARN())
			},
		}
	})
}
