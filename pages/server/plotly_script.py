"""The quarter of Plotly's script that the stage uses. The Python package has only the full build.

That build defines each module after those that it needs, and ends by registering the kinds of trace in the same order.
Scatter is in the core, and the first three kinds are bar, box and heatmap. So all that follows those can be left out.
"""

import re
from functools import cache
from importlib.resources import files
from pathlib import Path

INSTALLED = Path(str(files("plotly") / "package_data/plotly.min.js"))
_KINDS = ["scatter", "bar", "box", "heatmap"]
_FIRST_LINE = "//# allFunctionsCalledOnLoad\n"  # Chromium then compiles it in the background, while Streamlit starts
_ENTRY = re.compile(
    r"var [\w$]+=[\w$]+\(\([\w$,]+\)=>\{var [\w$]+=[\w$]+\(\);[\w$]+\.register\(\["
    r"[\w$]+\(\),[\w$]+\(\),(?P<heatmap>[\w$]+)\(\)(?P<others>[\w$(),]+)\]\)"
)


def shortened(script: str) -> str:
    """A build that is laid out in another way stays whole."""
    entry = _ENTRY.search(script)
    last = entry and re.search(rf"var {re.escape(entry['heatmap'])}=[^{{}}]+\{{[^{{}}]+\}}\);", script)
    if not entry or not last or re.findall(r'moduleType:"trace",name:"(\w+)"', script[: last.end()]) != _KINDS:
        return script
    return script[: last.end()] + script[entry.start() : entry.start("others")] + script[entry.end("others") :]


@cache
def for_the_stage() -> str:
    return _FIRST_LINE + shortened(INSTALLED.read_text("utf-8"))
