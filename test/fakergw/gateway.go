// Package fakergw is a stateful fake of an object store's gateways. It identifies a caller by the access key, and does
// not check signatures. The contract suite checks that it behaves like a real gateway.
package fakergw

import (
	"bytes"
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
	"time"

	"github.com/rookery-io/rookery/internal/rgwadmin"
)

// Gateway is one fake store.
type Gateway struct {
	mu       sync.Mutex
	operator string
	users    map[string]json.RawMessage
	buckets  map[string]*bucket
	accounts map[string]string
	topics   map[string]url.Values
	// period is nil for a store with a realm of its own.
	period      *rgwadmin.Period
	behindSince time.Time
	writes      int
}

// New returns an empty store.
func New() *Gateway {
	return &Gateway{
		users: map[string]json.RawMessage{}, buckets: map[string]*bucket{},
		accounts: map[string]string{}, topics: map[string]url.Values{},
	}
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
	return g.buckets[name] != nil
}

// Writes counts the write requests so far, whether or not they succeeded.
func (g *Gateway) Writes() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.writes
}

var credential = regexp.MustCompile(`Credential=([^/]*)/`)

func (g *Gateway) userWithKey(access string) string {
	// Decoding each of thousands of users would take too long.
	quoted, _ := asJSON(access)
	for id, raw := range g.users {
		if !bytes.Contains(raw, quoted) {
			continue
		}
		var user rgwadmin.User
		hasKey := func(k rgwadmin.UserKey) bool { return k.Access == access }
		if json.Unmarshal(raw, &user) == nil && slices.ContainsFunc(user.Keys, hasKey) {
			return id
		}
	}
	return ""
}

// ownerFor returns the owner of the buckets that a user creates.
func (g *Gateway) ownerFor(id string) string {
	user := rgwadmin.User{ID: id}
	_ = json.Unmarshal(g.users[id], &user)
	return user.BucketOwnerID()
}

func (g *Gateway) bucketsOf(owner string) []string {
	all := slices.Sorted(maps.Keys(g.buckets))
	return slices.DeleteFunc(all, func(name string) bool { return g.buckets[name].owner != owner })
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	body, _ := io.ReadAll(req.Body)
	if req.Method != http.MethodGet && !strings.Contains(string(body), "Action=GetTopic") {
		g.writes++
	}
	access := append(credential.FindStringSubmatch(req.Header.Get("Authorization")), "", "")[1]

	var reply []byte
	failure := &rgwadmin.Error{Status: http.StatusForbidden, Code: "InvalidAccessKeyId"}
	switch api, isAdmin := strings.CutPrefix(req.URL.Path, "/admin/"); {
	case access != g.operator && (isAdmin || g.userWithKey(access) == ""):
	case api == "account":
		reply, failure = g.account(req.Method, req.URL.Query())
	case api == "realm/period" || api == "log":
		reply, failure = g.multisite(api, req.URL.Query())
	case isAdmin:
		reply, failure = g.admin(req.Method+" "+api, req.URL.Query(), body)
	case req.Method == http.MethodPost:
		reply, failure = g.sns(body)
	default:
		reply, failure = g.s3(req.Method, req.URL.Path[1:], req.URL.Query(), g.userWithKey(access), body)
	}
	if failure != nil {
		w.WriteHeader(failure.Status)
		reply = fmt.Appendf(nil, `{"Code":%q}`, failure.Code)
	}
	_, _ = w.Write(reply)
}

func asJSON[T any](value T) ([]byte, *rgwadmin.Error) {
	reply, _ := json.Marshal(value) //nolint:errchkjson // plain structs
	return reply, nil
}

func absent(what string) *rgwadmin.Error {
	return &rgwadmin.Error{Status: http.StatusNotFound, Code: "NoSuch" + what}
}

func conflict(code string) *rgwadmin.Error {
	return &rgwadmin.Error{Status: http.StatusConflict, Code: code}
}

func (g *Gateway) admin(request string, query url.Values, body []byte) ([]byte, *rgwadmin.Error) {
	switch key := cmp.Or(query.Get("key"), query.Get("uid")); request {
	case "GET metadata/user":
		if key == "" {
			return asJSON(struct{ Keys []string }{slices.Sorted(maps.Keys(g.users))})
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
	default:
		return g.adminBucket(request, query, body)
	}
	return nil, nil
}

func (g *Gateway) account(method string, query url.Values) ([]byte, *rgwadmin.Error) {
	id, name, named := query.Get("id"), query.Get("name"), ""
	for other := range g.accounts {
		if g.accounts[other] == name {
			named = other
		}
	}
	id = cmp.Or(id, named)
	isMember := func(user string) bool { return g.ownerFor(user) == id }
	switch exists := g.accounts[id] != ""; {
	case !exists && method != http.MethodPost:
		return nil, absent("Key")
	case method == http.MethodGet:
		return asJSON(rgwadmin.Account{ID: id, Name: g.accounts[id]})
	case method == http.MethodDelete:
		if len(g.bucketsOf(id)) > 0 || slices.ContainsFunc(slices.Collect(maps.Keys(g.users)), isMember) {
			return nil, conflict("BucketNotEmpty")
		}
		delete(g.accounts, id)
	case cmp.Or(named, id) != id || (exists && method == http.MethodPost):
		return nil, conflict("AccountAlreadyExists")
	default:
		g.accounts[id] = name
	}
	return nil, nil
}
