package nfs

import (
	"cmp"
	"fmt"
	"path"

	corev1 "k8s.io/api/core/v1"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/workload"
	"github.com/rookery-io/rookery/internal/kube"
)

// Rook's users refer to these paths in their own configuration files.
const (
	kerberosDir   = "/etc/krb5.conf.rook"
	additionalDir = "/etc/sssd/rook-additional"
)

// principalHost is the host in the principal that all servers of the resource share.
func (s *Servers) principalHost() string { return s.nfs.Namespace + "-" + s.nfs.Name }

// addSecurity configures Kerberos and SSSD, if the spec asks for them.
func (s *Servers) addSecurity(pod *workload.Pod) {
	spec := &s.nfs.Spec.Security
	var kerberos corev1.Container
	if spec.Kerberos != nil {
		kerberos = s.addKerberos(pod, spec.Kerberos)
	}
	if spec.SSSD != nil {
		pod.Env("ROOKERY_NFS_SSSD", "true")
		if spec.SSSD.Sidecar != nil {
			addSSSD(pod, spec.SSSD.Sidecar, kerberos)
		}
	}
}

// addKerberos returns the environment and the mounts that a container needs in order to use Kerberos.
func (s *Servers) addKerberos(pod *workload.Pod, spec *cephv1.KerberosSpec) (needs corev1.Container) {
	pod.Env("ROOKERY_NFS_PRINCIPAL", cmp.Or(spec.PrincipalName, "nfs")+"@"+s.principalHost())
	pod.Env("ROOKERY_NFS_DOMAIN", spec.DomainName)
	// Kerberos would add the pod's DNS domain to a host name that does not resolve.
	pod.Spec.HostAliases = []corev1.HostAlias{{IP: "127.0.1.1", Hostnames: []string{s.principalHost()}}}

	// Kerberos reads every file in a directory of this list, and the first value of a setting wins.
	needs.Env = []corev1.EnvVar{{Name: "KRB5_CONFIG", Value: kerberosDir + ":/etc/krb5.conf"}}
	if from := spec.ConfigFiles.VolumeSource; from != nil {
		pod.AddVolume(&needs, corev1.VolumeMount{Name: "krb5-conf", MountPath: kerberosDir, ReadOnly: true}, from.Volume())
	}
	if from := spec.KeytabFile.VolumeSource; from != nil {
		pod.AddVolume(&needs, fileMount("krb5-keytab", "/etc/krb5.keytab"), from.Volume())
	}
	server := pod.Container()
	server.Env, server.VolumeMounts = append(server.Env, needs.Env...), append(server.VolumeMounts, needs.VolumeMounts...)
	return needs
}

// addSSSD runs SSSD next to the server, which looks users up through SSSD's socket and cache.
func addSSSD(pod *workload.Pod, spec *cephv1.SSSDSidecar, kerberos corev1.Container) {
	sssd := corev1.Container{
		Name: "sssd", Image: spec.Image, Resources: kube.CanonicalResources(spec.Resources),
		Command: []string{"sssd", "--interactive", "--logger=stderr"},
		Env:     kerberos.Env, VolumeMounts: kerberos.VolumeMounts,
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
	}
	if spec.DebugLevel > 0 {
		sssd.Args = []string{fmt.Sprint("--debug-level=", spec.DebugLevel)}
	}
	empty := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
	for _, dir := range []string{"pipes", "mc"} {
		mount := corev1.VolumeMount{Name: "sssd-" + dir, MountPath: "/var/lib/sss/" + dir}
		pod.Mount(mount, empty)
		sssd.VolumeMounts = append(sssd.VolumeMounts, mount)
	}
	// SSSD expects this directory of its image, which the shared volume hides.
	pod.AddVolume(&sssd, corev1.VolumeMount{Name: "sssd-private", MountPath: "/var/lib/sss/pipes/private"}, empty)
	if from := spec.SSSDConfigFile.VolumeSource; from != nil {
		pod.AddVolume(&sssd, fileMount("sssd-conf", "/etc/sssd/sssd.conf"), from.Volume())
	}
	for i, extra := range spec.AdditionalFiles {
		at := corev1.VolumeMount{Name: fmt.Sprint("sssd-additional-", i), MountPath: path.Join(additionalDir, extra.SubPath)}
		pod.AddVolume(&sssd, at, extra.VolumeSource.Volume())
	}
	pod.Spec.Containers = append(pod.Spec.Containers, sssd)
}

// fileMount mounts the file of a volume that has the same name as the file at a path.
func fileMount(volume, at string) corev1.VolumeMount {
	return corev1.VolumeMount{Name: volume, MountPath: at, SubPath: path.Base(at), ReadOnly: true}
}
