"""Finding better tactics for the sides of an encounter, with no knowledge of the game.

A `survey` watches some fights to learn which `phrases` make useful `lines`. `improving` races `edits` of one side's
lines in `trials`, which play them in an `arena`. `answering` lets the sides take turns at that. `writing` makes what
was found into a rule file.
"""
