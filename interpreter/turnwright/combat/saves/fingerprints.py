"""Telling which encounter a fight began from."""

import json
from hashlib import sha256

from turnwright.combat.history import Edition
from turnwright.engine.snapshots import Snapshot


def fingerprint(origin: Snapshot, edition: Edition) -> str:
    start = {key: value for key, value in origin.items() if key not in ("seed", "real_dice", "title", "autopilot")}
    written = json.dumps([start, texts_of(edition), edition.rules.options], sort_keys=True, default=str)
    return sha256(written.encode()).hexdigest()


def texts_of(edition: Edition) -> list[str]:
    return [text for _, text, _ in edition.text.files]
