// A new game: names in the order of seating, who starts, and the game's own options.
import { act } from "../commands.js";
import { h } from "../dom.js";
import { addressOf, cover } from "../games/covers.js";
import { gameModule } from "../games/stage.js";
import { link } from "../link.js";
import { button, emptyState, iconButton, lineForm, linkButton } from "../parts/controls.js";
import { endsWith } from "../parts/game-controls.js";
import { adultGate } from "../parts/gate.js";
import { avatar } from "../parts/players.js";
import { confirm } from "../parts/sheet.js";
import { toast } from "../parts/toasts.js";
import { redraw } from "../redraw.js";
import { go } from "../router.js";
import { count } from "../words.js";

const NAME_LENGTH = 24;
const same = (one, other) => one.localeCompare(other, undefined, { sensitivity: "accent" }) === 0;

class Setup {
  first = null;
  typed = "";
  options = {};

  constructor(game, { game: last }) {
    this.game = game;
    this.names = (last?.players ?? []).map(({ name }) => name).slice(0, game.max_players);
  }

  change(changes) {
    Object.assign(this, changes);
    redraw();
  }

  /** Several names may be typed at once, with commas. */
  withTyped(text) {
    const typed = text.split(",").map((name) => [...name.trim()].slice(0, NAME_LENGTH).join(""));
    return [...this.names, ...typed].filter(
      (name, at, all) => name && all.findIndex((n) => same(n, name)) === at,
    );
  }

  add(text) {
    const names = this.withTyped(text);
    if (names.length === this.names.length) toast(`${text} is already playing.`);
    if (names.length > this.game.max_players)
      toast(`This game is for ${this.game.max_players} at most.`, "warn");
    this.change({ names: names.slice(0, this.game.max_players) });
  }

  async start(players, options) {
    const { game, game_over: over, revision } = link.view;
    const underWay = !over && !game.solo;
    if (
      underWay &&
      !(await confirm("Start afresh?", `The game being played ends, ${endsWith(game)}.`, "Start new game"))
    )
      return;
    const first = players.includes(this.first) ? this.first : players[0];
    // Once they have agreed to end the game, a move made in it meanwhile is no reason to refuse.
    if (await act("new_game", { game: this.game.key, players, first, options }, underWay ? null : revision))
      go("#/");
  }

  #entrant(name, place) {
    const starts = name === (this.names.includes(this.first) ? this.first : this.names[0]);
    return h(
      "li.item.entrant",
      { key: name },
      avatar(name, place),
      h("strong.grow.name", name),
      button(starts ? "Starts" : "Go first", () => this.change({ first: name }), {
        kind: "small",
        "aria-pressed": starts,
        "aria-label": starts ? `${name} starts` : `Go first: ${name}`,
      }),
      iconButton("cross", `Remove ${name}`, () =>
        this.change({ names: this.names.filter((other) => other !== name) }),
      ),
    );
  }

  #players({ recent_names }) {
    const recent = recent_names.filter((name) => !this.names.some((other) => same(name, other)));
    const addTyped = (text) => {
      this.typed = "";
      this.add(text);
    };
    const typing = {
      enterkeyhint: "next",
      autocapitalize: "words",
      oninput: (event) => this.change({ typed: event.target.value }),
    };
    return h(
      "section.stack",
      h("h2", "Who's playing?", h("small", "In the order you sit, clockwise.")),
      this.names.length > 0 &&
        h(
          "ol.list",
          this.names.map((name, place) => this.#entrant(name, place)),
        ),
      this.names.length < this.game.max_players && [
        lineForm("Add a name", "Add", addTyped, typing),
        h(
          ".row",
          recent.map((name) =>
            button(name, () => this.add(name), { key: name, kind: "small", icon: "plus" }),
          ),
        ),
      ],
    );
  }

  draw(view, rules) {
    const options = { ...rules.defaults(view), ...this.options };
    const set = (name) => (value) => this.change({ options: { ...this.options, [name]: value } });
    // A name that is typed but not yet added counts, which saves a tap.
    const players = this.withTyped(this.typed);
    const missing = (rules.fewestPlayers?.(options) || this.game.min_players) - players.length;
    const { colour, art, blurb } = cover(this.game);
    return [
      h(".banner.line.bright", { style: { "--tile": `var(--${colour})` } }, art, h("p", blurb)),
      h(
        ".columns",
        this.#players(view),
        h(
          "section.stack",
          rules.draw(options, set, view, (chosen) => this.start([], chosen), players),
        ),
      ),
      h(
        ".dock",
        button(
          missing > 0 ? `Add ${count(missing, players.length ? "more player" : "player")}` : "Start",
          () => this.start(players, options),
          {
            kind: "primary big",
            icon: missing > 0 ? "people" : "play",
            disabled: missing > 0,
          },
        ),
      ),
    ];
  }
}

export default function open(key) {
  const find = (view) => view.games.find((game) => [game.key, addressOf(game)].includes(key));
  let setup = null;

  function draw(view) {
    const game = find(view);
    if (!game)
      return emptyState(
        "cards",
        "No such game",
        "It isn't on this box's shelf.",
        linkButton("See the games", "#/home"),
      );
    if (game.adult && !view.you.adult) return adultGate();
    if (view.adults_playing && !view.you.adult && !view.you.owner)
      return emptyState(
        "people",
        "The table is taken",
        "The grown-ups are in the middle of a game. Ask one of them.",
      );
    setup ??= new Setup(game, view);
    return gameModule(game.key, ({ setup: rules }) => setup.draw(view, rules));
  }

  const title = (view) => find(view)?.title ?? "New game";
  return { title, back: "#/home", layout: "wide", draw };
}
