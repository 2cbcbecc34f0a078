"""Looking ahead in a log: the controls, and the offer to predict who will buy again."""

from dataclasses import dataclass
from typing import Any

from lib.analysis.blocks import Cure
from lib.analysis.form import Context, Form
from lib.analysis.result import Finding
from lib.analysis.settings import Day, Number, declared, setting
from lib.data import roles, summaries
from lib.data.model import Table
from lib.data.shaping import Shaping
from lib.data.summaries import outlook, planning
from lib.data.summaries.outlook import Outlook
from lib.i18n import N_, Message, _

MOST_DAYS = 36_500


@dataclass(frozen=True)
class DatedLog:
    table: Table
    by: str


def _horizon(context: Context) -> dict[str, Any]:
    usual = outlook.proposed_horizon(context.data.table, context.data.by)
    if not context.form.params.get("until", [""])[-1]:
        return {"blank": _("None, or for example {days}", days=usual)}
    return {"blank": N_("Automatic")}


def _until(context: Context) -> dict[str, Any] | None:
    """It shows once there is a horizon, and then leaves just that many days to the end of the log."""
    horizon, log = context["horizon"], context.data
    if not horizon and not context.form.params.get("until", [""])[-1]:
        return None
    period = context.form.compute(outlook.period_of, log.table, log.by)
    return {"default": period and period.last - (horizon or outlook.usual_horizon(period))}


@dataclass(frozen=True)
class Ahead:
    """Adapts to a `DatedLog`."""

    horizon: int | None = setting(
        Number(
            N_("Days to look ahead"),
            N_("Adds the targets “bought again” and “spent”, for this many days after the date that you choose."),
            low=1,
            high=MOST_DAYS,
            whole=True,
            slider=False,
        ),
        place="data",
        scope="reading",
        adapt=_horizon,
    )
    until: int | None = setting(
        Day(N_("Learn from rows until"), N_("Features come only from the rows up to and including this day.")),
        place="data",
        scope="reading",
        adapt=_until,
    )


AHEAD = tuple(declared(Ahead))


def read(form: Form, log: Table, by: str) -> Outlook | None:
    """How far the link looks ahead, if it does."""
    if not by or not outlook.proposed_horizon(log, by):
        notice = _(
            "“Days to look ahead” is not applied: it needs a log with dates, summarised to one row per customer."
        )
        form.notices |= {id: notice for id in AHEAD if form.params.get(id, [""])[-1]}
        return None
    ahead = form.read(Ahead, DatedLog(log, by))
    if not any(id in form.params and id not in form.notices for id in AHEAD) or ahead == Ahead():
        return None
    return Outlook(ahead.until, ahead.horizon)


def described(shaping: Shaping) -> list[Message]:
    """What the features know and what the targets mean, if the table looks ahead."""
    if not shaping.summary or not shaping.outlook or shaping.outlook.until is None:
        return []
    return outlook.described(shaping.summary, shaping.outlook.until)


def summarising(log: Table) -> Finding | None:
    """The offer of one row per customer, where an identifier repeats."""
    if not (offered := summaries.repeating(log)):
        return None
    by = offered[0]
    text = _(
        "The {rows:,} rows have only {count:,} different values of “{column}”.",
        column=by,
        rows=int(log.frame[by].count()),
        count=roles.distinct(log)[by],
    )
    return Finding(text, advice=True, cure=Cure(_("Make one row per “{column}”", column=by), {"per": by}))


def looking_ahead(log: Table, by: str) -> Finding | None:
    """The offer of a model of who will buy again. `by` is empty until the log is summarised."""
    by = by or next(iter(summaries.repeating(log)), "")
    if not by or not planning.is_of_sales(log) or not (horizon := outlook.proposed_horizon(log, by)):
        return None
    anew = dict.fromkeys(("target", "features", "without", "split", "group", "x", "y", "along"))
    cure = Cure(_("Predict who will buy again"), {**anew, "per": by, "horizon": horizon})
    text = _(
        "A model can use this log's last {days} {days:day|days} to learn which “{column}” comes back.",
        days=horizon,
        column=by,
    )
    return Finding(text, advice=True, cure=cure)
