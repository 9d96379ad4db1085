package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/lipgloss"

	"github.com/hindstop/hindstop/analyze"
	"github.com/hindstop/hindstop/fixtures"
)

func saveLog(tb testing.TB, path string, log []byte) {
	tb.Helper()
	if err := os.WriteFile(path, log, 0o644); err != nil {
		tb.Fatal(err)
	}
}

func TestScoreFormatsKeepHostileTextAsText(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows allows none of these file names")
	}
	const hostile = "\x1b[2J\x00\n::error::x ##[group] <b>|`]]>\";%0A,\r=1 \xff 世界"
	names := []string{"=cmd|' calc'!A0;@x.jsonl", "::stop-commands::a,line=9%0A.jsonl", "a\n::error::b ##[error]<img src=x>|`\x1b[31m.jsonl"}
	t.Chdir(t.TempDir())
	for _, name := range names {
		b := fixtures.NewBuilder(name)
		for range 12 {
			b.Each(fixtures.Call{Tool: "@" + hostile, Args: map[string]string{"q": hostile}, Result: "error: " + hostile, Flagged: true})
		}
		saveLog(t, name, b.Bytes())
	}
	saveLog(t, "+\n::warning::empty.jsonl", nil)
	const logs = 4

	for format, check := range map[string]func(t *testing.T, out string){
		"text": func(t *testing.T, out string) {
			if lipgloss.Width(out) > 80 || !strings.HasSuffix(out, "\nExit 2: 1 of 4 logs could not be read.\n") {
				t.Error("too wide, or without its last line")
			}
		},
		"json": func(t *testing.T, out string) {
			var doc struct {
				analyze.Batch
				Summary analyze.Summary
			}
			if err := json.Unmarshal([]byte(out), &doc); err != nil || len(doc.Runs)+len(doc.Unreadable) != logs || doc.Summary.Stopped != len(names) {
				t.Errorf("error %v, or the wrong runs", err)
			}
		},
		"jsonl": func(t *testing.T, out string) {
			b, _, err := analyze.ReadBatch(strings.NewReader(out), analyze.ReadOptions{})
			if err != nil || len(b.Runs) != len(names) || strings.Count(out, "\n") != logs {
				t.Errorf("error %v, or the wrong runs", err)
			}
		},
		"csv": func(t *testing.T, out string) {
			rows, err := csv.NewReader(strings.NewReader(out)).ReadAll()
			if err != nil || len(rows) != logs+1 || !strings.Contains(out, `"'`+names[0]+`"`) {
				t.Errorf("error %v, or the wrong rows", err)
			}
			for _, cell := range slices.Concat(rows...) {
				if strings.IndexAny(cell, "=+-@\t\r\n") == 0 {
					t.Errorf("%q is a formula", cell)
				}
			}
		},
		"markdown": checkScoreMarkdown,
		"junit": func(t *testing.T, out string) {
			var doc struct {
				Failures int `xml:"failures,attr"`
				Cases    []struct {
					Name    string `xml:"name,attr"`
					Failure string `xml:"failure"`
					Error   string `xml:"error"`
				} `xml:"testsuite>testcase"`
			}
			if err := xml.Unmarshal([]byte(out), &doc); err != nil || len(doc.Cases) != logs || doc.Failures != len(names) {
				t.Errorf("error %v, or the wrong cases", err)
			}
			for _, c := range doc.Cases {
				if !strings.HasSuffix(c.Name, ".jsonl") || c.Failure+c.Error == "" {
					t.Errorf("case %+v", c)
				}
			}
		},
		"github": func(t *testing.T, out string) {
			command := regexp.MustCompile(`(?m)^::(?:error file=([^,:\n]+),(?:line=\d+,)?|notice )title=[^,:\n]+::.+\n`)
			var files []string
			for _, match := range command.FindAllStringSubmatch(out, -1) {
				file, _ := url.PathUnescape(match[1])
				files = append(files, file)
			}
			if len(files) != logs+1 || command.ReplaceAllString(out, "") != "" || !slices.Contains(files, analyze.SafeText(names[1])) {
				t.Errorf("annotated %q", files)
			}
		},
	} {
		t.Run(format, func(t *testing.T) {
			var out, errs bytes.Buffer
			t.Setenv("COLUMNS", "80")
			if status := run([]string{"score", ".", "--all", "--format", format}, nil, &out, &errs); status != exitUnusable {
				t.Errorf("exit status %d", status)
			}
			check(t, out.String())
			obeyed := regexp.MustCompile(`(?m)^\s*::`)
			if all := out.String() + errs.String(); strings.ContainsAny(all, "\x1b\x00\r") || strings.Contains(all, "##[") ||
				obeyed.Match(errs.Bytes()) || format != "github" && obeyed.Match(out.Bytes()) {
				t.Error("a control character or a CI command got through")
			}
			if t.Failed() {
				t.Log(out.String(), errs.String())
			}
		})
	}
}

func checkScoreMarkdown(t *testing.T, out string) {
	escaped, span := regexp.MustCompile(`\\.`), regexp.MustCompile("(?U)`` .* ``|`[^`]+`")
	columns := 0
	for line := range strings.Lines(out) {
		bars := strings.Count(escaped.ReplaceAllString(line, ""), "|")
		if columns > 0 && bars > 0 && bars != columns {
			t.Errorf("%d bars in a table of %d: %s", bars, columns, line)
		}
		if columns = bars; strings.Contains(span.ReplaceAllString(escaped.ReplaceAllString(line, ""), ""), "<") {
			t.Errorf("HTML in %s", line)
		}
	}
	if !strings.Contains(out, "### Worst runs") {
		t.Error("no table of runs")
	}
}

// BenchmarkScore scores a folder of 30-step runs, one in ten of which loops, and writes text, JSON and JUnit.
// It sets the cores itself, since -cpu does not yet hold in a benchmark's first round.
func BenchmarkScore(b *testing.B) {
	for _, runs := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint("runs=", runs), func(b *testing.B) {
			logs := b.TempDir()
			for i := range runs {
				saveLog(b, filepath.Join(logs, fmt.Sprintf("%05d.jsonl", i)), nightlyRun(i))
			}
			for _, cores := range []int{1, 2} {
				b.Run(fmt.Sprint("cores=", cores), func(b *testing.B) { benchmarkScore(b, logs, runs, cores) })
			}
		})
	}
}

func benchmarkScore(b *testing.B, logs string, runs, cores int) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	results := b.TempDir()
	args := []string{"score", logs, "--write", "json=" + filepath.Join(results, "a.json"), "--write", "junit=" + filepath.Join(results, "a.xml")}
	debug.FreeOSMemory()
	peak := watchMemory()
	for b.Loop() {
		if status := run(args, nil, io.Discard, io.Discard); status != exitFound {
			b.Fatalf("exit status %d", status)
		}
	}
	b.ReportMetric(float64(peak())/(1<<20), "peak-MiB")
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*runs), "µs/run")
}

func nightlyRun(n int) []byte {
	b := fixtures.NewBuilder(fmt.Sprintf("Fix issue %d in src/app.", n))
	for round := range 10 {
		path := fmt.Sprintf("src/app/part%d.py", round%4)
		if n%10 == 0 && round > 2 {
			for guess := range 3 {
				b.Each(fixtures.Call{Tool: "search_code", Args: map[string]string{"pattern": fmt.Sprintf("handler_%d_%d", round, guess)}})
			}
			continue
		}
		b.Each(fixtures.Read(path, strings.Repeat(fmt.Sprintf("value_%d = compute(%d)\n", round, n), 20)),
			fixtures.Edit(path, fmt.Sprintf("value_%d", round), fmt.Sprintf("result_%d", round)),
			fixtures.Bash("pytest -q", fmt.Sprintf("%d passed in 0.4s", 20+round)))
	}
	return b.Bytes()
}

// watchMemory samples what the process holds from the system, until the function that it returns is called.
func watchMemory() (peak func() uint64) {
	stop, result := make(chan struct{}), make(chan uint64)
	go func() {
		samples, highest := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}, uint64(0)
		for tick := time.Tick(10 * time.Millisecond); ; {
			metrics.Read(samples)
			highest = max(highest, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case <-tick:
			case <-stop:
				result <- highest
				return
			}
		}
	}()
	return func() uint64 { close(stop); return <-result }
}
