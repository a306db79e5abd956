"""The names of columns that identify a row, and measure nothing."""

import re

IDENTIFIER = re.compile(
    r"^(no|nr|#|row|index|serial.*|unnamed.*)\.?$|(^|[\W_])(id|code|zip)$|(?-i:[a-z]I[dD])$",
    re.IGNORECASE,
)
