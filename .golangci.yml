version: "2"
run:
  allow-parallel-runners: true
  build-tags:
    - e2e
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - misspell
    - nilerr
    - revive
    - unconvert
    - usetesting
  settings:
    misspell:
      ignore-rules:
        - mosquitto # a message broker
        - portugues # as it is typed without an accent
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
