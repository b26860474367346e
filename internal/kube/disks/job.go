package disks

import (
	"embed"
	"fmt"
	"io/fs"
	"path"

	corev1 "k8s.io/api/core/v1"
)

const (
	// EnvRequest hands a Job its input.
	EnvRequest = "ROOKERY_REQUEST"
	// AnnotationNode names the Node that a Job is for.
	AnnotationNode = "rookery.io/node"
	// AnnotationFormats is "true" on a Job that formats blank disks.
	AnnotationFormats = "rookery.io/formats"
)

// Scan is the input of discover.py.
type Scan struct {
	// Volumes maps the paths of PersistentVolumes to their names.
	Volumes map[string]string `json:"volumes,omitempty"`
	// Files is a pattern for files to report, below the node's Folder.
	Folder string `json:"folder,omitempty"`
	Files  string `json:"files,omitempty"`
}

//go:embed scripts/*.py
var scripts embed.FS

// Scripts is the data of a ConfigMap with the scanner, and with the folder "scripts" of each other file system.
func Scripts(others ...fs.FS) (map[string]string, error) {
	data := map[string]string{}
	for _, source := range append(others, scripts) {
		names, err := fs.Glob(source, "scripts/*")
		for i := 0; i < len(names) && err == nil; i++ {
			var text []byte
			text, err = fs.ReadFile(source, names[i])
			data[path.Base(names[i])] = string(text)
		}
		if err != nil {
			return nil, fmt.Errorf("read the embedded scripts: %w", err)
		}
	}
	return data, nil
}

// HostRoot shows the scanner the node's files, and the volumes that are mounted there.
func HostRoot() (corev1.VolumeMount, corev1.VolumeSource) {
	return corev1.VolumeMount{Name: "host", MountPath: "/rookery/host", ReadOnly: true, MountPropagation: new(corev1.MountPropagationHostToContainer)},
		corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/"}}
}
