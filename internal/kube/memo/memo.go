// Package memo keeps the results of computations from one reconcile to the next.
package memo

import "maps"

// Table has one result for each key. It is not safe for concurrent use. The zero value is ready for use.
type Table[K, I comparable, V any] struct{ entries map[K]*entry[I, V] }

type entry[I comparable, V any] struct {
	input  I
	result V
	used   bool
}

// Get returns the key's result. It calls compute only if the input differs from the last input, so the input must
// include everything that compute reads. Callers share the result, and must not change it.
func (t *Table[K, I, V]) Get(key K, input I, compute func() V) V {
	e := t.entries[key]
	if e == nil || e.input != input {
		if t.entries == nil {
			t.entries = map[K]*entry[I, V]{}
		}
		e = &entry[I, V]{input: input, result: compute()}
		t.entries[key] = e
	}
	e.used = true
	return e.result
}

// Sweep drops the results that have not been asked for since the last Sweep.
func (t *Table[K, I, V]) Sweep() {
	maps.DeleteFunc(t.entries, func(_ K, e *entry[I, V]) bool {
		unused := !e.used
		e.used = false
		return unused
	})
}

// Value is a Table with a single result.
type Value[I comparable, V any] struct{ table Table[struct{}, I, V] }

// Get is like Table.Get.
func (v *Value[I, V]) Get(input I, compute func() V) V {
	return v.table.Get(struct{}{}, input, compute)
}
