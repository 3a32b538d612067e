.PHONY: localrun serve test check install dist deploy bench eval FORCE

# Set on the command line only: make localrun REPO=path, make serve ADDR=:8080, make deploy NEW_KEY=1
REPO :=
ADDR :=
NEW_KEY :=
VERSION = $(shell git describe --tags --always --dirty 2>/dev/null)
STAMP = -X github.com/tome/tome/shared/app.version=$(VERSION)
FUNCTIONS = $(patsubst functions/%/cmd,%,$(wildcard functions/*/cmd))

# Replay pushes through the deployed handlers, ask questions, check the answers.
localrun:
	@go run ./localrun $(if $(REPO),-repo "$$REPO")

# The same, then stay up with the console. Built first, as `go run` fails on Ctrl-C.
serve:
	@go build -o dist/localrun ./localrun
	@exec dist/localrun -serve $(if $(REPO),-repo "$$REPO") $(if $(ADDR),-addr "$$ADDR")

test:
	go test ./...

check: test
	go vet ./...
	golangci-lint run ./...

install:
	go install -ldflags "$(STAMP)" ./cmd/tome

# Static Linux binaries. Only extract needs a C compiler; on another system name
# one that builds for Linux: make dist CC="zig cc -target x86_64-linux-musl"
dist: $(FUNCTIONS:%=dist/%/bootstrap)

dist/%/bootstrap: CGO = 0
dist/%/bootstrap: LINK =
dist/extract/bootstrap: CGO = 1
dist/extract/bootstrap: LINK = -linkmode external -extldflags -static
dist/%/bootstrap: FORCE
	GOOS=linux GOARCH=amd64 CGO_ENABLED=$(CGO) go build -trimpath -tags netgo,osusergo,lambda.norpc \
		-ldflags "-s -w $(STAMP) $(LINK)" -o $@ ./functions/$*/cmd

# Reads .env; docs/deployment.md says what goes in it.
deploy: dist
	@CGO_ENABLED=0 go run ./cmd/tome/deploy $(if $(NEW_KEY),-new-key)

bench:
	go test -run '^$$' -bench . -benchmem ./...

eval:
	go run ./localrun/eval $(if $(EVAL_DATA),-data "$(EVAL_DATA)") $(if $(EVAL_REPOS),-repos "$(EVAL_REPOS)")
