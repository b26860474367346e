package report

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// The functions in this file edit decoded JSON, so that one rule covers a field in every kind that has the field.

// editStrings replaces each string in a JSON value. name is the name of the nearest field above the string.
func editStrings(value any, name string, edit func(name, value string) string) any {
	switch v := value.(type) {
	case string:
		return edit(name, v)
	case []any:
		for i := range v {
			v[i] = editStrings(v[i], name, edit)
		}
	case map[string]any:
		for field := range v {
			v[field] = editStrings(v[field], field, edit)
		}
	}
	return value
}

// eachObject visits each JSON object in a JSON value.
func eachObject(value any, visit func(map[string]any)) {
	switch v := value.(type) {
	case []any:
		for _, item := range v {
			eachObject(item, visit)
		}
	case map[string]any:
		visit(v)
		for _, field := range v {
			eachObject(field, visit)
		}
	}
}

// endpoint captures the scheme and the host of a URL. Any other part may have a credential, even unescaped.
var endpoint = regexp.MustCompile(`^(\w+://)?(?:.*@)?([^/?#]*).*`)

func flagName(name string) string {
	return "--" + strings.NewReplacer(" ", "-", "_", "-").Replace(name)
}

// strip removes the fields of an object that may have credentials, and collects the credentials that it recognises.
func (s *secrets) strip(obj *unstructured.Unstructured) {
	obj.SetManagedFields(nil)
	hide := func(name, value string) string { s.addSetting(name, value); return redacted }
	eachObject(obj.Object, func(fields map[string]any) {
		for name, value := range fields {
			switch name {
			case "rgwCommandFlags":
				editStrings(value, name, func(flag, value string) string {
					s.flags[flagName(flag)] = true
					return hide(flag, value)
				})
			case "cephConfig", "rgwConfig", "nvmeofConfig", "connectionDetails", "opaqueData":
				fields[name] = editStrings(value, name, hide)
			case "uri":
				fields[name] = editStrings(value, name, func(_, uri string) string {
					return endpoint.ReplaceAllString(uri, "$1$2")
				})
			case "annotations":
				editStrings(value, name, func(key, text string) string {
					// kubectl and other tools keep a copy of the applied manifest in an annotation.
					if strings.Contains(text, `"spec":`) || credentialName.MatchString(key) {
						return redacted
					}
					return text
				})
			case "env":
				eachObject(value, func(variable map[string]any) {
					key, _ := variable["name"].(string)
					if text, isLiteral := variable["value"].(string); isLiteral && credentialName.MatchString(key) {
						variable["value"] = redacted
						s.add(text, false)
					}
				})
			}
		}
	})
}

// scrubObject scrubs each string before it is encoded, because YAML may escape a value or fold it over several lines.
// Call it after strip has seen all objects.
func (s *secrets) scrubObject(obj *unstructured.Unstructured, scrub func(string) string) {
	editStrings(obj.Object, "", func(name, text string) string {
		flag, _, hasValue := strings.Cut(text, "=")
		if (name == "args" || name == "command") && hasValue && (s.flags[flag] || credentialName.MatchString(flag)) {
			text = flag + "=" + redacted
		}
		return scrub(text)
	})
}
