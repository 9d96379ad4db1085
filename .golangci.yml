version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # A report is written through a buffer whose flush returns the error.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
formatters:
  enable: [gofmt]
