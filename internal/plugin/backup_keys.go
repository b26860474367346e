package plugin

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"filippo.io/age"

	"github.com/rookery-io/rookery/internal/backup"
)

const flagPassphraseFile = "passphrase-file"

// readKeyFile leaves the path out of its error, because the user may have given the secret itself.
func readKeyFile(flag, path string) ([]byte, error) {
	content, err := os.ReadFile(path) //nolint:gosec // the user names the file
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		return nil, fmt.Errorf("cannot read the file that --%s names: %w; give the path of a file", flag, pathErr.Err)
	}
	return content, err
}

// readPassphrase returns the first line of a file.
func readPassphrase(path string) (string, error) {
	content, err := readKeyFile(flagPassphraseFile, path)
	line, _, _ := strings.Cut(string(content), "\n")
	if line = strings.TrimSuffix(line, "\r"); err == nil && line == "" {
		err = fmt.Errorf("the first line of the file that --%s names is empty; put the passphrase there", flagPassphraseFile)
	}
	return line, err
}

// encryptionKeys reads the key flags of `backup`.
func encryptionKeys(publicKeys []string, recipientsFile, passphraseFile string) ([]age.Recipient, error) {
	if passphraseFile != "" {
		passphrase, err := readPassphrase(passphraseFile)
		if err != nil {
			return nil, err
		}
		recipient, err := age.NewScryptRecipient(passphrase)
		return []age.Recipient{recipient}, err
	}
	if recipientsFile != "" {
		content, err := readKeyFile("recipients-file", recipientsFile)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(content)) {
			if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "#") {
				publicKeys = append(publicKeys, line)
			}
		}
	}
	if len(publicKeys) == 0 {
		return nil, errors.New("no recipient is given; give an age public key with --recipient or in --recipients-file")
	}
	return backup.ParseRecipients(publicKeys)
}

// decryptionKeys reads the key flags of `restore`.
func decryptionKeys(keyFile, passphraseFile string) ([]age.Identity, error) {
	if passphraseFile != "" {
		passphrase, err := readPassphrase(passphraseFile)
		if err != nil {
			return nil, err
		}
		key, err := age.NewScryptIdentity(passphrase)
		return []age.Identity{key}, err
	}
	content, err := readKeyFile("identity", keyFile)
	if err != nil {
		return nil, err
	}
	keys, err := age.ParseIdentities(bytes.NewReader(content))
	if err != nil {
		return nil, errors.New("the file that --identity names is not an age key file; name a file that age-keygen wrote")
	}
	return keys, nil
}
