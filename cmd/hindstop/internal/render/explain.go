package render

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/hindstop/hindstop/analyze"
)

// What is shown before the rest is folded.
const shownLoops, shownStops, shownTools, shownCommands = 3, 3, 6, 4

// ExplainText writes a post-mortem, answer first. With all, it folds nothing.
func ExplainText(w io.Writer, r *analyze.Report, theme Theme, all bool) error {
	p := explainPage{newPage(theme), r, all}
	p.verdict()
	if r.Verdict == analyze.Healthy && !all {
		p.wrapped("Run  ", r.File+": "+runFacts(r))
		p.ending()
		p.wrapped("", p.healthyGates())
		return p.writeTo(w)
	}
	if p.answer(); r.Totals.Steps == 0 {
		return p.writeTo(w)
	}
	p.ending()
	if len(r.Loops)+len(r.Stops) > 0 {
		p.strip(r)
	}
	p.stops()
	p.loops()
	p.findings()
	p.tasks()
	p.tools()
	p.replay()
	if r.Verdict == analyze.Stopped || all {
		p.defences()
	}
	p.pointToHandoff()
	return p.writeTo(w)
}

type explainPage struct {
	*page
	report *analyze.Report
	all    bool
}

// shown returns how many of n items are not folded.
func (p explainPage) shown(n, limit int) int {
	if p.all {
		return n
	}
	return min(n, limit)
}

func (p explainPage) folded(n, limit int, noun string) {
	if rest := n - p.shown(n, limit); rest > 0 {
		p.styled(p.faint, indent, "and "+plural(rest, "more "+noun)+" (--all shows them)")
	}
}

func (p explainPage) verdict() {
	style := p.bad
	switch p.report.Verdict {
	case analyze.Healthy:
		style = p.good
	case analyze.Warned:
		style = p.doubtful
	}
	p.styled(style.Bold(true), "", p.report.Headline)
}

func (p explainPage) answer() {
	r := p.report
	p.wrapped(p.strong.Render("Why  "), r.Why)
	for _, fix := range r.Fix {
		p.wrapped(p.strong.Render("Fix  "), fix)
	}
	p.styled(p.faint, p.strong.Render("Run  "), r.File+": "+runFacts(r))
}

func (p explainPage) stops() {
	stops := p.report.Stops
	for _, s := range stops[:p.shown(len(stops), shownStops)] {
		if p.report.Totals.Tasks > 1 {
			p.heading("The stop in task " + strconv.Itoa(s.Task))
		} else {
			p.heading("The stop")
		}
		p.wrapped("  At     ", stopPlace(s))
		p.wrapped("  Saves  ", inAllUnits(s.Saved)+".")
		p.wrapped("  Loses  ", stopLoss(s))
	}
	p.folded(len(stops), shownStops, "stop")
}

func (p explainPage) loops() {
	loops := p.report.Loops
	for i, l := range loops[:p.shown(len(loops), shownLoops)] {
		p.heading(fmt.Sprintf("Loop: %s, %s", l.Cause, loopPlace(l)))
		toldAbove := strings.Contains(p.report.Why, l.Summary)
		if !toldAbove {
			p.wrapped(indent, l.Summary)
		}
		p.wrapped(indent, loopFacts(l))
		if i > 0 && !p.all {
			continue
		}
		if t := l.Trigger; t != nil {
			p.line(indent + fitPaths(fmt.Sprintf("It followed call %d (line %d): %s %s", t.Number, t.Line, t.Tool, t.Args), p.width-len(indent)))
		}
		if l.Quote != nil {
			p.wrapped("  Last time: ", *l.Quote)
		}
		if len(l.Samples) > 0 {
			p.callRows(l.Samples, indent+indent, false)
		}
		p.wrapped(indent, strings.Join(l.RuledOut, " "))
		if !toldAbove {
			p.wrapped("  Fix: ", strings.Join(l.Fix, " "))
		}
	}
	p.folded(len(loops), shownLoops, "loop")
}

func (p explainPage) tools() {
	tools := p.report.Tools
	if len(tools) == 0 {
		return
	}
	p.heading("Calls")
	row := func(name string, t analyze.Tool) []string {
		return append([]string{name}, toolCounts(t)...)
	}
	room := p.width - 56
	var rows [][]string
	for _, t := range tools[:p.shown(len(tools), shownTools)] {
		rows = append(rows, row(fit(t.Name, room+2), t))
		for _, command := range t.Commands[:p.shown(len(t.Commands), shownCommands)] {
			rows = append(rows, row(indent+fit(command.Name, room), command))
		}
	}
	p.table([]string{"tool", ">calls", ">progress", ">empty", ">errors", ">hidden failures"}, rows)
	p.folded(len(tools), shownTools, "tool")
}

func (p explainPage) replay() {
	p.heading("Replay under the " + p.report.Policy + " policy")
	var rows [][]string
	for _, g := range p.report.Gates {
		if g.State != analyze.Fired && g.NearStep == nil && !p.all {
			continue
		}
		action, line, saves, detail := string(g.Action), "", "", ""
		if g.State == analyze.Fired {
			if line, saves = strconv.Itoa(*g.Line), g.Saved.String(); g.Action == analyze.ActionStop {
				action = p.bad.Render(action)
			}
			detail = fit(orZero(g.Detail), p.width)
		}
		rows = append(rows, []string{g.Name, action, gateValue(g, g.Limit), gateValue(g, g.Peak), gateResult(g), line, saves, detail})
	}
	if rows != nil {
		p.table([]string{"gate", "action", ">limit", ">peak", "fires at", ">line", ">saves", ""}, rows)
	}
	if !p.all {
		p.foldedGates()
	}
}

func (p explainPage) foldedGates() {
	var quiet, unset, blind []string
	for _, g := range p.report.Gates {
		switch {
		case g.State == analyze.Fired || g.NearStep != nil:
		case g.State == analyze.NoData:
			blind = append(blind, g.Name)
		case g.Limit == nil:
			unset = append(unset, g.Name)
		default:
			quiet = append(quiet, g.Name)
		}
	}
	for _, fold := range []struct {
		lead  string
		names []string
	}{{"  Quiet:    ", quiet}, {"  No limit: ", unset}, {"  No data:  ", blind}} {
		if fold.names != nil {
			p.styled(p.faint, fold.lead, strings.Join(fold.names, ", "))
		}
	}
}

func (p explainPage) healthyGates() string {
	blind := 0
	for _, g := range p.report.Gates {
		if g.State == analyze.NoData {
			blind++
		}
	}
	return fmt.Sprintf("Replayed %d gates under the %s policy, %d with no data; --all shows each.", len(p.report.Gates), p.report.Policy, blind)
}

func (p explainPage) defences() {
	p.heading("The usual defences")
	for _, d := range p.report.Defences {
		p.wrapped(fmt.Sprintf("  %-17s", d.Name), d.Review)
	}
}
