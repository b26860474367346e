// Package crd contains the generated CustomResourceDefinitions.
package crd

import (
	"embed"
	"fmt"
	"io/fs"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

//go:embed bases/*.yaml
var files embed.FS

// Definition is a CRD and the manifest that it was read from.
type Definition struct {
	apiextensionsv1.CustomResourceDefinition
	YAML []byte
}

// All returns every CRD that the operator reconciles.
func All() ([]Definition, error) {
	names, err := fs.Glob(files, "bases/*.yaml")
	all := make([]Definition, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		if all[i].YAML, err = files.ReadFile(names[i]); err == nil {
			err = yaml.Unmarshal(all[i].YAML, &all[i].CustomResourceDefinition)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("read the embedded CRDs: %w", err)
	}
	return all, nil
}
