//go:build unix

package storetest

import (
	"os"
	"syscall"
)

// account is who runs PostgreSQL.
type account struct{ credential *syscall.Credential }

// unprivileged hands a folder to the user nobody if this process is root, whom PostgreSQL refuses.
func unprivileged(dir string) (account, error) {
	const nobody = 65534
	if os.Geteuid() != 0 {
		return account{}, nil
	}
	return account{&syscall.Credential{Uid: nobody, Gid: nobody}}, os.Chown(dir, nobody, nobody)
}

// attributes give each program a process group of its own, so that the janitor outlives a Ctrl-C.
func (a account) attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Credential: a.credential, Setpgid: true}
}
