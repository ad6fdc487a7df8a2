rules: atb
# --- syntax
combatants: [{name: Ayla # error: yaml-syntax
# ---
combatants:
  - name: Ayla
  - stats:
		name: Brom # error: ambiguous-tabs
# ---
combatants: [{name: Ayla}]
--- # error: several-documents
combatants: [{name: Brom}]
# ---
combatants:
  - name: !big Ayla # error: yaml-tag
  - name: Goblin #2 # error: number-in-comment
  - {name: Brom, stats: {initiative 3}} # error: missing-colon
  - {name: Cy, side: a, side: b} # error: repeated-key
  - {name: Dee, script: [move, "", move]} # error: empty-entry
# ---
combatants:
  - *goblin # error: unknown-anchor
# --- the schema
sed: 3 # error: unknown-key
seed: [1, 2] # error: wrong-kind
stop_after: {round: 1, turns: 2} # error: too-many-keys
combatants:
  - side: heroes # error: missing-key
  - {name: Rat, count: 0} # error: out-of-range
  - name: Ayla
  - name: ayla # error: repeated-name
# --- the rules
combatants:
  - name: Ayla # error: missing-stat
# ---
combatants:
  - {name: Brom, stats: {initiative: 0}} # error: bad-value
# ---
combatants:
  - {name: Ayla, stats: {initiative: 1}, script: [dodge]} # error: never-asked
# --- the fight
combatants:
  - name: Ayla
    stats: {initiative: 1}
    script: [[attack Brom, attack Brom, attack Brom]] # error: illegal-command
  - {name: Brom, stats: {initiative: 1}, script: [pass]}
# ---
stop_after: {turns: 1}
combatants:
  - {name: Ayla, stats: {initiative: 9}, script: [move, move], reactions: [pass]}
  - name: Rat
    count: 2
    stats: {initiative: 1}
    script: [move] # warning: never-used
    reactions: [dodge] # warning: never-used
    rolls: [3] # warning: never-used
    answers: [Ayla] # warning: never-used
referee:
  rolls: [4] # warning: never-used
  answers: [Ayla] # warning: never-used
# ---
stop_after: {turns: 1}
combatants:
  - {name: Ayla, stats: {initiative: 9}, script: [attack Rat 2]}
  - {name: Rat, count: 2, stats: {initiative: 5}, reactions: [dodge, dodge]}
# --- ids
combatants:
  - {name: Ayla, id: 7, stats: {initiative: 3}}
  - {name: Brom, id: 7, stats: {initiative: 3}} # error: repeated-id
