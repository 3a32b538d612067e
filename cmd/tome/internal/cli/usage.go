package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tome/tome/shared/client"
)

// usagef returns an error that ends the run with [exitUsage].
func usagef(format string, args ...any) error {
	return client.Errorf(client.CodeInvalid, format, args...)
}

// beStrict makes a missing or unknown subcommand wrong usage, where cobra would
// print help and succeed, and has the shell offer only what a command would take.
func beStrict(cmd *cobra.Command) {
	guideCompletion(cmd)
	switch {
	case cmd.Name() == "help":
		cmd.Example = "  tome help memory list"
		cmd.Args = func(help *cobra.Command, args []string) error {
			topic, rest, err := help.Root().Find(args)
			if err == nil && len(rest) > 0 {
				return needSubcommand(topic, rest)
			}
			return err
		}
	case cmd.HasSubCommands() && !cmd.Runnable():
		cmd.Args, cmd.RunE, cmd.SuggestionsMinimumDistance = cobra.ArbitraryArgs, needSubcommand, 2
	}
	for _, sub := range cmd.Commands() {
		beStrict(sub)
	}
}

func needSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return usagef("missing command\n\n%s", strings.TrimSuffix(cmd.UsageString(), "\n"))
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return usagef("unknown command %q; did you mean %s?", args[0], strings.Join(near, " or "))
	}
	return usagef("unknown command %q", args[0])
}

// takes accepts exactly the named arguments, none of them blank. A name in
// square brackets may be left out.
func takes(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) > len(names) {
			return usagef("unexpected argument %q", args[len(names)])
		}
		for i, name := range names {
			switch {
			case i < len(args) && strings.TrimSpace(args[i]) == "":
				return usagef("%s is empty", strings.Trim(name, "[]"))
			case i >= len(args) && !strings.HasPrefix(name, "["):
				return usagef("missing %s", name)
			}
		}
		return nil
	}
}

// takesWords accepts one text, which may be spread over several arguments.
func takesWords(name string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > 1 {
			args = []string{strings.Join(args, " ")}
		}
		return takes(name)(cmd, args)
	}
}

// choose returns the choice that value names, in any letter case.
func choose[T ~string](what, value string, choices []T) (T, error) {
	choice := T(strings.ToLower(strings.TrimSpace(value)))
	if !slices.Contains(choices, choice) {
		return "", usagef("unknown %s %q: choose from %s", what, value, strings.Join(names(choices), ", "))
	}
	return choice, nil
}

func names[T ~string](choices []T) []string {
	out := make([]string, len(choices))
	for i, choice := range choices {
		out[i] = string(choice)
	}
	return out
}
