package main

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hindstop/hindstop/fixtures"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"hindstop": main, "stand-in": standIn})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"fixture": writeFixture, "status": checkStatus, "fits": checkWidth,
		},
	})
}

// writeFixture is "fixture NAME FILE".
func writeFixture(ts *testscript.TestScript, _ bool, args []string) {
	log := fixtures.Log(args[0])
	if log == nil {
		ts.Fatalf("no fixture %q", args[0])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), log, 0o644))
}

// checkStatus is "status N COMMAND...": exec, with an exact exit status.
func checkStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := "exit status 0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if got != "exit status "+args[0] {
		ts.Fatalf("%s, want %s", got, args[0])
	}
}

// checkWidth is "fits COLUMNS", for the latest standard output.
func checkWidth(ts *testscript.TestScript, _ bool, args []string) {
	columns, err := strconv.Atoi(args[0])
	ts.Check(err)
	for line := range strings.SplitSeq(ts.ReadFile("stdout"), "\n") {
		if lipgloss.Width(line) > columns {
			ts.Fatalf("wider than %d columns: %s", columns, line)
		}
	}
}
