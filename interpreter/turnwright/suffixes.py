"""How the names of rule files, encounters and saves end."""

from collections.abc import Mapping
from types import MappingProxyType

from turnwright_dsl.files import SUFFIX

ENCOUNTER_SUFFIXES = (".yaml", ".yml", ".json")
SAVE_SUFFIX = ".save.json"
# The first that fits is the file's kind, since a save's name also ends as an encounter's does.
SUFFIXES: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {"rules": (SUFFIX,), "save": (SAVE_SUFFIX,), "encounter": ENCOUNTER_SUFFIXES}
)
