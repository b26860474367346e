// Package report writes the support archive of `kubectl rookery report`, and keeps secrets out of the archive.
package report

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
	"github.com/rookery-io/rookery/internal/release"
)

// requestTimeout limits each request to Kubernetes and each command of Ceph.
const requestTimeout = 30 * time.Second

// Sources is what a report is collected from.
type Sources struct {
	API client.Client
	// Namespaces are those of the cluster and of the operator.
	Namespaces []string
	// Unavailable has the errors that kept the caller from finding the cluster or the operator.
	Unavailable       []error
	KubernetesVersion func(context.Context) (string, error)
	Log               func(context.Context, *corev1.Pod, *corev1.PodLogOptions) ([]byte, error)
	// StartCeph prepares to run Ceph's commands. It is nil if there is no CephCluster.
	StartCeph func(context.Context) (CephTool, error)
}

// listing is the objects of one kind in one namespace.
type listing struct {
	file  string
	items []unstructured.Unstructured
}

// Write writes the archive, and returns what is missing from it. It fails only if out cannot be written to.
func Write(ctx context.Context, from Sources, out io.Writer) (missing []string, err error) {
	a, known := newArchive(out), newSecrets()
	for _, err := range from.Unavailable {
		a.miss("the cluster's or the operator's namespace", err)
	}
	knowsSecrets := true
	for _, namespace := range from.Namespaces {
		if err := readSecrets(ctx, from.API, namespace, known); err != nil {
			knowsSecrets = false
			a.miss("all logs and Events", fmt.Errorf("they cannot be scrubbed without the Secrets of %s: %w", namespace, err))
		}
	}
	listings := listObjects(ctx, from, knowsSecrets, a)
	for _, l := range listings {
		for i := range l.items {
			known.strip(&l.items[i])
		}
	}
	a.scrub = known.scrubber()
	for _, l := range listings {
		addObjects(l, known, a)
	}
	addVersions(ctx, from, a)
	if knowsSecrets {
		addLogs(ctx, from, a)
	}
	addCeph(ctx, from.StartCeph, a)
	return a.close()
}

func list(ctx context.Context, api client.Client, namespace string, into client.ObjectList) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return api.List(ctx, into, client.InNamespace(namespace))
}

// readSecrets collects the values of a namespace's Secrets, and the credentials in its override of ceph.conf.
func readSecrets(ctx context.Context, api client.Client, namespace string, known *secrets) error {
	var all corev1.SecretList
	errSecrets := list(ctx, api, namespace, &all)
	for i := range all.Items {
		known.addSecret(&all.Items[i])
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var override corev1.ConfigMap
	errOverride := api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: scope.OverrideConfigMap}, &override)
	known.addParts(override.Data["config"])
	return errors.Join(errSecrets, client.IgnoreNotFound(errOverride))
}

// namespacedKinds has no Secrets, and no ConfigMaps, which may contain any file.
func namespacedKinds(withEvents bool) []schema.GroupVersionKind {
	core, apps := corev1.SchemeGroupVersion, appsv1.SchemeGroupVersion
	kinds := []schema.GroupVersionKind{
		apps.WithKind("Deployment"), apps.WithKind("DaemonSet"), apps.WithKind("StatefulSet"), core.WithKind("Pod"),
		batchv1.SchemeGroupVersion.WithKind("Job"), core.WithKind("Service"), core.WithKind("PersistentVolumeClaim"),
		policyv1.SchemeGroupVersion.WithKind("PodDisruptionBudget"), bucketv1.GroupVersion.WithKind("ObjectBucketClaim"),
	}
	for _, kind := range cephv1.Kinds() {
		kinds = append(kinds, cephv1.GroupVersion.WithKind(kind.Name()))
	}
	for _, kind := range edgefsv1.Kinds() {
		kinds = append(kinds, edgefsv1.GroupVersion.WithKind(kind.Name()))
	}
	if withEvents {
		kinds = append(kinds, core.WithKind("Event"))
	}
	return kinds
}

func listObjects(ctx context.Context, from Sources, withEvents bool, a *archive) (listings []listing) {
	read := func(folder, namespace string, kind schema.GroupVersionKind) {
		file := path.Join(folder, namespace, strings.ToLower(kind.GroupKind().String())+".yaml")
		var objects unstructured.UnstructuredList
		objects.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		// A kind whose CRD is not installed has no objects.
		if err := list(ctx, from.API, namespace, &objects); err != nil && !meta.IsNoMatchError(err) {
			a.miss(file, err)
		} else if len(objects.Items) > 0 {
			listings = append(listings, listing{file, objects.Items})
		}
	}
	read("", "", corev1.SchemeGroupVersion.WithKind("Node"))
	for _, namespace := range from.Namespaces {
		for _, kind := range namespacedKinds(withEvents) {
			read("namespaces", namespace, kind)
		}
	}
	return listings
}

func addObjects(l listing, known *secrets, a *archive) {
	var documents []string
	for i := range l.items {
		known.scrubObject(&l.items[i], a.scrub)
		if text, err := yaml.Marshal(l.items[i].Object); err != nil {
			a.miss(l.file, err)
		} else {
			documents = append(documents, string(text))
		}
	}
	a.addScrubbed(l.file, strings.Join(documents, "---\n"))
}

func addVersions(ctx context.Context, from Sources, a *archive) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	version, err := from.KubernetesVersion(ctx)
	if err != nil {
		a.miss("the version of Kubernetes", err)
	}
	a.add("about.txt", fmt.Sprintf("Collected: %s\nPlugin: %s\nKubernetes: %s\nNamespaces: %s\n"+
		"Logs: the last %d lines of each container, and of those the first %d MiB\n",
		time.Now().UTC().Format(time.RFC3339), release.Version, version, strings.Join(from.Namespaces, ", "),
		logLines, logBytes>>20))
}
