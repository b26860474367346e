package report

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
)

const (
	logLines, logBytes = 5000, 4 << 20
	parallelLogs       = 8
)

func addLogs(ctx context.Context, from Sources, a *archive) {
	var running errgroup.Group
	running.SetLimit(parallelLogs)
	for _, namespace := range from.Namespaces {
		var pods corev1.PodList
		if err := list(ctx, from.API, namespace, &pods); err != nil {
			a.miss("the logs of namespace "+namespace, err)
		}
		for i := range pods.Items {
			pod := &pods.Items[i]
			for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
				hasPrevious := c.LastTerminationState.Terminated != nil
				if c.State.Waiting == nil || hasPrevious {
					running.Go(func() error { addLog(ctx, from, pod, c.Name, false, a); return nil })
				}
				if hasPrevious {
					running.Go(func() error { addLog(ctx, from, pod, c.Name, true, a); return nil })
				}
			}
		}
	}
	_ = running.Wait() // no function returns an error
}

func addLog(ctx context.Context, from Sources, pod *corev1.Pod, container string, previous bool, a *archive) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	file := path.Join("namespaces", pod.Namespace, "logs", pod.Name, container)
	if previous {
		file += ".previous"
	}
	file += ".log"
	log, err := from.Log(ctx, pod, &corev1.PodLogOptions{
		Container: container, Previous: previous, TailLines: new(int64(logLines)), LimitBytes: new(int64(logBytes)),
	})
	if err != nil {
		a.miss(file, err)
		return
	}
	if len(log) >= logBytes {
		// The limit may have cut a secret in two, and a part of a secret is not recognised.
		log = log[:bytes.LastIndexByte(log, '\n')+1]
		a.miss("the end of "+file, fmt.Errorf("the log's last %d lines exceed %d MiB", logLines, logBytes>>20))
	}
	a.add(file, string(log))
}
