// Screens describe what they want with h(), and render() changes only what differs, so focus,
// typing and touches survive every update. Strings only ever become text, never markup.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = new Set(["value", "checked", "selected"]);
const drawn = new WeakMap();

/**
 * h("button.primary", { onclick, disabled: busy }, "Start"). The attributes are optional.
 * Special ones: `key` (identity among siblings), `class` (a name or a list, falsy entries skipped),
 * `style` (an object of CSS properties), `ref` (called with the element once, when it is made).
 * Children: descriptions, strings, numbers, real elements, and lists of them. null and booleans are skipped.
 * A description that was kept from the last drawing costs nothing to draw again.
 */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const props = rest[0]?.constructor === Object ? { ...rest.shift() } : {};
  props.class = [classes, props.class].flat().filter(Boolean).join(" ") || null;
  if (tag === "button") props.type ??= "button"; // or, in a form, it would submit
  return new Description(tag || "div", props, rest);
}

class Description {
  constructor(tag, props, children) {
    this.tag = tag;
    this.props = props;
    this.children = children;
    // An element is reused only for a description of the same kind.
    this.kind = `${tag} ${props.class?.split(" ", 1)}`;
  }
}

export function render(parent, ...children) {
  const spare = [...parent.childNodes];
  const nodes = children
    .flat(Infinity)
    .filter((child) => child !== null && child !== undefined && typeof child !== "boolean" && child !== "")
    .map((child) => realise(child, spare, parent));
  for (const node of spare) node.remove();
  nodes.forEach((node, index) => {
    const there = parent.childNodes[index];
    if (there !== node) parent.insertBefore(node, there ?? null);
  });
}

function realise(child, spare, parent) {
  const index = spare.findIndex((node) => suits(node, child));
  const [old] = index < 0 ? [] : spare.splice(index, 1);
  if (child instanceof Node) return child;
  if (old && drawn.get(old) === child) return old;
  if (!(child instanceof Description)) {
    const text = old ?? document.createTextNode("");
    if (text.data !== String(child)) text.data = child;
    return text;
  }
  const inPicture = child.tag === "svg" || parent.namespaceURI === SVG;
  const element =
    old ?? (inPicture ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag));
  render(element, child.children);
  update(element, drawn.get(element)?.props ?? {}, child.props);
  drawn.set(element, child);
  if (!old) child.props.ref?.(element);
  return element;
}

function suits(node, child) {
  if (child instanceof Node) return node === child;
  if (!(child instanceof Description)) return node.nodeType === Node.TEXT_NODE;
  const last = drawn.get(node);
  return last?.kind === child.kind && last.props.key === child.props.key;
}

function update(element, before, after) {
  for (const name of Object.keys({ ...before, ...after })) {
    const value = after[name];
    if (name === "key" || name === "ref") continue;
    if (name === "style") restyle(element, before.style ?? {}, value ?? {});
    else if (name.startsWith("on")) element[name] = value || null;
    // A field is set when its wanted value changes, so an update never wipes what is being typed.
    else if (LIVE_PROPERTIES.has(name)) setLive(element, name, value, before[name]);
    else if (value !== before[name]) setAttribute(element, name, value);
  }
}

function setLive(element, name, value, before) {
  if (name !== "value") element[name] = Boolean(value);
  else if (value !== before && element.value !== String(value ?? "")) element.value = value ?? "";
}

function setAttribute(element, name, value) {
  const spelled = name.startsWith("aria-");
  if (value === null || value === undefined || (value === false && !spelled)) element.removeAttribute(name);
  else element.setAttribute(name, value === true && !spelled ? "" : value);
}

function restyle(element, before, after) {
  for (const name of Object.keys({ ...before, ...after })) {
    if (before[name] !== after[name]) element.style.setProperty(name, after[name] ?? "");
  }
}
