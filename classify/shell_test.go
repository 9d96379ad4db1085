package classify

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestScriptKind(t *testing.T) {
	tests := []struct {
		line        string
		kind        Kind
		group, path string
	}{
		{"", Note, "", ""},
		{"# thinking", Note, "", ""},
		{`echo "rm -rf /"`, Note, "echo", ""},
		{`echo "code: $(curl -s localhost)"`, Fetch, "curl", ""},
		{"cat $(python where.py)", Read, "cat", ""},
		{"echo $PATH", Run, "echo", ""},
		{"cat <<EOF\nsummary\nEOF", Note, "cat", ""},
		{"cd src && cat a.go", Read, "cat", "src/a.go"},
		{"nl -ba a.go | sed -n '1,20p'", Read, "nl", "a.go"},
		{"sed -n -e 1,5p /a.go", Read, "sed", "/a.go"},
		{"head -n 5 a; echo ---; head b", Read, "head", ""},
		{"cat a b", Read, "cat", ""},
		{"cat a | grep x | head", Search, "grep", ""},
		{"grep -rn x . 2>err.txt || echo none", Search, "grep", ""},
		{"find . -name '*.go' | xargs grep -l x", Search, "grep", ""},
		{"git --no-pager -C x status", Search, "git status", ""},
		{"git stash list", Search, "git stash", ""},
		{"pytest --version", Search, "pytest", ""},
		{"bin/test core/sets.py", Test, "test", ""},
		{"curl -s localhost | python3 -m json.tool", Fetch, "curl", ""},
		{"curl -s -o a.tgz localhost", Setup, "curl", ""},
		{"cd /app", Setup, "cd", ""},
		{"git add . && git commit -m 'run pytest'", Setup, "git commit", ""},
		{"git checkout main", Setup, "git checkout", ""},
		{"python -m pip install pytest | tail -1", Setup, "pip install", ""},
		{"yes | apt-get install jq", Setup, "apt-get install", ""},
		{"tmux send-keys -t a 'make test' Enter", Setup, "tmux send-keys", ""},
		{"git checkout a.go", Write, "git checkout", ""},
		{"sed -i s/a/b/ f && grep b f", Write, "sed", ""},
		{"grep x a > b", Write, "grep", ""},
		{"echo x | sudo tee f", Write, "tee", ""},
		{"source v/bin/activate; A=1 timeout 60 python3 -m pytest -x 2>&1 | grep FAIL | tee log", Test, "pytest", ""},
		{"uv run --with x pytest; python clean.py", Test, "pytest", ""},
		{"npm run test -- a", Test, "npm test", ""},
		{"npm run lint:js", Test, "npm run lint:js", ""},
		{"npm run dev", Run, "npm run dev", ""},
		{"go build ./... && go test ./...", Test, "go test", ""},
		{"make -C x -j 4 clean test", Test, "make test", ""},
		{"./tests/runtests.py forms", Test, "runtests.py", ""},
		{"python manage.py test", Test, "python manage.py test", ""},
		{"./gradlew :app:test", Test, "gradlew :app:test", ""},
		{"gcc a.c && ./a.out", Run, "a.out", ""},
		{"./find x", Run, "find", ""},
		{"cat > repro.py <<EOF\nx\nEOF\npython3 /a/repro.py -c 1; rm repro.py", Run, "python repro.py", ""},
		{"echo 1 | python calc.py", Run, "python calc.py", ""},
		{"cd x; sleep 5; echo done", Wait, "sleep", ""},
		{"First, let's look around", Run, "", ""},
		{"cd x && python -c \"unclosed", Run, "python", ""},
		{"cat > f <<EOF\n" + strings.Repeat("x\n", maxScriptBytes) + "EOF", Run, "cat", ""},
	}
	for _, tt := range tests {
		if s := parseScript(tt.line); s.kind != tt.kind || s.group != tt.group || s.path != tt.path {
			t.Errorf("%.80q: got %s %q %q, want %s %q %q", tt.line, s.kind, s.group, s.path, tt.kind, tt.group, tt.path)
		}
	}
}

func TestScriptCommands(t *testing.T) {
	tests := []struct{ line, want string }{
		{"a 1 && b || c; d | e", "a 1; b; c; d; |e"},
		{"sudo -u x env A=1 nohup timeout -k 1 5 /bin/rm -rf 'a b'", "#rm -rf a b"},
		{`sudo bash -lc 'cd x && git push'; ls`, "#cd x; #x:git push; ls"},
		{"(cd a; cd b; ls); cd /c; pwd; cd -; ls", "cd a; a:cd b; a/b:ls; cd /c; /c:pwd; /c:cd -; ls"},
		{`for f in $(ls); do if test $f; then wc "$f"; fi; done`, "ls; test $f; wc $f"},
		{`F=a.go; echo "$(id) ${F}" '$(no)'`, "id; echo $(id) a.go $(no)"},
		{`find src -name '*.o' -exec rm {} \; -print`, "find src -name *.o; rm src/**/*.o"},
		{"ls | xargs -n 1 rm", "ls; |rm {}"},
		{"cat <<'EOF'\n$(rm a)\ngit push\nEOF", "cat"},
		{"bash <<EOF\ngit push\nEOF", "git push"},
		{"bash x.sh <<EOF\ngit push\nEOF", "bash x.sh"},
		{"command -v rm; time npx -y jest", "command -v rm; jest"},
	}
	for _, tt := range tests {
		var got []string
		for _, c := range parseScript(tt.line).commands {
			text := strings.Join(append([]string{c.Name}, c.Args...), " ")
			if c.Dir != "" {
				text = c.Dir + ":" + text
			}
			if c.piped {
				text = "|" + text
			}
			if c.Elevated {
				text = "#" + text
			}
			got = append(got, text)
		}
		if got := strings.Join(got, "; "); got != tt.want {
			t.Errorf("%q: got %q, want %q", tt.line, got, tt.want)
		}
	}
}

func TestScriptEdits(t *testing.T) {
	const rewrite = "p = Path('a.py')\np.write_text(p.read_text())\n"
	tests := []struct {
		line string
		want []Edit
	}{
		{"cd d && cat > f <<'EOF'\n$x \\$\nEOF", []Edit{{"d/f", Overwrite, "", "$x \\$\n"}}},
		{"cat <<-EOF | tee -a f >/dev/null\n\t\\$x\n\tEOF", []Edit{{"f", Splice, "end", "$x\n"}}},
		{`echo -e 'a\nb' > f; printf 'c\n' >> g; > h`, []Edit{{"f", Overwrite, "", "a\nb\n"}, {"g", Splice, "end", "c\n"}, {"h", Overwrite, "", ""}}},
		{"echo $(date) > f; make &> g; { a; b; } > h", []Edit{{"f", Touch, "", ""}, {"g", Touch, "", ""}, {"h", Touch, "", ""}}},
		{"make >/dev/null 2>&1; echo 'a > b'; touch f; sed -n s/i/j/p f; perl -Mstrict f", nil},
		{"sed -i '' -e s/a/b/ -e 2d f", []Edit{{"f", Transform, "s/a/b/\n2d", ""}}},
		{"perl -0pi -e s/a/b/ f", []Edit{{"f", Transform, "s/a/b/", ""}}},
		{"sed -i 's|a|a|g' f", []Edit{{"f", Replace, "a", "a"}}},
		{"sed -i 's/a*/a*/' f", []Edit{{"f", Transform, "s/a*/a*/", ""}}},
		{"cp -r a b; mv c d/", []Edit{{"b", Transform, "a", ""}, {"d/c", Transform, "c", ""}, {"c", Delete, "", ""}}},
		{"rm -f -- -a b", []Edit{{"-a", Delete, "", ""}, {"b", Delete, "", ""}}},
		{"git checkout -- Makefile; git restore b; git reset --hard", []Edit{{"Makefile", Restore, "", ""}, {"b", Restore, "", ""}, {".", Restore, "", ""}}},
		{"git checkout v1.2; git checkout -b a.b; git restore --staged b; git reset; git stash drop", nil},
		{"git stash && git stash pop", []Edit{{".", Stash, "", ""}, {".", Unstash, "", ""}}},
		{"cd d; git apply -R <<EOF\n--- a/f\n+++ b/f\n@@\n-a\n+b\nEOF", []Edit{{"d/f", Replace, "b\n", "a\n"}}},
		{"apply_patch '*** Begin Patch\n*** Add File: f\n+a\n*** End Patch'", []Edit{{"f", Create, "", "a\n"}}},
		{`python -c "open('f','w')"`, []Edit{{"f", Transform, "open('f','w')", ""}}},
		{`node -e "fs.writeFileSync('f', x)"`, []Edit{{"f", Transform, "fs.writeFileSync('f', x)", ""}}},
		{"python - <<EOF\n" + rewrite + "EOF", []Edit{{"a.py", Transform, rewrite, ""}}},
		{`python -c "open('f','r'); p = 'a' + b; open(p,'w')"`, nil},
	}
	for _, tt := range tests {
		if got := parseScript(tt.line).edits; !slices.Equal(got, tt.want) {
			t.Errorf("%q: got %q, want %q", tt.line, got, tt.want)
		}
	}
}

func TestScriptWaitAndInline(t *testing.T) {
	tests := []struct {
		line   string
		wait   time.Duration
		inline bool
	}{
		{"sleep 300 && status; sleep 0.5m", 330 * time.Second, false},
		{"sleep infinity; sleep 1e99", maxSleep, false},
		{"echo sleep 5; sleep $n; sleep nan", 0, false},
		{"python3 -c 'print(1)'", 0, true},
		{"node <<EOF\n1\nEOF", 0, true},
		{"python a.py -c x", 0, false},
	}
	for _, tt := range tests {
		if s := parseScript(tt.line); s.wait != tt.wait || s.inline != tt.inline {
			t.Errorf("%q: got %v %v, want %v %v", tt.line, s.wait, s.inline, tt.wait, tt.inline)
		}
	}
}

func BenchmarkParseScript(b *testing.B) {
	for _, tt := range []struct{ name, line string }{
		{"plain", "cd /repo && git status --short"},
		{"pipeline", `cd /repo && grep -rn "def name" src 2>/dev/null | head -20`},
		{"here-document", "cat > a.py <<'EOF'\n" + strings.Repeat("print('a line of a program')\n", 100) + "EOF"},
		{"nested", strings.Repeat("$(", 10_000) + "a" + strings.Repeat(")", 10_000)},
		{"chained", strings.Repeat("cd a|cd b;", 6_000)},
	} {
		b.Run(tt.name, func(b *testing.B) {
			b.SetBytes(int64(len(tt.line)))
			b.ReportAllocs()
			for b.Loop() {
				parseScript(tt.line)
			}
		})
	}
}
