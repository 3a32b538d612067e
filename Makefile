.PHONY: localrun test check install bench eval

# Set on the command line only: make localrun REPO=path
REPO :=
VERSION = $(shell git describe --tags --always --dirty 2>/dev/null)

# Replay pushes through the deployed handlers, ask questions, check the answers.
localrun:
	@go run ./localrun $(if $(REPO),-repo "$$REPO")

test:
	go test ./...

check: test
	go vet ./...
	golangci-lint run ./...

install:
	go install -ldflags "-X github.com/tome/tome/shared/app.version=$(VERSION)" ./cmd/tome

bench:
	go test -run '^$$' -bench . -benchmem ./...

eval:
	go run ./localrun/eval $(if $(EVAL_DATA),-data "$(EVAL_DATA)") $(if $(EVAL_REPOS),-repos "$(EVAL_REPOS)")
