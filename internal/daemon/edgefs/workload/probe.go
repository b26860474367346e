package workload

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const (
	scriptsDir = "/opt/nedge/sbin/"
	// EntryPoint is the entry point of the main image.
	EntryPoint = scriptsDir + "edgefs-start.sh"
)

// Probe builds a probe that runs one of the image's scripts.
func Probe(script string) *corev1.Probe {
	command := []string{scriptsDir + script}
	return &corev1.Probe{
		ProbeHandler:        corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: command}},
		InitialDelaySeconds: 20, PeriodSeconds: 20, TimeoutSeconds: 10, SuccessThreshold: 1, FailureThreshold: 6,
	}
}

// Toolbox runs a bash script in /opt/nedge, with EdgeFS's programs on the PATH. The kubelet expands $(NAME) in a
// probe, but only if the container has that variable.
func Toolbox(script string) *corev1.ExecAction {
	return &corev1.ExecAction{Command: []string{EntryPoint, "toolbox", script}}
}

// ToolboxProbe builds a probe that runs a script with Toolbox.
func ToolboxProbe(script string, periodSeconds, timeoutSeconds int32) *corev1.Probe {
	return &corev1.Probe{
		ProbeHandler:  corev1.ProbeHandler{Exec: Toolbox(script)},
		PeriodSeconds: periodSeconds, TimeoutSeconds: timeoutSeconds, SuccessThreshold: 1, FailureThreshold: 3,
	}
}

// AwaitPort makes the container ready only while a TCP port is open. EdgeFS's clients can hang as they start, so the
// container restarts if the port has not opened within the given seconds.
func (c *Container) AwaitPort(port, seconds int32) {
	probe := func(periodSeconds, failures int32) *corev1.Probe {
		return &corev1.Probe{
			ProbeHandler:  corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(port)}},
			PeriodSeconds: periodSeconds, TimeoutSeconds: 5, SuccessThreshold: 1, FailureThreshold: failures,
		}
	}
	c.StartupProbe, c.ReadinessProbe = probe(2, seconds/2), probe(10, 3)
}
