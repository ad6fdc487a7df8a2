"""A chat bot that runs one fight in each channel, and keeps them all in SQLite.

    python examples/chat_bot.py fights.db

Standard input stands in for the chat service. Each line is a channel, a user and what they say to the bot alone:
`tavern maya !start atb-skirmish`. Whoever starts a fight is its referee.
"""

import json
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing

import turnwright
from turnwright import Combat, TurnwrightError

USAGE = "Say !start EXAMPLE, !seat USER COMBATANT, !do COMMAND, !auto, !undo, !why, !log or !stop."
Seats = dict[str, str]  # each user's combatant, or `gm`
Said = Iterator[tuple[str | None, str]]  # to one user, or with None to the channel


def reply(database: sqlite3.Connection, channel: str, user: str, message: str) -> Said:
    """Nothing is held between messages, so the bot can be restarted at any time."""
    word, _, rest = message.partition(" ")
    row = database.execute("SELECT save, seats FROM tables WHERE channel = ?", (channel,)).fetchone()
    if row:
        combat, seats = Combat.loads(row[0]), json.loads(row[1])
        if word == "!stop":
            require_referee(seats, user)
            database.execute("DELETE FROM tables WHERE channel = ?", (channel,))
            yield None, "Stopped."
            return
        yield from act(combat, seats, user, word, rest)
    elif word == "!start":
        combat, seats = start(rest), {user: "gm"}
        yield from news(combat, seats)
    else:
        yield user, USAGE
        return
    database.execute("INSERT OR REPLACE INTO tables VALUES (?, ?, ?)", (channel, combat.dumps(), json.dumps(seats)))


def start(name: str) -> Combat:
    """The name comes from a stranger, so it may pick a bundled example and never a file of ours."""
    examples = {each.name: each.example for each in turnwright.bundled_rulesets()}
    if name not in examples:
        raise TurnwrightError.of("unknown-name", f"start one of: {', '.join(examples)}")
    return turnwright.load_encounter(examples[name]).start()


def require_referee(seats: Seats, user: str) -> None:
    if seats.get(user) != "gm":
        raise TurnwrightError.of("not-allowed", "only the referee may do that")


def act(combat: Combat, seats: Seats, user: str, word: str, rest: str) -> Said:
    me = seats.get(user)  # None makes them an onlooker, who may give no command.
    match word:
        case "!do":
            combat.do(rest, by=me)
            yield from news(combat, seats)
        case "!auto":
            combat.auto(by=me)
            yield from news(combat, seats)
        case "!undo":
            combat.undo(by=me)
            names = {"gm", *(who.name for who in combat.state.combatants)}
            for player in [each for each in seats if seats[each] not in names]:  # Their joining was undone.
                del seats[player]
            yield None, "Undone."
            yield from asking(combat, seats)
        case "!seat":
            require_referee(seats, user)
            player, _, name = rest.partition(" ")
            if player == user:
                raise TurnwrightError.of("not-allowed", "the referee can already answer for everyone")
            seats[player] = combat.view(name).viewer
            yield None, f"{player} plays {seats[player]}."
            yield from asking(combat, seats)
        case "!why":
            yield user, str(combat.view(me).why(rest or "next"))
        case "!log":
            yield user, turnwright.render(combat.view(me).events)
        case _:
            yield user, "This channel has a fight. Say !stop first." if word == "!start" else USAGE


def news(combat: Combat, seats: Seats) -> Said:
    """The channel hears what an onlooker may, and whoever may know more hears that alone."""
    public = turnwright.render(combat.view(None).latest)
    yield None, public
    for user, name in seats.items():
        if (own := turnwright.render(combat.view(name).latest)) != public:
            yield user, own
    yield from asking(combat, seats)


def asking(combat: Combat, seats: Seats) -> Said:
    if combat.prompt is None:
        yield None, "The fight is over."
        return
    yield None, combat.view(None).prompt.text
    players = {name: user for user, name in seats.items()}
    name = combat.prompt.actor if combat.prompt.actor in players else "gm"
    prompt = combat.view(name).prompt
    actions = dict.fromkeys(choice.action or choice.command for choice in prompt.choices)
    yield players[name], f"{prompt.text}: {', '.join(actions)}"


def main(path: str) -> None:
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE IF NOT EXISTS tables (channel TEXT PRIMARY KEY, save TEXT, seats TEXT)")
        for line in sys.stdin:
            channel, user, message = [*line.strip().split(maxsplit=2), "", "", ""][:3]
            try:
                with database:  # Commits before anyone is answered.
                    said = list(reply(database, channel, user, message))
            except TurnwrightError as error:
                said = [(user, str(error))]
            for listener, text in said:
                if text:
                    print(f"[to {listener}]" if listener else f"[{channel}]", text.rstrip(), flush=True)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "fights.db")
