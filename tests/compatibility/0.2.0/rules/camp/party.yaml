combatants:
  - {name: Ayla, side: party, tactics: careful, stats: {hp: 24}}
  - {name: Brom, side: party, stats: {hp: 9}}
