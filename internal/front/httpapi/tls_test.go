package httpapi_test

import (
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"abumi/internal/domain/project/projecttest"
	"abumi/internal/front/httpapi/httpapitest"
	"abumi/internal/op"
)

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // of a certificate for example.com and loopback, and of a client that trusts it
	defer lender.Close()
	private, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "both.pem")
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...)
	if err := os.WriteFile(file, both, 0o600); err != nil {
		t.Fatal(err)
	}
	f := projecttest.New(t, shop("shop"))
	s := httpapitest.StartWith(t, f.Host, op.ServerOptions{Dir: f.Root, TLSCert: file, TLSKey: file})

	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, s.URL+"/auth/session", strings.NewReader(`{"key": "`+s.Key(op.Read, "ann")+`"}`))
	request.Host = "example.com"
	response, err := lender.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if cookies := response.Cookies(); response.TLS == nil || len(cookies) != 1 || !cookies[0].Secure {
		t.Errorf("%s, with the cookies %v", response.Status, cookies)
	}
}
