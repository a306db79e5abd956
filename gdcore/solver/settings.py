"""Every choice about how to descend, with its default, its check and its control's label."""

from dataclasses import dataclass, field, fields
from typing import Any

from gdcore.solver import holdout as held
from gdcore.solver.losses import LOSSES
from gdcore.solver.rules import HYPERPARAMETERS, RULES
from gdcore.solver.scalings import SCALINGS
from gdcore.solver.schedules import SCHEDULES
from gdcore.solver.setting import (
    POSITIVE,
    Choice,
    Number,
    Setting,
    Whole,
    one_of,
    point,
    switch,
)
from gdcore.solver.stopping import STOPS
from gdcore.wording import written

MAX_RIDGE = 1e50
FINAL_SHARE = 0.01  # unless `decay` is given, a schedule ends at this share of α

_SEED = Whole(0, 2**32 - 1)


def declared(*arguments: Any, **keywords: Any) -> Any:
    """A field of Settings, from the fields of a Setting."""
    setting = Setting(*arguments, **keywords)
    return field(default=setting.default, metadata={"setting": setting})


def _with_parameters[Class: type](cls: Class) -> Class:
    """Adds a field for each setting that the rules or a loss declare, such as `momentum`."""
    added: dict[str, Setting] = {}
    for parameters in (HYPERPARAMETERS, *(loss.parameters for loss in LOSSES.values())):
        for name, setting in parameters.items():
            if name in cls.__annotations__ or added.setdefault(name, setting) != setting:
                raise TypeError(f"two different settings are named {name}: rename one")
    cls.__annotations__ |= dict.fromkeys(added, float)
    for name, setting in added.items():
        setattr(cls, name, declared(**vars(setting)))
    return cls


@dataclass(frozen=True)
@_with_parameters
class Settings:
    """The keywords of `gdcore.fit`. Making one checks them."""

    scale: bool | str = declared(True, Choice(SCALINGS), "Scaling")
    alpha: float | None = declared(None, POSITIVE, symbol="α")
    iterations: int | None = declared(None, Whole(0))
    start: tuple[float, ...] | None = declared(None, point)
    batch_size: int | None = declared(None, Whole(), "Batch size")
    rule: str = declared("plain", Choice(RULES), "Update rule")
    schedule: str = declared("constant", Choice(SCHEDULES), "Schedule for α")
    decay: float | None = declared(None, POSITIVE, "Decay", symbol="k")
    stop: str | None = declared(None, Choice(STOPS), "Stop early if", unset="No rule")
    tolerance: float = declared(1e-6, POSITIVE, "Tolerance")
    shuffle: bool = declared(True, switch, "Shuffle the rows each epoch")
    seed: int = declared(0, _SEED, "Seed")
    loss: str = declared("half-mse", Choice(LOSSES), "Cost J")
    degree: int = declared(
        1,
        Whole(1, 30),
        "Degree",
        help="Adds all products of the numeric features, up to this degree.",
    )
    ridge: float = declared(
        0.0,
        Number(0, MAX_RIDGE, f"a number from 0 to {written(MAX_RIDGE)}, such as 1"),
        "Ridge λ",
        symbol="λ",
        help="A penalty on large θ. Above 0, it has a slider over the charts.",
    )
    holdout: held.Holdout = declared(  # noqa: RUF009 (it gives a field)
        0.0,
        held.check,
        "Held out",
        help="The share of the rows to set aside, such as 0.25, to test the fit on.",
        from_link=held.from_link,
        to_link=held.to_link,
    )
    holdout_seed: int = declared(0, _SEED, "Its seed")
    intercept: bool = declared(True, switch, "Intercept θ₀")

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not SETTINGS[name].default:
                vars(self)[name] = SETTINGS[name].check(name, value)

    def but(self, **changes: Any) -> Settings:
        """A copy with these keywords changed. Only they are checked, since runs make many."""
        copy = object.__new__(Settings)
        vars(copy).update(vars(self))
        for name, value in changes.items():
            setting = SETTINGS[one_of("The keyword", name, SETTINGS)]
            vars(copy)[name] = value if value is setting.default else setting.check(name, value)
        return copy

    def changed(self) -> dict[str, Any]:
        """The keywords that differ from `fit`'s defaults."""
        return {key: value for key, value in vars(self).items() if value != SETTINGS[key].default}

    @property
    def held_share(self) -> float:
        """The share of the rows that is held out at random, which is 0 with a given test set."""
        return self.holdout if isinstance(self.holdout, float) else 0.0

    @property
    def held_by(self) -> Any:
        """The column whose value marks the held-out rows, or None."""
        return self.holdout[0] if isinstance(self.holdout, tuple) else None

    @property
    def model_key(self) -> tuple[int, held.Holdout, int, bool]:
        """Equal for settings that can run on one Model."""
        seed = self.holdout_seed if self.held_share else 0
        return self.degree, self.holdout, seed, LOSSES[self.loss].classifies

    @property
    def cost_key(self) -> tuple[object, ...]:
        """Equal for settings that have the same J on the same rows, apart from the scaling."""
        return self.loss, *self.loss_parameters.values(), self.ridge, self.intercept

    @property
    def loss_parameters(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in LOSSES[self.loss].parameters}

    @property
    def hyperparameters(self) -> dict[str, float]:
        """The values of the hyperparameters that the rule reads."""
        rule = RULES[self.rule]
        values = {name: getattr(self, name) for name in rule.hyperparameters}
        return {name: rule.epsilon if value is None else value for name, value in values.items()}

    def decay_over(self, iterations: int) -> float:
        """The schedule's constant, per pass, in a run of this length."""
        return self.decay or SCHEDULES[self.schedule].falls_to(FINAL_SHARE) / max(iterations, 1)


SETTINGS: frozendict[str, Setting] = frozendict(
    {each.name: each.metadata["setting"] for each in fields(Settings)}
)
