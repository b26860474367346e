package v1

import (
	"cmp"
	"net"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// DefaultPlacement is the placement that every store has.
const DefaultPlacement = "default-placement"

var optionName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_ -]*$`)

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

// ZoneName returns the name of the CephObjectZone that the store serves, or "" if the store has a zone of its own.
func (s *CephObjectStore) ZoneName() string { return cmp.Or(s.Spec.Zone, &ZoneReference{}).Name }

// ZonePools returns the pools that the spec asks for. A store that serves a CephObjectZone asks for none.
func (s *CephObjectStore) ZonePools() ZonePools {
	spec := &s.Spec
	if s.ZoneName() != "" {
		spec = &ObjectStoreSpec{}
	}
	return ZonePools{s.Name, &spec.MetadataPool, &spec.DataPool, &spec.SharedPools}
}

// Validate lists the settings that cannot work or would harm data. The webhook and the reconciler both call it.
func (s *CephObjectStore) Validate() field.ErrorList {
	at := field.NewPath("spec")
	errs := slices.Concat(validateServiceName(s.Name, 63-len("rook-ceph-rgw-")), s.ZonePools().validate(at),
		s.Spec.Gateway.validate(at.Child("gateway")), s.Spec.Security.validate(at.Child("security")),
		s.Spec.validateKeystone(at))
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
	if s.ZoneName() != "" && len(s.Spec.Gateway.ExternalRGWEndpoints) > 0 {
		errs = append(errs, field.Forbidden(at.Child("zone"), "external gateways are already in a zone; remove this field"))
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
	if g.OpsLogSidecar != nil {
		errs = append(errs, validateResources(at.Child("opsLogSidecar", "resources"), g.OpsLogSidecar.Resources)...)
	}
	return append(errs, validateExtraMounts(at.Child("additionalVolumeMounts"), g.AdditionalVolumeMounts, "/var/rgw")...)
}

// Warnings lists the settings that are valid but probably mistakes.
func (s *CephObjectStore) Warnings() []string {
	warnings := s.ZonePools().warnings()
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

// validateObjectStoreUpdate refuses to leave the store's own zone behind, or to change the chunk counts of its data.
func validateObjectStoreUpdate(old, s *CephObjectStore) field.ErrorList {
	switch zone := s.ZoneName(); {
	case old.Status.Realm == "" || old.ZoneName() != "" || zone == s.Name || !specAccepted(old):
		return nil
	case zone != "":
		return field.ErrorList{field.Invalid(field.NewPath("spec", "zone", "name"), zone,
			"the store's objects are in its own zone; use the name "+s.Name+", or create a second store for the other zone")}
	case !old.Spec.DataPool.IsSet():
		return nil
	default:
		return validateChunksUnchanged(field.NewPath("spec", "dataPool"), &old.Spec.DataPool, &s.Spec.DataPool)
	}
}
