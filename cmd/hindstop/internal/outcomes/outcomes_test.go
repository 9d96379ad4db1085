package outcomes

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/hindstop/hindstop/analyze"
)

func TestEveryWayOfSavingGivesTheSameRows(t *testing.T) {
	const clean = "run,outcome\na.jsonl,success\nb c.jsonl,failure\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, text := range map[string]string{
		"clean":           clean,
		"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"UTF-16 and tabs": utf16,
		"semicolons":      "sep=;\nRun;Outcome;Note\na.jsonl;PASS;1,5\n;;\nb c.jsonl;Fail;\n",
		"title":           "Night of the \"3rd, all runs\n\n,,\n,run,outcome\n,a.jsonl,TRUE\n,b c.jsonl,FALSE",
		"other order":     "note,outcome,run\n\"two\nlines\",yes,a.jsonl\n,no,b c.jsonl\n",
		"spaces":          " run , outcome \n \"a.jsonl\", success\u00a0\n\n# later\n\u200bb c.jsonl ,failed\n",
		"appended":        "run,outcome\na.jsonl,success\n\ufeffrun,outcome\nb c.jsonl,failure\n",
		"outcome wins":    "status,file,outcome,run\nok,x,success,a.jsonl\nok,y,failure,b c.jsonl\n",
	} {
		rows, notes, err := Read(strings.NewReader(text), "o.csv")
		var got []string
		for _, row := range rows {
			got = append(got, row.Run+"="+string(row.Outcome))
		}
		if want := []string{"a.jsonl=success", "b c.jsonl=failure"}; !slices.Equal(got, want) || notes != nil || err != nil {
			t.Errorf("%s: got %q, notes %q, error %v", name, got, notes, err)
		}
	}
}

func TestDoubtIsSaid(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "no header names the columns run and outcome",
		"a.jsonl,success\n":                  "no header",
		"run,outcome\n":                      "no row under the header",
		"title\nrun,outcome\n\na,maybe\n":    `o.csv:4: "maybe" is not an outcome`,
		"run,outcome\na,b.jsonl,success\n":   `o.csv:2: "b.jsonl" is not an outcome`,
		"run,outcome\n,success\n":            "o.csv:2: an outcome has no run",
		"run,outcome\n\"a,pass\nb,pass\n":    "o.csv:2: a quotation mark",
		"run,outcome,outcome\na,pass,fail\n": `two columns are called "outcome"`,
		"run,outcome\na,\nb,pass\n":          `o.csv:2: "a" has no outcome`,
		"run,outcome\na;pass\nb,pass\n":      `o.csv:2: "a;pass" has no outcome`,
		"run,outcome\na,1\nb,0\n":            "1 is read as success",
	} {
		_, notes, err := Read(strings.NewReader(text), "o.csv")
		if got := fmt.Sprint(notes, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestTaskColumn(t *testing.T) {
	rows, _, err := Read(strings.NewReader("run,Task,outcome\na,Refactor,pass\n"), "o.csv")
	if want := (Row{"o.csv", 2, "a", analyze.Success, "Refactor"}); err != nil || rows[0] != want {
		t.Errorf("got %v, %v", rows, err)
	}
}

func TestMatch(t *testing.T) {
	logs := []string{"n/a/run.jsonl", "n/b/run.jsonl", "n/b/Only.traj.json.gz", "n/b/caf\u00e9.jsonl"}
	row := func(source, run string, outcome analyze.Outcome) Row {
		return Row{Source: source, Run: run, Outcome: outcome}
	}
	const pass, fail = analyze.Success, analyze.Failure
	for name, c := range map[string]struct {
		rows                []Row
		logs, graded        []string
		notFound, ambiguous int
	}{
		"beside the file":  {rows: []Row{row("n/b/o.csv", "run.jsonl", pass)}, graded: logs[1:2]},
		"by path":          {rows: []Row{row("x/o.csv", "./n/a/run.jsonl", pass)}, graded: logs[:1]},
		"backslashes":      {rows: []Row{row("o.csv", `a\run.jsonl`, pass)}, graded: logs[:1]},
		"case, extensions": {rows: []Row{row("o.csv", "only", pass)}, graded: logs[2:3]},
		"decomposed":       {rows: []Row{row("o.csv", "cafe\u0301.jsonl", pass)}, graded: logs[3:]},
		"two namesakes":    {rows: []Row{row("o.csv", "run.jsonl", pass)}, ambiguous: 1},
		"part of a name":   {rows: []Row{row("o.csv", "un.jsonl", pass), row("o.csv", "c/run.jsonl", pass)}, notFound: 2},
		"said twice":       {rows: []Row{row("o.csv", "only", pass), row("o.csv", logs[2], pass)}, graded: logs[2:3]},
		"contradicted":     {rows: []Row{row("o.csv", "only", pass), row("o.csv", logs[2], fail)}, ambiguous: 1},
		"another folder's": {
			rows: []Row{row("n/b/o.csv", "run.jsonl", fail), row("n/a/o.csv", "run.jsonl", pass)},
			logs: logs[:1], graded: logs[:1], notFound: 1,
		},
	} {
		if c.logs == nil {
			c.logs = logs
		}
		m := Match(c.rows, c.logs)
		if got := slices.Sorted(maps.Keys(m.ByLog)); !slices.Equal(got, c.graded) || len(m.NotFound) != c.notFound || len(m.Ambiguous) != c.ambiguous {
			t.Errorf("%s: got %+v", name, m)
		}
		for log, row := range m.ByLog {
			if row.Outcome != pass {
				t.Errorf("%s: %s got the wrong row", name, log)
			}
		}
	}
}
