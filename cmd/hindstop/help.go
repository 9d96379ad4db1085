package main

import (
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/pflag"
)

const helpWidth = 80

// release is set by the linker in release builds.
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

func printOverview(w io.Writer) {
	fmt.Fprint(w, `hindstop reads a coding agent's log and says what repeated, why, when the run
should have stopped, and what that would have saved.

Usage:
`)
	for _, cmd := range commands() {
		fmt.Fprintf(w, "  %-27s %s\n", "hindstop "+cmd.name+" "+cmd.operands, cmd.summary)
	}
	fmt.Fprint(w, `
Examples:
  hindstop demo
  hindstop run.jsonl
  hindstop score logs/ --format markdown

'hindstop COMMAND --help' shows a command's flags; 'hindstop --version' the
version. Exit status: 0 done; 1 score or guard found what it was told to fail
on; 2 wrong usage or unreadable input.
`)
}

func printHelp(w io.Writer, cmd command, flags *pflag.FlagSet) {
	fmt.Fprintf(w, "Usage: hindstop %s [flags] %s\n\n%s\n\nFlags:\n%s\nExamples:\n",
		cmd.name, cmd.operands, cmd.about, flags.FlagUsagesWrapped(helpWidth))
	for _, example := range cmd.examples {
		fmt.Fprintln(w, "  "+example)
	}
}
