package op

import (
	"context"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/domain/server/access"
	auditlog "abumi/internal/domain/server/audit"
	"abumi/internal/domain/server/hosting"
)

// ListAudit shows the audit log.
var ListAudit = Define(Spec{
	Name: "list_audit", Scope: Review, Reach: Global,
	Summary: "List who approved, rejected, cancelled, verified, erased, answered or changed access, the latest first.",
}, func(ctx context.Context, call *Call, in auditlog.Query) (auditlog.Log, error) {
	return auditlog.List(ctx, call.host(), call.Caller.Key, in)
})

// decides reports whether the operation is a person's and changes something in a store. Of the worktree, git keeps the log.
func (s Spec) decides() bool {
	return s.Scope.Persons() && s.Reach != Worktree && !strings.HasPrefix(s.Name, "list_") && !strings.HasPrefix(s.Name, "get_")
}

// audit notes what a person decided. The entry is written first, so that nothing takes effect without one.
func audit(ctx context.Context, inv *invocation, next proceed) error {
	if !inv.decides() {
		return next(ctx)
	}
	db, err := inv.store(ctx)
	if err != nil {
		return err
	}
	entry, err := inv.entry(ctx)
	if err == nil {
		err = auditlog.Save(ctx, db.Store, entry)
	}
	if err != nil {
		return err
	}
	err = next(ctx)
	// If the entry cannot be brought up to date, it stands as unconfirmed.
	switch ctx, kind := context.WithoutCancel(ctx), fault.KindOf(err); {
	case err == nil:
		_ = auditlog.Save(ctx, db.Store, confirmed(entry, inv.out))
	case kind != fault.Unavailable && kind != fault.Internal:
		_ = auditlog.Retract(ctx, db.Store, entry)
	}
	return err
}

func (inv *invocation) entry(ctx context.Context) (e auditlog.Entry, err error) {
	e = auditlog.Entry{
		ID: store.NewID("au_"), At: inv.host().Now().UTC(), By: inv.Author(ctx), Action: inv.Name, Subject: subjectOf(inv.in), Unconfirmed: true,
	}
	if key := inv.Caller.Key; key != nil {
		e.KeyID = key.ID
	}
	if inv.Reach != Global {
		e.Project, err = hosting.IDOf(ctx, inv.Project)
	}
	return e, err
}

func confirmed(e auditlog.Entry, result any) auditlog.Entry {
	e.Unconfirmed = false
	switch result := result.(type) {
	case *access.Issued:
		return confirmed(e, &result.Key)
	case *access.Key:
		if e.Subject = result.String(); len(result.Projects) == 1 {
			e.Project = result.Projects[0]
		}
	case *hosting.Status:
		e.Project, e.Subject = result.ID, result.Source
	default:
		if e.Subject == "" { // it was named by its title, or by the start of its id
			e.Subject = subjectOf(result)
		}
	}
	return e
}

var idPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z]{1,4}_[a-z0-9]{12}$`) })

// subjectOf returns the ids among the fields of an input or a result, or else those of the objects in it.
func subjectOf(value any) string {
	var fields map[string]any
	if data, err := Marshal(value, false); err != nil || json.Unmarshal(data, &fields) != nil {
		return ""
	}
	var own, inner []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if id, _ := fields[name].(string); idPattern().MatchString(id) {
			own = append(own, id)
		}
		object, _ := fields[name].(map[string]any)
		if id, _ := object["id"].(string); idPattern().MatchString(id) {
			inner = append(inner, id)
		}
	}
	if own == nil {
		own = inner
	}
	return strings.Join(own, " ")
}
