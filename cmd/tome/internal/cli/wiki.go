package cli

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/cli/render"
	"github.com/tome/tome/cmd/tome/internal/cli/usage"
	"github.com/tome/tome/shared/ask/wiki"
	"github.com/tome/tome/shared/client"
	tomeapp "github.com/tome/tome/shared/door/app"
	"github.com/tome/tome/shared/door/laptop"
	"github.com/tome/tome/shared/text/pdf"
)

func (a *app) wikiCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "wiki",
		Short: "Keep a folder of linked Markdown pages, for people to read",
		Example: `  tome wiki build
  tome wiki ingest notes/payments.md manual.pdf
  tome wiki query "How are refunds made?" --file
  tome wiki lint`,
	}
	dir := cmd.PersistentFlags().String("dir", "wiki", "the wiki's `FOLDER`")
	cmd.AddCommand(a.wikiIngestCommand(dir), a.wikiBuildCommand(dir), a.wikiQueryCommand(dir), a.wikiLintCommand(dir))
	return cmd
}

func (a *app) wikiIngestCommand(dir *string) *cobra.Command {
	return &cobra.Command{
		Use:     "ingest FILE...",
		Short:   "Turn text, Markdown, HTML, PDF or .docx into a summary and entity pages",
		Example: "  tome wiki ingest notes/payments.md manual.pdf",
		Args:    usage.TakesWords("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			here, err := a.folder()
			if err != nil {
				return err
			}
			files := make([]wiki.File, len(args))
			for i, arg := range args {
				name, inside := sourceName(here, arg)
				files[i] = wiki.File{Path: filepath.Clean(arg), Name: filepath.ToSlash(name), InRepository: inside}
			}
			report, err := onWiki(cmd.Context(), a, *dir, (*render.Page).WikiReport, func(w *wiki.Wiki, ctx context.Context) (wiki.Report, error) {
				return w.Ingest(ctx, files)
			})
			if a.warnOfFailures(report); err == nil && len(report.Failed) > 0 {
				return exitError{status: exitFailure}
			}
			return err
		},
	}
}

func (a *app) wikiBuildCommand(dir *string) *cobra.Command {
	return &cobra.Command{
		Use:     "build",
		Short:   "Write pages on the architecture, the components and the decisions",
		Example: "  tome wiki build --dir docs/wiki",
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := onWiki(cmd.Context(), a, *dir, (*render.Page).WikiReport, (*wiki.Wiki).Build)
			return err
		},
	}
}

func (a *app) wikiQueryCommand(dir *string) *cobra.Command {
	var file bool
	cmd := &cobra.Command{
		Use:     "query QUESTION",
		Short:   "Answer from the pages and from memory, with citations",
		Example: `  tome wiki query "How are refunds made?" --file`,
		Args:    usage.TakesWords("QUESTION"),
		RunE: func(cmd *cobra.Command, args []string) error {
			answer, err := onWiki(cmd.Context(), a, *dir, (*render.Page).WikiAnswer, func(w *wiki.Wiki, ctx context.Context) (wiki.Answer, error) {
				return w.Query(ctx, strings.Join(args, " "), file)
			})
			a.warnOfFailures(answer.Report)
			return err
		},
	}
	cmd.Flags().BoolVar(&file, "file", false, "file the answer as a page")
	return cmd
}

func (a *app) wikiLintCommand(dir *string) *cobra.Command {
	return &cobra.Command{
		Use:     "lint",
		Short:   "Find orphans, broken links and stale pages; exit 1 if there are any",
		Example: "  tome wiki lint --json",
		RunE: func(cmd *cobra.Command, _ []string) error {
			check, err := onWiki(cmd.Context(), a, *dir, (*render.Page).WikiCheck, (*wiki.Wiki).Lint)
			if err == nil && len(check.Findings) > 0 {
				return exitError{status: exitFailure}
			}
			return err
		},
	}
}

func (a *app) warnOfFailures(r wiki.Report) {
	for _, f := range r.Failed {
		a.complain("%s: %s", f.File, f.Error)
	}
}

// onWiki runs an operation on the wiki in dir, and prints its result. It goes as
// one request, so that all its calls have the same project and branch.
func onWiki[Result any](
	ctx context.Context, a *app, dir string, show func(*render.Page, Result), operate func(*wiki.Wiki, context.Context) (Result, error),
) (result Result, err error) {
	if dir == "" {
		return result, usage.Errorf("--dir is empty")
	}
	here, err := a.folder()
	if err != nil {
		return result, err
	}
	var cacheDir string
	if settings, err := tomeapp.ReadSettings(a.getenv); err == nil { // an envoy's user needs none of them
		cacheDir = settings.CacheDir()
	}
	type request struct{ client.Scope }
	result, err = send(ctx, a, func(tome client.Tome, ctx context.Context, req request) (Result, error) {
		return operate(&wiki.Wiki{Dir: dir, Repository: wayToRoot(here, dir), Tome: tome, Scope: req.Scope, PDF: pdf.New(cacheDir)}, ctx)
	}, request{})
	if err != nil {
		return result, err
	}
	return result, output(a, result, show)
}

// wayToRoot returns the path from dir to the root of the repository around here,
// or to here if there is none. It returns "" if dir is outside that.
func wayToRoot(here, dir string) string {
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(here, dir)
	}
	way, err := filepath.Rel(dir, laptop.Root(here))
	if err != nil || strings.Trim(filepath.ToSlash(way), "./") != "" {
		return ""
	}
	return filepath.ToSlash(way)
}
