// Kubectl-rookery is the kubectl plugin for Rookery.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/util/exec"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/rookery-io/rookery/internal/plugin"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	// A second signal ends the process immediately, for example while it waits for a confirmation.
	context.AfterFunc(ctx, stop)
	ctrl.SetLogger(logr.Discard())
	command := plugin.New(genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}, nil)
	// kubectl calls a program with this name to complete a plugin's arguments.
	if filepath.Base(os.Args[0]) == "kubectl_complete-rookery" {
		command.SetArgs(append([]string{cobra.ShellCompRequestCmd}, os.Args[1:]...))
	}
	err := command.ExecuteContext(ctx)
	if exit := (exec.CodeExitError{}); errors.As(err, &exit) {
		os.Exit(exit.Code)
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}
