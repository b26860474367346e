package v1

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

var (
	userName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_.@+-]*$`)
	// Managing one of these would hand out its key, and deleting it would lock a daemon out.
	reservedUser = regexp.MustCompile(`^(admin|admin-rotator|crash|ceph-exporter|rbd-mirror-peer|bootstrap-(mds|mgr|mon|osd|rbd|rbd-mirror|rgw)|` +
		`csi-(rbd|cephfs)-(node|provisioner)(\.\d+)?|(rgw|rbd-mirror|fs-mirror|fs-mirror-peer|nfs-ganesha|osd-lockbox)(\..*)?)$`)
)

// Validate finds what cannot work or would harm data. The webhook and the reconciler both run it.
func (c *CephClient) Validate() (errs field.ErrorList) {
	at := field.NewPath("spec")
	name := at.Child("name")
	if c.Spec.Name == "" {
		name = field.NewPath("metadata", "name")
	}
	switch user := c.UserName(); {
	case !userName.MatchString(user):
		errs = append(errs, field.Invalid(name, user, "use letters, digits and _ . @ + - only"))
	case reservedUser.MatchString(user):
		errs = append(errs, field.Invalid(name, user, "Ceph's own daemons use that name; choose another"))
	}
	if problems := validation.IsDNS1123Subdomain(c.KeySecretName()); len(problems) > 0 {
		errs = append(errs, field.Invalid(at.Child("secretName"), c.KeySecretName(), "set a name that a Secret can have: "+problems[0]))
	}
	for _, service := range sortedKeys(c.Spec.Caps) {
		if !slices.Contains([]string{"mon", "mgr", "osd", "mds"}, service) {
			errs = append(errs, field.Invalid(at.Child("caps"), service, "use mon, mgr, osd or mds as the key"))
		}
	}
	if len(c.Caps()) == 0 {
		errs = append(errs, field.Required(at.Child("caps"), `grant at least one right, such as mon: "profile rbd"`))
	}
	return errs
}

// Warnings finds what works, but probably not as the user means it.
func (c *CephClient) Warnings() []string {
	warnings := c.Spec.Security.Cephx.warnings("spec.security.cephx")
	if _, ok := c.Caps()["mon"]; !ok {
		warnings = append(warnings, `spec.caps has no mon entry, so the user cannot connect; add one such as mon: "allow r"`)
	}
	return warnings
}

// Caps are the rights asked for, without empty entries or the white space that YAML blocks leave around them.
func (c *CephClient) Caps() map[string]string {
	caps := map[string]string{}
	for service, grant := range c.Spec.Caps {
		if grant = strings.TrimSpace(grant); grant != "" {
			caps[service] = grant
		}
	}
	return caps
}
