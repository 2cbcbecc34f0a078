"""One row per customer: a log summarised by an identifier that repeats."""

from lib.data.summaries.planning import plan, possible, repeating
from lib.data.summaries.summary import Summary, described, summarise

__all__ = ["Summary", "described", "plan", "possible", "repeating", "summarise"]
