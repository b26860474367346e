package operator

import (
	"io"

	"github.com/go-logr/logr"
	"github.com/go-logr/zapr"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	ctrlzap "sigs.k8s.io/controller-runtime/pkg/log/zap"
)

// NewLogger writes JSON lines. Unlike controller-runtime's logger, it does not drop lines in a burst.
func NewLogger(out io.Writer, level zap.AtomicLevel) logr.Logger {
	format := zap.NewProductionEncoderConfig()
	format.EncodeTime = zapcore.RFC3339TimeEncoder
	encoder := &ctrlzap.KubeAwareEncoder{Encoder: zapcore.NewJSONEncoder(format)}
	return zapr.NewLogger(zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(out)), level)))
}
