package workload

import (
	"embed"
	"path"
	"slices"
	"strings"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/kube"
)

// The scripts are in immutable ConfigMaps, one for each revision. A daemon keeps its revision until it restarts for
// another reason, so a faulty script reaches daemons only through a rollout, which stops at the first failure.
const (
	// firstRevision is the ConfigMap of format version 1. Later revisions add the hash of their scripts to this name.
	firstRevision = "rookery-scripts"
	scriptsVolume = "scripts"
	scriptsDir    = "/rookery/scripts"
)

// faultyRevisions lists the revisions that daemons must leave, even if that is the only reason for a restart.
var faultyRevisions []string

//go:embed scripts/*.sh scripts/*.py
var scriptFiles embed.FS

var scripts = sync.OnceValue(func() map[string]string {
	data := map[string]string{}
	// Embedded files can always be read.
	files, _ := scriptFiles.ReadDir("scripts")
	for _, file := range files {
		text, _ := scriptFiles.ReadFile("scripts/" + file.Name())
		data[file.Name()] = string(text)
	}
	return data
})

var newestRevision = sync.OnceValue(func() string { return firstRevision + "-" + kube.Hash(scripts())[:10] })

// Scripts builds the ConfigMap of the newest revision.
func Scripts(c scope.Cluster) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: c.Owner().Meta(newestRevision()), Immutable: new(true), Data: scripts()}
}

// Revisions names the revisions that a cluster has.
func Revisions(snap *scope.Snapshot) []string {
	return slices.DeleteFunc(slices.Clone(snap.ConfigMaps), func(name string) bool {
		return name != firstRevision && !strings.HasPrefix(name, firstRevision+"-")
	})
}

// UnusedScripts names the older revisions that no Deployment, Job or pod of a cluster mounts.
func UnusedScripts(snap *scope.Snapshot) []string {
	return slices.DeleteFunc(Revisions(snap), func(name string) bool {
		return name == newestRevision() ||
			slices.ContainsFunc(snap.Deployments, func(d *appsv1.Deployment) bool { return Revision(d) == name }) ||
			slices.ContainsFunc(snap.Jobs, func(j batchv1.Job) bool { return revisionOf(&j.Spec.Template.Spec) == name }) ||
			slices.ContainsFunc(snap.Pods, func(pod *corev1.Pod) bool { return revisionOf(&pod.Spec) == name })
	})
}

// Run makes the pod run a script of the newest revision, as root. Each script switches to the ceph user where it can.
func (p *Pod) Run(script string, args ...string) {
	p.Container().Command = scriptCommand(script, args...)
	p.Container().SecurityContext = &corev1.SecurityContext{RunAsUser: new(int64(0))}
	p.Mount(ScriptsMount(), corev1.VolumeSource{
		ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: newestRevision()}},
	})
}

// ScriptsMount mounts the volume that Run adds.
func ScriptsMount() corev1.VolumeMount {
	return corev1.VolumeMount{Name: scriptsVolume, MountPath: scriptsDir, ReadOnly: true}
}

// ScriptPath is where ScriptsMount has a script.
func ScriptPath(script string) string { return path.Join(scriptsDir, script) }

// AddSidecar adds a container that runs a script, and shares one volume with the main container. Call Run first.
func (p *Pod) AddSidecar(
	name string, resources corev1.ResourceRequirements, shared corev1.VolumeMount, script string, args ...string,
) {
	main := p.Container()
	p.Spec.Containers = append(p.Spec.Containers, corev1.Container{
		Name: name, Image: main.Image, ImagePullPolicy: main.ImagePullPolicy, Resources: resources,
		Command: scriptCommand(script, args...), SecurityContext: main.SecurityContext,
		VolumeMounts: []corev1.VolumeMount{ScriptsMount(), shared},
	})
}

// Hash is the hash of the pod's template. It depends neither on the revision of the scripts, nor on the operator's
// image.
func (p *Pod) Hash() string {
	if fetch := KeyFetcher(&p.Spec); fetch != nil {
		defer func(image string) { fetch.Image = image }(fetch.Image)
		fetch.Image = ""
	}
	if source := scriptsSource(&p.Spec); source != nil {
		defer func(revision string) { source.Name = revision }(source.Name)
		source.Name = firstRevision
	}
	return kube.Hash(p.PodTemplateSpec)
}

// KeepRevision gives desired the revision and the operator's image that live has, if nothing else in the template has
// changed. live may be nil.
func KeepRevision(desired, live *appsv1.Deployment, snap *scope.Snapshot) {
	hash := desired.Annotations[AnnotationTemplate]
	if live == nil || live.Annotations[AnnotationTemplate] != hash {
		return
	}
	keepKeyFetcher(desired, live, snap)
	source, revision := scriptsSource(&desired.Spec.Template.Spec), Revision(live)
	if !slices.Contains(snap.ConfigMaps, revision) || slices.Contains(faultyRevisions, revision) {
		return
	}
	source.Name = revision
	// The Deployments of the collectors and the exporter have no hash, so their templates are compared.
	if hash == "" && !kube.Covers(&live.Spec.Template, &desired.Spec.Template) {
		source.Name = newestRevision()
	}
}

// Revision names the ConfigMap with the scripts that a Deployment mounts.
func Revision(d *appsv1.Deployment) string { return revisionOf(&d.Spec.Template.Spec) }

func revisionOf(pod *corev1.PodSpec) string {
	if source := scriptsSource(pod); source != nil {
		return source.Name
	}
	return ""
}

func scriptsSource(pod *corev1.PodSpec) *corev1.ConfigMapVolumeSource {
	for i := range pod.Volumes {
		if pod.Volumes[i].Name == scriptsVolume {
			return pod.Volumes[i].ConfigMap
		}
	}
	return nil
}

func scriptCommand(script string, args ...string) []string {
	interpreter := []string{"bash"}
	if path.Ext(script) == ".py" {
		// Without site packages, Python starts in a few milliseconds.
		interpreter = []string{"python3", "-IS"}
	}
	return slices.Concat(interpreter, []string{ScriptPath(script)}, args)
}
