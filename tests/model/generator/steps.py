"""Steps, and the hooks that run them."""

from model.generator.writing import block


def steps(place, heading, most=2):
    return block(heading, place.but(chance=True).some("step", 1, most))


def writable(place, *levels):
    values = place.names.values[place.writes_from :]
    return place.pick(each.name for each in values if each.keyword != "formula" and each.level in levels)


def applied(place):
    status = place.pick(place.names.statuses[place.applies_from :])
    value = place.write("(<amount>)") if status.has_value else ""
    bearer = "" if place.me and place.often(0.3) else place.write(" to <whom>")
    duration = "" if status.is_effect or place.often(0.55) else place.write(" <duration>")
    return f"apply {status.name}{value}{bearer}{duration}"


def offer(place, reactions):
    manners = [each for each in ("until taken", "sealed", "required", "free") if place.often(0.15)]
    if "sealed" in manners and "until taken" in manners:
        manners.remove("until taken")
    if "sealed" not in manners:
        manners += ["repeatedly"] * place.often(0.2)
        manners += ["until all pass"] * ("until taken" not in manners and place.often(0.2))
    return ", ".join([place.write(f"offer {', '.join(reactions)} to <whom>"), *manners])


def offered(place):
    return offer(place, [place.pick(each.name for each in place.names.actions if not each.answers)])


def summoned(place):
    """Without the count, newcomers who summon would never let the round end."""
    stored = [each.name for each in place.names.values if each.keyword != "formula" and each.level == "combatant"]
    values = [f"{name} = <number>" for name in stored if place.often(0.3)]
    values += ["side = <a side>"] * place.often(0.3 if place.me else 1)
    values += ["group = <a group>" for _ in place.names.having("groups") if place.often(0.6)]
    values += ["rival = <anyone>" for _ in place.names.having("rival") if place.often(0.5)]
    step = "<with summoning>summon <Wolf|Wolf|Brom>" + f"({', '.join(values)})" * bool(values)
    return block("if count(combatants) + count(fallen) < 6", [place.write(step)])


def branch(place):
    place = place.deeper()
    first = steps(place, place.write("if <condition>"))
    return first + steps(place, " else", 1) if place.often(0.25) else first


def for_each(place):
    name = place.fresh("one")
    heading = place.write(f"for each {name} in <crowd>")
    return steps(place.deeper().but(people=(name, name, *place.people)), heading)


def for_each_combatant(place):
    place.needs(not place.me)
    place = place.but(me=True)
    return steps(place, "for each combatant" + place.write(" where <steady condition>") * place.often(0.2))


def naming(stem, template):
    """A step that names a number, and then one that can use it."""

    def form(place):
        name = place.fresh(stem)
        after = place.deeper().but(numbers=(name,))
        return place.but(chance=place.chance and "ask" not in template).write(
            template.replace("NAME", name)
        ) + after.write("\nadd <local> to <target>")

    return form


def asked_for_someone(place):
    name = place.fresh("pick")
    question = place.but(chance=False).write(f"ask {name} of <asked> in <crowd>\n")
    return question + place.write(f"subtract <small> from {name}.<personal target>")


def hook(place, event, **changes):
    place = place.but(**changes)
    condition = place.write(" and <condition>") if place.often(0.2) else ""
    return steps(place, f"when {event}{condition}")


def on(template, **changes):
    return lambda place: hook(place, place.write(template), **changes)


def on_a_change(place):
    value = place.pick(each for each in place.names.values if each.keyword != "formula")
    whose = "my " if value.level == "combatant" and (not place.me or place.often(0.8)) else ""
    return hook(
        place,
        f"{whose}{value.name} changes",
        me=place.me or bool(whose),
        numbers=("previous", *["(position(combatants, cause.actor) otherwise 0)"] * place.often(0.5), *place.numbers),
        writes_from=value.rank + 1,
        applies_from=place.applies_from if place.often(0.3) else 99,
    )


def on_a_status(place):
    status = place.pick(place.names.statuses)
    edge = place.pick(["is applied", "comes up"] + ["is removed"] * (not status.is_effect))
    place = place.but(me=True, applies_from=status.rank + 1)
    if edge == "comes up":
        place = place.but(deeds=(status.name,), settable=(f"{status.name}.n",) * status.has_value)
    return hook(place, f"my {status.name} {edge}")


def whenever(place):
    place = place.but(me=True)
    return steps(place, place.write("whenever <watched>"))


FORMS = {
    "amount": {"<small>": 3, "max(1, <number>)": 1},
    "personal target": lambda place: writable(place, "combatant"),
    "own target": lambda place: writable(place, "fight", *["combatant", "group", "side"] * place.me),
    "target": {"<own target>": 4, "<whom>.<personal target>": 5},
    "asked": {"<who>": 4, "gm": 1, "<mine>side": 1, "<with groups><who>.group": 2},
    "a side": {'"<red|green>"': 1, "<who><|.side>": 2},
    "a group": {'"<Pack|Swarm>"': 1, "<who><|.group>": 2},
    "payable": lambda place: place.pick(
        each.name for each in place.names.values[place.writes_from :] if each.keyword == "pool"
    ),
    "plan item": {"<first|last>(<whose plan>)": 1, "item(<whose plan>, <number>)": 1},
    "whose plan": {"<mine><plan>": 2, "<anyone>.<plan>": 1},
    "secret waiter": lambda place: place.pick(
        each.name for each in place.names.actions if each.waits and each.is_secret
    ),
    "removable": lambda place: place.pick(
        s.name for s in place.names.statuses[place.applies_from :] if not s.is_effect
    ),
    "own value": lambda place: place.pick(place.settable),
    "deed": lambda place: place.pick(place.deeds),
    "in a status": lambda place: place.needs(place.inside == "status"),
    "step": {
        "subtract <number> from <target>": 8,
        "add <number> to <target>": 5,
        "set <target> to <number>": 3,
        "reset <target>": 0.7,
        applied: 12,
        "remove <removable> from <whom>": 1.5,
        "<mine>remove held(<valued status>) where it.n <comparison> 2": 0.5,
        "<in a status>remove this": 1,
        "add 1 to <own value>": 8,
        'say "{<reading>} {<reading>}"': 2,
        branch: 2,
        for_each: 1,
        for_each_combatant: 12,
        naming("got", "let NAME = <number>"): 0.5,
        naming("wish", "ask NAME of <asked> from <0|1> to <reading>"): 0.7,
        asked_for_someone: 0.5,
        offered: 1,
        "while count(<tokens>) > 2 {\nlet drawn = draw(tokens)\n}": 0.5,
        "cancel <deed>": 2,
        "<cancel|resolve> <waiting>": 2,
        "<mine>add [<who>] to <marked>": 8,
        "<mine>set <marked> to <crowd>": 3,
        "<mine>set <rival> to <anyone>": 6,
        "<mine>set <ready> to <condition>": 5,
        "add combatants to <tokens>": 1.5,
        "reset <tokens>": 1.5,
        "reset <cards>": 1,
        "add [<small>] to <cards>": 1,
        # Without the count, a turn that gives a turn would never let the round end.
        "if fight.count(turns this round) < 6 {\n<giving>\n}": 2,
        "<mine>pay <number> from <payable>": 1.5,
        "pay <number> from <whom>.<payable>": 1,
        "keep paying for <debts>": 3,
        "add <fraction> to <whom>.<gauge>": 5,
        "subtract <fraction> from <whom>.<gauge>": 5,
        "set <whom>.<gauge> to <fraction>": 2,
        'say "{<who>.<gauge>}"': 1,
        "set <plan item> to <number>": 5,
        "add <number> to <plan item>": 3,
        "subtract <small> from <plan item>": 2,
        "remove <plan item>": 4,
        "<mine>add [<small>] to <plan>": 2,
        "<mine>remove <first|last>(<marked>)": 2,
        "<mine>set first(<marked>) to <who>": 1,
        "<mine>set <omen> to <first|last>(fight.waiting(<first waiter>))": 8,
        "<mine><cancel|resolve> <omen>": 4,
        "subtract 1 from <waiting>.heat": 2,
        "reveal <own secret>": 4,
        "reveal <whom>.<personal secret>": 4,
        "reveal fight.waiting(<secret waiter>)": 3,
        summoned: 8,
        "<with reviving>if fight.count(actions this round) < 6 {\n<raising>\n}": 8,
        "<with reviving>retire <anyone>": 3,
        # Without the flag, a turn could be put off for ever.
        "<with postponing><mine>if not waited {\nset waited to yes\npostpone turn\n}": 25,
        "<mine>add <who> to <marked>": 2,
        "<mine>remove <who> from <marked>": 2,
        "remove <small> from <whose plan>": 2,
        "remove <small> from <cards>": 1,
        "end turn": 0.7,
        "end <scope>": 0.3,
        "retire <anyone>": 0.5,
        "if <condition> {\nfinish<winner>\n}": 0.2,
    },
    "raising": {"revive <fallen|first(fallen)>": 1, "add <2|6> to fallen.hp\nrevive <fallen|last(fallen)>": 2},
    "debts": {"<mine>waiting(<debtor>)": 2, "fight.waiting(<debtor>)": 1},
    "first waiter": lambda place: place.pick([each.name for each in place.names.actions if each.waits][:1]),
    "winner": {" with <who>": 1, "": 1},
    "waiting": {"<mine>waiting(<waiter>)": 1, "<person>.waiting(<waiter>)": 1, "first(fight.waiting(<waiter>))": 1},
    "giving": {"give <bonus> turn to <whom><proviso>": 5, "give turn to <whom><proviso>": 1},
    "proviso": {
        "": 3,
        lambda place: place.but(me=True, chance=False, people=(), numbers=()).write(", provided <condition>"): 1,
    },
    "watched": {
        "<personal> <comparison> <2|3|4|6>": 3,
        "<not |>has(<status>)": 1,
        "(<personal> > 2) = (<condition>)": 1,
    },
    # These can stand at the top level or in a status.
    "hook": {
        on("my <own event>", me=True): 6,
        on("<own event>"): 1,
        on("<scope> <edge>"): 3,
        on_a_change: 5,
        on_a_status: 2,
        on("I leave", me=True): 1,
        on("combatant leaves"): 0.5,
        on("<tick> changes", numbers=("previous",)): 6,
        on("<joining>I join", me=True): 4,
        on("<joining>combatant joins"): 1,
        on("my <gauge> changes", me=True, writes_from=99, applies_from=99): 1,
        "when my turn comes up and <steady condition> {\ncancel turn\n}": 0.4,
    },
    "steady condition": lambda place: place.but(me=True, chance=False).write("<condition>"),
    "whenever": whenever,
}
