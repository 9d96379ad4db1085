package classify

import (
	"path"
	"slices"
	"strings"
)

// interpreterRole judges an interpreter by the program that it is given.
func (inv *invocation) interpreterRole() (shellRole, bool) {
	name := strings.TrimRight(inv.Name, "0123456789.")
	var inlineOptions, valued string
	switch name {
	case "python", "pypy", "py", "ipython":
		name, inlineOptions, valued = "python", " -c -uc -Bc ", " -W -X "
	case "node", "nodejs", "tsx", "ts-node":
		inlineOptions, valued = " -e -p --eval --print ", " -r --require --import --loader "
	case "ruby", "perl", "Rscript", "lua", "julia":
		inlineOptions, valued = " -e -E -ne -pe -le -lne ", " -I -r "
	case "php":
		inlineOptions, valued = " -r ", " -d "
	default:
		if !isShellName(name) {
			return shellRole{}, false
		}
	}
	operands := skipOptions(inv.Args, valued)
	options := inv.Args[:len(inv.Args)-len(operands)]
	role := roleOf(Run, name)
	last := ""
	if len(options) > 0 {
		last = options[len(options)-1]
	}
	switch {
	case name == "perl" && editsInPlace(inv.Args):
		return roleOf(Write, name), true
	case name == "node" && slices.Contains(options, "--test"):
		return roleOf(Test, "node --test"), true
	case len(operands) == 0 || operands[0] == "-":
		role.program = inv.Input
	case listsOption(inlineOptions, last):
		role.program = operands[0]
	case name == "python" && last == "-m":
		return moduleRole(operands[0], operands[1:]), true
	case last == "--check" || last == "-c" || last == "-l" || last == "-n":
		return buildRole(name + " " + last), true
	default:
		return scriptRole(name+" ", operands[0], operands[1:]), true
	}
	return role, true
}

func moduleRole(module string, args []string) shellRole {
	if kind := programKind(module); kind == Setup {
		return roleOf(kind, module)
	}
	if role := toolRole(module, args); role.kind != Run {
		return role
	}
	return scriptRole("python -m ", module, args)
}

// scriptRole judges a project's own program by its name. One that merely has
// "test" in its name is often a throw-away that asserts nothing, so it is a plain run.
func scriptRole(interpreter, file string, args []string) shellRole {
	base := path.Base(file)
	group := interpreter + base
	stem := strings.ToLower(strings.TrimSuffix(base, path.Ext(base)))
	inTestFolder := strings.HasPrefix(file, "test/") || strings.Contains(file, "tests/")
	switch {
	case runsTests(stem), inTestFolder && strings.Contains(base, "test"):
		return roleOf(Test, group)
	case len(args) > 0 && args[0] == "test":
		return roleOf(Test, group+" test")
	case stem == "build" || stem == "lint", stem == "setup" && len(args) > 0 && strings.HasPrefix(args[0], "build"):
		return buildRole(group)
	}
	return roleOf(Run, group)
}

func runsTests(name string) bool {
	if rest, ok := strings.CutPrefix(name, "run"); ok {
		name = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(rest, "_-"), "all"), "_-")
	}
	switch name {
	case "test", "tests", "doctest", "pytest", "py.test", "unittest", "nose", "nose2", "nosetests", "trial", "tox", "nox",
		"jest", "vitest", "mocha", "ava", "tap", "jasmine", "karma", "rspec", "phpunit", "pest", "ctest", "bats",
		"prove", "gotestsum", "stestr", "behave":
		return true
	}
	return false
}

// toolRole judges test runners, checkers, and the tools that take a subcommand.
func toolRole(name string, args []string) shellRole {
	if runsTests(name) {
		return roleOf(Test, name)
	}
	switch name {
	case "tsc", "tsgo", "vue-tsc", "eslint", "stylelint", "mypy", "pyright", "flake8", "pylint", "pyflakes", "pycodestyle",
		"py_compile", "compileall", "golangci-lint", "staticcheck", "shellcheck", "rubocop", "phpstan", "pre-commit",
		"gcc", "g++", "cc", "c++", "clang", "clang++", "rustc", "javac", "ninja", "webpack", "sphinx-build":
		return buildRole(name)
	case "black", "isort", "prettier", "gofmt", "rustfmt", "ruff", "biome":
		if hasAnyArg(args, "check", "lint", "--check", "--check-only", "--diff", "-l", "-d") {
			return buildRole(name)
		}
		return roleOf(Setup, name)
	case "coverage":
		if module, ok := optionValue(args, " -m "); ok && args[0] == "run" {
			return moduleRole(module, nil)
		}
	case "make", "gmake", "just", "task", "mise", "rake", "mvn", "mvnw", "gradle", "gradlew", "sbt", "bazel":
		return targetRole(name, shellOperands(args, " -C -f -j -pl -P -p -x --tests "))
	case "cmake":
		return buildRole(name)
	case "tmux", "screen":
		return subcommandRole(name, skipOptions(args, " -L -S "), Setup)
	case "pip", "pip3":
		return subcommandRole("pip", skipOptions(args, ""), Run)
	case "npm", "pnpm", "yarn", "bun", "deno", "go", "cargo", "dotnet", "swift", "mix", "zig", "flutter", "dart",
		"composer", "bundle", "gem", "uv", "poetry", "pipenv", "conda", "mamba", "micromamba", "apt", "apt-get",
		"apt-cache", "apk", "yum", "dnf", "brew", "rustup", "playwright", "cypress", "rails", "django", "django-admin",
		"vite", "next", "turbo", "nx", "docker", "podman", "docker-compose", "kubectl", "helm", "terraform", "systemctl":
		return subcommandRole(name, skipOptions(args, " -C -w -n -f -F --prefix --filter --workspace --cwd --dir --namespace --context "), Run)
	}
	return roleOf(Run, name)
}

// targetRole judges a build tool by its targets.
func targetRole(name string, targets []string) shellRole {
	targets = slices.DeleteFunc(targets, func(t string) bool { return t == "" || t == "run" && len(targets) > 1 || strings.Contains(t, "=") })
	if len(targets) == 0 {
		return buildRole(name)
	}
	main := roleOf(Run, name+" "+targets[0])
	for _, target := range targets {
		role, ok := checkRole(name+" "+target, target)
		switch {
		case ok && role.rank >= main.rank:
			main = role
		case len(targets) == 1 && (target == "clean" || target == "install"):
			main = roleOf(Setup, main.group)
		}
	}
	return main
}

// checkRole recognises the name of a target, script or subcommand that checks the work.
func checkRole(group, target string) (shellRole, bool) {
	for word := range strings.FieldsFuncSeq(target, func(r rune) bool { return r == ':' || r == '-' || r == '_' }) {
		switch word {
		case "test", "tests", "unittest", "nextest", "spec", "e2e", "verify", "jest", "vitest", "mocha":
			return roleOf(Test, group), true
		case "check", "build", "all", "compile", "package", "assemble", "lint", "eslint", "vet", "clippy", "typecheck", "tsc", "validate":
			return buildRole(group), true
		}
	}
	return shellRole{}, false
}

func subcommandRole(name string, words []string, otherwise Kind) shellRole {
	if len(words) > 1 && (words[0] == "pip" || words[0] == "compose" || words[0] == "mod") {
		name, words = name+" "+words[0], words[1:]
	}
	if len(words) == 0 {
		return roleOf(otherwise, name)
	}
	sub := words[0]
	group := name + " " + sub
	if sub == "run" && (name == "npm" || name == "pnpm" || name == "yarn" || name == "bun") {
		if scripts := skipOptions(words[1:], ""); len(scripts) > 0 {
			if sub = scripts[0]; sub == "test" {
				return roleOf(Test, name+" test")
			}
			group += " " + path.Base(sub)
		}
	}
	if role, ok := checkRole(group, sub); ok {
		return role
	}
	switch sub {
	case "get":
		if name == "kubectl" {
			return roleOf(Search, group)
		}
		return roleOf(Setup, group)
	case "install", "i", "ci", "add", "remove", "uninstall", "update", "upgrade", "sync", "tidy", "download", "init",
		"create", "activate", "venv", "clean", "fmt", "restore", "enable", "disable", "stop", "restart", "daemon-reload":
		return roleOf(Setup, group)
	case "list", "ls", "show", "freeze", "search", "info", "ps", "images", "status", "version", "env", "doc", "describe",
		"list-sessions", "has-session":
		return roleOf(Search, group)
	case "logs", "capture-pane":
		return roleOf(Read, group)
	}
	return roleOf(otherwise, group)
}
