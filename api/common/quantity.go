package common

import (
	"errors"
	"math"
	"regexp"

	"k8s.io/apimachinery/pkg/api/resource"
)

// QuantityPattern is the format of a quantity in every CRD. Kubernetes' own pattern accepts 1e1.5, which Kubernetes
// cannot decode, and 1e-999999999, which takes gigabytes of memory to decode.
const QuantityPattern = `^[+-]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$`

var quantityForm = regexp.MustCompile(QuantityPattern)

// ErrQuantity is the error of ParseQuantity.
var ErrQuantity = errors.New("write a number or a size of at most 8Ei, such as 1000 or 2Gi")

// ParseQuantity parses a count or a size in bounded time. The result fits in an int64.
func ParseQuantity(text string) (resource.Quantity, error) {
	if !quantityForm.MatchString(text) {
		return resource.Quantity{}, ErrQuantity
	}
	q, err := resource.ParseQuantity(text)
	if err != nil || !FitsInt64(&q) {
		return resource.Quantity{}, ErrQuantity
	}
	return q, nil
}

// FitsInt64 reports whether q.Value() does not overflow. A nil quantity fits.
func FitsInt64(q *resource.Quantity) bool {
	if q == nil {
		return true
	}
	// CmpInt64 changes its receiver's internal form, so compare a copy.
	own := q.DeepCopy()
	return own.CmpInt64(math.MaxInt64) <= 0 && own.CmpInt64(-math.MaxInt64) >= 0
}
