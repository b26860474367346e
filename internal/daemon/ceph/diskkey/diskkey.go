// Package diskkey stores the keys of encrypted OSDs, gives them to pods, and rotates them.
//
// The key of an OSD on PVCs is in a Secret or in a KMS. Only pods talk to a KMS: they run rookery-keys. The key of an
// OSD on a node's disks is in the mons, and this package only rotates it and keeps a copy.
package diskkey

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kms/request"
	"github.com/rookery-io/rookery/internal/kube"
)

// labelOSDPVC on an OSD's Deployment names its data PVC.
const labelOSDPVC = "ceph.rook.io/pvc"

// Keys knows where the keys of a cluster's encrypted PVCs are. A nil or zero Keys stores every key in a Secret.
type Keys struct {
	c   scope.Cluster
	now time.Time
	// wanted is the KMS in the spec, ignored names its unsupported settings, and refusal says why it cannot be used.
	wanted  request.KMS
	ignored []string
	refusal string
	// secrets and deployments are indexed by the data PVC.
	secrets     map[string]*corev1.Secret
	deployments map[string]*appsv1.Deployment
}

// Load reads the key Secrets from the cache. pvcs has the data PVCs of the OSDs that are encrypted, or are to be.
func Load(ctx context.Context, k *kube.Client, c scope.Cluster, snap *scope.Snapshot, pvcs []string) (*Keys, error) {
	keys := newKeys(c, snap)
	if len(pvcs) == 0 {
		return keys, nil
	}
	var err error
	if keys.secrets, err = listSecrets(ctx, k, c); err == nil && keys.refusal == "" {
		keys.refusal, err = missingCredential(ctx, k, c, keys.wanted)
	}
	return keys, err
}

func newKeys(c scope.Cluster, snap *scope.Snapshot) *Keys {
	keys, spec := &Keys{c: c, now: snap.Now, deployments: map[string]*appsv1.Deployment{}}, c.Spec.Security.KMS
	var invalid error
	keys.wanted, keys.ignored, invalid = request.ParseKMS(spec.ConnectionDetails, spec.TokenSecretName)
	if invalid != nil {
		keys.refusal = invalid.Error()
	}
	for _, d := range encryptedOSDs(snap) {
		if pvc := d.Labels[labelOSDPVC]; pvc != "" {
			keys.deployments[pvc] = d
		}
	}
	return keys
}

var encryptedDeployments = scope.GroupDeployments(func(d *appsv1.Deployment) bool {
	return d.Spec.Template.Labels["encrypted"] == "true" && d.Labels[scope.LabelApp] == scope.OSDName(0).App()
})

// encryptedOSDs lists the Deployments of the encrypted OSDs.
func encryptedOSDs(snap *scope.Snapshot) []*appsv1.Deployment {
	return slices.Clone(encryptedDeployments.In(snap)[true])
}

// missingCredential says which credential of a KMS is missing, or returns "".
func missingCredential(ctx context.Context, k *kube.Client, c scope.Cluster, kms request.KMS) (string, error) {
	for _, credential := range kms.Credentials() {
		if value, _, err := k.Named.Value(ctx, c.Namespace, credential.Secret, credential.Key); err != nil {
			return "", err
		} else if value == "" {
			return fmt.Sprintf("the KMS needs the key %s in Secret %s; create it, or correct spec.security.kms",
				credential.Key, credential.Secret), nil
		}
	}
	return "", nil
}

// Refusal says why no new encrypted OSD may be made on PVCs, or returns "".
func (keys *Keys) Refusal() string {
	if keys == nil {
		return ""
	}
	return keys.refusal
}

// Has reports whether the key of a data PVC is in a Secret, or may be in a KMS.
func (keys *Keys) Has(pvc string) bool {
	return keys != nil && (keys.secrets[pvc] != nil || keys.wanted.Provider != "")
}

// Ensure prepares the key of a PVC that is about to be formatted. Call it before the format Job is created.
// It never discards a key. With a KMS, it records where the key will be, and the Job's pod creates the key.
func (keys *Keys) Ensure(ctx context.Context, k *kube.Client, pvc string) error {
	if keys.refusal != "" {
		return errors.New(keys.refusal)
	}
	c := keys.c
	live, err := findSecret(ctx, k, c, pvc)
	if err == nil {
		err = ensureAccount(ctx, k, c, keys.wanted)
	}
	if err != nil {
		return err
	}
	stored, subject := recordOf(live), "Secret "+request.KeyName(pvc)
	next, archive := planNewKey(stored, c.FSID, keys.wanted, request.NewKey())
	if stored.adopted() && toJSON(next) == toJSON(stored) {
		return nil
	}
	if archive {
		if err := archiveSecret(ctx, k, c, live); err != nil {
			return err
		}
	}
	ctx = audit.As(ctx, audit.Changes, "DiskKeyCreated", subject,
		"wrote %s for the encryption key of the new OSD on PVC %s", subject, pvc)
	_, err = writeRecord(ctx, k, c, pvc, live, next.at(c, keys.now))
	return err
}

// archiveSecret copies a key Secret whose key is about to be replaced, because a retained volume may need that key.
func archiveSecret(ctx context.Context, k *kube.Client, c scope.Cluster, live *corev1.Secret) error {
	name := live.Name + "-old-" + kube.Hash(string(live.UID) + live.ResourceVersion)[:8]
	archive := &corev1.Secret{ObjectMeta: c.UnownedMeta(name), Type: live.Type, Data: live.Data}
	archive.Labels[LabelPVC] = live.Labels[LabelPVC]
	kube.Annotate(archive, annotationRecord, live.Annotations[annotationRecord])
	_, err := kube.Apply(audit.As(ctx, audit.Changes, "DiskKeyArchived", "Secret "+name,
		"copied Secret %s to Secret %s, because its key is being replaced", live.Name, name), k, archive)
	return err
}

// Mount gives a pod's main container the key of a data PVC, in the file /rookery/luks/key. create is true for the pod
// that formats the PVC. Set the main container's resources first.
//
// A key from a KMS is fetched once, when the pod starts, so it is out of date after a rotation.
func (keys *Keys) Mount(pod *workload.Pod, pvc string, create bool) {
	if keys == nil {
		keys = &Keys{}
	}
	kms, command := keys.locate(pvc), request.Fetch
	if create {
		kms, command = keys.wanted, request.Create
	}
	if kms.Provider == "" {
		mountSecret(pod, pvc)
	} else {
		addFetcher(pod, keys.c, command, request.Request{FSID: keys.c.FSID, KMS: kms, PVCs: []string{pvc}})
	}
}

func (keys *Keys) locate(pvc string) request.KMS {
	return locate(recordOf(keys.secrets[pvc]), keys.deployments[pvc], keys.wanted)
}
