"""What makes a process of linbook's own start quickly: a command, or a step of a build."""

import gc
import sys


def start_quickly() -> None:
    """Call this before the large imports."""
    # nbformat imports jsonschema, which imports this if JupyterLab has installed it. It takes most
    # of a second to compile a grammar that nbformat never uses.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Modules and parsed pages have many objects and little garbage, so most searches find nothing.
    gc.set_threshold(100_000)
