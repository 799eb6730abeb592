// The shelf of games.
import { changeSettings, setMode } from "../commands.js";
import { h } from "../dom.js";
import { addressOf, cover, TOOLS_COVER } from "../games/covers.js";
import { isShowable } from "../games/stage.js";
import { button, linkButton, listItem } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { openInvite } from "../parts/invite.js";
import { referee } from "../parts/referee.js";
import { confirm } from "../parts/sheet.js";
import { go } from "../router.js";

function tile(tag, { title, blurb, colour, art }, facts, attributes) {
  return h(
    `${tag}.tile.line.bright`,
    { style: { "--tile": `var(--${colour})` }, ...attributes },
    art,
    h("span.tile-words", h("strong", title), h("span", blurb), h("span.tile-facts.line", facts)),
  );
}

async function openTools({ game_over: over, mode }) {
  const text = "The game waits, untouched, until you put them away.";
  if (mode === "game" && !over && !(await confirm("Get out the die and timer?", text, "Get them out")))
    return;
  if (await setMode("tools")) go("#/");
}

const firstRun = () =>
  h(
    ".card.stack",
    h("h2", "New here?", h("small", "Choose a camera and your cards, aim, and try a foul.")),
    h(
      ".row.fill",
      button("Not now", () => changeSettings({ set_up: true })),
      linkButton("Set up", "#/setup", { kind: "primary", icon: "camera" }),
    ),
  );

export function shelf(view) {
  const gameTile = (game) => {
    const facts = [
      icon("people"),
      `${game.min_players} to ${game.max_players}`,
      game.adult ? " · 18+" : " · all ages",
    ];
    return tile("a", cover(game), facts, { href: `#/new/${addressOf(game)}` });
  };
  const playing = isShowable(view) && !view.game_over;
  return [
    h(".hero.greeting", referee("happy"), h("h2", "What shall we play?")),
    view.you.owner && !view.demo && !view.settings.set_up && firstRun(),
    playing && linkButton("Back to the game", "#/", { kind: "primary big", icon: "play" }),
    h(
      ".tiles",
      view.games.map(gameTile),
      tile("button", TOOLS_COVER, "For any game on your shelf", {
        onclick: () => openTools(view),
      }),
    ),
    h(
      ".shortcuts",
      listItem("qr", "Invite", "Show the QR code", openInvite),
      listItem("screen", "Big screen", "For a TV or tablet", "#/screen"),
      listItem("history", "History", "Results and replays", "#/history"),
    ),
  ];
}

export default () => ({ title: "Games", layout: "wide", draw: shelf });
