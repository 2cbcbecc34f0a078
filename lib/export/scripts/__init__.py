"""Stand-alone scripts that reproduce what a page shows. Each family's module says what its template is given."""

from collections.abc import Callable

from lib.analysis.clustering.pca import Projection
from lib.analysis.clustering.segments import Segmentation
from lib.analysis.quantization import Reduction
from lib.analysis.recommender.lists import Recommendation
from lib.analysis.result import Result
from lib.analysis.supervised.grid_search.found import Search
from lib.analysis.supervised.models import Classifier, Regressor
from lib.export.scripts import clustering, quantization, recommender, search, supervised
from lib.export.scripts.bundle import Script


def script(result: Result) -> Script:
    """The script that prints the result's headline. It is quick to make, since data is written only by `as_zip`."""
    writers: dict[type, Callable[..., Script]] = {
        Classifier: supervised.of_classifier,
        Search: search.of_search,
        Regressor: supervised.of_regressor,
        Segmentation: clustering.of_clusters,
        Projection: clustering.of_projection,
        Reduction: quantization.of_image,
        Recommendation: recommender.of_list,
    }
    return writers[type(result.model)](result.model, result.headline)
