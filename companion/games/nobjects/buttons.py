"""What the box's button menu offers in Nobjects, so that the boxed cards need no phone."""

from collections.abc import Iterator, Sequence

from companion.keys import numbered
from companion.rules.nobjects.game import FEWEST_PLAYERS, FEWEST_TOGETHER, MOST_PLAYERS, Nobjects
from companion.table.button_menu import MenuItem
from companion.table.room import Room
from companion.table.wording import listed


def starts(key: str) -> Iterator[MenuItem]:
    for count in range(FEWEST_TOGETHER, MOST_PLAYERS + 1):
        together = count < FEWEST_PLAYERS
        game = {"game": key, "players": numbered(count), "options": {"boxed": True, "together": together}}
        text = f"Nobjects for {count}, as a team?" if together else f"{count} players?"
        yield MenuItem(text, "new_game", game, count)


def scores_text(game: Nobjects) -> str:
    if game.together:
        return f"You have {game.scores[0]} out of {game.rounds_played}."
    ranked = sorted(((game.players[it], game.scores[it]) for it in game.order), key=lambda pair: -pair[1])
    return f"{listed([f'{name} has {score}' for name, score in ranked])}."


def in_play(game: Nobjects, room: Room, *, may_guess_late: bool) -> Sequence[MenuItem]:
    order = room.table_order(game.players)

    def guessers(drawer: str | None, command: str, what: str) -> Iterator[MenuItem]:
        for number, name in enumerate(order, 1):
            if name != drawer and name in game.seated:
                yield MenuItem(f"{name} {what}?", command, {"name": name}, min(number, MOST_PLAYERS))

    if game.face:
        return [*guessers(game.next, "guessed", "guessed it"), MenuItem("Give up?", "give_up")]
    last = game.last_round
    return [
        MenuItem(f"{scores_text(game)} Play on?", "roll"),
        *(guessers(last.drawer, "guessed_late", "got it just in time") if last and may_guess_late else ()),
        MenuItem("End the game?", "end_game"),
    ]
