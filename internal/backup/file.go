package backup

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"filippo.io/age"

	cephv1 "github.com/rookery-io/rookery/api/ceph/v1"
)

// MaxSize limits the JSON text of an archive, in bytes.
const MaxSize = 64 << 20

var errTooLarge = fmt.Errorf("the backup has more than %d MiB of JSON, which is the limit", MaxSize>>20)

// ParseRecipients reads age public keys. An error gives the position of the invalid key, and never its text.
func ParseRecipients(keys []string) ([]age.Recipient, error) {
	recipients := make([]age.Recipient, len(keys))
	for i, key := range keys {
		var err error
		if recipients[i], err = cephv1.ParseBackupRecipient(key); err != nil {
			return nil, fmt.Errorf("recipient %d: %w", i+1, err)
		}
	}
	return recipients, nil
}

// Seal returns the backup file: the archive as JSON, compressed with gzip and encrypted with age.
func Seal(a *Archive, recipients ...age.Recipient) ([]byte, error) {
	text, err := json.MarshalIndent(a, "", " ")
	if err != nil {
		return nil, err
	}
	if len(text) > MaxSize {
		return nil, fmt.Errorf("%w; move large Secrets and ConfigMaps out of namespace %s", errTooLarge, a.Namespace())
	}
	var file bytes.Buffer
	encrypted, err := age.Encrypt(&file, recipients...)
	if err != nil {
		return nil, fmt.Errorf("encrypt the backup: %w", err)
	}
	compressed := gzip.NewWriter(encrypted)
	_, err = compressed.Write(text)
	if err := errors.Join(err, compressed.Close(), encrypted.Close()); err != nil {
		return nil, err
	}
	return file.Bytes(), nil
}

// Open reads a whole backup file, so a file that is cut short or altered restores nothing.
func Open(file io.Reader, identities ...age.Identity) (*Archive, error) {
	decrypted, err := age.Decrypt(file, identities...)
	if noMatch := (*age.NoIdentityMatchError)(nil); errors.As(err, &noMatch) {
		return nil, errors.New("the key or passphrase does not decrypt the file; " +
			"use the passphrase, or the private key of a recipient, that the backup was made with")
	} else if err != nil {
		// age quotes the file's first line, which is a secret if the user has named a key file by mistake.
		return nil, errors.New("the file has no valid age header; name a file that `kubectl rookery backup` wrote")
	}
	const damaged = "the file is damaged or is not a backup: %w; use another backup"
	decompressed, err := gzip.NewReader(decrypted)
	if err != nil {
		return nil, fmt.Errorf(damaged, err)
	}
	text, err := io.ReadAll(io.LimitReader(decompressed, MaxSize+1))
	if err != nil {
		return nil, fmt.Errorf(damaged, err)
	}
	if len(text) > MaxSize {
		return nil, errTooLarge
	}
	var header struct {
		FormatVersion int    `json:"formatVersion"`
		Release       string `json:"release"`
	}
	if json.Unmarshal(text, &header) == nil && header.FormatVersion > FormatVersion {
		return nil, fmt.Errorf("the file has format version %d, and this release reads version %d; "+
			"use the plugin of release %s or later", header.FormatVersion, FormatVersion, header.Release)
	}
	a := &Archive{}
	if err = json.Unmarshal(text, a); err == nil {
		err = a.validate()
	}
	if err != nil {
		return nil, fmt.Errorf(damaged, err)
	}
	return a, nil
}
