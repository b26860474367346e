package v1

import (
	"slices"

	"github.com/rookery-io/rookery/api/common"
)

func ignored(path, hint string) FieldRule { return FieldRule{Path: path, Support: Ignored, Hint: hint} }

func unneeded(path, why string) FieldRule { return FieldRule{Path: path, Support: Unneeded, Hint: why} }

func poolRules() []FieldRule {
	return slices.Concat(
		rulesFor(Honoured, "failureDomain", "crushRoot", "deviceClass", "enableCrushUpdates", "compressionMode",
			"parameters", "quotas", "application",
			"replicated.size", "replicated.requireSafeReplicaSize", "replicated.targetSizeRatio",
			"erasureCoded.dataChunks", "erasureCoded.codingChunks", "erasureCoded.algorithm", "erasureCoded.stripeUnit"),
		rulesFor(Ignored, "enableRBDStats", "replicated.subFailureDomain"),
		rulesFor(HoldsAll, "replicated.hybridStorage", "erasureCoded.crushNumFailureDomains",
			"erasureCoded.crushOSDsPerFailureDomain"),
		[]FieldRule{{Path: "replicated.replicasPerFailureDomain", Support: HoldsAll, Same: []string{"1"}}},
	)
}

// innerPoolRules covers the pools of a filesystem or an object store, which contain no RBD images to mirror.
func innerPoolRules(at string) []FieldRule {
	const why = "it is about RBD mirroring, and this pool has no RBD images"
	return under(at, append(poolRules(), ignored("mirroring", why), ignored("statusCheck", why)))
}

func mirroringRules() []FieldRule {
	return slices.Concat(rulesFor(Honoured, "mirroring", "statusCheck"), rulesFor(Ignored, "statusCheck.mirror.timeout"))
}

func podRules(at string) []FieldRule { return under(at, FilesystemMirrorRules()) }

func probeRules(probes ...string) (rules []FieldRule) {
	for _, probe := range probes {
		rules = slices.Concat(rules, rulesFor(Honoured, probe),
			under(probe+".probe", rulesFor(Ignored, "exec", "httpGet", "tcpSocket", "grpc")))
	}
	return rules
}

func rulesFor(support Support, paths ...string) []FieldRule {
	return common.RulesFor(support, paths...)
}

func under(prefix string, rules []FieldRule) []FieldRule { return common.Under(prefix, rules) }
