package operator

import (
	"strings"
	"testing"

	"go.uber.org/zap"
)

func TestTheLogKeepsEveryActionOfABurst(t *testing.T) {
	var out strings.Builder
	log := NewLogger(&out, zap.NewAtomicLevel())
	for range 1000 {
		log.Info("action")
	}
	if lines := strings.Count(out.String(), `"msg":"action"`); lines != 1000 {
		t.Errorf("the log has %d of 1000 actions", lines)
	}
}
