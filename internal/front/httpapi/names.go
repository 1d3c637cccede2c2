package httpapi

import (
	"crypto/x509"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/op"
)

// names are those by which the server may be reached. Checking them keeps a
// web page from reaching it through a name that the page's author controls.
type names struct {
	loopback    bool     // it listens there alone
	given       []string // host or host:port, in lower case
	certificate *x509.Certificate
}

func newNames(listening net.Addr, o op.ServerOptions, certificate *x509.Certificate) names {
	n := names{loopback: addrPort(listening).Addr().IsLoopback(), certificate: certificate}
	for _, name := range append([]string{hostOf(o.Addr)}, o.Hosts...) {
		if u, err := url.Parse(name); err == nil && u.Host != "" {
			name = u.Host
		}
		if name = strings.ToLower(strings.TrimSpace(name)); name != "" {
			n.given = append(n.given, name)
		}
	}
	return n
}

func addrPort(listening net.Addr) netip.AddrPort { return listening.(*net.TCPAddr).AddrPort() }

func hostOf(hostPort string) string {
	return strings.ToLower((&url.URL{Host: hostPort}).Hostname())
}

// url is where the server's own machine reaches it.
func (n names) url(listening net.Addr) string {
	at := addrPort(listening)
	u := url.URL{Scheme: "http", Host: netip.AddrPortFrom(at.Addr().Unmap(), at.Port()).String()}
	if at.Addr().IsUnspecified() {
		u.Host = "localhost:" + strconv.Itoa(int(at.Port()))
	}
	if n.certificate != nil {
		u.Scheme = "https"
	}
	return u.String()
}

func (n names) check(r *http.Request) error {
	if !n.allows(r.Host) {
		return fault.Denied.Errorf("this server does not go by the name %q: start it with --host NAME", text.Clip(r.Host, 80))
	}
	if origin := r.Header.Get("Origin"); origin != "" && !n.isOwn(origin, r) {
		return fault.Denied.Errorf("pages from %q may not call this server", text.Clip(origin, 80))
	}
	return nil
}

func (n names) allows(hostPort string) bool {
	host := hostOf(hostPort)
	if address, err := netip.ParseAddr(host); err == nil && (address.IsLoopback() || !n.loopback) {
		return true // an address cannot be rebound
	}
	return host == "localhost" || slices.ContainsFunc(n.given, func(name string) bool { return hostOf(name) == host }) ||
		n.certificate != nil && n.certificate.VerifyHostname(host) == nil
}

// isOwn reports whether a page is the server's own: one from where the request went, or,
// since a proxy may rewrite Host, from a public name that the server was given.
func (n names) isOwn(origin string, r *http.Request) bool {
	u, err := url.Parse(strings.ToLower(origin))
	if err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || r.TLS != nil) {
		return false
	}
	return u.Host == strings.ToLower(r.Host) || u.Scheme == "https" && slices.Contains(n.given, u.Host)
}
