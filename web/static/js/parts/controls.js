// Buttons, switches and rows, so that they look alike on every screen.
import { h } from "../dom.js";
import { icon } from "./icons.js";

/** `kind` is "primary", "danger", "quiet", "small" or "big", or several. Other options become attributes. */
export function button(label, onclick, { kind, icon: name, ...attributes } = {}) {
  return h("button.button", { class: kind, onclick, ...attributes }, name && icon(name), label);
}

export function linkButton(label, href, { kind, icon: name, ...attributes } = {}) {
  return h("a.button", { class: kind, href, ...attributes }, name && icon(name), label);
}

export function iconButton(name, label, onclick, attributes = {}) {
  return h("button.icon-button", { "aria-label": label, title: label, onclick, ...attributes }, icon(name));
}

export const described = (label, hint) => h("span.grow", h("strong", label), hint && h("small", hint));

/** A line in a `.list`. `target` is a link's address or a function. */
export function listItem(name, label, hint, target, attributes = {}) {
  const content = [h("span.item-icon.middle", icon(name)), described(label, hint), icon("next")];
  if (typeof target === "string") return h("a.item", { key: label, href: target, ...attributes }, content);
  return h("button.item", { key: label, onclick: target, ...attributes }, content);
}

export function toggle(label, hint, checked, onchange) {
  const box = {
    type: "checkbox",
    role: "switch",
    checked,
    onchange: (event) => onchange(event.target.checked),
  };
  return h("label.item", { key: label }, described(label, hint), h("input.switch", box));
}

/** One of a few. `options` is a list of [value, label]. */
export function choice(legend, options, chosen, onchange) {
  const option = ([value, label]) =>
    h(
      "label",
      { key: value },
      h("input", { type: "radio", name: legend, checked: value === chosen, onchange: () => onchange(value) }),
      h("span", label),
    );
  return h("fieldset.choice", { key: legend }, h("legend", legend), h(".segments", options.map(option)));
}

export function field(label, attributes) {
  return h("label.field", h("span", label), h("input", { type: "text", autocomplete: "off", ...attributes }));
}

export function select(options, chosen, pick, attributes = {}) {
  return h(
    "select",
    { onchange: (event) => pick(event.target.value), ...attributes },
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)),
  );
}

export const selectField = (label, ...rest) =>
  h("label.field", { key: label }, h("span", label), select(...rest));

/** A form with one line of text. It is emptied unless `onsubmit` resolves to false. */
export function lineForm(label, action, onsubmit, attributes = {}) {
  async function submit(event) {
    event.preventDefault();
    const input = event.target.querySelector("input");
    const text = input.value.trim();
    input.value = "";
    input.focus();
    if (text && (await onsubmit(text)) === false) input.value ||= text;
  }
  return h(
    "form.line-form",
    { onsubmit: submit },
    field(label, attributes),
    button(action, null, { type: "submit" }),
  );
}

export function stepper(label, value, change, { least = -Infinity } = {}) {
  return h(
    ".stepper.line",
    iconButton("minus", `${label}: one less`, () => change(-1), {
      class: "repeats",
      disabled: value <= least,
    }),
    h("output", { "aria-label": label }, value),
    iconButton("plus", `${label}: one more`, () => change(1), { class: "repeats" }),
  );
}

/** `tone` is "info", "good", "warn" or "foul". */
export function note(tone, ...content) {
  const name = { good: "check", warn: "alert", foul: "cross" }[tone] ?? "info";
  return h(".note", { class: tone }, icon(name), h(".grow", content));
}

/** A bar of steps. Each is [name, its label, whether it is locked]. */
export function stepBar(steps, current, open) {
  const step = ([name, label, disabled]) =>
    h(
      "li",
      h("button", { "aria-current": name === current && "step", disabled, onclick: () => open(name) }, label),
    );
  return h("nav", { "aria-label": "Steps" }, h("ol.steps", steps.map(step)));
}

/** The die beside the timer. Either may be absent. */
export const pair = (die, timer, kind) =>
  h(".pair", { class: kind }, die && h("div", die), timer && h("div", timer));

export const loadingLine = (text = "Loading…") => h("p.loading", { role: "status" }, text);

export function emptyState(name, title, text, ...actions) {
  return h(
    ".empty",
    h("span.empty-icon.middle.bright", icon(name)),
    h("h2", title),
    h("p.muted", text),
    actions,
  );
}

/** Attributes for a column that may have to scroll, which a keyboard can do only if it takes the focus. */
export const SCROLLING = { tabindex: 0, role: "group", "aria-label": "The state of play" };
