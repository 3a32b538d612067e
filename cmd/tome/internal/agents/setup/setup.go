// Package setup connects coding agents and git to Tome, by editing their
// configuration in place and leaving the rest of it byte for byte.
//
// [Run] works out every change before it makes one, so a file that it cannot
// understand stops it with nothing written. [Diagnose] says why hooks that are set up might not fire.
package setup

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tome/tome/shared/platform/source/gitsource"
	"github.com/tome/tome/shared/text/lists"
	"github.com/tome/tome/shared/text/redact"
)

const git = "git"

// Clients returns the names of all that can be connected.
func Clients() []string {
	var names []string
	for _, a := range agents() {
		names = append(names, a.name)
	}
	return append(names, git)
}

// Options say what to do, and describe the machine.
type Options struct {
	Clients []string // from [Clients]; with none, those that are found
	Flags   []string // for every command that is written
	Global  bool     // the user's configuration, and not the repository's
	Remove  bool
	DryRun  bool

	Dir        string // absolute: any folder of the repository
	Executable string // absolute: the running tome
	Getenv     func(string) string
	LookPath   func(string) (string, error)
}

// A Report says what was done, or in a dry run what would be.
type Report struct {
	DryRun   bool     `json:"dry_run"`
	Remove   bool     `json:"remove"`
	Root     string   `json:"root,omitempty"` // empty for the user's configuration
	Clients  []string `json:"clients"`
	NotFound []string `json:"not_found"`
	Files    []File   `json:"files"`
	Notes    []string `json:"notes"` // what is left for the user to do or know
}

// A File is one that holds, or held, entries of Tome's.
type File struct {
	Client  string   `json:"client"`
	Path    string   `json:"path"`
	Action  Action   `json:"action"`
	Entries []string `json:"entries"` // in words; empty on removal
}

// An Action is what happens to a file.
type Action string

// The actions.
const (
	Create    Action = "create"
	Update    Action = "update"
	Delete    Action = "delete"
	Unchanged Action = "unchanged"
)

// A run is the state of one call of [Run].
type run struct {
	Options
	home     string
	checkout *gitsource.Checkout // nil outside a repository, and if Global
	report   Report
	edits    map[string]*edit // by real path, since clients may share a file through a link
	steps    []func() error
}

// Run connects or disconnects clients. Running it again changes nothing, and
// finishes a run that failed while writing.
func Run(ctx context.Context, o Options) (Report, error) {
	r := &run{Options: o, home: o.Getenv("HOME"), edits: map[string]*edit{}, report: Report{
		DryRun: o.DryRun, Remove: o.Remove, Clients: []string{}, NotFound: []string{}, Files: []File{}, Notes: []string{},
	}}
	if err := r.plan(ctx); err != nil {
		return Report{}, fmt.Errorf("%w; nothing was changed", err)
	}
	if o.DryRun {
		return r.report, nil
	}
	for _, step := range r.steps {
		if err := step(); err != nil {
			return Report{}, fmt.Errorf("%w; mend that and run it again to finish", err)
		}
	}
	return r.report, nil
}

func (r *run) plan(ctx context.Context) error {
	for _, word := range r.Flags {
		if strings.ContainsFunc(word, unicode.IsControl) || redact.String(word) != word {
			return errors.New("a project's name is written to shared files, so it must be on one line and hold no secret")
		}
	}
	if err := r.locate(ctx); err != nil {
		return err
	}
	found := len(r.Clients) == 0
	for _, a := range agents() {
		if found && !r.Remove && !r.isInstalled(a) {
			r.report.NotFound = append(r.report.NotFound, a.name)
		} else if found || slices.Contains(r.Clients, a.name) {
			if err := r.planAgent(a); err != nil {
				return err
			}
		}
	}
	if !slices.Contains(r.Clients, git) && (!found || r.Global && !r.Remove) {
		return nil
	}
	err := r.planGit(ctx)
	if _, ok := errors.AsType[noHooks](err); ok && (found || r.Remove) {
		r.advise("No git hooks: %v.", err)
		return nil
	}
	return err
}

// locate finds the folder whose configuration is meant.
func (r *run) locate(ctx context.Context) error {
	if r.Global {
		if !filepath.IsAbs(r.home) {
			return errors.New("--global needs HOME to name your home folder")
		}
		return nil
	}
	checkout, err := gitsource.Discover(ctx, r.Dir)
	switch {
	case err == nil:
		r.checkout, r.report.Root = checkout, checkout.Root
	case errors.Is(err, gitsource.ErrNotRepository):
		r.report.Root = r.Dir
	default:
		return err
	}
	if sameFile(r.report.Root, r.home) {
		return errors.New("this is your home folder, not a project's: go to a repository, or give --global")
	}
	return nil
}

func (r *run) note(format string, args ...any) {
	r.report.Notes = lists.With(r.report.Notes, fmt.Sprintf(format, args...))
}

// advise adds a note that matters only to somebody who is connecting.
func (r *run) advise(format string, args ...any) {
	if !r.Remove {
		r.note(format, args...)
	}
}
