package classify

import (
	"slices"
	"strings"
)

const (
	// maxTerse is the length up to which a whole result can be a bare "nothing found".
	maxTerse = 200
	sigpipe  = 141
)

// judgeOutcome fills in what the result of a call means.
func judgeOutcome(j *Judgement) {
	result := &j.Call.Result
	text := strings.TrimSpace(result.Text)
	switch result.State {
	case Missing:
		j.Outcome = Unanswered
	case Skipped:
		j.Outcome = NotRun
	case NothingFound:
		j.Outcome = Empty
	case Rejected, Denied:
		j.Outcome, j.Error = Failed, firstLine(text)
	default:
		j.Outcome, j.Error = outcomeOfText(j, text)
	}
	if j.Outcome == Failed {
		j.transient = result.State != Denied && j.Tests == nil && isTransient(j.Error)
	}
}

func outcomeOfText(j *Judgement, text string) (Outcome, string) {
	result := &j.Call.Result
	switch {
	case result.Exit == 1 && answersByExit(j) && plainFailure(text, true) == "":
		if text == "" {
			return Empty, ""
		}
		return Answered, ""
	case result.Exit == sigpipe:
		return Answered, ""
	case result.Flagged || result.Exit != 0 || j.Tests != nil && j.Tests.Failed > 0:
		return Failed, failureLine(j, text)
	case result.State == Withheld:
		return Answered, ""
	case text == "" && result.State != Running && (asks(j.Kind) || j.Kind == Other):
		return Empty, ""
	case text == "":
		return Silent, ""
	case j.Kind == Note || j.Kind == Plan || j.Kind == Finish || j.Kind == Delegate || j.Kind == Ask:
		return Answered, ""
	}
	showsFiles := j.Kind == Read || j.Kind == Search || j.Kind == Write && j.Commands == nil || endsInViewer(j.Commands)
	if line := plainFailure(text, showsFiles); line != "" && (j.Tests == nil || j.Tests.Passed == 0) {
		return Failed, line
	}
	if (j.Kind == Search || j.Kind == Fetch || j.Kind == Other) && saysNothingFound(text) {
		return Empty, ""
	}
	return Answered, ""
}

// asks reports whether a call of this kind is made for its answer.
func asks(kind Kind) bool { return kind == Read || kind == Search || kind == Fetch || kind == Poll }

// answersByExit reports whether exit code 1 is the command's way of saying "no".
func answersByExit(j *Judgement) bool {
	if j.Kind == Search || len(j.Commands) == 0 {
		return j.Kind == Search
	}
	last := j.Commands[len(j.Commands)-1].Name
	return j.Tests == nil && slices.Contains([]string{"grep", "egrep", "rg", "diff", "cmp", "test", "[", "which", "pgrep", "pkill"}, last)
}

// endsInViewer reports whether a command line ends by showing a file, whose text is not its own.
func endsInViewer(commands []Command) bool {
	if len(commands) == 0 {
		return false
	}
	last := commands[len(commands)-1]
	return !last.piped && last.Input == "" && slices.Contains([]string{"cat", "head", "tail", "grep", "nl"}, last.Name)
}

func saysNothingFound(text string) bool {
	if len(text) > maxTerse {
		return false
	}
	lower := strings.ToLower(text)
	switch lower {
	case "[]", "{}", "null", "none", `""`:
		return true
	}
	if lower[0] == '{' {
		return strings.Contains(lower, "[]") && strings.Count(lower, "[") == strings.Count(lower, "[]") && strings.Count(lower, ":") <= 4
	}
	return !strings.Contains(lower, "\n") && (startsWithAny(lower, "no ", "nothing ", "0 ", "found 0 ", "(no ") &&
		containsAny(lower, "match", "result", "found", "hit", "output", "rows", "data") ||
		containsAny(lower, "未找到", "没有找到", "无结果"))
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSpace(line)
}

func startsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
