package v1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// DashboardSpec describes Ceph's web interface.
type DashboardSpec struct {
	Enabled bool `json:"enabled,omitempty"`
	// URLPrefix is the path that it is served under, for use behind a proxy.
	URLPrefix string `json:"urlPrefix,omitempty"`
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
	// SSL serves it over HTTPS.
	SSL bool `json:"ssl,omitempty"`
	// PrometheusEndpoint is where it gets the data for its graphs.
	PrometheusEndpoint string `json:"prometheusEndpoint,omitempty"`
	// PrometheusEndpointSSLVerify checks that endpoint's certificate.
	PrometheusEndpointSSLVerify bool `json:"prometheusEndpointSSLVerify,omitempty"`
}

// MonitoringSpec describes Ceph's Prometheus metrics.
type MonitoringSpec struct {
	// Enabled creates ServiceMonitors.
	Enabled bool `json:"enabled,omitempty"`
	// MetricsDisabled switches the mgr's prometheus module off.
	MetricsDisabled bool `json:"metricsDisabled,omitempty"`
	// Port is where the mgr serves metrics; 9283 if unset.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
	// Interval is how often the mgr gathers them, such as 15s.
	Interval string `json:"interval,omitempty"`
	// ExternalMgrEndpoints are the mgrs of an external cluster.
	// +nullable
	ExternalMgrEndpoints []MgrEndpoint `json:"externalMgrEndpoints,omitempty"`
	// ExternalMgrPrometheusPort is where those serve metrics.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	ExternalMgrPrometheusPort int32         `json:"externalMgrPrometheusPort,omitempty"`
	Exporter                  *ExporterSpec `json:"exporter,omitempty"`

	// RulesNamespace is from an older release of Rook, and has no effect.
	// +nullable
	RulesNamespace string `json:"rulesNamespace,omitempty"`
}

// MgrEndpoint is the address of a mgr outside Kubernetes.
type MgrEndpoint struct {
	IP        string                  `json:"ip"`
	Hostname  string                  `json:"hostname,omitempty"`
	NodeName  string                  `json:"nodeName,omitempty"`
	TargetRef *corev1.ObjectReference `json:"targetRef,omitempty"`
}

// ExporterSpec describes ceph-exporter, which serves each node's performance counters.
type ExporterSpec struct {
	// PerfCountersPrioLimit is the lowest priority of counter that is served.
	// +kubebuilder:default=5
	PerfCountersPrioLimit *int64 `json:"perfCountersPrioLimit,omitempty"`
	// StatsPeriodSeconds is how often counters are read.
	// +kubebuilder:default=5
	StatsPeriodSeconds *int64 `json:"statsPeriodSeconds,omitempty"`
	// HostNetwork overrides the cluster's choice of network for the exporter.
	// +nullable
	HostNetwork *bool `json:"hostNetwork,omitempty"`
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
}

// CrashCollectorSpec describes the pods that hand crash dumps to the mgr.
type CrashCollectorSpec struct {
	// Disable runs none.
	Disable *bool `json:"disable,omitempty"`
	// DaysToRetain is how long Ceph keeps a crash report.
	DaysToRetain int64 `json:"daysToRetain,omitempty"`
}

// LogCollectorSpec makes daemons log to rotated files on their nodes too.
type LogCollectorSpec struct {
	Enabled bool `json:"enabled,omitempty"`
	// Periodicity is how often the files are rotated.
	// +kubebuilder:validation:Pattern=`^$|^(hourly|daily|weekly|monthly|1h|24h|1d)$`
	Periodicity string `json:"periodicity,omitempty"`
	// MaxLogSize rotates a file early once it is this big.
	MaxLogSize *resource.Quantity `json:"maxLogSize,omitempty"`
}
