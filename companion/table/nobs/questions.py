"""What the referee would like to know. No question halts play, and each can be answered late."""

from collections.abc import Iterator

from companion.rules.match import Match
from companion.rules.nobs.game import Ending, Nobs
from companion.rules.nobs.placing import Reason
from companion.table.commands import Answer, choice, question
from companion.table.nobs import wording
from companion.table.nobs.pending import Pending, Status
from companion.table.nobs.picture import describe_card
from companion.table.nobs.referee import Referee
from companion.table.wording import counted, listed

_DRAWS_OFFERED = 8


def ask(match: Match[Nobs], referee: Referee | None, *, settled: bool) -> Iterator[Answer]:
    game = match.game
    if settled:
        return
    if game.ending:
        yield _about_ending(game)
    if referee and not (game.ending and referee.swept):
        yield from _about_table(referee)
        yield from filter(None, (_about_card(game, card) for card in referee.pending.values()))
    if game.next:
        yield from _about_turns(match)


def drew_for_head(match: Match[Nobs]) -> bool:
    """Whether the last move drew until a head came, with nobody saying how many that took."""
    if not (match.game.house_rules.draw_until_head and match.lines):
        return False
    before, line = match.states[-2], match.lines[-1]
    return "cannot_play" in line and "drew" not in line and before.on_last_card and before.pile > 1


def _about_turns(match: Match[Nobs]) -> Iterator[Answer]:
    game = match.game
    if game.owed_victims and (victims := game.victims_for(game.owed_victims[0])):
        names = (choice(game.players[victim], "name_victim", name=game.players[victim]) for victim in victims)
        yield question(
            "victim", f"{game.players[game.owed_victims[0]]} played the Asshole. Who picks up?", *names
        )
    if drew_for_head(match):
        most = min(_DRAWS_OFFERED, match.states[-2].pile)
        counts = (choice(str(count), "count_draws", drew=count) for count in range(1, most + 1))
        yield question("drew", f"How many cards did {match.states[-2].next} draw to find a head?", *counts)
    if game.may_call_stalemate and game.turns_without_card >= len(game.still_in):
        yield question(
            "stalemate",
            "A whole round has gone by with no card laid. Is everyone stuck?",
            choice("Call a stalemate", "call_stalemate"),
            choice("Play on", "put_off", question="stalemate"),
        )


def _about_ending(game: Nobs) -> Answer:
    if game.ending is Ending.WENT_OUT:
        name = game.players[game.finished[-1]]
        sizes = (
            choice(f"No, {counted(size, 'card')} left", "set_hand", name=name, size=size)
            for size in (1, 2, 3)
        )
        return question("result", f"Was that {name}'s last card?", choice("Yes", "confirm_result"), *sizes)
    winners = listed(game.winners or ())
    lead = (
        f"{winners} went out first" if game.finished else f"by my count the fewest cards are with {winners}"
    )
    return question(
        "result",
        f"It is a stalemate, and {lead}. Is that right? If not, correct the hands first.",
        choice("Yes", "confirm_result"),
        choice("Undo", "undo"),
    )


def _about_table(referee: Referee) -> Iterator[Answer]:
    take = choice("Take the table as it is", "take_table")
    put_back = choice("Put it back", "put_off", question="dispute")
    if referee.cluttered:
        text = "There are cards on the table already. Clear them away, or say what they are."
        yield question("clutter", text, take, choice("Ignore them", "ignore_card"))
    elif referee.swept:
        over = choice("End the game", "end_game")
        yield question("dispute", "The board has gone. Is the game over?", over, put_back, take)
    elif referee.table.disputed:
        text = f"The table and the record disagree on {counted(len(referee.table.disputed), 'card')}."
        trust = choice("The record is right", "trust_record")
        yield question("dispute", text, put_back, take, trust, cell=list(referee.table.disputed[0]))


def _about_card(game: Nobs, card: Pending) -> Answer | None:
    cell = list(card.seen.cell)
    key, ignore = f"card:{cell[0]},{cell[1]}", choice("It is not a move", "ignore_card", cell=cell)
    recount = choice("No, let it stand", "accept_foul", cell=cell, recount=True)
    uphold = choice("Yes, it is a foul", "confirm_foul", cell=cell)
    if card.status is Status.UNSURE:
        readings = (
            {**choice(wording.card_name(reading.card), "correct_card", **shown), "card": shown}
            for reading in card.seen.readings
            for shown in [describe_card(reading)]
        )
        return question(key, "Which card is this?", *readings, ignore, cell=cell)
    if card.status is Status.ASKEW:
        fine = (
            [choice("It is fine there", "correct_card", **describe_card(it))]
            if (it := card.seen.placement)
            else []
        )
        return question(key, "Straighten this card.", *fine, ignore, cell=cell)
    if card.status is Status.FOUL:
        accept = choice("Let it stand", "accept_foul", cell=cell)
        return question(key, "Does the table vote to let this foul stand?", accept, ignore, cell=cell)
    if card.status is not Status.COUNT:
        return None
    if Reason.ALREADY_PLAYED in card.verdict.reasons:
        text = "By my count every card like this is on the board already. Is it one too many?"
    else:
        text = f"Is that {game.next}'s last card? A last card must be a head that finishes its nob."
    return question(key, text, recount, uphold, cell=cell)
