package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tome/tome/localrun/eval/tickets"
	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/door/workflow"
	"github.com/tome/tome/shared/memory"
	"github.com/tome/tome/shared/platform/access"
	"github.com/tome/tome/shared/platform/job"
)

// supportTickets has the support agent work each ticket. A draft is right if it quotes
// a labelled section. Of tickets that are held out it prints only the totals.
func supportTickets(ctx context.Context, b *evaluation, path string) error {
	all, places, err := tickets.Load(ctx, b.app, path, b.repos)
	if errors.Is(err, tickets.ErrNoClones) {
		fmt.Fprintln(b.out, "Not run:", tickets.ErrNoClones)
		return nil
	} else if err != nil {
		return err
	}
	type tally struct{ tickets, right, leads, wrong, near int }
	byKind, wrong := map[string]tally{}, 0
	var missed []string
	for _, t := range all {
		got, err := b.investigate(ctx, places[t.Centre], t)
		if err != nil {
			return fmt.Errorf("%s: %w", t.ID, err)
		}
		n, p := byKind[t.Kind], got.Proposal
		switch n.tickets++; {
		case p.Draft != "" && slices.ContainsFunc(p.Citations, t.AnsweredBy):
			if n.right++; t.AnsweredBy(p.Citations[0]) {
				n.leads++
			}
		case p.Draft != "":
			n.wrong, wrong = n.wrong+1, wrong+1
			missed = append(missed, fmt.Sprintf("%s (%s) %q: %s\n", t.ID, t.Kind, t.Text, p.Diagnosis))
		case slices.ContainsFunc(got.Nearest, func(near client.NearPassage) bool { return t.AnsweredBy(near.Source) }):
			n.near++
		}
		byKind[t.Kind] = n
	}
	fmt.Fprintln(b.out, "\ttickets\twrong draft\tright draft\tthat leads with the answer\tescalated with the answer among its passages")
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		n, right, leads, near := byKind[kind], "-", "-", "-"
		if kind == "answerable" {
			right, leads, near = share(n.right, n.tickets), share(n.leads, n.tickets), share(n.near, n.tickets)
		}
		fmt.Fprintf(b.out, "%s\t%d\t%s\t%s\t%s\t%s\n", kind, n.tickets, share(n.wrong, n.tickets), right, leads, near)
	}
	fmt.Fprintf(b.out, "all\t%d\t%s\t-\t-\t-\n", len(all), share(wrong, len(all)))
	if b.misses && !strings.Contains(path, "heldout") {
		fmt.Fprint(b.out, strings.Join(missed, ""))
	}
	return nil
}

func (b *evaluation) investigate(ctx context.Context, at memory.Place, t tickets.Ticket) (got client.Investigation, _ error) {
	agent, caller := workflow.Support(b.app), access.Owner("eval")
	text, err := json.Marshal(map[string]string{"subject": t.Subject, "description": t.Text})
	if err != nil {
		return got, err
	}
	run, err := agent.Launch(ctx, at, caller, client.InvestigateRequest{TicketText: string(text)})
	if err != nil {
		return got, err
	}
	if err := b.app.Jobs.Work(ctx, job.Request{Project: at.Project.ID, Kind: job.Drive, Subject: run.ID}.ID(), agent.Runner().Handlers()); err != nil {
		return got, err
	}
	run, err = agent.Runner().For(at, caller).ShowRun(ctx, client.RunRequest{RunID: run.ID})
	if got = client.InvestigationOf(run); err == nil && got.Proposal == nil {
		err = fmt.Errorf("its run is %s, with no proposal", run.Status)
	}
	return got, err
}
