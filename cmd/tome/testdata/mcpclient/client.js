// Lists and calls every tool with the official client, against the shop
// repository. It starts `tome mcp` in $CHECKOUT, or with $MCP_URL and $MCP_TOKEN
// connects over HTTP.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const { CHECKOUT: cwd, MCP_URL: url, MCP_TOKEN: token } = process.env;
const head = execFileSync("git", ["rev-parse", "HEAD"], { cwd, encoding: "utf8" }).slice(0, 12);

const client = new Client({ name: "test", version: "1" });
const faults = [];
client.onerror = (error) => faults.push(error);
await client.connect(
  url
    ? new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${token}` } } })
    : new StdioClientTransport({ command: "tome", args: ["mcp"], cwd, env: process.env }),
);
assert.equal(client.getServerVersion().name, "tome");
assert.match(client.getInstructions(), /compile before a task/);
await client.ping();

const called = new Set();
async function call(name, args, ...patterns) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  const { text } = content[0];
  assert.ok(!isError, text);
  for (const pattern of [new RegExp(`At commit ${head}`), ...patterns]) {
    assert.match(text, pattern);
  }
  called.add(name);
  return text;
}

const { tools } = await client.listTools();
const writers = tools.filter((tool) => !tool.annotations.readOnlyHint).map((tool) => tool.name);
assert.deepEqual(writers.sort(), ["log_task", "remember"]);

await Promise.all([
  call("ask", { question: "Where is Retry defined?" }, /pay\/retry\.go:7/),
  call("search", { query: "parse cookie", layer: "file" }, /^- file web\/cookie\.py/m),
  call("recall", { kind: "project" }, /sells books/, /make test/),
  call("recall", { kind: "file", name: "retry.go" }, /func Retry/, /Importers:\n- main\.go/),
]);
await call("remember", { text: "Retry a failed charge 9 times", anchors: ["pay/retry.go#Retry"] }, /Stored as m2/, /did not replace m1/);
await call("recall", { kind: "memory", name: "m1" }, /active decision .*CONFLICTS with m2.*3 times/);
const pack = await call("compile", { goal: "Retry declined charges", budget_tokens: 500 }, /9 times \[m2 \S+ agent:/, /3 times/);
const [, compile_id] = pack.match(/^compile_id (\w{64})/m);
await call("log_task", { name: "declined", status: "failed", summary: "No test card", files: ["pay/retry.go"], compile_id }, /not verified/);
await call("recall", { kind: "task", name: "declined" }, /failed/, /No test card/, /^- pay\/retry\.go$/m);

const missing = await client.callTool({ name: "recall", arguments: { kind: "file", name: "absent.go" } });
assert.equal(missing.isError, true);
assert.match(missing.content[0].text, /not_found/);

assert.deepEqual([...called].sort(), tools.map((tool) => tool.name).sort());
assert.deepEqual(faults, []);
await client.close();
console.log(`called ${called.size} tools`);
