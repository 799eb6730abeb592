// Whatever the table is doing now, as a phone shows it.
import { h } from "../dom.js";
import { isShowable, Stage } from "../games/stage.js";
import { seatButton } from "../parts/players.js";
import { ownerAtWork } from "../parts/owner-at-work.js";
import { toolsOnPhone } from "../parts/tools.js";
import { shelf } from "./home.js";

const inGame = ({ mode, game }) => mode === "game" && game && !game.locked;

export default function open() {
  const stage = new Stage("phone");

  function draw(view) {
    if (view.mode === "tools") return toolsOnPhone(view);
    if (view.mode === "teaching" || view.mode === "aiming") return ownerAtWork(view);
    return isShowable(view) ? stage.draw(view) : h(".stack.shelf", shelf(view));
  }

  return {
    title: (view) =>
      inGame(view) ? view.game.title : view.mode === "tools" ? "Die and timer" : "Tabletop Companion",
    layout: (view) => (inGame(view) ? "fill" : "wide"),
    tools: (view) => inGame(view) && seatButton(view),
    draw,
  };
}
