package render

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hindstop/hindstop/analyze"
)

const shownFindings = 4

func findingPlace(f analyze.Finding) string {
	return fmt.Sprintf("%s (line %d)", moment(f.Call, f.Step), f.Line)
}

// lastEnding says how the run's last task ended, or is empty.
func lastEnding(r *analyze.Report) string {
	if len(r.Tasks) == 0 {
		return ""
	}
	last := r.Tasks[len(r.Tasks)-1]
	if len(r.Tasks) > 1 {
		return fmt.Sprintf("%s (task %d, the last). %s", last.Ending, last.Number, last.Why)
	}
	return last.Ending + ". " + last.Why
}

func (p explainPage) ending() {
	if text := lastEnding(p.report); text != "" {
		p.wrapped(p.strong.Render("End  "), text)
	}
}

func (p explainPage) findings() {
	findings := p.report.Findings
	for _, f := range findings[:p.shown(len(findings), shownFindings)] {
		p.heading("Finding: " + f.Kind + ", " + findingPlace(f))
		told := strings.Contains(p.report.Why, f.Summary)
		if !told {
			p.wrapped(indent, f.Summary)
		}
		p.wrapped("  Evidence: ", f.Evidence)
		if !told {
			p.wrapped("  Fix: ", f.Fix)
		}
	}
	p.folded(len(findings), shownFindings, "finding")
}

func (p explainPage) tasks() {
	if !p.all || len(p.report.Tasks) < 2 {
		return
	}
	p.heading("Tasks")
	var rows [][]string
	for _, t := range p.report.Tasks {
		rows = append(rows, []string{strconv.Itoa(t.Number), span("step", t.FirstStep, t.LastStep), t.Ending, fit(t.Prompt, p.width)})
	}
	p.table([]string{">task", "", "ending", "prompt"}, rows)
}

const handoffPointer = "'hindstop handoff' on this log says what was done, what to decide and where to roll back to."

func (p explainPage) pointToHandoff() {
	if p.report.Verdict == analyze.Stopped {
		p.line("")
		p.styled(p.faint, "", handoffPointer)
	}
}
