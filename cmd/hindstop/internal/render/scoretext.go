package render

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
)

// ScoreText writes the page that a team reads in the morning, answer first.
func ScoreText(w io.Writer, s *Score, theme Theme) error {
	p := newPage(theme)
	style := p.good
	if s.Summary.Stopped > 0 || s.Summary.Runs == 0 {
		style = p.bad
	} else if s.Summary.Warned > 0 {
		style = p.doubtful
	}
	p.styled(style.Bold(true), "", s.headline())
	for _, f := range s.facts() {
		p.wrapped(p.strong.Render((f.label + "   ")[:6]), f.text)
	}
	for _, sec := range s.sections() {
		p.section(sec)
	}
	p.line("")
	for _, line := range s.Closing() {
		p.line(line) // never wrapped, so that the last line stands alone
	}
	return p.writeTo(w)
}

func (p *page) section(sec section) {
	p.heading(sec.title)
	for _, row := range sec.rows {
		for i := range row {
			row[i] = oneLine(row[i])
		}
	}
	switch {
	case len(sec.header) == 1:
		for _, row := range sec.rows {
			p.wrapped(indent, row[0])
		}
	case !sec.files || tableWidth(sec) <= p.width:
		p.table(sec.header, sec.rows)
	default:
		p.tableWithPathsBelow(sec)
	}
	if sec.folded > 0 {
		p.styled(p.faint, indent, "and "+strconv.Itoa(sec.folded)+" more (--all shows them)")
	}
	if sec.note != "" {
		p.styled(p.faint, indent, sec.note)
	}
}

func tableWidth(sec section) int {
	total := 0
	for i, title := range sec.header {
		width := len(strings.TrimPrefix(title, ">"))
		for _, row := range sec.rows {
			width = max(width, lipgloss.Width(row[i]))
		}
		total += len(indent) + width
	}
	return total
}

// fitPath keeps the end of a path, which tells it from the others.
func fitPath(path string, width int) string {
	if over := lipgloss.Width(path) - width; over > 0 {
		return fit(ansi.TruncateLeft(path, over+2, "…"), width) // a wide character at the cut is kept
	}
	return path
}

// tableWithPathsBelow gives each path a line of its own, where more of them stay whole.
func (p *page) tableWithPathsBelow(sec section) {
	last := len(sec.header) - 1
	if last == 1 {
		for _, row := range sec.rows {
			p.line(indent + fitPath(row[last], p.width-len(indent)))
			p.styled(p.faint, indent+indent, row[0])
		}
		return
	}
	rows := make([][]string, len(sec.rows))
	for i, row := range sec.rows {
		rows[i] = row[:last]
	}
	table := newPage(p.Theme)
	table.table(sec.header[:last], rows)
	for i, line := range slices.Collect(strings.Lines(table.text.String())) {
		if p.text.WriteString(line); i > 0 && i <= len(rows) {
			p.line(indent + indent + p.faint.Render(fitPath(sec.rows[i-1][last], p.width-2*len(indent))))
		}
	}
	if table.err != nil {
		p.err = table.err
	}
}
