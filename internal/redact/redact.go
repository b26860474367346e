// Package redact keeps cephx keys out of text that is logged or shown.
package redact

import "regexp"

// A key is base64 text. Its first two bytes are its type, 1 or 2, in little-endian order.
var key = regexp.MustCompile(`A[Qg][A-D][A-Za-z0-9+/]{35,}={0,2}`)

// Keys replaces everything that looks like a cephx key.
func Keys(text string) string { return key.ReplaceAllString(text, "[key]") }
