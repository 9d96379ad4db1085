package scope

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// A Request is what a prompt names and asks for. What stands in a prohibition,
// such as "do not touch package.json", is not asked for.
type Request struct {
	words  map[string]bool // whole words and paths, in lower case
	tails  map[string]bool // every trailing part of a path, and of its folders
	parts  map[string]bool // the runs of letters in the words
	topics []Role

	namesFile, namesFolder bool
}

// maxPrompt bounds the work on a prompt that has a whole file pasted into it.
const maxPrompt = 64 << 10

// ReadPrompt reads a prompt once, for many questions.
func ReadPrompt(prompt string) *Request {
	r := &Request{words: map[string]bool{}, tails: map[string]bool{}, parts: map[string]bool{}}
	text := strings.ToLower(slashed(prompt[:min(len(prompt), maxPrompt)]))
	for clause := range strings.SplitSeq(clauseEnds.Replace(text), "\n") {
		words := strings.FieldsFunc(clause, func(c rune) bool {
			return c > unicode.MaxASCII || !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_-./'", c)
		})
		for i := range words {
			words[i] = strings.TrimPrefix(strings.TrimRight(strings.TrimLeft(words[i], "'"), ".'"), "./")
		}
		r.add(words[:prohibitionAt(words)])
	}
	return r
}

var clauseEnds = strings.NewReplacer(". ", "\n", "; ", "\n", "! ", "\n", "? ", "\n", " but ", "\n", "。", "\n", "，", "\n", "’", "'",
	"不要", " never change ", "禁止", " never change ", "依赖", " dependencies ", "配置", " config ", "构建", " build ", "测试", " tests ", "修改", " change ", "更新", " update ")

var (
	negations   = []string{"not", "don't", "dont", "never", "without", "avoid", "mustn't", "shouldn't"}
	changeStems = []string{"modif", "chang", "touch", "edit", "alter", "updat", "rewrit", "adjust", "remov", "delet", "skip", "weaken", "add", "upgrad", "bump", "include"}
	testVerbs   = []string{"updat", "rewrit", "adjust", "remov", "delet", "skip", "migrat", "refactor", "port", "convert", "chang", "modif", "adapt", "clean", "drop"}
	topicStems  = map[Role][]string{
		Dependencies: {"dependenc", "deps", "upgrad", "downgrad", "bump", "pin", "requirements", "lockfile", "release", "publish", "install"},
		Config:       {"config", "settings", "tsconfig", "lint", "eslint"},
		Build:        {"build", "compil", "docker", "makefile", "cmake", "gradle", "pipeline", "workflow", "ci"},
	}
)

// prohibitionAt returns the place from which the words forbid a change, or their number.
func prohibitionAt(words []string) int {
	for i, word := range words {
		if slices.Contains(negations, word) && anyStem(words[i+1:min(i+4, len(words))], changeStems) {
			if i+1 < len(words) && words[i+1] == "be" {
				return 0 // "x must not be changed"
			}
			return i
		}
		if word == "leave" && slices.ContainsFunc(words[i:], func(w string) bool { return w == "alone" || w == "untouched" || w == "unchanged" }) {
			return i
		}
	}
	return len(words)
}

func (r *Request) add(words []string) {
	for i, word := range words {
		if word == "" || strings.HasPrefix(word, "//") { // the rest of a URL
			continue
		}
		if strings.HasPrefix(word, "test") || strings.HasPrefix(word, "assert") || strings.HasPrefix(word, "snapshot") {
			if !strings.ContainsAny(word, "/-") && anyStem(words[max(0, i-4):i], testVerbs) {
				r.addTopic(Test)
			}
		}
		if r.words[word] {
			continue
		}
		r.words[word] = true
		for part := range strings.FieldsFuncSeq(word, func(c rune) bool { return c < 'a' }) {
			r.parts[part] = true
		}
		if strings.ContainsAny(word, "./") {
			r.addPath(word)
			continue
		}
		for role, stems := range topicStems {
			if anyStem(words[i:i+1], stems) {
				r.addTopic(role)
			}
		}
	}
}

func (r *Request) addTopic(role Role) {
	if !r.AsksFor(role) {
		r.topics = append(r.topics, role)
	}
}

var sourceTypes = []string{
	".go", ".py", ".js", ".jsx", ".mjs", ".ts", ".tsx", ".rs", ".java", ".kt", ".rb", ".c", ".h", ".cc", ".cpp", ".cs", ".php", ".swift", ".scala", ".vue", ".sh",
}

// IsCode reports whether a file name's extension, with its dot, is that of a programming language.
func IsCode(ext string) bool { return slices.Contains(sourceTypes, ext) }

func (r *Request) addPath(word string) {
	const longestPath = 200
	if len(word) > longestPath {
		return
	}
	first, _, nested := strings.Cut(word, "/")
	r.namesFile = r.namesFile || slices.Contains(sourceTypes, path.Ext(word))
	r.namesFolder = r.namesFolder || nested && first != "" && (slices.Contains(containers, first) || strings.HasSuffix(word, "/"))
	word = strings.TrimSuffix(word, "/")
	r.words[word] = true
	if !nested && !slices.Contains(sourceTypes, path.Ext(word)) && strings.Count(word, ".") > 1 {
		word = strings.ReplaceAll(word, ".", "/") // an import path
	}
	for ; word != "." && word != "/"; word = path.Dir(word) {
		for tail, more := word, true; more; _, tail, more = strings.Cut(tail, "/") {
			r.tails[tail] = true
		}
	}
}

// NamesAnyPath reports whether the prompt names some source file or folder, so
// that the files of a change can be compared with it.
func (r *Request) NamesAnyPath() bool { return r.namesFile || r.namesFolder }

// Names reports whether the prompt names the file, by its path or the end of it.
func (r *Request) Names(file string) bool {
	file = strings.ToLower(slashed(file))
	for tail, more := file, true; more; _, tail, more = strings.Cut(tail, "/") {
		if r.words[tail] {
			return true
		}
	}
	return r.tails[withoutRoot(file)]
}

// NamesType reports whether the prompt has the file's name without its
// extension, as it has for a class. Short names are too often plain words.
func (r *Request) NamesType(file string) bool {
	stem := strings.ToLower(before(path.Base(slashed(file)), "."))
	return len(stem) >= 8 && r.mentions(stem)
}

// mentions accepts the singular for the plural, and a part of a compound.
func (r *Request) mentions(word string) bool {
	return r.parts[word] || r.parts[word+"s"] || r.parts[strings.TrimSuffix(word, "s")]
}

// NamesModule reports whether the prompt names a [Module] or something in it.
func (r *Request) NamesModule(module string) bool {
	module = strings.ToLower(module)
	name := path.Base(module)
	return r.tails[module] || r.tails[name] || r.words[name] || r.words[name+"s"] || r.words[strings.TrimSuffix(name, "s")]
}

// AsksFor reports whether the prompt is about files of this role: an upgrade,
// the configuration, the build, or a change to the tests themselves.
func (r *Request) AsksFor(role Role) bool { return slices.Contains(r.topics, role) }

// anyStem reports whether a word begins with one of the stems. A short stem
// takes only a verb's endings, so that "pin" does not match "ping".
func anyStem(words, stems []string) bool {
	for _, word := range words {
		for _, stem := range stems {
			if rest, ok := strings.CutPrefix(word, stem); ok && (len(stem) > 4 || rest == "" || rest == "s" || strings.HasSuffix(rest, "ed") || strings.HasSuffix(rest, "ing")) {
				return true
			}
		}
	}
	return false
}
