package render

import (
	"path/filepath"
	"strings"

	"github.com/tome/tome/cmd/tome/internal/agents/setup"
)

// Setup lists the files that connect clients, and says what is left to do. A dry
// run or a verbose page also shows Tome's entries in each.
func (p *Page) Setup(r setup.Report) {
	changed := 0
	for _, f := range r.Files {
		action := string(f.Action)
		if f.Action != setup.Unchanged {
			changed++
			action = when(r.DryRun, "would ") + action + when(!r.DryRun, "d")
		}
		p.line("%-8s  %-9s  %s", f.Client, action, strings.TrimPrefix(f.Path, when(r.Root != "", r.Root+string(filepath.Separator))))
		if r.DryRun || p.verbose {
			for _, entry := range f.Entries {
				p.line("            %s", entry)
			}
		}
	}
	switch {
	case len(r.Files) == 0 && r.Remove:
		p.prose("There is nothing of Tome's to remove.")
	case len(r.Clients) == 0:
		p.prose("Found nothing to connect.")
	case changed == 0:
		p.prose("Already set up: nothing to change.")
	case r.DryRun:
		p.prose("This was a dry run: nothing was changed.")
	}
	if len(r.NotFound) > 0 {
		p.prose("Not found here: " + join(r.NotFound) + ". Name one to connect it anyway: 'tome setup " + r.NotFound[0] + "'.")
	}
	if len(r.Notes) > 0 {
		p.gap()
	}
	for _, note := range r.Notes {
		p.wrap("", note)
	}
}
