package access

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/lists"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// Grant is what a new key may do.
type Grant struct {
	Scope    Scope    `json:"scope" enum:"read,write,review,admin"`
	Owner    string   `json:"owner,omitempty" jsonschema:"Who answers for what is done with it. By default, you."`
	Name     string   `json:"name,omitempty" jsonschema:"What it is for."`
	Projects []string `json:"projects,omitempty" jsonschema:"The ids of its projects. By default, all that you have."`
	Expires  string   `json:"expires,omitempty" jsonschema:"When it ends: a date such as 2030-01-31 (at its start, in UTC), an RFC 3339 time, or a span such as 90d or 12h. By default, when yours does."`
}

// Issued is a new key, with the only copy of its secret.
type Issued struct {
	Secret string `json:"key"`
	Key
}

// Issue makes a key. It has no project that the issuer's lacks, and ends no later.
func Issue(ctx context.Context, h *project.Host, issuer *Key, g Grant) (Issued, error) {
	k, err := g.key(issuer, h.Now().UTC().Truncate(time.Millisecond))
	if err != nil {
		return Issued{}, err
	}
	s, err := h.Store(ctx)
	if err != nil {
		return Issued{}, err
	}
	sealed, err := s.Seal(k)
	if err != nil {
		return Issued{}, err
	}
	secret := keyPrefix + newSecret()
	_, err = s.Exec(ctx, `INSERT INTO api_keys (id, hash, sealed) VALUES ($1, $2, $3)`, k.ID, hash(secret), sealed)
	return Issued{secret, k}, err
}

func (g Grant) key(issuer *Key, now time.Time) (Key, error) {
	k := Key{
		ID: store.NewID("k_"), Name: text.Line(g.Name), Owner: text.Line(g.Owner), Scope: g.Scope,
		Projects: lists.Set(g.Projects), CreatedAt: now,
	}
	var err error
	if k.ExpiresAt, err = parseEnd(g.Expires, now); err != nil {
		return Key{}, err
	}
	if issuer != nil {
		if len(k.Projects) == 0 {
			k.Projects = issuer.Projects
		}
		if end := issuer.ExpiresAt; !end.IsZero() && (k.ExpiresAt.IsZero() || k.ExpiresAt.After(end)) {
			k.ExpiresAt = end
		}
	}
	const longest, mostProjects = 100, 200
	unfit := func(s string) bool { return s == "" || s != text.Line(s) || utf8.RuneCountInString(s) > longest }
	switch {
	case k.Scope.rank() < 0:
		return Key{}, fault.Invalid.Errorf("the scope cannot be %q: use read, write, review or admin", text.Clip(string(k.Scope), 40))
	case unfit(k.Owner) || k.Name != "" && unfit(k.Name):
		return Key{}, fault.Invalid.Errorf("a key needs an owner, and its owner and name have at most %d characters each", longest)
	case len(k.Projects) > mostProjects || slices.ContainsFunc(k.Projects, unfit):
		return Key{}, fault.Invalid.Errorf("give at most %d projects, each by its id as `abumi project list` shows it", mostProjects)
	case !issuer.Covers(k.Projects):
		return Key{}, fault.Denied.Errorf("your key can give only the projects that it has: %s", text.Some(issuer.Projects, 10))
	}
	return k, nil
}

// parseEnd gives the zero time for "".
func parseEnd(s string, now time.Time) (time.Time, error) {
	if s = strings.TrimSpace(s); s == "" {
		return time.Time{}, nil
	}
	var end time.Time
	if days, err := strconv.ParseUint(strings.TrimSuffix(s, "d"), 10, 16); err == nil && strings.HasSuffix(s, "d") {
		end = now.AddDate(0, 0, int(days))
	} else if span, err := time.ParseDuration(s); err == nil {
		end = now.Add(span)
	} else if end, err = time.Parse(time.DateOnly, s); err != nil {
		if end, err = time.Parse(time.RFC3339, s); err != nil {
			return end, fault.Invalid.Errorf("%q is no end for a key: give a date such as 2030-01-31, or a span such as 90d or 12h", text.Clip(s, 40))
		}
	}
	if !end.After(now) {
		return end, fault.Invalid.Errorf("a key that ends at %q would never work: give a time to come", s)
	}
	return end.UTC(), nil
}

// Keys is a list of keys, the oldest first.
type Keys struct {
	Keys []Key `json:"keys"`
}

// List returns the keys that have no project which the reader's lacks.
func List(ctx context.Context, h *project.Host, reader *Key) (Keys, error) {
	keys, err := readKeys(ctx, h, `SELECT sealed FROM api_keys`)
	keys = slices.DeleteFunc(keys, func(k Key) bool { return !reader.Covers(k.Projects) })
	slices.SortFunc(keys, func(a, b Key) int { return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID)) })
	return Keys{keys}, err
}

// Revoke ends a key, named by its id or its secret, and with it every sign-in that was made with it.
func Revoke(ctx context.Context, h *project.Host, by *Key, ref string) (Key, error) {
	keys, err := readKeys(ctx, h, `SELECT sealed FROM api_keys WHERE id = $1 OR hash = $2`, text.Line(ref), hash(ref))
	if err != nil {
		return Key{}, err
	}
	if len(keys) == 0 || !by.Covers(keys[0].Projects) {
		return Key{}, fault.NotFound.Errorf("there is no such key: `abumi key list` shows their ids")
	}
	k := keys[0]
	if !k.RevokedAt.IsZero() {
		return k, nil
	}
	k.RevokedAt = h.Now().UTC().Truncate(time.Millisecond)
	s, err := h.Store(ctx)
	if err != nil {
		return Key{}, err
	}
	sealed, err := s.Seal(k)
	if err == nil {
		_, err = s.Exec(ctx, `UPDATE api_keys SET sealed = $1 WHERE id = $2`, sealed, k.ID)
	}
	return k, err
}
