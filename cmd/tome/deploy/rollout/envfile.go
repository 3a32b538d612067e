package rollout

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tome/tome/cmd/tome/internal/files/dotenv"
	"github.com/tome/tome/shared/platform/wholefile"
	"github.com/tome/tome/shared/text/plaintext"
)

// An envFile is a .env file, which need not exist yet.
type envFile struct {
	path   string
	text   string // with "\n" line ends
	crlf   bool
	values map[string]string
}

func readEnvFile(path string) (*envFile, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	f := &envFile{path: path, text: string(text), crlf: bytes.Contains(data, []byte("\r"))}
	if f.values, err = dotenv.Parse(f.text); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// add gives a value to a variable that has none, and saves the file. It fills in
// the variable's blank line if that changes nothing else, or else adds a line.
func (f *envFile) add(name, value string) error {
	want := maps.Clone(f.values)
	want[name] = value
	blank := regexp.MustCompile(`(?m)^([ \t]*(?:export[ \t]+)?` + name + `[ \t]*=)[ \t]*(?:''|"")?[ \t]*$`)
	text := blank.ReplaceAllString(f.text, "${1}"+value)
	if got, err := dotenv.Parse(text); err != nil || !maps.Equal(got, want) {
		if text = f.text; text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		text += name + "=" + value + "\n"
	}
	if err := f.save(text); err != nil {
		return fmt.Errorf("write %s to %s: %w", name, f.path, err)
	}
	f.text, f.values = text, want
	return nil
}

// save replaces the file whole or not at all, with mode 0600.
func (f *envFile) save(text string) error {
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return wholefile.Write(f.path, []byte(text), 0o600)
}

// protect keeps the file from other users.
func (f *envFile) protect() error {
	if err := os.Chmod(f.path, 0o600); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
