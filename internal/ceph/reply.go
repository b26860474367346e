package ceph

import (
	"encoding/json"
	"errors"
	"regexp"
)

// stringOrNonFinite also matches whole strings, so that text inside a string is not mistaken for a number.
var stringOrNonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[:,\[]\s*-?(?i:inf(?:inity)?|nan)\b`)

// decodeReply decodes Ceph's JSON, and reads numbers that are not finite as null. Some releases write a bare inf or
// nan, as in a pool's read balance score, and the mgr's Python modules write Infinity or NaN. JSON forbids these.
func decodeReply(reply []byte, into any) error {
	err := json.Unmarshal(reply, into)
	if syntax := (*json.SyntaxError)(nil); !errors.As(err, &syntax) {
		return err
	}
	return json.Unmarshal(stringOrNonFinite.ReplaceAllFunc(reply, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		return append([]byte{match[0]}, "null"...)
	}), into)
}
