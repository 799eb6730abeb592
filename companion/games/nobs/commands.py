"""Everything that players can tap in a game of Nobs."""

from base64 import b64encode
from contextlib import suppress

from companion.decks.library import Library
from companion.games.nobs import describing, new_card, questions, wording
from companion.games.nobs.cell_states import Pending, Status
from companion.games.nobs.hints import find_hints
from companion.games.nobs.host import NobsHost
from companion.games.nobs.signaller import cues_for_card
from companion.rules.log import Line, read_flag, read_number, read_player
from companion.rules.nobs import moves
from companion.rules.nobs.board import Placement
from companion.rules.nobs.placing import Reason
from companion.table.commands import Actor, Answer, Arguments, CommandList, RefusedError, require_owner
from companion.table.host import GAME_COMMANDS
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
    host.editor.lay(placement, game.next, len(host.match.lines), None, {"tapped": True, "accepted": accepted})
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
    _play(host, {"cannot_play": True} | ({"drew": drew} if "drew" in arguments else {}))
    host.signaller.approving = False


@command()
def count_draws(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """After the button was pressed under draw-until-head: how many cards it really took."""
    _require_unsettled(host)
    if (at := questions.uncounted_draw(host.match)) is None:
        raise RefusedError("not-now", "Nobody has just drawn for a head.")
    line = {"cannot_play": True, "drew": read_number(arguments, "drew", 1, moves.MOST_CARDS)}
    if read_flag(arguments, "or_more"):
        line["or_more"] = True
    host.editor.replace("the number of cards drawn", at, line)
    host.corrected()


@command()
def call_stalemate(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    _play(host, {"stalemate": True})


@command()
def nobody_can_play(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """With the pile empty there is no draw to see, so the last round of passes is entered at once."""
    game = host.game
    if game.pile or not game.next or not game.board.cards:
        raise RefusedError("not-now", "The pile is not empty.")
    host.editor.add_all("nobody being able to play", [{"cannot_play": True}] * len(game.still_in))
    host.corrected()


@command()
def name_victim(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    _play(host, {"victim": arguments.get("name")})


@command()
def confirm_result(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    if not host.game.ending or host.settled:
        raise RefusedError("not-now", "There is no result to confirm.")
    _play(host, {"confirmed": True})


@command()
def blue_balls(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    _play(host, {"blue_balls": True})


def _warn_if_out_of_turn(host: NobsHost, actor: Actor) -> None:
    seat, player = host.room.seats.held_by(actor), host.game.next
    if seat and player and seat != player:
        host.announce(f"{seat}'s phone made that move for {player}. Undo it if that is wrong.", "warn")


def _play(host: NobsHost, line: Line) -> None:
    if reasons := host.game.follow(line)[1]:
        raise RefusedError("not-now", wording.reasons_text(reasons))
    host.editor.add(line)
    host.corrected()


# Corrections to turns and hands


@command()
def set_turn(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    _play(host, {"turn": arguments.get("name")})


@command()
def played_by(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """Says who laid the latest card. The seats and the draws before it are worked out again."""
    _require_unsettled(host)
    name = host.game.players[read_player(arguments, "name", host.game.players)]
    if not (host.turns.active and (cell := host.game.board.last)):
        raise RefusedError("not-now", "The camera has not given a card to anyone.")
    at = host.editor.line_of(cell)
    if not host.match.states[at].hands[host.game.players.index(name)]:
        raise RefusedError("not-now", f"{name} is out.")
    line = {**host.match.lines[at], "by": name}
    if (doubt := host.turns.out_of_turn) and name == doubt[1]:
        line.pop("from", None)  # the arm was misread, and says nothing of this player's seat
    host.editor.replace(f"giving that card to {name}", at, line)
    host.corrected()


@command()
def set_seat(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """Says who sits at an angle round the board."""
    _require_unsettled(host)
    player, angle = read_player(arguments, "name", host.game.players), read_number(arguments, "angle", 0, 359)
    if not host.turns.active:
        raise RefusedError("not-now", "The camera is not following turns.")
    host.turns.seat(player, angle)
    host.corrected()


@command()
def set_hand(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """To `size`, or `by` so many from whatever it is now."""
    player = read_player(arguments, "name", host.game.players)
    stepped = host.game.hands[player] + read_number(arguments, "by", -1, 1) if "by" in arguments else None
    size = read_number(arguments, "size", 0, moves.MOST_CARDS, default=stepped)
    _play(host, {"hand": size, "of": host.game.players[player]})


@command()
def missed_draw(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    _require_unsettled(host)
    player, at, line, time = _missed_draw(host, arguments)
    host.editor.insert(f"{player}'s missed draw", at, line, time)
    host.announce(f"{player}'s missed draw is in, and the counts have followed.")
    host.corrected()


@command(changes_nothing=True)
def missed_draws(host: NobsHost, actor: Actor, arguments: Arguments) -> Answer:
    """What `missed_draw` would make of the game, for each player who has had a turn to miss."""
    outcomes = []
    for name in host.game.players:
        with suppress(RefusedError):
            _, at, line, time = _missed_draw(host, {"name": name})
            outcomes.append({"name": name, **host.editor.if_inserted(at, line, time).report()})
    return {"outcomes": outcomes}


def _missed_draw(host: NobsHost, arguments: Arguments) -> tuple[str, int, Line, float | None]:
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
    said = {}
    if "name" in arguments:
        said = {"by": host.game.players[read_player(arguments, "name", host.game.players)]}
        while at and states[at].next != said["by"]:
            at -= 1
    player = states[at].next
    if not player or said.get("by", player) != player:
        raise RefusedError(
            "not-now", f"{said.get('by', 'Nobody')} had {'no' if said else 'a'} turn to miss there."
        )
    return player, at, {"cannot_play": True, **said}, time


# Corrections to what the camera saw


@command()
def correct_card(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    _require_unsettled(host)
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
    host.referee.let_stand(card, placement, accepted=not read_flag(arguments, "recount"))
    if left and (player := host.editor.player_of(placement.cell)):
        _recount(host, player, left)
    host.corrected()


def _recount(host: NobsHost, player: str, left: int) -> None:
    """This player's last card was not their last."""
    game, hands = host.game, {player: left}
    # With the pile out of sight, the seats give away every draw but a whole round of them.
    unseen = host.turns.active and not (host.turns.pile_watched and host.turns.sees_draws)
    if unseen and game.pile >= left * len(game.still_in) - 1:
        hands = {game.players[other]: game.hands[other] + left for other in game.still_in} | hands
        host.announce(f"I must have missed everyone picking up {left}. Check your counts.", "warn")
    host.editor.add_all("a recount", [{"hand": size, "of": name} for name, size in hands.items()])


@command()
def confirm_foul(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """The counts were right, so the card in question is a foul."""
    card = _pending_at(host, arguments)
    if card.status is Status.COUNT:
        card.status, card.buzzed = Status.FOUL, True


@command()
def ignore_card(host: NobsHost, actor: Actor, arguments: Arguments) -> None:
    """It is no move. With no cell, nor is any other card that is not in the log."""
    if "cell" in arguments and (cell := moves.read_cell(arguments)) in host.game.board.unnamed:
        host.editor.lift([cell])
    unplayed = host.ledger.seen.keys() - host.game.board.cards.keys()
    for cell in unplayed & {moves.read_cell(arguments)} if "cell" in arguments else unplayed:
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


def _require_unsettled(host: NobsHost) -> None:
    if host.settled:
        raise RefusedError("not-now", "The game is over. Undo to go back into it.")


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
