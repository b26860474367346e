package common

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Support says what the operator does with a field that is set.
type Support string

// The levels of support.
const (
	// Honoured fields are supported.
	Honoured Support = "honoured"
	// Unneeded fields have no effect, but nothing is lost without them, so they cause no warning.
	Unneeded Support = "unneeded"
	// Ignored fields are unsupported. They cause a warning, and the rest of the resource is reconciled.
	Ignored Support = "ignored"
	// HoldsDisks fields are unsupported and unsafe to ignore for a new OSD. Their disks are not formatted.
	HoldsDisks Support = "holds disks"
	// HoldsAll fields are unsupported and always unsafe to ignore. The resource is not reconciled.
	HoldsAll Support = "holds all"
)

// FieldRule gives the support level of a field and of all fields below it.
// +kubebuilder:object:generate=false
type FieldRule struct {
	// Path is relative to spec. A "*" matches any list item or map key.
	Path    string
	Support Support
	// Same lists the lower-case values that ask for what the operator does anyway. Nil means "false" and "0".
	Same []string
	// Hint says what to use instead, or why the field is not needed.
	Hint string
	// Why gives the reason why a field is ignored, for the compatibility page.
	Why string
}

// The usual reasons for ignoring a field.
const (
	RookIgnores = "Rook ignores it too"
	UnknownKey  = "neither Rook nor Rookery reads any other key"
)

// IgnoredBecause ignores several fields for the same reason.
func IgnoredBecause(why string, paths ...string) []FieldRule {
	return Because(why, RulesFor(Ignored, paths...)...)
}

// Because gives each rule the same reason. It changes the rules in place.
func Because(why string, rules ...FieldRule) []FieldRule {
	for i := range rules {
		rules[i].Why = why
	}
	return rules
}

// Unhonoured is an unsupported field that a resource sets.
// +kubebuilder:object:generate=false
type Unhonoured struct {
	Field   string
	Support Support
	// Hint says what to use instead.
	Hint string
}

func (u Unhonoured) String() string {
	switch u.Support {
	case HoldsAll:
		return u.Field + " is not supported and is unsafe to ignore, so this resource is not reconciled; remove the field"
	case HoldsDisks:
		return u.Field + " is not supported and is unsafe to ignore, so its disks are not formatted; " +
			cmp.Or(u.Hint, "remove the field")
	}
	if u.Hint != "" {
		return u.Field + " has no effect; " + u.Hint
	}
	return u.Field + " is not supported and has no effect"
}

// RuleFor returns the most specific rule for a path: the deepest, and among those the one with the longest name.
func RuleFor(rules []FieldRule, path []string) (rule FieldRule, found bool) {
	best := 0
	for _, r := range rules {
		depth := strings.Count(r.Path, ".") + 1
		score := 1000*depth + len(r.Path) - strings.Count(r.Path, "*")
		if depth <= len(path) && score > best && matches(r.Path, path) {
			rule, best = r, score
		}
	}
	return rule, best > 0
}

func matches(pattern string, path []string) bool {
	i := 0
	for part := range strings.SplitSeq(pattern, ".") {
		start, wild := strings.CutSuffix(part, "*")
		if part != path[i] && (!wild || !strings.HasPrefix(path[i], start)) {
			return false
		}
		i++
	}
	return true
}

// FindUnhonoured lists the unsupported fields that spec sets. The rules name fields by their JSON names.
func FindUnhonoured[T any](rules []FieldRule, spec T) []Unhonoured {
	raw, err := json.Marshal(spec)
	if err != nil {
		return []Unhonoured{{Field: "spec", Support: HoldsAll}}
	}
	var found []Unhonoured
	walk(raw, nil, nil, func(path, shown []string, value string) {
		rule, _ := RuleFor(rules, path)
		same := rule.Same
		if same == nil {
			same = []string{"false", "0"}
		}
		harmless := value == "" || slices.Contains(same, strings.ToLower(value))
		if rule.Support == Honoured || rule.Support == Unneeded || harmless {
			return
		}
		depth := len(shown)
		if rule.Path != "" {
			depth = strings.Count(rule.Path, ".") + 1
		}
		name := "spec" + strings.Join(shown[:depth], "")
		found = append(found, Unhonoured{Field: name, Support: cmp.Or(rule.Support, Ignored), Hint: rule.Hint})
	})
	slices.SortStableFunc(found, func(a, b Unhonoured) int { return cmp.Compare(a.Field, b.Field) })
	return slices.Compact(found)
}

// walk visits each scalar. path has "*" for a list item, as in the rules; shown has the index, as in a message.
func walk(raw json.RawMessage, path, shown []string, visit func(path, shown []string, value string)) {
	var (
		object map[string]json.RawMessage
		list   []json.RawMessage
		text   string
	)
	switch {
	case raw[0] == '{' && json.Unmarshal(raw, &object) == nil:
		for _, key := range slices.Sorted(maps.Keys(object)) {
			walk(object[key], append(path, key), append(shown, "."+key), visit)
		}
	case raw[0] == '[' && json.Unmarshal(raw, &list) == nil:
		for i, item := range list {
			walk(item, append(path, "*"), append(shown, fmt.Sprintf("[%d]", i)), visit)
		}
	case json.Unmarshal(raw, &text) == nil:
		visit(path, shown, strings.TrimSpace(text))
	default:
		visit(path, shown, string(raw))
	}
}

// RulesFor gives several fields the same support level.
func RulesFor(support Support, paths ...string) []FieldRule {
	rules := make([]FieldRule, len(paths))
	for i, path := range paths {
		rules[i] = FieldRule{Path: path, Support: support}
	}
	return rules
}

// Under prefixes the path of each rule with a parent field. It changes the rules in place.
func Under(prefix string, rules []FieldRule) []FieldRule {
	for i := range rules {
		rules[i].Path = prefix + "." + rules[i].Path
	}
	return rules
}

// Nearest returns the known name that is closest to a misspelt name.
func Nearest(name string, known []string) string {
	distance := func(other string) int {
		return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(other))
	}
	return slices.MinFunc(known, func(a, b string) int { return distance(a) - distance(b) })
}
