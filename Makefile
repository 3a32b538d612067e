.PHONY: localrun serve test e2e fuzz check install dist bootstraps archive deploy bench microbench eval train train-ranking train-judge train-support check-python FORCE

# Set on the command line only: make localrun REPO=path, make serve ADDR=:8080, make deploy NEW_KEY=1
REPO :=
ADDR :=
NEW_KEY :=
ARCHIVE_DIR := dist
FUZZTIME := 30s
# With no .git of its own, git would describe any repository around this folder.
VERSION = $(if $(wildcard .git),$(shell git describe --tags --always --dirty 2>/dev/null))
STAMP = -X github.com/tome/tome/shared/door/app.version=$(VERSION)
VCS = -buildvcs=false
STATIC = -linkmode external -extldflags -static
FUNCTIONS = $(patsubst functions/%/cmd,%,$(wildcard functions/*/cmd))

# Replay pushes through the deployed handlers, ask questions, check the answers.
localrun:
	@go run ./localrun $(if $(REPO),-repo "$$REPO")

# The same, then stay up with the console. Built first, as `go run` fails on Ctrl-C.
serve:
	@go build $(VCS) -o dist/localrun ./localrun
	@exec dist/localrun -serve $(if $(REPO),-repo "$$REPO") $(if $(ADDR),-addr "$$ADDR")

test:
	go test ./...

# Only the tests in files with the e2e tag. They need chromium, node and npm, and download the local model once.
# With micromamba they also install real agents, Gitea and llama.cpp, once, and run them. For what is skipped and why: make e2e GOFLAGS=-v
e2e: FILES = $(shell grep -rl --include='*_test.go' '^//go:build e2e' cmd functions localrun shared)
e2e: TESTS = $(shell sed -n 's/^func \(Test[A-Za-z0-9_]*\).*/\1/p' $(FILES) | paste -sd '|' -)
e2e:
	go test -tags e2e -count=1 -p 1 -timeout 30m -run '^($(TESTS))$$' $(addprefix ./,$(sort $(dir $(FILES))))

# Each fuzz target in turn: make fuzz FUZZTIME=5m. A failing input is saved in its package's testdata.
fuzz:
	@grep -ro --include='*_test.go' '^func Fuzz[A-Za-z0-9_]*' cmd functions localrun shared | while IFS=': ' read -r file _ name; do \
		echo "$${file%/*} $$name"; go test -run '^$$' -fuzz "^$$name\$$" -fuzztime $(FUZZTIME) "./$${file%/*}" || exit; done

check: test check-python
	go vet -tags e2e ./...
	golangci-lint run ./...

check-python: dist/venv-check/ready
	cd localrun/train && for check in "ruff check" "ruff format --check" mypy; do ../../dist/venv-check/bin/$$check . ../tests/llama ../bench || exit; done

dist/venv-check/ready: localrun/train/requirements-check.txt
dist/venv-ranking/ready: localrun/train/requirements-ranking.txt localrun/train/requirements-check.txt
dist/venv-train/ready: localrun/train/requirements.txt localrun/train/requirements-ranking.txt localrun/train/requirements-check.txt
dist/venv-%/ready:
	python3 -m venv $(@D) && $(@D)/bin/pip install -q -r $(firstword $^) && touch $@

install:
	go install $(VCS) -ldflags "-s -w $(STAMP)" ./cmd/tome
	@tome=$$(go list $(VCS) -f '{{.Target}}' ./cmd/tome); found=$$(command -v tome); \
	echo "Installed $$("$$tome" --version) as $$tome"; \
	if [ -z "$$found" ]; then echo "That folder is not on your PATH. Add it: export PATH=\"$${tome%/*}:\$$PATH\"" >&2; \
	elif [ ! "$$found" -ef "$$tome" ]; then echo "Your PATH finds $$found instead. Put $${tome%/*} before it." >&2; fi

dist: bootstraps archive

# Static Linux binaries. Only extract needs a C compiler; on another system name
# one that builds for Linux: make dist CC="zig cc -target x86_64-linux-musl"
bootstraps: $(FUNCTIONS:%=dist/%/bootstrap)

dist/%/bootstrap: CGO = 0
dist/%/bootstrap: LINK =
dist/extract/bootstrap: CGO = 1
dist/extract/bootstrap: LINK = $(STATIC)
dist/%/bootstrap: FORCE
	GOOS=linux GOARCH=amd64 CGO_ENABLED=$(CGO) go build $(VCS) -trimpath -tags netgo,osusergo,lambda.norpc \
		-ldflags "-s -w $(STAMP) $(LINK)" -o $@ ./functions/$*/cmd

# The command for this machine. Except on linux_amd64, CC is the functions' cross compiler.
archive: PLATFORM = $(shell go env GOHOSTOS)_$(shell go env GOHOSTARCH)
archive: LINUX = $(filter linux_%,$(PLATFORM))
archive: STAGE = $(ARCHIVE_DIR)/tome
archive:
	rm -rf "$(STAGE)" && mkdir -p "$(STAGE)/completions" && cp -R LICENSE README.md .env.example docs "$(STAGE)"
	GOOS= GOARCH= $(if $(filter linux_amd64,$(PLATFORM)),,CC=) CGO_ENABLED=1 go build $(VCS) -trimpath -tags netgo,osusergo,lambda.norpc \
		-ldflags "-s -w $(STAMP) $(if $(LINUX),$(STATIC))" -o "$(STAGE)/tome" ./cmd/tome
	cd "$(STAGE)/completions" && ../tome completion bash >tome.bash && ../tome completion zsh >_tome && ../tome completion fish >tome.fish
	@cd "$(ARCHIVE_DIR)" && name=$$(tome/tome --version | tr ' /' _-)_$(PLATFORM) && rm -rf "$$name" && mv tome "$$name" && \
	tar -czf "$$name.tar.gz" $(if $(LINUX),--owner=0 --group=0 --numeric-owner) "$$name" && rm -r "$$name" && \
	$(if $(LINUX),sha256sum,shasum -a 256) "$$name.tar.gz" >"$$name.tar.gz.sha256" && echo "Wrote $(ARCHIVE_DIR)/$$name.tar.gz"

# Reads .env; docs/deployment.md says what goes in it.
deploy: bootstraps
	@CGO_ENABLED=0 go run ./cmd/tome/deploy $(if $(NEW_KEY),-new-key)

# Needs universal-ctags and ripgrep. For part of it: make bench BENCH=search,refresh
bench:
	@go run ./localrun/bench -only "$(BENCH)" -python "$(BENCH_PYTHON)" -typescript "$(BENCH_TYPESCRIPT)"

microbench:
	go test -run '^$$' -bench . -benchmem ./...

eval:
	go run ./localrun/eval $(if $(EVAL_DATA),-data "$(EVAL_DATA)") $(if $(EVAL_REPOS),-repos "$(EVAL_REPOS)")

# Fits the ranking of code and the support agent's, and trains the judge; docs/models.md says on what.
# It needs Python 3.11 or later.
train: train-ranking train-support train-judge
train-ranking train-judge: DATA = --sets "$(or $(EVAL_DATA),$(error Give EVAL_DATA, the folder of the evaluation sets))" \
	--clones "$(or $(EVAL_REPOS),$(error Give EVAL_REPOS, where the clones are))"

train-ranking: dist/venv-ranking/ready
	go build $(VCS) -o dist/train/candidates ./localrun/train/candidates
	dist/venv-ranking/bin/python localrun/train/ranking.py $(DATA) --work dist/train/indexes --program dist/train/candidates

train-support: dist/venv-ranking/ready
	go build $(VCS) -o dist/train/sections ./localrun/train/sections
	dist/train/sections dist/train/help "$(or $(EVAL_REPOS),$(error Give EVAL_REPOS, where the clones are))" \
		$(patsubst %,testdata/eval/support/tickets_%.jsonl,tuning small) >dist/train/sections.jsonl
	dist/venv-ranking/bin/python localrun/train/support.py dist/train/sections.jsonl

train-judge: dist/venv-train/ready
	go build $(VCS) -o dist/train/features ./localrun/train/features
	dist/venv-train/bin/python localrun/train/train.py $(DATA) --work dist/train --program dist/train/features
