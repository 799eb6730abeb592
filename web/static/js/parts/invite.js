// The way in for the next device: the table's link as a QR code, and as an address and a code to type.
import { get } from "../api.js";
import { h } from "../dom.js";
import { link } from "../link.js";
import { Loading } from "../loading.js";
import { SCROLLING } from "./controls.js";
import { openSheet } from "./sheet.js";

// A shared screen stays open for hours, in which the box's address may change.
const RECHECK_MS = 30_000;

export const loadInvite = () => get("/api/invite");
const invite = new Loading(loadInvite);
let checked = 0;

export function inviteCard() {
  if (performance.now() - checked > RECHECK_MS) {
    checked = performance.now();
    if (invite.value) invite.reload();
  }
  return invite.draw(`${link.arrivals} ${link.view.invitation}`, ({ address, table, code }) =>
    h(
      ".invite.column",
      h("img", {
        src: `/api/invite.svg?for=${encodeURIComponent(table)}`,
        alt: "QR code for joining this table",
      }),
      h(
        ".invite-words",
        h("strong", "Scan to join"),
        h("small", "or open"),
        h("span.address", address.replace(/^http:\/\/|\/$/g, "")),
        h("small", "and type"),
        h("span.address", code.replace(/^.{4}/, "$&-")),
      ),
    ),
  );
}

/** The shared screen's side column, which ends with the way in. */
export const sideColumn = (...content) => h(".side.stack", SCROLLING, content, h(".card.join", inviteCard()));

export function openInvite() {
  invite.reload();
  openSheet("Invite the table", () => [
    inviteCard(),
    h("p.muted.centred", "Same Wi-Fi. No app, no account."),
  ]);
}
