// A game's own code is games/KEY/index.js, fetched when it is first needed. It exports
//   setup: { defaults(view), draw(options, set, view, startWithoutPlayers, players), fewestPlayers?(options) }   its part of the new-game screen
//   phone() and screen(): each returns draw(view)
//   replay(record, id): returns { picture?(steps so far), ending?(), extras?(), tally(step, place) }
import { Loading } from "../loading.js";
import { adultGate } from "../parts/gate.js";
import { importStyled } from "../styles.js";

const modules = new Map();

/** Draws `content(module)` once the game's code is here. */
export function gameModule(key, content) {
  // A browser remembers a failed import until the page is loaded again.
  if (!modules.has(key)) {
    let tries = 0;
    modules.set(
      key,
      new Loading(async () => (tries++ ? location.reload() : importStyled(`games/${key}/index.js`))),
    );
  }
  return modules.get(key).draw(key, content);
}

/** Whether there is a game that this device can see, or could after the 18+ confirmation. */
export const isShowable = ({ game, games }) =>
  Boolean(game) && (!game.locked || games.some(({ adult }) => adult));

/** The game being played, in its "phone" or "screen" form. Each game starts with a fresh drawing. */
export class Stage {
  #form;
  #game = null;
  #draw = null;

  constructor(form) {
    this.#form = form;
  }

  draw(view) {
    const { locked, key, id } = view.game;
    if (locked) return adultGate();
    return gameModule(key, (module) => {
      if (this.#game !== `${key} ${id}`) [this.#game, this.#draw] = [`${key} ${id}`, module[this.#form]()];
      return this.#draw(view);
    });
  }
}
