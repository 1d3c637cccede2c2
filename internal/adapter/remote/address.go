package remote

import (
	"net/netip"
	"net/url"
	"strings"

	"abumi/internal/base/fault"
)

// The variables that name a server.
const (
	EnvURL       = "ABUMI_API_URL"
	EnvKey       = "ABUMI_API_KEY"
	EnvProject   = "ABUMI_PROJECT_ID"
	EnvAllowHTTP = "ABUMI_API_ALLOW_HTTP"
)

// Address returns a server's address in one spelling for all ways of writing it. Without a scheme
// it is https, except on loopback. Its errors do not repeat what was given, which may hold a secret.
func Address(given string) (string, error) {
	given = strings.TrimSpace(given)
	bare := !strings.Contains(given, "://")
	if bare {
		given = "https://" + given
	}
	u, err := url.Parse(given)
	switch {
	case err != nil || u.Hostname() == "" || bare && strings.HasPrefix(u.Host, "abumi_") || u.Scheme != "http" && u.Scheme != "https": // a key given by mistake must not be looked up as a name
		return "", fault.Invalid.Errorf("the server's address is not one that can be called: write it as https://abumi.example.com")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return "", fault.Invalid.Errorf("the server's address may have no password, query or fragment: the key is given apart from it")
	}
	if u.Host = strings.ToLower(u.Host); bare && isLoopback(u.Hostname()) {
		u.Scheme = "http"
	}
	if port := u.Port(); port == "443" && u.Scheme == "https" || port == "80" && u.Scheme == "http" {
		u.Host = strings.TrimSuffix(u.Host, ":"+port)
	}
	return u.Scheme + "://" + u.Host + strings.TrimSuffix(strings.TrimRight(u.EscapedPath(), "/"), "/api/v1"), nil
}

// Exposed reports whether what is sent to an address would cross a network unencrypted.
func Exposed(address string) bool {
	u, err := url.Parse(address)
	return err != nil || u.Scheme != "https" && !isLoopback(u.Hostname())
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// Key returns a key without the space around it, or says why it is none.
func Key(given string) (string, error) {
	const longest = 512
	key := strings.TrimSpace(given)
	if key == "" || len(key) > longest || strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return "", fault.Invalid.Errorf("that is not a key: give the one line that `abumi key create` printed on the server")
	}
	return key, nil
}
