// Package doctor judges what `kubectl rookery doctor` has observed, and builds the pods that observe. It does no I/O.
package doctor

import (
	"cmp"
	"slices"
)

// Check is a group of related findings.
type Check string

// The checks, in the order of the output.
const (
	CheckSpec    Check = "spec"
	CheckNodes   Check = "nodes"
	CheckNetwork Check = "network"
	CheckClocks  Check = "clocks"
	CheckModules Check = "modules"
	CheckMonDisk Check = "mon-disk"
	CheckDisks   Check = "disks"
	CheckDomains Check = "failure-domains"
)

// Severity says how much a finding matters.
type Severity string

const (
	// Error is a problem that keeps the cluster from working as its spec asks.
	Error Severity = "error"
	// Warning is a problem that affects only some uses, or may get worse.
	Warning Severity = "warning"
	// Unchecked says that a part of a check could not run.
	Unchecked Severity = "unchecked"
	// Note needs no action.
	Note Severity = "note"
	// Passed is the result of a check that ran completely and has only notes.
	Passed Severity = "passed"
	// Skipped is the result of a check that does not apply to the cluster.
	Skipped Severity = "skipped"
)

func (s Severity) rank() int { return slices.Index([]Severity{Error, Warning, Unchecked, Note}, s) }

// Finding is a problem, with all the places that have the problem.
type Finding struct {
	Check    Check    `json:"check"`
	Severity Severity `json:"severity"`
	Where    []string `json:"where"`
	What     string   `json:"what"`
	Fix      string   `json:"fix"`
}

// Outcome is the gravest severity among a check's findings, or Passed or Skipped.
type Outcome struct {
	Check  Check    `json:"check"`
	Result Severity `json:"result"`
}

// Diagnosis is the output of the doctor command. The gravest findings come first.
type Diagnosis struct {
	Checks   []Outcome `json:"checks"`
	Findings []Finding `json:"findings"`
}

// Errors counts the findings of severity Error.
func (d Diagnosis) Errors() (count int) {
	for _, f := range d.Findings {
		if f.Severity == Error {
			count++
		}
	}
	return count
}

// findings collects the findings of one check, and merges those that differ only in their place.
type findings struct {
	list  []Finding
	index map[[3]string]int
}

func (f *findings) add(severity Severity, where, what, fix string) {
	key := [3]string{string(severity), what, fix}
	if i, known := f.index[key]; known {
		f.list[i].Where = append(f.list[i].Where, where)
		return
	}
	f.index[key] = len(f.list)
	f.list = append(f.list, Finding{Severity: severity, Where: []string{where}, What: what, Fix: fix})
}

// Judge runs every check.
func Judge(facts *Facts) Diagnosis {
	d, runsCeph := Diagnosis{Findings: []Finding{}}, !facts.Cluster.Spec.External.Enable
	for _, check := range []struct {
		name    Check
		applies bool
		judge   func(*Facts, *findings)
	}{
		{CheckSpec, facts.Source != Assumed, judgeSpec},
		{CheckNodes, true, judgeNodes},
		{CheckNetwork, true, judgeNetwork},
		{CheckClocks, true, judgeClocks},
		{CheckModules, true, judgeModules},
		{CheckMonDisk, runsCeph, judgeMonDisks},
		{CheckDisks, runsCeph, judgeDisks},
		{CheckDomains, runsCeph, judgeDomains},
	} {
		found, result := findings{index: map[[3]string]int{}}, Skipped
		if check.applies {
			result = Passed
			check.judge(facts, &found)
		}
		for _, finding := range found.list {
			if finding.Severity != Note && (result == Passed || finding.Severity.rank() < result.rank()) {
				result = finding.Severity
			}
			finding.Check = check.name
			d.Findings = append(d.Findings, finding)
		}
		d.Checks = append(d.Checks, Outcome{check.name, result})
	}
	slices.SortStableFunc(d.Findings, func(a, b Finding) int { return cmp.Compare(a.Severity.rank(), b.Severity.rank()) })
	return d
}
