#!/bin/sh
# Made home/ and answers.txt, given the path of a tome built from commit 7d9f15f, the
# last before there were notes:
#
#	sh make.sh /path/to/tome
#
# They stand for data that users have, so they are never made again.
set -eu
tome=$1 here=$(cd "$(dirname "$0")" && pwd) work=$(mktemp -d)
mkdir "$work/shop"
trap 'kill ${server:-} 2>/dev/null || true; rm -rf "$work"' EXIT
cd "$work/shop"

# Both keys spell "test only" over and over, and everything lives for a century.
key=$(printf 'test only, test only, test only.' | od -An -tx1 | tr -d ' \n')
export TOME_SECRET_KEY="$key" TOME_SIGNING_KEY="$key" TOME_HOME="$work/home" TOME_PROJECT=shop USER=ada HOME="$work"
export TOME_PROJECT_TTL_DAYS=36500 TOME_CARD_TTL_DAYS=36500 TOME_EVENT_TTL_DAYS=36501 TOME_TASK_TTL_DAYS=36502
unset TOME_URL TOME_TOKEN QWEN_API_KEY

git init -q -b main
printf 'module example.com/shop\n\ngo 1.22\n' >go.mod
printf '# Shop\n\nShop sells teapots.\n' >README.md
mkdir catalog
printf '// Package catalog lists teapots.\npackage catalog\n\n// Import reads the price list.\nfunc Import() {}\n' >catalog/import.go
git add -A && git -c user.name=Ada -c user.email=ada@example.com commit -qm 'Import the price list'
"$tome" project add "$PWD"

# converse SESSION DAY PROMPT... observes a user's prompts, a minute apart.
converse() {
	session=$1 day=$2 n=0
	shift 2
	for text; do
		n=$((n + 1))
		jq -cn --arg session "$session" --arg at "${day}T09:0$n:00Z" --arg text "$text" --argjson n "$n" \
			'{session_id: $session, event_id: "e\($n)", sequence_no: $n, actor: "user", observed_at: $at, text: $text}'
	done | "$tome" observe
}

# A rule, and a passing remark that retires it.
converse monday 2026-03-02 'From now on, always use 4 workers for the import' 'ok now start on step 2 of the import'
# Prompts that decide nothing.
converse tuesday 2026-03-03 'get going on task 6' 'the avatar isnt showing [Image #1]' 'yarn build'
# A true reversal.
converse wednesday 2026-03-04 'We decided to use Redis for the cart.'
converse thursday 2026-03-05 'We decided to use Postgres for the cart instead of Redis.'
# A rule with an end.
converse saturday 2026-03-07 'No releases until Friday'
# Told outright, in words that a judge would not let stand if it only heard them.
"$tome" remember 'Blue gift wrap this time.'
"$tome" refresh

token=$("$tome" token create ada --projects '*' --scope admin --ttl-days 36500 --json | jq -r .token)
"$tome" serve --addr 127.0.0.1:0 --json >"$work/serve.json" &
server=$!
until [ -s "$work/serve.json" ]; do sleep 1; done
url=$(jq -r .url "$work/serve.json")

# A line of answers.txt is a request, a space, and what it was answered.
for request in 'recall/project?' 'recall/file?path=catalog/import.go' 'files?' 'memories?' 'memories?all=true' \
	'memories/history?id=m1' 'events?'; do
	printf '/api/%s %s\n' "$request" "$(curl -fsS -H "Authorization: Bearer $token" "$url/api/$request&project_id=shop")"
done >"$here/answers.txt"
kill "$server" && wait "$server" || true

rm -rf "$here/home" && mkdir "$here/home"
cp -R "$TOME_HOME/tome.db" "$TOME_HOME/blobs" "$here/home"
