# The Bard keeps the Blade hasted, and each change of Speed rescales the Blade's wait.
rules: action-value
seed: 1
combatants:
  - {name: Blade, side: heroes, stats: {speed: 134, power: 6, accuracy: 7}}
  - {name: Bard, side: heroes, stats: {speed: 160, hp: 22}, tactics: support}
  - {name: Golem, side: foes, stats: {speed: 90, hp: 85, power: 5}}
  - {name: Drone, side: foes, stats: {speed: 120, hp: 14}}
