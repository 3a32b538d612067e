#!/bin/sh
# Made home/ and answers.txt, given the path of a tome that writes format 1:
#
#	sh make.sh /path/to/tome
#
# They stand for data that users have, so they are never made again. A new format
# gets a folder of its own. shop.tome is `tome export --project shop` of home/.
set -eu
tome=$1 here=$(cd "$(dirname "$0")" && pwd) work=/tmp/tome-format1
mkdir "$work" "$work/shop"
trap 'kill ${server:-} 2>/dev/null || true; rm -rf "$work"' EXIT
cd "$work/shop"

# Both keys spell "test only" over and over, and everything lives for a century.
key=$(printf 'test only, test only, test only.' | od -An -tx1 | tr -d ' \n')
export TOME_SECRET_KEY="$key" TOME_SIGNING_KEY="$key" TOME_HOME="$work/home" TOME_PROJECT=shop USER=ada HOME="$work"
export TOME_PROJECT_TTL_DAYS=36500 TOME_CARD_TTL_DAYS=36500 TOME_EVENT_TTL_DAYS=36501 TOME_TASK_TTL_DAYS=36502
unset TOME_URL TOME_TOKEN QWEN_API_KEY
commit() { git add -A && git -c user.name=Ada -c user.email=ada@example.com commit -qm "$1"; }

git init -q -b main
printf 'module example.com/shop\n\ngo 1.22\n' >go.mod
printf '# Shop\n\nShop sells teapots.\n' >README.md
mkdir pay
printf '// Package pay charges cards.\npackage pay\n\n// Retry tries a failed charge again.\nfunc Retry() {}\n' >pay/retry.go
commit 'Retry failed charges'
"$tome" project add "$PWD"

"$tome" remember 'Use Redis for the cart.'
"$tome" remember 'Use Postgres for the cart.' --supersedes m1
"$tome" remember 'Retry a failed charge 3 times.' --anchor pay/retry.go#Retry
"$tome" remember 'The courier is called Zanzibar.'
"$tome" memory forget m4
"$tome" observe <<'END'
{"session_id": "s1", "event_id": "e1", "sequence_no": 1, "actor": "user", "text": "We decided to use cents for all prices."}
{"session_id": "s1", "event_id": "e2", "sequence_no": 2, "actor": "assistant", "text": "Understood."}
END
pack=$("$tome" compile 'Store the cart' --budget 300 --json | jq -r .compile_id)
"$tome" task run tidy --pack "$pack" -- true
"$tome" task log rename --summary 'Renamed the cart'
printf '# Returns\n\nA chipped teapot can be returned within 30 days.\n' >"$work/returns.md"
"$tome" kb add "$work/returns.md"
"$tome" person set mei --name 'Mei Lin' --contact mei@example.com
echo '{"user_id": "mei", "text": "My teapot arrived without its lid."}' | "$tome" conversation add
"$tome" run policy set 'drop_*=block'
"$tome" wiki build
commit 'Add a wiki'
"$tome" refresh

token=$("$tome" token create ada --projects '*' --scope admin --ttl-days 36500 --json | jq -r .token)
"$tome" serve --addr 127.0.0.1:0 --json >"$work/serve.json" &
server=$!
until [ -s "$work/serve.json" ]; do sleep 1; done
url=$(jq -r .url "$work/serve.json")
api() { curl -fsS -H "Authorization: Bearer $token" "$url/api/$@"; }
post() { api "$1?project_id=shop" -d "$2"; }

run=$(post runs '{"idempotency_key": "order-7", "worker": "w", "contract": {"goal": "Find order 7", "allowed_tools": ["get_order"]}}' | jq -r .id)
post runs/steps/begin '{"run_id": "'"$run"'", "worker": "w", "number": 1, "tool": "get_order", "args": {"order": 7}}'
post runs/steps/finish '{"run_id": "'"$run"'", "worker": "w", "number": 1, "result": {"state": "sent"}}'
post runs/complete '{"run_id": "'"$run"'", "worker": "w", "summary": "It was sent"}'
until [ "$(api 'tasks?project_id=shop' | jq '[.tasks[] | select(.receipt_id > "")] | length')" = 3 ]; do sleep 1; done
for i in $(seq 120); do # enough entries for a checkpoint, and some after it
	post people '{"user_id": "bo", "plan": "'"$i"'"}' >/dev/null
done
post remember '{"text": "Prices include tax."}'

# A line of answers.txt is a request, a space, and what it was answered.
for request in 'recall/project?' 'recall/file?path=pay/retry.go' 'files?' 'memories?all=true' 'memories/history?id=m2' \
	'events?' "packs?compile_id=$pack" 'tasks?' 'recall/task?name=tidy' 'receipts?' 'runs?' "runs/show?run_id=$run" 'policy?' \
	'documents?' 'people?' 'people/show?user_id=mei' 'tokens?'; do
	printf '/api/%s %s\n' "$request" "$(api "$request&project_id=shop")"
done >"$here/answers.txt"
kill "$server" && wait "$server" || true

rm -rf "$here/home" && mkdir "$here/home"
cp -R "$TOME_HOME/tome.db" "$TOME_HOME/blobs" "$here/home"
