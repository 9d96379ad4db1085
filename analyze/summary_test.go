package analyze_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hindstop/hindstop/analyze"
	"github.com/hindstop/hindstop/fixtures"
)

// searching starts a run that reads a file and then guesses so many times.
func searching(prompt string, guesses int) *fixtures.Builder {
	b := fixtures.NewBuilder(prompt).Each(fixtures.Read("a.go", "package a"))
	for i := range guesses {
		b.Each(fixtures.Call{Tool: "search_code", Args: map[string]string{"pattern": "legacy" + strings.Repeat("x", i)}})
	}
	return b
}

// scored reports on logs called 0, 1 and so on, by way of their saved form.
func scored(t *testing.T, logs ...string) []*analyze.Report {
	t.Helper()
	var saved bytes.Buffer
	for i, log := range logs {
		b, wasSaved, err := analyze.ReadBatch(strings.NewReader(log), analyze.ReadOptions{Name: fmt.Sprint(i)})
		if err != nil || wasSaved {
			t.Fatalf("log %d: saved %v, error %v", i, wasSaved, err)
		}
		if err := json.NewEncoder(&saved).Encode(b.Runs[0]); err != nil {
			t.Fatal(err)
		}
	}
	b, _, err := analyze.ReadBatch(&saved, analyze.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return b.Runs
}

func logText(b *fixtures.Builder) string { return string(b.Bytes()) }

func TestCopiesArePaidForOnce(t *testing.T) {
	whole := logText(searching("Find it.", 20))
	renamed := func(log, header string) string { return strings.Replace(log, `"id":"constructed-`, header, 1) }
	continued := func(prompt string) string {
		return logText(searching("Find it.", 10).Prompt(prompt).Each(fixtures.Bash("echo "+prompt, prompt)).Step("Done."))
	}
	const (
		fork, other = `"parentSession":"p.jsonl","id":"fork-`, `"id":"other-`
		chat        = `[{"role":"user","content":"hi"},{"role":"assistant","content":"hello"}]`
	)
	for name, c := range map[string]struct {
		logs        []string
		runs, steps int
	}{
		"saved twice":                  {[]string{whole, whole}, 1, 21},
		"cut short":                    {[]string{logText(searching("Find it.", 8)), whole}, 1, 21},
		"resumed":                      {[]string{logText(searching("Find it.", 10)), continued("Go on.")}, 1, 13},
		"forked midway":                {[]string{renamed(continued("Stop."), fork), whole}, 2, 23},
		"two forks":                    {[]string{renamed(continued("One."), fork), renamed(continued("Two."), fork+"2")}, 2, 15},
		"alike, but another session":   {[]string{whole, renamed(whole, other), renamed(logText(searching("Find it.", 8)), other+"2")}, 3, 51},
		"same ids, another prompt":     {[]string{whole, strings.Replace(whole, "Find it.", "Find us.", 1)}, 2, 42},
		"same ids, another answer":     {[]string{whole, strings.Replace(whole, "package a", "package b", 1)}, 2, 42},
		"same ids, another last call":  {[]string{whole, strings.Replace(whole, strings.Repeat("x", 19), strings.Repeat("y", 19), 1)}, 2, 42},
		"alike, without ids and times": {[]string{chat, chat}, 2, 2},
	} {
		reports := scored(t, c.logs...)
		for _, r := range reports { // so that spend is a count of steps
			r.Totals = analyze.Totals{Steps: r.Totals.Steps}
		}
		if s := analyze.Summarize(reports); s.Runs != c.runs || s.Runs+s.Copies != len(c.logs) || s.Spend[0].Spent != float64(c.steps) {
			t.Errorf("%s: %d runs and %d copies spent %+v, want %d runs and %d steps", name, s.Runs, s.Copies, s.Spend, c.runs, c.steps)
		}
	}

	reports := scored(t, whole, renamed(continued("Stop."), fork), logText(searching("Find it.", 10)))
	spend := analyze.Summarize(reports).Spend[0]
	want := *reports[0].Totals.CostUSD + *reports[1].Totals.CostUSD - *reports[2].Totals.CostUSD
	if math.Abs(spend.Spent-want) > 1e-6 || spend.Avoidable != *reports[0].Saved.CostUSD {
		t.Errorf("a fork and its parent: got %+v, want %v spent and the parent's saving", spend, want)
	}
	if twice := append(scored(t, chat), scored(t, chat)...); analyze.Summarize(twice).Runs != 1 {
		t.Error("one shard merged twice counts twice")
	}
}

func TestUnitsAreKeptApart(t *testing.T) {
	reports := scored(t, logText(searching("A", 20)), logText(searching("B", 30)), logText(searching("C", 25)), logText(searching("D", 0)))
	reports[1].Totals.CostUSD = nil
	reports[2].Totals = analyze.Totals{Steps: 26}
	s := analyze.Summarize(reports)
	var got []string
	for _, spend := range s.Spend {
		got = append(got, fmt.Sprint(spend.Unit, " ", spend.Runs, " ", spend.Avoidable))
	}
	want := []string{
		fmt.Sprint("usd 2 ", *reports[0].Saved.CostUSD), fmt.Sprint("tokens 1 ", float64(*reports[1].Saved.Tokens)), fmt.Sprint("count 1 ", reports[2].Saved.Steps),
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	tool := s.Tools[0]
	if tool.Name != "search_code" || tool.Runs != 3 || *tool.Cost.CostUSD != *reports[0].Loops[0].Cost.CostUSD ||
		*tool.Cost.UnpricedTokens != float64(*reports[1].Loops[0].Cost.Tokens) || !strings.HasSuffix(tool.Cost.String(), " tokens + 25 steps") {
		t.Errorf("got %+v, costing %s", tool, tool.Cost)
	}
	if share := 100 * (1 - *reports[0].Saved.CostUSD / *reports[0].Totals.CostUSD); math.Abs(*reports[0].Score-share) > 0.05 || *reports[3].Score != 100 {
		t.Errorf("scores %v and %v, want %v and 100", *reports[0].Score, *reports[3].Score, share)
	}

	forwards, _ := json.Marshal(s)
	slices.Reverse(reports)
	if backwards, _ := json.Marshal(analyze.Summarize(reports)); !bytes.Equal(forwards, backwards) {
		t.Error("the order of the reports changes the summary")
	}
}

func TestPlacesOutliersAndFalseStops(t *testing.T) {
	restart := strings.ReplaceAll(strings.Replace(logText(searching("A", 12)), "constructed-", "again-", 1), "legacy", "modern")
	logs := []string{
		logText(searching("A", 80)), restart, logText(searching("B", 12)), logText(searching("C", 12)),
		strings.ReplaceAll(logText(searching("D", 12)), "legacy", "unlike"),
	}
	for i := range 5 {
		logs = append(logs, logText(searching(fmt.Sprint("Healthy ", i), 2)))
	}
	reports := scored(t, logs...)
	reports[2].SetOutcome(analyze.Success)
	reports[3].SetOutcome(analyze.Failure)
	reports[5].SetOutcome(analyze.Success)
	s := analyze.Summarize(reports)
	var places, outliers []string
	for _, g := range s.SamePlace {
		places = append(places, fmt.Sprint(g.Name, slices.Sorted(slices.Values(g.Files))))
	}
	if want := []string{"uninformative-tool in search_code, on the same prompt[0 1]", `uninformative-tool in search_code, on "legacy"[2 3]`}; !slices.Equal(places, want) {
		t.Errorf("places %q, want %q", places, want)
	}
	for _, run := range s.Ranking {
		if run.TimesMedian != nil {
			outliers = append(outliers, run.File)
		}
	}
	if !slices.Equal(outliers, []string{"0"}) || s.Ranking[0].File != "0" {
		t.Errorf("outliers %q, worst %q", outliers, s.Ranking[0].File)
	}
	if loop := s.Gates[0]; s.Graded != 3 || s.Successes != 2 || s.FalseStops != 1 || loop.Fired != 5 || *loop.FiredPercent != 50 || loop.FiredOnSuccess != 1 {
		t.Errorf("%d graded, %d successes, %d false stops, gate %+v", s.Graded, s.Successes, s.FalseStops, loop)
	}
}

func TestAFindingKeepsItsLineAndFix(t *testing.T) {
	claim := fixtures.NewBuilder("Fix the test.").Each(fixtures.Edit("a.py", "x", "y"), fixtures.Fail("pytest", "1 failed in 0.1s")).Step("All tests pass.")
	reports := scored(t, logText(claim))
	s, f := analyze.Summarize(reports), reports[0].Findings[0]
	if run, group := s.Ranking[0], s.Findings[0]; *run.Reason != "premature-done" || *run.Line != f.Line || group.Name != f.Kind || group.Fix != f.Fix {
		t.Errorf("got %+v and %+v for %+v", run, group, f)
	}
}
