"""What the table says. Every line is for the caller's voice, and one with a tone is a notice too."""

from dataclasses import dataclass, replace

from companion.table.commands import Answer

LINES_KEPT, NOTICES_KEPT = 16, 8
VOICE_LEVELS = ("everything", "essentials", "off")


@dataclass(frozen=True)
class Announcement:
    id: int
    time: float
    text: str
    tone: str | None
    adult: bool
    essential: bool
    topic: str | None  # the next line on the same topic makes this one stale
    stale: bool = False

    def as_line(self) -> Answer:
        return {name: getattr(self, name) for name in ("id", "text", "time", "essential", "stale")}

    def as_notice(self) -> Answer:
        return {"id": self.id, "text": self.text, "tone": self.tone}


class Announcements:
    """The tuples are replaced, never changed, so a snapshot shares them at no cost."""

    def __init__(self) -> None:
        self.lines: tuple[Announcement, ...] = ()
        self.notices: tuple[Announcement, ...] = ()
        self.last_id = 0
        self.voice: Answer | None = None  # the one page that speaks, and how much. With none, the box does.
        self.voice_device, self.voice_heard = "", 0.0  # that page's device, and when it last asked for a view

    def add(self, line: Announcement) -> None:
        if line.topic:
            self.outdate(line.topic)
        self.last_id, self.lines = line.id, (*self.lines, line)[-LINES_KEPT:]
        if line.tone:
            self.notices = (*self.notices, line)[-NOTICES_KEPT:]

    def outdate(self, topic: str | None = None) -> None:
        """What was said on a topic, or by default on any, is no longer so. "*" takes in lines with none."""
        self.lines = tuple(
            replace(line, stale=True)
            if topic == "*" or (line.topic and topic in (None, line.topic))
            else line
            for line in self.lines
        )

    def withdraw(self, topic: str) -> None:
        """Leave no trace of it, since it may be a secret again."""
        self.lines = tuple(line for line in self.lines if line.topic != topic)
