package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/hindstop/hindstop/fixtures"
)

func TestMarksLeadToTheirCalls(t *testing.T) {
	p := newDesk(t).open("demo", "--gate", "loop=4")
	wantOpen := func(call string) {
		t.Helper()
		p.waitFor(call + "[open]:target pre")
		if !read[bool](p, `((top) => top >= 0 && top < innerHeight)(document.querySelector(%q).getBoundingClientRect().top)`, call) {
			t.Errorf("%s is not in view", call)
		}
	}
	p.click("#chart-steps .stop circle")
	wantOpen("#call-8")
	p.click(`#chart-steps .lane a[href="#call-33"] rect`)
	wantOpen("#call-33")

	// The same link again, once a search has hidden its call.
	p.set("#call-search", "no such text")
	p.wantShown("#call-list details", 0)
	p.click(`#chart-steps .lane a[href="#call-33"] rect`)
	wantOpen("#call-33")

	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(p.address+"#call-21"))
	wantOpen("#call-21")
}

func TestCallsAreSearchedAndFolded(t *testing.T) {
	p := newDesk(t).open("demo")
	p.wantShown("#call-list details", 60)
	p.do(chromedp.SendKeys(chromedp.CSS("#call-search"), "READ users.js"))
	p.wantShown("#call-list details", 1)
	p.set("#call-search", "")
	p.set("#call-kind", "empty")
	if count := p.text("#call-count"); count != "56 of 60 calls" {
		t.Errorf("the count is %q", count)
	}
	if len(p.shown("#call-list ins")) == 0 {
		t.Error("no call shows how its arguments changed")
	}
	p.wantShown("#call-list pre", 0)
	p.click("#unfold")
	p.wantShown("#call-list pre", 56)
	p.wantToFitAPhone()
}

func TestVerdictAndChartNeedNoScript(t *testing.T) {
	p := newDesk(t).open("demo")
	p.allowScripts(false)
	p.do(chromedp.Reload())
	if headline := p.shown("h1"); len(headline) != 1 || !strings.HasPrefix(headline[0], "Should have stopped") {
		t.Errorf("the headline is %q", headline)
	}
	p.wantShown("#chart-steps .plot", 1)
	p.wantShown("#chart-time .plot", 0)
	p.wantShown("#gate-loop .action span", 1)
	p.wantShown("button, select, input:not([type=radio])", 0)
	p.click(".switch label + label")
	p.wantShown("#chart-steps .plot", 0)
	p.wantShown("#chart-time .plot", 1)
}

func TestAThousandCallsAreAllThere(t *testing.T) {
	d := newDesk(t)
	b := fixtures.NewBuilder("Read everything")
	for i := range 1000 {
		b.Each(fixtures.Read(fmt.Sprintf("src/file%04d.go", i+1), strings.Repeat(fmt.Sprintf("if a%d < b && c > \"d\" {\n", i), 60)))
	}
	d.save("run.jsonl", b.Bytes())
	p := d.open("explain", "run.jsonl")
	p.wantShown("#call-list details", 1000)
	p.set("#call-search", "file0777")
	p.wantShown("#call-777", 1)
	p.wantShown("#call-list details", 1)
	p.set("#gate-cost input", 30)
	p.wantExportsToAgree("default")
}
