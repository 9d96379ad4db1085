package analyze_test

import (
	"fmt"
	"testing"

	f "github.com/hindstop/hindstop/fixtures"
)

// shapes are an ordinary run, and those that could go quadratic. Each gives the calls of step i.
var shapes = []struct {
	name string
	step func(i int) f.Call
}{
	{"ordinary", func(i int) f.Call {
		name := fmt.Sprintf("src/part%d.go", i/4)
		switch i % 4 {
		case 0:
			return f.Read(name, numbered("\tif err := handlers[%d].Serve(ctx, request); err != nil {", 100*i, 100*i+100))
		case 1:
			return f.Bash("grep -n Serve "+name+" | head -20", numbered("%d:Serve(ctx)", i, i+10))
		case 2:
			return f.Edit(name, "ctx, request", "ctx, &request")
		default:
			return f.Bash("go test ./...", fmt.Sprintf("ok  \tapp/src\t0.%03ds", i%1000))
		}
	}},
	{"endless-loop", func(int) f.Call { return f.Bash("git status", "clean") }},
	{"endless-guessing", func(i int) f.Call { return tool("search", fmt.Sprint("term", i), "") }},
	{"endless-conflict", func(i int) f.Call { return f.Edit("a.go", fmt.Sprint(i%2), fmt.Sprint((i+1)%2)) }},
	{"many-loops", func(i int) f.Call { return f.Fail("make", fmt.Sprint("error: number ", i/5)) }},
	{"many-files", func(i int) f.Call { return f.Write(fmt.Sprintf("pkg%d/file%d.go", i/10, i), "package p") }},
	{"many-removals", func(i int) f.Call {
		if i%2 == 0 {
			return f.Write(fmt.Sprintf("out/file%d.txt", i), "text")
		}
		return f.Bash("rm -rf out && git checkout .", "")
	}},
	{"many-tests", func(i int) f.Call {
		return f.Fail("pytest", fmt.Sprintf("FAILED t.py::test_%d - boom\n1 failed, %d passed in 1s", i, i%7))
	}},
}

// BenchmarkExplain reads and reports one task of each shape. Ten times the calls should keep the MB/s.
func BenchmarkExplain(b *testing.B) {
	for _, shape := range shapes {
		for _, calls := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, calls), func(b *testing.B) {
				log := rounds(calls, func(i int) []f.Call { return []f.Call{shape.step(i)} }).Bytes()
				b.SetBytes(int64(len(log)))
				b.ReportAllocs()
				for b.Loop() {
					explain(b, log)
				}
			})
		}
	}
}
