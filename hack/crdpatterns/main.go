// Crdpatterns gives every quantity in the CRDs that it is given the pattern common.QuantityPattern.
// No marker reaches the quantities inside Kubernetes' own types.
package main

import (
	"bytes"
	"log"
	"os"

	"github.com/rookery-io/rookery/api/common"
)

const generated = `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`

func main() {
	for _, path := range os.Args[1:] {
		text, err := os.ReadFile(path) //nolint:gosec // the Makefile names the files
		if err == nil {
			err = os.WriteFile(path, bytes.ReplaceAll(text, []byte(generated), []byte(common.QuantityPattern)), 0o600) //nolint:gosec // as above
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
