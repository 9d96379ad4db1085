package classify

import (
	"regexp"
	"strconv"
	"strings"
)

const (
	// tailLines is how far from the end of an output a program's dying words can stand.
	tailLines = 4
	// maxErrorLine is how much of one line is looked at and kept.
	maxErrorLine = 400
	// maxScanned is how much of a failed call's output is searched for the line that names the error.
	maxScanned = 16 << 10
)

var (
	exceptionLine = regexp.MustCompile(`^(?:Uncaught |Exception in thread "[^"]*" )?(?:[\w$]+\.)*\w*(?:Error|Exception)(?: \[\w+\])?(?::|$)`)
	compilerError = regexp.MustCompile(`^[^\s:]+(?::\d+){1,2}: (?:fatal )?error\b|^\S+\(\d+,\d+\): error |^error(?:\[\w+\])?: `)
	httpFailure   = regexp.MustCompile(`(?i)^(?:<title>|<h1>|HTTP/[\d.]+ |HTTP (?:error |status )?|status(?: code)?:? )[45]\d\d\b|` +
		`^[45]\d\d:? (?:bad|unauthorized|forbidden|not found|too many|internal|service|gateway)`)
	errorObject = regexp.MustCompile(`^\{\s*(?:"[^"]*":\s*(?:"[^"]*"|[\w.-]+),\s*)*(?:"errors?":\s*(?:"[^"]|true|\{\s*"|\[\s*[{"])|` +
		`"(?:status|type)":\s*"(?:error|fail)|"(?:ok|success)":\s*false|"(?:status|code|status_code|statusCode)":\s*[45]\d\d\b)`)
	transientStatus = regexp.MustCompile(`(?:^|http\S*|status|code|error|returned)\W{0,4}(?:429|5(?:0[0234]|29))\b`)
)

// plainFailure returns the line that makes a failure plain although nothing
// flagged it. It looks only where programs put such lines, at the start and the
// end, and it is stricter when the text may be a file that merely holds one.
func plainFailure(text string, showsFiles bool) string {
	if text == "" {
		return ""
	}
	first := clip(firstLine(text))
	short := len(text) <= maxEchoText && strings.Count(text, "\n") < tailLines
	if short && (isComplaint(first) || startsWithAny(first, "Error: ", "ERROR: ", "error: ", "fatal: ")) {
		return first
	}
	if showsFiles {
		return ""
	}
	switch {
	case text[0] == '{' && len(text) <= maxScanned && containsAny(text, `"error`, `"fail`, "false", `"status`, `"code`) &&
		errorObject.MatchString(text):
		return clip(strings.Join(strings.Fields(text), " "))
	case len(first) > 3 && (first[0] == 'H' || first[0] == '<' || isDigit(first[0])) && httpFailure.MatchString(first),
		short && startsWithAny(first, "Error ", "Failed to ", "Unable to ", "Could not ", "Cannot ", "Access denied", "Permission denied"):
		return first
	}
	for line := range lastLines(text, tailLines) {
		if isComplaint(line) || isCrash(line, text) {
			return line
		}
	}
	return ""
}

// isComplaint recognises the "program: what: why" of shells and system tools.
func isComplaint(line string) bool {
	program, why, ok := strings.Cut(line, ": ")
	if !ok || strings.ContainsAny(program, " :\"'#") {
		return false
	}
	return strings.HasSuffix(why, "not found") || strings.HasSuffix(why, "Is a directory") || strings.HasSuffix(why, "Not a directory") ||
		containsAny(why, "No such file or directory", "Permission denied", "syntax error", "unexpected EOF", "No module named") ||
		program == "curl" && strings.HasPrefix(why, "(")
}

func isCrash(line, text string) bool {
	if containsAny(line, "Error", "Exception") && exceptionLine.MatchString(line) {
		return containsAny(text, "Traceback (most recent call last)", "  File \"", "    at ", "\tat ") || len(text) == len(line)
	}
	return startsWithAny(line, "fatal: ", "npm ERR!", "npm error", "Segmentation fault", "BUILD FAILED", "[INFO] BUILD FAILURE", "exit status ") ||
		strings.HasPrefix(line, "make") && strings.Contains(line, ": *** ") ||
		strings.Contains(line, "error") && compilerError.MatchString(line)
}

// failureLine picks the line of a failed call's output that says most about why.
func failureLine(j *Judgement, text string) string {
	if t := j.Tests; t != nil && len(t.Failing) > 0 {
		return clip("failing: " + strings.Join(t.Failing[:min(len(t.Failing), 10)], ", "))
	}
	if text == "" {
		return "exit code " + strconv.Itoa(j.Call.Result.Exit) + ", with no output"
	}
	if line := plainFailure(text, false); line != "" && !startsWithAny(line, "make", "npm ", "exit status") {
		return line
	}
	tail := text[max(0, len(text)-maxScanned):]
	if line := tracebackLine(tail); line != "" {
		return line
	}
	for line := range strings.Lines(tail) {
		line = clip(strings.TrimSpace(line))
		if containsAny(line, "error", "Error", "ERROR", "FAIL", "fail", "fatal", "panic:", "denied", "not found", "timed out", "✖") &&
			!containsAny(line, "arning", "WARN", "npm e", "npm E") { // npm only passes a script's failure on
			return line
		}
	}
	if j.Commands == nil {
		return clip(firstLine(text))
	}
	return clip(lastLine(text))
}

// tracebackLine returns the exception that ends the last traceback in text, if any.
func tracebackLine(text string) string {
	if strings.Contains(text, "Traceback (most recent call last)") {
		for line := range lastLines(text, 50) {
			if containsAny(line, "Error", "Exception") && exceptionLine.MatchString(line) {
				return line
			}
		}
	}
	return ""
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}

// lastLines yields up to n lines that are not blank, from the end backwards.
func lastLines(text string, n int) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for left := n; left > 0 && text != ""; {
			start := strings.LastIndexByte(text, '\n')
			line := strings.TrimSpace(text[start+1:])
			text = text[:max(start, 0)]
			if line == "" {
				continue
			}
			if left--; !yield(clip(line)) {
				return
			}
		}
	}
}

func clip(line string) string { return line[:min(len(line), maxErrorLine)] }

// isTransient reports whether an error is of a kind that waiting can cure.
func isTransient(message string) bool {
	lower := strings.ToLower(message)
	return containsAny(lower, "rate limit", "rate_limit", "rate-limit", "ratelimit", "too many requests", "overloaded",
		"timed out", "time out", "timeout exceeded", "timeouterror", "gateway", "etimedout", "deadline exceeded",
		"connection reset", "econnreset", "socket hang up", "temporar", "try again later", "service unavailable",
		"internal server error") ||
		containsAny(lower, "429", "50", "529") && transientStatus.MatchString(lower)
}

// isLastingFault reports whether a provider's error is one that no retry cures.
// Other failed requests are taken for transient, since most are.
func isLastingFault(message string) bool {
	return !isTransient(message) && containsAny(strings.ToLower(message),
		"400", "401", "402", "403", "404", "413", "invalid", "authenticat", "unauthorized", "api key", "credit", "too long", "context")
}
