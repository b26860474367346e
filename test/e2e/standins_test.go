//go:build e2e

package e2e

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// loadStandIn puts an image on the nodes that is the Ceph image with one more program, and with the given folders.
func loadStandIn(name, program, script string, folders ...string) string {
	GinkgoHelper()
	dir, name := GinkgoT().TempDir(), "lab.local/"+name+":1"
	layer, archive := filepath.Join(dir, "layer.tar"), filepath.Join(dir, "image.tar")
	Expect(os.WriteFile(filepath.Join(dir, program), []byte(script), 0o700)).To(Succeed())
	args := []string{"-cf", layer, "--transform", "s,^,opt/,", "-C", dir, program}
	for _, folder := range folders {
		args = append(args, "-C", filepath.Dir(folder), filepath.Base(folder))
	}
	must("tar", args...)
	lab("pack", name, `{"Env":["PATH=/opt:/usr/sbin:/usr/bin"],"Entrypoint":["python3","/opt/`+program+`"]}`,
		archive, lab("ceph-layer"), layer)
	lab("load", archive)
	return name
}
