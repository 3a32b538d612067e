package buildfile

import (
	"path"
	"slices"
	"strings"
)

const (
	maxCommandLen = 100
	maxFolderLen  = 255
)

// shellCommands appends the lines of a script that build or check a project. It skips lines with
// variables, pipes or redirections. dir is the script's starting folder.
func shellCommands(commands []Command, script, dir string) []Command {
	cloned := false
	for line := range strings.Lines(strings.ReplaceAll(script, "\\\n", " ")) {
		line, _, _ = strings.Cut(strings.TrimSpace(line), " #")
		if strings.HasPrefix(line, "#") {
			continue
		}
		for step := range strings.SplitSeq(line, "&&") {
			words := strings.Fields(step)
			if len(words) > 1 && (words[0] == ">" || words[0] == "%" || strings.HasSuffix(words[0], "$")) { // a prompt
				words = words[1:]
			}
			switch {
			case len(words) < 1, slices.Contains(words, "--version"), slices.Contains(words, "--help"):
			case len(words) > 1 && words[0] == "git" && words[1] == "clone":
				cloned = true
			case len(words) == 2 && words[0] == "cd":
				to := path.Clean(strings.Trim(words[1], `"'`))
				if cloned { // the first folder is the repository itself
					_, to, _ = strings.Cut(to, "/")
				}
				if dir, cloned = path.Join(dir, to), false; len(dir) > maxFolderLen { // the lines are not one script
					return commands
				}
			default:
				// After an earlier step of CI these save time. Alone, they would test stale code.
				if words[0] == "dotnet" {
					words = slices.DeleteFunc(words, func(w string) bool { return w == "--no-build" || w == "--no-restore" })
				}
				c := Command{Action: lineAction(words), Run: strings.Join(words, " ")}
				if dir = path.Clean(dir); dir != "." {
					c.Dir = dir
				}
				literal := !strings.ContainsAny(c.Run+c.Dir, "$<>|`{};") && len(c.Run) <= maxCommandLen
				if c.Action != "" && literal {
					commands = append(commands, c)
				}
			}
		}
	}
	return commands
}

// toolActions says what a program, or a program and its subcommand, is for.
var toolActions = [...]struct {
	action Action
	starts []string
}{
	{Setup, []string{"go mod download", "uv sync", "poetry install", "pdm install", "pipenv install", "bundle install",
		"composer install", "pre-commit install", "npm ci", "mix deps.get", "dotnet restore",
		"rails db:setup", "rails db:prepare", "artisan migrate", "swift package resolve"}},
	{Test, []string{"go test", "gotestsum", "cargo test", "cargo nextest", "pytest", "unittest", "nox", "jest", "vitest", "mocha",
		"ctest", "rspec", "phpunit", "dotnet test", "mix test", "swift test", "bazel test", "deno test", "meson test", "hatch test",
		"rails test", "artisan test", "pest"}},
	{Lint, []string{"go vet", "golangci-lint run", "staticcheck", "cargo clippy", "ruff check", "flake8", "pylint", "mypy",
		"pyright", "eslint", "biome check", "pre-commit run", "rubocop", "shellcheck", "standardrb", "phpstan", "psalm", "phpcs", "swiftlint"}},
	{Format, []string{"go fmt", "gofmt", "gofumpt", "cargo fmt", "ruff format", "black", "isort", "prettier", "pint", "php-cs-fixer", "dotnet format"}},
	{Docs, []string{"cargo doc", "mkdocs", "sphinx-build", "mdbook"}},
	{Build, []string{"go build", "cargo build", "cmake", "meson setup", "meson compile", "dotnet build", "swift build",
		"bazel build", "zig build", "tsc", "./configure"}},
	{Run, []string{"cargo run", "go run .", "docker compose up", "docker-compose up", "manage.py runserver",
		"rails server", "rails s", "artisan serve", "dotnet run", "dotnet watch", "swift run"}},
}

// lineAction says what a command line is for, or returns "".
func lineAction(words []string) Action {
	for len(words) > 1 && strings.Contains(words[0], "=") { // variables
		words = words[1:]
	}
	line := strings.Join(words, " ")
	for _, launcher := range []string{"uv run ", "poetry run ", "pdm run ", "pipenv run ", "bundle exec ", "npx ",
		"python -m ", "python3 -m ", "python ", "python3 ", "php ", "./vendor/bin/", "vendor/bin/"} {
		line = strings.TrimPrefix(line, launcher)
	}
	for _, stub := range []string{"rails", "rake", "rspec", "rubocop"} {
		if rest, ok := strings.CutPrefix(strings.TrimPrefix(line, "./"), "bin/"+stub); ok {
			line = stub + rest
		}
	}
	for _, t := range toolActions {
		for _, start := range t.starts {
			if rest, ok := strings.CutPrefix(line, start); ok && (rest == "" || rest[0] == ' ') {
				return t.action
			}
		}
	}
	if words = strings.Fields(line); len(words) == 0 {
		return ""
	}
	args := slices.DeleteFunc(slices.Clone(words[1:]), func(w string) bool {
		return w[0] == '-' || strings.Contains(w, "=") || w == "run" && len(words) > 2
	})
	return runnerAction(words[0], args, line)
}

// runnerAction returns the action of a task runner, package manager or script, from its arguments.
func runnerAction(program string, args []string, line string) Action {
	var task Action
	if len(args) > 0 {
		task, _ = taskAction(args[0])
	}
	switch program {
	case "pip", "pip3", "uv":
		// Only installing from a requirements file or in editable mode sets up development.
		if strings.Contains(line, "pip") && strings.Contains(line, " install ") &&
			(strings.Contains(line, " -r ") || strings.Contains(line, " -e ")) {
			return Setup
		}
	case "npm", "pnpm", "yarn", "bun":
		if line == "yarn" || slices.Equal(args, []string{"install"}) && !strings.Contains(line, " -g") {
			return Setup
		} else if slices.Equal(args, []string{"check"}) { // of types or style, unlike make's
			return Lint
		}
		return task
	case "make":
		if len(args) == 0 {
			return Build
		}
		return task
	case "tox":
		if len(args) == 0 {
			return Test
		}
		return task
	case "just", "task", "rake", "mage", "composer":
		return task
	case "mvn", "./mvnw":
		return mavenAction(args, line)
	case "gradle", "./gradlew", "gradlew":
		return gradleAction(strings.Fields(line)[1:])
	default:
		if script := path.Base(program); strings.HasPrefix(program, "./") || strings.HasPrefix(program, "script") && script != program {
			name := strings.TrimSuffix(script, path.Ext(script))
			if name == "install" && strings.Contains(program, "script") { // one at the root installs the product
				return Setup
			}
			action, _ := taskAction(name)
			return action
		}
	}
	return ""
}
