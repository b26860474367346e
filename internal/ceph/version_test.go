package ceph

import (
	"testing"

	. "github.com/onsi/gomega"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
	"github.com/rookery-io/rookery/internal/redact"
)

func TestVersion(t *testing.T) {
	for _, c := range []struct {
		text, want string
		supported  bool
		key        cephv1.KeyType
	}{
		{"ceph version 20.2.4 (7f79) tentacle (stable)\n", "20.2.4-0", true, cephv1.KeyTypeAES256K},
		{"a warning\nceph version 18.2.7-12-gabc (6b0e) reef (stable)", "18.2.7-12", true, cephv1.KeyTypeAES},
		{"20.2.3-0", "20.2.3-0", true, cephv1.KeyTypeAES},
		{"19.2.6-0", "19.2.6-0", true, cephv1.KeyTypeAES256K},
		{"ceph version 20.1.0 (x) tentacle (rc)", "20.1.0-0", false, cephv1.KeyTypeAES},
		{"ceph version 21.2.0 (x) umbrella (stable)", "21.2.0-0", false, cephv1.KeyTypeAES256K},
	} {
		NewWithT(t).Expect(ParseVersion(c.text)).To(And(
			HaveField("String()", c.want), HaveField("Supported()", c.supported), HaveField("KeyType()", c.key)), c.text)
	}
	NewWithT(t).Expect(ParseVersion("ceph version Development (no_version)")).Error().To(HaveOccurred())
}

func TestKeys(t *testing.T) {
	g := NewWithT(t)
	for _, keyType := range []cephv1.KeyType{cephv1.KeyTypeAES, cephv1.KeyTypeAES256K} {
		key := NewKey(keyType)
		g.Expect(KeyTypeOf(key)).To(Equal(keyType))
		g.Expect(key).NotTo(Equal(NewKey(keyType)))
		g.Expect(KeyTypeOf(key[:len(key)-4])).To(BeEmpty())
		g.Expect(redact.Keys("--add-key " + key + ", then")).To(Equal("--add-key [key], then"))
	}
}

func FuzzParseVersion(f *testing.F) {
	for _, seed := range []string{
		"ceph version 20.2.4 (7f79) tentacle (stable)", "18.2.0-131", "warning\nceph version 19.2.3-12.el9", "20.2", "",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if v, err := ParseVersion(text); err == nil {
			NewWithT(t).Expect(ParseVersion(v.String())).To(Equal(v))
		}
	})
}
