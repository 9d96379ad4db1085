package classify

import (
	"path"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

const (
	maxShellDepth = 16  // of substitutions and shells inside each other
	maxShellValue = 512 // bytes of a folder or a variable that is followed
)

// A shellWalker lists the simple commands of a command line.
type shellWalker struct {
	found []invocation
	vars  map[string]string // variables that the line sets to fixed text
	shellScope
}

// A shellScope is what a subshell inherits and cannot change for its parent.
type shellScope struct {
	source       string
	dir, lastDir string
	depth        int
	captured     bool
	elevated     bool
	wrappers     []string
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// line walks a command line, and reports whether it is valid shell.
func (w *shellWalker) line(source string) bool {
	if len(source) > maxScriptBytes || w.depth > maxShellDepth {
		return false
	}
	if w.plainLine(source) {
		return true
	}
	parser := parsers.Get().(*syntax.Parser)
	file, err := parser.Parse(strings.NewReader(source), "")
	parsers.Put(parser)
	if err != nil {
		return false
	}
	w.source = source
	w.statements(file.Stmts)
	return true
}

const shellSpecials = "\"'`$\\|&;<>(){}[]#!=\n\r"

// plainLine walks plain words joined by &&, which need no parser.
func (w *shellWalker) plainLine(source string) bool {
	for part := range strings.SplitSeq(source, " && ") {
		if strings.ContainsAny(part, shellSpecials) {
			return false
		}
	}
	for part := range strings.SplitSeq(source, " && ") {
		w.command(strings.Fields(part), invocation{})
	}
	return true
}

// leadingWords takes what is certain of a line that cannot be parsed: the plain words at its start.
func (w *shellWalker) leadingWords(source string) {
	source = strings.TrimSpace(source[:min(len(source), maxShellValue)])
	for part := range strings.SplitSeq(source, " && ") {
		if end := strings.IndexAny(part, shellSpecials); end >= 0 {
			w.command(strings.Fields(part[:end]), invocation{})
			return
		}
		w.command(strings.Fields(part), invocation{})
	}
}

func (w *shellWalker) statements(list []*syntax.Stmt) {
	for _, stmt := range list {
		w.statement(stmt, false)
	}
}

func (w *shellWalker) subshell(list []*syntax.Stmt, captured bool) {
	outer := w.shellScope
	w.depth++
	w.captured = w.captured || captured
	if w.depth <= maxShellDepth {
		w.statements(list)
	}
	w.shellScope = outer
}

func (w *shellWalker) statement(stmt *syntax.Stmt, piped bool) {
	var inv invocation
	inv.piped = piped
	if piped && len(w.found) > 0 {
		inv.Input, _ = w.found[len(w.found)-1].prints()
	}
	for _, r := range stmt.Redirs {
		w.redirect(r, &inv)
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
		inv.Dir = w.dir
		w.found = append(w.found, inv)
		return
	case *syntax.CallExpr:
		w.call(cmd, inv)
		return
	case *syntax.BinaryCmd:
		w.statement(cmd.X, piped)
		w.statement(cmd.Y, cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll)
	case *syntax.Subshell:
		w.subshell(cmd.Stmts, false)
	case *syntax.DeclClause:
		w.assign(cmd.Args)
		w.command([]string{cmd.Variant.Value}, invocation{})
	case *syntax.TestClause:
		w.children(cmd)
		w.command([]string{"test"}, invocation{})
	case *syntax.ForClause:
		if loop, ok := cmd.Loop.(*syntax.WordIter); ok {
			delete(w.vars, loop.Name.Value)
		}
		w.children(cmd)
	default:
		w.children(cmd)
	}
	if len(inv.outputs) > 0 {
		inv.Dir, inv.computed = w.dir, true
		w.found = append(w.found, inv)
	}
}

// children walks the statements and substitutions inside a node.
func (w *shellWalker) children(parent syntax.Node) {
	syntax.Walk(parent, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			w.statement(node, false)
		case *syntax.CmdSubst:
			w.subshell(node.Stmts, true)
		case *syntax.ProcSubst:
			w.subshell(node.Stmts, true)
		default:
			return true
		}
		return false
	})
}

func (w *shellWalker) call(call *syntax.CallExpr, inv invocation) {
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		var fixed bool
		words[i], fixed = w.word(arg)
		inv.computed = inv.computed || !fixed
	}
	w.assign(call.Assigns)
	w.command(words, inv)
}

func (w *shellWalker) assign(list []*syntax.Assign) {
	for _, a := range list {
		if a.Name == nil || a.Value == nil {
			continue
		}
		value, fixed := w.word(a.Value)
		delete(w.vars, a.Name.Value)
		if fixed && !a.Append && len(value) <= maxShellValue && !strings.ContainsAny(value, " \n") {
			if w.vars == nil {
				w.vars = map[string]string{}
			}
			w.vars[a.Name.Value] = value
		}
	}
}

func (w *shellWalker) redirect(r *syntax.Redirect, inv *invocation) {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		before := len(w.found)
		inv.Input = w.hereDocument(r)
		inv.inputOpen = len(w.found) > before
	case syntax.WordHdoc:
		text, fixed := w.word(r.Word)
		inv.Input, inv.inputOpen = text+"\n", !fixed
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
		if target, _ := w.word(r.Word); isRealFile(target) {
			inv.outputs = append(inv.outputs, shellOutput{
				path:    target,
				appends: r.Op == syntax.AppOut || r.Op == syntax.AppAll,
				errors:  r.N != nil && r.N.Value != "1",
			})
		}
	default:
		w.children(r.Word)
	}
}

func isRealFile(name string) bool {
	return name != "" && name != "-" && !strings.HasPrefix(name, "/dev/") && !strings.HasPrefix(name, ">(")
}

// record notes a command whose wrappers are off, and follows it if it changes the folder.
func (w *shellWalker) record(inv invocation) {
	inv.Dir, inv.captured = w.dir, w.captured
	inv.Elevated = inv.Elevated || w.elevated
	w.found = append(w.found, inv)
	if inv.Name != "cd" && inv.Name != "pushd" && inv.Name != "popd" {
		return
	}
	target := "~"
	if operands := skipOptions(inv.Args, ""); len(operands) > 0 {
		target = operands[0]
	}
	if target == "-" || inv.Name == "popd" {
		w.dir, w.lastDir = w.lastDir, w.dir
	} else if dir := path.Clean(shellPath(w.dir, target)); len(dir) <= maxShellValue {
		w.dir, w.lastDir = dir, w.dir
	}
	if w.dir == "." {
		w.dir = ""
	}
}
