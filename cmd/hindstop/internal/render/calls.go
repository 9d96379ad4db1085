package render

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/hindstop/hindstop/analyze"
	"github.com/hindstop/hindstop/classify"
)

// CallsText lists calls. With full, it wraps their excerpts and does not cut them to a line.
func CallsText(w io.Writer, calls []analyze.Call, theme Theme, full bool) error {
	if len(calls) == 0 {
		return nil
	}
	p := newPage(theme)
	p.callRows(calls, "", full)
	return p.writeTo(w)
}

// A callRow is a call and the exact repeats that follow it.
type callRow struct {
	analyze.Call
	last, count int
}

func foldRepeats(calls []analyze.Call) []callRow {
	var rows []callRow
	for _, c := range calls {
		if n := len(rows) - 1; n >= 0 && c.Repeats && c.Number <= rows[n].last+1 && c.Group == rows[n].Group {
			rows[n].last, rows[n].count = c.Number, rows[n].count+1
		} else {
			rows = append(rows, callRow{c, c.Number, 1})
		}
	}
	return rows
}

func (r callRow) numbers() string {
	if r.count == 1 {
		return strconv.Itoa(r.Number)
	}
	return fmt.Sprintf("%d-%d ×%d", r.Number, r.last, r.count)
}

func (p *page) callRows(calls []analyze.Call, margin string, full bool) {
	const maxToolWidth = 16
	rows := foldRepeats(calls)
	numberWidth, lineWidth, toolWidth := len("call"), len("line"), len("tool")
	for _, r := range rows {
		numberWidth = max(numberWidth, lipgloss.Width(r.numbers()))
		lineWidth = max(lineWidth, len(strconv.Itoa(r.Line)))
		toolWidth = min(max(toolWidth, lipgloss.Width(r.Tool)), maxToolWidth)
	}
	columns := func(number, line, tool string) string {
		tool = fit(tool, toolWidth)
		return fmt.Sprintf("%s%-*s  %*s  %s%s  ", margin, numberWidth, number, lineWidth, line, tool, strings.Repeat(" ", toolWidth-lipgloss.Width(tool)))
	}
	p.line(p.faint.Render(columns("call", "line", "tool") + "arguments → result"))
	for i, r := range rows {
		args := oneLine(r.Args)
		if i > 0 && rows[i-1].Tool == r.Tool && !full {
			if d, ok := diffArgs(rows[i-1].Args, r.Args); ok {
				args = p.diff(d)
			}
		}
		p.callRow(columns(r.numbers(), strconv.Itoa(r.Line), r.Tool), args, r.Call, full)
	}
}

func (p *page) callRow(lead, args string, c analyze.Call, full bool) {
	style := p.faint
	switch c.Outcome {
	case classify.Failed:
		style = p.bad
	case classify.Empty, classify.Unanswered:
		style = p.doubtful
	}
	answer := "→ " + oneLine(answerOf(c))
	if c.Outcome == classify.Answered && !c.Progress {
		answer = "→ nothing new: " + oneLine(answerOf(c))
	}
	room, under := p.width-lipgloss.Width(lead), strings.Repeat(" ", lipgloss.Width(lead))
	switch {
	case lipgloss.Width(args+" "+answer) <= room:
		p.line(lead + strings.TrimLeft(args+" ", " ") + style.Render(answer))
	case full:
		p.wrapped(lead, args)
		p.styled(style, under, answer)
	default:
		p.line(lead + fitPaths(args, room))
		p.line(under + style.Render(fitPaths(answer, room)))
	}
}

// leadingFolders matches a path down to its last folder.
var leadingFolders = regexp.MustCompile(`(^|[ ="'])/?(?:[\w.@-]+/){2,}([\w.@-]+/)`)

// fitPaths is fit for text whose paths give way first, since their ends tell more than their starts.
func fitPaths(text string, width int) string {
	if lipgloss.Width(text) > width {
		text = leadingFolders.ReplaceAllString(text, "$1…/$2")
	}
	return fit(text, width)
}
