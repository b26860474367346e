package envtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/serializer"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/rookery-io/rookery/internal/audit"
	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/operator"
	"github.com/rookery-io/rookery/test/harness"
)

// apiWrites records the operator's successful writes to the API server, each as "Kind name". It leaves out the writes
// to a status, and those that change only finalizers.
type apiWrites struct {
	mu   sync.Mutex
	seen []string
}

var onlyFinalizers = regexp.MustCompile(`^{"metadata":{"finalizers":[^{}]*}}$`)

// install makes an operator use the recorder, and log each write.
func (a *apiWrites) install(options *operator.Options) {
	getenv := options.Getenv
	options.Getenv = func(name string) string {
		return cmp.Or(map[string]string{"ROOK_LOG_LEVEL": "DEBUG"}[name], getenv(name))
	}
	options.Config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(req *http.Request) (*http.Response, error) {
			resp, err := next.RoundTrip(req)
			if err == nil && resp.StatusCode < http.StatusMultipleChoices && req.Method != http.MethodGet &&
				harness.IsWork(req) && !req.URL.Query().Has("dryRun") && path.Base(req.URL.Path) != "status" {
				err = a.record(req, resp)
			}
			return resp, err
		})
	})
}

func (a *apiWrites) record(req *http.Request, resp *http.Response) error {
	sent, err := req.GetBody()
	if err != nil {
		return err
	}
	request, _ := io.ReadAll(sent)
	reply, err := io.ReadAll(resp.Body)
	resp.Body = io.NopCloser(bytes.NewReader(reply))
	if err != nil || (onlyFinalizers.Match(request) && strings.Contains(req.URL.Path, "/apis/")) {
		return err
	}
	// The reply to a deletion may be a Status instead of the object.
	subject := " " + path.Base(req.URL.Path)
	decoded, _, _ := serializer.NewCodecFactory(plane.Scheme).UniversalDeserializer().Decode(reply, nil, nil)
	if obj, ok := decoded.(client.Object); ok {
		subject = kube.KindOf(obj) + " " + obj.GetName()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.seen = append(a.seen, subject)
	return nil
}

func (a *apiWrites) all() []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.seen)
}

// traffic is what the servers have seen of the operator's writes, and what the operator has logged.
type traffic struct {
	api, ceph, externalCeph []string
	gateway                 int
	log                     string
}

func (t traffic) writes() int { return len(t.api) + len(t.ceph) + len(t.externalCeph) + t.gateway }

func (t traffic) since(old traffic) traffic {
	return traffic{
		api: t.api[len(old.api):], ceph: t.ceph[len(old.ceph):], externalCeph: t.externalCeph[len(old.externalCeph):],
		gateway: t.gateway - old.gateway, log: t.log[len(old.log):],
	}
}

// loggedWrite is a line of the operator's debug log.
type loggedWrite struct {
	Msg, ControllerKind, Namespace, Name string
	// Reason and Subject are those of the action that the write belongs to. A record has no reason.
	Reason, Subject string
	Effect          string
	// Object and Message describe the write itself.
	Object, Message string
}

func (t traffic) logged() (writes []loggedWrite) {
	for line := range strings.Lines(t.log) {
		var w loggedWrite
		if json.Unmarshal([]byte(line), &w) == nil && w.Msg == "write" {
			writes = append(writes, w)
		}
	}
	return writes
}

// formats lists the logged actions that format a disk. For an OSD on LVM, only the Job makes the action's writes.
func (t traffic) formats() (actions []loggedWrite) {
	for line := range strings.Lines(t.log) {
		var w loggedWrite
		if json.Unmarshal([]byte(line), &w) == nil && w.Msg == "action" && w.Reason == "FormattingDisks" {
			w.Subject, w.Effect = w.Object, string(audit.Formats)
			actions = append(actions, w)
		}
	}
	return actions
}

// unlogged lists the writes that a server has seen and the operator has not logged.
func (t traffic) unlogged() (missing []string) {
	logged := t.logged()
	take := func(seen string, matches func(loggedWrite) bool) {
		if i := slices.IndexFunc(logged, matches); i >= 0 {
			logged = slices.Delete(logged, i, i+1)
		} else {
			missing = append(missing, seen)
		}
	}
	for _, subject := range t.api {
		take(subject, func(w loggedWrite) bool {
			return strings.HasSuffix(w.Object, subject) && kubernetesWrite.MatchString(w.Message)
		})
	}
	for _, command := range slices.Concat(t.ceph, t.externalCeph) {
		take(command, func(w loggedWrite) bool {
			words := strings.Fields(w.Message)
			return !slices.ContainsFunc(strings.Fields(command), func(word string) bool { return !slices.Contains(words, word) })
		})
	}
	for range t.gateway {
		take("a request to the gateway", func(w loggedWrite) bool {
			kind, _, _ := strings.Cut(w.Object, " ")
			return slices.Contains([]string{"user", "bucket", "account", "topic"}, kind)
		})
	}
	return missing
}

var kubernetesWrite = regexp.MustCompile(`^(create|update|delete) [A-Z]`)
