package seal_test

import (
	"bytes"
	"strings"
	"testing"

	"filippo.io/age"
	. "github.com/onsi/gomega"

	"github.com/rookery-io/rookery/internal/node/seal"
)

func TestOnlyTheOperatorReadsAReport(t *testing.T) {
	g := NewWithT(t)
	own, errOwn := age.GenerateX25519Identity()
	other, errOther := age.GenerateX25519Identity()
	g.Expect(errOwn, errOther).To(Succeed())

	log := bytes.NewBufferString("earlier output")
	g.Expect(seal.Write(log, strings.NewReader(""), own.Recipient().String())).To(Succeed())
	g.Expect(log.String()).To(Equal("earlier output"))
	g.Expect(seal.Read(log.Bytes(), own)).Error().To(MatchError("its log has no report"))

	g.Expect(seal.Write(log, strings.NewReader("a key"), own.Recipient().String())).To(Succeed())
	log.WriteString("later output\n")
	g.Expect(seal.Read(log.Bytes(), own)).To(BeEquivalentTo("a key"))
	g.Expect(seal.Read(log.Bytes(), other)).Error().To(MatchError(ContainSubstring("cannot be decrypted")))
}
