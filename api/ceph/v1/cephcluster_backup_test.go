package v1

import (
	"testing"

	"filippo.io/age"
	. "github.com/onsi/gomega"
)

func TestBackupValidation(t *testing.T) {
	key, err := age.GenerateX25519Identity()
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for name, test := range map[string]struct {
		change func(*BackupSpec)
		field  string
	}{
		"valid":           {func(*BackupSpec) {}, ""},
		"no cron":         {func(b *BackupSpec) { b.Schedule = "nightly" }, "spec.backup.schedule"},
		"time zone":       {func(b *BackupSpec) { b.Schedule = "TZ=UTC" }, "spec.backup.schedule"},
		"February 30":     {func(b *BackupSpec) { b.Schedule = "0 0 30 2 *" }, "spec.backup.schedule"},
		"no recipient":    {func(b *BackupSpec) { b.Recipients = nil }, "spec.backup.recipients"},
		"cut recipient":   {func(b *BackupSpec) { b.Recipients[0] = b.Recipients[0][:30] }, "spec.backup.recipients[0]"},
		"private key":     {func(b *BackupSpec) { b.Recipients[0] = key.String() }, "spec.backup.recipients[0]"},
		"whole key file":  {func(b *BackupSpec) { b.Recipients[0] += "\n#" + key.String() }, "spec.backup.recipients[0]"},
		"no scheme":       {func(b *BackupSpec) { b.S3.Endpoint = "s3.example.com" }, "spec.backup.s3.endpoint"},
		"path in bucket":  {func(b *BackupSpec) { b.S3.Bucket = "a/b" }, "spec.backup.s3.bucket"},
		"dots in prefix":  {func(b *BackupSpec) { b.S3.Prefix = "a/../" }, "spec.backup.s3.prefix"},
		"blank in region": {func(b *BackupSpec) { b.S3.Region = "us east" }, "spec.backup.s3.region"},
		"no Secret":       {func(b *BackupSpec) { b.S3.SecretName = "" }, "spec.backup.s3.secretName"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, spec := range []string{"", "external: {enable: true}"} {
				c := cluster(t, spec)
				c.Spec.Backup = &BackupSpec{
					Schedule: "0 3 * * *", Recipients: []string{key.Recipient().String()},
					S3: BackupS3Spec{Endpoint: "https://s3.example.com", Bucket: "b", Prefix: "a/b-", SecretName: "s3"},
				}
				test.change(c.Spec.Backup)
				expectInvalid(t, c, test.field)
				NewWithT(t).Expect(c.Validate()).NotTo(ContainElement(MatchError(ContainSubstring(key.String()))))
			}
		})
	}
}
