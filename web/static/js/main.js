// The frame around every screen: the top bar, standing warnings, and the state of the link.
import { act } from "./commands.js";
import { h, render } from "./dom.js";
import { connect, link, onView } from "./link.js";
import { button, emptyState, iconButton, linkButton, note } from "./parts/controls.js";
import { demoBanner } from "./parts/demo.js";
import { ownerDoor, tableDoor } from "./parts/doors.js";
import { icon } from "./parts/icons.js";
import { openMenu } from "./parts/menu.js";
import "./parts/owner-at-work.js";
import { hero, referee } from "./parts/referee.js";
import { closeSheet } from "./parts/sheet.js";
import { clearToasts } from "./parts/toasts.js";
import { dieOrTimerInUse } from "./parts/tools.js";
import "./reactions.js";
import { onRedraw } from "./redraw.js";
import { openRoute, route } from "./router.js";
import { guardChanges } from "./tap-guard.js";

const NAME = "Tabletop Companion";
const app = document.querySelector(".app");
let shownVisit = 0;

const resolve = (value) => (typeof value === "function" ? value(link.view) : value);
const bareScreen = (draw) => ({ title: NAME, draw });

function currentScreen() {
  if (link.state === "outside") return bareScreen(tableDoor);
  if (!link.view || !route.name) return bareScreen(() => hero("asleep", null, "Setting the table…"));
  if (route.failed) {
    const reload = button("Try again", () => location.reload(), { kind: "primary" });
    return bareScreen(() =>
      emptyState("alert", "This screen didn't load", "The connection may have dropped.", reload),
    );
  }
  if (route.screen.owner && !link.view.you.owner) return { title: route.screen.title, draw: ownerDoor };
  return route.screen;
}

function topBar(screen, title) {
  const inside = link.view && route.name !== "table";
  const back = { href: screen.back ?? "#/", "aria-label": "Back" };
  return h(
    "header.bar.line",
    inside ? h("a.icon-button", back, icon("back")) : h("span.logo.middle", referee("happy")),
    h("h1.grow.name", { tabindex: -1 }, title),
    link.view && [resolve(screen.tools), iconButton("menu", "Menu", openMenu)],
  );
}

function connection() {
  const lost = link.state === "lost" && h("p.lost", icon("alert"), "Connection lost. Reconnecting…");
  return h(".connection", { role: "alert" }, lost);
}

function deckQuestion({ text, choices, teach }, { owner }) {
  const answers = choices.map(({ label, command }) => button(label, () => act(command), { kind: "small" }));
  const teaching = teach && owner && linkButton("Teach it", "#/lesson", { kind: "small" });
  const words = h("p", { role: "status" }, text, teach && !owner && " The owner can teach it.");
  return note("warn", h(".stack", words, h(".row", teaching, answers)));
}

function warnings({ warnings: standing, camera, blind, mode, game, you, other_deck: otherDeck }) {
  const broken = camera.state === "failed" && mode === "game" && game?.camera && route.name !== "setup";
  const mend = broken && you.owner && linkButton("Check", "#/setup", { kind: "small" });
  return [
    standing.map((text) => note("warn", text)),
    otherDeck && deckQuestion(otherDeck, you),
    blind &&
      mode !== "aiming" &&
      !game?.paused &&
      note("warn", `I cannot see. ${game?.covered?.text ?? blind.text}`),
    broken &&
      !standing.includes(camera.message) &&
      note("warn", h(".row", h("span.grow", camera.message), mend)),
  ];
}

let usesKeys = false;
window.addEventListener("keydown", () => (usesKeys = true), true);
window.addEventListener("pointerdown", () => (usesKeys = false), true);

/** When a control goes from under the keyboard, the focus moves to what comes next, not to the top of the page. */
function keepFocus() {
  const { activeElement: focused, body } = document;
  if (!usesKeys || (focused !== body && !focused?.closest("dialog:not([open])"))) return;
  // Never to a button that acts, since the key may still be down.
  const next = app.querySelector(".cell.spot, .cell.free") ?? app.querySelector(".dock");
  if (next?.matches(".dock")) next.tabIndex = -1;
  next?.focus({ preventScroll: true });
}

onRedraw(() => {
  const screen = currentScreen();
  const title = resolve(screen.title);
  document.title = title === NAME ? NAME : `${title} · ${NAME}`;
  app.dataset.layout = resolve(screen.layout) ?? "narrow";
  render(
    app,
    connection(),
    topBar(screen, title),
    h(
      "main",
      { key: route.visit },
      link.view?.demo && demoBanner(link.view, ["table", "screen"].includes(route.name)),
      link.view && [warnings(link.view), dieOrTimerInUse(link.view)],
      screen.draw(link.view),
    ),
  );
  if (shownVisit && shownVisit !== route.visit) {
    window.scrollTo(0, 0);
    app.querySelector("h1").focus();
  }
  keepFocus();
  shownVisit = route.visit;
  guardChanges(["table", "panel"].includes(route.name) && link.view?.revision);
});

// Whatever an open screen or sheet had fetched of the adult game goes as soon as the game is hidden.
const showsAdult = (view) => view?.you.adult && !view.settings.hide_adult_games;
onView((view, before) => {
  if (!showsAdult(before) || showsAdult(view)) return;
  clearToasts();
  if (route.name === "settings") closeSheet();
  else openRoute();
});

openRoute();
connect();
