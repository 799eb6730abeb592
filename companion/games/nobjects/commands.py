"""Everything that players can tap in a game of Nobjects."""

from companion.games.nobjects.host import NobjectsHost
from companion.rules.log import read_flag, read_number
from companion.table import activity
from companion.table.activity import FACES
from companion.table.commands import Actor, Answer, Arguments, CommandList, RefusedError
from companion.table.host import GAME_COMMANDS

COMMANDS = CommandList(GAME_COMMANDS)
command = COMMANDS.add


@command()
def roll(host: NobjectsHost, actor: Actor, arguments: Arguments) -> None:
    if not host.game.next:
        activity.roll(host, actor, arguments)
    elif not host.game.face:
        host.log_roll(host.room.chance.randint(1, FACES), "random")


@command()
def set_die(host: NobjectsHost, actor: Actor, arguments: Arguments) -> None:
    if not host.game.next:
        activity.set_die(host, actor, arguments)
        return
    face = read_number(arguments, "face", 1, FACES)
    if host.game.face and host.die.source == "random":
        raise RefusedError("not-now", "A round has one roll.")
    if face != host.game.face:
        if host.game.face:
            host.announce(f"The die was corrected to {face}.")
        host.log_roll(face, "typed")


@command(changes_nothing=True)
def reveal(host: NobjectsHost, actor: Actor, arguments: Arguments) -> Answer:
    game = host.game
    _require_drawers_word(host, actor)
    if game.shared_phone and host.peeker not in (None, actor.device):
        host.announce(f"A different phone has looked at {game.next}'s word.", "warn")
    host.peeker = actor.device
    return {"concept": game.concept}


@command()
def another_word(host: NobjectsHost, actor: Actor, arguments: Arguments) -> None:
    _require_drawers_word(host, actor)
    if "swapped" in host.roll_line:
        raise RefusedError("not-now", "A word can be swapped only once a round.")
    host.log_roll(host.roll_line["roll"], host.die.source, swap=True)
    host.announce(f"{host.game.next} has a new word.")


@command()
def guessed(host: NobjectsHost, actor: Actor, arguments: Arguments) -> None:
    _require_playing(host)
    host.end_round({"guessed_by": arguments.get("name")})


@command()
def give_up(host: NobjectsHost, actor: Actor, arguments: Arguments) -> None:
    _require_playing(host)
    host.end_round({"unguessed": True})


@command()
def guessed_late(host: NobjectsHost, actor: Actor, arguments: Arguments) -> None:
    """A guess that was made just in time, entered after the buzzer."""
    if not host.may_guess_late:
        raise RefusedError("not-now", "The last round did not run out of time.")
    host.amend("a late guess", {"guessed_by": arguments.get("name")}, replacing=1)
    if not host.game.face:
        host.timer.reset()
    host.tell_round(host.game.last_round)


@command()
def set_score(host: NobjectsHost, actor: Actor, arguments: Arguments) -> None:
    name, winners = arguments.get("name"), host.game.winners
    host.amend("a corrected score", {"score": arguments.get("score"), "of": name})
    host.room.announcements.outdate("win")
    whose = "The team" if host.game.together else name
    host.announce(f"{whose}'s score is corrected to {host.scores[str(name)]}.", topic="score")
    if host.game.winners not in (None, winners):
        host.tell_win()


@command()
def keep_easy(host: NobjectsHost, actor: Actor, arguments: Arguments) -> None:
    """Hold a player at the easy deck, or with `easy` false, let them go."""
    name = arguments.get("name")
    host.amend(f"{name}'s deck", {"easy": read_flag(arguments, "easy", default=True), "of": name})


def _require_drawers_word(host: NobjectsHost, actor: Actor) -> None:
    game = host.game
    if not (game.shared_phone or (game.next and host.room.seats.held_by(actor) == game.next)):
        raise RefusedError("forbidden", "Only the drawer's phone is told the concept.")
    if not game.concept:
        raise RefusedError("not-now", "Roll the die first." if game.piles else "The concept is on your card.")


def _require_playing(host: NobjectsHost) -> None:
    if not host.game.next:
        raise RefusedError("not-now", "The game is over.")
