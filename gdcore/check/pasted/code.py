"""Leaves out the program that a student pasted along with its output."""

import re

LONGEST_LINE = 400  # characters that are looked at

_PROMPT = r"[ \t]*+(?:>>>|\.\.\.|>>?|In[ ]?\[\d*\]:)?[ \t]*+"
_NAME = r"[^\W\d][\w.]*+"
_TARGET = rf"{_NAME}(?:\[[^\]]*+\]|\([^()]*+\))?(?:,[ ]?{_NAME})*+[ ]*+"
_CALL = rf"(?<![\w.])(?![\w.]*(?:array|matrix|tensor|float\d\d)\(|.\(|\w*theta\(){_NAME}\("
_STATEMENT = re.compile(  # which is code whatever numbers it has
    rf"""{_PROMPT}(?:import[ ] | from[ ]\S+[ ]import[ ] | def[ ]\w+\( | function[ ].*\(.*\)
      | for[ ]?\(?\w+(?:,[ ]?\w+)*+(?:[ ]in[ ].*[:{{)]|[ ]?=[ ]?\w+:\w+)[ ]*+(?:\#|$)
      | (?:f?printf?|disp|cat)\( | {_TARGET}[-+*/]= | [Xxy](?:_\w+)?[ ]*+=[ ]*+[\w.]*+\(?\[)""",
    re.VERBOSE,
)
_EXPRESSION = re.compile(  # which is code unless it has a result in it
    rf"""{_PROMPT}(?:return\b | (?:while|if|elif|with)\b.*[:{{][ ]*+$ | {_CALL}
      | {_TARGET}=.*(?:{_CALL}|[ ]@[ ]|%\*%))""",
    re.VERBOSE,
)
_ASSIGNMENT = re.compile(rf"{_PROMPT}(?:{_TARGET}=|#)")
_RESULT = re.compile(r"(?<![\d.])(?:[1-9]\d*+\.\d\d|[1-9]\d++\.[1-9]|0?\.0*+[1-9]\d\d)|\bnan\b")


def without_code(text: str) -> str:
    """The text without lines of Python, R or Octave, but for any result in a comment on one."""
    lines = text.split("\n")
    if not any(_STATEMENT.match(line[:LONGEST_LINE]) for line in lines):
        return text
    return "\n".join(filter(None, map(_output_in, lines)))


def _output_in(line: str) -> str:
    start = line[:LONGEST_LINE]
    if _STATEMENT.match(start):
        comment = line.partition("#")[2]
        return comment if _RESULT.search(comment) else ""
    is_code = not _RESULT.search(line) and (_EXPRESSION.match(start) or _ASSIGNMENT.match(start))
    return "" if is_code else line
