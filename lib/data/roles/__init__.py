"""What each column is for, until the user says otherwise: the target, a feature, a group of rows, or time."""

from lib.data.roles.clocks import clocks, periods, timeline
from lib.data.roles.clues import amount_columns, class_columns
from lib.data.roles.evidence import distinct, words
from lib.data.roles.follow_up import follow_ups
from lib.data.roles.groups import MAX_CLASSES, groupings, identifiers, placeholders
from lib.data.roles.selection import features, telling
from lib.data.roles.targets import (
    default_amount,
    default_class,
    likely_amounts,
    likely_classes,
    ranked_targets,
    rivals_across_tasks,
    suggests_classes,
    true_labels,
)

__all__ = [
    "MAX_CLASSES",
    "amount_columns",
    "class_columns",
    "clocks",
    "default_amount",
    "default_class",
    "distinct",
    "features",
    "follow_ups",
    "groupings",
    "identifiers",
    "likely_amounts",
    "likely_classes",
    "periods",
    "placeholders",
    "ranked_targets",
    "rivals_across_tasks",
    "suggests_classes",
    "telling",
    "timeline",
    "true_labels",
    "words",
]
