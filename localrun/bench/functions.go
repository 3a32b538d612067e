package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/tome/tome/shared/platform/job"
)

// A firstCall is a request that makes a function read the table, and no more.
type firstCall struct {
	function, method, path, body string
	status                       int
}

func firstCalls() []firstCall {
	event := func(kind job.Kind) string {
		return fmt.Sprintf(`{"job_id": %q}`, job.Request{Project: "none", Kind: kind, Subject: "main"}.ID())
	}
	return []firstCall{
		{"webhook", http.MethodPost, "/hooks/none", "{}", http.StatusNotFound},
		{"extract", http.MethodPost, "/invoke", event(job.Extract), http.StatusOK},
		{"synthesize", http.MethodPost, "/invoke", event(job.Synthesize), http.StatusOK},
		{"tasklog", http.MethodPost, "/invoke", event(job.Close), http.StatusOK},
		{"sweep", http.MethodPost, "/invoke", "{}", http.StatusOK},
		{"envoy", http.MethodGet, "/api/projects", "", http.StatusOK},
	}
}

// coldStarts measures each function's binary from its start to its first answer,
// with the cloud's drivers and the mock services.
func (b *bench) coldStarts(ctx context.Context) error {
	account, err := b.newAccount(ctx)
	if err != nil {
		return err
	}
	defer account.Stop()
	for _, call := range firstCalls() {
		binary, err := b.build(ctx, "functions/"+call.function+"/cmd")
		if err != nil {
			return err
		}
		info, err := os.Stat(binary)
		if err != nil {
			return err
		}
		costs, err := medians(b.runs, func(int) (cost, error) {
			cmd := b.command(ctx, account.dir, binary)
			cmd.Env = append(append(cmd.Env, account.Environ()...), account.key, "TOME_ADDR=127.0.0.1:0", "TOME_HOME="+b.folder("home"))
			return measureServer(cmd, func(log struct{ Address string }) error { return call.send(ctx, log.Address, account.token) })
		})
		if err != nil {
			return err
		}
		c := costs[0]
		b.table.report(fmt.Sprintf("Cold start of %s (%s)", call.function, megabytes(info.Size())),
			fmt.Sprintf("%s, %s CPU", duration(c.wall), duration(c.cpu)))
	}
	return nil
}

func (c firstCall) send(ctx context.Context, address, token string) error {
	req, err := http.NewRequestWithContext(ctx, c.method, "http://"+address+c.path, strings.NewReader(c.body))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err == nil && resp.StatusCode != c.status {
		err = fmt.Errorf("%s answered %s, not %d: %s", c.function, resp.Status, c.status, body)
	}
	return err
}
