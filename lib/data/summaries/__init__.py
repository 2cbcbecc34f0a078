"""One row per customer: a log summarised by an identifier that repeats."""

from lib.data.summaries.planning import plan, plan_in_full, possible, repeating
from lib.data.summaries.summary import Summary, described, summarise

__all__ = ["Summary", "described", "plan", "plan_in_full", "possible", "repeating", "summarise"]
