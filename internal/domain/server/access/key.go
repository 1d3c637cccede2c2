package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/domain/project"
)

// Key is all that is kept of a key, which leaves out its secret.
type Key struct {
	ID        string    `json:"id"`
	Name      string    `json:"name,omitempty" jsonschema:"What it is for."`
	Owner     string    `json:"owner"`
	Scope     Scope     `json:"scope" enum:"read,write,review,admin"`
	Projects  []string  `json:"projects" jsonschema:"Empty for all, present and future."`
	CreatedAt time.Time `json:"createdAt"`
	ExpiresAt time.Time `json:"expiresAt,omitzero"`
	RevokedAt time.Time `json:"revokedAt,omitzero"`
}

// Limited reports whether the key is for some projects only. A nil key is that
// of the user at the store's own machine, and has no limits.
func (k *Key) Limited() bool { return k != nil && len(k.Projects) > 0 }

// Reaches reports whether the key is for this project.
func (k *Key) Reaches(id string) bool { return !k.Limited() || slices.Contains(k.Projects, id) }

// Covers reports whether the key is for all that a key with this list of projects is for.
func (k *Key) Covers(projects []string) bool {
	return !k.Limited() || len(projects) > 0 && !slices.ContainsFunc(projects, func(id string) bool { return !k.Reaches(id) })
}

func (k *Key) valid(now time.Time) error {
	switch {
	case !k.RevokedAt.IsZero():
		return fault.Unknown.Errorf("the key was revoked on %s: ask the server's admin for a new one", text.Date(k.RevokedAt))
	case !k.ExpiresAt.IsZero() && !now.Before(k.ExpiresAt):
		return fault.Unknown.Errorf("the key ended on %s: ask the server's admin for a new one", text.Date(k.ExpiresAt))
	}
	return nil
}

// keyPrefix lets secret scanners tell a key.
const keyPrefix = "abumi_"

func newSecret() string { return strings.ToLower(rand.Text() + rand.Text()) }

// hash needs no salt and no stretching, since a secret has 256 random bits.
func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// Identify returns the key that has this secret. It asks the store each time, so
// that a key revoked on one replica is refused by the next request on any.
func Identify(ctx context.Context, h *project.Host, secret string) (*Key, error) {
	if secret == "" {
		return nil, fault.Unknown.Errorf("this needs a key, as X-API-Key or as a Bearer token: `abumi key create` makes one")
	}
	return validKey(ctx, h, "this server has no such key: check it, or ask the server's admin for a new one",
		`SELECT sealed FROM api_keys WHERE hash = $1`, hash(secret))
}

func validKey(ctx context.Context, h *project.Host, otherwise, query string, args ...any) (*Key, error) {
	keys, err := readKeys(store.Light(ctx), h, query, args...)
	if err != nil {
		return nil, err
	}
	if len(keys) == 0 {
		return nil, fault.Unknown.Errorf("%s", otherwise)
	}
	if err := keys[0].valid(h.Now()); err != nil {
		return nil, err
	}
	return &keys[0], nil
}

func readKeys(ctx context.Context, h *project.Host, query string, args ...any) ([]Key, error) {
	s, err := h.Store(ctx)
	if err != nil {
		return nil, err
	}
	return store.Collect(ctx, s, store.Unsealed[Key](s), query, args...)
}
