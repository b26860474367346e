package discovery

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
)

// Command is the argument that makes the operator's program run a watcher.
const Command = "watch-disks"

const (
	envNode, envPodUID, envNamespace = "NODE_NAME", "POD_UID", "POD_NAMESPACE"
	envLoops                         = "ROOK_CEPH_ALLOW_LOOP_DEVICES"

	lookEvery = 5 * time.Second
	// A fingerprint has settled when two looks in a row agree. After this many looks, it is published regardless.
	maxUnsettled = 5
	// After this many failures in a row the watcher exits, so that the operator sees that it does not work.
	maxFailures = 12
)

// Watch is the program of the DaemonSet's pods. It publishes the node's fingerprint until ctx ends.
func Watch(
	ctx context.Context, config *rest.Config, getenv func(string) string, fingerprint func(loops bool) (string, error),
) error {
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return err
	}
	look := func() (string, error) { return fingerprint(getenv(envLoops) == "true") }
	return watch(ctx, look, func(fingerprint string) error {
		ctx, cancel := context.WithTimeout(ctx, lookEvery)
		defer cancel()
		patch, err := json.Marshal(map[string]map[string]string{
			"data": {getenv(envNode): entry(getenv(envPodUID), fingerprint)},
		})
		if err == nil {
			_, err = core.ConfigMaps(getenv(envNamespace)).Patch(ctx, Name, types.MergePatchType, patch,
				metav1.PatchOptions{FieldManager: Name})
		}
		if err != nil {
			return fmt.Errorf("the watcher cannot write to the ConfigMap %s: %w", Name, err)
		}
		logr.FromContextOrDiscard(ctx).Info("published the fingerprint of the disks", "fingerprint", fingerprint)
		return nil
	})
}

func watch(ctx context.Context, look func() (string, error), publish func(string) error) error {
	var previous, published string
	var unsettled, failures int
	for ticks := time.Tick(lookEvery); ; {
		now, err := look()
		if err != nil {
			return err
		}
		if unsettled++; now == published {
			unsettled = 0
		} else if now == previous || unsettled >= maxUnsettled {
			if err := publish(now); err == nil {
				published, unsettled, failures = now, 0, 0
			} else if failures++; failures == maxFailures {
				return err
			} else {
				// The write may have succeeded even so.
				published = ""
			}
		}
		previous = now
		select {
		case <-ticks:
		case <-ctx.Done():
			return nil
		}
	}
}
