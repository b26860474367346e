package project

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/test/harness"
)

const (
	apiPrefix   = "github.com/rookery-io/rookery/api/"
	releasedAPI = "test/project/testdata/released-go-api.txt"
)

var recordAPI = flag.String("record-api", "", "rewrite "+releasedAPI+" from the release in this `directory`")

// Other programs import the packages under api/. Names may be added there, but none may be removed or changed.
// The file lists the API of release 3cef81a. Types are compared as written, so an alias differs from its target.
func TestReleasedGoAPIStillExists(t *testing.T) {
	g := NewWithT(t)
	if *recordAPI != "" {
		list := strings.Join(exportedAPI(t, *recordAPI), "\n") + "\n"
		g.Expect(os.WriteFile(harness.Path(releasedAPI), []byte(list), 0o644)).To(Succeed())
	}
	released, current := strings.Split(strings.TrimSpace(text(t, releasedAPI)), "\n"), exportedAPI(t, harness.Path())
	g.Expect(len(released)).To(BeNumerically(">", 1000))
	for _, line := range released {
		if _, found := slices.BinarySearch(current, line); !found {
			t.Errorf("removed or changed: %s", line)
		}
	}
}

// exportedAPI returns one line for each exported name, field and method under api/ of a source tree, sorted.
func exportedAPI(t *testing.T, root string) (lines []string) {
	g := NewWithT(t)
	list := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.ImportPath}}={{.Export}}", "./api/...")
	list.Dir, list.Stderr = root, os.Stderr
	output, err := list.Output()
	g.Expect(err).NotTo(HaveOccurred())
	for line := range strings.Lines(string(output)) {
		path, exportFile, _ := strings.Cut(strings.TrimSpace(line), "=")
		open := func(string) (io.ReadCloser, error) { return os.Open(exportFile) }
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
		g.Expect(err).NotTo(HaveOccurred())
		for _, name := range pkg.Scope().Names() {
			if obj := pkg.Scope().Lookup(name); obj.Exported() {
				for _, fact := range describe(obj) {
					lines = append(lines, strings.TrimPrefix(path, apiPrefix)+"."+name+fact)
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// describe lists what a caller can rely on about an exported name.
func describe(obj types.Object) []string {
	show := func(t types.Type) string {
		return types.TypeString(withoutParameterNames(t), func(other *types.Package) string {
			if other == obj.Pkg() {
				return ""
			}
			return strings.TrimPrefix(other.Path(), apiPrefix)
		})
	}
	switch obj := obj.(type) {
	case *types.Const:
		return []string{fmt.Sprintf(" const %s = %s", show(obj.Type()), obj.Val().ExactString())}
	case *types.Var:
		return []string{" var " + show(obj.Type())}
	case *types.Func:
		var facts []string
		for p := range obj.Signature().TypeParams().TypeParams() {
			facts = append(facts, fmt.Sprintf(" type parameter %d %s", p.Index(), show(p.Constraint())))
		}
		return append(facts, " "+show(obj.Type()))
	}
	if alias, ok := obj.Type().(*types.Alias); ok {
		return []string{" = " + show(alias.Rhs())}
	}
	return describeType(obj.Type(), show)
}

func describeType(named types.Type, show func(types.Type) string) (facts []string) {
	switch underlying := named.Underlying().(type) {
	case *types.Struct:
		facts = append(facts, " struct")
		for i := range underlying.NumFields() {
			if f := underlying.Field(i); f.Exported() {
				role := map[bool]string{false: "field", true: "embedded"}[f.Embedded()]
				fact := fmt.Sprintf(".%s %s %s %s", f.Name(), role, show(f.Type()), underlying.Tag(i))
				facts = append(facts, strings.TrimSpace(fact))
			}
		}
	case *types.Interface:
		// A new method would break the callers' own implementations.
		facts = append(facts, fmt.Sprintf(" interface of %d methods", underlying.NumMethods()))
	default:
		facts = append(facts, " type "+show(underlying))
	}
	if types.Comparable(named) {
		facts = append(facts, " is comparable")
	}
	onValue, onPointer := types.NewMethodSet(named), types.NewMethodSet(types.NewPointer(named))
	for _, m := range slices.AppendSeq(slices.Collect(onValue.Methods()), onPointer.Methods()) {
		// A promoted method follows from the line of its embedded field.
		if m.Obj().Exported() && len(m.Index()) == 1 {
			facts = append(facts, "."+m.Obj().Name()+" method of "+receiver(m)+" "+show(m.Type()))
		}
	}
	return facts
}

func receiver(method *types.Selection) string {
	if _, isPointer := method.Recv().(*types.Pointer); isPointer {
		return "pointer"
	}
	return "value"
}

// withoutParameterNames removes the names from a function's type, because renaming a parameter breaks no caller.
func withoutParameterNames(t types.Type) types.Type {
	signature, ok := t.(*types.Signature)
	if !ok {
		return t
	}
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range tuple.Variables() {
			vars = append(vars, types.NewParam(token.NoPos, nil, "", withoutParameterNames(v.Type())))
		}
		return types.NewTuple(vars...)
	}
	params, results := unnamed(signature.Params()), unnamed(signature.Results())
	return types.NewSignatureType(nil, nil, nil, params, results, signature.Variadic())
}
