package v1

import (
	"slices"

	"github.com/rookery-io/rookery/api/common"
)

func ignored(path, hint string) FieldRule { return FieldRule{Path: path, Support: Ignored, Hint: hint} }

func unneeded(path, why string) FieldRule { return FieldRule{Path: path, Support: Unneeded, Hint: why} }

func poolRules() []FieldRule {
	return rulesFor(Honoured, "failureDomain", "crushRoot", "deviceClass", "enableCrushUpdates", "compressionMode",
		"parameters", "quotas", "application", "replicated", "erasureCoded")
}

// innerPoolRules covers the pools of a filesystem or an object store.
func innerPoolRules(at string) []FieldRule {
	const why = "it is about RBD images, and this pool has none"
	return under(at, append(poolRules(),
		ignored("enableRBDStats", why), ignored("mirroring", why), ignored("statusCheck", why)))
}

func mirroringRules() []FieldRule {
	return slices.Concat(rulesFor(Honoured, "mirroring", "statusCheck"), rulesFor(Ignored, "statusCheck.mirror.timeout"))
}

func podRules(at string) []FieldRule { return under(at, FilesystemMirrorRules()) }

func probeRules(probes ...string) (rules []FieldRule) {
	for _, probe := range probes {
		rules = append(rules, rulesFor(Honoured, probe)...)
		for _, handler := range []string{"exec", "httpGet", "tcpSocket", "grpc"} {
			rules = append(rules, ignored(probe+".probe."+handler, "only a probe's timing can be changed, as in Rook"))
		}
	}
	return rules
}

func rulesFor(support Support, paths ...string) []FieldRule {
	return common.RulesFor(support, paths...)
}

func under(prefix string, rules []FieldRule) []FieldRule { return common.Under(prefix, rules) }
