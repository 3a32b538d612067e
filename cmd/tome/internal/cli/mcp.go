package cli

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/tome/tome/cmd/tome/internal/server"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/laptop"
	"github.com/tome/tome/shared/mcpserver"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp [DIR]",
		Short: "Serve memory to an agent, over MCP on standard input and output",
		Long: "Serve memory to an agent, over MCP on standard input and output, until the input ends.\n" +
			"The agent's client starts it: 'tome setup' arranges that. The tools are ask, search, recall,\n" +
			"compile, remember and log_task.",
		Example: `  claude mcp add tome -- tome mcp
  tome mcp ~/src/shop        # for a client that starts in another folder
  tome mcp --project shop    # that project, and no other`,
		Args:              takes("[DIR]"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				a.dir = args[0]
			}
			return a.serveMCP(cmd.Context())
		},
	}
}

func (a *app) serveMCP(ctx context.Context) error {
	envoy, err := a.envoy()
	if err != nil {
		return err
	}
	serve := func(log *slog.Logger, tome client.Tome) error {
		return mcpserver.Stdio{Version: a.Version, Log: log, Tome: tome, Project: a.project}.Serve(ctx, a.Stdin, a.Stdout)
	}
	if envoy != nil {
		return serve(slog.New(slog.NewTextHandler(a.Stderr, nil)), agentsTome{Tome: envoy, app: a, envoy: envoy})
	}
	return a.withLaptop(ctx, newProgress(a.Stderr, false), func(l *laptop.Laptop) error {
		working, stop := context.WithCancel(ctx)
		var background sync.WaitGroup
		defer background.Wait()
		defer stop()
		background.Go(func() { server.Background(working, l.App) })
		return serve(l.App.Log, agentsTome{Tome: l.Tome(), app: a})
	})
}

// An agentsTome makes the requests of the MCP tools as commands would in the
// working folder. It is safe for concurrent use.
type agentsTome struct {
	client.Tome
	app   *app
	envoy *client.HTTP // nil on this machine
}

// relay looks at the checkout afresh for each request, and so shares no [remote].
func relay[Request, Result any](ctx context.Context, t agentsTome, call method[Request, Result], req Request) (Result, error) {
	if t.envoy == nil {
		return call(t.Tome, ctx, req)
	}
	return sendRemotely(ctx, &remote{HTTP: t.envoy, folder: t.app.folder}, call, req)
}

func (t agentsTome) Route(ctx context.Context, req client.RouteRequest) (client.Answer, error) {
	return relay(ctx, t, client.Tome.Route, req)
}

func (t agentsTome) Search(ctx context.Context, req client.SearchRequest) (client.SearchResults, error) {
	return relay(ctx, t, client.Tome.Search, req)
}

func (t agentsTome) RecallFile(ctx context.Context, req client.RecallFileRequest) (client.File, error) {
	return relay(ctx, t, client.Tome.RecallFile, req)
}

func (t agentsTome) RecallProject(ctx context.Context, req client.RecallProjectRequest) (client.Overview, error) {
	return relay(ctx, t, client.Tome.RecallProject, req)
}

func (t agentsTome) RecallTask(ctx context.Context, req client.RecallTaskRequest) (client.Task, error) {
	return relay(ctx, t, client.Tome.RecallTask, req)
}

func (t agentsTome) ShowMemory(ctx context.Context, req client.MemoryRequest) (client.Memory, error) {
	return relay(ctx, t, client.Tome.ShowMemory, req)
}

func (t agentsTome) Compile(ctx context.Context, req client.CompileRequest) (client.Compiled, error) {
	return relay(ctx, t, client.Tome.Compile, req)
}

func (t agentsTome) Remember(ctx context.Context, req client.RememberRequest) (client.Observed, error) {
	dir, err := t.writingFrom(ctx, req.ProjectID)
	if err != nil {
		return client.Observed{}, err
	}
	for i, anchor := range req.Anchors {
		req.Anchors[i].Path = laptop.RepositoryPath(dir, anchor.Path)
	}
	return relay(ctx, t, client.Tome.Remember, req)
}

func (t agentsTome) LogTask(ctx context.Context, req client.TaskReport) (client.Task, error) {
	dir, err := t.writingFrom(ctx, req.ProjectID)
	if err != nil {
		return client.Task{}, err
	}
	for i, path := range req.Files {
		req.Files[i] = laptop.RepositoryPath(dir, path)
	}
	return relay(ctx, t, client.Tome.LogTask, req)
}

// writingFrom returns the working folder. It refuses a project that an agent has
// made up, which a local write would create, and where nobody would look.
func (t agentsTome) writingFrom(ctx context.Context, project string) (string, error) {
	if t.envoy == nil && project != t.app.project {
		list, err := t.ListProjects(ctx, client.ListProjectsRequest{})
		if err != nil {
			return "", err
		}
		if !slices.ContainsFunc(list.Projects, func(p client.Project) bool { return p.ProjectID == project }) {
			return "", client.Errorf(client.CodeUnknownProject, "there is no project %.200q; leave project_id out to mean the working folder's", project)
		}
	}
	return t.app.folder()
}
