package redact

import (
	"testing"

	"filippo.io/age"
	. "github.com/onsi/gomega"
)

func TestKeysHidesAnAgePrivateKey(t *testing.T) {
	g := NewWithT(t)
	key, err := age.GenerateX25519Identity()
	g.Expect(err).NotTo(HaveOccurred())
	public := key.Recipient().String()
	g.Expect(Keys(public + " -> " + key.String())).To(Equal(public + " -> [key]"))
}
