package eventlog

import (
	"strings"
	"testing"
)

func TestOwnFormat(t *testing.T) {
	wantStory(t, "hindstop", `
{"hindstop":1,"run":"r","model":"m","workdir":"/app"}
{"prompt":"Fix it"}
{"retry":"429"}
{"step":1,"text":"Looking.","tool":"sh","kind":"run","args":"make","result":"no rule","exit":2,"seconds":1.5,"tokens":{"input":10,"output":"2"},"cost":0.25}
{"step":1.0,"text":"Looking.","tool":"lookup","args":{"q":1},"result":{"b":1,"a":[]},"error":"false","tokens":{"input":1e1,"output":2},"cost":0.25}
{"agent":"scout","prompt":"Look"}
{"agent":"scout","model":"small","tool":"get","kind":"fetch","error":"timed out","tokens":{"cache_read":4}}
{"nudge":"Go on"}
{"Tool":"save","Kind":"Write","Args":{"path":"a"},"Result":null,"mine":true}
{"text":"Done.","end":"finished"}`, `
workdir "/app"
prompt "Fix it"
retry "429"
step "Looking." m 10/2/0/0 $0.25
  sh run "make" -> returned exit 2 1.5s "no rule"
  lookup -> returned "{\"a\":[],\"b\":1}"
step of scout small 0/0/4/0
  get fetch -> rejected flagged "timed out"
nudge "Go on"
step
  save write touch:a -> returned
step "Done."
finished
run r`)
}

func TestOwnFormatWarnsOfWhatItCannotUse(t *testing.T) {
	const call = `{"tool":"a","result":"",`
	for line, want := range map[string]string{
		call + `"cost":"$0.25"}`:               `"cost" is not a number`,
		call + `"cost":"0,25"}`:                `"cost" is not a number`,
		call + `"cost":-1}`:                    `"cost" is not a number`,
		call + `"cost":"NaN"}`:                 `"cost" is not a number`,
		call + `"tokens":1200}`:                `"tokens" holds something`,
		call + `"tokens":{"input":"1.200"}}`:   `"tokens" holds something`,
		call + `"tokens":{"prompt_tokens":1}}`: `"tokens" holds something`,
		call + `"time":"01/02/2026"}`:          `"time" is not`,
		call + `"exit":"bad"}`:                 `"exit" is not`,
		call + `"kind":"grep"}`:                `"kind" is not`,
		call + `"step":[1]}`:                   `"step" is not`,
		call + `"step":1,"cost":2}`:            `lines of one step disagree`,
		`{"tool":"a","output":"x"}`:            `call has no "result"`,
		`{"tool":7}`:                           `"tool" is not a string`,
		`{"name":"a","result":"x"}`:            `"args", "result" or "error" without "tool"`,
		`{"end":"over"}`:                       `"end" is not`,
		`{"hindstop":2}`:                       `"hindstop" names a version`,
		`{"message":"hello"}`:                  `line has none of`,
	} {
		story := tellStory(t, call+`"step":1,"cost":1}`+"\n"+line, "hindstop")
		if !strings.Contains(story, "warning: "+want) || strings.Count(story, "warning: ") != 1 {
			t.Errorf("%s: want one warning, %s; got:\n%s", line, want, story)
		}
	}
}
