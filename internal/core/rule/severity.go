package rule

import "slices"

// Severity says how much a broken rule matters.
type Severity string

// The severities, gravest first.
const (
	Critical Severity = "critical"
	High     Severity = "high"
	Medium   Severity = "medium"
	Low      Severity = "low"
)

// Choices lists the severities, gravest first.
func (Severity) Choices() []string {
	return []string{string(Critical), string(High), string(Medium), string(Low)}
}

// Rank is 4 for critical down to 1 for low, and 0 for anything else.
func (s Severity) Rank() int {
	return slices.Index([]Severity{Low, Medium, High, Critical}, s) + 1
}

// AtLeast reports whether s is as grave as level, or graver.
func (s Severity) AtLeast(level Severity) bool { return s.Rank() >= level.Rank() }

// IsError reports whether a finding of this severity fails a check.
func (s Severity) IsError() bool { return s.AtLeast(High) }
