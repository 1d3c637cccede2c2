// Package upload sends a team server what a machine stored before it logged in. The local store stays as it is.
package upload

import (
	"context"
	"fmt"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/architecture/change"
	"abumi/internal/domain/knowledge/memory"
	"abumi/internal/domain/project"
)

// Taking is the server's side of an upload. Each thing keeps its id, so sending it again adds nothing.
var Taking = project.Errand[Parcel, Report]{Name: "relay_upload", Reads: true, Do: take}

// Parcel is a part of an upload.
type Parcel struct {
	Memories []memory.Bundle `json:"memories,omitempty"`
	Changes  []change.Bundle `json:"changeRequests,omitempty"`
	By       memory.Actor    `json:"-"`
}

// Report says what came of an upload.
type Report struct {
	Memories Tally    `json:"memories"`
	Changes  Tally    `json:"changeRequests"`
	Alerts   int      `json:"alerts"`  // that the server now has
	Lowered  int      `json:"lowered"` // new memories that were a person's or verified, which the key cannot say
	Refused  []string `json:"refused"` // each with its id and the reason
}

// Tally counts things of one sort.
type Tally struct {
	Added int `json:"added"`
	Known int `json:"known"` // the server had it, or one that says the same
}

func take(ctx context.Context, p *project.Project, parcel Parcel) (Report, error) {
	var r Report
	for _, b := range parcel.Memories {
		added, err := memory.Unpack(ctx, p, b, parcel.By)
		if err := r.count(&r.Memories, b.Memory.ID, added, err); err != nil {
			return r, err
		}
		if added && !parcel.By.Person && (b.Memory.ByPerson || b.Memory.Verified != nil) {
			r.Lowered++
		}
	}
	for _, b := range parcel.Changes {
		added, err := change.Unpack(ctx, p, b, parcel.By.Person)
		if err := r.count(&r.Changes, b.ID, added, err); err != nil {
			return r, err
		}
	}
	return r, nil
}

// count notes what came of one thing, and returns an error that is not that thing's own fault.
func (r *Report) count(t *Tally, id string, added bool, err error) error {
	switch {
	case fault.KindOf(err) == fault.Invalid:
		r.Refused = append(r.Refused, text.Clip(id, 40)+": "+err.Error())
	case err != nil:
		return err
	case added:
		t.Added++
	default:
		t.Known++
	}
	return nil
}

// Markdown words the report.
func (r Report) Markdown() string {
	var page text.Page
	page.List("", []string{r.Memories.words("memory"), r.Changes.words("change request"), text.Count(r.Alerts, "alert") + " in step"})
	if r.Lowered > 0 {
		page.Paragraph("A person had written or verified " + text.Count(r.Lowered, "memory") +
			", which only a key with review scope can say. They are stored as an agent's would be, and a reviewer can verify them again.")
	}
	page.List("Refused, and still in the local store", r.Refused)
	return page.String()
}

func (t Tally) words(noun string) string {
	return fmt.Sprintf("%s added, %d there already", text.Count(t.Added, noun), t.Known)
}
