"""Testing every claim on every series whose sweeps bear on it."""

from collections.abc import Sequence
from dataclasses import dataclass

from chaoswf.report.drawing import style
from chaoswf.report.figures.gallery import Picture
from chaoswf.report.findings import (
    equal_windows,
    local_linear,
    no_best_window,
    oscillation,
    short_windows,
)
from chaoswf.report.findings.evidence import (
    FAILS,
    HOLDS,
    UNDECIDED,
    Claim,
    Evidence,
    Subject,
    combined,
)

CLAIMS = [
    module.CLAIM
    for module in (equal_windows, no_best_window, short_windows, local_linear, oscillation)
]
_MOST_PANELS = 8


@dataclass(frozen=True)
class Finding:
    """A claim, and what each series says of it. With no evidence it was not tested."""

    claim: Claim
    evidence: Sequence[Evidence]

    @property
    def verdict(self) -> str:
        return combined(item.verdict for item in self.evidence) if self.evidence else "not tested"

    @property
    def series_by_verdict(self) -> dict[str, list[str]]:
        names = {
            verdict: [item.subject.name for item in self.evidence if item.verdict == verdict]
            for verdict in (HOLDS, FAILS, UNDECIDED)
        }
        return {verdict: found for verdict, found in names.items() if found}

    def picture(self) -> Picture:
        """A panel for each series."""
        shown = self.evidence[:_MOST_PANELS]
        figure, axes = style.panel_figure(len(shown))
        for ax, item in zip(axes, shown, strict=True):
            item.draw(ax)
            style.name_panel(ax, item.subject.name)
        if self.claim.add_key:
            self.claim.add_key(figure, [item.cells for item in shown])
        return Picture(self.claim.name, self.claim.caption, figure)


def examine_claims(subjects: Sequence[Subject]) -> list[Finding]:
    """A finding for each claim. A series needs two samples: one to choose, and one to score."""
    usable = [subject for subject in subjects if subject.cells.sample_count >= 2]
    return [
        Finding(claim, [found for subject in usable if (found := claim.examine(subject))])
        for claim in CLAIMS
    ]
