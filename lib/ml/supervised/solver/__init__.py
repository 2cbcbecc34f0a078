"""An SVM solver for large tables. It reaches libsvm's optimum by matrix products; see docs/method/svm.md."""
