package v1

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// +kubebuilder:webhook:path=/validate-ceph-rook-io-v1-cephobjectstore,mutating=false,failurePolicy=ignore,timeoutSeconds=5,sideEffects=None,groups=ceph.rook.io,resources=cephobjectstores,verbs=create;update;delete,versions=v1,name=cephobjectstore.ceph.rookery.io,admissionReviewVersions=v1

// CephObjectStore is an S3 and Swift service with its pools and gateways, in the CephCluster of the same namespace.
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

// ObjectStoreSpec is the desired state of the object store. Set either metadataPool and dataPool, or sharedPools.
type ObjectStoreSpec struct {
	// MetadataPool configures all of the store's pools except the data pool. It must be replicated.
	// +nullable
	MetadataPool PoolSpec `json:"metadataPool,omitzero"`
	// DataPool stores the objects. It may be replicated or erasure-coded.
	// +nullable
	DataPool PoolSpec `json:"dataPool,omitzero"`
	// +nullable
	SharedPools SharedPoolsSpec `json:"sharedPools,omitzero"`
	// PreservePoolsOnDelete keeps the pools, with their buckets and users, when this resource is deleted.
	PreservePoolsOnDelete bool `json:"preservePoolsOnDelete,omitempty"`
	// +nullable
	Gateway GatewaySpec `json:"gateway,omitzero"`
	// AllowUsersInNamespaces lists other namespaces that may have CephObjectStoreUsers of this store. * allows all.
	AllowUsersInNamespaces []string `json:"allowUsersInNamespaces,omitempty"`
	// DefaultRealm makes radosgw-admin use this store when no realm is given.
	DefaultRealm bool `json:"defaultRealm,omitempty"`
	// +nullable
	Hosting   HostingSpec   `json:"hosting,omitzero"`
	Protocols ProtocolsSpec `json:"protocols,omitzero"`
	// +nullable
	HealthCheck GatewayProbes `json:"healthCheck,omitzero"`
	// +nullable
	Security ObjectSecuritySpec `json:"security,omitzero"`
	Auth     ObjectAuthSpec     `json:"auth,omitzero"`
	// Zone makes the gateways serve a CephObjectZone of this namespace. The zone then has the pools.
	// +nullable
	Zone *ZoneReference `json:"zone,omitempty"`
}

// SharedPoolsSpec puts the store in RADOS namespaces of existing pools, which several stores can share.
type SharedPoolsSpec struct {
	// MetadataPoolName is the replicated pool for the store's metadata, by its name in Ceph. It is immutable.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="metadataPoolName is immutable: the pool contains the store's metadata; restore the old value"
	MetadataPoolName string `json:"metadataPoolName,omitempty"`
	// DataPoolName is the pool for the objects, by its name in Ceph. It is immutable.
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="dataPoolName is immutable: the pool contains the store's objects; restore the old value"
	DataPoolName string `json:"dataPoolName,omitempty"`
	// PreserveRadosNamespaceDataOnDelete keeps the buckets and users in the pools when this resource is deleted.
	PreserveRadosNamespaceDataOnDelete bool `json:"preserveRadosNamespaceDataOnDelete,omitempty"`
	// PoolPlacements lists further sets of pools. A client selects one with the location constraint STORE:NAME.
	PoolPlacements []PoolPlacement `json:"poolPlacements,omitempty"`
}

// PoolPlacement is a set of pools for buckets.
type PoolPlacement struct {
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9._/-]+$`
	Name string `json:"name"`
	// Default uses this placement for the buckets of clients that select no placement.
	Default bool `json:"default,omitempty"`
	// MetadataPoolName is the pool for the bucket indexes.
	// +kubebuilder:validation:MinLength=1
	MetadataPoolName string `json:"metadataPoolName"`
	// DataPoolName is the pool for the objects of the S3 storage class STANDARD.
	// +kubebuilder:validation:MinLength=1
	DataPoolName string `json:"dataPoolName"`
	// DataNonECPoolName is the pool that tracks multipart uploads. Default: metadataPoolName.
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

// GatewaySpec configures the gateways (RGW daemons) and their Service.
type GatewaySpec struct {
	PodSettings `json:",inline"`

	// Instances is the number of gateways. Default: 1.
	// +nullable
	Instances int32 `json:"instances,omitempty"`
	// Port is the Service's port for HTTP. If it is 0 or unset, HTTP is not served.
	Port int32 `json:"port,omitempty"`
	// SecurePort is the Service's port for HTTPS, which needs a certificate. If it is 0 or unset, HTTPS is not served.
	// +nullable
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	SecurePort int32 `json:"securePort,omitempty"`
	// SSLCertificateRef names a Secret that has the keys tls.crt and tls.key, or both values under the key cert.
	// +nullable
	SSLCertificateRef string `json:"sslCertificateRef,omitempty"`
	// CABundleRef names a Secret whose key cabundle contains CA certificates for the gateways to trust.
	// +nullable
	CABundleRef string `json:"caBundleRef,omitempty"`
	// +nullable
	Service GatewayServiceSpec `json:"service,omitzero"`
	// RGWConfig sets the gateways' options in Ceph's configuration database. A change restarts no gateway.
	// +nullable
	RGWConfig map[string]string `json:"rgwConfig,omitempty"`
	// RGWConfigFromSecret is like rgwConfig, but reads each value from a Secret in this namespace.
	// +nullable
	RGWConfigFromSecret map[string]corev1.SecretKeySelector `json:"rgwConfigFromSecret,omitempty"`
	// RGWCommandFlags sets options on the gateways' command line. A change restarts the gateways.
	// +nullable
	RGWCommandFlags map[string]string `json:"rgwCommandFlags,omitempty"`
	// AdditionalVolumeMounts mounts volumes under /var/rgw in the gateways' pods.
	AdditionalVolumeMounts []ExtraMount `json:"additionalVolumeMounts,omitempty"`
	// DisableMultisiteSyncTraffic stops these gateways from replicating data between zones.
	DisableMultisiteSyncTraffic bool `json:"disableMultisiteSyncTraffic,omitempty"`
	// DashboardEnabled gives the Ceph dashboard access to the store, if the cluster runs the dashboard. Default: true.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	DashboardEnabled *bool `json:"dashboardEnabled,omitempty"`
	// HostNetwork runs the gateways on the host network if true, or the pod network if false. Default: as the cluster.
	// +nullable
	// +kubebuilder:pruning:PreserveUnknownFields
	HostNetwork *bool `json:"hostNetwork,omitempty"`
	// ExternalRGWEndpoints lists existing gateways that this operator does not run.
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

// GatewayServiceSpec adds annotations and labels to the gateways' Service.
type GatewayServiceSpec struct {
	Annotations map[string]string `json:"annotations,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
}

// GatewayAddress is the IP address or host name of an external gateway.
type GatewayAddress struct {
	IP       string `json:"ip,omitempty"`
	Hostname string `json:"hostname,omitempty"`
}

// OpsLogSidecar prints the log of requests from a sidecar container named ops-log.
type OpsLogSidecar struct {
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`
}

// GatewayReadAffinity selects the replica that a gateway reads from. It needs Ceph 20.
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

// HostingSpec lists the DNS names under which clients can address a bucket as BUCKET.NAME.
type HostingSpec struct {
	// AdvertiseEndpoint is the address that users and ObjectBucketClaims are given. Default: the store's Service.
	// +nullable
	AdvertiseEndpoint *ObjectEndpoint `json:"advertiseEndpoint,omitempty"`
	// DNSNames lists further DNS names of the store, without wildcards.
	DNSNames []string `json:"dnsNames,omitempty"`
}

// ObjectEndpoint is an address at which clients reach a store.
type ObjectEndpoint struct {
	// +kubebuilder:validation:MinLength=1
	DNSName string `json:"dnsName"`
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port   int32 `json:"port"`
	UseTLS bool  `json:"useTls"`
}

// GatewayAPI is an API that a gateway can serve.
// +kubebuilder:validation:Enum=s3;s3website;swift;swift_auth;admin;sts;iam;notifications
type GatewayAPI string

// ProtocolsSpec selects and configures the APIs that the gateways serve.
type ProtocolsSpec struct {
	// EnableAPIs lists the APIs to serve. Default: all. CephObjectStoreUsers and ObjectBucketClaims need admin.
	// +nullable
	EnableAPIs []GatewayAPI `json:"enableAPIs,omitempty"`
	// +nullable
	S3 S3Spec `json:"s3,omitzero"`
	// +nullable
	Swift SwiftSpec `json:"swift,omitzero"`
}

// S3Spec configures the S3 API.
type S3Spec struct {
	// Enabled, set to false, disables S3. It applies only while enableAPIs is empty. Default: true.
	// +nullable
	Enabled *bool `json:"enabled,omitempty"`
	// AuthUseKeystone verifies S3 keys with Keystone.
	// +nullable
	AuthUseKeystone *bool `json:"authUseKeystone,omitempty"`
}

// SwiftSpec configures the Swift API.
type SwiftSpec struct {
	// AccountInURL makes the account's name part of each Swift URL.
	// +nullable
	AccountInURL *bool `json:"accountInUrl,omitempty"`
	// URLPrefix is the start of each Swift URL's path. Default: swift. With the prefix /, S3 cannot be served.
	// +nullable
	URLPrefix string `json:"urlPrefix,omitempty"`
	// VersioningEnabled lets Swift containers keep old versions of objects.
	// +nullable
	VersioningEnabled *bool `json:"versioningEnabled,omitempty"`
}

// ZoneReference names a CephObjectZone.
type ZoneReference struct {
	Name string `json:"name"`
}

// ObjectStoreStatus is the observed state of the object store.
type ObjectStoreStatus struct {
	CommonStatus `json:",inline"`

	// Pools describes each of the store's own pools, by its name in Ceph.
	Pools map[string]PoolStatus `json:"pools,omitempty"`
	// Realm is a hash of the settings with which the store's realm was last set up.
	Realm string `json:"realm,omitempty"`
	// Certificates lists the SHA-256 of each certificate that a gateway may present. The operator trusts only these.
	Certificates []string `json:"certificates,omitempty"`
	// AMQPLoginChanged is the latest amqpLoginChanged of the store's topics. The gateways restart when it changes.
	AMQPLoginChanged int64 `json:"amqpLoginChanged,omitempty"`
	// Info contains the store's endpoint, and its secureEndpoint if it serves HTTPS.
	// +nullable
	Info      map[string]string `json:"info,omitempty"`
	Endpoints ObjectEndpoints   `json:"endpoints,omitzero"`
	// Replicas is the number of gateway pods. The label selector in selector matches these pods.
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

// Common returns the status fields that every kind has.
func (s *CephObjectStore) Common() *CommonStatus { return &s.Status.CommonStatus }

// Unhonoured lists the unsupported fields that are set.
func (s *CephObjectStore) Unhonoured() []Unhonoured {
	rules := ObjectStoreRules()
	if s.ZoneName() != "" {
		ofZone := []string{"metadataPool", "dataPool", "sharedPools", "defaultRealm"}
		rules = slices.DeleteFunc(rules, func(rule FieldRule) bool {
			top, _, _ := strings.Cut(rule.Path, ".")
			return slices.Contains(ofZone, top)
		})
		for _, path := range ofZone {
			rules = append(rules, ignored(path, "set it on the CephObjectZone or its CephObjectRealm"))
		}
	}
	found := FindUnhonoured(rules, &s.Spec)
	kms, s3, _ := s.Spec.Security.Vaults() // Validate reports the errors
	for _, path := range slices.Concat(kms.Ignored, s3.Ignored) {
		found = append(found, Unhonoured{Field: path, Support: Ignored})
	}
	return found
}

// ObjectStoreRules returns the support level of every field of a CephObjectStore.
func ObjectStoreRules() []FieldRule {
	return slices.Concat(
		innerPoolRules("metadataPool"), innerPoolRules("dataPool"), podRules("gateway"),
		probeRules("healthCheck.readinessProbe", "healthCheck.startupProbe"),
		honoured("sharedPools", "preservePoolsOnDelete", "allowUsersInNamespaces", "defaultRealm", "hosting",
			"protocols", "zone", "auth"),
		under("security", honoured("ciphers", "cipherSuites", "tlsGroups", "sslOptions", "kms", "s3")),
		under("gateway", honoured("instances", "port", "securePort", "sslCertificateRef", "service",
			"rgwConfig", "rgwConfigFromSecret", "rgwCommandFlags", "additionalVolumeMounts",
			"disableMultisiteSyncTraffic", "hostNetwork", "externalRgwEndpoints",
			"caBundleRef", "dashboardEnabled", "opsLogSidecar", "readAffinity")),
		because(rookIgnores,
			ignored("auth.keystone.revocationInterval", "Ceph has no such option"),
			ignored("security.keyRotation", "it applies only to OSDs, in the CephCluster")),
		because(rookDropped,
			FieldRule{Path: "gateway.type", Support: Ignored, Same: []string{"s3"}, Hint: "use protocols"},
			ignored("gateway.allNodes", "use gateway.instances"),
			ignored("healthCheck.bucket", "use healthCheck.readinessProbe"),
			ignored("healthCheck.livenessProbe", "use healthCheck.readinessProbe")),
	)
}
