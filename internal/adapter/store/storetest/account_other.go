//go:build !unix

package storetest

import (
	"errors"
	"syscall"
)

type account struct{}

func unprivileged(string) (account, error) {
	return account{}, errors.New("the tests on PostgreSQL need a Unix system")
}

func (account) attributes() *syscall.SysProcAttr { return nil }
