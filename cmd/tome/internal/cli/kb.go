package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/cli/render"
	"github.com/tome/tome/cmd/tome/internal/cli/usage"
	"github.com/tome/tome/cmd/tome/internal/conn"
	"github.com/tome/tome/shared/client"
)

func (a *app) kbCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:        "kb",
		Short:      "Keep manuals and other documents for search to cite",
		SuggestFor: []string{"docs", "documents"},
		Example: `  tome kb add manual.pdf faq.md
  tome search "reset the router" --layer document`,
	}
	cmd.AddCommand(a.kbAddCommand(), a.kbAudienceCommand(), &cobra.Command{
		Use:     "list",
		Short:   "List the documents",
		Example: "  tome kb list",
		RunE:    asks(a, client.Tome.ListDocuments, (*render.Page).Documents),
	}, &cobra.Command{
		Use:     "remove NAME",
		Short:   "Delete a document",
		Example: "  tome kb remove manual.pdf",
		RunE: func(cmd *cobra.Command, args []string) error {
			return ask(cmd.Context(), a, client.Tome.RemoveDocument, client.RemoveDocumentRequest{Name: args[0]}, (*render.Page).RemovedDocument)
		},
	})
	return cmd
}

func audiences() []client.Audience { return []client.Audience{client.ForStaff, client.ForCustomers} }

func (a *app) kbAudienceCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "audience staff|customers NAME",
		Short:   "Say whether the support agent may quote a document to customers",
		Example: "  tome kb audience staff runbook.md",
		Args:    usage.Takes("AUDIENCE", "NAME"),
		RunE: func(cmd *cobra.Command, args []string) error {
			audience, err := usage.Choose("audience", args[0], audiences())
			if err != nil {
				return err
			}
			req := client.SetDocumentAudienceRequest{Name: args[1], Audience: audience}
			return ask(cmd.Context(), a, client.Tome.SetDocumentAudience, req, (*render.Page).DocumentAudience)
		},
	}
}

func (a *app) kbAddCommand() *cobra.Command {
	var name, meantFor string
	cmd := &cobra.Command{
		Use:   "add FILE...",
		Short: "Add text, Markdown, HTML, PDF, .docx or a folder of them, in place of any earlier version",
		Example: `  tome kb add manual.pdf runbook.md
  tome kb add runbooks/ --audience staff
  tome kb add ~/Downloads/manual-v2.pdf --name manual.pdf`,
		Args: func(cmd *cobra.Command, args []string) error {
			if name != "" && len(args) > 1 {
				return usage.Errorf("--name is for one file")
			}
			return usage.Takes("FILE")(cmd, args[:min(1, len(args))])
		},
		RunE: func(cmd *cobra.Command, files []string) error {
			dir, err := a.folder()
			if err != nil {
				return err
			}
			plan, err := planUploads(dir, files, name)
			if err != nil {
				return err
			}
			var audience client.Audience
			if cmd.Flags().Changed("audience") {
				if audience, err = usage.Choose("audience", meantFor, audiences()); err != nil {
					return err
				}
			}
			return a.addDocuments(cmd.Context(), plan, audience)
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "store it as `NAME` (default: its path in the repository, or else the file's name)")
	cmd.Flags().StringVar(&meantFor, "audience", "",
		"mean it for `WHOM`: staff, or customers, to whom the support agent may quote it (default: as before, or else customers)")
	usage.Offer(cmd, "audience", audiences())
	return cmd
}

// An upload is a file, and the request that lacks only its content.
type upload struct {
	client.AddDocumentRequest
	file string
}

// An uploadPlan is what the arguments of `kb add` come to.
type uploadPlan struct {
	uploads []upload
	folders []*documentFolder
}

// planUploads names each file, and each document of a folder, by its path in the repository around dir.
func planUploads(dir string, files []string, givenName string) (plan uploadPlan, _ error) {
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || !info.IsDir() {
			name, inside := sourceName(dir, file)
			if err := plan.add(file, cmp.Or(givenName, name), name, inside); err != nil {
				return plan, err
			}
			continue
		} else if givenName != "" {
			return plan, usage.Errorf("--name is for one file, and %s is a folder", file)
		}
		folder, err := readDocumentFolder(dir, file)
		for i := 0; err == nil && i < len(folder.documents); i++ {
			name := folder.documents[i]
			err = plan.add(folder.file(name), name, name, folder.inside)
		}
		if err != nil {
			return plan, err
		}
		plan.folders = append(plan.folders, folder)
	}
	return plan, nil
}

// add takes a file once, and refuses a second one of the same name.
func (p *uploadPlan) add(file, name, path string, inside bool) error {
	u := upload{client.AddDocumentRequest{Name: name}, file}
	if inside {
		u.Path = filepath.ToSlash(path)
	}
	i := slices.IndexFunc(p.uploads, func(other upload) bool { return other.Name == name })
	if i < 0 {
		p.uploads = append(p.uploads, u)
	} else if first := p.uploads[i]; first.file != file && (!inside || first.Path != u.Path) {
		return usage.Errorf("%s and %s would both be named %s; add one of them with --name", first.file, file, name)
	}
	return nil
}

// addDocuments goes on past a file that is at fault, and fails at the end.
func (a *app) addDocuments(ctx context.Context, plan uploadPlan, audience client.Audience) error {
	added := render.Added{Documents: []client.Document{}, FromFolder: len(plan.folders) > 0}
	for _, folder := range plan.folders {
		added.Skipped = append(added.Skipped, folder.skipped...)
	}
	if skipped := added.Skipped; len(plan.uploads) == 0 && len(skipped) > 0 {
		return fmt.Errorf("found no document to add, and skipped %d, such as %s (%s)", len(skipped), skipped[0].Name, skipped[0].Reason)
	} else if len(plan.uploads) == 0 {
		return errors.New("found no document to add")
	}
	var status error
	err := a.connect(ctx, func(c *conn.Conn) (err error) {
		for _, u := range plan.uploads {
			u.Audience = audience
			d := client.Document{Name: u.Name, State: client.DocumentFailed}
			if u.Content, err = readUpload(u.file); err != nil {
				d.Error = err.Error()
			} else if d, err = c.AddAndWait(ctx, u.AddDocumentRequest); added.FromFolder && client.CodeOf(err) == client.CodeInvalid {
				d = client.Document{Name: u.Name, State: client.DocumentFailed, Error: err.Error()}
			} else if err != nil {
				return fmt.Errorf("%s: %w", u.file, err)
			}
			if added.Documents = append(added.Documents, d); d.State == client.DocumentFailed {
				a.complain("%s", render.DocumentFault(d))
				status = exitError{status: exitFailure}
			}
		}
		added.Left, err = plan.leftBehind(ctx, c)
		return err
	})
	if len(added.Documents) == 0 {
		return err
	}
	return cmp.Or(output(a, added, (*render.Page).AddedDocuments), err, status)
}

// leftBehind returns the documents that are served under a folder's name, and that it no longer gives.
func (p *uploadPlan) leftBehind(ctx context.Context, c *conn.Conn) (names []string, _ error) {
	if len(p.folders) == 0 {
		return nil, nil
	}
	list, err := c.ListDocuments(ctx, client.ListDocumentsRequest{})
	for _, d := range list.Documents {
		if d.Chunks > 0 && !d.Stale && slices.ContainsFunc(p.folders, func(f *documentFolder) bool { return f.lacks(d.Name) }) {
			names = append(names, d.Name)
		}
	}
	return names, err
}
