package objectbucket

import (
	"reflect"
	"testing"

	. "github.com/onsi/gomega"

	bucketv1 "github.com/rookery-io/rookery/api/objectbucket/v1alpha1"
)

func TestEveryKindHasItsReconciler(t *testing.T) {
	g, table := NewWithT(t), reconcilers(&Env{})
	g.Expect(table).To(HaveLen(len(bucketv1.Kinds())))
	for _, kind := range bucketv1.Kinds() {
		g.Expect(table).To(HaveKey(kind.Name()))
		converge := reflect.ValueOf(table[kind.Name()]).MethodByName("Converge")
		g.Expect(converge.Type().In(1)).To(Equal(reflect.TypeOf(kind.Object)))
	}
}
