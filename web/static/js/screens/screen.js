// The shared screen: for a television or tablet that the whole table watches. It holds no secrets.
/* eslint-disable compat/compat -- Full screen and the wake lock are used only where they exist. */
import { h } from "../dom.js";
import { isShowable, Stage } from "../games/stage.js";
import { captions } from "../parts/caller.js";
import { iconButton } from "../parts/controls.js";
import { inviteCard } from "../parts/invite.js";
import { OWNER_WORK } from "../parts/owner-at-work.js";
import { hero } from "../parts/referee.js";
import { toolsOnScreen } from "../parts/tools.js";
import { loadStyles } from "../styles.js";

loadStyles("screen");

const WELCOME = { title: "Grab a seat!", text: "Join on your phone and pick a game. It shows up here." };

const withInvite = (content) => h(".lobby.row", content, h(".card", inviteCard()));

function lobby({ mode }) {
  const { title, text } = OWNER_WORK[mode] ?? WELCOME;
  return withInvite(hero(OWNER_WORK[mode] ? "unsure" : "happy", title, text));
}

function toggleFullScreen() {
  const change = document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
  change.catch(() => {});
}

export default function open() {
  const stage = new Stage("screen");
  // Browsers offer this only on the box itself, where the page counts as secure.
  const awake = navigator.wakeLock?.request("screen").catch(() => null);

  function draw(view) {
    if (view.mode === "tools") return toolsOnScreen(view);
    if (view.mode !== "game" || !isShowable(view)) return lobby(view);
    return view.game.locked ? withInvite(stage.draw(view)) : stage.draw(view);
  }

  return {
    title: ({ mode, game }) => (mode === "game" && game?.title) || "Tabletop Companion",
    layout: "fill",
    tools: () => document.fullscreenEnabled && iconButton("fit", "Full screen", toggleFullScreen),
    draw: (view) => [draw(view), captions(view)],
    close: async () => (await awake)?.release(),
  };
}
