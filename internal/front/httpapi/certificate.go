package httpapi

import (
	"crypto/tls"
	"log/slog"
	"sync"
	"time"

	"abumi/internal/base/fault"
)

// certificate is the server's own, which is read again now and then so that renewing it needs no restart.
type certificate struct {
	chainFile, keyFile string
	log                *slog.Logger
	now                func() time.Time

	mu     sync.Mutex
	loaded tls.Certificate
	readAt time.Time
}

func (c *certificate) read() error {
	c.readAt = c.now()
	loaded, err := tls.LoadX509KeyPair(c.chainFile, c.keyFile)
	if err != nil {
		return fault.Invalid.Errorf("read the certificate: %w: --tls-cert and --tls-key take PEM files", err)
	}
	c.loaded = loaded
	return nil
}

// current keeps to the last sound pair while a renewal has written only one of the files.
func (c *certificate) current(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.now().Sub(c.readAt).Abs() >= time.Minute {
		if err := c.read(); err != nil {
			c.log.Warn("the certificate stays as it was", "error", err)
		}
	}
	return new(c.loaded), nil
}

// config gives nil if no file is named.
func (c *certificate) config() (*tls.Config, error) {
	if c.chainFile == "" {
		return nil, nil
	}
	return &tls.Config{GetCertificate: c.current, MinVersion: tls.VersionTLS12}, c.read()
}
