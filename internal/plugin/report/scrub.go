package report

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"

	"github.com/rookery-io/rookery/internal/redact"
)

const (
	redacted = "[redacted]"
	// A shorter value would match ordinary words. The limit is lower if the value's name says that it is a credential.
	minValue, minCredential = 8, 4
	// minBareLine is the length from which a line without a name counts as a part of a key, as in a PEM file.
	minBareLine = 16

	credentialWords = `(?:password|passwd|passphrase|pwd|secret|token|credentials?|(?:secret|access|api)[_-]?key)`
)

var (
	// credentialName matches the name of an option, a variable, a flag or a Secret's key that has a credential.
	credentialName = regexp.MustCompile(`(?i)(` + credentialWords + `|[_ .-]pass|keys?|key[_-]?id)$`)
	// harmlessKey matches the keys under which Secrets have names and addresses.
	harmlessKey = regexp.MustCompile(`(?i)^(fsid|(ceph-)?user(name)?|(user|admin)ID|mon_host|mon_initial_members|` +
		`cluster(-name)?|namespace|pool|fs|endpoint|SSLCertSecretName)$`)

	assignment  = regexp.MustCompile(`^\s*"?([\w .-]+?)"?\s*[=:]\s*"?([^=\s].*?)"?,?\s*$`)
	urlUser     = regexp.MustCompile(`(://)[^\s/"]*@`)
	urlQuery    = regexp.MustCompile(`(://[^\s?"]+\?)[^\s"]+`)
	textSetting = regexp.MustCompile(`(?i)(` + credentialWords + ` ?= ?)("[^"\n]*"|[^\s"&]+)`)
	// Ceph logs its commands as JSON, with the value of an option or a config-key under "value" or "val".
	jsonSetting = regexp.MustCompile(`(?i)((?:` + credentialWords + `|"value|"val)": ?")(?:[^"\\\n]|\\.)*`)
)

// secrets collects the values that must not appear in the archive.
type secrets struct {
	// values says for each value whether its name marks it as a credential.
	values   map[string]bool
	harmless map[string]bool
	// flags has the names of the gateways' flags that a spec sets.
	flags map[string]bool
}

func newSecrets() *secrets {
	return &secrets{values: map[string]bool{}, harmless: map[string]bool{}, flags: map[string]bool{}}
}

func (s *secrets) addSecret(secret *corev1.Secret) {
	for key, data := range secret.Data {
		if value := strings.TrimSpace(string(data)); harmlessKey.MatchString(key) {
			s.harmless[value] = true
		} else if value != key { // older clusters have placeholders such as admin-secret: admin-secret
			s.add(value, credentialName.MatchString(key))
			s.add(string(data), false)
			s.addParts(value)
		}
	}
}

func (s *secrets) add(value string, isCredential bool) {
	isBoolean := strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
	if len(value) >= minValue || (isCredential && len(value) >= minCredential && !isBoolean) {
		s.values[value] = s.values[value] || isCredential
	}
}

// addSetting adds a value if its name says that it is a credential.
func (s *secrets) addSetting(name, value string) {
	if credentialName.MatchString(name) {
		s.add(strings.TrimSpace(value), true)
	}
}

// addParts adds the credentials inside a file, such as a keyring, a ceph.conf, a PEM file or a JSON document.
func (s *secrets) addParts(text string) {
	var document any
	if json.Unmarshal([]byte(text), &document) == nil {
		editStrings(document, "", func(name, value string) string {
			s.addSetting(name, value)
			// A copy of a Secret has its values in base64.
			if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && utf8.Valid(decoded) {
				s.addSetting(name, string(decoded))
			}
			return value
		})
		return
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if match := assignment.FindStringSubmatch(line); match != nil {
			s.addSetting(match[1], match[2])
		} else if len(line) >= minBareLine && !strings.ContainsAny(line, " []") {
			s.add(line, false)
		}
	}
}

// encodings lists the forms in which a value may appear in a text.
func encodings(value string) []string {
	quoted, _ := json.Marshal(value) //nolint:errchkjson // a string
	forms := []string{
		value, string(quoted[1 : len(quoted)-1]), url.QueryEscape(value), base64.StdEncoding.EncodeToString([]byte(value)),
	}
	// Inside longer base64 text, the characters depend on the value's position, and those at its ends on its neighbours.
	for skip := range 3 {
		if rest := value[skip:]; len(rest) >= 6 {
			forms = append(forms, base64.StdEncoding.EncodeToString([]byte(rest[:len(rest)/3*3])))
		}
	}
	return forms
}

// scrubber returns a function that removes the collected values, and whatever looks like a credential, from a text.
func (s *secrets) scrubber() func(string) string {
	forms := map[string]bool{}
	for value, isCredential := range s.values {
		if isCredential || !s.harmless[strings.TrimSpace(value)] {
			for _, form := range encodings(value) {
				forms[form] = true
			}
		}
	}
	// The replacer prefers earlier arguments, and a value may start with another value.
	longestFirst := func(a, b string) int { return cmp.Compare(len(b), len(a)) }
	var pairs []string
	for _, form := range slices.SortedFunc(maps.Keys(forms), longestFirst) {
		pairs = append(pairs, form, redacted)
	}
	known := strings.NewReplacer(pairs...)
	return func(text string) string {
		text = redact.Keys(known.Replace(text))
		text = urlUser.ReplaceAllString(text, "${1}"+redacted+"@")
		for _, pattern := range []*regexp.Regexp{urlQuery, textSetting, jsonSetting} {
			text = pattern.ReplaceAllString(text, "${1}"+redacted)
		}
		return text
	}
}
