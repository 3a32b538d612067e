package agentmodel

import (
	"encoding/json"
	"fmt"
	"io"
)

// A stream writes server-sent events.
type stream struct{ io.Writer }

// send writes a JSON template, with each value encoded.
func (s stream) send(template string, values ...any) {
	encoded := make([]any, len(values))
	for i, v := range values {
		encoded[i] = encode(v)
	}
	fmt.Fprintf(s, "data: "+template+"\n\n", encoded...)
}

// event sends an object that has a type, and the members in a template.
func (s stream) event(name, members string, values ...any) {
	fmt.Fprintf(s, "event: %s\n", name)
	s.send(`{"type":"`+name+`"`+members+`}`, values...)
}

func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err) // the test's script is wrong
	}
	return string(data)
}

func messages(s stream, step Step, id string) {
	s.event("message_start", `,"message":{"id":%s,"type":"message","role":"assistant","model":"mock","content":[],`+
		`"usage":{"input_tokens":1,"output_tokens":1}}`, "msg_"+id)
	reason := "end_turn"
	if step.Tool == "" {
		s.event("content_block_start", `,"index":0,"content_block":{"type":"text","text":""}`)
		s.event("content_block_delta", `,"index":0,"delta":{"type":"text_delta","text":%s}`, step.Text)
	} else {
		reason = "tool_use"
		s.event("content_block_start", `,"index":0,"content_block":{"type":"tool_use","id":%s,"name":%s,"input":{}}`, "toolu_"+id, step.Tool)
		s.event("content_block_delta", `,"index":0,"delta":{"type":"input_json_delta","partial_json":%s}`, encode(step.Input))
	}
	s.event("content_block_stop", `,"index":0`)
	s.event("message_delta", `,"delta":{"stop_reason":%s},"usage":{"output_tokens":1}`, reason)
	s.event("message_stop", "")
}

// responses calls tools as Codex's code mode does: the input is a program.
func responses(s stream, step Step, id string) {
	s.event("response.created", `,"response":{"id":%s}`, "resp_"+id)
	if step.Tool == "" {
		s.event("response.output_item.done", `,"item":{"type":"message","id":%s,"role":"assistant","phase":"final_answer",`+
			`"content":[{"type":"output_text","text":%s}]}`, "msg_"+id, step.Text)
	} else {
		s.event("response.output_item.done", `,"item":{"type":"custom_tool_call","call_id":%s,"name":%s,"input":%s}`, "call_"+id, step.Tool, step.Input)
	}
	s.event("response.completed", `,"response":{"id":%s,"usage":{"input_tokens":1,"output_tokens":1,"total_tokens":2}}`, "resp_"+id)
}

func chat(s stream, step Step, id string) {
	const chunk = `{"id":%s,"object":"chat.completion.chunk","created":1,"model":"mock","choices":[{"index":0,`
	reason := "stop"
	if step.Tool == "" {
		s.send(chunk+`"delta":{"role":"assistant","content":%s}}]}`, id, step.Text)
	} else {
		reason = "tool_calls"
		s.send(chunk+`"delta":{"role":"assistant","tool_calls":[{"index":0,"id":%s,"type":"function","function":{"name":%s,"arguments":%s}}]}}]}`,
			id, "call_"+id, step.Tool, encode(step.Input))
	}
	s.send(chunk+`"delta":{},"finish_reason":%s}],"usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2}}`, id, reason)
	s.send("[DONE]")
}

func gemini(s stream, step Step, _ string) {
	const before, after = `{"candidates":[{"index":0,"finishReason":"STOP","content":{"role":"model","parts":[`,
		`]}}],"usageMetadata":{"promptTokenCount":1,"candidatesTokenCount":1,"totalTokenCount":2}}`
	if step.Tool == "" {
		s.send(before+`{"text":%s}`+after, step.Text)
	} else {
		s.send(before+`{"functionCall":{"name":%s,"args":%s}}`+after, step.Tool, step.Input)
	}
}
