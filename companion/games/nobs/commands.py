"""Everything that players can tap in a game of Nobs."""

from base64 import b64encode
from contextlib import suppress

from companion.decks.library import Library
from companion.games.nobs import describing, new_card, questions, wording
from companion.games.nobs.cell_states import Pending, Status
from companion.games.nobs.hints import find_hints
from companion.games.nobs.host import NobsHost
from companion.games.nobs.seating import turn_between
from companion.games.nobs.signaller import cues_for_card
from companion.keys import name_key
from companion.rules.log import read_flag, read_number, read_player
from companion.rules.nobs import moves
from companion.rules.nobs.board import Placement
from companion.rules.nobs.game import Ending
from companion.rules.nobs.moves import NobsLine
from companion.rules.nobs.placing import Reason
from companion.table import host as any_game
from companion.table.commands import (
    Actor,
    Answer,
    Arguments,
    CommandList,
    RefusedError,
    read_name,
    require_owner,
)
from companion.table.host import GAME_COMMANDS
from companion.table.wording import UNFINISHED, counted
from hardware.signals import Cue

COMMANDS = CommandList(GAME_COMMANDS)
command = COMMANDS.add

# Moves


@command()
def place(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """A move by tap: with no camera, or outside its view."""
    game, accepted = host.game, read_flag(arguments, "accepted")
    placement = moves.read_placement(arguments, game.deck, "id")
    if host.refereeing and placement.cell in {*host.ledger.pending, *game.board.unnamed}:
        correct_card(host, actor, arguments)
        return
    placement = game.spare_copy(placement) or placement
    verdict = game.check(moves.Place(placement, accepted=accepted))
    if not verdict.legal:
        if {Reason.GAME_OVER, Reason.CELL_TAKEN}.isdisjoint(verdict.reasons):
            host.editor.record_foul(placement, verdict, game.next)
            host.caller.tell_tapped_foul(placement, verdict)
            host.room.cues.append(Cue.REFUSED if host.camera else Cue.FOUL)
        faults = describing.describe_faults(game.board, placement, verdict)
        raise RefusedError("foul", wording.verdict_text(game.board, placement, verdict), {"faults": faults})
    _warn_if_out_of_turn(host, actor)
    line = moves.place_line(placement) | {"tapped": True}
    host.editor.add(wording.played(game.next, placement), line | {"accepted": True} if accepted else line)
    host.ledger.vouch(placement.cell)
    host.signaller.approving = True
    host.room.cues += cues_for_card(host.game)
    host.corrected()


@command()
def cannot_play(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    drew = read_number(arguments, "drew", 1, moves.MOST_CARDS, default=1)
    if drew > 1 and not host.game.on_last_card:
        raise RefusedError("not-now", "Only a player on their last card draws more than one.")
    _warn_if_out_of_turn(host, actor)
    host.play({"cannot_play": True, "drew": drew} if "drew" in arguments else {"cannot_play": True})
    host.signaller.approving = False


@command()
def count_draws(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """After the button was pressed under draw-until-head: how many cards it really took."""
    if (at := questions.uncounted_draw(host.match)) is None:
        raise RefusedError("not-now", "Nobody has just drawn for a head.")
    line = NobsLine(cannot_play=True, drew=read_number(arguments, "drew", 1, moves.MOST_CARDS))
    if read_flag(arguments, "or_more"):
        line["or_more"] = True
    host.editor.replace("the number of cards drawn", at, line)
    host.corrected()


@command()
def call_stalemate(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    host.play({"stalemate": True})


@command()
def nobody_can_play(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """With the pile empty there is no draw to see, so the last round of passes is entered at once."""
    game = host.game
    if game.pile or not game.next or not game.board.cards:
        raise RefusedError("not-now", "The pile is not empty.")
    host.editor.add("nobody being able to play", *[NobsLine(cannot_play=True)] * len(game.still_in))
    host.corrected()


@command()
def name_victim(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    host.play({"victim": _player(host, arguments)})


@command()
def confirm_result(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    if not host.game.ending or host.over:
        raise RefusedError("not-now", "There is no result to confirm.")
    if host.turns.behind:
        raise RefusedError("not-now", "I am still counting. Try again in a moment.")
    if host.game.awaits_victim:
        raise RefusedError("not-now", "Name the Asshole's victim first. Their card may decide it.")
    host.play({"confirmed": True})


@command()
def blue_balls(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    host.play({"blue_balls": True})


def _warn_if_out_of_turn(host: NobsHost, actor: Actor) -> None:
    seat, player = host.room.seats.held_by(actor), host.game.next
    if seat and player and seat != player:
        host.announce(f"{seat}'s phone made that move for {player}. Undo it if that is wrong.", "warn")


def _player(host: NobsHost, arguments: Arguments) -> str:
    return host.game.seated[read_player(arguments, "name", host.game.seated)]


# Corrections to turns and hands


@command()
def set_turn(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    host.play({"turn": _player(host, arguments)})


@command()
def played_by(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """Says who laid the latest card, or the `first`. The seats and draws are worked out again."""
    cells, sure = list(host.game.board.cards), read_flag(arguments, "sure", default=True)
    if not (cells and host.game.players):
        raise RefusedError("not-now", "No card has been given to anyone.")
    cell = cells[0 if read_flag(arguments, "first") else -1]
    before = host.editor.before(cell)
    name = before.seated[read_player(arguments, "name", before.seated)]
    if not before.hands[before.players.index(name)]:
        raise RefusedError("not-now", f"{name} is out.")
    _, passed_over = host.turns.out_of_turn or (None, None)
    misread = cell == cells[-1] and name == passed_over
    if "first" in arguments or misread or name == before.next or not _shift_names(host, before.next, name):
        host.editor.give(cell, name, sure=sure, misread=misread)
    host.corrected()


def _shift_names(host: NobsHost, old: str | None, new: str) -> bool:
    """While it is not known who began, a name for any seat tells that. Returns whether it has."""
    if host.naming.opener_known:
        return False
    first = next(iter(host.game.board.cards))
    before = host.editor.before(first)
    if not {old, new} <= set(names := before.seated):
        return False
    opener = names.index(before.next) + names.index(new) - names.index(old)
    host.editor.give(first, names[opener % len(names)])
    return True


@command()
def not_played_by(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """Gives the latest card to the next likeliest player, which is then asked about."""
    if not ((cell := host.game.board.last) and host.game.players):
        raise RefusedError("not-now", "No card has been given to anyone.")
    before = host.editor.before(cell)
    others = [before.players[player] for player in before.victims_for(before.turn)]
    if not others:
        raise RefusedError("not-now", "Nobody else had a card to lay.")
    likely = host.turns.next_likeliest_layer()
    host.editor.give(cell, likely if likely and likely in others else others[0], sure=len(others) == 1)
    host.corrected()


@command()
def set_seat(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """Says who sits at an angle round the board."""
    name, angle = _player(host, arguments), read_number(arguments, "angle", 0, 359)
    if not host.turns.active:
        raise RefusedError("not-now", "The camera is not following turns.")
    seats = host.turns.seats
    sitter = min(seats, key=lambda each: abs(turn_between(seats[each], angle)), default=None)
    if not _shift_names(host, sitter, name):
        host.play({"seat": name, "from": angle})
    host.corrected()


@command()
def rename_player(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """Puts a name to a seat, from the start of the game. It may be over."""
    old, new = _player(host, arguments), read_name(arguments.get("to"))
    if any(name != old and name_key(name) == name_key(new) for name in host.game.players):
        raise RefusedError("bad-input", f"{new} is in this game already.")
    host.editor.rename(old, new)
    host.room.seats.rename(old, new)
    host.caller.forget_news()
    host.announce(f"{old} is {new}.", essential=False)


@command()
def remove_player(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """With `from_start` they never played, so the cards that they were given are the others'."""
    players, first = host.game.players, host.editor.first_move
    name = players[read_player(arguments, "name", players)]
    if read_flag(arguments, "from_start") and name in host.match.states[first].seated and host.naming.absent:
        host.editor.splice(f"{name} not playing", first, [{"leave": name}], 0)
        host.corrected()
    elif name == host.naming.absent:
        host.play({"leave": name})
    else:
        any_game.remove_player(host, actor, arguments)


@command()
def set_hand(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """To `size`, or `by` so many from whatever it is now."""
    game, lines, name = host.game, host.editor.lines, _player(host, arguments)
    player = game.players.index(name)
    stepped = game.hands[player] + read_number(arguments, "by", -1, 1) if "by" in arguments else None
    size = read_number(arguments, "size", 0, moves.MOST_CARDS, default=stepped)
    # A second try replaces the first, which may have cost them their turn, or somebody else a card.
    again = bool(lines) and lines[-1].get("of") == name
    _require_counting(host)
    label = f"{name}'s hand was set to {counted(size, 'card')}"
    host.editor.splice(label, len(lines) - again, [{"hand": size, "of": name}], replacing=again)
    if size - game.hands[player] > game.pile:
        host.announce("The pile is empty, so that came out of another hand. Check all the counts.", "warn")
    host.corrected()


@command()
def set_hands(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """Several counts at once. With `confirm` they are a stalemate's last word."""
    game, confirm = host.game, read_flag(arguments, "confirm")
    sizes = {game.seated[at]: size for at, size in moves.read_hands(arguments, game.seated).sizes.items()}
    _require_counting(host)
    held = sum(sizes.get(name, hand) for name, hand in zip(game.players, game.hands, strict=True))
    # At the end the hands are right, even if the deck has turned out to have a card too many.
    # Before it, a card that could not be read may have been no card at all.
    if held > (most := game.pile + sum(game.hands) + len(game.board.unnamed)) and not game.ending:
        raise RefusedError("bad-input", f"That makes {held} cards, and at most {most} are off the board.")
    lines: list[NobsLine] = [{"hands": sizes}]
    if confirm and game.ending not in (None, Ending.WENT_OUT):
        lines.append({"confirmed": True})
    host.editor.add("the counts", *lines)
    host.corrected()


def _require_counting(host: NobsHost) -> None:
    if host.abandoned:
        raise RefusedError("not-now", UNFINISHED)


@command()
def recount(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """Go through a stalemate's counts one at a time. The last of `sizes` is the one to ask about."""
    sizes, game = arguments.get("sizes"), host.game
    if not game.ending or host.over:
        raise RefusedError("not-now", "There is no result to count for.")
    if not (isinstance(sizes, list) and 0 < len(sizes) <= len(game.still_in)):
        raise RefusedError("bad-input", "Give a size for each of the first few hands.")
    host.recounted = [read_number({"size": size}, "size", 1, moves.MOST_CARDS) for size in sizes]


@command()
def missed_draw(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    player, at, line, time = _missed_draw(host, arguments)
    host.editor.splice(f"{player}'s missed draw", at, [line], time)
    host.announce(f"{player}'s missed draw is in, and the counts have followed.")
    host.corrected()


@command(changes_nothing=True)
def missed_draws(host: NobsHost, actor: Actor, arguments: Arguments) -> Answer:
    """What `missed_draw` would make of the game, for each player who has had a turn to miss."""
    outcomes = []
    for name in host.game.seated:
        with suppress(RefusedError):
            _, at, line, time = _missed_draw(host, {"name": name})
            outcomes.append(
                {"name": name, **host.editor.if_inserted(at, line, time, host.turns.preview).report()}
            )
    return {"outcomes": outcomes}


def _missed_draw(host: NobsHost, arguments: Arguments) -> tuple[str, int, NobsLine, float | None]:
    """It goes in the named player's latest turn, or else before the latest card, a move yet or not."""
    editor, states, last = host.editor, host.match.states, host.game.board.last
    at, time = editor.line_of(last) if last else len(states) - 1, None
    waiting = list(host.ledger.pending.values()) if host.refereeing else []
    if "before" in arguments:
        at = read_number(arguments, "before", 0, len(states) - 1)
    elif waiting and (editor.index_at(waiting[-1].laid_at) > at or not last):
        time = waiting[-1].laid_at - 0.001
        at = editor.index_at(time)
    elif "name" in arguments:
        at = len(states) - 1
    said = NobsLine()
    if "name" in arguments:
        said["by"] = _player(host, arguments)
        while at and states[at].next != said["by"]:
            at -= 1
    player = states[at].next
    if not player or said.get("by", player) != player:
        raise RefusedError(
            "not-now", f"{said.get('by', 'Nobody')} had {'no' if said else 'a'} turn to miss there."
        )
    return player, at, NobsLine(cannot_play=True) | said, time


# Corrections to what the camera saw


@command()
def correct_card(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    placement = moves.read_placement(arguments, host.game.deck, "id")
    if placement.cell not in host.game.board.cards:
        _pending_at(host, arguments)
    if read_flag(arguments, "remember"):
        require_owner(actor)
        _remember(host, placement)
    host.learner.card_named(placement)
    _name(host, placement)


def _name(host: NobsHost, placement: Placement) -> None:
    if card := host.ledger.pending.get(placement.cell):
        card.named, card.status, card.buzzed = placement, Status.NEW, False
    else:
        host.referee.name(placement.cell, placement, tapped=True)
    host.corrected()


@command(owner=True)
def add_card(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """A card that teaching missed, described as `camera_picture` shows it."""
    card = new_card.add_to_deck(host, arguments, _picture_of(host, arguments))
    host.announce("That card is in the deck now.", "good")
    _name(host, Placement(card, moves.read_cell(arguments)))


@command(owner=True, changes_nothing=True)
def camera_picture(host: NobsHost, actor: Actor, arguments: Arguments) -> Answer:
    return {"png": b64encode(_picture_of(host, arguments)).decode()}


def _picture_of(host: NobsHost, arguments: Arguments) -> bytes:
    if (cell := moves.read_cell(arguments)) not in host.game.board.unnamed:
        _pending_at(host, arguments)
    if not (png := new_card.picture_at(host, cell)):
        raise RefusedError("not-now", "The camera has no picture of that card.")
    return png


def _remember(host: NobsHost, placement: Placement) -> None:
    if png := new_card.picture_at(host, placement.cell, placement.rotation):
        Library(host.room.home).remember(host.record.equipment["key"], placement.card.id, png)
        host.room.deck_edition += 1
        host.announce("I will know that card next time.", "good")


@command()
def accept_foul(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """The table lets a card stand. With `recount`, it is the counts that were wrong."""
    card = _pending_at(host, arguments)
    if not (placement := card.placement or card.seen.placement):
        raise RefusedError("not-now", "Say which card it is first.")
    left = read_number(arguments, "left", 1, moves.MOST_CARDS) if "left" in arguments else None
    host.referee.let_stand(
        card, placement, accepted=not read_flag(arguments, "recount"), by=card.player if left else None
    )
    if left and (player := host.editor.player_of(placement.cell)):
        host.editor.add("a recount", {"hand": left, "of": player})
    host.corrected()


@command()
def confirm_foul(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """The counts were right, so the card in question is a foul."""
    card = _pending_at(host, arguments)
    if card.status is Status.COUNT:
        card.status, card.buzzed = Status.FOUL, True


@command()
def ignore_card(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """It is no move."""
    if (cell := moves.read_cell(arguments)) in host.game.board.unnamed:
        host.editor.lift([cell])
    if cell in host.ledger.seen and cell not in host.game.board.cards:
        host.ledger.dismiss(cell)
    host.corrected()


@command()
def take_table(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    if not host.refereeing:
        raise RefusedError("not-now", "The camera is not refereeing.")
    host.referee.take_table()
    host.announce("The record now follows the table. Check the hands.")


@command()
def trust_record(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """The cards are where the log says, whatever the camera makes of them."""
    for cell in host.ledger.disputed:
        host.ledger.vouch(cell)
    host.corrected()


def _pending_at(host: NobsHost, arguments: Arguments) -> Pending:
    if not (host.refereeing and (card := host.ledger.pending.get(moves.read_cell(arguments)))):
        raise RefusedError("not-now", "No card is waiting for a verdict there.")
    return card


# The rest


@command()
def put_off(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    question, topics = str(arguments.get("question")), questions.topics(host.game, host.referee)
    if question not in topics:
        raise RefusedError("bad-input", "That question cannot be put off.")
    host.put_off[question] = topics[question]


@command(any_revision=True)
def pause(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    host.paused = read_flag(arguments, "paused", default=True)
    host.restart_turn_clock()
    if host.refereeing and host.ledger.view:
        host.on_return()
        host.referee.review()


@command(changes_nothing=True)
def hints(host: NobsHost, actor: Actor, arguments: Arguments) -> Answer:
    players = host.game.players
    named = players[read_player(arguments, "name", players)] if arguments.get("name") else None
    theirs = (named or host.room.seats.held_by(actor)) == host.game.next
    # A challenge comes after the pass, when the turn has moved on.
    challenge = not theirs and "cannot_play" in (host.match.lines or [{}])[-1]
    return find_hints(host.game, arguments.get("cards"), host.match.states[-2] if challenge else host.game)


@command(changes_nothing=True)
def try_card(host: NobsHost, actor: Actor, arguments: Arguments) -> Answer:
    """What `place` would say, with no foul committed."""
    game, placement = host.game, moves.read_placement(arguments, host.game.deck, "id")
    verdict = game.check(moves.Place(game.spare_copy(placement) or placement))
    faults = describing.describe_faults(game.board, placement, verdict)
    return {"faults": faults, "text": wording.verdict_text(game.board, placement, verdict)}
