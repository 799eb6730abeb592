// The owner's word packs: choose one, or make one from a file or typed words.
import { get, post, request } from "../api.js";
import { act, attempt } from "../commands.js";
import { h } from "../dom.js";
import { Loading } from "../loading.js";
import { button, field, iconButton, note } from "../parts/controls.js";
import { confirm } from "../parts/sheet.js";
import { toast } from "../parts/toasts.js";
import { redraw } from "../redraw.js";
import { capital, count } from "../words.js";

const LEVELS = ["easy", "hard", "challenging"];
const CARDS_SHOWN = 3;
const EXAMPLE = "[easy]\nTent\nBoot\n…\n\n[hard]\nCanoe\n…";

const choose = (key) => act("change_settings", { word_pack: key }, null);

function packItem(pack, chosen, remove) {
  const counts = LEVELS.filter((level) => pack.cards[level]).map(
    (level) => `${pack.cards[level]}\u00a0${level}`,
  );
  const about = pack.problem ?? `Cards: ${counts.join(", ")}`;
  const use = () =>
    button("Use", () => choose(pack.key), { kind: "small", "aria-label": `Use ${pack.name}` });
  return h(
    "li.item",
    { key: pack.key },
    h("span.grow", h("strong", h("bdi", pack.name)), h("small", about)),
    pack.key === chosen ? h("span.badge.good", "In use") : !pack.problem && use(),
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

function previewCards({ cards, concepts, notes }, showAll) {
  const level = ([name, deck]) =>
    deck.length > 0 &&
    h(
      "section.stack",
      { key: name },
      h("h3", `${capital(name)}: ${count(concepts[name], "concept")} on ${count(deck.length, "card")}`),
      cardList(showAll ? deck : deck.slice(0, CARDS_SHOWN)),
    );
  const levels = LEVELS.map((name) => [name, cards[name]]);
  return [notes.map((text) => note("info", text)), levels.map(level)];
}

export default function packsScreen() {
  const shelf = new Loading(() => get("/api/packs"));
  const picker = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  let typed = "";
  // The pack being made: { body, file, name, encoding, showAll, busy, and preview or error }.
  let draft = null;

  function send(path, { body, file, name, encoding }) {
    return post(`${path}?${new URLSearchParams({ file, name, encoding })}`, body);
  }

  async function look(changes) {
    const asked = (draft = { name: "", encoding: "", ...changes, preview: null, error: null });
    redraw();
    try {
      asked.preview = await send("/api/packs/preview", asked);
    } catch (error) {
      asked.error = error.code === "too-big" ? "That file is too big for a list of words." : error.message;
    }
    redraw();
  }

  picker.onchange = () => {
    const [file] = picker.files;
    if (file) look({ body: file, file: file.name, name: file.name.replace(/\.\w+$/, "").slice(0, 80) });
    picker.value = "";
  };

  async function add() {
    if (draft.busy) return;
    const adding = Object.assign(draft, { busy: true });
    const added = await attempt(() => send("/api/packs", adding));
    adding.busy = false;
    if (!added) return;
    if (!(adding.body instanceof File)) typed = "";
    await Promise.all([shelf.reload(), choose(added.key)]);
    discard();
    toast("Added. New games use it.", "good");
  }

  function discard() {
    draft = null;
    redraw();
  }

  async function remove(pack) {
    const text = "To get it back, you would have to add its words again.";
    if (!(await confirm(`Delete ${pack.name}?`, text, "Delete", { danger: true }))) return;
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
        packs.map((pack) => packItem(pack, chosen, remove)),
      ),
      h("h2", "Make your own"),
      h(
        "p",
        "Any language will do. Give one concept a line, or a spreadsheet’s CSV with a word and a level column.",
      ),
      button("Choose a file", () => picker.click(), { icon: "upload" }),
      h("label.field", h("span", "Or type them here"), h("textarea", words)),
      button("Preview", lookAtTyped, { icon: "eye", disabled: !typed.trim() }),
    ];
  }

  function keepTyping(event) {
    typed = event.target.value;
    redraw();
  }

  function drawEncodings(encodings) {
    const option = ([value, label]) => h("option", { value, selected: value === draft.encoding }, label);
    const onchange = (event) => look({ ...draft, encoding: event.target.value });
    const options = [["", "Automatic"], ...encodings].map(option);
    return h("label.field", { key: "encoding" }, h("span", "Encoding"), h("select", { onchange }, options));
  }

  function drawDraft(encodings) {
    const { preview, error, showAll } = draft;
    const hasMore =
      preview && !showAll && Object.values(preview.cards).some((deck) => deck.length > CARDS_SHOWN);
    const rename = (event) => (draft.name = event.target.value);
    const expand = () => {
      draft.showAll = true;
      redraw();
    };
    return [
      h("h2", { key: "preview" }, "Preview"),
      field("Name", { value: draft.name, maxlength: 80, dir: "auto", oninput: rename }),
      draft.body instanceof File &&
        (draft.encoding || preview?.encoding !== "utf-8") &&
        drawEncodings(encodings),
      error && h("div", { role: "alert" }, note("foul", error)),
      preview ? previewCards(preview, showAll) : !error && h("p.loading", { role: "status" }, "Reading…"),
      hasMore && button("Show every card", expand, { kind: "quiet" }),
      h(
        ".dock",
        h(
          ".row.fill",
          button("Back", discard),
          button("Add this pack", add, { kind: "primary", disabled: !preview }),
        ),
      ),
    ];
  }

  function draw({ settings }) {
    const content = ({ packs, encodings }) =>
      draft ? drawDraft(encodings) : drawShelf(packs, settings.word_pack);
    return h(".stack", shelf.draw("packs", content), picker);
  }

  return { title: "Word packs", owner: true, back: "#/settings", draw };
}
