package v1

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// maxReplicas is Ceph's own limit.
const maxReplicas = 10

var parameterName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (p *CephBlockPool) Validate() field.ErrorList {
	at := field.NewPath("spec")
	return slices.Concat(p.Spec.validate(at), p.Spec.Mirroring.validate(at.Child("mirroring"), p.Spec.IsErasureCoded()),
		validateDuration(at.Child("statusCheck", "mirror", "interval"), p.Spec.StatusCheck.Mirror.Interval))
}

// Warnings lists the settings that are valid but probably mistakes.
func (p *CephBlockPool) Warnings() []string { return p.Spec.warnings("spec") }

func (p *PoolSpec) warnings(at string) []string {
	switch ec := p.ErasureCoded; {
	case p.Replicated.Size == 1:
		return []string{at + ".replicated.size is 1: if any one disk fails, the pool loses data"}
	case p.IsErasureCoded() && ec.CrushOSDsPerFailureDomain > ec.CodingChunks:
		return []string{at + ".erasureCoded.crushOSDsPerFailureDomain is more than codingChunks: if any one failure " +
			"domain is lost, the pool loses data"}
	case p.Replicated.HybridStorage != nil && p.DeviceClass != "":
		return []string{at + ".deviceClass has no effect, because replicated.hybridStorage names the device classes"}
	}
	return nil
}

// validateMetadataPool checks a pool that stores omap data, which an erasure-coded pool cannot store.
func (p *PoolSpec) validateMetadataPool(at *field.Path) field.ErrorList {
	if p.IsErasureCoded() && !p.IsReplicated() {
		return field.ErrorList{field.Forbidden(at.Child("erasureCoded"),
			"metadata needs a replicated pool; set replicated.size instead")}
	}
	return p.validate(at)
}

// validateBlockPoolUpdate refuses to change the chunk counts of a pool that exists, unless the resource has failed.
func validateBlockPoolUpdate(old, p *CephBlockPool) field.ErrorList {
	if old.Status.PoolID == 0 || !specAccepted(old) {
		return nil
	}
	return validateChunksUnchanged(field.NewPath("spec"), &old.Spec.PoolSpec, &p.Spec.PoolSpec)
}

// specAccepted reports whether the operator has reconciled the current spec without a failure.
func specAccepted(obj Resource) bool {
	ready := meta.FindStatusCondition(obj.Common().Conditions, "Ready")
	return ready != nil && ready.ObservedGeneration == obj.GetGeneration() && obj.Common().Phase != PhaseFailure
}

func validateChunksUnchanged(at *field.Path, old, p *PoolSpec) field.ErrorList {
	was, now := old.ErasureCoded, p.ErasureCoded
	if was.DataChunks == now.DataChunks && was.CodingChunks == now.CodingChunks {
		return nil
	}
	const why = "the pool exists with %d data and %d coding chunks, which cannot change; restore them, or use a new pool"
	return field.ErrorList{field.Forbidden(at.Child("erasureCoded"), fmt.Sprintf(why, was.DataChunks, was.CodingChunks))}
}

func (p *PoolSpec) validate(at *field.Path) field.ErrorList {
	errs := slices.Concat(
		p.validateLayout(at), p.validateHybrid(at), p.validatePerFailureDomain(at),
		validateCrushName(at.Child("failureDomain"), p.FailureDomain),
		validateCrushName(at.Child("crushRoot"), p.CrushRoot),
		validateCrushName(at.Child("deviceClass"), p.DeviceClass),
		p.Quotas.validate(at.Child("quotas")))
	for _, name := range sortedKeys(p.Parameters) {
		value := p.Parameters[name]
		switch {
		case !parameterName.MatchString(name):
			errs = append(errs, field.Invalid(at.Child("parameters"), name,
				"use a name that `ceph osd pool set` knows, such as pg_num"))
		case name == "size" && value != strconv.FormatInt(p.Replicated.Size, 10):
			errs = append(errs, field.Invalid(at.Child("parameters", name), value,
				"the value differs from replicated.size; set the number of replicas only there"))
		}
	}
	return errs
}

func (p *PoolSpec) validateLayout(at *field.Path) field.ErrorList {
	ec, size := at.Child("erasureCoded"), at.Child("replicated", "size")
	switch {
	case p.IsReplicated() && p.IsErasureCoded():
		return field.ErrorList{field.Forbidden(ec, "a pool is either replicated or erasureCoded: remove one of the two")}
	case p.IsErasureCoded() && p.ErasureCoded.DataChunks < 2:
		return field.ErrorList{field.Invalid(ec.Child("dataChunks"), p.ErasureCoded.DataChunks, "use 2 or more")}
	case p.IsErasureCoded() && p.ErasureCoded.CodingChunks < 1:
		return field.ErrorList{field.Invalid(ec.Child("codingChunks"), p.ErasureCoded.CodingChunks, "use 1 or more")}
	case !p.IsErasureCoded() && !p.IsReplicated():
		return field.ErrorList{field.Required(size, "set the number of replicas, such as 3, or use erasureCoded")}
	case p.Replicated.Size > maxReplicas:
		return field.ErrorList{field.Invalid(size, p.Replicated.Size, fmt.Sprintf("use %d or fewer", maxReplicas))}
	case p.Replicated.Size == 1 && p.Replicated.RequireSafeReplicaSize:
		return field.ErrorList{field.Invalid(size, 1,
			"with one replica, a failed disk loses data; raise the size, or set requireSafeReplicaSize to false")}
	}
	return nil
}

func (p *PoolSpec) validateHybrid(at *field.Path) field.ErrorList {
	hybrid := p.Replicated.HybridStorage
	at = at.Child("replicated", "hybridStorage")
	switch {
	case hybrid == nil:
		return nil
	case !p.IsReplicated() || p.Replicated.ReplicasPerFailureDomain > 1:
		return field.ErrorList{field.Forbidden(at, "it needs a replicated pool with one replica in each failure domain")}
	case hybrid.PrimaryDeviceClass == hybrid.SecondaryDeviceClass:
		return field.ErrorList{field.Invalid(at.Child("secondaryDeviceClass"), hybrid.SecondaryDeviceClass,
			"name two different classes, or use deviceClass instead of hybridStorage")}
	}
	return slices.Concat(validateCrushName(at.Child("primaryDeviceClass"), hybrid.PrimaryDeviceClass),
		validateCrushName(at.Child("secondaryDeviceClass"), hybrid.SecondaryDeviceClass))
}

func (p *PoolSpec) validatePerFailureDomain(at *field.Path) field.ErrorList {
	count, subDomain := p.PerFailureDomain()
	chunks, domains := p.ErasureCoded.DataChunks+p.ErasureCoded.CodingChunks, p.ErasureCoded.CrushNumFailureDomains
	switch {
	case p.IsErasureCoded() && count+domains > 0 && count*domains < chunks:
		return field.ErrorList{field.Invalid(at.Child("erasureCoded", "crushNumFailureDomains"), domains, fmt.Sprintf(
			"set both this field and crushOSDsPerFailureDomain, so that their product is at least the %d chunks", chunks))}
	case count < 2:
		return nil
	case p.Replicated.Size%count != 0:
		return field.ErrorList{field.Invalid(at.Child("replicated", "replicasPerFailureDomain"), count,
			fmt.Sprintf("use a number that divides the size, %d", p.Replicated.Size))}
	case p.FailureDomain == "osd" || cmp.Or(p.FailureDomain, "host") == subDomain:
		return field.ErrorList{field.Invalid(at.Child("failureDomain"), p.FailureDomain, fmt.Sprintf(
			"each failure domain must contain %d of type %s; use a larger failureDomain, or for replicas a smaller "+
				"replicated.subFailureDomain", count, subDomain))}
	}
	return validateCrushName(at.Child("replicated", "subFailureDomain"), subDomain)
}

func (q *QuotaSpec) validate(at *field.Path) field.ErrorList {
	const advice = "use a positive number, or 0 for no limit"
	bytes, err := q.Bytes()
	errs := validateNotNegative(at.Child("maxBytes"), ptr.Deref(bytes, 0), advice)
	if err != nil {
		errs = append(errs, field.Invalid(at.Child("maxSize"), *q.MaxSize, "write a size such as 10Gi, of at most 8Ei"))
	}
	return append(errs, validateNotNegative(at.Child("maxObjects"), ptr.Deref(q.MaxObjects, 0), advice)...)
}
