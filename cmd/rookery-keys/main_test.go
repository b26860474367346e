//go:build kms

package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/kms/request"
)

func newPaths(t *testing.T, inputs map[string]string) paths {
	at := paths{t.TempDir(), filepath.Join(t.TempDir(), "key"), filepath.Join(t.TempDir(), "log")}
	for name, content := range inputs {
		NewWithT(t).Expect(os.WriteFile(filepath.Join(at.input, name), []byte(content), 0o700)).To(Succeed())
	}
	return at
}

func TestFetchWritesExactlyTheKey(t *testing.T) {
	g, at := NewWithT(t), newPaths(t, map[string]string{request.TokenFile: "token"})
	vault := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/rook/rook-ceph-osd-encryption-key-a" {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		_, _ = io.WriteString(w, `{"data":{"rook-ceph-osd-encryption-key-a":"the key"}}`)
	}))
	defer vault.Close()
	call := func(command, fields string) error {
		kms := `{"provider":"vault","address":"` + vault.URL + `","tokenSecret":"t","path":"rook","kvVersion":1}`
		return run(t.Context(), []string{command}, `{"fsid":"f","kms":`+kms+`,`+fields+`}`, at)
	}
	g.Expect(call(request.Check, `"pvcs":["a"]`)).To(Succeed())
	g.Expect(call(request.Check, `"pvcs":["a","b"]`)).To(MatchError(ContainSubstring("key of PVC b")))
	g.Expect(call(request.Fetch, `"pvcs":["b"]`)).NotTo(Succeed())
	g.Expect(call(request.Create, `"pvcs":["a"]`)).NotTo(Succeed())
	g.Expect(call(request.Fetch, `"pvcs":["a"],"newer":true`)).To(MatchError(ContainSubstring("unknown field")))
	g.Expect(at.key).NotTo(BeAnExistingFile())

	g.Expect(call(request.Fetch, `"pvcs":["a"]`)).To(Succeed())
	g.Expect(os.ReadFile(at.key)).To(BeEquivalentTo("the key"))
}

func TestAddKeyAndRemoveKeyOnLogicalVolumes(t *testing.T) {
	// A key in a Secret may end with a newline, which is part of the passphrase.
	g, old, disk := NewWithT(t), "old key\n", filepath.Join(t.TempDir(), "disk")
	at := newPaths(t, map[string]string{
		request.SeedFile: "seed", request.OldKeyFile: old,
		"lvs": `#!/bin/sh
echo '{"report":[{"lv":[{"lv_uuid":"B","lv_dm_path":"` + disk + `","lv_tags":"ceph.osd_fsid=u,ceph.type=block"}]}]}'`,
	})
	t.Setenv("PATH", at.input+":"+os.Getenv("PATH"))
	cryptsetup := func(key, args string) error {
		command := exec.CommandContext(t.Context(), "cryptsetup", append(strings.Fields(args), "--key-file=-", disk)...)
		command.Stdin = strings.NewReader(key)
		return command.Run()
	}
	call := func(command string) error {
		return run(t.Context(), []string{command}, `{"fsid":"f","osdUUID":"u"}`, at)
	}
	g.Expect(os.WriteFile(disk, make([]byte, 20<<20), 0o600)).To(Succeed())
	g.Expect(cryptsetup(old, "luksFormat -q --pbkdf argon2id --pbkdf-memory 1024 --pbkdf-force-iterations 4")).
		To(Succeed())

	g.Expect(run(t.Context(), []string{request.AddKey}, `{"fsid":"f"}`, at)).To(MatchError(errNoDevices))
	g.Expect(call(request.RemoveKey)).To(MatchError(ContainSubstring("the new key opens neither")))
	g.Expect(call(request.AddKey)).To(Succeed())
	g.Expect(cryptsetup(old, "open --test-passphrase")).To(Succeed())
	g.Expect(call(request.RemoveKey)).To(Succeed())
	g.Expect(cryptsetup(old, "open --test-passphrase")).NotTo(Succeed())
	g.Expect(cryptsetup(request.NextKey(old, "seed"), "open --test-passphrase")).To(Succeed())
}
