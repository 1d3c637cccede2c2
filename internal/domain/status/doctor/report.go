package doctor

import (
	"fmt"
	"strings"

	"abumi/internal/base/text"
)

// Status is how one link stands.
type Status string

// The statuses. Only Failed makes the command fail.
const (
	OK      Status = "ok"
	Warning Status = "warn" // it may be meant, or cannot be told from here
	Failed  Status = "fail"
)

// Check is the state of one link between an agent and the record.
type Check struct {
	Client string `json:"client,omitempty"`
	Name   string `json:"name"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Report holds the checks, first the project's and then each client's.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

// Markdown gives the report as a person reads it.
func (r Report) Markdown() string {
	var b strings.Builder
	count, client := map[Status]int{}, ""
	for _, c := range r.Checks {
		if c.Client != client {
			client = c.Client
			fmt.Fprintf(&b, "\n%s\n", client)
		}
		count[c.Status]++
		fmt.Fprintf(&b, "%-4s  %-10s  %s\n", c.Status, c.Name, text.Line(c.Detail))
		if c.Fix != "" {
			fmt.Fprintf(&b, "%18sfix: %s\n", "", text.Line(c.Fix))
		}
	}
	fmt.Fprintf(&b, "\n%s, %s\n", text.Count(count[Failed], "failure"), text.Count(count[Warning], "warning"))
	return b.String()
}

func ok(name, detail string) Check { return Check{Name: name, Status: OK, Detail: detail} }

func warning(name, detail, fix string) Check {
	return Check{Name: name, Status: Warning, Detail: detail, Fix: fix}
}

func failed(name, detail, fix string) Check {
	return Check{Name: name, Status: Failed, Detail: detail, Fix: fix}
}
