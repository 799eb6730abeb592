// The owner's word packs: choose one, or make one from a file or typed words.
import { get, post, request } from "../api.js";
import { attempt, changeSettings } from "../commands.js";
import { h } from "../dom.js";
import { Loading } from "../loading.js";
import {
  button,
  described,
  field,
  iconButton,
  loadingLine,
  note,
  select,
  selectField,
  toggle,
} from "../parts/controls.js";
import { pickFiles, save } from "../parts/files.js";
import { confirmLoss } from "../parts/sheet.js";
import { toast } from "../parts/toasts.js";
import { redraw, setter } from "../redraw.js";
import { loadStyles } from "../styles.js";
import { capital, count, labelled } from "../words.js";

loadStyles("packs");

const LEVELS = ["easy", "hard", "challenging"];
const CARDS_SHOWN = 3;
const MOST_COLUMNS = 40; // more is a list on one line, not a table
const ROLES = [...labelled("concepts", "level", ...LEVELS), ["nothing", "Leave out"]];
const NO_CHOICES = { encoding: "", sheet: "", columns: "", heading: "", levels: "" };
const EXAMPLE = "[easy]\nTent\nBoot\n…\n\n[hard]\nCanoe\n…";

/** The box names its command-line options, each of which is a field here. */
const onThePage = (message) => message.replace(/--([a-z]+)/g, "the $1 below");

const exportPack = ({ key, name }) =>
  attempt(async () => save(await get(`/api/packs/${key}.csv`, { as: "blob" }), `${name}.csv`));

/** The top of the file, with a choice above each column. `change` takes the choices that differ. */
function columnsTable({ rows, columns, heading, headings }, change) {
  const pick = (at) => (role) => {
    const others = columns.map((other) => (role === "level" && other === "level" ? "nothing" : other));
    others[at] = role;
    change({ columns: others, heading });
  };
  const chooser = (role, at) =>
    h("td", h(".field", select(ROLES, role, pick(at), { "aria-label": `Column ${at + 1}` })));
  const cell = (text, at) => h("td", { class: columns[at] === "nothing" && "muted" }, h("bdi", text));
  const row = (cells, at) => h("tr", { class: heading && at === 0 && "heading" }, cells.map(cell));
  const label = headings.length ? "These are headings, not concepts" : "The first row is a heading";
  return [
    toggle(label, headings.join(" · "), heading, () => change({ heading: !heading })),
    h(
      ".file-top",
      { key: "columns", tabindex: 0, role: "group", "aria-label": "The top of your file" },
      h("table", h("thead", h("tr", columns.map(chooser))), h("tbody", rows.map(row))),
    ),
  ];
}

/** For a column of levels whose names the box does not know. */
function levelNames(names, chosen, change) {
  const current = LEVELS.map((_, at) => String(chosen).split(",")[at] ?? "");
  const options = [["", "None"], ...names.map((name) => [name, name])];
  const pick = (at) => (name) => change({ levels: Object.assign([...current], { [at]: name }) });
  return LEVELS.map((level, at) =>
    selectField(`${capital(level)} is called`, options, current[at], pick(at)),
  );
}

function packItem(pack, chosen, choose, remove) {
  const counts = LEVELS.filter((level) => pack.cards[level]).map(
    (level) => `${pack.cards[level]}\u00a0${level}`,
  );
  const about = pack.problem ?? `Cards: ${counts.join(", ")}`;
  const use = () =>
    button("Use", () => choose(pack.key), { kind: "small", "aria-label": `Use ${pack.name}` });
  return h(
    "li.item",
    { key: pack.key },
    described(h("bdi", pack.name), about),
    pack.key === chosen ? h("span.badge.good", "In use") : !pack.problem && use(),
    !pack.problem && iconButton("download", `Export ${pack.name}`, () => exportPack(pack)),
    pack.key !== "builtin" && iconButton("trash", `Delete ${pack.name}`, () => remove(pack)),
  );
}

function cardList(cards) {
  const concept = (text, index) => [index > 0 && " · ", h("bdi", text)];
  return h(
    "ul.list",
    cards.map((card) => h("li.item", h("span.grow", card.map(concept)))),
  );
}

function previewCards({ cards, concepts, notes, warning }, showAll) {
  const level = ([name, deck]) =>
    deck.length > 0 &&
    h(
      "section.stack",
      { key: name },
      h("h3", `${capital(name)}: ${count(concepts[name], "concept")} on ${count(deck.length, "card")}`),
      cardList(showAll ? deck : deck.slice(0, CARDS_SHOWN)),
    );
  const levels = LEVELS.map((name) => [name, cards[name]]);
  return [warning && note("warn", warning), notes.map((text) => note("info", text)), levels.map(level)];
}

export default function packsScreen() {
  const shelf = new Loading(() => get("/api/packs"));
  let typed = "";
  // The pack being made: { body, file, name, choices, showAll, busy, table, encoding, and preview or error }.
  let draft = null;

  // A refusal may mean that the list is stale.
  const choose = (key) => changeSettings({ word_pack: key }).finally(() => shelf.reload());

  function send(path, { body, file, name, choices }) {
    return post(`${path}?${new URLSearchParams({ file, name, ...choices })}`, body);
  }

  async function look(changes) {
    const asked = (draft = { choices: NO_CHOICES, ...changes, preview: null, error: null });
    redraw();
    let read;
    try {
      read = asked.preview = await send("/api/packs/preview", asked);
    } catch (error) {
      read = error.details;
      asked.error = error.code === "too-big" ? "That file is too big for a list of words." : error.message;
    }
    Object.assign(asked, { table: read.table, encoding: read.encoding });
    redraw();
  }

  function change(choices) {
    // Shown at once, so that a second tap builds on this one.
    const table = draft.table && { ...draft.table, ...choices };
    look({ ...draft, table, choices: { ...draft.choices, ...choices } });
  }

  const lookAtFile = ([file]) =>
    look({ body: file, file: file.name, name: file.name.replace(/\.\w+$/, "").slice(0, 80) });

  async function add() {
    if (draft.busy) return;
    const adding = Object.assign(draft, { busy: true });
    const added = await attempt(() => send("/api/packs", adding));
    adding.busy = Boolean(added);
    if (!added) return;
    if (!(adding.body instanceof File)) typed = "";
    const chosen = await choose(added.key);
    discard();
    toast(chosen ? "Added. New games use it." : "Added.", "good");
  }

  function discard() {
    draft = null;
    redraw();
  }

  async function remove(pack) {
    const text = "To get it back, you would have to add its words again.";
    if (!(await confirmLoss(`Delete ${pack.name}?`, text, "Delete"))) return;
    await attempt(() => request("DELETE", `/api/packs/${pack.key}`));
    await shelf.reload();
  }

  function drawShelf(packs, chosen) {
    const words = { rows: 6, dir: "auto", placeholder: EXAMPLE, value: typed, oninput: keepTyping };
    const lookAtTyped = () => look({ body: new Blob([typed]), file: "Your words", name: "Your words" });
    return [
      h("p.muted", "With no boxed cards, Nobjects deals from the pack in use."),
      h(
        "ul.list",
        packs.map((pack) => packItem(pack, chosen, choose, remove)),
      ),
      h("h2", "Make your own"),
      h("p", "Any language will do. Give one concept a line, or a spreadsheet with words and levels."),
      button("Choose a file", () => pickFiles("", false, lookAtFile), { icon: "upload" }),
      h("label.field", h("span", "Or type them here"), h("textarea", words)),
      button("Preview", lookAtTyped, { icon: "eye", disabled: !typed.trim() }),
    ];
  }

  function keepTyping(event) {
    typed = event.target.value;
    redraw();
  }

  function drawChoices(encodings) {
    const { table, choices } = draft;
    const sheets = [["", "Choose one"], ...(table?.sheets ?? []).map((name) => [name, name])];
    const pickSheet = (sheet) => look({ ...draft, choices: { ...NO_CHOICES, sheet } });
    const named = encodings.map(([name, label]) => [name, `${label}: ${name}`]);
    const pickEncoding = (encoding) => change({ encoding });
    return [
      sheets.length > 2 && selectField("Sheet", sheets, choices.sheet, pickSheet),
      table?.rows.length > 0 && table.columns.length <= MOST_COLUMNS && columnsTable(table, change),
      table?.sure && table.level_names.length > 0 && levelNames(table.level_names, choices.levels, change),
      draft.body instanceof File &&
        (choices.encoding || !draft.encoding?.startsWith("utf-8")) &&
        selectField("Encoding", [["", "Automatic"], ...named], choices.encoding, pickEncoding),
    ];
  }

  function drawDraft(encodings) {
    const { preview, error, showAll, table } = draft;
    const asking = error && table?.sure === false;
    const question =
      table?.columns?.length > 1 ? "What is in each column? Choose above it." : "Are these lines headings?";
    const agree = () => change({ columns: table.columns, heading: table.heading });
    const hasMore =
      preview && !showAll && Object.values(preview.cards).some((deck) => deck.length > CARDS_SHOWN);
    const rename = (event) => (draft.name = event.target.value);
    const expand = () => setter(draft)("showAll")(true);
    return [
      h("h2", { key: "preview" }, "Preview"),
      field("Name", { value: draft.name, maxlength: 80, dir: "auto", oninput: rename }),
      error && h("div", { role: "alert" }, asking ? note("info", question) : note("foul", onThePage(error))),
      drawChoices(encodings),
      asking && button("These are right", agree, { kind: "primary", icon: "check" }),
      h(
        ".row.fill",
        button("Back", discard),
        button("Add this pack", add, { kind: "primary", disabled: !preview }),
      ),
      preview ? previewCards(preview, showAll) : !error && loadingLine("Reading…"),
      hasMore && button("Show every card", expand, { kind: "quiet" }),
    ];
  }

  function draw({ settings }) {
    const content = ({ packs, encodings }) =>
      draft ? drawDraft(encodings) : drawShelf(packs, settings.word_pack);
    return h(".stack", shelf.draw("packs", content));
  }

  return { title: "Word packs", owner: true, back: "#/settings", draw };
}
