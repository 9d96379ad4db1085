package eventlog

import (
	"fmt"
	"strings"
	"testing"
)

func TestClaudeTranscript(t *testing.T) {
	wantStory(t, "claude-code", `
{"type":"file-history-snapshot","snapshot":{}}
{"type":"user","sessionId":"s","cwd":"/app","isMeta":true,"message":{"content":"<local-command-caveat>Caveat</local-command-caveat>"}}
{"type":"user","sessionId":"s","message":{"content":"<command-name>/model</command-name>"}}
{"type":"user","sessionId":"s","uuid":"u1","message":{"content":[{"type":"text","text":"<ide_opened_file>a.go</ide_opened_file>"},{"type":"text","text":"Fix it"}]}}
{"type":"system","subtype":"api_error","sessionId":"s","error":{"status":529,"error":{"error":{"message":"Overloaded"}}}}
{"type":"assistant","sessionId":"s","message":{"id":"m1","model":"claude-x","content":[{"type":"text","text":"Looking."}],"usage":{"input_tokens":5,"output_tokens":1,"cache_read_input_tokens":100}}}
{"type":"assistant","sessionId":"s","cwd":"/app/sub","message":{"id":"m1","model":"claude-x","content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"make"}}],"usage":{"input_tokens":5,"output_tokens":40,"cache_read_input_tokens":100}}}
{"type":"user","sessionId":"s","message":{"content":[{"type":"tool_result","tool_use_id":"a","is_error":true,"content":"Exit code 2\nno rule"}]}}
{"type":"assistant","sessionId":"s","message":{"id":"m1","model":"claude-x","content":[{"type":"tool_use","id":"b","name":"TaskCreate","input":{"subject":"Build"}}],"usage":{"input_tokens":5,"output_tokens":2,"cache_read_input_tokens":100}}}
{"type":"user","sessionId":"s","message":{"content":[{"type":"tool_result","tool_use_id":"b","content":"Task #7 created"}]}}
{"type":"system","subtype":"compact_boundary","sessionId":"s"}
{"type":"user","sessionId":"s","isCompactSummary":true,"message":{"content":"Summary"}}
{"type":"assistant","sessionId":"s","message":{"id":"m2","content":[{"type":"tool_use","id":"c","name":"TaskUpdate","input":{"taskId":"7","status":"completed"}}]}}
{"type":"user","sessionId":"s","message":{"content":[{"type":"tool_result","tool_use_id":"c","content":"Updated"}]}}
{"type":"user","sessionId":"s","message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}}
{"type":"assistant","sessionId":"s","message":{"id":"x","model":"<synthetic>","content":[{"type":"text","text":"No response requested."}]}}
{"type":"user","sessionId":"s","uuid":"u1","message":{"content":"Fix it"}}
{"type":"assistant","sessionId":"s","message":{"id":"m1","content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"make"}}],"usage":{"input_tokens":5}}}
{"type":"user","sessionId":"s","message":{"content":[{"type":"tool_result","tool_use_id":"a","is_error":true,"content":"Exit code 2"}]}}
{"type":"user","sessionId":"s","message":{"content":"<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>12</command-args>"}}
{"type":"assistant","sessionId":"s","message":{"id":"m3","content":[{"type":"text","text":"Done."}]}}`, `
workdir "/app"
nudge "<local-command-caveat>Caveat</local-command-caveat>"
nudge "/model"
prompt "Fix it"
retry "HTTP 529: Overloaded"
step "Looking." claude-x 5/40/100/0
  Bash run "make" in /app/sub -> returned flagged exit 2 "no rule"
  TaskCreate plan [ ]Build -> returned "Task #7 created"
compaction
nudge "Summary"
step
  TaskUpdate plan [x]Build -> returned "Updated"
interrupt
prompt "/review 12"
step "Done."
finished
run s`)
}

func TestClaudeStreamWithSubAgents(t *testing.T) {
	wantStory(t, "claude-code", `
{"type":"system","subtype":"init","session_id":"s","model":"claude-x"}
{"type":"assistant","session_id":"s","message":{"id":"m1","content":[{"type":"tool_use","id":"t1","name":"Agent","input":{}}]}}
{"type":"user","session_id":"s","parent_tool_use_id":"t1","message":{"content":"Look around"}}
{"type":"assistant","session_id":"s","parent_tool_use_id":"t1","message":{"id":"m2","content":[{"type":"text","text":"Seen."}]}}
{"type":"assistant","session_id":"s","message":{"id":"m1","content":[{"type":"tool_use","id":"t2","name":"Agent","input":{}}]}}
{"type":"user","session_id":"s","message":{"content":[{"type":"tool_result","tool_use_id":"t1","content":"Seen.\nagentId: a1\n<usage>9</usage>"},{"type":"tool_result","tool_use_id":"t2","content":"Async agent launched successfully."}]}}
{"type":"result","subtype":"success","session_id":"s","modelUsage":{"claude-x":{"inputTokens":10,"costUSD":1}}}
{"type":"assistant","session_id":"s","message":{"id":"m3","content":[{"type":"text","text":"More."}]}}
{"type":"result","subtype":"error_max_turns","session_id":"s","modelUsage":{"claude-x":{"inputTokens":30,"costUSD":2},"claude-y":{"outputTokens":4,"costUSD":0.5}}}`, `
step
  Agent delegate -> returned "Seen."
  Agent delegate -> running
step of t1 "Seen."
finished
prompt
step "More."
capped "max turns"
run s
stated claude-x 30/0/0/0 $2
stated claude-y 0/4/0/0 $0.5`)
}

func TestClaudeSubAgentsOnDisk(t *testing.T) {
	wantStory(t, "claude-code", `
{"type":"user","sessionId":"s","isSidechain":true,"agentId":"a1","message":{"content":"Look"}}
{"type":"assistant","sessionId":"s","isSidechain":true,"agentId":"a1","message":{"id":"m","stop_reason":"tool_use","content":[{"type":"text","text":"First"}]}}`, `
prompt "Look"
step "First"
run s/a1`)
	wantStory(t, "claude-code", `
{"type":"user","sessionId":"s","message":{"content":"Go"}}
{"type":"progress","sessionId":"s","parentToolUseID":"t","data":{"type":"agent_progress","message":{"type":"assistant","message":{"id":"m","content":[{"type":"text","text":"Hi"}]}}}}`, `
prompt "Go"
step of t "Hi"
run s`)
}

func TestClaudeResults(t *testing.T) {
	for _, tt := range []struct{ tool, input, result, structured, want string }{
		{"Bash", `{"command":"true"}`, `"content":"(Bash completed with no output)"`, `{}`, `run "true" -> returned exit 0`},
		{"Bash", `{"command":"grep a"}`, `"content":""`, `{"returnCodeInterpretation":"No matches found"}`, `run "grep a" -> nothing`},
		{"Bash", `{"command":"serve"}`, `"content":"Command running in background with ID: b1"`, `{}`, `run "serve" -> running`},
		{"Bash", `{"command":"rm a"}`, `"is_error":true,"content":"This command requires approval"`, `""`, `run "rm a" -> denied flagged "This command requires approval"`},
		{"Bash", `{"command":"gh"}`, `"is_error":true,"content":"Exit code 1\nmerge requires approval"`, `""`, `run "gh" -> returned flagged exit 1 "merge requires approval"`},
		{"Glob", `{}`, `"is_error":true,"content":"<tool_use_error>Sibling tool call errored</tool_use_error>"`, `""`, `search -> skipped flagged "Sibling tool call errored"`},
		{"Grep", `{}`, `"content":"No matches found\n\n[Showing results with pagination = limit: 2]"`, `{}`, `search -> nothing "No matches found"`},
		{"Grep", `{}`, `"content":"<persisted-output>\nOutput too large (40KB). Full output saved to: /t/x1\n\nPreview (first 2KB):\nhit\n</persisted-output>"`, `{}`, `search -> returned "hit\nOutput too large (40KB)."`},
		{"Read", `{"file_path":"a"}`, `"content":"1\tx\n\n<system-reminder>\nCareful\n</system-reminder>\n"`, `{}`, `read in a -> returned "1\tx"`},
		{"Write", `{"file_path":"a","content":"x"}`, `"content":"File created successfully at: a"`, `{}`, `write create:a -> returned "File created successfully at: a"`},
		{"Edit", `{"file_path":"a","old_string":"x"}`, `"is_error":true,"content":"<tool_use_error>Not found.</tool_use_error>"`, `""`, `write replace:a -> rejected flagged "Not found."`},
		{"TaskOutput", `{}`, `"content":"<status>failed</status>\n<exit_code>3</exit_code>\n<output>\n<status>running</status>\n</output>"`, `{}`, `poll -> returned exit 3 "<status>running</status>"`},
		{"TaskOutput", `{}`, `"content":"<task_type>local_agent</task_type>\n<status>running</status>"`, `{}`, `delegate -> running`},
		{"BashOutput", `{}`, `"content":"<status>running</status><stdout><stderr></stdout></stderr>"`, `{}`, `poll -> running "<stderr>"`},
	} {
		log := fmt.Sprintf(`{"type":"assistant","session_id":"s","message":{"id":"m","content":[{"type":"tool_use","id":"a","name":%q,"input":%s}]}}
{"type":"user","session_id":"s","message":{"content":[{"type":"tool_result","tool_use_id":"a",%s}]},"tool_use_result":%s}`, tt.tool, tt.input, tt.result, tt.structured)
		wantStory(t, "claude-code", log, "\nstep\n  "+tt.tool+" "+tt.want+"\nrun s")
	}
}

func TestClaudeWarnings(t *testing.T) {
	reply := `{"type":"assistant","sessionId":"s","message":{"id":"m","content":[{"type":"text","text":"` + strings.Repeat("word ", 100) + `"}],"usage":{"output_tokens":%d}}}`
	closing := `{"type":"system","subtype":"init","session_id":"s"}` + "\n" + `{"type":"result","session_id":"s","modelUsage":{%q:{"inputTokens":1,"costUSD":1}}}`
	for _, tt := range []struct{ log, want string }{
		{fmt.Sprintf(reply, 2), claudeStubs},
		{fmt.Sprintf(reply, 100), ""},
		{fmt.Sprintf(closing, "glm-5"), claudeForeignCost},
		{fmt.Sprintf(closing, "claude-x"), ""},
		{fmt.Sprintf(closing+"\n"+reply, "claude-x", 100), stepsAfterTotals},
		{`{"type":"user","sessionId":"s","message":{"content":[{"type":"tool_result","tool_use_id":"a"}]}}`, "result of a call that is not in this log; skipped"},
	} {
		if _, got, _ := strings.Cut(tellStory(t, tt.log, "claude-code"), "warning: "); got != tt.want {
			t.Errorf("%.90s: warning %q, want %q", tt.log, got, tt.want)
		}
	}
}
