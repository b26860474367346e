// Package redact keeps cephx keys and age private keys out of text that is logged or shown.
package redact

import "regexp"

// A cephx key is base64 text. Its first two bytes are its type, 1 or 2, in little-endian order.
var key = regexp.MustCompile(`A[Qg][A-D][A-Za-z0-9+/]{35,}={0,2}|AGE-SECRET-KEY-[A-Z0-9-]+`)

// Keys replaces everything that looks like a cephx key or an age private key.
func Keys(text string) string { return key.ReplaceAllString(text, "[key]") }
