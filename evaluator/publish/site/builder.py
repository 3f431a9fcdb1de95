"""Every file of a contest's site. The same repository always gives the same bytes."""

from collections.abc import Iterator
from itertools import islice
from urllib.parse import quote

from evaluator.contest.challenge import training_cases
from evaluator.contest.contest import Contest
from evaluator.contest.season import short_name
from evaluator.contest.snapshot import Snapshot
from evaluator.documents import sha256
from evaluator.errors import EvaluatorError
from evaluator.parallel import Progress, unwatched
from evaluator.publish.export import standings_csv
from evaluator.publish.links import Links
from evaluator.publish.rules import full_rules
from evaluator.publish.site import downloads, replays
from evaluator.publish.site.entering import starter
from evaluator.publish.site.plot import plot
from evaluator.publish.site.rendering import ASSETS, render
from evaluator.publish.site.view import SeasonView
from evaluator.track import AnyTrack, Challenge, find_track

Files = Iterator[tuple[str, bytes]]

_RESULTS_AT_ONCE = 25  # from a remote, each read is a request


class Site:
    """`packed` and `warnings` are complete once `files` has run out."""

    def __init__(
        self, snapshot: Snapshot, server: str, branch: str, budget: replays.Budget | None = None
    ) -> None:
        self.snapshot = snapshot
        self.budget = budget or replays.Budget()
        self.contest = Contest.load(snapshot)
        self.views = [
            SeasonView(
                season,
                self.contest.standings(season),
                find_track(season.opened.track),
                Links(season.opened.repository, server.rstrip("/"), quote(branch)),
            )
            for season in self.contest.seasons.values()
        ]
        self.packed: dict[str, list[str]] = {view.id: [] for view in self.views}
        self.warnings: list[str] = []
        # The newest of the seasons that are real and open, or else that come closest.
        self.featured = min(
            self.views, key=lambda it: (it.example, it.season.status != "open"), default=None
        )

    def files(self, progress: Progress = unwatched) -> Files:
        """Each file's path and contents, one at a time, so that few are in memory."""
        if not self.views:
            yield self._page("index.html", "empty.html", None)
        for view in self.views:
            yield from self._season(view)
        for asset in sorted(ASSETS.iterdir()):
            yield f"assets/{asset.name}", asset.read_bytes()
        viewers = {it.track.name: it.track.viewer for it in self.views if it.track.viewer}
        for name, script in viewers.items():
            yield f"assets/viewers/{name}.js", script.read_bytes()
        yield from self._replays(progress)
        data = {"seasons": replays.catalogue(self.views, self.packed)}
        yield self._page("replay.html", "replay.html", None, viewers=viewers, data=data)

    def _season(self, view: SeasonView) -> Files:
        season, track = view.season, view.track
        challenges = [track.challenge(index) for index in season.window]
        pictures = self._pictures(track, challenges)
        overall = {
            "challenges": challenges,
            "pictures": pictures,
            "plot": plot(season, season.window),
        }
        if view is self.featured:
            yield self._page("index.html", "season.html", view, **overall)
        yield self._page(f"{view.id}/index.html", "season.html", view, **overall)
        yield f"{view.id}/standings.json", downloads.standings_json(view)
        yield f"{view.id}/standings.csv", standings_csv(self.contest, season)
        for challenge in challenges:
            yield from self._challenge(view, challenge, pictures.get(challenge.id))
        for entrant in view.entrants:
            name = short_name(entrant.id)
            path = f"{view.id}/entrants/{name}.html"
            yield self._page(path, "entrant.html", view, entrant=entrant)
            yield f"{view.id}/badges/{name}.svg", downloads.badge(view, entrant)

    def _challenge(self, view: SeasonView, challenge: Challenge, picture: str | None) -> Files:
        start = starter(view.track, challenge, view.links)
        yield f"{view.id}/witnesses/{challenge.id}.json", start.file
        if picture:
            yield f"{view.id}/pictures/{challenge.id}.svg", picture.encode()
        yield self._page(
            f"{view.id}/{challenge.id}.html",
            "challenge.html",
            view,
            challenge=challenge,
            rules=full_rules(view.track, challenge),
            starter=start,
            pictured=bool(picture),
            plot=plot(view.season, [challenge.index]),
        )

    def _pictures(self, track: AnyTrack, challenges: list[Challenge]) -> dict[str, str]:
        """Finding a training case runs the witness, which may need more than is installed."""
        try:
            track.versions()
        except EvaluatorError as error:
            self.warnings.append(f"The {track.name} track's challenges have no pictures. {error}")
            return {}
        drawn = ((it.id, track.picture(training_cases(track, it)[0].case)) for it in challenges)
        return {challenge: picture for challenge, picture in drawn if picture}

    def _replays(self, progress: Progress) -> Files:
        chosen = list(islice(replays.by_interest(self.views), self.budget.replays))
        room = self.budget.size
        for done, (view, entry) in enumerate(chosen, 1):
            progress(done, len(chosen))
            if done % _RESULTS_AT_ONCE == 1:
                batch = chosen[done - 1 : done - 1 + _RESULTS_AT_ONCE]
                results = self.snapshot.read([it.result_path for _, it in batch])
            result = results.get(entry.result_path)
            if result is None or sha256(result) != entry.scored.result_hash:
                problem = "is missing" if result is None else "is not the file in the ledger"
                self.warnings.append(f"{entry.result_path} {problem}, so it has no replay.")
                continue
            script = replays.packed(view, entry, result)
            if (room := room - len(script)) < 0:
                return
            self.packed[view.id].append(entry.name)
            yield f"{view.id}/replays/{entry.name}.js", script

    def _page(
        self, path: str, template: str, view: SeasonView | None, **values: object
    ) -> tuple[str, bytes]:
        root = "../" * path.count("/")
        here = f"{root}{view.id}/" if view else root
        shared = {"root": root, "here": here, "views": self.views, "featured": self.featured}
        return path, render(template, view=view, **shared, **values)
