package ceph

import (
	"context"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/kube/status"
)

// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephbucketnotifications,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ceph.rook.io,resources=cephbucketnotifications/status,verbs=patch

// notificationReconciler only reports on the topic. The reconciler of each OBC writes that bucket's notifications.
type notificationReconciler struct{ *Env }

func (*notificationReconciler) Watch(w Watcher) {
	w.phaseOf(&cephv1.CephBucketTopic{})
	w.Workers(fewestWorkers)
}

// Manages reports whether the operator manages the store of the notification's topic.
func (e *notificationReconciler) Manages(ctx context.Context, obj *cephv1.CephBucketNotification) (bool, error) {
	topic := &cephv1.CephBucketTopic{}
	if found, err := e.Kube.Find(ctx, obj.Namespace, obj.Spec.Topic, topic); !found {
		return err == nil && (e.Watches(obj.Namespace) || obj.Status.FirstReady != nil), err
	}
	return e.Watches(topic.Spec.ObjectStoreNamespace), nil
}

func (e *notificationReconciler) Converge(ctx context.Context, obj *cephv1.CephBucketNotification, r *status.Report) {
	topic := &cephv1.CephBucketTopic{}
	if _, err := e.Kube.Find(ctx, obj.Namespace, obj.Spec.Topic, topic); !r.Failed(err) && topic.Status.ARN == "" {
		r.Wait("WaitingForTopic", "waiting for the CephBucketTopic %s to become Ready", obj.Spec.Topic)
	}
	r.ReadyMessage = "ObjectBucketClaims can use the label " + cephv1.LabelNotificationPrefix + obj.Name + ": " + obj.Name
}

func (*notificationReconciler) Finalizer() string { return "" }

func (*notificationReconciler) Finalize(context.Context, *cephv1.CephBucketNotification, *Deletion) bool {
	return true
}
