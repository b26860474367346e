// Package seal lets a Job's pod report keys to the operator. The report is in the pod's log, so it is encrypted for a
// key that only the operator has.
package seal

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"

	"filippo.io/age"
)

// EnvRecipient contains the operator's public key.
const EnvRecipient = "ROOKERY_RECIPIENT"

const prefix = "ROOKERY-SEALED "

// Write prints the input as one encrypted line. It prints nothing for an empty input, so that the last line of a
// failed pod's log is the error.
func Write(out io.Writer, in io.Reader, recipient string) error {
	key, err := age.ParseX25519Recipient(recipient)
	if err != nil {
		return fmt.Errorf("$%s: %w", EnvRecipient, err)
	}
	text, err := io.ReadAll(in)
	if err != nil || len(text) == 0 {
		return err
	}
	encrypted, err := age.EncryptReader(bytes.NewReader(text), key)
	if err == nil {
		text, err = io.ReadAll(encrypted)
	}
	if err == nil {
		_, err = fmt.Fprintf(out, "\n%s%s\n", prefix, base64.StdEncoding.EncodeToString(text))
	}
	return err
}

// Read decrypts the last line that Write has printed to a log.
func Read(log []byte, key age.Identity) ([]byte, error) {
	at := bytes.LastIndex(log, []byte(prefix))
	if at < 0 {
		return nil, errors.New("its log has no report")
	}
	line, _, _ := bytes.Cut(log[at+len(prefix):], []byte("\n"))
	text, err := age.Decrypt(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(line)), key)
	if err != nil {
		return nil, fmt.Errorf("its report cannot be decrypted: %w", err)
	}
	return io.ReadAll(text)
}
