# Three adventurers against a dragon in its lair, which surprises the fighter.
rules: d20-initiative
seed: 1
combatants:
  - {name: Fighter, side: party, stats: {dexterity: 1, hp: 40, defence: 16, power: 4}, statuses: [surprised]}
  - {name: Rogue, side: party, stats: {dexterity: 4, accuracy: 7, defence: 15, power: 5}}
  - {name: Wizard, side: party, stats: {dexterity: 2, hp: 28, slots: 3}}
  - {name: Dragon, side: monsters, stats: {hp: 85, accuracy: 9, defence: 14, has_lair: yes, legend: 1, slots: 1}}
