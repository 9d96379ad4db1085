package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

var update = flag.Bool("update", false, "rewrite the output that the docs show")

var (
	consoleBlock = regexp.MustCompile("(?ms)^```console\n(.*?)^```$")
	markdownLink = regexp.MustCompile(`\]\(([^):#]+)[^):]*\)`)
)

func docPages(t *testing.T) []string {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	return append(pages, filepath.Join(root, "README.md"))
}

// The commands in a page's console blocks run in order, in an empty folder.
// Output that ends in a line of "..." shows only its first lines.
func TestDocsShowRealOutput(t *testing.T) {
	t.Setenv("COLUMNS", "80")
	for _, page := range docPages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Chdir(t.TempDir())
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			rewritten := consoleBlock.ReplaceAllStringFunc(string(text), func(block string) string {
				actual := "```console\n" + rerun(t, consoleBlock.FindStringSubmatch(block)[1]) + "```"
				if actual != block && !*update {
					t.Errorf("the page shows\n%s\nbut the program prints\n%s\nrun this test with -update", block, actual)
				}
				return actual
			})
			if *update {
				if err := os.WriteFile(page, []byte(rewritten), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func rerun(t *testing.T, transcript string) string {
	var actual strings.Builder
	for _, exchange := range strings.Split("\n"+transcript, "\n$ ")[1:] {
		command, shown, _ := strings.Cut(exchange, "\n")
		words, err := shell.Fields(command, nil)
		if err != nil || words[0] != "hindstop" {
			t.Fatalf("cannot run %q: %v", command, err)
		}
		var out bytes.Buffer
		run(words[1:], nil, &out, &out)
		printed := out.String()
		if head, cut := strings.CutSuffix(strings.TrimSuffix(shown, "\n"), "\n..."); cut {
			lines := strings.SplitAfter(printed, "\n")
			printed = strings.Join(lines[:min(len(lines), strings.Count(head, "\n")+1)], "") + "...\n"
		}
		actual.WriteString("$ " + command + "\n" + printed)
	}
	return actual.String()
}

func TestDocsLinkToFilesThatExist(t *testing.T) {
	for _, page := range docPages(t) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, link := range markdownLink.FindAllStringSubmatch(string(text), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", filepath.Base(page), err)
			}
		}
	}
}
