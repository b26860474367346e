// Csv adds the icon, images, upgrade path and field descriptors to the ClusterServiceVersion from operator-sdk.
package main

import (
	"cmp"
	"encoding/json"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/config/crd"
)

// descriptor describes a field to a console such as OpenShift's.
type descriptor struct {
	Path        string   `json:"path"`
	DisplayName string   `json:"displayName"`
	Description string   `json:"description,omitempty"`
	Hints       []string `json:"x-descriptors,omitempty"`
}

type owned struct {
	Name        string       `json:"name"`
	Kind        string       `json:"kind"`
	Version     string       `json:"version"`
	DisplayName string       `json:"displayName"`
	Description string       `json:"description"`
	Spec        []descriptor `json:"specDescriptors"`
	Status      []descriptor `json:"statusDescriptors"`
}

type image struct {
	Name  string `json:"name"`
	Image string `json:"image"`
}

type icon struct {
	Data      []byte `json:"base64data"`
	MediaType string `json:"mediatype"`
}

type maintainer struct {
	Name  string `json:"name"`
	Email string `json:"email"`
}

// additions are read from the CSV, filled in, and merged back.
type additions struct {
	Metadata struct {
		Annotations map[string]string `json:"annotations"`
	} `json:"metadata"`
	Spec struct {
		Version     string       `json:"version"`
		Replaces    string       `json:"replaces,omitempty"`
		Icon        []icon       `json:"icon"`
		Images      []image      `json:"relatedImages"`
		Maintainers []maintainer `json:"maintainers,omitempty"`
		CRDs        struct {
			Owned []owned `json:"owned"`
		} `json:"customresourcedefinitions"`
	} `json:"spec"`
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	file, manager := os.Args[1], os.Getenv("IMG")
	csv := must(yaml.YAMLToJSON(must(os.ReadFile(file)))) //nolint:gosec // the path that make gives
	var a additions
	var sample cephv1.CephCluster
	check(json.Unmarshal(csv, &a))
	check(yaml.Unmarshal(must(os.ReadFile("config/samples/ceph_v1_cephcluster.yaml")), &sample))

	a.Spec.Icon = []icon{{must(os.ReadFile("config/manifests/icon.svg")), "image/svg+xml"}}
	a.Spec.Images = []image{{"manager", manager}, {"ceph", sample.Spec.CephVersion.Image}}
	a.Metadata.Annotations["containerImage"], a.Metadata.Annotations["olm.skipRange"] = manager, "<"+a.Spec.Version
	if previous := os.Getenv("REPLACES"); previous != "" {
		a.Spec.Replaces = "rookery.v" + strings.TrimPrefix(previous, "v")
	}
	if m := (maintainer{os.Getenv("MAINTAINER_NAME"), os.Getenv("MAINTAINER_EMAIL")}); m.Name != "" {
		a.Spec.Maintainers = []maintainer{m}
	}
	for _, c := range must(crd.All()) {
		o := &a.Spec.CRDs.Owned[slices.IndexFunc(a.Spec.CRDs.Owned, func(o owned) bool { return o.Name == c.Name })]
		root := c.Spec.Versions[0].Schema.OpenAPIV3Schema
		o.DisplayName = cmp.Or(o.DisplayName, wordStart.ReplaceAllString(o.Kind, "$1 $2"))
		o.Description = cmp.Or(o.Description, root.Description)
		o.Spec, o.Status = describe(root.Properties["spec"]), describe(root.Properties["status"])
	}
	merged := must(jsonpatch.MergePatch(csv, must(json.Marshal(a))))
	check(os.WriteFile(file, must(yaml.JSONToYAML(merged)), 0o644)) //nolint:gosec // a public manifest
}

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func describe(schema apiextensionsv1.JSONSchemaProps) (all []descriptor) {
	hints := map[string]string{"phase": "io.kubernetes.phase", "conditions": "io.kubernetes.conditions",
		"message": "io.kubernetes.phase:reason"}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		title := strings.ToUpper(name[:1]) + wordStart.ReplaceAllString(name[1:], "$1 $2")
		d := descriptor{Path: name, DisplayName: title, Description: schema.Properties[name].Description}
		if hint, ok := hints[name]; ok {
			d.Hints = []string{"urn:alm:descriptor:" + hint}
		}
		all = append(all, d)
	}
	return all
}
