from dataclasses import replace

from gdcore.check.finding import Finding
from gdcore.errors import InputError


def combined(findings: list[Finding]) -> Finding:
    """One finding for all that was given."""
    if not findings:
        raise InputError("Give something to check: theta, costs, gradient or cost.")
    wrong = [finding for finding in findings if not finding.matches]
    return replace(
        findings[0],
        matches=not wrong,
        unclear=bool(wrong) and all(finding.unclear for finding in wrong),
        convention=bool(wrong) and all(finding.convention for finding in wrong),
        causes=list(dict.fromkeys(cause for finding in findings for cause in finding.causes)),
        parts=[part for finding in findings for part in finding.parts],
    )
