package v1

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephobjectstore,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephobjectstores,verbs=create;update;delete,versions=v1,name=cephobjectstore.ceph.rookery.io,admissionReviewVersions=v1

// CephObjectStore is an S3 and Swift service with its pools and gateways, in the CephCluster of its namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=cephos
// +kubebuilder:subresource:scale:specpath=.spec.gateway.instances,statuspath=.status.replicas,selectorpath=.status.selector
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Endpoint",type=string,JSONPath=`.status.info.endpoint`
// +kubebuilder:printcolumn:name="SecureEndpoint",type=string,JSONPath=`.status.info.secureEndpoint`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type CephObjectStore struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ObjectStoreSpec `json:"spec"`
	// +kubebuilder:pruning:PreserveUnknownFields
	Status ObjectStoreStatus `json:"status,omitzero"`
}

// CephObjectStoreList is a list of CephObjectStore resources.
// +kubebuilder:object:root=true
type CephObjectStoreList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []CephObjectStore `json:"items"`
}

// ObjectStoreSpec is the store that the user asks for. It has pools of its own, or sharedPools.
type ObjectStoreSpec struct {
	// MetadataPool describes each of the store's pools but the one for data. It must be replicated.
	// +nullable
	MetadataPool PoolSpec `json:"metadataPool,omitzero"`
	// DataPool holds the objects.
	// +nullable
	DataPool PoolSpec `json:"dataPool,omitzero"`
	// +nullable
	SharedPools SharedPoolsSpec `json:"sharedPools,omitzero"`
	// PreservePoolsOnDelete leaves the pools, with the buckets and users in them, when this resource is deleted.
	PreservePoolsOnDelete bool `json:"preservePoolsOnDelete,omitempty"`
	// +nullable
	Gateway GatewaySpec `json:"gateway,omitzero"`
	// AllowUsersInNamespaces lists the other namespaces that may hold CephObjectStoreUsers of this store; * is any.
	AllowUsersInNamespaces []string `json:"allowUsersInNamespaces,omitempty"`
	// DefaultRealm makes radosgw-admin use this store when it is given none.
	DefaultRealm bool `json:"defaultRealm,omitempty"`
	// +nullable
	Hosting   HostingSpec   `json:"hosting,omitzero"`
	Protocols ProtocolsSpec `json:"protocols,omitzero"`
	// +nullable
	HealthCheck GatewayProbes `json:"healthCheck,omitzero"`
	// +nullable
	Security ObjectSecuritySpec `json:"security,omitzero"`
	Auth     ObjectAuthSpec     `json:"auth,omitzero"`
	// Zone makes the store part of a multisite zone.
	// +nullable
	Zone *ZoneReference `json:"zone,omitempty"`
}

// SharedPoolsSpec puts a store in RADOS namespaces of pools that exist already.
type SharedPoolsSpec struct {
	// MetadataPoolName is a replicated pool, by its name in Ceph.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="metadataPoolName is immutable: the store is there; put the old value back"
	MetadataPoolName string `json:"metadataPoolName,omitempty"`
	// DataPoolName is the pool for the objects.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="dataPoolName is immutable: the objects are there; put the old value back"
	DataPoolName string `json:"dataPoolName,omitempty"`
	// PreserveRadosNamespaceDataOnDelete leaves the buckets and users in the pools when this resource is deleted.
	PreserveRadosNamespaceDataOnDelete bool `json:"preserveRadosNamespaceDataOnDelete,omitempty"`
	// PoolPlacements are further places that a client may choose for a new bucket.
	PoolPlacements []PoolPlacement `json:"poolPlacements,omitempty"`
}

// PoolPlacement is a set of pools for buckets.
type PoolPlacement struct {
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9._/-]+$`
	Name string `json:"name"`
	// Default takes the buckets of clients that choose none.
	Default bool `json:"default,omitempty"`
	// MetadataPoolName holds the buckets' indexes.
	// +kubebuilder:validation:MinLength=1
	MetadataPoolName string `json:"metadataPoolName"`
	// DataPoolName holds the objects of the storage class STANDARD.
	// +kubebuilder:validation:MinLength=1
	DataPoolName string `json:"dataPoolName"`
	// DataNonECPoolName tracks multipart uploads; the metadata pool if empty.
	DataNonECPoolName string `json:"dataNonECPoolName,omitempty"`
	// +kubebuilder:validation:MaxItems=10
	StorageClasses []PlacementClass `json:"storageClasses,omitempty"`
}

// PlacementClass is an S3 storage class and the pool for its objects.
type PlacementClass struct {
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9._/-]+$`
	Name string `json:"name"`
	// +kubebuilder:validation:MinLength=1
	DataPoolName string `json:"dataPoolName"`
}

// GatewaySpec describes the gateways and their Service.
type GatewaySpec struct {
	PodSettings `json:",inline"`

	// Instances is the number of gateways; 1 if not set.
	// +nullable
	Instances int32 `json:"instances,omitempty"`
	// Port is the Service's port for HTTP; none if 0.
	Port int32 `json:"port,omitempty"`
	// SecurePort is the Service's port for HTTPS; none if 0.
	// +nullable
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	SecurePort int32 `json:"securePort,omitempty"`
	// SSLCertificateRef names a Secret with tls.crt and tls.key, or with both under the key cert.
	// +nullable
	SSLCertificateRef string `json:"sslCertificateRef,omitempty"`
	// CABundleRef names a Secret with authorities that the gateways trust, under the key cabundle.
	// +nullable
	CABundleRef string `json:"caBundleRef,omitempty"`
	// +nullable
	Service GatewayServiceSpec `json:"service,omitzero"`
	// RGWConfig holds options for Ceph's configuration database. A change restarts nothing.
	// +nullable
	RGWConfig map[string]string `json:"rgwConfig,omitempty"`
	// RGWConfigFromSecret is the same, with each value read from a Secret in this namespace.
	// +nullable
	RGWConfigFromSecret map[string]corev1.SecretKeySelector `json:"rgwConfigFromSecret,omitempty"`
	// RGWCommandFlags holds options for the command line. A change restarts the gateways.
	// +nullable
	RGWCommandFlags map[string]string `json:"rgwCommandFlags,omitempty"`
	// AdditionalVolumeMounts appear under /var/rgw.
	AdditionalVolumeMounts []ExtraMount `json:"additionalVolumeMounts,omitempty"`
	// DisableMultisiteSyncTraffic keeps these gateways from copying between zones.
	DisableMultisiteSyncTraffic bool `json:"disableMultisiteSyncTraffic,omitempty"`
	// DashboardEnabled shows the store in Ceph's dashboard.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	DashboardEnabled *bool `json:"dashboardEnabled,omitempty"`
	// HostNetwork serves on the nodes' own addresses.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	HostNetwork *bool `json:"hostNetwork,omitempty"`
	// ExternalRGWEndpoints are the gateways of a cluster that something else runs.
	// +nullable
	ExternalRGWEndpoints []GatewayAddress `json:"externalRgwEndpoints,omitempty"`
	// +nullable
	OpsLogSidecar *OpsLogSidecar       `json:"opsLogSidecar,omitempty"`
	ReadAffinity  *GatewayReadAffinity `json:"readAffinity,omitempty"`

	// AllNodes is from an older release of Rook, and has no effect.
	// +nullable
	AllNodes bool `json:"allNodes,omitempty"`
	// Type is from an older release of Rook, and has no effect.
	// +nullable
	Type string `json:"type,omitempty"`
}

// GatewayServiceSpec adds to the Service's metadata.
type GatewayServiceSpec struct {
	Annotations map[string]string `json:"annotations,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
}

// GatewayAddress is a gateway elsewhere.
type GatewayAddress struct {
	IP       string `json:"ip,omitempty"`
	Hostname string `json:"hostname,omitempty"`
}

// OpsLogSidecar prints the log of requests in a container of its own.
type OpsLogSidecar struct {
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
}

// GatewayReadAffinity chooses the replica to read from.
type GatewayReadAffinity struct {
	// +kubebuilder:validation:Enum=localize;balance;default
	Type string `json:"type"`
}

// GatewayProbes adjusts the gateways' probes.
type GatewayProbes struct {
	// +kubebuilder:pruning:PreserveUnknownFields
	ReadinessProbe ProbeSpec `json:"readinessProbe,omitzero"`
	StartupProbe   ProbeSpec `json:"startupProbe,omitzero"`

	// Bucket is from an older release of Rook, and has no effect.
	// +nullable
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Bucket *apiextensionsv1.JSON `json:"bucket,omitempty"`
	// LivenessProbe is from an older release of Rook, and has no effect.
	// +nullable
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	LivenessProbe *apiextensionsv1.JSON `json:"livenessProbe,omitempty"`
}

// HostingSpec gives the store names under which a bucket can be addressed as BUCKET.NAME.
type HostingSpec struct {
	// AdvertiseEndpoint is what users and claims are given, in place of the Service.
	// +nullable
	AdvertiseEndpoint *ObjectEndpoint `json:"advertiseEndpoint,omitempty"`
	// DNSNames are further names, without wildcards.
	DNSNames []string `json:"dnsNames,omitempty"`
}

// ObjectEndpoint is where clients reach a store.
type ObjectEndpoint struct {
	// +kubebuilder:validation:MinLength=1
	DNSName string `json:"dnsName"`
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port   int32 `json:"port"`
	UseTLS bool  `json:"useTls"`
}

// GatewayAPI is a protocol that a gateway can speak.
// +kubebuilder:validation:Enum=s3;s3website;swift;swift_auth;admin;sts;iam;notifications
type GatewayAPI string

// ProtocolsSpec chooses and tunes the protocols.
type ProtocolsSpec struct {
	// EnableAPIs lists those to speak; all if empty. Users and claims need admin.
	// +nullable
	EnableAPIs []GatewayAPI `json:"enableAPIs,omitempty"`
	// +nullable
	S3 S3Spec `json:"s3,omitzero"`
	// +nullable
	Swift SwiftSpec `json:"swift,omitzero"`
}

// S3Spec tunes S3.
type S3Spec struct {
	// Enabled, at false, switches S3 off where enableAPIs is empty.
	// +nullable
	Enabled *bool `json:"enabled,omitempty"`
	// AuthUseKeystone checks S3 keys with Keystone.
	// +nullable
	AuthUseKeystone *bool `json:"authUseKeystone,omitempty"`
}

// SwiftSpec tunes Swift.
type SwiftSpec struct {
	// AccountInURL puts the account's name in each path.
	// +nullable
	AccountInURL *bool `json:"accountInUrl,omitempty"`
	// URLPrefix starts each path; swift if empty. A prefix of / leaves no room for S3.
	// +nullable
	URLPrefix string `json:"urlPrefix,omitempty"`
	// VersioningEnabled lets containers keep old versions.
	// +nullable
	VersioningEnabled *bool `json:"versioningEnabled,omitempty"`
}

// ObjectSecuritySpec covers TLS and the encryption of objects.
type ObjectSecuritySpec struct {
	// Ciphers are OpenSSL's names of those to offer up to TLS 1.2.
	// +kubebuilder:validation:MinItems=0
	// +kubebuilder:validation:MaxItems=1000
	Ciphers []string `json:"ciphers,omitempty"`
	// CipherSuites are those for TLS 1.3.
	// +kubebuilder:validation:MinItems=0
	// +kubebuilder:validation:MaxItems=1000
	CipherSuites []string `json:"cipherSuites,omitempty"`
	// TLSGroups are the groups for the key exchange.
	TLSGroups  []string    `json:"tlsGroups,omitempty"`
	SSLOptions *SSLOptions `json:"sslOptions,omitempty"`
	// KMS holds the keys for SSE-KMS.
	// +nullable
	KMS KMSSpec `json:"kms,omitzero"`
	// S3 holds the keys for SSE-S3.
	// +nullable
	S3 KMSSpec `json:"s3,omitzero"`
	// +nullable
	KeyRotation KeyRotationSpec `json:"keyRotation,omitzero"`
}

// SSLOptions switch protocol versions and OpenSSL's options. Of the versions, only 1.2 and 1.3 are on by default.
type SSLOptions struct {
	DefaultWorkarounds     *bool `json:"defaultWorkarounds,omitempty"`
	NoCompression          *bool `json:"noCompression,omitempty"`
	SingleDiffieHellmanUse *bool `json:"singleDiffieHellmanUse,omitempty"`
	SSLv2                  *bool `json:"sslv2,omitempty"`
	SSLv3                  *bool `json:"sslv3,omitempty"`
	TLSv10                 *bool `json:"tlsv1_0,omitempty"`
	TLSv11                 *bool `json:"tlsv1_1,omitempty"`
	TLSv12                 *bool `json:"tlsv1_2,omitempty"`
}

// ObjectAuthSpec adds ways to authenticate.
type ObjectAuthSpec struct {
	// +nullable
	Keystone *KeystoneSpec `json:"keystone,omitempty"`
}

// KeystoneSpec points at OpenStack's identity service.
type KeystoneSpec struct {
	URL string `json:"url"`
	// ServiceUserSecretName names the Secret with the gateways' own credentials.
	ServiceUserSecretName string   `json:"serviceUserSecretName"`
	AcceptedRoles         []string `json:"acceptedRoles"`
	ImplicitTenants       string   `json:"implicitTenants,omitempty"`
	// +nullable
	TokenCacheSize *int64 `json:"tokenCacheSize,omitempty"`
	// +nullable
	RevocationInterval *int64 `json:"revocationInterval,omitempty"`
}

// ZoneReference names a CephObjectZone.
type ZoneReference struct {
	Name string `json:"name"`
}

// ObjectStoreStatus is what the operator last saw of a store.
type ObjectStoreStatus struct {
	CommonStatus `json:",inline"`

	// Pools describes each of the store's own pools, by its name in Ceph.
	Pools map[string]PoolStatus `json:"pools,omitempty"`
	// Realm is a digest of what the store's realm was last set up with.
	Realm string `json:"realm,omitempty"`
	// Certificates has the SHA-256 of each certificate that a gateway may present. The operator trusts no other.
	Certificates []string `json:"certificates,omitempty"`
	// Info has the endpoint, and the secureEndpoint if there is one.
	// +nullable
	Info      map[string]string `json:"info,omitempty"`
	Endpoints ObjectEndpoints   `json:"endpoints,omitzero"`
	// Replicas counts the gateways' pods, and Selector finds them.
	Replicas int32             `json:"replicas,omitempty"`
	Selector string            `json:"selector,omitempty"`
	Cephx    DaemonCephxStatus `json:"cephx,omitzero"`
}

// ObjectEndpoints lists the URLs of a store's Service.
type ObjectEndpoints struct {
	// +nullable
	Insecure []string `json:"insecure,omitempty"`
	// +nullable
	Secure []string `json:"secure,omitempty"`
}

// Common gives access to the status fields that every kind has.
func (s *CephObjectStore) Common() *CommonStatus { return &s.Status.CommonStatus }

// Unhonoured lists the fields that are set and not carried out.
func (s *CephObjectStore) Unhonoured() []Unhonoured {
	return FindUnhonoured(ObjectStoreRules(), &s.Spec)
}

// ObjectStoreRules gives the support of every field of a CephObjectStore.
func ObjectStoreRules() []FieldRule {
	return slices.Concat(
		innerPoolRules("metadataPool"), innerPoolRules("dataPool"), podRules("gateway"),
		probeRules("healthCheck.readinessProbe", "healthCheck.startupProbe"),
		rulesFor(Honoured, "sharedPools", "preservePoolsOnDelete", "allowUsersInNamespaces", "defaultRealm", "hosting",
			"protocols.enableAPIs", "protocols.s3.enabled", "protocols.swift", "security.ciphers", "security.sslOptions"),
		under("gateway", rulesFor(Honoured, "instances", "port", "securePort", "sslCertificateRef", "service", "rgwConfig",
			"rgwConfigFromSecret", "rgwCommandFlags", "additionalVolumeMounts", "disableMultisiteSyncTraffic", "hostNetwork", "externalRgwEndpoints")),
		under("gateway", rulesFor(Ignored, "caBundleRef", "dashboardEnabled", "opsLogSidecar")),
		rulesFor(Ignored, "security.cipherSuites", "security.tlsGroups", "security.keyRotation"),
		rulesFor(HoldsAll, "zone", "auth", "protocols.s3.authUseKeystone", "security.kms", "security.s3"),
		[]FieldRule{
			{Path: "gateway.readAffinity", Support: Ignored, Same: []string{"default"}},
			{Path: "gateway.type", Support: Ignored, Same: []string{"s3"}, Hint: "use protocols"},
			unneeded("security.keyRotation.schedule", "it only goes with security.keyRotation.enabled"),
			replaced("gateway.allNodes", "use gateway.instances"),
			replaced("healthCheck.bucket", "use healthCheck.readinessProbe"),
			replaced("healthCheck.livenessProbe", "use healthCheck.readinessProbe"),
		},
	)
}
