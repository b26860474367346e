package v1

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"filippo.io/age"
	"github.com/robfig/cron/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// BackupSpec uploads the encrypted file of `kubectl rookery backup` to S3 on a schedule.
type BackupSpec struct {
	// Schedule says when to back up, in cron syntax and in UTC. The first backup runs at once.
	Schedule string `json:"schedule"`
	// Recipients are age public keys, which start with age1. The private key of any recipient decrypts the file.
	Recipients []string     `json:"recipients"`
	S3         BackupS3Spec `json:"s3"`
}

// BackupS3Spec names the bucket for the backups. The bucket should not be in this Ceph cluster.
type BackupS3Spec struct {
	// Endpoint is the URL of the S3 server, without the bucket.
	Endpoint string `json:"endpoint"`
	// Bucket must exist. The operator deletes no backup, so give the bucket a lifecycle rule.
	Bucket string `json:"bucket"`
	// Prefix starts the name of each object, such as "rookery/".
	Prefix string `json:"prefix,omitempty"`
	// Region is the region for which requests are signed. Default: us-east-1.
	Region string `json:"region,omitempty"`
	// SecretName names a Secret in this namespace with the keys AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.
	SecretName string `json:"secretName"`
	// CABundleSecretName names a Secret in this namespace whose key ca.crt has the certificates to trust for the
	// endpoint. Default: the system's certificates.
	CABundleSecretName string `json:"caBundleSecretName,omitempty"`
}

// BackupStatus is present while spec.backup is set.
type BackupStatus struct {
	// LastSuccess is the time of the newest backup that was uploaded.
	LastSuccess *metav1.Time `json:"lastSuccess,omitempty"`
	// Object is the name of that backup in the bucket.
	Object string `json:"object,omitempty"`
	// SettingsHash identifies the recipients and the S3 settings of that backup.
	SettingsHash string `json:"settingsHash,omitempty"`
	// NextDue is when the next backup is due. It stays in the past until that backup succeeds.
	NextDue metav1.Time `json:"nextDue"`
}

var (
	backupBucket = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)
	backupPrefix = regexp.MustCompile(`^([A-Za-z0-9_][A-Za-z0-9._-]*/?)*$`)
	backupRegion = regexp.MustCompile(`^[A-Za-z0-9._-]*$`)
)

// NextAfter returns the first time of the schedule that is later than t.
func (b *BackupSpec) NextAfter(t time.Time) (time.Time, error) {
	if strings.Contains(b.Schedule, "TZ") {
		return time.Time{}, errors.New("the schedule is always in UTC, and cannot name a time zone")
	}
	schedule, err := cron.ParseStandard(strings.TrimSpace(b.Schedule))
	if err != nil {
		return time.Time{}, err
	}
	next := schedule.Next(t.UTC())
	if next.IsZero() {
		return next, errors.New("there is no such date")
	}
	return next, nil
}

// ParseBackupRecipient reads an age public key. Unlike age's errors, the error never quotes the text.
func ParseBackupRecipient(text string) (age.Recipient, error) {
	if strings.Contains(strings.ToUpper(text), "AGE-SECRET-KEY-") {
		return nil, errors.New("this is a private key, which must stay secret; make a new key with age-keygen, " +
			"and give its public key, which starts with age1")
	}
	recipients, err := age.ParseRecipients(strings.NewReader(strings.TrimSpace(text)))
	if err != nil || len(recipients) != 1 {
		return nil, errors.New("this is not an age public key; give the line that `age-keygen -y KEYFILE` prints")
	}
	return recipients[0], nil
}

func (b *BackupSpec) validate(at *field.Path) (errs field.ErrorList) {
	if b == nil {
		return nil
	}
	if _, err := b.NextAfter(time.Now()); err != nil {
		errs = append(errs, field.Invalid(at.Child("schedule"), b.Schedule,
			err.Error()+`; use cron syntax, such as "0 3 * * *" or "@daily"`))
	}
	if len(b.Recipients) == 0 {
		errs = append(errs, field.Required(at.Child("recipients"), "list at least one age public key"))
	}
	for i, text := range b.Recipients {
		if _, err := ParseBackupRecipient(text); err != nil {
			errs = append(errs, field.Invalid(at.Child("recipients").Index(i), field.OmitValueType{}, err.Error()))
		}
	}
	s3, s3At := &b.S3, at.Child("s3")
	return slices.Concat(errs,
		validateGatewayURL(s3At.Child("endpoint"), s3.Endpoint),
		validateMatch(s3At.Child("bucket"), s3.Bucket, backupBucket, "give only the bucket's name, such as backups"),
		validateMatch(s3At.Child("prefix"), s3.Prefix, backupPrefix,
			"use letters, digits, dots, hyphens and underscores, with a slash after each folder, such as rookery/prod/"),
		validateMatch(s3At.Child("region"), s3.Region, backupRegion, "give a region's name, such as us-east-1"),
		validateRequired(s3At.Child("secretName"), s3.SecretName,
			"name a Secret with the keys AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"))
}
