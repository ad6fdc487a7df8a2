"""The playtester: what a clever player would do to some rules.

`session` runs the searches for exploits and for better tactics, and measures the `worth` of each action and of
`timing`. What it finds is plain `data`, which `findings` puts into sentences and `sections` lays out. `saving` writes
the found tactics to files.
"""
