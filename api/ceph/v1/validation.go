package v1

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func validateRequired(at *field.Path, value, advice string) field.ErrorList {
	if value == "" {
		return field.ErrorList{field.Required(at, advice)}
	}
	return nil
}

func validateMatch(at *field.Path, value string, pattern *regexp.Regexp, advice string) field.ErrorList {
	if !pattern.MatchString(value) {
		return field.ErrorList{field.Invalid(at, value, advice)}
	}
	return nil
}

func validateNotNegative[N int32 | int64](at *field.Path, value N, advice string) field.ErrorList {
	if value < 0 {
		return field.ErrorList{field.Invalid(at, value, advice)}
	}
	return nil
}

func validateRegexp(at *field.Path, value, example string) field.ErrorList {
	if _, err := regexp.Compile(value); err != nil {
		return field.ErrorList{field.Invalid(at, value, err.Error()+"; write a regular expression such as "+example)}
	}
	return nil
}

// crushName also matches an empty name, which stands for the default.
var crushName = regexp.MustCompile(`^([A-Za-z0-9_][A-Za-z0-9_.-]*)?$`)

func validateCrushName(at *field.Path, value string) field.ErrorList {
	return validateMatch(at, value, crushName, "a CRUSH name may contain only letters, digits, '_', '.' and '-'")
}

var clusterIDName = regexp.MustCompile(`^([a-z0-9]([a-z0-9-]*[a-z0-9])?)?$`)

func validateClusterID(id string) field.ErrorList {
	return validateMatch(field.NewPath("spec", "clusterID"), id, clusterIDName,
		"the id is also the name of a ClientProfile; use lower-case letters, digits and hyphens")
}

func validateSecretKeys(at *field.Path, refs map[string]corev1.SecretKeySelector) (errs field.ErrorList) {
	for _, name := range sortedKeys(refs) {
		errs = append(errs, validateSecretKey(at.Key(name), new(refs[name]))...)
	}
	return errs
}

// validateSecretKey accepts nil, for a reference that is not set.
func validateSecretKey(at *field.Path, ref *corev1.SecretKeySelector) field.ErrorList {
	if ref != nil && (ref.Name == "" || ref.Key == "") {
		return field.ErrorList{field.Required(at, "set the Secret's name and key")}
	}
	return nil
}

func validateGatewayURL(at *field.Path, value string) field.ErrorList {
	u, err := url.Parse(strings.TrimSpace(value))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" || u.User != nil ||
		strings.Trim(u.Path, "/")+u.RawQuery != "" {
		// The value is left out, because it may contain a password.
		return field.ErrorList{field.Invalid(at, field.OmitValueType{},
			"write a URL such as https://s3.example.com:443, with no user and no path")}
	}
	return nil
}

// validateLabelName checks a resource's name that becomes the value of a label.
func validateLabelName(name string) field.ErrorList {
	if len(name) > validation.LabelValueMaxLength {
		return field.ErrorList{field.Invalid(field.NewPath("metadata", "name"), name,
			"the name is the value of a label; use at most 63 characters")}
	}
	return nil
}

func validateMetadata(at *field.Path, labels, annotations map[string]string) field.ErrorList {
	return sortErrors(slices.Concat(metavalidation.ValidateLabels(labels, at.Child("labels")),
		apivalidation.ValidateAnnotations(annotations, at.Child("annotations"))))
}

// sortErrors keeps a condition's message stable: Kubernetes' validators iterate over maps in random order.
func sortErrors(errs field.ErrorList) field.ErrorList {
	slices.SortFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	return errs
}

func validateResources(at *field.Path, r corev1.ResourceRequirements) (errs field.ErrorList) {
	for _, name := range sortedKeys(r.Requests) {
		request := r.Requests[name]
		if limit, ok := r.Limits[name]; ok && request.Cmp(limit) > 0 {
			errs = append(errs, field.Invalid(at.Child("requests", string(name)), request.String(),
				"the request is above the limit of "+limit.String()+"; lower the request or raise the limit"))
		}
	}
	return errs
}

func validateDuration(at *field.Path, value string) field.ErrorList {
	if d, err := time.ParseDuration(value); value != "" && (err != nil || d < 0) {
		return field.ErrorList{field.Invalid(at, value, "write a duration with its unit, such as 45s or 10m")}
	}
	return nil
}

// maxDaemons limits the daemons of one resource, so that a typing mistake cannot fill the cluster with pods.
const maxDaemons = 100

func validateCount(at *field.Path, count int32) field.ErrorList {
	if count < 1 || count > maxDaemons {
		return field.ErrorList{field.Invalid(at, count, "use a number from 1 to 100")}
	}
	return nil
}

// validateServiceName checks a resource's name that becomes part of a Service's name.
func validateServiceName(name string, limit int) field.ErrorList {
	if len(name) > limit || len(validation.IsDNS1123Label(name)) > 0 {
		return field.ErrorList{field.Invalid(field.NewPath("metadata", "name"), name,
			fmt.Sprintf("the name is part of a Service's name; use at most %d lower-case letters, digits and hyphens", limit))}
	}
	return nil
}

func sortedKeys[K ~string, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
