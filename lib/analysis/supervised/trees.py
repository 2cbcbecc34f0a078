"""Trees: one that can be read as rules, a forest of them, or boosting."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from lib.analysis.blocks import Cure
from lib.analysis.computing import Compute
from lib.analysis.definition import Analysis
from lib.analysis.form import Context
from lib.analysis.result import Result
from lib.analysis.settings import Choice, Flag, Number, Setting, decades, declared, setting
from lib.analysis.supervised import any_task, tree_rules
from lib.analysis.supervised.any_task import AnySettings
from lib.analysis.supervised.guide import Guide
from lib.analysis.supervised.inputs import ANY_TASK, Inputs
from lib.i18n import N_, _
from lib.ml.supervised.trees import MOST_DEPTH, MOST_TREES, Boosting, Forest, Tree

# So many trees average away what each has memorised.
STEADY_TREES = 10
LEARNERS: dict[str, type[Tree]] = {"single": Tree, "forest": Forest, "boosting": Boosting}
NAMES = {"single": N_("One tree"), "forest": N_("Forest"), "boosting": N_("Boosting")}
ENSEMBLE = Choice(
    N_("Trees"),
    N_("One tree can be read. A forest averages many, and in boosting each tree corrects those before it."),
    "single",
    options=NAMES,
    resets=("depth", "leaf"),
)
DEPTH = Number(
    N_("Depth"),
    N_("The most questions that a tree asks of a row. A deeper tree follows the training rows more closely."),
    Tree.depth,
    low=1,
    high=MOST_DEPTH,
    whole=True,
    only=(*range(1, 13), 15, 20, 30),
)
TREES = Number(
    N_("Number of trees"),
    N_("More trees make a forest steadier. In boosting they fit ever closer, and too many learn the noise."),
    Forest.trees,
    low=1,
    high=MOST_TREES,
    whole=True,
    only=(1, 2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300),
)
LEAF = Number(
    N_("Rows in a leaf"),
    N_("The smallest number of training rows that a leaf of the tree may have."),
    Tree.leaf,
    low=1,
    high=1000,
    whole=True,
    only=(1, 2, 3, 5, 10, 20, 30, 50, 100),
    place="more",
)
COLUMNS = Number(
    N_("Share of the columns"),
    N_("Each question chooses among this share of the columns, drawn at random. “auto” is scikit-learn's default."),
    Forest.columns,
    low=0.01,
    high=1,
    only=[tenths / 10 for tenths in range(1, 11)],
    worth=1,
    place="more",
)
RATE = Number(
    N_("Learning rate"),
    N_("How much of each new tree's correction is applied. A lower rate needs more trees."),
    Boosting.rate,
    low=0.001,
    high=1,
    only=decades(0.01, 1),
    place="more",
)
EXTRA = Flag(
    N_("Extra trees"), N_("Each tree picks its cut-off values at random, which gives a smoother forest."), place="more"
)


def _field(id: str, declaration: Setting) -> Any:
    """It applies to the ensembles whose learner has this field, and takes its default from there."""

    def adapt(context: Context) -> dict[str, Any] | None:
        learner = LEARNERS[context["ensemble"]]
        return {"default": getattr(learner, id)} if hasattr(learner, id) else None

    return setting(declaration, adapt=adapt)


@dataclass(frozen=True)
class Controls:
    ensemble: str = setting(ENSEMBLE)
    depth: int = _field("depth", DEPTH)
    trees: int = _field("trees", TREES)
    leaf: int = _field("leaf", LEAF)
    columns: float | str = _field("columns", COLUMNS)
    rate: float = _field("rate", RATE)
    extra: bool = _field("extra", EXTRA)


@dataclass(frozen=True)
class Settings(AnySettings, Controls):
    pass


def analyse(inputs: Inputs, settings: Settings, compute: Compute) -> Result:
    kind = LEARNERS[settings.ensemble]
    own = {id: getattr(settings, id) for id in declared(Controls) if hasattr(kind, id)}
    learner = kind(**own, balanced=settings.balanced)
    shallower = min(settings.depth // 2, 4)
    guide = Guide(
        _(NAMES[settings.ensemble]),
        reset=any_task.reset_cure(inputs, Controls),
        smoother=Cure(_("Smooth the model"), {"depth": shallower}) if shallower else None,
        memorises=kind is Forest and settings.trees >= STEADY_TREES,
    )
    return any_task.result(inputs, learner, guide, partial(tree_rules.aside, settings.row), settings, compute)


ANALYSIS = Analysis(ANY_TASK, "centre", Settings, analyse, Inputs.preview, card="depth=4")
