"""Telling which encounter a fight began from."""

import json
from hashlib import sha256

from turnwright.combat.history import Edition
from turnwright.engine.snapshots import Snapshot


def fingerprint(origin: Snapshot, edition: Edition) -> str:
    start = {key: value for key, value in origin.items() if key not in ("seed", "real_dice", "title", "autopilot")}
    # The mark `exact` is the engine's own, and a save from 0.1.0 lacks it.
    start["entrants"] = [{key: it for key, it in each.items() if key != "exact"} for each in start["entrants"]]
    written = json.dumps([start, texts_of(edition), edition.rules.options], sort_keys=True, default=str)
    return sha256(written.encode()).hexdigest()


def texts_of(edition: Edition) -> list[str]:
    return [text for _, text, _ in edition.text.files]
