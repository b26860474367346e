package workload

import (
	"embed"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube/disks"
)

const (
	scriptsConfigMap = "rookery-scripts"
	scriptsDir       = "/rookery/scripts"
)

//go:embed scripts/*.sh scripts/*.py
var scripts embed.FS

// Scripts builds the ConfigMap with the scripts that the cluster's pods run.
func Scripts(c scope.Cluster) (*corev1.ConfigMap, error) {
	data, err := disks.Scripts(scripts)
	return &corev1.ConfigMap{ObjectMeta: c.Owner().Meta(scriptsConfigMap), Data: data}, err
}

// Run makes the pod run one of the scripts, as root. Each script switches to the ceph user where it can.
func (p *Pod) Run(script string, args ...string) {
	p.Container().Command = scriptCommand(script, args...)
	p.Container().SecurityContext = &corev1.SecurityContext{RunAsUser: new(int64(0))}
	p.Mount(corev1.VolumeMount{Name: "scripts", MountPath: scriptsDir, ReadOnly: true}, corev1.VolumeSource{
		ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: scriptsConfigMap}},
	})
}

func scriptCommand(script string, args ...string) []string {
	interpreter := []string{"bash"}
	if path.Ext(script) == ".py" {
		// Without site packages, Python starts in a few milliseconds.
		interpreter = []string{"python3", "-IS"}
	}
	return slices.Concat(interpreter, []string{path.Join(scriptsDir, script)}, args)
}
