// Standin replaces the four EdgeFS images, which are no longer available. It stores no real data. It checks what the
// real entry point and daemons need, and exits with a message if something is missing.
//
// It shares no code with the operator, so that a mistake in shared code cannot hide itself.
package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	home = "/opt/nedge"
	etc  = home + "/etc"
	run  = home + "/var/run"
	// These sockets represent everything that a node's containers share through their state directory.
	corosyncSocket = run + "/corosync/cmap"
	daemonSocket   = run + "/sock/ccowd.sock"
)

// The bit numbers of Linux capabilities.
const (
	capNetAdmin = 12
	capIPCLock  = 14
	capSysAdmin = 21
	capSysNice  = 23
)

func main() {
	log.SetFlags(0)
	switch path.Base(os.Args[0]) {
	case "liveness.sh":
		check(answers("unix", daemonSocket), "the daemon does not answer")
		return
	case "grpc-proxy-liveness.sh":
		check(answers("tcp", "127.0.0.1:6789"), "the proxy does not answer")
		return
	}
	if len(os.Args) == 3 && os.Args[1] == "toolbox" && toolbox(os.Args[2]) {
		return
	}
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM)
	go func() { <-stop; os.Exit(0) }()

	check(os.Getuid() == 0, "the container must run as root")
	role := os.Getenv("STANDIN_IMAGE") + " " + strings.Join(os.Args[1:], "|")
	start, known := roles()[role]
	check(known, "no role has the image and arguments %q", role)
	env("HOST_HOSTNAME")
	start()
	log.Println("started:", role)
	select {}
}

// toolbox stands in for the scripts that end by themselves, and reports whether the script is such a script.
func toolbox(script string) (ended bool) {
	if strings.Contains(script, "nesetup.json") {
		mounted(etc + "/config")
	}
	switch _, role, starts := strings.Cut(script, "exec edgefs-start.sh "); {
	case starts:
		os.Args = []string{os.Args[0], role}
		return false
	case strings.Contains(script, "readiness.sh"):
		check(answers("unix", daemonSocket), "the daemon does not answer")
	case strings.Contains(script, "efscli system status"):
		check(answers("unix", daemonSocket), "the node's target is not online")
	case strings.Contains(script, "/proc/net/unix"):
	default:
		return false
	}
	return true
}

func roles() map[string]func() {
	return map[string]func(){
		"main prepare": prepare, "main corosync": corosync, "main daemon": daemon, "main auditd": auditd,
		"main wait": func() {}, "main toolbox|exec sleep infinity": func() { mounted(run) },
		"main toolbox|nezap --do-as-i-say && cd " + run + " && rm -f flexhash*.json serverid.cache": zap,
		"main mgmt": proxy, "restapi mgmt": restAPI, "ui ": ui,
		"main nfs": nfs, "main smb": smb, "main iscsi": iscsi, "isgw isgw": isgw, "main s3x": func() { web("EFSS3X") },
		"main s3": s3, "restapi s3": s3, "restapi s3s": s3, "restapi swift": func() { web("EFSSWIFT") },
	}
}

func check(ok bool, format string, args ...any) {
	if !ok {
		log.Fatalf("contract broken: "+format, args...)
	}
}

func must(err error) { check(err == nil, "%v", err) }

func env(name string) string {
	value := os.Getenv(name)
	check(value != "", "%s is not set", name)
	return value
}

func capable(bits ...uint) {
	status, err := os.ReadFile("/proc/self/status")
	must(err)
	mask, err := strconv.ParseUint(string(regexp.MustCompile(`CapEff:\s*(\w+)`).FindSubmatch(status)[1]), 16, 64)
	must(err)
	for _, bit := range bits {
		check(mask>>bit&1 == 1, "the capability %d is missing", bit)
	}
}

func mounted(paths ...string) {
	mounts, err := os.ReadFile("/proc/self/mountinfo")
	must(err)
	for _, at := range paths {
		check(strings.Contains(string(mounts), " "+at+" "), "nothing is mounted at %s", at)
	}
}

func answers(network, address string) bool {
	conn, err := (&net.Dialer{Timeout: time.Second}).DialContext(context.Background(), network, address)
	return err == nil && conn.Close() == nil
}

func await(socket string) {
	for deadline := time.Now().Add(90 * time.Second); !answers("unix", socket); time.Sleep(200 * time.Millisecond) {
		check(time.Now().Before(deadline), "nothing listens on %s; the container must share a target's state", socket)
	}
}

func serve(network, address string, handler http.HandlerFunc) {
	if network == "unix" {
		must(os.MkdirAll(path.Dir(address), 0o755))
		_ = os.Remove(address)
	}
	listener, err := (&net.ListenConfig{}).Listen(context.Background(), network, address)
	must(err)
	go func() { must(http.Serve(listener, handler)) }()
}

func readJSON[T any](name string) (value T, found bool) {
	text, err := os.ReadFile(name)
	if os.IsNotExist(err) {
		return value, false
	}
	must(err)
	must(json.Unmarshal(text, &value))
	return value, true
}

func writeJSON[T any](name string, value T) {
	text, err := json.Marshal(value)
	must(errors.Join(err, os.MkdirAll(path.Dir(name), 0o755), os.WriteFile(name, text, 0o644)))
}

// fromAPI reads a resource of the pod's namespace with the pod's own service account.
func fromAPI[T any](resource string) (value T) {
	const account = "/var/run/secrets/kubernetes.io/serviceaccount/"
	token, errToken := os.ReadFile(account + "token")
	authority, errCA := os.ReadFile(account + "ca.crt")
	address := net.JoinHostPort(env("KUBERNETES_SERVICE_HOST"), env("KUBERNETES_SERVICE_PORT"))
	url := "https://" + address + "/api/v1/namespaces/" + env("K8S_NAMESPACE") + "/" + resource
	req, err := http.NewRequestWithContext(context.Background(), http.MethodGet, url, http.NoBody)
	must(errors.Join(errToken, errCA, err))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)
	req.Header.Set("Authorization", "Bearer "+string(token))
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}
	resp, err := (&http.Client{Timeout: 10 * time.Second, Transport: transport}).Do(req)
	must(err)
	defer func() { _ = resp.Body.Close() }()
	check(resp.StatusCode == http.StatusOK, "the service account cannot read %s: %s", resource, resp.Status)
	must(json.NewDecoder(resp.Body).Decode(&value))
	return value
}
