package operator

import (
	"testing"

	. "github.com/onsi/gomega"
	"go.uber.org/zap/zapcore"

	"github.com/rookery-io/rookery/internal/daemon/ceph/scope"
)

func TestSettings(t *testing.T) {
	type values = map[string]string
	const only, level, loop = "ROOK_CURRENT_NAMESPACE_ONLY", "ROOK_LOG_LEVEL", "ROOK_CEPH_ALLOW_LOOP_DEVICES"
	for name, c := range map[string]struct {
		last           *Settings
		configMap, env values
		want           Settings
		problem        string
	}{
		"defaults":    {want: Settings{CurrentNamespaceOnly: true}},
		"environment": {env: values{only: "false", loop: "True"}, want: Settings{AllowLoopDevices: true}},
		"the ConfigMap wins": {configMap: values{
			only: "false", level: " debug\n",
		}, env: values{only: "true", level: "ERROR"}, want: Settings{LogLevel: zapcore.DebugLevel}},
		"removed": {last: &Settings{AllowLoopDevices: true}, want: Settings{CurrentNamespaceOnly: true}},
		"bad, with a last good": {last: &Settings{LogLevel: zapcore.ErrorLevel}, configMap: values{level: "LOUD"},
			env: values{only: "0"}, want: Settings{LogLevel: zapcore.ErrorLevel}, problem: "LOUD"},
		"bad, at start": {configMap: values{only: "maybe"}, env: values{only: "false"}, problem: "true or false"},
		"unknown": {
			configMap: values{only: "false", "ROOK_DISCOVER_DEVICES_INTERVAL": "60m"}, problem: "DEVICES_INTERVAL",
		},
		"discovery": {
			configMap: values{
				only: "false", "ROOK_ENABLE_DISCOVERY_DAEMON": "True", "DISCOVER_TOLERATIONS": "- operator: Exists",
				"DISCOVER_AGENT_POD_LABELS": "a=b", "DISCOVER_DAEMON_RESOURCES": "lots",
			},
			want: Settings{Discovery: scope.Discovery{Enabled: true, PodLabels: "a=b"}}, problem: "DISCOVER_DAEMON_RESOURCES",
		},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			got, problems := resolveSettings(c.last, c.configMap, func(name string) string { return c.env[name] })
			g.Expect(got).To(Equal(c.want))
			if c.problem == "" {
				g.Expect(problems).To(BeEmpty())
			} else {
				g.Expect(problems).To(ConsistOf(ContainSubstring(c.problem)))
			}
		})
	}
}
