package classify

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/hindstop/hindstop/classify/internal/runner"
)

// readTests returns what text, the output of commands, reports on tests, or nil.
func readTests(commands []Command, text string) *TestRun {
	report, ok := runner.Read(text, circumstancesOf(commands))
	if !ok {
		return nil
	}
	return &TestRun{
		Suite:  suiteOf(commands),
		Passed: report.Passed, Failed: report.Failed, Skipped: report.Skipped,
		Counted: report.Counted, Complete: report.Complete,
		Passing: report.Passing, Failing: report.Failing,
	}
}

func circumstancesOf(commands []Command) (c runner.Circumstances) {
	for i := range commands {
		switch command := &commands[i]; {
		case command.Name == "tail", command.Name == "head", command.Name == "grep":
			c.Filtered = true
		case command.piped:
			c.Filtered = c.Filtered || command.Name != "tee" && command.Name != "cat"
		case startsTests(command):
			c.FailFast = c.FailFast || slices.ContainsFunc(command.Args, isFailFastFlag)
		}
	}
	return c
}

// suiteOf names the tests that commands select: by the commands that plainly
// start tests or, where there is none, by all that could have.
func suiteOf(commands []Command) string {
	anyRunner := slices.ContainsFunc(commands, func(c Command) bool { return startsTests(&c) })
	var parts []string
	for i := range commands {
		c := &commands[i]
		if anyRunner && !startsTests(c) || !anyRunner && (c.piped || isBystander(c.Name)) {
			continue
		}
		words := testSelection(c)
		if c.Input != "" {
			words = append(words, strconv.FormatUint(xxh3.HashString(c.Input), 36))
		}
		if dir := path.Clean(c.Dir); dir != "." {
			words = append(words, "in", dir)
		}
		parts = append(parts, strings.Join(words, " "))
	}
	return strings.Clone(strings.Join(parts, "; "))
}

func startsTests(c *Command) bool {
	if isBystander(c.Name) {
		return false
	}
	return namesTestRunner(c.Name) || slices.ContainsFunc(c.Args, namesTestRunner)
}

func namesTestRunner(word string) bool {
	switch word {
	case "jest", "mocha", "rspec", "tox", "nox", "prove", "bats", "tap", "mvn", "mvnw":
		return true
	}
	return len(word) < 200 && strings.Contains(word, "test")
}

// isBystander reports whether a program only prepares a test run or shows its output.
func isBystander(name string) bool {
	switch name {
	case "cd", "pushd", "popd", "export", "set", "source", ".", "conda", "pip", "pip3", "git", "echo", "printf", "true", "sleep", "pwd", "ls",
		"cat", "tee", "head", "tail", "grep", "rg", "sed", "awk", "wc", "sort", "rm", "cp", "mv", "mkdir", "touch", "chmod", "find", "test", "[":
		return true
	}
	return false
}

// testSelection returns the command's words without those that only change how results are shown.
func testSelection(c *Command) []string {
	words := append([]string{c.Name}, c.Args...)
	switch {
	case strings.HasPrefix(c.Name, "python") && len(words) > 2 && words[1] == "-m":
		words = words[2:]
	case len(words) > 1 && (c.Name == "npx" || strings.HasPrefix(c.Name, "python") && strings.HasSuffix(words[1], ".py")):
		words = words[1:]
	case len(words) > 2 && words[1] == "run" && words[2] == "test":
		words = slices.Delete(words, 1, 2)
	}
	kept := []string{path.Base(words[0])}
	for i := 1; i < len(words); i++ {
		flag, _, hasValue := strings.Cut(words[i], "=")
		switch {
		case slices.Contains(displayOptions, flag):
			if !hasValue {
				i++
			}
		case flag == "-v" && i+1 < len(words) && len(words[i+1]) == 1:
			i++ // Django's verbosity level
		case !slices.Contains(displaySwitches, flag) && !isFailFastFlag(words[i]) && !isShortDisplayFlag(flag):
			kept = append(kept, strings.TrimSuffix(strings.TrimPrefix(words[i], "./"), "/"))
		}
	}
	return kept
}

var displayOptions = []string{
	"--tb", "--verbosity", "--reporter", "--test-reporter", "--format", "--durations", "--capture", "--timeout", "-timeout", "-count", "-W",
}

var displaySwitches = []string{
	"--", "--verbose", "--quiet", "--silent", "--color", "--no-color", "--no-header", "--no-summary", "--disable-warnings", "--showlocals",
	"--nocapture", "--show-output", "--runInBand", "--no-coverage", "--coverage", "-cover", "-B", "--batch-mode", "--noinput", "--keepdb",
	"-rA", "-ra", "-rf", "-rs", "-rfE", "-rN",
}

// isShortDisplayFlag accepts -v, -q and -s, alone or run together, as in -xvs or -v2.
func isShortDisplayFlag(word string) bool {
	return len(word) > 1 && word[0] == '-' && strings.Trim(word[1:], "vqsx0123") == ""
}

func isFailFastFlag(word string) bool {
	switch flag, _, _ := strings.Cut(word, "="); flag {
	case "--failfast", "-failfast", "--fail-fast", "--bail", "--exitfirst":
		return true
	}
	return isShortDisplayFlag(word) && strings.Contains(word, "x")
}
