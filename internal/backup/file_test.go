package backup

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"strings"
	"testing"

	"filippo.io/age"
	. "github.com/onsi/gomega"
)

func newKey(t *testing.T) *age.X25519Identity {
	t.Helper()
	key, err := age.GenerateX25519Identity()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return key
}

func TestAFileIsJSONInGzipInAge(t *testing.T) {
	g, a, first, second := NewWithT(t), sample(t), newKey(t), newKey(t)
	file, err := Seal(a, first.Recipient(), second.Recipient())
	g.Expect(err).NotTo(HaveOccurred())

	decrypted, err := age.Decrypt(bytes.NewReader(file), first)
	g.Expect(err).NotTo(HaveOccurred())
	decompressed, err := gzip.NewReader(decrypted)
	g.Expect(err).NotTo(HaveOccurred())
	text, err := io.ReadAll(decompressed)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(text)).To(ContainSubstring(`"formatVersion": 1`))

	opened, err := Open(bytes.NewReader(file), second)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(json.Marshal(opened)).To(MatchJSON(text))
	g.Expect(names(opened)).To(Equal(names(a)))
}

func TestOpenRefusesAFileThatItCannotTrust(t *testing.T) {
	key := newKey(t)
	sealed := func(change func(*Archive)) []byte {
		a := sample(t)
		change(a)
		file, err := Seal(a, key.Recipient())
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		return file
	}
	good := sealed(func(*Archive) {})
	forOthers, err := Seal(sample(t), newKey(t).Recipient())
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for want, file := range map[string][]byte{
		"does not decrypt":        forOthers,
		"no valid age header":     []byte(key.String() + "\n"),
		"is damaged":              good[:len(good)-1],
		"has format version 2":    sealed(func(a *Archive) { a.FormatVersion = 2 }),
		"its identity is missing": sealed(func(a *Archive) { a.Identity = nil }),
		"null entry":              sealed(func(a *Archive) { a.Volumes[0] = nil }),
		"outside the cluster's":   sealed(func(a *Archive) { a.Secrets[0].Namespace = "app" }),
		"does not restore":        sealed(func(a *Archive) { a.Resources[0].SetKind("CephNote") }),
	} {
		t.Run(want, func(t *testing.T) {
			NewWithT(t).Expect(Open(bytes.NewReader(file), key)).Error().
				To(MatchError(And(ContainSubstring(want), Not(ContainSubstring("AGE-SECRET")))))
		})
	}
}

func TestTheSizeLimitHoldsInBothDirections(t *testing.T) {
	g, a, key, large := NewWithT(t), sample(t), newKey(t), strings.Repeat("x", MaxSize+1)
	a.ConfigMaps[0].Data = map[string]string{"config": large}
	g.Expect(Seal(a, key.Recipient())).Error().To(MatchError(errTooLarge))

	var file bytes.Buffer
	encrypted, err := age.Encrypt(&file, key.Recipient())
	g.Expect(err).NotTo(HaveOccurred())
	compressed := gzip.NewWriter(encrypted)
	g.Expect(io.WriteString(compressed, large)).To(Equal(len(large)))
	g.Expect(compressed.Close()).To(Succeed())
	g.Expect(encrypted.Close()).To(Succeed())
	g.Expect(Open(&file, key)).Error().To(MatchError(errTooLarge))
}
