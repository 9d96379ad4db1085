package render

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/hindstop/hindstop/analyze"
)

// What an empty part of a hand-off says.
const (
	noPrompt          = "The log does not hold the prompt."
	nothingTried      = "No check was run, and no call failed."
	nothingToDecide   = "Nothing in the log needs a decision."
	nothingToEscalate = "None was due."
	noCriteria        = "The log has no prompt and no to-do list. List criteria in the policy file."
)

// HandoffText writes a hand-off for a terminal.
func HandoffText(w io.Writer, h *analyze.Handoff, theme Theme) error {
	p := newPage(theme)
	p.styled(p.strong, "", h.Headline)
	p.wrapped("Log   ", h.File+", under the "+h.Policy+" policy. "+h.Later)
	p.wrapped("Task  ", cmp.Or(h.Prompt, noPrompt))
	if len(h.Gates) > 0 {
		p.heading("Gates that fired")
		p.facts(h.Gates, "")
	}
	p.heading("Done")
	p.wrapped(indent, h.Diff.Summary)
	for _, f := range h.Diff.Files {
		p.wrapped(fmt.Sprintf("    %-9s", f.Status), fmt.Sprintf("%s %s (call %d)", f.Path, lineCounts(f), f.Call))
	}
	if rest := h.Diff.FileCount - len(h.Diff.Files); rest > 0 {
		p.wrapped(indent+indent, "and "+plural(rest, "more file"))
	}
	p.facts(h.Done, "")
	p.heading("Stuck on")
	p.facts(h.StuckOn, "")
	p.heading("Tried")
	p.facts(h.Tried, nothingTried)
	p.questions(h)
	p.heading("Rollback point")
	p.wrapped(indent, h.Rollback.Advice)
	for _, list := range rollbackLists(h.Rollback) {
		p.wrapped(indent+list.name+": ", strings.Join(list.paths, ", "))
	}
	p.heading("Escalation")
	p.facts(h.Escalation, nothingToEscalate)
	p.heading(ledgerTitle(h))
	ledger := make([]analyze.Fact, len(h.Ledger))
	for i, f := range h.Ledger {
		f.Text, f.Quote = f.Quote, f.Text
		ledger[i] = f
	}
	p.facts(ledger, noCriteria)
	return p.writeTo(w)
}

func (p *page) questions(h *analyze.Handoff) {
	p.heading("To decide")
	if len(h.ToDecide) == 0 {
		p.wrapped(indent, nothingToDecide)
	}
	for i, q := range h.ToDecide {
		p.wrapped(fmt.Sprintf("  %d. ", i+1), q.Text)
		for j, option := range q.Options {
			p.wrapped(fmt.Sprintf("     %c) ", 'a'+j), option)
		}
	}
	p.heading("Reply with")
	p.facts(h.Reply, "")
}

// facts writes each fact after its label, or else the text for none.
func (p *page) facts(facts []analyze.Fact, none string) {
	if len(facts) == 0 && none != "" {
		p.wrapped(indent, none)
	}
	width := 0
	for _, f := range facts {
		width = max(width, len(f.Label))
	}
	for _, f := range facts {
		p.wrapped(fmt.Sprintf("  %-*s  ", width, f.Label), joinFact(f.Text, f.Quote, factPlace(f)))
	}
}

func joinFact(text, quote, place string) string {
	if text != "" && quote != "" {
		text += " → " + quote
	}
	if text = cmp.Or(text, quote); place != "" {
		text += " (" + place + ")"
	}
	return text
}

func factPlace(f analyze.Fact) string {
	if f.Step == nil {
		return ""
	}
	return moment(f.Call, *f.Step) + ", line " + strconv.Itoa(*f.Line)
}

func lineCounts(f analyze.FileChange) string {
	switch counts := fmt.Sprintf("+%d -%d", f.Added, f.Removed); {
	case !f.LowerBound:
		return counts
	case f.Added+f.Removed == 0:
		return "lines unknown"
	default:
		return counts + " or more"
	}
}

type pathList struct {
	name  string
	paths []string
}

func rollbackLists(r analyze.Rollback) []pathList {
	if len(r.Changed) > 0 && slices.Equal(r.Changed, r.Created) {
		return []pathList{{"Created since", r.Created}}
	}
	var lists []pathList
	for _, list := range []pathList{{"Changed since", r.Changed}, {"Created", r.Created}} {
		if len(list.paths) > 0 {
			lists = append(lists, list)
		}
	}
	return lists
}

func ledgerTitle(h *analyze.Handoff) string {
	if len(h.Ledger) == 0 {
		return "Done ledger"
	}
	return "Done ledger, from the " + h.LedgerSource
}
