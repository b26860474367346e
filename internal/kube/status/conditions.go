package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/rookery-io/rookery/internal/kube"
	"github.com/rookery-io/rookery/internal/redact"
)

// The condition types.
const (
	ConditionReady           = "Ready"
	ConditionReconciling     = "Reconciling"
	ConditionStalled         = "Stalled"
	ConditionDegraded        = "Degraded"
	ConditionFieldsIgnored   = "FieldsIgnored"
	ConditionDeletionBlocked = "DeletionIsBlocked"
)

const (
	maxListed  = 10
	maxMessage = 8192
)

// Conditions writes one resource's conditions for one generation.
type Conditions struct {
	List       *[]metav1.Condition
	Generation int64
}

// Summarise sets Ready, Reconciling, Stalled and Degraded from a report, and returns Ready.
func (c Conditions) Summarise(r *Report) metav1.Condition {
	findings := slices.Clone(r.Findings)
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(b.Level, a.Level) })
	only := func(levels ...Level) []Finding {
		return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !slices.Contains(levels, f.Level) })
	}

	blocking, stalled := only(Stalled, Failed, Waiting), only(Stalled)
	if len(blocking) == 0 {
		c.set(ConditionReady, metav1.ConditionTrue, "Ready", r.ReadyMessage)
	} else {
		c.set(ConditionReady, metav1.ConditionFalse, blocking[0].Reason, join(blocking))
	}
	// kstatus does not allow Reconciling and Stalled together.
	if len(stalled) > 0 {
		blocking = nil
	}
	c.flag(ConditionReconciling, blocking)
	c.flag(ConditionStalled, stalled)
	c.Optional(ConditionDegraded, only(Degraded))
	return *meta.FindStatusCondition(*c.List, ConditionReady)
}

// Optional sets a condition that is present only while it has findings.
func (c Conditions) Optional(conditionType string, findings []Finding) {
	if len(findings) == 0 {
		meta.RemoveStatusCondition(c.List, conditionType)
		return
	}
	c.flag(conditionType, findings)
}

func (c Conditions) flag(conditionType string, findings []Finding) {
	if len(findings) == 0 {
		c.set(conditionType, metav1.ConditionFalse, "Not"+conditionType, "")
		return
	}
	c.set(conditionType, metav1.ConditionTrue, findings[0].Reason, join(findings))
}

func (c Conditions) set(conditionType string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(c.List, metav1.Condition{
		Type: conditionType, Status: status, Reason: reason, ObservedGeneration: c.Generation,
		Message: kube.Shorten(redact.Keys(message), maxMessage),
	})
}

// join joins the messages. If they are too long, each reason gets an equal share, so that no reason hides another.
func join(findings []Finding) string {
	findings = slices.CompactFunc(slices.Clone(findings), func(a, b Finding) bool { return a.Message == b.Message })
	const separator, noteSize = ". ", 64
	total, used := 0, map[string]int{}
	for _, f := range findings {
		total, used[f.Reason] = total+len(f.Message)+len(separator), 0
	}
	var messages, notes []string
	omitted := map[string]int{}
	for _, f := range findings {
		first := used[f.Reason] == 0
		used[f.Reason] += len(f.Message) + len(separator)
		if first || total <= maxMessage || used[f.Reason] <= maxMessage/len(used)-noteSize {
			messages = append(messages, f.Message)
		} else {
			omitted[f.Reason]++
		}
	}
	for _, reason := range slices.Sorted(maps.Keys(omitted)) {
		notes = append(notes, fmt.Sprintf("%d more of %s", omitted[reason], reason))
	}
	if len(notes) > 0 {
		messages = append(messages, "not shown for lack of space: "+strings.Join(notes, ", "))
	}
	return strings.Join(messages, separator)
}

// List joins names for a message, leaving out the end of a long list.
func List(names []string) string {
	if len(names) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	}
	return strings.Join(names, ", ")
}

// Count joins a number and a noun: "1 host", "3 hosts".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if noun == "chassis" {
		return fmt.Sprintf("%d %s", n, noun)
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
