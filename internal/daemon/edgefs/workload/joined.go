package workload

import (
	_ "embed"

	corev1 "k8s.io/api/core/v1"
)

//go:embed joined.sh
var joinedScript string

// JoinedProbe passes once the container's daemon is online and has joined the other targets. It needs MountConfig.
func JoinedProbe() *corev1.Probe { return ToolboxProbe(joinedScript, 5, 10) }

// AwaitTarget delays a service until the target on its node has joined. A service crashes when that target stops, and
// hangs if it starts before the target is back.
func (c *Container) AwaitTarget() {
	c.MountConfig()
	c.RunFirst("until (\n" + joinedScript + "); do sleep 2; done")
}
