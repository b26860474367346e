// Package charts tests the Helm charts with the helm on PATH. It needs no cluster.
package charts

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

const root = "../.."

// chart is a folder or a package, with the name and the namespace of its release.
type chart struct{ path, name, namespace string }

// helm runs a command on the release. Values are YAML. The error has what helm printed.
func (c chart) helm(t *testing.T, command, values string, args ...string) ([]byte, error) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "helm",
		append([]string{command, c.name, c.path, "--namespace", c.namespace, "--values", "-"}, args...)...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+filepath.Join(t.TempDir(), "none"))
	cmd.Stdin, cmd.Stderr = strings.NewReader(values), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("helm %s: %w: %s", command, err, &stderr)
	}
	return out, nil
}

// render is what helm template prints.
func (c chart) render(t *testing.T, values string, args ...string) objects {
	t.Helper()
	out, err := c.helm(t, "template", values, args...)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return decodeObjects(t, out)
}

// install is the manifest and the notes of a dry run.
func (c chart) install(t *testing.T, values string, args ...string) (objects, string) {
	t.Helper()
	g := NewWithT(t)
	out, err := c.helm(t, "install", values, append([]string{"--dry-run=client", "--output", "json"}, args...)...)
	g.Expect(err).NotTo(HaveOccurred())
	var release struct {
		Manifest string
		Info     struct{ Notes string }
	}
	g.Expect(yaml.Unmarshal(out, &release)).To(Succeed())
	return decodeObjects(t, []byte(release.Manifest)), release.Info.Notes
}

// objects are keyed by KIND/NAME, which must be unique. An object of a kind without a Go type is unstructured.
type objects map[string]runtime.Object

// decodeObjects refuses unknown fields, repeated keys and values of the wrong type.
func decodeObjects(t *testing.T, manifest []byte) objects {
	t.Helper()
	g, scheme := NewWithT(t), runtime.NewScheme()
	g.Expect(errors.Join(clientgoscheme.AddToScheme(scheme), apiextensionsv1.AddToScheme(scheme),
		cephv1.AddToScheme(scheme))).To(Succeed())
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	all, reader := objects{}, utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(manifest)))
	for {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return all
		}
		data, errJSON := yaml.YAMLToJSONStrict(document)
		g.Expect(errors.Join(err, errJSON)).To(Succeed(), "%s", document)
		if string(data) == "null" {
			continue
		}
		plain := &unstructured.Unstructured{}
		g.Expect(plain.UnmarshalJSON(data)).To(Succeed(), "%s", document)
		key := plain.GetKind() + "/" + plain.GetName()
		g.Expect(all[key]).To(BeNil(), "%s is rendered twice", key)
		all[key] = plain
		if scheme.IsGroupRegistered(plain.GroupVersionKind().Group) {
			all[key], _, err = decoder.Decode(data, nil, nil)
			g.Expect(err).NotTo(HaveOccurred(), "%s", document)
		}
	}
}

// object returns the object with a key, which must exist.
func object[T runtime.Object](t *testing.T, all objects, key string) T {
	t.Helper()
	obj, found := all[key].(T)
	if !found {
		t.Fatalf("the chart renders no %s of type %T", key, obj)
	}
	return obj
}

// asYAML is for MatchYAML.
func asYAML(t *testing.T, value any) string {
	t.Helper()
	text, err := yaml.Marshal(value)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return string(text)
}
