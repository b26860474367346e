package common

import (
	"errors"
	"math"
	"regexp"

	"k8s.io/apimachinery/pkg/api/resource"
)

// QuantityPattern is the form of a quantity in every CRD. Kubernetes' own pattern admits 1e1.5, which it then cannot decode,
// and 1e-999999999, which takes gigabytes of memory to decode.
const QuantityPattern = `^[+-]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$`

var quantityForm = regexp.MustCompile(QuantityPattern)

// ErrQuantity is the error of ParseQuantity.
var ErrQuantity = errors.New("write a number or a size of at most 8Ei, such as 1000 or 2Gi")

// ParseQuantity reads a count or a size in bounded time. The result fits an int64.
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

// FitsInt64 reports whether a quantity, which may be nil, has a Value that does not overflow.
func FitsInt64(q *resource.Quantity) bool {
	if q == nil {
		return true
	}
	// Comparing changes how the receiver is stored.
	own := q.DeepCopy()
	return own.CmpInt64(math.MaxInt64) <= 0 && own.CmpInt64(-math.MaxInt64) >= 0
}
