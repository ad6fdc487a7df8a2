rules: ambush.rules
seed: 3
include: [camp/party.yaml]
bestiary: camp/monsters.csv
sides: {party: {morale: 4}}
combatants:
  - {from: Goblin, count: 1d2+1, side: monsters, group: Goblins, secret: [hp]}
  - {from: Ogre, name: Old Tom, side: monsters, id: token-7}
referee:
  latecomers:
    - {name: Wolf, script: [hit Old Tom]}
