package memory_test

import (
	"errors"
	"testing"

	"github.com/tome/tome/shared/client"
	"github.com/tome/tome/shared/memory"
)

func TestOnlyOneWriterPublishesFromAGeneration(t *testing.T) {
	f := shop(t)
	head := must(f.HeadAt(t.Context(), f.at))
	if next := must(f.Publish(t.Context(), f.at.Project, head)); next.Generation != head.Generation+1 {
		t.Errorf("got generation %d after %d", next.Generation, head.Generation)
	}
	if _, err := f.Publish(t.Context(), f.at.Project, head); !errors.Is(err, memory.ErrMoved) {
		t.Errorf("the second writer got %v, want ErrMoved", err)
	}
}

func TestABranchThatIsNotIndexedReadsTheDefault(t *testing.T) {
	f := shop(t)
	f.at.Head = memory.BranchHead("feature")
	if got := must(f.HeadAt(t.Context(), f.at)).Branch; got != "main" {
		t.Errorf("got branch %q, want main", got)
	}
}

func TestARemovedProjectStartsEmptyWhenAddedAgain(t *testing.T) {
	f := shop(t)
	p := must(f.AliasProject(t.Context(), f.at.Project, "example.com/shop"))
	if got := must(f.Project(t.Context(), "example.com/shop")); got.ID != p.ID {
		t.Fatalf("the alias leads to %+v", got)
	}
	if err := f.RemoveProject(t.Context(), p); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"shop", "example.com/shop"} {
		if _, err := f.Project(t.Context(), name); client.CodeOf(err) != client.CodeUnknownProject {
			t.Errorf("%s: got %v, want an unknown project", name, err)
		}
	}
	again := must(f.SaveProject(t.Context(), "shop", func(*memory.Project) error { return nil }))
	if _, err := f.HeadAt(t.Context(), memory.Place{Project: again}); !errors.Is(err, memory.ErrNotIndexed) {
		t.Errorf("got %v, want ErrNotIndexed", err)
	}
}

func TestProjectNames(t *testing.T) {
	for name, valid := range map[string]bool{
		"github.com/acme/shop": true, "商店": true, "My App": true,
		"": false, "*": false, "a//b": false, "../a": false, "a\nb": false, "a\xff": false,
	} {
		if err := memory.CheckProjectName(name); (err == nil) != valid {
			t.Errorf("%q: got %v, want valid = %v", name, err, valid)
		}
	}
}

func TestACredentialOpensOnlyForItsProjectAndPurpose(t *testing.T) {
	f := newFixture(t)
	p := f.at.Project
	if err := f.SetSecret(&p, memory.GitToken, "open sesame"); err != nil {
		t.Fatal(err)
	}
	if got := must(f.Secret(p, memory.GitToken)); got != "open sesame" {
		t.Errorf("got %q", got)
	}
	p.Sealed[memory.WebhookSecret] = p.Sealed[memory.GitToken]
	if _, err := f.Secret(p, memory.WebhookSecret); err == nil {
		t.Error("it opened for another purpose")
	}
	p.ID = "another"
	if _, err := f.Secret(p, memory.GitToken); err == nil {
		t.Error("it opened for another project")
	}
}

func TestAProjectThatIsAddedAgainHasAnotherID(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	first := f.at.Project
	want := func(when string, want bool) {
		t.Helper()
		if _, got, err := f.ProjectWithID(ctx, first.Name, first.ID); got != want || err != nil {
			t.Errorf("%s: got %t, %v, want %t", when, got, err, want)
		}
	}
	want("at first", true)
	if err := f.RemoveProject(ctx, first); err != nil {
		t.Fatal(err)
	}
	want("removed", false)
	must(f.SaveProject(ctx, first.Name, func(*memory.Project) error { return nil }))
	want("added again", false)
}
