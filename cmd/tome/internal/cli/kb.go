package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/render"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/laptop"
)

// documentPatience is how long an envoy is given to read a document.
const documentPatience = 10 * time.Minute

func (a *app) kbCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:        "kb",
		Short:      "Keep manuals and other documents for search to cite",
		SuggestFor: []string{"docs", "documents"},
		Example: `  tome kb add manual.pdf faq.md
  tome search "reset the router" --layer document`,
	}
	cmd.AddCommand(a.kbAddCommand(), &cobra.Command{
		Use:     "list",
		Short:   "List the documents",
		Example: "  tome kb list",
		Args:    takes(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return ask(cmd.Context(), a, client.Tome.ListDocuments, client.ListDocumentsRequest{}, (*render.Page).Documents)
		},
	}, &cobra.Command{
		Use:     "remove NAME",
		Short:   "Delete a document",
		Example: "  tome kb remove manual.pdf",
		Args:    takes("NAME"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return ask(cmd.Context(), a, client.Tome.RemoveDocument, client.RemoveDocumentRequest{Name: args[0]}, (*render.Page).RemovedDocument)
		},
	})
	return cmd
}

func (a *app) kbAddCommand() *cobra.Command {
	var name string
	cmd := &cobra.Command{
		Use:   "add FILE...",
		Short: "Add text, Markdown, HTML or PDF, in place of any earlier version",
		Example: `  tome kb add manual.pdf help/*.md
  tome kb add ~/Downloads/manual-v2.pdf --name manual.pdf`,
		Args: func(cmd *cobra.Command, args []string) error {
			if name != "" && len(args) > 1 {
				return usagef("--name is for one file")
			}
			return takes("FILE")(cmd, args[:min(1, len(args))])
		},
		RunE: func(cmd *cobra.Command, files []string) error {
			names, err := a.documentNames(files, name)
			if err != nil {
				return err
			}
			return a.addDocuments(cmd.Context(), files, names)
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "store it as `NAME` (default: its path in the repository, or else the file's name)")
	return cmd
}

func (a *app) documentNames(files []string, given string) (names []string, err error) {
	dir, err := a.folder()
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		name := laptop.RepositoryPath(dir, file)
		if !filepath.IsLocal(name) {
			name = filepath.Base(name)
		}
		if i := slices.Index(names, name); i >= 0 && files[i] != file {
			return nil, usagef("%s and %s would both be named %s; add one of them with --name", files[i], file, name)
		}
		names = append(names, cmp.Or(given, name))
	}
	return names, nil
}

// addDocuments goes on past a file that is at fault, and fails at the end.
func (a *app) addDocuments(ctx context.Context, files, names []string) error {
	added := client.DocumentList{Documents: []client.Document{}}
	var status error
	err := a.connect(ctx, func(c *connection) error {
		for i, file := range files {
			d := client.Document{Name: names[i], State: client.DocumentFailed}
			if content, err := readUpload(file); err != nil {
				d.Error = err.Error()
			} else if d, err = addAndWait(ctx, c, client.AddDocumentRequest{Name: names[i], Content: content}); err != nil {
				return fmt.Errorf("%s: %w", file, err)
			}
			if added.Documents = append(added.Documents, d); d.State == client.DocumentFailed {
				fmt.Fprintln(a.Stderr, "tome:", render.Clean(render.DocumentFault(d)))
				status = exitError{status: exitFailure}
			}
		}
		return nil
	})
	if len(added.Documents) == 0 {
		return err
	}
	return cmp.Or(output(a, added, (*render.Page).AddedDocuments), err, status)
}

func readUpload(file string) ([]byte, error) {
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		return nil, errors.New("it is a folder; name the files in it")
	}
	f, err := os.Open(file)
	if err != nil {
		return nil, errors.Unwrap(err) // without the path, which is said already
	}
	defer f.Close()
	content, err := io.ReadAll(io.LimitReader(f, client.MaxDocumentBytes+1))
	if len(content) > client.MaxDocumentBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB; split it", client.MaxDocumentBytes>>20)
	}
	return content, err
}

// addAndWait returns the document once it is no longer pending.
func addAndWait(ctx context.Context, c *connection, req client.AddDocumentRequest) (client.Document, error) {
	d, err := sendOver(ctx, c, client.Tome.AddDocument, req)
	deadline := time.Now().Add(documentPatience)
	for pause := 20 * time.Millisecond; err == nil && d.State == client.DocumentPending; pause = min(pause*3/2, time.Second) {
		if time.Now().After(deadline) {
			return d, errors.New("it has not been read yet; it stays queued, and 'tome kb list' shows how it stands")
		}
		time.Sleep(pause)
		list, err := sendOver(ctx, c, client.Tome.ListDocuments, client.ListDocumentsRequest{})
		i := slices.IndexFunc(list.Documents, func(listed client.Document) bool { return listed.Name == d.Name })
		switch code := client.CodeOf(err); {
		case code == client.CodeUnavailable, code == client.CodeRateLimited:
		case err != nil:
			return d, err
		case i < 0:
			return d, errors.New("it was removed before it was read")
		default:
			d = list.Documents[i]
		}
	}
	return d, err
}
