package httpapi

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestARenewedCertificateIsServedAndAHalfWrittenOneIsNot(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	pair := func(name string) []byte {
		public, private, _ := ed25519.GenerateKey(nil)
		template := &x509.Certificate{DNSNames: []string{name}}
		signed, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
		must(err)
		key, err := x509.MarshalPKCS8PrivateKey(private)
		must(err)
		return append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	}
	file, now := filepath.Join(t.TempDir(), "both.pem"), time.Now()
	c := &certificate{chainFile: file, keyFile: file, log: slog.New(slog.DiscardHandler), now: func() time.Time { return now }}
	for _, step := range []struct {
		written []byte
		want    string
	}{{pair("first"), "first"}, {pair("torn")[:100], "first"}, {pair("second"), "second"}} {
		must(os.WriteFile(file, step.written, 0o600))
		now = now.Add(time.Minute)
		served, err := c.current(nil)
		if must(err); served.Leaf.DNSNames[0] != step.want {
			t.Errorf("it serves %s, want %s", served.Leaf.DNSNames, step.want)
		}
	}
}
