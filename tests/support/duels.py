"""Small games whose best play can be worked out by hand."""

from turnwright import parse_encounter, parse_rules

HEADING = 'language 1\nruleset "Duel"\n'
FALLING = "whenever hp <= 0 { retire me }\nwhenever count(sides) <= 1 { finish }\n"
ROUNDS = "each round { turns main {\nturn normal once\norder by random\n} }\n"
# Each has one deed a turn, in a random order, so equal play wins half the fights.
DUEL = f"pool hp starts 12\n{FALLING}{ROUNDS}kind deed {{ limit 1 per turn }}\n"
JAB = "action jab(target in foes) is deed { do { subtract d4 from target.hp } }\n"
JABBING = "tactics default { try jab(first(foes)) }\n"
SMASH = "action smash(target in foes) is deed { do { subtract d4 + 5 from target.hp } }\n"
PAIR = "[{name: Ann, side: east}, {name: Ben, side: west}]"
TEAMS = "[{name: Ann, side: east}, {name: Cy, side: east}, {name: Ben, side: west}, {name: Di, side: west}]"


def duel(body, combatants=PAIR):
    return parse_encounter(f"combatants: {combatants}", rules=parse_rules(HEADING + body))


def saved_duel(folder, body, combatants=PAIR):
    (folder / "duel.rules").write_text(HEADING + body, "utf-8")
    (folder / "duel.yaml").write_text(f"rules: duel.rules\nseed: 1\ncombatants: {combatants}\n", "utf-8")
    return folder / "duel.yaml"
