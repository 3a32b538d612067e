package buildfile

import (
	"strings"
	"testing"
)

var stackSamples = []sample{
	{"go.work", "go 1.25.0\nuse (\n\t.\n\t./b\n)\nreplace a.io/c => ../c\n", Facts{
		Members: []string{".", "b"}, Aliases: []Alias{{"a.io/c", []string{"../c"}}},
		Commands: []Command{{Build, "go build work", ""}, {Test, "go test work", ""}, {Lint, "go vet work", ""}, {Format, "go fmt ./... ./b/...", ""}},
	}},
	{"pnpm-workspace.yaml", "packages:\n- apps/*\n", Facts{Members: []string{"apps/*"}}},
	{"yarn/package.json", `{"workspaces": {"packages": ["a/*"]}}`, Facts{Members: []string{"a/*"}, Commands: []Command{{Setup, "npm install", ""}}}},
	{"uv/pyproject.toml", "[tool.uv.workspace]\nmembers=['p/*']\nexclude=['p/x']\n", Facts{
		Manager: "uv", Members: []string{"p/*", "!p/x"}, Commands: []Command{{Setup, "uv sync --all-packages", ""}},
	}},
	{"Gemfile", "gem 'rails' # web\n# gem 'old'\ngroup :development, :test do\n  if x\n    gem 'a'\n  end\n  gem 'rspec-rails'\nend\n" +
		"gem 'b', group: :test\ngroup :test, :production do\n  gem \"pg\"\nend\n", Facts{
		Requires: []string{"rails", "pg"}, Tools: []string{"rspec"}, Commands: []Command{{Setup, "bundle install", ""}},
	}},
	{"a.gemspec", "Gem::Specification.new do |s|\n  s.name = 'a'\n  s.summary = %q{Sorts mail}\n  s.bindir = \"exe\"\n  s.executables = ['x']\n" +
		"  s.add_dependency('rack', '3')\n  s.add_development_dependency 'rubocop'\nend\n", Facts{
		Name: "a", Description: "Sorts mail", Requires: []string{"rack"}, Tools: []string{"rubocop"}, Entries: []Entry{{"x", "exe/x"}, {"", "lib/a.rb"}},
	}},
	{"Rakefile", "namespace :db do\n  Rake::TestTask.new\nend\nRSpec::Core::RakeTask.new\ntask lint: :a\n", Facts{
		Commands: []Command{{Lint, "rake lint", ""}, {Test, "rake spec", ""}},
	}},
	{"composer.json", `{"require": {"php": "8", "a/b": "1"}, "require-dev": [], "bin": ["bin/x"],
		"scripts": {"test": ["x"]}, "autoload": {"psr-4": {"A\\": "src/"}}}`, Facts{
		Requires: []string{"a/b"}, Entries: []Entry{{"x", "bin/x"}}, Aliases: []Alias{{`A\`, []string{"src/"}}},
		Commands: []Command{{Setup, "composer install", ""}, {Test, "composer test", ""}},
	}},
	{"build.gradle", "plugins {\n  id 'a' version '1' apply false\n  application\n}\napply plugin: 'b'\n/*\napi 'no:no:1'\n*/\nmainClassName = 'p.Main'\n" +
		"dependencies {\n  implementation group: 'g', name: 'n'\n  api project(':x:y')\n  api projects.z\n" +
		"  api libs.a.b\n  testImplementation 'j:unit:4'\n}\n", Facts{
		Requires: []string{"g:n", "libs.a.b"}, Plugins: []string{"application", "b"}, Uses: []string{":x:y", ":z"},
		Entries: []Entry{{"main", "p.Main"}}, Commands: gradleCommands(),
	}},
	{"settings.gradle", "rootProject.name = 'r'\ninclude 'a',\n  ':b:c' // 'no'\nincludeBuild 'd'\n", Facts{
		Name: "r", Members: []string{"a", "b/c"}, Commands: gradleCommands(),
	}},
	{"gradle/libs.versions.toml", "[libraries]\na-b = {group='g', name='n', version.ref='v'}\n[bundles]\nall=['a-b']\n[plugins]\np='i.d:1'\n", Facts{
		Aliases: []Alias{{"libs.a.b", []string{"g:n"}}, {"libs.plugins.p", []string{"i.d"}}, {"libs.bundles.all", []string{"g:n"}}},
	}},
	{"A.sln", "\nProject(\"{2}\") = \"src\", \"src\", \"{1}\"\nProject(\"{F}\") = \"A\", \"src\\A\\A.csproj\", \"{2}\"\n", Facts{
		Members: []string{"src/A"}, Commands: dotNetCommands(),
	}},
	{"A.slnx", `<Solution><Folder Name="/s/"><Project Path="s/A/A.fsproj"/></Folder></Solution>`, Facts{Members: []string{"s/A"}, Commands: dotNetCommands()}},
	{"T.csproj", `<Project><PropertyGroup><OutputType>Exe</OutputType></PropertyGroup><ItemGroup><PackageReference Include="xunit.v3"/></ItemGroup></Project>`,
		Facts{Commands: dotNetCommands()}},
	{"Package.swift", "import PackageDescription\nlet p = Package(\n  name: \"a\",\n" +
		"  dependencies: [.package(url: \"https://h.example/v/vapor.git\", from: \"4\")],\n" +
		"  targets: [.executableTarget(name: \"App\")])\n", Facts{
		Name: "a", Requires: []string{"vapor"}, Entries: []Entry{{"App", "Sources/App/main.swift"}},
		Commands: []Command{{Build, "swift build", ""}, {Test, "swift test", ""}, {Run, "swift run App", ""}},
	}},
	{"checks/package.json", `{"scripts": {"check": "tsc"}}`, Facts{Commands: []Command{{Setup, "npm install", ""}, {Lint, "npm run check", ""}}}},
	{"checks/CONTRIBUTING.md", "```\npnpm check\nmake check\n```\n", Facts{Commands: []Command{{Lint, "pnpm check", ""}, {Test, "make check", ""}}}},
	{"checks/Makefile", "all: lint test\ntest:\n", Facts{Commands: []Command{{Test, "make test", ""}}}},
	{"CONTRIBUTING.md", "```\nshop$ ./bin/rails server\nphp artisan test\ndotnet test --no-build\ncmake --version\n./gradlew build -x test\n```\n", Facts{
		Commands: []Command{{Run, "./bin/rails server", ""}, {Test, "php artisan test", ""}, {Test, "dotnet test", ""}, {Build, "./gradlew build -x test", ""}},
	}},
}

func TestHasMember(t *testing.T) {
	workspace := Facts{Members: []string{"./apps/*", "libs/**", "tool/", "!**/test/**", "[", strings.Repeat("**/", 200) + "x"}}
	for dir, want := range map[string]bool{
		"apps/a": true, "apps/a/b": false, "apps": false, "libs/a/b": true, "tool": true, "libs/test/a": false, strings.Repeat("a/", 50) + "b": false,
	} {
		if got := workspace.HasMember(dir); got != want {
			t.Errorf("HasMember(%q) = %t, want %t", dir, got, want)
		}
	}
}

func TestAFolderDoesNotGrowWithEachLine(t *testing.T) {
	for _, c := range Read(Guide, []byte("```sh\n"+strings.Repeat("cd web\nmake test\n", 1000))).Commands {
		if len(c.Dir) > maxFolderLen {
			t.Fatalf("got a folder of %d bytes", len(c.Dir))
		}
	}
}
