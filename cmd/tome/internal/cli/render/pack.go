package render

import (
	"github.com/dustin/go-humanize"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/text/lists"
)

// Account says what a pack cost and what it left out. It follows the pack's text.
func (p *Page) Account(c client.Compiled, budget int) {
	files := lists.With(nil, lists.Map(c.Pack.Files, func(f client.PackedFile) string { return f.Path })...)
	p.line("")
	p.line("%s of %s (%s): %s and %s.", humanize.Comma(int64(c.ExactTokenCount)), count(budget, "token"), c.Tokenizer,
		count(len(c.Pack.Memories), "memory"), count(len(files), "file"))
	p.line("Pack %s", c.CompileID)
	title := "Left out" + when(len(c.Omitted) == client.MaxOmissions, ", and perhaps others that are not listed")
	p.section(title, shortList/2, each(c.Omitted, func(o client.Omission) row { return row{o.ID, o.Reason} }))
	p.footer(c.Basis)
	p.modelUse(c.ModelUse)
}
