package v1

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Ceph's own limit.
const maxReplicas = 10

var parameterName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

// Validate finds what cannot work or would harm data. The webhook and the reconciler both run it.
func (p *CephBlockPool) Validate() field.ErrorList { return p.Spec.validate(field.NewPath("spec")) }

// Warnings finds what works, but probably not as the user means it.
func (p *CephBlockPool) Warnings() []string {
	if p.Spec.Replicated.Size == 1 {
		return []string{"spec.replicated.size is 1: the pool's data is lost with any one of its disks"}
	}
	return nil
}

// fixedLayout refuses other chunk counts for a pool that exists. A resource that has failed may be put right, though.
func fixedLayout(old, p *CephBlockPool) field.ErrorList {
	was, now := old.Spec.ErasureCoded, p.Spec.ErasureCoded
	ready := meta.FindStatusCondition(old.Status.Conditions, "Ready")
	fits := ready != nil && ready.ObservedGeneration == old.Generation && old.Status.Phase != PhaseFailure
	if old.Status.PoolID == 0 || !fits || (was.DataChunks == now.DataChunks && was.CodingChunks == now.CodingChunks) {
		return nil
	}
	return field.ErrorList{field.Forbidden(field.NewPath("spec", "erasureCoded"),
		fmt.Sprintf("the pool exists with %d data and %d coding chunks, which cannot change; put them back, or make a new pool", was.DataChunks, was.CodingChunks))}
}

func (p *PoolSpec) validate(at *field.Path) field.ErrorList {
	errs := slices.Concat(
		p.validateLayout(at),
		validateCrushName(at.Child("failureDomain"), p.FailureDomain),
		validateCrushName(at.Child("crushRoot"), p.CrushRoot),
		validateCrushName(at.Child("deviceClass"), p.DeviceClass),
		p.Quotas.validate(at.Child("quotas")))
	for _, name := range sortedKeys(p.Parameters) {
		value := p.Parameters[name]
		switch {
		case !parameterName.MatchString(name):
			errs = append(errs, field.Invalid(at.Child("parameters"), name, "use a name that `ceph osd pool set` knows, such as pg_num"))
		case name == "size" && value != strconv.FormatInt(p.Replicated.Size, 10):
			errs = append(errs, field.Invalid(at.Child("parameters", name), value, "it contradicts replicated.size; set the number of copies there"))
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
		return field.ErrorList{field.Required(size, "set the number of copies, such as 3, or use erasureCoded")}
	case p.Replicated.Size > maxReplicas:
		return field.ErrorList{field.Invalid(size, p.Replicated.Size, fmt.Sprintf("use %d or fewer", maxReplicas))}
	case p.Replicated.Size == 1 && p.Replicated.RequireSafeReplicaSize:
		return field.ErrorList{field.Invalid(size, 1, "one copy is lost with its disk; raise it, or set requireSafeReplicaSize to false")}
	}
	return nil
}

func (q *QuotaSpec) validate(at *field.Path) (errs field.ErrorList) {
	if bytes, err := q.Bytes(); err != nil {
		errs = append(errs, field.Invalid(at.Child("maxSize"), *q.MaxSize, "write a size such as 10Gi"))
	} else if bytes != nil && *bytes < 0 {
		errs = append(errs, field.Invalid(at.Child("maxBytes"), *bytes, "use a positive number, or 0 for no limit"))
	}
	if q.MaxObjects != nil && *q.MaxObjects < 0 {
		errs = append(errs, field.Invalid(at.Child("maxObjects"), *q.MaxObjects, "use a positive number, or 0 for no limit"))
	}
	return errs
}
