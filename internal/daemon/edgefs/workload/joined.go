package workload

import (
	_ "embed"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/kube"
)

//go:embed joined.sh
var joinedScript string

// JoinedProbe passes once the container's daemon is online and has joined the other targets. It needs MountConfig.
func JoinedProbe() *corev1.Probe { return ToolboxProbe(joinedScript, 5, 10) }

// AwaitTarget delays a service until the target on its node has joined. A service crashes when that target stops, and
// hangs if it starts before the target is back. The container must run the main image, with one argument.
func (c *Container) AwaitTarget() {
	c.MountConfig()
	script := "until (\n" + joinedScript + "); do sleep 2; done\nexec edgefs-start.sh " + c.Args[0]
	c.Args = []string{"toolbox", kube.Literal(script)}
}
