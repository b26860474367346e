package plugin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	edgefsv1 "github.com/rookery-io/rookery/api/edgefs/v1"
	"github.com/rookery-io/rookery/config/crd"
	"github.com/rookery-io/rookery/internal/backup"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/release"
)

// undeleteFile has the copies of the resources while they do not exist. It lets an interrupted command continue.
const undeleteFile = "rookery-deleted-resources.json"

// undeletion undoes the deletion of CRDs. Kubernetes cannot do that, so the deletion is finished without stopping any
// daemon, and the CRDs and their resources are created again.
type undeletion struct {
	// CRDs lists those that are being deleted or are missing.
	CRDs      []string     `json:"crds"`
	Resources []backup.Ref `json:"resources"`

	definitions []*apiextensionsv1.CustomResourceDefinition
	// deleted are the resources that still exist, and copies also has those of an interrupted run.
	deleted, copies []*unstructured.Unstructured
}

func (u *undeletion) write(w *strings.Builder) {
	var names []string
	for _, ref := range u.Resources {
		names = append(names, ref.String())
	}
	fmt.Fprintf(w, "Found:\n  - %s that are deleted: %s\n  - %s of those CRDs: %s\n", status.Count(len(u.CRDs), "CRD"),
		status.List(u.CRDs), status.Count(len(names), "resource"), status.List(names))
	fmt.Fprintf(w, "Plan:\n  - copy the resources to the file %s\n"+
		"  - finish the deletion; the daemons keep running, and no stored data changes\n"+
		"  - create the CRDs of release %s, and the resources\n", undeleteFile, release.Version)
	w.WriteString("Not recovered:\n  - any resource that is already gone; apply your manifests afterwards\n")
}

// planUndeletion lists no resources unless a deleted CRD still has resources, or an earlier run was interrupted.
func (s *session) planUndeletion(ctx context.Context) (*undeletion, error) {
	all, err := crd.All()
	if err = cmp.Or(err, s.connect()); err != nil {
		return nil, err
	}
	u := &undeletion{}
	if text, err := os.ReadFile(undeleteFile); err == nil {
		if err := json.Unmarshal(text, &u.copies); err != nil {
			return nil, fmt.Errorf("%s is not from an interrupted recovery; move that file away: %w", undeleteFile, err)
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for i := range all {
		definition := &all[i].CustomResourceDefinition
		live := &apiextensionsv1.CustomResourceDefinition{}
		switch err := s.api.Get(ctx, client.ObjectKeyFromObject(definition), live); {
		case apierrors.IsForbidden(err), err == nil && live.DeletionTimestamp == nil:
			continue
		case err == nil:
			var list unstructured.UnstructuredList
			list.SetGroupVersionKind(schema.GroupVersionKind{
				Group: live.Spec.Group, Version: live.Spec.Versions[0].Name, Kind: live.Spec.Names.ListKind,
			})
			if err := s.api.List(ctx, &list); err != nil {
				return nil, fmt.Errorf("list the resources of the CRD %s: %w", live.Name, err)
			}
			u.deleted = append(u.deleted, kube.Items[*unstructured.Unstructured](&list)...)
		case !apierrors.IsNotFound(err):
			return nil, err
		}
		u.definitions = append(u.definitions, definition)
	}
	u.addCopies()
	u.dropUnusedCRDs()
	return u, nil
}

// dropUnusedCRDs keeps an installation for only Ceph from getting the CRDs of EdgeFS, and the other way round.
func (u *undeletion) dropUnusedCRDs() {
	edgefs := edgefsv1.GroupVersion.Group
	u.definitions = slices.DeleteFunc(u.definitions, func(d *apiextensionsv1.CustomResourceDefinition) bool {
		return !slices.ContainsFunc(u.copies, func(obj *unstructured.Unstructured) bool {
			return (obj.GroupVersionKind().Group == edgefs) == (d.Spec.Group == edgefs)
		})
	})
	for _, definition := range u.definitions {
		u.CRDs = append(u.CRDs, definition.Name)
	}
}

func (u *undeletion) addCopies() {
	copied := sets.New[backup.Ref]()
	for _, obj := range u.copies {
		copied.Insert(backup.RefOf(obj))
	}
	for _, obj := range u.deleted {
		if !copied.Has(backup.RefOf(obj)) {
			obj = obj.DeepCopy()
			backup.Strip(obj)
			unstructured.RemoveNestedField(obj.Object, "spec", "claimRef", "uid")
			u.copies = append(u.copies, obj)
		}
	}
	// A claim would get a new bucket if its ObjectBucket did not exist yet. Only ObjectBuckets have no namespace.
	slices.SortStableFunc(u.copies, func(a, b *unstructured.Unstructured) int {
		return cmp.Compare(a.GetNamespace(), b.GetNamespace())
	})
	for _, obj := range u.copies {
		u.Resources = append(u.Resources, backup.RefOf(obj))
	}
}

func (s *session) undelete(ctx context.Context, u *undeletion, dryRun, yes bool) error {
	if err := s.print(u); err != nil || dryRun {
		return err
	}
	const warning = "Stop any tool that would delete the CRDs again, such as a GitOps controller."
	if err := s.confirm(yes, warning, "crds"); err != nil {
		return err
	}
	text, err := json.Marshal(u.copies)
	if err == nil {
		// An interrupted run must not leave half a file in the place of a whole one.
		_ = os.Remove(undeleteFile + ".new")
		err = writeNewFile(undeleteFile+".new", text)
	}
	if err == nil {
		err = os.Rename(undeleteFile+".new", undeleteFile)
	}
	if err != nil {
		return err
	}
	until := func(what string, done wait.ConditionWithContextFunc) {
		if err == nil {
			if err = wait.PollUntilContextCancel(ctx, 200*time.Millisecond, true, done); err != nil {
				err = fmt.Errorf("%s: %w; run the same command again, in the same folder", what, err)
			}
		}
	}
	for _, obj := range u.deleted {
		until("detach the objects of "+backup.RefOf(obj).String(), func(ctx context.Context) (bool, error) {
			// The garbage collector then removes the owner from the daemons and Secrets, and does not delete them.
			return true, client.IgnoreNotFound(s.api.Delete(ctx, obj, client.PropagationPolicy(metav1.DeletePropagationOrphan)))
		})
	}
	for _, obj := range u.deleted {
		until("release "+backup.RefOf(obj).String(), func(ctx context.Context) (bool, error) { return s.release(ctx, obj) })
	}
	for _, definition := range u.definitions {
		until("create the CRD "+definition.Name, func(ctx context.Context) (bool, error) {
			live := &apiextensionsv1.CustomResourceDefinition{}
			err := s.api.Get(ctx, client.ObjectKeyFromObject(definition), live)
			if apierrors.IsNotFound(err) {
				return false, client.IgnoreAlreadyExists(s.api.Create(ctx, definition.DeepCopy(), kube.PluginOwner))
			}
			return live.DeletionTimestamp == nil && apihelpers.IsCRDConditionTrue(live, apiextensionsv1.Established), err
		})
	}
	for _, obj := range u.copies {
		until("create "+backup.RefOf(obj).String(), func(ctx context.Context) (bool, error) {
			err := client.IgnoreAlreadyExists(s.api.Create(ctx, obj.DeepCopy(), kube.PluginOwner))
			// The API server takes a moment to serve a new CRD, and the operator to serve its webhook again.
			if meta.IsNoMatchError(err) || apierrors.IsNotFound(err) || apierrors.IsInternalError(err) ||
				apierrors.IsMethodNotSupported(err) {
				return false, nil
			}
			return true, err
		})
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(s.ErrOut, "The resources are back. Follow them with `kubectl rookery status --watch`.")
	return errors.Join(err, os.Remove(undeleteFile))
}

// release removes a resource's finalizers, once the garbage collector has detached the resource's objects.
func (s *session) release(ctx context.Context, obj *unstructured.Unstructured) (gone bool, err error) {
	live := obj.DeepCopy()
	if err := s.api.Get(ctx, client.ObjectKeyFromObject(obj), live); err != nil || live.GetUID() != obj.GetUID() {
		return true, client.IgnoreNotFound(err)
	}
	if slices.Contains(live.GetFinalizers(), metav1.FinalizerOrphanDependents) {
		return false, nil
	}
	patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`))
	return true, client.IgnoreNotFound(s.api.Patch(ctx, live, patch, kube.PluginOwner))
}
