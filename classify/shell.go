package classify

import (
	"path"
	"slices"
	"strings"
	"time"
	"unicode"
)

// maxScriptBytes bounds the time and the stack that one command line can take.
const maxScriptBytes = 64 << 10

// script is what a shell command line does.
type script struct {
	commands []Command
	kind     Kind
	group    string        // the main program, with its subcommand
	path     string        // the file that a Read shows
	edits    []Edit        // with paths joined to the command's Dir
	wait     time.Duration // how long it sleeps
	inline   bool          // it runs a program that is written out in the call
}

// An invocation is a command with what the shell arranges around it.
// Its Name is empty for a redirection that belongs to no single command.
type invocation struct {
	Command
	outputs   []shellOutput
	local     bool // named by a path into the project, so not the well-known program of that name
	computed  bool // some argument is known only when it runs
	inputOpen bool // Input holds the output of other commands
	captured  bool // inside $(...), so its output is not shown
	perItem   bool // started by xargs, so it acts on the items and is no filter
}

// A shellOutput is a file that a redirection writes.
type shellOutput struct {
	path    string
	appends bool
	errors  bool // it takes only the error stream
}

// parseScript says what a shell command line does.
func parseScript(line string) script {
	var w shellWalker
	understood := w.line(line)
	if !understood {
		w.leadingWords(line)
	}
	s := script{kind: Note, commands: make([]Command, 0, len(w.found))}
	var main, producer shellRole
	shown := 0
	for i := range w.found {
		inv := &w.found[i]
		if inv.Name != "" {
			s.commands = append(s.commands, inv.Command)
		}
		role := inv.role()
		before := len(s.edits)
		s.edits = inv.appendEdits(s.edits, role.program)
		if inv.writesOnly(role, len(s.edits) > before) {
			role = shellRole{kind: Write, rank: rankWrite, group: role.group}
		}
		s.wait = min(s.wait+inv.sleeps(), maxSleep)
		s.inline = s.inline || role.program != ""

		switch {
		case inv.captured && role.rank < rankFetch:
			role.rank, role.path = min(role.rank, rankAside), ""
		case inv.captured:
			role.rank = rankSetup // it says more than the echo that shows its result
		case inv.piped && !inv.takesOver(role, producer):
			continue
		case inv.piped && role.rank == rankLook:
			shown--
			fallthrough
		default:
			producer = role
		}
		if role.rank == rankLook {
			shown++
		}
		if role.rank >= main.rank {
			main = role
		}
	}
	if main.kind != "" {
		s.kind, s.group = main.kind, main.group
	}
	if shown == 1 {
		s.path = main.path
	}
	if !understood {
		if s.group != "" && unicode.IsUpper(rune(s.group[0])) {
			s.group = "" // prose that was sent to the shell names no program
		}
		return script{commands: s.commands, kind: Run, group: s.group}
	}
	return s
}

// writesOnly reports whether the command's point is to change a file, and not to show something.
func (inv *invocation) writesOnly(role shellRole, edits bool) bool {
	if !edits || role.rank > rankWrite {
		return false
	}
	onlyErrors := len(inv.outputs) > 0 && !slices.ContainsFunc(inv.outputs, func(o shellOutput) bool { return !o.errors })
	return !onlyErrors && role.kind != Setup
}

// takesOver reports whether a later stage of a pipeline, and not its producer, says what the pipeline does.
func (inv *invocation) takesOver(role, producer shellRole) bool {
	switch {
	case producer.rank > rankLook:
		return false
	case inv.perItem || role.rank > rankLook:
		return true
	case role.kind == Setup:
		return producer.rank < rankSetup
	}
	return producer.kind == Read && isGrep(inv.Name)
}

// shellPath returns where a path leads for a command that runs in dir.
func shellPath(dir, name string) string {
	if name == "" || dir == "" || strings.ContainsAny(name[:1], "/~$") {
		return name
	}
	return path.Join(dir, name)
}

// shellOperands returns the arguments that are not options. The options in
// valued, a list with a space on both sides of each, take the next argument.
func shellOperands(args []string, valued string) []string {
	var operands []string
	for len(args) > 0 {
		rest := skipOptions(args, valued)
		if skipped := len(args) - len(rest); len(rest) == 0 || skipped > 0 && args[skipped-1] == "--" {
			return append(operands, rest...)
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
	return operands
}

// skipOptions returns args from the first operand on.
func skipOptions(args []string, valued string) []string {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		option := args[0]
		args = args[1:]
		if option == "--" {
			break
		}
		if len(args) > 0 && listsOption(valued, option) {
			args = args[1:]
		}
	}
	return args
}

func listsOption(list, option string) bool {
	return list != "" && strings.Contains(list, " "+option+" ")
}

// optionValue returns the argument that follows the first of the listed options.
func optionValue(args []string, options string) (string, bool) {
	for i := 1; i < len(args); i++ {
		if strings.HasPrefix(args[i-1], "-") && listsOption(options, args[i-1]) {
			return args[i], true
		}
	}
	return "", false
}

// hasShortOption reports whether a cluster of short options, such as -rf, holds the letter.
func hasShortOption(args []string, letter byte) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && strings.IndexByte(arg, letter) > 0
	})
}

func hasAnyArg(args []string, wanted ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(wanted, arg) })
}
