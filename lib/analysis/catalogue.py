"""Every page, declared once. The menu, the home page, the library and the tests all read this."""

from dataclasses import dataclass

from lib.analysis import overview, quantization
from lib.analysis.clustering import agglomerative, compare, dbscan, kmeans, mean_shift, pca
from lib.analysis.definition import Analysis
from lib.analysis.recommender import lists
from lib.analysis.supervised import choosing, grid_search, linear, neighbours, svm, svr, trees
from lib.i18n import N_

PREDICT, CLUSTERING, OTHER = N_("Predict"), N_("Clustering"), N_("Photos and ratings")
TEACH = N_("Teach")


@dataclass(frozen=True)
class Page:
    path: str  # also the name of its script in pages/, and of its text in data/learn.toml
    section: str  # of the menu
    title: str
    blurb: str  # on its card on the home page
    analysis: Analysis


def _by_path(*pages: Page) -> dict[str, Page]:
    return {page.path: page for page in pages}


PAGES = _by_path(
    Page("svm", PREDICT, N_("SVM classification"), N_("Separate classes by the widest possible gap."), svm.ANALYSIS),
    Page(
        "grid_search",
        PREDICT,
        N_("Grid search"),
        N_("Try many settings of an SVM, and keep the best."),
        grid_search.ANALYSIS,
    ),
    Page(
        "svr",
        PREDICT,
        N_("SVM regression"),
        N_("Predict an amount with a curve that ignores small errors."),
        svr.ANALYSIS,
    ),
    Page("linear", PREDICT, N_("Linear models"), N_("Read a prediction as an equation."), linear.ANALYSIS),
    Page("neighbours", PREDICT, N_("Nearest neighbours"), N_("Let the most similar rows vote."), neighbours.ANALYSIS),
    Page("trees", PREDICT, N_("Trees"), N_("Grow readable rules, or a forest of them."), trees.ANALYSIS),
    Page(
        "models", PREDICT, N_("Compare models"), N_("Try every kind of model, and keep the winner."), choosing.ANALYSIS
    ),
    Page("table", "", N_("Your table"), N_("Upload a spreadsheet, and see how it is read."), overview.ANALYSIS),
    Page("kmeans", CLUSTERING, N_("K-means"), N_("Gather points around k centres."), kmeans.ANALYSIS),
    Page(
        "mean_shift",
        CLUSTERING,
        N_("Mean shift"),
        N_("Find clusters where the points are densest."),
        mean_shift.ANALYSIS,
    ),
    Page(
        "agglomerative",
        CLUSTERING,
        N_("Agglomerative clustering"),
        N_("Join the closest groups, step by step."),
        agglomerative.ANALYSIS,
    ),
    Page("dbscan", CLUSTERING, N_("DBSCAN"), N_("Find dense shapes, and leave out noise."), dbscan.ANALYSIS),
    Page(
        "compare", CLUSTERING, N_("Compare clusterers"), N_("See four algorithms on the same data."), compare.ANALYSIS
    ),
    Page("pca", CLUSTERING, N_("Principal components"), N_("See many columns in one picture (PCA)."), pca.ANALYSIS),
    Page(
        "quantization", OTHER, N_("Image quantization"), N_("Paint a photo with a few colours."), quantization.ANALYSIS
    ),
    Page("recommender", OTHER, N_("Recommender"), N_("Suggest items from ratings or purchases."), lists.ANALYSIS),
)


@dataclass(frozen=True)
class Tool:
    """A page that has no analysis. It is in the menu, but `run` and the home page's cards do not know it."""

    path: str  # also the name of its script in pages/
    section: str  # of the menu, or "" for its top level
    title: str


TOOLS = {
    tool.path: tool
    for tool in [
        Tool("apply", "", N_("Apply a model")),
        Tool("report", "", N_("Report")),
        Tool("course", TEACH, N_("Write a course")),
        Tool("collect", TEACH, N_("Collect reports")),
    ]
}
# Every page but the home page, in the menu's order.
MENU: dict[str, Page | Tool] = {**PAGES, **TOOLS}
