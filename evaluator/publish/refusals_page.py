"""`docs/refusals.md`, which every refusal links to."""

from evaluator.contest.refusals import FIXES
from evaluator.publish.markdown import paragraphs, table


def refusals_page() -> str:
    rows = [[f'<a name="{code}"></a>`{code}`', fix] for code, fix in FIXES.items()]
    return paragraphs(
        "# Refusals",
        "A refused entry costs no attempt. Its pull request is closed with a comment that names "
        "one of these codes and the place at fault. Mend it, and open a new pull request.",
        table(["code", "what to change"], rows),
    )
