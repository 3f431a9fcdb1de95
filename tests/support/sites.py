"""Sites built in the test's own process, and what their pages hold without a browser."""

from html.parser import HTMLParser

from evaluator.contest.records import CaseScore
from evaluator.publish.site.builder import Site
from evaluator.publish.site.output import write_site

SERVER = "https://forge.invalid"


def build(snapshot, out, server=SERVER, budget=None):
    write_site(Site(snapshot, server, "main", budget).files(), out)
    return out


def crowd(league, works):
    """Adds `example_0`, `example_1` and so on, each with this work on every case, at par 1000.

    They share one real result, which is quicker than scoring each.
    """
    record, evidence = league.score("example_0")
    for number, work in enumerate(works):
        own = {
            "entrant": f"github:example_{number}",
            "account": number + 1,
            "pull": 1000 + number,
            "submission_hash": f"sha256:{number:064x}",
            "cases": [CaseScore(passed=True, work=work, par=1000, why=None)] * 4,
        }
        league.append(record.model_copy(update=own))
        league.evidence[league.season.entries[-1].result_path] = evidence.result_file
    return league


class Parsed(HTMLParser):
    """A page's `text`, its `ids`, and the `addresses` that it links to or loads."""

    def __init__(self, path):
        super().__init__()
        self.text, self.ids, self.addresses = "", set(), []
        self.feed(path.read_text("utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.addresses += [value for name, value in attributes if name in ("href", "src")]
        self.ids |= {value for name, value in attributes if name == "id"}

    def handle_data(self, data):
        self.text += data
