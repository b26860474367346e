package v1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// DashboardSpec configures the Ceph dashboard, which is Ceph's web interface.
type DashboardSpec struct {
	Enabled bool `json:"enabled,omitempty"`
	// URLPrefix is the URL path under which the dashboard is served, for use behind a proxy.
	URLPrefix string `json:"urlPrefix,omitempty"`
	// Port is the dashboard's port. Default: 8443 with ssl, and 7000 without.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
	// SSL serves the dashboard over HTTPS.
	SSL bool `json:"ssl,omitempty"`
	// PrometheusEndpoint is the URL of the Prometheus server from which the dashboard reads the data for its graphs.
	PrometheusEndpoint string `json:"prometheusEndpoint,omitempty"`
	// PrometheusEndpointSSLVerify verifies the certificate of prometheusEndpoint.
	PrometheusEndpointSSLVerify bool `json:"prometheusEndpointSSLVerify,omitempty"`
}

// MonitoringSpec configures Ceph's Prometheus metrics.
type MonitoringSpec struct {
	// Enabled creates ServiceMonitors for the mgr and ceph-exporter, once the ServiceMonitor CRD is installed.
	Enabled bool `json:"enabled,omitempty"`
	// MetricsDisabled disables the mgr's prometheus module and ceph-exporter.
	MetricsDisabled bool `json:"metricsDisabled,omitempty"`
	// Port is the port on which the mgr serves metrics. Default: 9283.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
	// Interval is how often the mgr collects metrics, such as 15s.
	Interval string `json:"interval,omitempty"`
	// ExternalMgrEndpoints lists the mgrs of an external cluster. The active mgr is found without this list.
	// +nullable
	ExternalMgrEndpoints []MgrEndpoint `json:"externalMgrEndpoints,omitempty"`
	// ExternalMgrPrometheusPort is the port on which the external mgrs serve metrics. Default: 9283.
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

// ExporterSpec configures ceph-exporter, which serves the performance counters of the daemons on each node.
type ExporterSpec struct {
	// PerfCountersPrioLimit is the lowest priority that a counter must have to be served.
	// +kubebuilder:default=5
	PerfCountersPrioLimit *int64 `json:"perfCountersPrioLimit,omitempty"`
	// StatsPeriodSeconds is how often ceph-exporter reads the counters, in seconds.
	// +kubebuilder:default=5
	StatsPeriodSeconds *int64 `json:"statsPeriodSeconds,omitempty"`
	// HostNetwork runs ceph-exporter on the host network if true, or the pod network if false. Default: as the cluster.
	// +nullable
	HostNetwork *bool `json:"hostNetwork,omitempty"`
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	Port int32 `json:"port,omitempty"`
}

// CrashCollectorSpec configures the pods that send the daemons' crash dumps to the mgr.
type CrashCollectorSpec struct {
	// Disable runs no crash collector pods.
	Disable *bool `json:"disable,omitempty"`
	// DaysToRetain is how many days Ceph keeps a crash report. Default: Ceph's own setting.
	DaysToRetain int64 `json:"daysToRetain,omitempty"`
}

// LogCollectorSpec makes the daemons also log to rotated files under dataDirHostPath.
type LogCollectorSpec struct {
	Enabled bool `json:"enabled,omitempty"`
	// Periodicity is how often the log files are rotated. Default: daily.
	// +kubebuilder:validation:Pattern=`^$|^(hourly|daily|weekly|monthly|1h|24h|1d)$`
	Periodicity string `json:"periodicity,omitempty"`
	// MaxLogSize rotates a log file early when it reaches this size, such as 500M. Default: no limit.
	MaxLogSize *resource.Quantity `json:"maxLogSize,omitempty"`
}
