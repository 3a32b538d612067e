// Package login keeps the URL and the token of the envoy that a user has logged
// in to, in a file that only that user can read.
package login

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tome/tome/shared/platform/wholefile"
	"github.com/tome/tome/shared/text/plaintext"
)

// A Login is an envoy, and the token that goes to it.
type Login struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// A File is the path at which a login is kept. The empty one holds none.
type File string

// In returns the file that belongs to a folder of Tome's, which may be "".
func In(dir string) File {
	if dir == "" {
		return ""
	}
	return File(filepath.Join(dir, "login", "envoy.json"))
}

// Load returns the saved login, or the zero one if there is none.
func (f File) Load() (Login, error) {
	data, err := os.ReadFile(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return Login{}, nil
	} else if err != nil {
		return Login{}, fmt.Errorf("read the saved login: %w", err)
	}
	var saved Login
	text, err := plaintext.Decode(data)
	if err != nil || json.Unmarshal(text, &saved) != nil || saved.URL == "" || saved.Token == "" {
		return Login{}, fmt.Errorf("the saved login in %s is damaged: run 'tome login URL' or 'tome logout'", f)
	}
	return saved, nil
}

// Save replaces the saved login in one step, with mode 0600.
func (f File) Save(l Login) error {
	if f == "" {
		return errors.New("there is no config folder to keep the login in; set TOME_HOME")
	}
	dir := filepath.Dir(string(f))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	// Config folders are often kept in git, and TOME_HOME may lie in a checkout.
	if err := os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o600); err != nil {
		return err
	}
	data, err := json.Marshal(l)
	if err != nil {
		return err
	}
	return wholefile.Write(string(f), append(data, '\n'), 0o600)
}

// Remove deletes the saved login, and reports whether there was one.
func (f File) Remove() (bool, error) {
	err := os.Remove(string(f))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
