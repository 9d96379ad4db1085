package browsertest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/hindstop/hindstop/analyze"
	"github.com/hindstop/hindstop/fixtures"
)

// saveNight saves 40 good runs and 20 that end in a loop, with their outcomes.
func (d desk) saveNight() {
	outcomes := "run,outcome\n"
	for i := range 60 {
		b, name, outcome := fixtures.NewBuilder(fmt.Sprint("Look at part ", i)), fmt.Sprintf("run-%d.jsonl", i), "success"
		for n := range 2 + i%9 {
			b.Each(fixtures.Read(fmt.Sprintf("part%d/file%d.go", i, n), fmt.Sprintf("package p%dn%d", i, n)))
		}
		if i%3 == 0 {
			outcome = "failure"
			b.Each(slices.Repeat([]fixtures.Call{fixtures.Fail("./upload", "HTTP 403 Forbidden")}, 10+i)...)
		}
		d.save(name, b.Step("That is what the part holds.").Bytes())
		outcomes += name + "," + outcome + "\n"
	}
	d.save("outcomes.csv", []byte(outcomes))
}

func TestBatchIsSortedAndFiltered(t *testing.T) {
	d := newDesk(t)
	d.saveNight()
	p := d.open("score", ".")
	const rows = "#run-table > tbody"
	p.wantShown(rows, 25)
	p.click("#more-runs")
	p.wantShown(rows, 60)

	for _, column := range []int{4, 5, 6} {
		keys := func() []float64 {
			return read[[]float64](p, `[...document.querySelectorAll("%s td:nth-child(%d)")].map(cell => +cell.dataset.key)`, rows, column)
		}
		header := fmt.Sprintf("#run-table thead th:nth-child(%d) button", column)
		p.click(header)
		falling := keys()
		slices.Reverse(falling)
		p.click(header)
		if rising := keys(); !slices.IsSorted(rising) || !slices.Equal(rising, falling) || rising[0] == rising[59] {
			t.Errorf("column %d sorts to %v, and the other way to the reverse of %v", column, rising, falling)
		}
	}
	p.do(chromedp.SendKeys(chromedp.CSS("#run-table thead button"), kb.Enter))
	if names := p.shown(rows + " th"); !strings.HasPrefix(names[2], "run-2.jsonl") {
		t.Errorf("by name, the runs start %q", names[:3])
	}

	p.set("#run-verdict", "healthy")
	p.wantShown(rows, 40)
	p.wantShown("#chart .stretched .faded", 20)
	p.set("#run-verdict", "")
	p.set("#run-reason", "deterministic-error")
	p.wantShown(rows, 20)
	p.set("#run-search", "RUN-57")
	p.wantShown(rows, 1)
	p.wantToFitAPhone()
}

func TestAFlaggedRunOpensToItsEvidence(t *testing.T) {
	d := newDesk(t)
	d.saveNight()
	p := d.open("score", ".")
	p.wantShown(".evidence", 0)
	p.click("#run-3 th a")
	if evidence := p.shown(".evidence"); len(evidence) != 1 || !strings.Contains(evidence[0], "403 Forbidden") {
		t.Errorf("the evidence is %q", evidence)
	}
	p.click("#run-3 th a")
	p.wantShown(".evidence", 0)

	p.click("#chart .name circle")
	p.waitFor(":target .evidence")
	if name := p.text(":target th a"); name != "run-57.jsonl" {
		t.Errorf("the costliest curve leads to %s", name)
	}

	p.allowScripts(false)
	p.do(chromedp.Reload())
	p.wantShown("#run-table > tbody", 60)
	p.wantShown(".evidence", 1)
}

func TestTuningShowsEveryWayToStop(t *testing.T) {
	d := newDesk(t)
	d.saveNight()
	args := []string{"tune", ".", "--outcomes", "outcomes.csv"}
	var result struct{ Groups []analyze.Tuning }
	if err := json.Unmarshal(d.hindstop(append(args, "--format", "json", "--write", "written.toml")...), &result); err != nil {
		t.Fatal(err)
	}
	tuning, p := result.Groups[0], d.open(args...)
	p.wantShown(".mark.peer", len(tuning.Peers))
	p.wantShown(".mark.tuned", len(tuning.TradeOff))
	p.wantShown(".mark.cap, .mark.current, .mark.chosen", 3)
	if hint, want := p.text(".mark.chosen title"), fmt.Sprintf("saves %.1f%%", 100*tuning.Recommended.Saved.Share); !strings.Contains(hint, want) {
		t.Errorf("the recommendation's mark says %q, want %q", hint, want)
	}
	d.save("copied.toml", []byte(p.text(".policy pre")))
	if copied, written := d.hindstop("policy", "--policy", "copied.toml"), d.hindstop("policy", "--policy", "written.toml"); !slices.Equal(copied, written) {
		t.Errorf("the page's policy is\n%s\nand --write gives\n%s", copied, written)
	}
	p.wantToFitAPhone()
}
