package plugin

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/cli-runtime/pkg/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/api/common"
	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plugin/preview"
	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// plan is the output of the plan command.
type plan struct {
	Resources []preview.Outcome `json:"resources"`
}

func (p plan) write(w *strings.Builder) {
	count := map[audit.Effect]int{}
	for _, outcome := range p.Resources {
		fmt.Fprintf(w, "%s %s/%s\n", outcome.Kind, outcome.Namespace, outcome.Name)
		step := 0
		for _, c := range outcome.Consequences {
			effect, subjects := string(c.Effect), strings.Join(c.Subjects, ", ")
			switch count[c.Effect] += max(1, len(c.Subjects)); c.Effect {
			case preview.Records:
				c.Detail, subjects, c.Writes = cmp.Or(c.Detail, subjects), "", nil
			case audit.Restarts:
				step++
				effect = fmt.Sprint(effect, " ", step)
			}
			fmt.Fprintf(w, "  %s\t%s\t%s\n", effect, subjects, c.Detail)
			for _, write := range c.Writes {
				if !strings.HasPrefix(c.Detail, write) {
					fmt.Fprintf(w, "\t\t- %s\n", write)
				}
			}
		}
	}
	fmt.Fprintf(w, "%s formatted, %s restarted, %d deleted, %s that move data, %d refused, %d unknown.\n",
		status.Count(count[audit.Formats], "disk"), status.Count(count[audit.Restarts], "daemon"), count[audit.Deletes],
		status.Count(count[audit.Moves], "change"), count[audit.Refuses], count[audit.Unknown])
}

func (s *session) planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "plan -f FILE", Args: cobra.NoArgs,
		Short: "List what the operator would do if the file were applied, without changing anything",
	}
	files := cmd.Flags().StringSliceP("filename", "f", nil, "a manifest, a folder of manifests, or - for standard input")
	serverSide := cmd.Flags().Bool("server-side", false, "merge the file as kubectl apply --server-side would")
	cobra.CheckErr(cmd.MarkFlagRequired("filename"))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		namespace, named, err := s.flags.ToRawKubeConfigLoader().Namespace()
		if err = cmp.Or(err, s.connect()); err != nil {
			return err
		}
		documents, err := resource.NewBuilder(s.flags).Unstructured().NamespaceParam(namespace).DefaultNamespace().
			FilenameParam(named, &resource.FilenameOptions{Filenames: *files}).Flatten().Do().Infos()
		if err != nil {
			return err
		}
		var proposed []client.Object
		for _, document := range documents {
			obj, _ := document.Object.(*unstructured.Unstructured)
			empty, _ := s.api.Scheme().New(obj.GroupVersionKind())
			typed, known := empty.(client.Object)
			if !known {
				continue // the operator never reads this kind
			}
			if _, reconciled := typed.(common.Resource); reconciled {
				err = s.dryRunApply(ctx, obj, *serverSide)
			}
			if err = cmp.Or(err, runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, typed)); err != nil {
				return fmt.Errorf("%s would be refused: %w", document.ObjectName(), err)
			}
			proposed = append(proposed, typed)
		}
		access := preview.Access{API: s.api, Core: s.clientset.CoreV1().RESTClient(), Dial: s.dial}
		if s.dial == nil {
			access.Dial = func(target ceph.Target) (ceph.Conn, error) { return s.bridge(ctx, target) }
			ctx = rgwadmin.WithDialer(ctx, s.gatewayDialer(ctx))
		}
		outcomes, err := preview.Run(ctx, access, proposed)
		if err != nil {
			return err
		}
		return s.print(plan{outcomes})
	}
	return cmd
}

// dryRunApply replaces obj with what the API server would store after merging, defaulting and validating it.
func (s *session) dryRunApply(ctx context.Context, obj *unstructured.Unstructured, serverSide bool) error {
	manifest, err := obj.MarshalJSON()
	if err != nil {
		return err
	}
	live, dry := obj.DeepCopy(), client.WithFieldValidation(client.NewDryRunClient(s.api), metav1.FieldValidationStrict)
	switch err = s.api.Get(ctx, client.ObjectKeyFromObject(obj), live); {
	case apierrors.IsNotFound(err):
		// The object's namespace may be created by the same file.
		return client.IgnoreNotFound(dry.Create(ctx, obj))
	case err != nil:
		return err
	case serverSide:
		patch := client.RawPatch(types.ApplyPatchType, manifest)
		return dry.Patch(ctx, obj, patch, client.FieldOwner("kubectl"), client.ForceOwnership)
	}
	// kubectl adds this annotation too. Without it, the patch would remove all annotations, including other people's.
	kube.Annotate(obj, corev1.LastAppliedConfigAnnotation, string(manifest))
	wanted, errWanted := obj.MarshalJSON()
	current, errCurrent := live.MarshalJSON()
	lastApplied := []byte(live.GetAnnotations()[corev1.LastAppliedConfigAnnotation])
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(lastApplied, wanted, current)
	if err = cmp.Or(errWanted, errCurrent, err); err != nil {
		return err
	}
	return dry.Patch(ctx, obj, client.RawPatch(types.MergePatchType, patch))
}
