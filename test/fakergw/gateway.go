// Package fakergw is a stateful fake of an object store's gateways. It identifies a caller by the access key, and does
// not check signatures. The contract suite checks that it behaves like a real gateway.
package fakergw

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// Gateway is one fake store.
type Gateway struct {
	mu       sync.Mutex
	operator string
	users    map[string]json.RawMessage
	// owners and policies are indexed by bucket.
	owners   map[string]string
	policies map[string][]byte
	writes   int
}

// New returns an empty store.
func New() *Gateway {
	return &Gateway{users: map[string]json.RawMessage{}, owners: map[string]string{}, policies: map[string][]byte{}}
}

// SetOperator sets the access key that may use the admin API.
func (g *Gateway) SetOperator(access string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.operator = access
}

// HasBucket reports whether a bucket exists.
func (g *Gateway) HasBucket(name string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.owners[name] != ""
}

// Writes counts the write requests so far, whether or not they succeeded.
func (g *Gateway) Writes() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.writes
}

var credential = regexp.MustCompile(`Credential=([^/]*)/`)

func (g *Gateway) userWithKey(access string) string {
	for id, raw := range g.users {
		var user rgwadmin.User
		hasKey := func(k rgwadmin.UserKey) bool { return k.Access == access }
		if json.Unmarshal(raw, &user) == nil && slices.ContainsFunc(user.Keys, hasKey) {
			return id
		}
	}
	return ""
}

func (g *Gateway) bucketsOf(user string) []string {
	all := slices.Sorted(maps.Keys(g.owners))
	return slices.DeleteFunc(all, func(bucket string) bool { return g.owners[bucket] != user })
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if req.Method != http.MethodGet {
		g.writes++
	}
	body, _ := io.ReadAll(req.Body)
	access := append(credential.FindStringSubmatch(req.Header.Get("Authorization")), "", "")[1]

	var reply []byte
	failure := &rgwadmin.Error{Status: http.StatusForbidden, Code: "InvalidAccessKeyId"}
	if api, isAdmin := strings.CutPrefix(req.URL.Path, "/admin/"); isAdmin && access == g.operator {
		reply, failure = g.admin(req.Method+" "+api, req.URL.Query(), body)
	} else if !isAdmin && (access == g.operator || g.userWithKey(access) != "") {
		reply, failure = g.s3(req.Method+" "+req.URL.RawQuery, req.URL.Path[1:], g.userWithKey(access), body)
	}
	if failure != nil {
		w.WriteHeader(failure.Status)
		reply = fmt.Appendf(nil, `{"Code":%q}`, failure.Code)
	}
	_, _ = w.Write(reply)
}

func absent(what string) *rgwadmin.Error {
	return &rgwadmin.Error{Status: http.StatusNotFound, Code: "NoSuch" + what}
}

func conflict(code string) *rgwadmin.Error {
	return &rgwadmin.Error{Status: http.StatusConflict, Code: code}
}

func (g *Gateway) admin(request string, query url.Values, body []byte) ([]byte, *rgwadmin.Error) {
	switch key := cmp.Or(query.Get("key"), query.Get("uid"), query.Get("bucket")); request {
	case "GET metadata/user":
		if key == "" {
			ids := slices.Sorted(maps.Keys(g.users))
			reply, _ := json.Marshal(struct{ Keys []string }{ids}) //nolint:errchkjson // plain strings
			return reply, nil
		}
		if g.users[key] == nil {
			return nil, absent("Key")
		}
		return fmt.Appendf(nil, `{"data":%s}`, g.users[key]), nil
	case "PUT metadata/user":
		var (
			record struct{ Data json.RawMessage }
			user   rgwadmin.User
		)
		_ = errors.Join(json.Unmarshal(body, &record), json.Unmarshal(record.Data, &user))
		taken := func(k rgwadmin.UserKey) bool { return cmp.Or(g.userWithKey(k.Access), key) != key }
		if slices.ContainsFunc(user.Keys, taken) {
			return nil, conflict("BucketAlreadyExists")
		}
		g.users[key] = record.Data
	case "DELETE user":
		if len(g.bucketsOf(key)) > 0 {
			return nil, conflict("BucketAlreadyExists")
		}
		delete(g.users, key)
	case "GET metadata/bucket":
		if g.owners[key] == "" {
			return nil, absent("Key")
		}
		return fmt.Appendf(nil, `{"data":{"owner":%q}}`, g.owners[key]), nil
	case "GET bucket":
		reply, _ := json.Marshal(g.bucketsOf(key)) //nolint:errchkjson // plain strings
		return reply, nil
	case "DELETE bucket":
		delete(g.owners, key)
		delete(g.policies, key)
	}
	return nil, nil
}

func (g *Gateway) s3(request, bucket, caller string, body []byte) ([]byte, *rgwadmin.Error) {
	switch request {
	case "PUT ":
		if cmp.Or(g.owners[bucket], caller) != caller {
			return nil, conflict("BucketAlreadyExists")
		}
		g.owners[bucket] = caller
	case "GET policy=":
		if g.policies[bucket] == nil {
			return nil, absent("BucketPolicy")
		}
		return g.policies[bucket], nil
	case "PUT policy=":
		g.policies[bucket] = body
	case "DELETE policy=":
		delete(g.policies, bucket)
	}
	return nil, nil
}
