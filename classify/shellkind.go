package classify

import (
	"strconv"
	"strings"
	"time"
)

// A shellRole is what one command contributes to its line.
type shellRole struct {
	kind    Kind
	rank    shellRank
	group   string
	path    string // the one file that it shows
	program string // the text of the inline program that it runs
}

// A shellRank picks a line's main command: the last one of the highest rank.
type shellRank uint8

const (
	rankNote shellRank = iota
	rankPreamble
	rankAside
	rankWait
	rankSetup
	rankLook
	rankWrite
	rankFetch
	rankRun
	rankTest
)

func roleOf(kind Kind, group string) shellRole {
	role := shellRole{kind: kind, group: group, rank: rankRun}
	switch kind {
	case Note:
		role.rank = rankNote
	case Wait:
		role.rank = rankWait
	case Setup:
		role.rank = rankSetup
	case Read, Search:
		role.rank = rankLook
	case Write:
		role.rank = rankWrite
	case Fetch:
		role.rank = rankFetch
	case Test:
		role.rank = rankTest
	}
	return role
}

// buildRole is a check that gives way to a run of the program that it built.
func buildRole(group string) shellRole { return shellRole{kind: Test, rank: rankRun, group: group} }

func (inv *invocation) role() shellRole {
	name, args := inv.Name, inv.Args
	switch {
	case inv.local && name != "gradlew" && name != "mvnw":
		return scriptRole("", name, args)
	case len(args) == 1 && name != "echo" && (args[0] == "--version" || args[0] == "--help"):
		return roleOf(Search, name)
	}
	switch name {
	case "", "true", ":", "exit", "return", "break", "continue", "clear":
		return roleOf(Note, name)
	case "echo", "printf":
		if inv.computed {
			return shellRole{kind: Run, rank: rankAside, group: name}
		}
		return roleOf(Note, name)
	case "cd", "pushd", "popd", "export", "source", ".", "set", "unset", "alias", "declare", "local",
		"readonly", "shopt", "trap", "ulimit", "umask", "deactivate", "disown", "read":
		return shellRole{kind: Setup, rank: rankPreamble, group: name}
	case "test", "[", "date", "seq", "yes", "pwd":
		return shellRole{kind: Search, rank: rankAside, group: name}
	case "sleep", "wait":
		return roleOf(Wait, name)
	case "cat", "nl", "less", "more", "bat", "tac", "head", "tail", "sed", "xxd", "od", "hexdump":
		return inv.readRole()
	case "curl":
		if target, _ := optionValue(args, " -o --output "); isRealFile(target) || hasAnyArg(args, "-O", "-LO", "-sLO") {
			return roleOf(Setup, name) // a download has nothing to show
		}
		return roleOf(Fetch, name)
	case "git":
		return inv.gitRole()
	}
	if kind := programKind(name); kind != "" {
		return roleOf(kind, name)
	}
	if role, ok := inv.interpreterRole(); ok {
		return role
	}
	return toolRole(name, args)
}

func isGrep(name string) bool {
	switch name {
	case "grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack":
		return true
	}
	return false
}

// programKind knows the programs whose arguments do not change their kind.
func programKind(name string) Kind {
	switch name {
	case "find", "fd", "ls", "dir", "tree", "locate", "which", "whereis", "type", "command", "ps", "pgrep", "pidof",
		"lsof", "netstat", "ss", "jobs", "wc", "stat", "file", "du", "df", "free", "env", "printenv", "id", "whoami",
		"uname", "nproc", "hostname", "readlink", "realpath", "dirname", "basename", "awk", "gawk", "jq", "yq", "sort",
		"uniq", "cut", "tr", "column", "strings", "diff", "cmp", "comm", "md5sum", "sha1sum", "sha256sum", "tee", "man",
		"readelf", "objdump", "nm", "ldd", "ifconfig":
		return Search
	case "wget", "gh", "glab", "http", "https", "ping", "dig", "nslookup":
		return Fetch
	case "rm", "unlink", "cp", "mv", "install", "patch", "apply_patch", "applypatch", "truncate":
		return Write
	case "mkdir", "rmdir", "mktemp", "touch", "ln", "chmod", "chown", "chgrp", "kill", "pkill", "killall", "sync",
		"tar", "unzip", "zip", "gzip", "gunzip", "useradd", "usermod", "groupadd", "virtualenv", "venv", "nvm":
		return Setup
	}
	if isGrep(name) {
		return Search
	}
	return ""
}

func (inv *invocation) readRole() shellRole {
	role := roleOf(Read, inv.Name)
	var files []string
	switch inv.Name {
	case "sed":
		_, files = sedParts(inv.Args)
	case "head", "tail":
		files = shellOperands(inv.Args, " -n -c ")
	case "cat", "less", "more", "tac", "nl":
		files = shellOperands(inv.Args, "")
	default:
		return role
	}
	switch {
	case len(files) == 0 && inv.Input != "" && !inv.inputOpen && inv.Name == "cat":
		return roleOf(Note, inv.Name)
	case len(files) == 1 && !strings.ContainsAny(files[0], "*?$`{"):
		role.path = shellPath(inv.Dir, files[0])
	}
	return role
}

// gitParts returns git's subcommand, its arguments, and the folder in which it acts.
func (inv *invocation) gitParts() (sub string, args []string, dir string) {
	rest := skipOptions(inv.Args, " -C -c --git-dir --work-tree ")
	if len(rest) == 0 {
		return "", nil, inv.Dir
	}
	dir = inv.Dir
	if other, ok := optionValue(inv.Args[:len(inv.Args)-len(rest)], " -C "); ok {
		dir = shellPath(dir, other)
	}
	return rest[0], rest[1:], dir
}

func (inv *invocation) gitRole() shellRole {
	sub, args, _ := inv.gitParts()
	kind := Run
	switch sub {
	case "show", "diff", "blame", "cat-file":
		kind = Read
	case "log", "status", "grep", "ls-files", "ls-tree", "rev-parse", "rev-list", "reflog", "describe", "shortlog",
		"merge-base", "check-ignore", "show-ref", "for-each-ref":
		kind = Search
	case "branch", "tag", "remote", "config", "stash", "worktree":
		kind = Setup
		if hasAnyArg(args, "list", "show", "--list", "-l", "--get", "--contains") || sub != "stash" && len(shellOperands(args, "")) == 0 {
			kind = Search
		}
	case "add", "commit", "init", "clone", "fetch", "switch", "checkout", "reset", "restore", "clean", "submodule", "bisect":
		kind = Setup
	case "apply", "rm", "mv":
		kind = Write
	}
	if kind == Setup && len(inv.gitEdits(nil)) > 0 {
		kind = Write
	}
	return roleOf(kind, strings.TrimSpace("git "+sub))
}

// maxSleep keeps sums of absurd sleeps from overflowing.
const maxSleep = 365 * 24 * time.Hour

func (inv *invocation) sleeps() time.Duration {
	if inv.Name != "sleep" {
		return 0
	}
	seconds := 0.0
	for _, arg := range inv.Args {
		number := strings.TrimRight(arg, "smhd")
		amount, err := strconv.ParseFloat(number, 64)
		if err != nil || !(amount > 0) {
			continue
		}
		switch arg[len(number):] {
		case "m":
			amount *= 60
		case "h":
			amount *= 60 * 60
		case "d":
			amount *= 24 * 60 * 60
		}
		seconds += amount
	}
	return time.Duration(min(seconds, maxSleep.Seconds()) * float64(time.Second))
}
