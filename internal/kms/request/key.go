package request

import (
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"strings"
)

const (
	// Rook's and ceph-volume's keys are this many random bytes, in base64.
	keyBytes = 128
	// A rotated key starts with this many bytes that depend only on the seed. A multiple of 3 needs no base64 padding.
	markBytes = 12
)

// NewKey returns a random key.
func NewKey() string {
	key := make([]byte, keyBytes)
	_, _ = rand.Read(key) // never fails
	return base64.StdEncoding.EncodeToString(key)
}

// IsKey reports whether a value has the form of a key, which a KMIP identifier does not have.
func IsKey(value string) bool {
	key, err := base64.StdEncoding.DecodeString(value)
	return err == nil && len(key) == keyBytes
}

// NextKey returns the key that replaces old in the rotation with a random seed. Every attempt of a rotation gets the
// same key, so a write that an earlier attempt has left in flight can do no harm. Neither old nor the seed alone
// reveals the result.
func NextKey(old, seed string) string {
	return mark(seed) + derive(old, seed, "key", keyBytes-markBytes)
}

// Rotated reports whether NextKey has made a key from a seed.
func Rotated(key, seed string) bool { return strings.HasPrefix(key, mark(seed)) }

func mark(seed string) string { return derive(seed, "", "mark", markBytes) }

func derive(secret, salt, purpose string, length int) string {
	derived, err := hkdf.Key(sha256.New, []byte(secret), []byte(salt), purpose, length)
	if err != nil {
		panic(err) // only for a length of many kilobytes
	}
	return base64.StdEncoding.EncodeToString(derived)
}
