package kube

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"gomodules.xyz/jsonpatch/v2"

	"github.com/rookery-io/rookery/internal/redact"
)

// Diff lists what differs between two specs, as lines of the form "path: old -> new".
func Diff[T any](old, now T) (lines []string) {
	from, errOld := json.Marshal(old)
	to, errNow := json.Marshal(now)
	forward, errForward := jsonpatch.CreatePatch(from, to)
	backward, errBackward := jsonpatch.CreatePatch(to, from)
	if err := errors.Join(errOld, errNow, errForward, errBackward); err != nil {
		return []string{"cannot compare: " + err.Error()}
	}
	value := func(ops []jsonpatch.Operation, path string) string {
		i := slices.IndexFunc(ops, func(op jsonpatch.Operation) bool { return op.Path == path })
		if i >= 0 && ops[i].Operation != "remove" {
			if text, err := json.Marshal(ops[i].Value); err == nil {
				return string(text)
			}
		}
		return "(unset)"
	}
	for _, op := range forward {
		line := fmt.Sprintf("%s: %s -> %s", op.Path, value(backward, op.Path), value(forward, op.Path))
		lines = append(lines, redact.Keys(line))
	}
	slices.Sort(lines)
	return lines
}
