"""Importing this prepares a process for fits. The fork server does so once, and every worker inherits the result."""

import sklearn
from threadpoolctl import threadpool_limits

# Visitors share the cores by process; threads inside a fit would only compete.
# The limit holds for the libraries that are loaded by now, so this module is imported last.
threadpool_limits(1)
# Settings are checked as they are read. Checking them again is a third of a small fit.
sklearn.set_config(skip_parameter_validation=True)
