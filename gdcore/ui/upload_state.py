"""What the upload widgets remember between reruns. The file in use is in the Snapshot."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from gdcore.data.reading import Reading
from gdcore.page.view import Experiment
from gdcore.visit.file import File


@dataclass(frozen=True)
class Setup:
    """A model, with its settings and answers, and the runs that were pinned beside it."""

    experiment: Experiment
    pins: tuple[Experiment, ...] = ()
    chosen: bool = True  # by the visitor or a link, where False is the page's own suggestion

    @property
    def reading(self) -> Reading:
        return self.experiment.data if isinstance(self.experiment.data, Reading) else Reading()

    @property
    def worth_keeping(self) -> bool:
        answered = replace(self.reading, sheet=None) != Reading()
        return self.chosen or (answered and self.experiment.target is not None)

    def on(self, reading: Reading) -> Setup:
        """Returns this setup for another way of reading, following any column to its new name."""

        def name(shown: str) -> str:
            in_file = self.reading.name_in_file(shown)
            return reading.rename.get(in_file, in_file)

        def moved(run: Experiment) -> Experiment:
            features = run.features and tuple(map(name, run.features))
            if isinstance(holdout := run.settings.holdout, tuple):
                run = run.but(holdout=(name(holdout[0]), holdout[1]))
            return run.but(data=reading, target=run.target and name(run.target), features=features)

        return Setup(moved(self.experiment), tuple(map(moved, self.pins)))


@dataclass(frozen=True)
class Notice:
    """A message that says what became of the visitor's setup when the table changed."""

    text: str
    choices: dict[str, Reading] = field(default_factory=dict)
    about: object = None  # the answers and columns that it speaks of


@dataclass
class Uploads:
    incoming: File | None = None  # replaces the file in use only once it has been read
    retry: Reading = field(default_factory=Reading)  # the visitor's way to read `incoming`
    fault: str = ""  # why either of the two files cannot be read
    had_file: bool = False
    release: Callable[[], None] = lambda: None  # frees Streamlit's copy of the last upload
    release_second: Callable[[], None] = lambda: None

    sheets: dict[str | None, Reading] = field(default_factory=dict)  # each as it was left
    readings: set[Reading] = field(default_factory=set)  # those meant for the file in use
    waiting: list[Setup] = field(default_factory=list)  # for a table with its columns; newest first
    suggested: Experiment | None = None  # the page's own first model, which nobody chose
    notice: Notice | None = None
    accepted: set[int] = field(default_factory=set)  # keys of questions that are "Fine as it is"
    left_out: set[tuple[int, str]] = field(default_factory=set)  # to know them in another file

    tool: str | None = None  # which of the Data tab's tools is open
    column: str | None = None  # the one that those tools are set on
    first_row: int = 1  # of those that the Data tab shows
