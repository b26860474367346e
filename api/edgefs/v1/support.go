package v1

import "github.com/rookery-io/rookery/api/common"

// serviceRules marks the fields of PodSpec, and a kind's own fields, as supported.
func serviceRules(own ...string) []common.FieldRule {
	shared := []string{"placement", "annotations", "resources", "resourceProfile", "chunkCacheSize"}
	return common.RulesFor(common.Honoured, append(own, shared...)...)
}

// webRules marks the fields of WebSpec, and a kind's own fields, as supported.
func webRules(own ...string) []common.FieldRule {
	return serviceRules(append(own, "instances", "port", "securePort", "serviceType", "externalPort",
		"secureExternalPort", "sslCertificateRef")...)
}

func singlePodRule() common.FieldRule {
	const hint = "this kind always runs one pod"
	return common.FieldRule{Path: "instances", Support: common.Ignored, Same: []string{"1"}, Hint: hint}
}

// findings are the fields that have no effect.
type findings []common.Unhonoured

func unsupported[T any](rules []common.FieldRule, spec T) findings {
	return common.FindUnhonoured(rules, spec)
}

// with adds a field that is idle only beside certain others.
func (f findings) with(idle bool, field, hint string) findings {
	if idle {
		return append(f, common.Unhonoured{Field: "spec." + field, Support: common.Ignored, Hint: hint})
	}
	return f
}
