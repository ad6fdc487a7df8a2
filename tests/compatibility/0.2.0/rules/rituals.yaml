rules: rituals.rules
seed: 5
stop_after: {round: 3}
combatants:
  - {name: Ann, stats: {speed: 3}}
  - {name: Ben, stats: {speed: 2, due: 2/7}}
