package overview

import (
	"path"
	"slices"
	"strings"

	"github.com/tome/tome/shared/memory/code/graph"
	"github.com/tome/tome/shared/text/buildfile"
	"github.com/tome/tome/shared/text/lists"
)

// knownFrameworks has the libraries and plugins that show each framework. A mark that ends in "*" is a prefix.
var knownFrameworks = [...]struct {
	name  string
	stack *stack
	marks string
}{
	{"Rails", ruby, "rails railties"},
	{"Sinatra", ruby, "sinatra"},
	{"Hanami", ruby, "hanami"},
	{"Laravel", php, "laravel/framework illuminate/support"},
	{"Symfony", php, "symfony/framework-bundle"},
	{"Android", jvm, "com.android.application com.android.library"},
	{"Jetpack Compose", jvm, "androidx.compose.*"},
	{"Spring Boot", jvm, "org.springframework.boot* spring-boot-maven-plugin"},
	{"Quarkus", jvm, "io.quarkus*"},
	{"Micronaut", jvm, "io.micronaut*"},
	{"Ktor", jvm, "io.ktor:ktor-server*"},
	{"ASP.NET Core", dotnet, "Microsoft.NET.Sdk.Web"},
	{"Aspire", dotnet, "Aspire.AppHost.Sdk Aspire.Hosting.AppHost"},
	{"Blazor", dotnet, "Microsoft.NET.Sdk.BlazorWebAssembly Microsoft.AspNetCore.Components.Web*"},
	{".NET MAUI", dotnet, "Microsoft.Maui"},
	{"Vapor", swift, "vapor"},
	{"Django", python, "django Django"},
	{"Flask", python, "flask Flask"},
	{"FastAPI", python, "fastapi"},
	{"Next.js", node, "next"},
	{"Nuxt", node, "nuxt"},
	{"NestJS", node, "@nestjs/core"},
	{"Angular", node, "@angular/core"},
	{"React", node, "react"},
	{"Vue", node, "vue"},
	{"Express", node, "express"},
}

// frameworks names those that the manifests require, the main stack's first. One that only a subproject
// of another stack has comes with its folder.
func (p *project) frameworks() (names []string) {
	for _, s := range p.stacks {
		seen := map[string]bool{}
		for _, b := range p.builds {
			if b.stack != s || isTooling(b.dir) { // a benchmark requires the frameworks that it is compared with
				continue
			}
			// A small member of a Node or Python workspace is too often a playground or an adapter.
			large := p.folders[b.dir] != nil && 3*p.folders[b.dir].lines > p.folders["."].lines
			if s != jvm && s != dotnet && b.dir != "." && !large && !slices.Contains(p.mainSubprojects(), b.dir) {
				continue
			}
			marks := p.resolved(b, slices.Concat(b.Facts.Requires, b.Facts.Plugins))
			for _, own := range p.buildsIn["."] { // a framework is not built on itself
				marks = slices.DeleteFunc(marks, func(name string) bool { return name == own.Facts.Name })
			}
			if p.android {
				marks = append(marks, "com.android.application")
			}
			for _, f := range knownFrameworks {
				if f.stack != s || seen[f.name] || !isMarked(marks, f.marks) {
					continue
				}
				if seen[f.name] = true; p.isSide(s) && b.dir != "." {
					names = append(names, f.name+" (in "+b.dir+")")
				} else {
					names = append(names, f.name)
				}
			}
		}
	}
	return names
}

func isMarked(names []string, marks string) bool {
	for mark := range strings.FieldsSeq(marks) {
		prefix, wild := strings.CutSuffix(mark, "*")
		if slices.ContainsFunc(names, func(name string) bool { return name == mark || wild && strings.HasPrefix(name, prefix) }) {
			return true
		}
	}
	return false
}

// resolved replaces the entries of a Gradle version catalog by what they stand for.
func (p *project) resolved(b build, names []string) []string {
	if b.kind != buildfile.Gradle {
		return names
	}
	var catalog map[string][]string
	for dir := range graph.Upward(b.dir) {
		if catalog = p.catalogs[dir]; catalog != nil {
			break
		}
	}
	var all []string
	for _, name := range names {
		if targets := catalog[name]; targets != nil {
			all = append(all, targets...)
		} else {
			all = append(all, name)
		}
	}
	return all
}

// frameworkCommands returns those that follow from an application's layout in dir.
func (p *project) frameworkCommands(dir string) (all []candidate) {
	add := func(action buildfile.Action, run, file string, rank priority) {
		if p.has(dir, file) {
			c := newCandidate(buildfile.Command{Action: action, Run: run}, dir, path.Join(dir, file), rank, dir)
			all = append(all, c)
		}
	}
	if p.buildIn(dir, buildfile.Gemfile) != nil {
		add(buildfile.Setup, "bin/setup", "bin/setup", script)
	}
	if p.isRails(dir) {
		rails := "bundle exec rails"
		if p.has(dir, "bin/rails") {
			rails = "bin/rails"
		}
		add(buildfile.Setup, rails+" db:prepare", "db/schema.rb", usual)
		add(buildfile.Test, rails+" test", "test/test_helper.rb", script)
		add(buildfile.Run, "bin/dev", "bin/dev", documented)
		add(buildfile.Run, rails+" server", "config/application.rb", usual)
	}
	if p.isLaravel(dir) {
		add(buildfile.Test, "php artisan test", "phpunit.xml", documented)
		add(buildfile.Test, "php artisan test", "phpunit.xml.dist", documented)
		add(buildfile.Run, "php artisan serve", "artisan", usual)
	}
	return all
}

// gradleTasks returns the commands that the plugins of a Gradle project add. project is its path, as in ":app:".
func (p *project) gradleTasks(b build, project string) (commands []buildfile.Command) {
	add := func(action buildfile.Action, task string) {
		commands = lists.With(commands, buildfile.Command{Action: action, Run: "gradle " + buildfile.Quote(project+task)})
	}
	for _, plugin := range p.resolved(b, b.Facts.Plugins) {
		switch plugin {
		case "org.springframework.boot":
			add(buildfile.Run, "bootRun")
		case "application", "io.ktor.plugin", "io.micronaut.application":
			add(buildfile.Run, "run")
		case "io.quarkus":
			add(buildfile.Run, "quarkusDev")
		case "com.diffplug.spotless":
			add(buildfile.Lint, "spotlessCheck")
			add(buildfile.Format, "spotlessApply")
		case "org.jlleitschuh.gradle.ktlint":
			add(buildfile.Lint, "ktlintCheck")
			add(buildfile.Format, "ktlintFormat")
		case "io.gitlab.arturbosch.detekt":
			add(buildfile.Lint, "detekt")
		}
	}
	return commands
}

// frameworkEntries are the files by which Rails and Laravel enter an application.
func (p *project) frameworkEntries(dir string) [][2]string {
	switch {
	case p.isRails(dir):
		return [][2]string{{"config.ru", "Starts the Rails application"}, {"config/routes.rb", "Its routes"}}
	case p.isLaravel(dir):
		return [][2]string{{"public/index.php", "Starts the Laravel application"}, {"artisan", "The artisan command"},
			{"bootstrap/app.php", "Creates the application"}, {"routes/web.php", "Its web routes"}, {"routes/api.php", "Its API routes"}}
	}
	return nil
}
