"""An SVM solver for large tables. It reaches libsvm's optimum by matrix products; docs/methods.md has the method."""
