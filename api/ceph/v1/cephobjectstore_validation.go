package v1

import (
	"cmp"
	"net"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// DefaultPlacement is the placement that every store has.
const DefaultPlacement = "default-placement"

var (
	optionName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_ -]*$`)
	// Cipher names become part of a Ceph option that uses spaces and colons as separators.
	cipherName = regexp.MustCompile(`^[A-Za-z0-9_.!+@=-]+$`)
)

// CertificateSecret returns the name of the Secret with the gateways' certificate, which OpenShift may issue.
func (g *GatewaySpec) CertificateSecret() string {
	return cmp.Or(g.SSLCertificateRef, g.Service.Annotations["service.beta.openshift.io/serving-cert-secret-name"])
}

// ServesTLS reports whether the gateways listen for HTTPS.
func (g *GatewaySpec) ServesTLS() bool { return g.SecurePort > 0 && g.CertificateSecret() != "" }

// AllowsUsersIn reports whether a namespace may have CephObjectStoreUsers of this store.
func (s *CephObjectStore) AllowsUsersIn(namespace string) bool {
	allowed := s.Spec.AllowUsersInNamespaces
	return namespace == s.Namespace || slices.Contains(allowed, namespace) || slices.Contains(allowed, "*")
}

// Speaks reports whether the gateways serve an API.
func (p *ProtocolsSpec) Speaks(api GatewayAPI) bool {
	if len(p.EnableAPIs) > 0 {
		return slices.Contains(p.EnableAPIs, api)
	}
	return !strings.HasPrefix(string(api), "s3") || ((p.S3.Enabled == nil || *p.S3.Enabled) && p.Swift.URLPrefix != "/")
}

// Default returns the placement that is marked as the default, or nil.
func (s *SharedPoolsSpec) Default() *PoolPlacement {
	if i := slices.IndexFunc(s.PoolPlacements, func(p PoolPlacement) bool { return p.Default }); i >= 0 {
		return &s.PoolPlacements[i]
	}
	return nil
}

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (s *CephObjectStore) Validate() field.ErrorList {
	at := field.NewPath("spec")
	errs := slices.Concat(validateServiceName(s.Name, 63-len("rook-ceph-rgw-")), s.Spec.validatePools(at),
		s.Spec.Gateway.validate(at.Child("gateway")))
	hostname := func(at *field.Path, name string) {
		if len(validation.IsDNS1123Subdomain(name)) > 0 {
			errs = append(errs, field.Invalid(at, name,
				"write a lower-case host name such as s3.example.com, with no wildcard, scheme or port"))
		}
	}
	for i, name := range s.Spec.Hosting.DNSNames {
		hostname(at.Child("hosting", "dnsNames").Index(i), name)
	}
	if e := s.Spec.Hosting.AdvertiseEndpoint; e != nil {
		hostname(at.Child("hosting", "advertiseEndpoint", "dnsName"), e.DNSName)
	}
	for i, name := range s.Spec.Security.Ciphers {
		errs = append(errs, validateMatch(at.Child("security", "ciphers").Index(i), name, cipherName,
			"put one OpenSSL cipher name in each entry")...)
	}
	return errs
}

func (s *ObjectStoreSpec) validatePools(at *field.Path) (errs field.ErrorList) {
	shared, in := &s.SharedPools, at.Child("sharedPools")
	switch own := s.MetadataPool.IsSet() || s.DataPool.IsSet(); {
	case own && (shared.MetadataPoolName != "" || shared.DataPoolName != ""):
		errs = append(errs, field.Forbidden(in,
			"a store uses either metadataPool and dataPool, or shared pools; remove one of the two pairs"))
	case own:
		errs = slices.Concat(s.MetadataPool.validateMetadataPool(at.Child("metadataPool")),
			s.DataPool.validate(at.Child("dataPool")))
	case (shared.MetadataPoolName == "") != (shared.DataPoolName == ""):
		errs = append(errs, field.Required(in, "set both metadataPoolName and dataPoolName"))
	}
	for i, p := range shared.PoolPlacements {
		at := in.Child("poolPlacements").Index(i)
		switch earlier := shared.PoolPlacements[:i]; {
		case slices.ContainsFunc(earlier, func(other PoolPlacement) bool { return other.Name == p.Name }):
			errs = append(errs, field.Invalid(at.Child("name"), p.Name, "another placement has this name; rename one"))
		case p.Default && slices.ContainsFunc(earlier, func(other PoolPlacement) bool { return other.Default }):
			errs = append(errs, field.Invalid(at.Child("default"), true, "another placement is the default; keep only one"))
		case p.Name == DefaultPlacement && !p.Default:
			errs = append(errs, field.Invalid(at.Child("name"), p.Name,
				"this name is reserved for the default placement; choose another name, or set default to true"))
		}
		classes := []string{"STANDARD"}
		for j, class := range p.StorageClasses {
			if slices.Contains(classes, class.Name) {
				errs = append(errs, field.Invalid(at.Child("storageClasses").Index(j).Child("name"), class.Name,
					"the placement already has this storage class; choose another name"))
			}
			classes = append(classes, class.Name)
		}
	}
	return errs
}

func (g *GatewaySpec) validate(at *field.Path) field.ErrorList {
	errs := slices.Concat(g.PodSettings.validate(at),
		validateMetadata(at.Child("service"), g.Service.Labels, g.Service.Annotations))
	switch {
	case g.Port < 0 || g.Port > 65535:
		errs = append(errs, field.Invalid(at.Child("port"), g.Port, "use a port up to 65535"))
	case g.Port == 0 && g.SecurePort == 0:
		errs = append(errs, field.Required(at.Child("port"), "set port, securePort or both"))
	case g.Port == 0 && !g.ServesTLS():
		errs = append(errs, field.Required(at.Child("sslCertificateRef"),
			"securePort is the only port, and it needs a certificate; set the name of the certificate's Secret"))
	case g.Port == g.SecurePort:
		errs = append(errs, field.Invalid(at.Child("securePort"), g.SecurePort, "securePort must differ from port"))
	}
	for i, e := range g.ExternalRGWEndpoints {
		if net.ParseIP(e.IP) == nil && len(validation.IsDNS1123Subdomain(e.Hostname)) > 0 {
			errs = append(errs, field.Invalid(at.Child("externalRgwEndpoints").Index(i), e.IP+e.Hostname,
				"set a valid ip or hostname"))
		}
	}
	errs = append(errs, validateNotNegative(at.Child("instances"), g.Instances, "use 1 or more")...)
	options := func(at *field.Path, names []string) {
		for _, name := range names {
			errs = append(errs, validateMatch(at, name, optionName,
				"use the name of a Ceph option, such as debug_rgw, without leading dashes")...)
		}
	}
	options(at.Child("rgwConfig"), sortedKeys(g.RGWConfig))
	options(at.Child("rgwCommandFlags"), sortedKeys(g.RGWCommandFlags))
	options(at.Child("rgwConfigFromSecret"), sortedKeys(g.RGWConfigFromSecret))
	errs = append(errs, validateSecretKeys(at.Child("rgwConfigFromSecret"), g.RGWConfigFromSecret)...)
	var taken []string
	for i, mount := range g.AdditionalVolumeMounts {
		place := path.Clean(strings.TrimPrefix(mount.SubPath, "/"))
		if !filepath.IsLocal(place) || slices.Contains(taken, place) {
			errs = append(errs, field.Invalid(at.Child("additionalVolumeMounts").Index(i).Child("subPath"), mount.SubPath,
				"give each mount a different path that stays under /var/rgw"))
		}
		taken = append(taken, place)
	}
	return errs
}

// Warnings lists the settings that are valid but probably mistakes.
func (s *CephObjectStore) Warnings() []string {
	warnings := slices.Concat(s.Spec.MetadataPool.warnings("spec.metadataPool"), s.Spec.DataPool.warnings("spec.dataPool"))
	if g := &s.Spec.Gateway; g.SecurePort > 0 && !g.ServesTLS() {
		warnings = append(warnings,
			"spec.gateway.securePort is not served until sslCertificateRef names a Secret with a certificate")
	}
	if !s.Spec.Protocols.Speaks("admin") {
		warnings = append(warnings, "spec.protocols.enableAPIs lacks admin, "+
			"which CephObjectStoreUsers and ObjectBucketClaims need; add admin to use them")
	}
	return warnings
}

// validateObjectStoreUpdate refuses to change the chunk counts of a data pool that exists.
func validateObjectStoreUpdate(old, s *CephObjectStore) field.ErrorList {
	if old.Status.Realm == "" || !old.Spec.DataPool.IsSet() || !specAccepted(old) {
		return nil
	}
	return validateChunksUnchanged(field.NewPath("spec", "dataPool"), &old.Spec.DataPool, &s.Spec.DataPool)
}
