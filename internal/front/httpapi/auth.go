package httpapi

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/domain/server/access"
	"abumi/internal/op"
)

const cookieName = "abumi_session"

// keyedRoute is a route that needs a key.
type keyedRoute func(*exchange, *access.Key) error

func (s *server) keyed(next keyedRoute) route {
	return func(x *exchange) error {
		key, err := s.identify(x)
		if err != nil {
			return err
		}
		x.keyID = key.ID
		if err := s.limits.allow(key.ID, s.host.Now()); err != nil {
			return err
		}
		return next(x, key)
	}
}

// identify finds the key that a request shows, or else the one that its cookie stands in for.
func (s *server) identify(x *exchange) (*access.Key, error) {
	secret := strings.TrimSpace(x.Request.Header.Get("X-API-Key"))
	if scheme, token, _ := strings.Cut(x.Request.Header.Get("Authorization"), " "); secret == "" && strings.EqualFold(scheme, "Bearer") {
		secret = strings.TrimSpace(token)
	}
	cookie, err := x.Cookie(cookieName)
	if secret != "" || err != nil {
		return s.lookUp(x, func(ctx context.Context) (*access.Key, error) { return access.Identify(ctx, s.host, secret) })
	}
	if err := fromOwnPage(x.Request); err != nil {
		return nil, err
	}
	return s.lookUp(x, func(ctx context.Context) (*access.Key, error) { return access.SignedIn(ctx, s.host, cookie.Value) })
}

// lookUp asks the store for a key. The caller is still a stranger, so the store's own words go to the log alone.
func (s *server) lookUp(x *exchange, find func(context.Context) (*access.Key, error)) (*access.Key, error) {
	leave, err := s.limits.lookUps.take(1, mostInFlight)
	if err != nil {
		return nil, err
	}
	defer leave()
	ctx, cancel := context.WithTimeout(x.Context(), lookUpTime)
	defer cancel()
	key, err := find(ctx)
	if err != nil && fault.KindOf(err) != fault.Unknown && x.Context().Err() == nil {
		s.log.Error("cannot look up a key", "error", err)
		return nil, fault.Unavailable.Errorf("the server's database does not answer: try again shortly")
	}
	return key, err
}

// fromOwnPage refuses what a browser sends for another site. SameSite alone
// would let in a page on another port or on a sibling domain.
func fromOwnPage(r *http.Request) error {
	switch r.Header.Get("Sec-Fetch-Site") {
	case "", "same-origin", "none": // without it, the check of Origin has spoken
		return nil
	}
	return fault.Denied.Errorf("another site's page may not use your sign-in")
}

func (s *server) signIn(x *exchange) error {
	if err := fromOwnPage(x.Request); err != nil {
		return err
	}
	body, err := readBody(x, x.Body, 4<<10)
	if err != nil {
		return err
	}
	var in struct{ Key, Token string }
	if err := json.Unmarshal(body, &in); err != nil {
		return fault.Invalid.Errorf(`send {"key": …} or {"token": …} as JSON`)
	}
	key, err := s.lookUp(x, func(ctx context.Context) (*access.Key, error) {
		if in.Token != "" {
			return access.Redeem(ctx, s.host, in.Token)
		}
		return access.Identify(ctx, s.host, strings.TrimSpace(in.Key))
	})
	if err != nil {
		return err
	}
	x.keyID = key.ID
	if err := s.limits.allow(key.ID, s.host.Now()); err != nil {
		return err
	}
	who, err := op.Whoami.Run(x.Context(), &op.Call{Host: s.host, Caller: op.Caller{Key: key}}, struct{}{})
	if err != nil {
		return err
	}
	cookie, err := access.SignIn(x.Context(), s.host, key)
	if err != nil {
		return err
	}
	x.setCookie(cookie, int(access.SignInLife.Seconds()))
	return x.sendJSON(http.StatusOK, who)
}

func (s *server) signOut(x *exchange) error {
	if err := fromOwnPage(x.Request); err != nil {
		return err
	}
	if cookie, err := x.Cookie(cookieName); err == nil {
		end := func(ctx context.Context) (*access.Key, error) { return nil, access.SignOut(ctx, s.host, cookie.Value) }
		if _, err := s.lookUp(x, end); err != nil {
			return err
		}
	}
	x.setCookie("", -1)
	x.WriteHeader(http.StatusNoContent)
	return nil
}

func (x *exchange) setCookie(value string, seconds int) {
	http.SetCookie(x.ResponseWriter, &http.Cookie{
		Name: cookieName, Value: value, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteStrictMode,
		// Behind a proxy, the page's own origin says whether the browser has TLS.
		Secure: x.TLS != nil || strings.HasPrefix(x.Request.Header.Get("Origin"), "https:"),
	})
}
