version: "2"
run:
  build-tags: [interop]
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, nolintlint, unconvert, usestdlibvars]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
