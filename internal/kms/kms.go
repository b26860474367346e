// Package kms reads and writes the encryption keys of OSDs in a key management service, under the names and in the
// formats that Rook uses. Only rookery-keys imports it.
package kms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/rookery-io/rookery/internal/kms/request"
)

const (
	defaultTimeout = time.Minute
	// fieldFSID is stored beside a key, and names the cluster that has written the key. Rook ignores it.
	fieldFSID = "rookery-fsid"
)

// Entry is a key in a KMS.
type Entry struct {
	Key string
	// FSID is empty if Rook has written the key.
	FSID string
	// ID is set by KMIP.
	ID string
	// version is set by version 2 of Vault's KV engine.
	version int
}

// provider is one kind of KMS.
type provider interface {
	// get returns errNoKey only if the KMS says that it has no key for the PVC.
	get(ctx context.Context, pvc string) (Entry, error)
	// put creates a key, or replaces the key whose version the entry has.
	put(ctx context.Context, pvc string, e Entry) error
}

var errNoKey = errors.New("there is no such key")

// Store has the keys of one cluster in one KMS.
type Store struct {
	KMS  request.KMS
	FSID string
	// Dir contains the credentials.
	Dir string

	// client replaces the HTTP client for Azure and IBM in tests.
	client   *http.Client
	provider provider
	// hidden has the keys and credentials that were used so far.
	hidden []string
}

// Fetch reads the key of an existing OSD.
func (s *Store) Fetch(ctx context.Context, pvc string) (Entry, error) {
	var e Entry
	err := s.do(ctx, "read", pvc, func(ctx context.Context) (err error) {
		e, err = s.get(ctx, pvc)
		return err
	})
	return e, err
}

// Create returns the key for a new OSD, as the KMS has stored it. It writes a key only if there is none.
func (s *Store) Create(ctx context.Context, pvc string) (Entry, error) {
	var e Entry
	err := s.do(ctx, "create", pvc, func(ctx context.Context) (err error) {
		if e, err = s.get(ctx, pvc); errors.Is(err, errNoKey) {
			if err := s.put(ctx, pvc, Entry{Key: request.NewKey()}); err != nil {
				return err
			}
			e, err = s.get(ctx, pvc)
		}
		if err == nil && e.FSID == "" {
			return errors.New("a key with this name is already stored, by Rook or an administrator, " + renameAdvice)
		}
		return err
	})
	return e, err
}

// Replace stores another key in place of an entry, and reads the key back.
func (s *Store) Replace(ctx context.Context, pvc string, old Entry, key string) error {
	return s.do(ctx, "replace", pvc, func(ctx context.Context) error {
		if !s.KMS.CanRotate() {
			return errors.New("this KMS cannot change a key")
		}
		if err := s.put(ctx, pvc, Entry{Key: key, version: old.version}); err != nil {
			return err
		}
		stored, err := s.get(ctx, pvc)
		if err == nil && stored.Key != key {
			return errors.New("the KMS does not return the key that was just written")
		}
		return err
	})
}

const renameAdvice = "which an OSD may still need; give each cluster its own place in the KMS, " +
	"rename the device set, or delete that key for good if its disk is wiped"

func (s *Store) get(ctx context.Context, pvc string) (Entry, error) {
	e, err := s.provider.get(ctx, pvc)
	s.hide(e.Key)
	switch {
	case err != nil:
		return Entry{}, err
	case e.Key == "":
		return Entry{}, errors.New("the entry with this name contains no key")
	case e.FSID != "" && e.FSID != s.FSID:
		return Entry{}, fmt.Errorf("cluster %s has stored a key with this name, %s", e.FSID, renameAdvice)
	}
	return e, nil
}

func (s *Store) put(ctx context.Context, pvc string, e Entry) error {
	e.FSID = s.FSID
	s.hide(e.Key)
	return s.provider.put(ctx, pvc, e)
}

// localPort is the part of a network error that differs in each attempt.
var localPort = regexp.MustCompile(`\S+:\d+->`)

// do connects if necessary, and runs an operation. Its error is one line without keys or credentials.
func (s *Store) do(ctx context.Context, verb, pvc string, operation func(context.Context) error) (err error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(time.Duration(s.KMS.TimeoutSeconds)*time.Second, defaultTimeout))
	defer cancel()
	if s.provider == nil {
		s.provider, err = s.connect(ctx)
	}
	if err == nil {
		err = operation(ctx)
	}
	if err == nil {
		return nil
	}
	text := err.Error()
	for _, secret := range s.hidden {
		text = strings.ReplaceAll(text, secret, "[hidden]")
	}
	text = localPort.ReplaceAllString(strings.Join(strings.Fields(text), " "), "")
	return fmt.Errorf("cannot %s the key of PVC %s in the KMS at %s: %s", verb, pvc, s.KMS.Address, text)
}

func (s *Store) connect(ctx context.Context) (provider, error) {
	for _, c := range s.KMS.Credentials() {
		if value, err := s.read(c.File); err != nil {
			return nil, err
		} else if value == "" {
			return nil, fmt.Errorf("the Secret %s is missing, or has no key %s", c.Secret, c.Key)
		}
	}
	switch s.KMS.Provider {
	case request.Vault:
		return s.connectVault(ctx)
	case request.KMIP:
		return s.connectKMIP(ctx)
	case request.Azure:
		return s.connectAzure()
	case request.IBM:
		return s.connectIBM()
	default:
		return nil, fmt.Errorf("the provider %q is not known", s.KMS.Provider)
	}
}

func (s *Store) path(file string) string { return filepath.Join(s.Dir, file) }

// read returns the text of a file in Dir, or "" if the file is missing.
func (s *Store) read(file string) (string, error) {
	text, err := os.ReadFile(s.path(file))
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(text)), err
}

// readToken is read for a credential that is sent to a server, which may repeat it in an error.
func (s *Store) readToken(file string) (string, error) {
	token, err := s.read(file)
	s.hide(token)
	return token, err
}

func (s *Store) hide(secret string) {
	if secret != "" {
		s.hidden = append(s.hidden, secret)
	}
}
