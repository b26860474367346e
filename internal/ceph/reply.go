package ceph

import (
	"encoding/json"
	"errors"
	"regexp"
)

// stringOrNonFinite matches whole strings too, so that nothing inside a string is taken for a number.
var stringOrNonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[:,\[]\s*-?(?i:inf(?:inity)?|nan)\b`)

// decodeReply reads Ceph's JSON. Some releases write a number that is not finite as a bare inf or nan, such as a pool's
// read balance score, and the mgr's Python modules as Infinity or NaN. JSON allows none of these, so they are read as null.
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
