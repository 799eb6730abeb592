// The drawings that the box has let out, and the gallery that shows them all.
import { get } from "../../api.js";
import { h } from "../../dom.js";
import { Loading } from "../../loading.js";
import { button } from "../../parts/controls.js";
import { openSheet } from "../../parts/sheet.js";
import { redraw } from "../../redraw.js";
import { capital } from "../../words.js";
import { caption, captioned } from "./easel.js";
import { savePicture, saveSvg } from "./saving.js";

let held = { game: null, rounds: new Map() };

/** A round's drawing in the game being played, or null. It is fetched again when its stamp in the view changes. */
export function drawingOf(game, round) {
  if (held.game !== game.id) held = { game: game.id, rounds: new Map() };
  const listed = game.drawings.find((each) => each.round === round);
  if (!listed) {
    held.rounds.delete(round);
    return null;
  }
  if (!held.rounds.has(round))
    held.rounds.set(round, { loading: new Loading(() => get(`/api/drawings?round=${round}`)), last: null });
  const kept = held.rounds.get(round);
  // The last one stays until the next has come, so that a live trail does not blink.
  kept.last = kept.loading.for(listed.stamp)?.drawings[0] ?? kept.last;
  return kept.last;
}

export const galleryOf = (game) => game.drawings.map(({ round }) => drawingOf(game, round)).filter(Boolean);

/** `drawings(view)` gives them, or null once there are none to show. A tap on one replays it. */
export function showGallery(drawings) {
  let playing = { round: null, showing: 0 };

  function frame(drawing) {
    const play = () => {
      playing = { round: drawing.round, showing: playing.showing + 1 };
      redraw();
    };
    return h(
      "li",
      { key: drawing.round },
      h(
        "button.repeats",
        { onclick: play, "aria-label": `Replay ${caption(drawing)}` },
        captioned(drawing, playing.round === drawing.round ? { moving: true, showing: playing.showing } : {}),
      ),
    );
  }

  openSheet("Gallery", (view) => {
    const all = drawings(view);
    const saver = (form, write) =>
      button(capital(form), () => write(all), {
        icon: "download",
        "aria-label": `Save as ${form}`,
        disabled: !all.length,
      });
    return (
      all && [
        h(".row.fill", saver("picture", savePicture), saver("SVG", saveSvg)),
        h("ul.frames", all.map(frame)),
      ]
    );
  });
}

export const openGallery = () => showGallery(({ game }) => (game?.drawings?.length ? galleryOf(game) : null));
