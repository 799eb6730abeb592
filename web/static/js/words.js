export const count = (number, thing, things = `${thing}s`) => `${number} ${number === 1 ? thing : things}`;

export const capital = (text) => text.replace(/^./u, (first) => first.toUpperCase());

/** Options for a choice, each called by its own value. */
export const labelled = (...values) => values.map((value) => [value, capital(value)]);

/** Options for a choice of time, in seconds. */
export const durations = (...lengths) =>
  lengths.map((length) => [length, length >= 120 ? `${length / 60} min` : length ? `${length} s` : "None"]);

export function together(names) {
  return names.length < 2 ? names.join("") : `${names.slice(0, -1).join(", ")} and ${names.slice(-1)[0]}`;
}

export function victory(winners, options) {
  if (options?.together) return "Played as a team";
  return winners.length
    ? `${together(winners)} ${winners.length > 1 ? "share the win" : "wins"}!`
    : "Game over";
}

// How many letters of a name are sure to show where room is short.
const SHOWN_LETTERS = 4;

/** A name with its middle left out, if its beginning would not tell it from another player's. */
export function toldApart(name, players) {
  const letters = [...name];
  const differsAt = (other) => [...letters, ""].findIndex((letter, n) => letter !== [...other.name][n]);
  const from = Math.max(0, ...players.filter((other) => other.name !== name).map(differsAt));
  if (from < SHOWN_LETTERS || from === letters.length || letters.length <= SHOWN_LETTERS + 2) return name;
  return `${letters.slice(0, 2).join("")}…${letters.slice(from).join("").trim().split(" ")[0]}`;
}
