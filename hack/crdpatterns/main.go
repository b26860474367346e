// Crdpatterns replaces the pattern of every quantity in the given CRD files with common.QuantityPattern.
// A marker cannot do this, because markers do not reach the quantities inside Kubernetes' own types.
package main

import (
	"bytes"
	"log"
	"os"

	"github.com/rookery-io/rookery/api/common"
)

const generated = `^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))` +
	`(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`

func main() {
	for _, path := range os.Args[1:] {
		text, err := os.ReadFile(path) //nolint:gosec // the Makefile names the files
		if err == nil {
			text = bytes.ReplaceAll(text, []byte(generated), []byte(common.QuantityPattern))
			err = os.WriteFile(path, text, 0o600) //nolint:gosec // as above
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}
