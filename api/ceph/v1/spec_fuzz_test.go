package v1

import (
	"reflect"
	"regexp"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/rookery-io/rookery/api/common"
)

func TestAStoredUserWithABadQuantityIsReadAndReported(t *testing.T) {
	for _, size := range []string{"1e-999999999", "1e1.5", "1e99"} {
		g, user := NewWithT(t), &CephObjectStoreUser{}
		manifest := "spec: {store: s3, quotas: {maxObjects: 5, maxSize: '" + size + "'}}"
		g.Expect(yaml.Unmarshal([]byte(manifest), user)).To(Succeed())
		g.Expect(user.Spec.Quotas.MaxObjects).To(HaveValue(BeEquivalentTo(5)))
		g.Expect(user.Validate().ToAggregate()).
			To(MatchError(And(ContainSubstring("spec.quotas.maxSize"), ContainSubstring(size))))
	}
}

// fill gives every string, number and quantity of a spec a value, so that each check sees the same text.
func fill(v reflect.Value, text string, number int64, depth int) {
	if q, ok := v.Addr().Interface().(*resource.Quantity); ok {
		// Only what the CRD's pattern admits can be stored.
		if quantityForm.MatchString(text) {
			*q = resource.MustParse(text)
		}
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(text)
	case reflect.Int, reflect.Int32, reflect.Int64:
		if v.Type() != reflect.TypeFor[intstr.Type]() {
			v.SetInt(number)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), text, number, depth)
	case reflect.Slice:
		if v.Type().Elem().Kind() != reflect.Uint8 {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			fill(v.Index(0), text, number, depth)
		}
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key, text, number, depth)
		fill(value, text, number, depth)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() && depth > 0 {
				fill(v.Field(i), text, number, depth-1)
			}
		}
	default:
	}
}

var quantityForm = regexp.MustCompile(common.QuantityPattern)

// FuzzEveryField writes one text to every name, duration and quantity of every kind.
func FuzzEveryField(f *testing.F) {
	for _, text := range []string{"", "a", "10Gi", "1e99", "1e-99", "9999999h", "-1s", "../x", "a.b-c_d", "(", "\x00",
		"1e-999999999"} {
		f.Add(text, int64(3))
	}
	f.Fuzz(func(t *testing.T, text string, number int64) {
		began := time.Now()
		for _, kind := range Kinds() {
			obj := kind.Object
			obj.SetName(text)
			fill(reflect.ValueOf(obj).Elem().FieldByName("Spec"), text, number, 6)
			obj.Warnings()
			obj.Unhonoured()
			for _, err := range obj.Validate() {
				NewWithT(t).Expect(err.Field).To(MatchRegexp(`^(spec|metadata)\b`), "%T: %v", obj, err)
			}
		}
		NewWithT(t).Expect(time.Since(began)).To(BeNumerically("<", 5*time.Second))
	})
}
