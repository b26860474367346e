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

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/ceph"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/kube/status"
	"github.com/rookery-io/rookery/internal/plugin/preview"
)

// plan has the resources that something would happen to, in the order in which it would.
type plan struct {
	Resources []preview.Outcome `json:"resources"`
}

func (p plan) write(w *strings.Builder) {
	count := map[kube.Effect]int{}
	for _, outcome := range p.Resources {
		fmt.Fprintf(w, "%s %s/%s\n", outcome.Kind, outcome.Namespace, outcome.Name)
		turn := 0
		for _, c := range outcome.Consequences {
			verb := string(c.Effect)
			if count[c.Effect] += max(1, len(c.Subjects)); c.Effect == kube.Restarts {
				turn++
				verb = fmt.Sprint(verb, " ", turn)
			}
			fmt.Fprintf(w, "  %s\t%s\t%s\n", verb, strings.Join(c.Subjects, ", "), c.Detail)
		}
	}
	fmt.Fprintf(w, "%s formatted, %s restarted, %s that move data, %d unknown.\n",
		status.Count(count[kube.Formats], "disk"), status.Count(count[kube.Restarts], "daemon"), status.Count(count[kube.Moves], "change"), count[kube.Unknown])
}

func (s *session) planCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "plan -f FILE", Short: "Say what applying a file would format, restart and move; it changes nothing", Args: cobra.NoArgs}
	files := cmd.Flags().StringSliceP("filename", "f", nil, "a manifest, a folder of them, or - for standard input")
	serverSide := cmd.Flags().Bool("server-side", false, "as `kubectl apply --server-side` would apply it")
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
			obj, err := s.asApplied(ctx, document, *serverSide)
			if err != nil {
				return fmt.Errorf("%s would be refused: %w", document.ObjectName(), err)
			}
			proposed = append(proposed, obj)
		}
		reach := s.dial
		if reach == nil {
			reach = func(target ceph.Target) (ceph.Conn, error) { return s.bridge(ctx, target) }
		}
		outcomes, err := preview.Run(ctx, preview.Access{API: s.api, Core: s.clientset.CoreV1().RESTClient(), Dial: reach}, proposed)
		if err != nil {
			return err
		}
		return s.print(plan{outcomes})
	}
	return cmd
}

// asApplied has the API server merge, default and check a document, in a dry run. What is not storage's comes back as it is.
func (s *session) asApplied(ctx context.Context, document *resource.Info, serverSide bool) (client.Object, error) {
	obj, _ := document.Object.(*unstructured.Unstructured)
	gvk := obj.GroupVersionKind()
	empty, _ := s.api.Scheme().New(gvk) // nil for a kind that is not ours
	typed, ours := empty.(cephv1.Resource)
	if !ours {
		return obj, nil
	}
	written, err := obj.MarshalJSON()
	if err != nil {
		return nil, err
	}
	live, dry := obj.DeepCopy(), client.WithFieldValidation(client.NewDryRunClient(s.api), metav1.FieldValidationStrict)
	switch err = s.api.Get(ctx, client.ObjectKeyFromObject(obj), live); {
	case apierrors.IsNotFound(err):
		// Its namespace may come with the same file.
		err = client.IgnoreNotFound(dry.Create(ctx, obj))
	case err != nil:
	case serverSide:
		err = dry.Patch(ctx, obj, client.RawPatch(types.ApplyPatchType, written), client.FieldOwner("kubectl"), client.ForceOwnership)
	default:
		var current, patch []byte
		// As kubectl does. Without it, the patch would remove all annotations, other people's too.
		kube.Annotate(obj, corev1.LastAppliedConfigAnnotation, string(written))
		if written, err = obj.MarshalJSON(); err == nil {
			current, err = live.MarshalJSON()
		}
		if err == nil {
			patch, err = jsonmergepatch.CreateThreeWayJSONMergePatch([]byte(live.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), written, current)
		}
		if err == nil {
			err = dry.Patch(ctx, obj, client.RawPatch(types.MergePatchType, patch))
		}
	}
	return typed, cmp.Or(err, runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, typed))
}
