# Red burns the creature first, and Green answers with Growth. A player who is low on life counters a Bolt.
rules: spell-stack
seed: 1
combatants:
  - {name: Red, side: red, stats: {hp: 12}, tactics: sweeping}
  - {name: Green, side: green, stats: {hp: 12}, tactics: protective}
  - {name: Bear, side: green, stats: {is_player: no, hp: 2}}
