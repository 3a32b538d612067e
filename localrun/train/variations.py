"""Examples that are made by changing one thing in a written statement. They teach the built-in networks the plain forms."""

import random
import re
from collections.abc import Iterator
from functools import cache

from corpus import DATA, LASTING, NONE, RESTATES, REVERSES, TASK, Family

# The ways in which the start of a rule is turned into its opposite.
OPPOSITES = [
    ("(?:never|don'?t|do not) ", ["", "always ", "you can ", "it's fine to "]),
    ("always ", ["never ", "don't ", "no need to "]),
    ("(?:we )?use ", ["never use ", "don't use ", "stop using ", "we no longer use ", "we don't use "]),
    ("不要|禁止|不准|不许", ["", "可以", "必须"]),
]

# By whether the statement is in Chinese.
AGAIN = {
    False: ["again, ", "reminder: ", "as I said, ", "remember, ", "just so you know, ", "once more: "],
    True: ["再说一次，", "记住，", "提醒一下，", "我说过了，"],
}
CHANGE = {False: ["", "", "actually, ", "change of plan: ", "update: ", "on second thought, "], True: ["", "改一下，", "还是"]}
INSTEAD = {False: [" instead of {}", ", not {}", " rather than {}", " now", " from now on"], True: ["，不用{}了", "，不是{}"]}
SCOPES = {
    LASTING: {
        False: ["For this project, ", "In this repo, ", "From now on, ", "Going forward, ", "As a rule, ", "We decided: ", "Across the codebase, "],
        True: ["以后", "这个项目里，", "今后一律", "我们定了，"],
    },
    TASK: {False: ["For this fix, ", "Just this once, ", "For now, ", "For this task, ", "In this PR, "], True: ["这次", "暂时", "这个任务里，"]},
}

# Ways to give up a thing {old}, perhaps for another, and ways to speak of it that leave it in place.
GIVEN_UP = {
    False: [
        *("switch from {old} to {new}", "move it from {old} to {new}", "we're moving from {old} to {new}", "that moves off {old} to {new}"),
        *("change it from {old} to {new} everywhere", "replace {old} with {new}", "{new} replaces {old}", "swap {old} for {new}"),
        *("use {new} instead of {old}", "drop {old}, use {new}", "{old} is out, {new} from here on", "ditch {old} and go with {new}"),
        *("stop using {old}", "don't use {old} any more", "we no longer use {old}", "get rid of {old}", "no more {old}", "we're off {old}"),
    ],
    True: ["从 {old} 换成 {new}", "{old} 不用了，换成 {new}", "把 {old} 改成 {new}", "用 {new} 代替 {old}", "别再用 {old} 了", "{old} 去掉，不用了"],
}
LEFT = {
    False: [
        *("upgrade {old} to the latest version", "{old} is slow today, have a look", "why {old} and not {new}", "compare {old} with {new}"),
        *("don't use {new}", "we use {old} for that", "we use {old} for this too", "keep using {old}", "we're staying on {old}"),
    ],
    True: ["把 {old} 升级一下", "{old} 又报错了", "对比一下 {old} 和 {new}", "不要用 {new}", "继续用 {old}"],
}
# The same for an amount, and two scopes in which amounts may differ.
OUTGROWN = ["{old} is too much, make that {new}", "{old} was not enough, allow {new}", "{old} turned out too tight, so {new} now", "go from {old} to {new}"]
OUTGROWN += ["{old} was a mistake for large ones, they get {new}", "{new} rather than {old}"]
REMARKED = ["is {old} enough", "{old} seems fine so far", "it hit {old} again last night", "who picked {old}"]
SIDES = [("inbound", "outbound"), ("upload", "download"), ("staging", "production"), ("mobile", "desktop"), ("free", "paid")]
SIDES += [("internal", "public"), ("soft", "hard"), ("admin", "guest"), ("input", "output")]

Made = tuple[str, str, int]


@cache
def alternatives() -> list[list[str]]:
    return [line.split() for line in (DATA / "alternatives.txt").read_text().splitlines()]


@cache
def kinds() -> dict[str, list[str]]:
    return {word: line for line in alternatives() for word in line}


def in_chinese(text: str) -> bool:
    return bool(re.search(r"[\u4e00-\u9fff]", text))


def scoped(text: str, chance: random.Random) -> tuple[str, int]:
    """Returns a statement behind words that say how long it holds, and its label then."""
    label = chance.choice([LASTING, TASK])
    return chance.choice(SCOPES[label][in_chinese(text)]) + text[0].lower() + text[1:], label


def of(family: Family, chance: random.Random) -> Iterator[Made]:
    """Yields an older statement, a newer, and what that does to it."""
    chinese = in_chinese(family.old)
    yield family.old, chance.choice(AGAIN[chinese]) + family.old, RESTATES
    for text in family.old, *family.restates, *family.beside[:1]:
        if not re.search("[,，;]", text):
            yield from opposed(text, chance)
            yield from swapped(text.rstrip(".。"), chinese, chance)


def opposed(text: str, chance: random.Random) -> Iterator[Made]:
    for start, others in OPPOSITES:
        if found := re.match(start, text, re.IGNORECASE):
            opposite = chance.choice(others) + text[found.end() :]
            yield from ((text, opposite, REVERSES), (opposite, text, REVERSES))


def swapped(text: str, chinese: bool, chance: random.Random) -> Iterator[Made]:
    """Puts another in the place of the last number or name. A name of another kind can hold beside it."""
    values = [m for m in re.finditer(r"[A-Za-z0-9]+", text) if m[0].isdigit() or (m.start() > 0 and m[0][0].isupper() and m[0].lower() in kinds())]
    if not values:
        return
    last = values[-1]

    def with_value(value: str) -> str:
        return text[: last.start()] + value.capitalize() + text[last.end() :]

    if last[0].isdigit():
        other = str(int(last[0]) + chance.choice([1, 2, 5, 20]))
    else:
        other = chance.choice(kinds()[last[0].lower()])
        if last[0].lower() not in (strangers := chance.choice(alternatives()[:200])):  # the sets of tools come first
            yield text, with_value(chance.choice(strangers)), NONE
        if other[:5] == last[0].lower()[:5]:
            yield text, with_value(other), RESTATES
            return
    yield text, chance.choice(CHANGE[chinese]) + with_value(other) + chance.choice(INSTEAD[chinese]).format(last[0]), REVERSES


def given_up(text: str, chance: random.Random) -> Iterator[Made]:
    """Gives up the one tool that a statement names. Half the time the names are made up, as most tools are not listed."""
    tools = {word for line in alternatives()[:200] for word in line}
    names = [m for m in re.finditer(r"(?<![\w./-])[A-Za-z][A-Za-z0-9]+(?![A-Za-z0-9_/-])", text, re.ASCII) if m[0].lower() in tools]
    if len(names) != 1 or re.search(r"(?i)[,，;]|\b(?:no|not|never|don'?t|off|drop|from|instead|without)\b|[不别禁]", text):
        return
    name, chinese = names[0], in_chinese(text)
    if not chinese and not name[0][0].isupper() and not re.search(r"(?i)\b(?:uses?|using|with|on|in|through|via|is|are) $", text[: name.start()]):
        return  # it may be an ordinary word

    def made_up() -> str:
        return "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(3))

    others = [word for word in kinds()[name[0].lower()] if word[:4] != name[0].lower()[:4]]
    for _ in range(2):
        old = chance.choice([name[0], name[0], made_up()])
        new = chance.choice([chance.choice(others), made_up()]) if others else made_up()
        older, form = text[: name.start()] + old + text[name.end() :], chance.choice(GIVEN_UP[chinese])
        yield older, form.format(old=old, new=new), REVERSES
        # The same words, about something else or the other way round.
        elsewhere = form.format(old=chance.choice([made_up(), chance.choice(sorted(tools))]), new=made_up())
        backwards = form.format(old=new, new=old)
        yield older, chance.choice([elsewhere, backwards, chance.choice(LEFT[chinese]).format(old=old, new=new)]), NONE


def other_amount(text: str, chance: random.Random) -> Iterator[Made]:
    """Changes the one amount that an English statement has: by naming the old, or in one of two scopes."""
    amounts = list(re.finditer(r"(?<![\w.:-])(\d+)( ?[A-Za-z%]+)", text))
    if len(amounts) != 1 or in_chinese(text) or re.search("[,;]", text):
        return
    old, new = amounts[0][0], f"{int(amounts[0][1]) * chance.choice([2, 3, 10]) + chance.choice([0, 1])}{amounts[0][2]}"
    yield text, chance.choice(OUTGROWN).format(old=old, new=new), REVERSES
    yield text, chance.choice(REMARKED).format(old=old), NONE

    def scoped_to(side: str, statement: str) -> str:
        article, rest = re.split(r"(?i)(?<=^the )|^(?!the )", statement, maxsplit=1)
        return f"{article}{side} {rest[0].lower()}{rest[1:]}"

    one, other = chance.sample(chance.choice(SIDES), 2)
    changed = text.replace(old, new)
    yield scoped_to(one, text), scoped_to(other, changed), NONE
    if chance.random() < 0.5:
        yield scoped_to(one, text), scoped_to(one, changed), REVERSES
