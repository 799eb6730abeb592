// The owner's decks: choose one, print it, pass it on, or teach a new one.
import { get, post, request, upload } from "../api.js";
import { attempt, changeSettings } from "../commands.js";
import { h } from "../dom.js";
import { Loading } from "../loading.js";
import { button, choice, field, lineForm, listItem, note, toggle } from "../parts/controls.js";
import { pickFiles, save } from "../parts/files.js";
import { deckGate } from "../parts/gate.js";
import { jobProgress, runJob, work } from "../parts/jobs.js";
import { closeSheet, closing, closingItem, confirmLoss, openSheet } from "../parts/sheet.js";
import { toast } from "../parts/toasts.js";
import { setter } from "../redraw.js";
import { go } from "../router.js";
import { loadStyles } from "../styles.js";
import { count, labelled } from "../words.js";

loadStyles("workshop");

const PAPERS = labelled("a4", "letter");
const printing = {
  paper: /-(US|CA|MX|PH)$/.test(navigator.language) ? "letter" : "a4",
  size: 45,
  backs: false,
};
let shelf = null;
let lastNews = null;

const path = (deck, rest = "") => `/api/decks/${deck.key}${rest}`;

/** The list is fetched again after a refusal too, which may mean that it was stale. */
const thenReload = (step) => step.finally(() => shelf.reload());
const change = (method, address, body) => thenReload(attempt(() => request(method, address, body)));

/** Resolves to the finished job, or to nothing if it failed, which is then shown. */
const tryJob = (label, start) => attempt(() => runJob(label, start));

function fetchFile(label, address, options) {
  return attempt(async () => {
    const job = await runJob(label, () => post(address, options));
    save(await get(`/api/jobs/${job.id}/file`, { as: "blob", patience: 120_000 }), job.download);
    toast(`${job.download} is in your downloads.`, "good");
    return true;
  });
}

/** Options are kept for the next print only if they worked. */
async function print(deck, options = printing) {
  if (await fetchFile("Making the PDF", path(deck, "/pdf"), options)) Object.assign(printing, options);
}

function printOptions(deck) {
  const options = { ...printing };
  const set = setter(options);
  const size = { type: "number", step: "any", required: true, value: printing.size };
  const onsubmit = (event) => {
    event.preventDefault();
    closeSheet();
    print(deck, options);
  };
  const tableCard = () =>
    fetchFile("Making the PDF", path(deck, "/pdf"), { paper: options.paper, table_card: true });
  openSheet(`Print ${deck.name}`, () =>
    h(
      "form.stack",
      { onsubmit },
      choice("Paper", PAPERS, options.paper, set("paper")),
      field("Card size in millimetres", {
        ...size,
        onchange: (event) => set("size")(event.target.valueAsNumber),
      }),
      h(
        ".list",
        toggle("Print the backs too", "For a printer that does both sides", options.backs, set("backs")),
      ),
      note("info", "Print at 100%, without fitting to the page. Each sheet has a ruler to check by."),
      button("Download the PDF", null, { type: "submit", kind: "primary big", icon: "download" }),
      button("Only the table card", closing(tableCard), { icon: "download" }),
      h("small", "One page: the box's lights and sounds, and labels for its buttons."),
    ),
  );
}

async function check(deck) {
  const job = await tryJob("Checking the deck", () => post(path(deck, "/check")));
  if (!job) return;
  const { findings } = job.result;
  const fine = note("good", "It matches the rulebook, and no two cards look too alike.");
  openSheet(`Check of ${deck.name}`, () =>
    findings.length
      ? [h("p", "It can be played all the same."), findings.map((text) => note("warn", text))]
      : fine,
  );
}

function rename(deck) {
  const submit = async (name) => {
    const answer = await change("PATCH", path(deck), { name });
    if (!answer) return false;
    toast(`It is now called ${answer.decks.find(({ key }) => key === deck.key).name}.`);
    return closeSheet();
  };
  openSheet("Rename the deck", () => lineForm("Name", "Rename", submit, { value: deck.name, maxlength: 80 }));
}

async function reopen(deck) {
  if (await tryJob("Opening the deck", () => post(path(deck, "/reopen")))) go("#/lesson/review");
}

async function forget(deck) {
  const text = "What the deck learnt during play is dropped. The deck's own pictures stay.";
  if (!(await confirmLoss("Forget what it learnt in play?", text, "Forget"))) return;
  const answer = await attempt(() => request("DELETE", path(deck, "/remembered")));
  if (answer) toast(`Forgot ${count(answer.forgotten, "picture")}.`, "good");
}

async function remove(deck) {
  const text =
    "This cannot be undone, so export it first if you may want it back. Past games keep their pictures.";
  if (await confirmLoss(`Delete ${deck.name}?`, text, "Delete")) change("DELETE", path(deck));
}

function more(deck) {
  const item = (name, label, hint, action) => closingItem(name, label, hint, () => action(deck));
  const exported = () => fetchFile("Packing the deck", path(deck, "/export"));
  const owned = deck.key !== "builtin";
  openSheet(deck.name, () =>
    h(
      ".list",
      !deck.problem && [
        item("settings", "Print options", "Paper, card size, backs and the table card", printOptions),
        item("check", "Check", "The tally, and cards that look too alike", check),
        item("download", "Export", "One zip, to keep or pass on", exported),
        item("eye", "Correct its cards", "Review them and save a copy", reopen),
        item("undo", "Forget what it learnt in play", "If a card is misread", forget),
        owned && item("pencil", "Rename", null, rename),
      ],
      owned && item("trash", "Delete", null, remove),
    ),
  );
}

async function importZip([file]) {
  const job = await tryJob("Importing the deck", () => upload("/api/decks", file));
  if (job) toast(`${job.result.name} is imported.`, "good");
}

function deckCard(deck, chosen) {
  const cover = (id) => h("img", { src: path(deck, `/picture?card=${encodeURIComponent(id)}`), alt: "" });
  const use = () => thenReload(changeSettings({ deck: deck.key }));
  return h(
    "li.card.deck",
    { key: deck.key, class: chosen && "chosen" },
    h(".fan.middle", deck.cover.map(cover)),
    h(
      ".grow",
      h("h3", deck.name),
      h("small", count(deck.size, "card")),
      chosen && h("span.badge.good", "In use"),
    ),
    button("More", () => more(deck), { kind: "small", "aria-label": `More for ${deck.name}` }),
    deck.problem
      ? note("foul", deck.problem)
      : h(
          ".row.fill",
          !chosen &&
            button("Use this deck", use, { kind: "primary", "aria-label": `Use this deck: ${deck.name}` }),
          button("Print", () => print(deck), { icon: "download", "aria-label": `Print ${deck.name}` }),
        ),
  );
}

function deckList({ decks, lesson }, settings) {
  return h(
    ".stack",
    h("h2.eyebrow", "New games use"),
    h(
      "ul.stack",
      decks.map((deck) => deckCard(deck, deck.key === settings.deck)),
    ),
    h("h2.eyebrow", "Add a deck"),
    h(
      ".list",
      lesson
        ? listItem(
            "camera",
            "Carry on teaching",
            `${lesson.name}: ${count(lesson.size, "card")} so far`,
            "#/lesson",
          )
        : listItem("camera", "Teach the deck you own", "A few photos and a quick review", "#/lesson"),
      listItem("upload", "Import a deck", "From a zip", () =>
        pickFiles(".zip,application/zip", false, importZip),
      ),
    ),
    jobProgress(),
  );
}

function draw(view) {
  // A job that ends may have added a deck, and so may whoever chose another.
  const news = `${work.ended} ${view.settings.deck}`;
  if (shelf.value && news !== lastNews) shelf.reload();
  if (shelf.value) lastNews = news;
  return deckGate(view) || shelf.draw("decks", (value) => deckList(value, view.settings));
}

export default () => {
  shelf = new Loading(() => get("/api/decks"));
  return { title: "Decks", owner: true, back: "#/settings", draw };
};
