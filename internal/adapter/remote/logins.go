package remote

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"abumi/internal/base/fault"
	"abumi/internal/base/text"
	"abumi/internal/base/wholefile"
)

// LoginsFile is the file in abumi's home that holds the user's keys.
const LoginsFile = "logins.json"

// Login is a key, with the address that the user gave it for.
type Login struct {
	Address  string   `json:"address"`
	Key      string   `json:"key"`
	Projects []string `json:"projects,omitempty"` // the ids that the key reached, when last asked
	// Checkouts has the server's id for each checkout whose record has none, or another.
	Checkouts map[string]string `json:"checkouts,omitempty"`
}

// Logins is one login for each server, the latest first.
type Logins []Login

// LoadLogins reads the logins in a home folder. Without the file there are none.
func LoadLogins(home string) (Logins, error) {
	file := filepath.Join(home, LoginsFile)
	info, err := os.Stat(file)
	if err != nil {
		return nil, nil //nolint:nilerr // a home that cannot be entered holds no login, and the store says what is wrong with it
	}
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return nil, fault.Denied.Errorf("others can read or write %s, so it is not used: if it is yours, run `chmod 600` on it", file)
	}
	var logins Logins
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(text.Decode(data), &logins)
	}
	if err != nil {
		return nil, fault.Invalid.Errorf("%s cannot be read: delete it, and run `abumi login` again", file)
	}
	return logins, nil
}

// At returns the login for an address, or nil.
func (l Logins) At(address string) *Login {
	if i := slices.IndexFunc(l, func(login Login) bool { return login.Address == address }); i >= 0 {
		return &l[i]
	}
	return nil
}

// Without returns the logins for all other addresses.
func (l Logins) Without(address string) Logins {
	return slices.DeleteFunc(slices.Clone(l), func(login Login) bool { return login.Address == address })
}

// Save writes the logins for the user's eyes only. With none, it removes the file.
func (l Logins) Save(home string) error {
	file := filepath.Join(home, LoginsFile)
	if len(l) == 0 {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("remove the login: %w", err)
		}
		return nil
	}
	data, err := json.MarshalIndent(l, "", "  ") //nolint:gosec // keeping the key is the point
	if err == nil {
		err = os.MkdirAll(home, 0o700)
	}
	if err == nil {
		err = wholefile.Write(file, bytes.NewReader(data), 0o600)
	}
	if err != nil {
		return fmt.Errorf("keep the login: %w", err)
	}
	return nil
}
