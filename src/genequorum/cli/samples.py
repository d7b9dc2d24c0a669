"""The commands about sample size: check, samples, scenario and compare."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from genequorum.cli import options
from genequorum.cli.options import RunOptions, StudyOptions
from genequorum.cli.terminal import show
from genequorum.core.errors import InputError

if TYPE_CHECKING:
    from genequorum.samples.plan import Plan


@dataclass(frozen=True)
class PlanOptions:
    top: options.Top = 50
    target: options.Target = 0.5
    assurance: options.Assurance = None
    fdr: options.Fdr = 0.05
    n: Annotated[list[int] | None, Option("--n", help="A sample size to tabulate. Repeatable.")] = (
        None
    )
    lengths: Annotated[bool, Option("--lengths", help="Also give other list lengths.")] = False
    json: options.Json = False

    def show(self, plan: "Plan") -> None:
        from genequorum.samples.summary import Summary

        summary = Summary.of(
            plan, self.target, self.assurance, self.fdr, self.n or None, self.lengths
        )
        show(summary, self.json)


def check(
    *,
    expression: options.Expression,
    samples: options.Samples = None,
    top: options.Top = 50,
    json: options.Json = False,
    study: StudyOptions,
    run: RunOptions,
) -> None:
    """Test the three assumptions of the published Gaussian model."""
    from genequorum import check_assumptions

    show(check_assumptions(study.read(expression, samples), top=top, rng=run.seed), json)


def samples(
    *,
    expression: options.Expression,
    samples: options.Samples = None,
    method: Annotated[
        str, Option(help="posterior, or gaussian for the published model.")
    ] = "posterior",
    case_share: options.CaseShare = None,
    plan: PlanOptions,
    study: StudyOptions,
    run: RunOptions,
) -> None:
    """Forecast how many samples a reproducible top list needs."""
    from genequorum import plan_samples

    pilot = study.read(expression, samples)
    plan.show(plan_samples(pilot, plan.top, method=method, case_share=case_share, rng=run.seed))


def scenario(
    *,
    genes: Annotated[int, Option(help="How many genes are measured.")] = 20_000,
    informative: Annotated[
        int | None,
        Option(help="How many have the effect. Without it, effects are Gaussian with that sd."),
    ] = None,
    correlation: Annotated[float | None, Option(help="The effect as a correlation.")] = None,
    difference: Annotated[
        float | None, Option(help="The effect as a difference in standard deviations.")
    ] = None,
    hazard_ratio: Annotated[
        float | None, Option(help="The effect as a hazard ratio per standard deviation.")
    ] = None,
    case_share: Annotated[
        float | None, Option(help="With --difference: the share of cases (0.5).")
    ] = None,
    event_share: Annotated[
        float | None, Option(help="With --hazard-ratio: the share with an event (0.5).")
    ] = None,
    gene_correlation: Annotated[
        float, Option(help="The correlation between genes of one module.")
    ] = 0,
    module_size: Annotated[int, Option(help="How many genes make a module.")] = 50,
    plan: PlanOptions,
    run: RunOptions,
) -> None:
    """Plan a study from assumed effects, with no pilot."""
    from genequorum import plan_scenario

    plan.show(
        plan_scenario(
            genes,
            informative,
            correlation=correlation,
            difference=difference,
            hazard_ratio=hazard_ratio,
            case_share=case_share,
            event_share=event_share,
            gene_correlation=gene_correlation,
            module_size=module_size,
            top=plan.top,
            rng=run.seed,
        )
    )


def compare(
    *,
    files: Annotated[
        list[Path],
        Argument(
            help="Each study's expression and sample sheet; or two files that hold both.",
            metavar="EXPRESSION1 [SAMPLES1] EXPRESSION2 [SAMPLES2]",
        ),
    ],
    top: options.Top = 50,
    second_outcome: Annotated[
        str | None, Option(help="--outcome, if it differs in the second study.", metavar="COLUMN")
    ] = None,
    second_time: Annotated[
        str | None, Option(help="Likewise for --time.", metavar="COLUMN")
    ] = None,
    second_event: Annotated[
        str | None, Option(help="Likewise for --event.", metavar="COLUMN")
    ] = None,
    second_groups: Annotated[
        tuple[str, str] | None, Option(help="Likewise for --groups.", metavar="CASE CONTROL")
    ] = None,
    second_where: Annotated[
        list[str] | None, Option(help="Likewise for --where.", metavar="COLUMN=VALUE")
    ] = None,
    json: options.Json = False,
    study: StudyOptions,
    run: RunOptions,
) -> None:
    """Set two cohorts' overlap beside chance, and beside what the same biology would give."""
    from genequorum import compare_studies

    if len(files) not in (2, 4):
        raise InputError(
            f"Give four files (each study's expression, then its sample sheet), or two that hold "
            f"their own outcomes; got {len(files)}."
        )
    second = replace(
        study,
        outcome=second_outcome or study.outcome,
        time=second_time or study.time,
        event=second_event or study.event,
        groups=second_groups or study.groups,
        where=second_where or study.where,
    )
    half = len(files) // 2
    both = study.read(files[0], files[1:half]), second.read(files[half], files[half + 1 :])
    show(compare_studies(*both, top=top, rng=run.seed), json)
