package run

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"abumi/internal/base/text"
	"abumi/internal/domain/oversight/question"
)

// String gives the tokens, the calls and the time.
func (c Cost) String() string {
	took := time.Duration(c.Seconds * float64(time.Second)).Round(time.Second)
	return fmt.Sprintf("%s (%d read, %d written), %s, %s", text.Count(c.Tokens(), "token"), c.InputTokens, c.OutputTokens, text.Count(c.ToolCalls, "tool call"), took)
}

// String gives the run in a line.
func (s Summary) String() string {
	return fmt.Sprintf("%s %s, %d of %s: %s, %s", s.ID, s.Status, s.StepsDone, text.Count(s.StepCount, "step"), s.Team, text.Quote(text.Clip(s.Task, 80)))
}

// Markdown says where the run stands, and what a person can do next.
func (s Summary) Markdown() string {
	var page text.Page
	page.Paragraph(fmt.Sprintf("Run %s is %s. %s", s.ID, s.standing(), s.advice()))
	return page.String()
}

func (s Summary) standing() string {
	switch s.Status {
	case Waiting:
		return "waiting for a person"
	case Failed:
		return "stopped by a failure"
	default:
		return string(s.Status)
	}
}

func (s Summary) advice() string {
	switch {
	case s.Status.Over():
		return s.Reason
	case s.Status == Waiting:
		return "See `abumi runs questions`."
	case s.Status == Running || s.Served && s.Status != Failed:
		return "Watch it with `abumi runs follow " + s.ID + "`."
	default:
		return strings.TrimSpace(s.Reason + " Go on with `abumi run --resume " + s.ID + "`.")
	}
}

// Markdown lists the runs.
func (l Listing) Markdown() string {
	var page text.Page
	page.List("", text.Strings(l.Runs))
	if len(l.Runs) == 0 {
		page.Paragraph("No team has run here. Start one with `abumi run TEAM TASK`.")
	} else if l.More {
		page.Paragraph("There are older ones: raise the limit.")
	}
	return page.String()
}

// Name words a step's id, which is empty for the whole.
func (s Step) Name() string { return cmp.Or(s.ID, "the whole") }

// String says how far the step has come.
func (s Step) String() string {
	line := fmt.Sprintf("%s (%s): %s", s.Name(), s.Agent, s.Stage)
	if s.Blocked {
		line += ", blocked"
	}
	if s.Question != "" {
		line += ", waits for " + s.Question
	}
	if s.Loops != (Loops{}) {
		line += fmt.Sprintf("; loops A %d, B %d, C %d", s.Loops.A, s.Loops.B, s.Loops.C)
	}
	return line
}

// String gives the check and its result.
func (c Check) String() string {
	switch c.Result {
	case Fell:
		return fmt.Sprintf("%s: FAILED (%s)", c.Check, strings.ToUpper(string(c.Severity)))
	case Illegible:
		return c.Check + ": NOT PASSED, since the verdict cannot be read"
	case Accepted:
		return c.Check + ": NOT PASSED, and accepted by a person"
	default:
		return c.Check + ": " + string(c.Result)
	}
}

// GateResults words every check of the steps.
func GateResults(steps ...Step) []string {
	var lines []string
	for i := range steps {
		for _, c := range steps[i].Gate {
			lines = append(lines, steps[i].ID+", "+c.String())
		}
	}
	return lines
}

// String gives the remark with its weight and its author.
func (r Remark) String() string {
	return fmt.Sprintf("%s from %s: %s", strings.ToUpper(string(r.Severity)), r.By, r.Text)
}

// String gives the conclusion with all its parts.
func (c Conclusion) String() string {
	var page text.Page
	page.Paragraph("Conclusion: " + c.Conclusion)
	page.List("Reasons", c.Reasons)
	page.List("Objections", c.Objections)
	page.List("Rejected options", c.Rejected)
	page.List("Open points", c.Open)
	return page.String()
}

// Markdown words the run, without its conversation.
func (d Detail) Markdown() string {
	var page text.Page
	page.Title("Run " + d.ID)
	page.List("", []string{"Team: " + d.Team, "Task: " + text.Quote(text.Clip(d.Task, 1000)), "Branch: " + d.Branch, "Cost: " + d.Cost.String()})
	page.List("Steps", text.Strings(d.Steps))
	page.List("Gates", GateResults(d.Steps...))
	for _, c := range d.Conclusions {
		page.Append(c.String())
	}
	if d.Diff != nil {
		page.Append(d.Diff.Markdown())
	}
	for _, q := range d.Open() {
		page.Append(Wording(q))
	}
	if d.Status != Waiting {
		page.Append(d.Summary.Markdown())
	}
	return page.String()
}

// Wording gives a question with its context, its options and the command that answers it.
func Wording(q question.Question) string {
	var page text.Page
	page.Title("Question " + q.ID + ": " + q.Title)
	if q.Context != "" {
		page.Append(text.Fence("text", text.Visible(q.Context)))
	}
	var options []string
	for _, o := range q.Options {
		options = append(options, o.Name+": "+o.Meaning)
	}
	page.List("", options)
	page.Paragraph("Answer with `abumi runs answer " + q.ID + " OPTION [NOTE]`.")
	return page.String()
}

// Questions is what waits for a person, oldest first.
type Questions struct {
	Questions []question.Question `json:"questions"`
}

// Markdown words each question.
func (l Questions) Markdown() string {
	var page text.Page
	for _, q := range l.Questions {
		page.Append(Wording(q))
	}
	if len(l.Questions) == 0 {
		page.Paragraph("No question waits for a person.")
	}
	return page.String()
}

// Markdown says what the answer leads to.
func (a Answered) Markdown() string {
	var page text.Page
	page.Paragraph(fmt.Sprintf("Question %s is answered: %s.", a.Question.ID, a.Question.Answer.Option))
	for _, s := range a.Runs {
		page.Append(s.Markdown())
	}
	return page.String()
}
