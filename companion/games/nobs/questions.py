"""What the referee would like to know. No question halts play, and each can be answered late."""

from collections.abc import Iterator, Sequence

from companion.games.nobs import wording
from companion.games.nobs.alignment import Seen
from companion.games.nobs.cell_states import Pending, Status
from companion.games.nobs.describing import describe_card
from companion.games.nobs.referee import Referee
from companion.games.nobs.results import out_by_count
from companion.rules.match import Match
from companion.rules.nobs.game import Ending, Nobs
from companion.rules.nobs.placing import Reason
from companion.table.commands import Choice, Question, choice, no, question, yes
from companion.table.wording import counted, listed

_DRAWS_OFFERED, _HANDS_OFFERED = 8, 5
# While the camera follows turns, people are given this long to show the answer before they are asked.
PATIENCE_SECONDS = 12.0
DISPUTE_SECONDS = 2.0  # an arm of the table's colour can hide a card for this long
REREAD_SECONDS = 4.0  # a hand or its shadow often spoils the first look at a card
STUCK_SECONDS = 45.0  # with the pile empty and no card laid


def ask(match: Match[Nobs], referee: Referee | None, recounted: Sequence[int]) -> Iterator[Question]:
    """`referee` is None while the camera has no say. `recounted` is as `_about_hand` takes it."""
    game = match.game
    waiting = bool(referee and referee.turns.sees_draws and referee.quiet_for < PATIENCE_SECONDS)
    if game.awaits_victim:
        yield _about_victim(game) | {"optional": waiting and _cards_since_asshole(match) < 2}
    yield from _about_draws(match)
    if game.ending is Ending.WENT_OUT:
        yield _about_last_card(match, "result", game.finished[-1])
    elif game.ending and not game.awaits_victim:
        yield _about_hand(game, recounted) if recounted else _about_counts(game)
    if referee:
        yield from _about_cards(match, referee)
    if referee and game.next and game.finished and out_by_count(match, game.finished[-1]):
        yield _about_last_card(match, "out", game.finished[-1])
    # People who go on drawing have not given up.
    drawing = waiting and "inferred" in (match.lines or [{}])[-1]
    if not game.next:
        return
    if game.may_call_stalemate and game.turns_without_card >= len(game.still_in) and not drawing:
        stuck = choice("Call a stalemate", "call_stalemate")
        yield _about_stalemate("A whole round has gone by with no card laid.", stuck)
    elif referee and referee.turns.active and not game.pile and referee.quiet_for >= STUCK_SECONDS:
        stuck = choice("Yes, nobody can play", "nobody_can_play")
        yield _about_stalemate("The pile is empty, and no card has been laid for a while.", stuck)


def _about_stalemate(why: str, stuck: Choice) -> Question:
    play_on = choice("Play on", "put_off", question="stalemate")
    return question("stalemate", f"{why} Is everyone stuck?", yes(stuck), no(play_on), about="ending")


def _about_cards(match: Match[Nobs], referee: Referee) -> Iterator[Question]:
    game = match.game
    if names := referee.turns.out_of_turn:
        player, passed_over = names
        yield question(
            "turn",
            f"Did {passed_over} pick up? If not, {player} takes that card back.",
            yes(choice(f"Yes, {passed_over} picked up", "played_by", name=player)),
            choice(f"It was {passed_over}'s card", "played_by", name=passed_over),
            optional=True,  # the next card tells
        )
    elif len(game.board.cards) > 1 and game.board.last:
        at = next(at for at, state in enumerate(match.states) if game.board.last in state.board.cards) - 1
        if guess := match.lines[at].get("maybe_by"):
            first, *others = (
                choice(name, "played_by", name=name) for name in dict.fromkeys([guess, *game.seated])
            )
            yield question("turn", f"Who laid that card? Was it {guess}?", yes(first), *others)
    if not (game.ending and referee.swept):
        unread = (_about_unread(referee, seen) for seen in referee.ledger.unread.values())
        pending = (_about_card(match, card, referee) for card in referee.ledger.pending.values())
        for each in filter(None, (*_about_table(referee), *unread, *pending)):
            # Mending the picture may well answer it.
            yield each | {"optional": True} if referee.blind else each


def times_due(referee: Referee) -> list[float]:
    """The log's times at which waiting alone brings a question."""
    waits = (REREAD_SECONDS, PATIENCE_SECONDS, STUCK_SECONDS)
    return [referee.disputed_since + DISPUTE_SECONDS, *(referee.last_moved_at + wait for wait in waits)]


def topics(game: Nobs, referee: Referee) -> dict[str, str]:
    """What each question that can be put off is about just now. It comes back when that changes."""
    return {
        "stalemate": f"{len(game.board.cards)} {game.turns_without_card // max(1, len(game.still_in))}",
        "dispute": "swept" if referee.swept else str(referee.ledger.disputed),
        "out": str(game.finished),
    }


def uncounted_draw(match: Match[Nobs]) -> int | None:
    """The line where somebody drew until a head came, has not said how many, and has not moved since."""
    if not match.game.house_rules.draw_until_head:
        return None
    latest = {after.effects.mover: at for at, after in enumerate(match.states[1:])}
    for at in sorted(latest.values()):
        before, line = match.states[at], match.lines[at]
        unsaid = "cannot_play" in line and ("drew" not in line or line.get("or_more"))
        if unsaid and before.on_last_card and before.pile > match.states[at + 1].pile > 0:
            return at
    return None


def _cards_since_asshole(match: Match[Nobs]) -> int:
    return len({len(state.board.cards) for state in match.states if state.owed_victims}) - 1


def _about_victim(game: Nobs) -> Question:
    player = game.owed_victims[0]
    names = (game.players[victim] for victim in game.victims_for(player))
    choices = (choice(name, "name_victim", name=name) for name in names)
    return question("victim", f"{game.players[player]} played the Asshole. Who picks up?", *choices)


def _about_draws(match: Match[Nobs]) -> Iterator[Question]:
    if (at := uncounted_draw(match)) is not None:
        before, least = match.states[at], match.lines[at].get("drew", 1)
        most = min(least + _DRAWS_OFFERED - 1, before.pile)
        counts = [choice(str(count), "count_draws", drew=count) for count in range(least, most + 1)]
        if most < before.pile:
            counts.append(choice(f"{most + 1} or more", "count_draws", drew=most + 1, or_more=True))
        yield question("drew", f"How many cards did {before.next} draw to find a head?", *counts)


def _about_last_card(match: Match[Nobs], key: str, player: int) -> Question:
    game, name = match.game, match.game.players[player]
    it_was = choice("Yes", "confirm_result") if game.ending else choice("Yes", "set_hand", name=name, size=0)
    one, *more = (
        choice(f"No, {counted(size, 'card')} left", "set_hand", name=name, size=size) for size in (1, 2, 3)
    )
    latest = next((state for state in match.states if state.board is game.board), game).effects.mover
    other = [choice(f"That was not {name}'s card", "not_played_by")] if latest == player else []
    return question(key, f"Was that {name}'s last card?", yes(it_was), no(one), *more, *other, about="ending")


def _about_counts(game: Nobs) -> Question:
    """It names no winner, since one miscounted card could decide that."""
    counts = listed([f"{game.players[player]} {game.hands[player]}" for player in game.still_in])
    return question(
        "result",
        f"Stalemate. Count your cards. I make it {counts}. Is that right?",
        yes(choice("Yes", "confirm_result")),
        no(choice("No, count again", "recount", sizes=[game.hands[game.still_in[0]]])),
        about="ending",
    )


def _about_hand(game: Nobs, sizes: Sequence[int]) -> Question:
    """The counts one at a time, for two buttons. `sizes` has those agreed, and then the one on offer."""
    names, guesses = zip(*((game.players[it], game.hands[it]) for it in game.still_in), strict=True)
    *agreed, size = sizes
    name, guess = names[len(agreed)], guesses[len(agreed)]
    it_is = choice("Yes", "recount", sizes=[*sizes, *guesses[len(sizes) : len(sizes) + 1]])
    if len(sizes) == len(names):
        it_is = choice("Yes", "set_hands", hands=dict(zip(names, sizes, strict=True)), confirm=True)
    # One more, one fewer, two more and so on.
    other = max(2 * guess - size + (size <= guess), 0) or size + 1
    it_is_not = choice("No", "recount", sizes=[*agreed, other])
    return question(
        "result", f"Does {name} hold {counted(size, 'card')}?", yes(it_is), no(it_is_not), about="ending"
    )


def _about_table(referee: Referee) -> Iterator[Question]:
    take = choice("Take the table as it is", "take_table")
    put_back = choice("Put it back", "put_off", question="dispute")
    if referee.swept:
        over = choice("End the game", "end_game")
        yield question("dispute", "The board has gone. Is the game over?", yes(over), no(put_back), take)
    elif referee.ledger.disputed:
        text = f"The table and the record disagree on {counted(len(referee.ledger.disputed), 'card')}."
        trust = choice("The record is right", "trust_record")
        cell, fresh = list(referee.ledger.disputed[0]), referee.disputed_for < DISPUTE_SECONDS
        yield question("dispute", text, put_back, take, trust, cell=cell, optional=fresh)


def _about_unread(referee: Referee, seen: Seen) -> Question:
    """It is asked aloud only after a second look has failed, and until play goes on past the card."""
    cell, board = list(seen.cell), referee.game.board
    key, ignore = f"card:{cell[0]},{cell[1]}", choice("It is not a move", "ignore_card", cell=cell)
    optional = seen.cell in board.unnamed and (seen.cell != board.last or referee.quiet_for < REREAD_SECONDS)
    if seen.askew:
        fine = (
            [choice("It is fine there", "correct_card", **describe_card(it))]
            if (it := seen.placement)
            else []
        )
        return question(key, "Straighten this card.", *fine, ignore, cell=cell, optional=optional)
    readings = (
        choice(wording.card_name(reading.card), "correct_card", **shown) | {"card": shown}
        for reading in seen.readings
        for shown in [describe_card(reading)]
    )
    unknown = bool(seen.sighting and seen.sighting.not_in_deck)
    text = "This card does not seem to be in the deck. Which is it?" if unknown else "Which card is this?"
    return question(key, text, *readings, ignore, cell=cell, not_in_deck=unknown, optional=optional)


def _about_card(match: Match[Nobs], card: Pending, referee: Referee) -> Question | None:
    cell = list(card.seen.cell)
    key, ignore = f"card:{cell[0]},{cell[1]}", choice("It is not a move", "ignore_card", cell=cell)
    recount = no(choice("No, let it stand", "accept_foul", cell=cell, recount=True))
    uphold = yes(choice("Yes, it is a foul", "confirm_foul", cell=cell))
    if card.status is Status.FOUL:
        accept = yes(choice("Let it stand", "accept_foul", cell=cell))
        return question(
            key, "Does the table vote to let this foul stand?", accept, ignore, cell=cell, optional=True
        )
    if card.status is not Status.COUNT:
        return None
    if Reason.ALREADY_PLAYED in card.verdict.reasons:
        text = "By my count every card like this is on the board already. Is it one too many?"
        return question(key, text, recount, uphold, cell=cell)
    text = f"Is that {card.player}'s last card? A last card must be a head that finishes its nob."
    if referee.turns.seats:
        sizes = range(2, _HANDS_OFFERED + 1)
        left = (choice(f"No, {n} left", "accept_foul", cell=cell, recount=True, left=n) for n in sizes)
        one = no(choice("No, 1 left", "accept_foul", cell=cell, recount=True, left=1))
        return question(key, text, one, *left, uphold, cell=cell)
    no_press_since = all(line.get("at", 0) <= card.laid_at for line in match.lines)
    missed = [choice(f"No, {card.player} picked up", "missed_draw")] if no_press_since else []
    return question(key, text, recount, *missed, uphold, cell=cell)
