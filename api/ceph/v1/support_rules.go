package v1

import (
	"github.com/rookery-io/rookery/api/common"
)

// The usual reasons for ignoring a field.
const (
	rookIgnores = common.RookIgnores
	rookDropped = "Rook 1.20 no longer has it"
	unknownKey  = common.UnknownKey
)

func because(why string, rules ...FieldRule) []FieldRule { return common.Because(why, rules...) }

func ignoredBecause(why string, paths ...string) []FieldRule {
	return common.IgnoredBecause(why, paths...)
}

// snapshotPathRule is for the schedules of RBD mirroring.
func snapshotPathRule() []FieldRule {
	return ignoredBecause("only a filesystem's schedule has a path", "mirroring.snapshotSchedules.*.path")
}

func ignored(path, hint string) FieldRule { return FieldRule{Path: path, Support: Ignored, Hint: hint} }

func unneeded(path, why string) FieldRule { return FieldRule{Path: path, Support: Unneeded, Hint: why} }

func poolRules() []FieldRule {
	return honoured("failureDomain", "crushRoot", "deviceClass", "enableCrushUpdates", "compressionMode",
		"parameters", "quotas", "application", "replicated", "erasureCoded")
}

// innerPoolRules covers the pools of a filesystem or an object store.
func innerPoolRules(at string) []FieldRule {
	const why = "it is about RBD images, and this pool has none"
	return under(at, append(poolRules(), because("it has no meaning here",
		ignored("enableRBDStats", why), ignored("mirroring", why), ignored("statusCheck", why))...))
}

func mirroringRules() []FieldRule {
	return append(honoured("mirroring", "statusCheck"),
		ignoredBecause(rookIgnores, "statusCheck.mirror.timeout")...)
}

func podRules(at string) []FieldRule { return under(at, FilesystemMirrorRules()) }

func probeRules(probes ...string) (rules []FieldRule) {
	for _, probe := range probes {
		rules = append(rules, honoured(probe)...)
		for _, handler := range []string{"exec", "httpGet", "tcpSocket", "grpc"} {
			rules = append(rules, because(rookIgnores,
				ignored(probe+".probe."+handler, "only a probe's timing can be changed"))...)
		}
	}
	return rules
}

func honoured(paths ...string) []FieldRule { return common.RulesFor(Honoured, paths...) }

func under(prefix string, rules []FieldRule) []FieldRule { return common.Under(prefix, rules) }
