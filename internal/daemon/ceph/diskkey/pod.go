package diskkey

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kms/request"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/disks"
)

const (
	// osdAccount is the ServiceAccount that the Vault roles of Rook's users are bound to.
	osdAccount = "rook-ceph-osd"
	program    = "rookery-keys"

	keyVolume, inputVolume = "luks-key", "kms"
)

func keyMount() corev1.VolumeMount {
	return corev1.VolumeMount{Name: keyVolume, MountPath: request.KeyDir, ReadOnly: true}
}

func mountSecret(pod *workload.Pod, pvc string) {
	pod.Mount(keyMount(), corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{
		SecretName: request.KeyName(pvc), DefaultMode: new(int32(0o400)),
		Items: []corev1.KeyToPath{{Key: dataKey, Path: request.KeyFile}},
	}})
}

// addFetcher adds the init container that writes a key from a KMS to a volume in memory. Only that container gets the
// credentials.
func addFetcher(pod *workload.Pod, c scope.Cluster, command string, r request.Request) {
	pod.Mount(keyMount(), corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}})
	fetch := disks.OperatorContainer(&pod.Spec, workload.KeyFetcherName, c.Operator.Image, "/"+program, command)
	fetch.VolumeMounts = []corev1.VolumeMount{{Name: keyVolume, MountPath: request.KeyDir}}
	giveRequest(&pod.Spec, &fetch, r)
	pod.Spec.InitContainers = append(pod.Spec.InitContainers, fetch)
}

// giveRequest gives a container of rookery-keys its request, the files that the request's KMS needs, and more files.
func giveRequest(
	pod *corev1.PodSpec, container *corev1.Container, r request.Request, files ...corev1.VolumeProjection,
) {
	for _, credential := range r.KMS.Credentials() {
		files = append(files, secretFile(credential.Secret, credential.Key, credential.File))
	}
	if r.KMS.Provider == request.KMIP {
		// The identifier is known only once the key exists. As a file, it can appear without a restart.
		for _, pvc := range r.PVCs {
			files = append(files, secretFile(request.KeyName(pvc), dataKey, request.IDFilePrefix+pvc))
		}
	}
	if r.KMS.Role != "" {
		pod.ServiceAccountName = osdAccount
		token := &corev1.ServiceAccountTokenProjection{Path: request.AccountTokenFile, ExpirationSeconds: new(int64(3600))}
		files = append(files, corev1.VolumeProjection{ServiceAccountToken: token})
	}
	source := corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: files}}
	pod.Volumes = append(pod.Volumes, corev1.Volume{Name: inputVolume, VolumeSource: source})
	container.VolumeMounts = append(container.VolumeMounts,
		corev1.VolumeMount{Name: inputVolume, MountPath: request.InputDir, ReadOnly: true})
	container.Env = append(container.Env, corev1.EnvVar{Name: request.Env, Value: kube.Literal(toJSON(r))})
}

// secretFile is optional, so that rookery-keys reports a missing Secret. The kubelet would report it only in an Event.
func secretFile(secret, key, file string) corev1.VolumeProjection {
	return corev1.VolumeProjection{Secret: &corev1.SecretProjection{
		LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Optional: new(true),
		Items: []corev1.KeyToPath{{Key: key, Path: file}},
	}}
}

// ensureAccount creates the ServiceAccount with which pods log in to a KMS, if the KMS needs it and it is missing.
func ensureAccount(ctx context.Context, k *kube.Client, c scope.Cluster, kms request.KMS) error {
	if kms.Role == "" {
		return nil
	}
	if _, found, err := k.Named.ServiceAccount(ctx, c.Namespace, osdAccount); found || err != nil {
		return err
	}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: osdAccount}}
	// The other pods get their image pull secrets from the ServiceAccount "default".
	if usual, found, err := k.Named.ServiceAccount(ctx, c.Namespace, "default"); err != nil {
		return err
	} else if found {
		account.ImagePullSecrets = usual.ImagePullSecrets
	}
	return client.IgnoreAlreadyExists(
		k.Create(ctx, account, client.FieldOwner(kube.FieldManager), client.DisableReadYourWritesConsistency))
}
