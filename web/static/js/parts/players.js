// Who is playing, whose turn it is, and which seat is this device's.
import { act } from "../commands.js";
import { h } from "../dom.js";
import { redraw } from "../redraw.js";
import { capital, toldApart } from "../words.js";
import { button, described } from "./controls.js";
import { leaverItem } from "./roster.js";
import { closing, closingItem, commandItem, openSheet } from "./sheet.js";

const COLOURS = ["pink", "cyan", "orange", "green", "violet", "primary"];

export function avatar(name, place, letters = 1) {
  const style = { background: `var(--${COLOURS[place % COLOURS.length]})` };
  return h(
    "span.avatar.middle.bright",
    { style, "aria-hidden": true },
    capital([...name].slice(0, letters).join("")),
  );
}

/** A line of a list of scores. It ends with the score, unless it is given something else. */
export function scoreLine({ name, score }, place, ending = h("b", score)) {
  return h("li.score-line.line", { key: name }, avatar(name, place), h("strong.grow.name", name), ending);
}

/** A name in full if it fits, and otherwise cut so that it can be told from the others'. */
export function fittedName(tag, name, players) {
  const short = toldApart(name, players);
  if (short !== name) queueMicrotask(fitNames);
  return h(tag, { title: name, "data-short": short !== name && short }, name);
}

function fitNames() {
  for (const { dataset, firstChild } of document.querySelectorAll("[data-short]")) {
    const room = firstChild.parentElement.closest(".name");
    if (room.scrollWidth > room.clientWidth) firstChild.data = dataset.short;
  }
}
window.addEventListener("resize", redraw);

export const takeSeat = (name) => act("take_seat", { name }, null);

function seatItems({ name, seated }, you) {
  if (you.seat === name)
    return commandItem("people", "Leave this seat", "This phone is yours now", "leave_seat", {}, null);
  const ifTaken = you.owner ? "Takes it from another phone" : "Asks the phone that holds it";
  return [
    closingItem("people", `I'm ${name}`, seated ? ifTaken : "Make this phone theirs", () => takeSeat(name)),
    seated && you.owner && commandItem("key", "Free this seat", null, "free_seat", { name }, null),
  ];
}

function openPlayer(name, extras) {
  openSheet(name, ({ game, you }) => {
    const player = game?.players?.find((other) => other.name === name);
    return player && h(".list", seatItems(player, you), extras?.(player, game), leaverItem(name, game));
  });
}

function slideIntoView(marker) {
  queueMicrotask(() => {
    const [chip, strip] = [marker.closest("li"), marker.closest("ul")];
    strip?.scrollTo({ left: chip.offsetLeft - (strip.clientWidth - chip.clientWidth) / 2 });
  });
}

/** `tally(player)` is what shows under a name. `extras(player, game)` adds to the sheet that a tap opens. */
export function playerStrip({ game, you }, tally, extras) {
  const alike = game.players.some(({ name }) => toldApart(name, game.players) !== name);
  const chip = (player) => {
    const next = player.name === game.next;
    return h(
      "li",
      { key: player.name },
      h(
        "button.player.line",
        { "aria-current": next, onclick: () => openPlayer(player.name, extras) },
        avatar(player.name, player.colour),
        h(
          "span.player-words",
          h(
            "strong.name",
            fittedName("bdi", player.name, game.players),
            player.name === you.seat && h("em", " you"),
          ),
          tally(player),
        ),
        next && h("span.unseen", { ref: slideIntoView }, ", to play"),
      ),
    );
  };
  return h(
    "ul.players",
    { "aria-label": "Players", class: [game.players.length > 4 && "many", alike && "alike"] },
    game.players.map(chip),
  );
}

/** A button for each player, which closes the sheet and calls `pick(name)`. `hint(player)` goes under a name. */
export function playerList({ players }, pick, hint) {
  const item = (player) =>
    h(
      "button.item",
      { onclick: closing(() => pick(player.name)) },
      avatar(player.name, player.colour),
      described(h("bdi", player.name), hint?.(player)),
    );
  return h(".list", players.map(item));
}

export function seatButton({ game, you }) {
  if (you.seat || !game.players?.length || game.winners) return null;
  const content = (view) =>
    view.game?.players && [
      h("p.muted", "Optional: one phone can do for the whole table."),
      playerList(view.game, takeSeat, ({ seated }) => seated && "On another phone"),
    ];
  return button("Take a seat", () => openSheet("Who are you?", content), { kind: "small" });
}
