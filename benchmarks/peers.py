"""What some peers need round them to answer the same question."""

import shutil
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from sklearn.model_selection import KFold

from benchmarks.race import SLOW, SelfTimed

FOLDS = KFold(10, shuffle=True, random_state=0)  # which are also our default folds
THRESHOLDS = (1e-7, 1e-12, 1e-16, 1e-20)  # glmnet's are on squared changes

# R times itself, so that neither starting it nor reading the files counts.
R_PROGRAM = """
load_array <- function(name, shape) {{
  values <- readBin(name, "double", prod(shape))
  if (length(shape) > 1) array(values, shape) else values
}}
{inputs}
work <- function() {{ {work} }}
now <- function() as.numeric(Sys.time())
once <- function() {{ start <- now(); answer <<- work(); now() - start }}
invisible(loadNamespace("{package}"))
seconds <- once()
if (seconds < {slow}) seconds <- min(seconds, once(), once())
writeBin(as.double(c(seconds, answer)), "answer")
"""


@cache
def has_r(package: str) -> bool:
    """Whether R and this package of it are installed. It says so if they are not."""
    command = ["Rscript", "-e", f"library({package})"]
    if shutil.which("Rscript") and not subprocess.run(command, capture_output=True).returncode:
        return True
    print(f"{package} is not raced: that needs R and its package {package}.")
    return False


def in_r(package: str, work: str, **arrays: Any) -> SelfTimed:
    """Run some R code on these arrays, which it knows by name. Its value is flattened by column."""
    with TemporaryDirectory() as folder:
        inputs = []
        for name, values in arrays.items():
            array = np.array(values, float, ndmin=1)
            array.T.tofile(Path(folder, name))
            inputs.append(f'{name} <- load_array("{name}", c({", ".join(map(str, array.shape))}))')
        program = R_PROGRAM.format(inputs="\n".join(inputs), work=work, package=package, slow=SLOW)
        Path(folder, "work.R").write_text(program, encoding="utf-8")
        subprocess.run(["Rscript", "work.R"], cwd=folder, check=True)
        result = np.fromfile(Path(folder, "answer"))
    return SelfTimed(result[1:], float(result[0]))


def held_out_error(path: Callable[[Any, Any], tuple[Any, Any]], X: Any, y: Any) -> Any:
    """The mean squared error at each λ, where `path` gives a row of coefficients for each."""
    X, y, total = np.asarray(X, float), np.asarray(y, float), 0.0
    for train, test in FOLDS.split(X):
        coefs, intercepts = path(X[train], y[train])
        total += np.sum((X[test] @ coefs.T + intercepts - y[test, None]) ** 2, axis=0)
    return total / len(y)


def glum_errors(errors: Any, n_rows: int) -> Any:
    """Its standard errors, less the intercept's and its extra factor of √(n / (n − k))."""
    return errors[1:] * np.sqrt(1 - len(errors) / n_rows)
