package access

import (
	"context"
	"time"

	"abumi/internal/adapter/store"
	"abumi/internal/base/fault"
	"abumi/internal/domain/project"
)

// How long passes last, unless their key ends first.
const (
	SignInLife = 7 * 24 * time.Hour
	LinkLife   = 5 * time.Minute
)

// The kinds of pass. The kind is hashed with the secret, so that neither works as the other.
const (
	cookiePass = "cookie:"
	linkPass   = "link:"
)

// SignIn returns the value of a cookie that stands in for the key.
func SignIn(ctx context.Context, h *project.Host, k *Key) (string, error) {
	return newPass(ctx, h, k, cookiePass, SignInLife)
}

// SignedIn returns the key that a cookie stands in for.
func SignedIn(ctx context.Context, h *project.Host, cookie string) (*Key, error) {
	return validKey(ctx, h, "the sign-in has ended: sign in again",
		`SELECT k.sealed FROM passes p JOIN api_keys k ON k.id = p.api_key WHERE p.hash = $1 AND p.expires_at > $2`,
		hash(cookiePass+cookie), h.Now().UnixMilli())
}

// SignOut ends a cookie.
func SignOut(ctx context.Context, h *project.Host, cookie string) error {
	s, err := h.Store(ctx)
	if err == nil {
		_, err = s.Exec(ctx, `DELETE FROM passes WHERE hash = $1`, hash(cookiePass+cookie))
	}
	return err
}

// NewLink returns a token that [Redeem] takes once.
func NewLink(ctx context.Context, h *project.Host, k *Key) (string, error) {
	return newPass(ctx, h, k, linkPass, LinkLife)
}

// Redeem uses up the token of a link, and returns its key.
func Redeem(ctx context.Context, h *project.Host, token string) (*Key, error) {
	const spent = "the link has been used or is too old: run `abumi serve --open` again, or sign in with a key"
	s, err := h.Store(ctx)
	if err != nil {
		return nil, err
	}
	var ids []string
	err = store.Project{Store: s}.Write(ctx, func(ctx context.Context) (err error) {
		ids, err = store.Collect(ctx, s, store.Column[string],
			`DELETE FROM passes WHERE hash = $1 AND expires_at > $2 RETURNING api_key`, hash(linkPass+token), h.Now().UnixMilli())
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		return nil, fault.Unknown.Errorf(spent)
	}
	return validKey(ctx, h, spent, `SELECT sealed FROM api_keys WHERE id = $1`, ids[0])
}

func newPass(ctx context.Context, h *project.Host, k *Key, kind string, life time.Duration) (string, error) {
	s, err := h.Store(ctx)
	if err != nil {
		return "", err
	}
	if _, err := s.Exec(ctx, `DELETE FROM passes WHERE expires_at <= $1`, h.Now().UnixMilli()); err != nil {
		return "", err
	}
	secret := newSecret()
	_, err = s.Exec(ctx, `INSERT INTO passes (hash, api_key, expires_at) VALUES ($1, $2, $3)`, hash(kind+secret), k.ID, h.Now().Add(life).UnixMilli())
	return secret, err
}
