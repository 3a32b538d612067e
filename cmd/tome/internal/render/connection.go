package render

import "github.com/tome/tome/shared/client"

// A Login is an envoy that later commands go to.
type Login struct {
	URL      string           `json:"url"`
	File     string           `json:"file"`
	Projects []client.Project `json:"projects"` // those that the token may read
}

// Login confirms a login.
func (p *Page) Login(l Login) {
	p.line("Logged in to %s. The token is saved in %s.", l.URL, l.File)
	p.line("Commands now go there, until 'tome logout'; --local keeps one on this machine.")
	p.section("Projects", shortList, rows(l.Projects, func(project client.Project) row { return row{project.ProjectID} }))
}

// A Logout says whether there was a login to remove.
type Logout struct {
	Removed bool   `json:"removed"`
	File    string `json:"file"`
}

// Logout confirms that no login is saved.
func (p *Page) Logout(l Logout) {
	if l.Removed {
		p.line("Logged out. The token itself stays valid until 'tome token revoke' ends it.")
	} else {
		p.line("No login is saved%s.", when(l.File != "", " in "+l.File))
	}
}

// Diagnosis shows each check, and the fix beneath one that has it.
func (p *Page) Diagnosis(d client.Diagnosis) {
	var table []row
	for _, check := range d.Checks {
		table = append(table, row{string(check.Verdict), check.Name, check.Detail})
		if check.Fix != "" {
			table = append(table, row{"", "", "Fix: " + check.Fix})
		}
	}
	p.table("", table)
}
