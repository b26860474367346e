package plan

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube/status"
)

func TestAFailedStepEndsOnlyItsOwnSequence(t *testing.T) {
	var p Plan[string]
	p.Do("record a", audit.Action{})
	p.Then("purge a", audit.Action{})
	p.Do("record b", audit.Action{})
	p.Then("purge b", audit.Action{})
	var r status.Report
	var done []string
	ok := p.Run(t.Context(), &r, func(_ context.Context, op string) error {
		if op == "record a" {
			return errors.New("no quorum")
		}
		done = append(done, op)
		return nil
	})
	if ok || r.Err() == nil || !slices.Equal(done, []string{"record b", "purge b"}) {
		t.Errorf("ok is %t, the error is %v, and the steps done are %q", ok, r.Err(), done)
	}
}

func TestDecideAsksOnlyWhatThePlannerNeedsAndTakesAnErrorForNo(t *testing.T) {
	var r status.Report
	var asked []int
	ask := func(size int) (string, error) {
		asked = append(asked, size)
		if size == 8 {
			return "", errors.New("timeout")
		}
		return map[int]string{4: "too many"}[size], nil
	}
	largest := Decide(&r, ask, func(objection Objection[int]) int {
		size := 8
		for size > 0 && objection(size) != "" {
			size /= 2
		}
		return size
	})
	if largest != 2 || !slices.Equal(asked, []int{8, 4, 2}) || r.Err() == nil {
		t.Errorf("chose %d after asking about %v, with the error %v", largest, asked, r.Err())
	}
}
