"""The settings of the two studies of networks: that of the optimisers, and that of the hybrid."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from chaoswf.study.settings.values import Count, Natural, Settings

Seeds = Annotated[Count, Field(le=1000)]
Rows = Annotated[Count, Field(ge=20, le=1_000_000)]
Dimension = Annotated[Count, Field(le=256)]
Network = Literal["rnn", "lstm"]
Optimiser = Literal["adam", "nadam", "sgd", "lm"]


class Task(Settings):
    """Lorenz x at dt = 0.01, from which m values, tau apart, predict the value tau further on."""

    m: Dimension = 4
    tau: Annotated[Count, Field(le=10_000)] = 16
    training: Rows = 17_640
    """The rows that train. Those that validate and those that test follow them in time."""
    validation: Rows = 1960
    test: Rows = 1000

    @model_validator(mode="after")
    def _check_share(self) -> Self:
        if not self.training / 99 <= self.validation <= self.training:
            raise ValueError("validation must have from 1 % to half of the rows that do not test")
        return self


class Networks(Task):
    """Recurrent networks under several optimisers. The defaults are Lazutov and Savelyev's."""

    seeds: Seeds = 3
    """How many times each is trained, from other initial weights."""
    models: Annotated[tuple[Network, ...], Field(min_length=1)] = ("rnn", "lstm")
    optimisers: Annotated[tuple[Optimiser, ...], Field(min_length=1)] = (
        "adam", "nadam", "sgd", "lm",
    )  # fmt: skip
    epochs: Count | None = None
    """The most epochs; by default 300, and 25 for the LSTM under lm."""

    @property
    def task(self) -> Task:
        return Task(**self.model_dump(include=set(Task.model_fields)))


class Hybrids(Settings):
    """A linear model with an Elman network on its residuals, trained in three ways."""

    seeds: Seeds = 3
    """How many times each network is trained, from other initial weights."""
    length: Annotated[Count, Field(ge=100, le=1_000_000)] = 5000
    """The points of each simulated series. The last fifth is the test part."""
    m: Dimension = 3
    """The dimension of the linear part's delay vectors."""
    tau: Count = 1
    residual_m: Dimension = 3
    """The dimension of the residuals' delay vectors."""
    residual_tau: Count = 1
    units: Annotated[Count, Field(le=32)] = 10
    context: Annotated[Natural, Field(le=255)] = 3
    """How many earlier vectors build up the network's context."""
    particles: Annotated[Count, Field(ge=2, le=5000)] = 400
    iterations: Count = 30
    epochs: Count = 300
    """The most epochs of gradient descent, and the most steps of Levenberg-Marquardt."""
