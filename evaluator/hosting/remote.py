"""A public repository at one commit, read over HTTP with no token and no clone."""

import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from typing import TypeVar
from urllib.parse import quote

import httpx
from pydantic import ValidationError

from evaluator.contest import paths
from evaluator.contest.records import GitId
from evaluator.errors import EvaluatorError
from evaluator.hosting.models import DIRECTORY, SUBMODULE, Answer, TreeItem
from evaluator.hosting.store import blob_id_of
from evaluator.hosting.waiting import wait

Shape = TypeVar("Shape", bound=Answer)

# GitHub takes no larger file.
FILE_LIMIT = 100 * 2**20

_ADDRESS = re.compile(r"(https?)://(?:www\.)?([^/@]+)/([\w-]+/[\w.-]+?)(?:\.git)?/?", re.ASCII)
_ANSWER_LIMIT = 32 * 2**20
_DEPTH_LIMIT = 8
_TRIES = 4
_LONGEST_WAIT = 120
_CONNECTIONS = 8


class _About(Answer):
    default_branch: str


class _Object(Answer):
    sha: GitId


class _Ref(Answer):
    object: _Object


class _Tree(Answer):
    tree: list[TreeItem]
    truncated: bool


class Remote:
    """A Snapshot of the default branch as it was when this was made."""

    def __init__(self, url: str, client: httpx.Client) -> None:
        found = _ADDRESS.fullmatch(url)
        if not found:
            message = f"{url} is not a repository's address, like https://github.com/OWNER/NAME."
            raise EvaluatorError("usage", message)
        scheme, host, name = found.groups()
        server = f"{scheme}://{host}"
        api = "https://api.github.com" if host.lower() == "github.com" else f"{server}/api/v3"
        self._client = client
        self._home = f"{server}/{name}"
        self._api = f"{os.environ.get('GITHUB_API_URL') or api}/repos/{name}"
        branch = self._ask(_About, "").default_branch
        self.commit = self._ask(_Ref, f"/git/ref/heads/{quote(branch)}").object.sha
        self._items = {
            path: item
            for top in self._children(self.commit)
            if top.mode == DIRECTORY and top.path in (paths.MANIFESTS, paths.EVIDENCE)
            for path, item in self._below(top.path, top.sha)
        }

    def files(self, *directories: str) -> list[str]:
        prefixes = tuple(f"{directory}/" for directory in directories)
        return sorted(path for path in self._items if path.startswith(prefixes))

    def read(self, paths: Sequence[str]) -> dict[str, bytes]:
        present = [it for it in paths if it in self._items and self._items[it].mode != SUBMODULE]
        with ThreadPoolExecutor(_CONNECTIONS) as pool:
            return dict(zip(present, pool.map(self._file, present), strict=True))

    def _file(self, path: str) -> bytes:
        item = self._items[path]
        if item.size > FILE_LIMIT:
            raise EvaluatorError("input_limit", f"{path} is larger than {FILE_LIMIT:,} bytes.")
        url = f"{self._home}/raw/{self.commit}/{quote(path)}"
        data = self._download(url, item.size)
        # Or a proxy's error page would be taken for tampering.
        if blob_id_of(data) != item.sha:
            raise _failure(url, "it is not the file that the commit lists")
        return data

    def _below(self, directory: str, tree_id: str) -> Iterator[tuple[str, TreeItem]]:
        listing = self._ask(_Tree, f"/git/trees/{tree_id}?recursive=1")
        if listing.truncated and directory.count("/") > _DEPTH_LIMIT:
            raise _too_many()
        for item in self._children(tree_id) if listing.truncated else listing.tree:
            if item.mode != DIRECTORY:
                yield f"{directory}/{item.path}", item
            elif listing.truncated:
                yield from self._below(f"{directory}/{item.path}", item.sha)

    def _children(self, tree_id: str) -> list[TreeItem]:
        listing = self._ask(_Tree, f"/git/trees/{tree_id}")
        if listing.truncated:
            raise _too_many()
        return listing.tree

    def _ask(self, shape: type[Shape], path: str) -> Shape:
        try:
            return shape.model_validate_json(self._download(self._api + path, _ANSWER_LIMIT))
        except ValidationError:
            raise _failure(self._api + path, "the answer is not one that GitHub gives") from None

    def _download(self, url: str, limit: int) -> bytes:
        for attempt in count(1):
            pause = 2 ** (attempt - 1)
            try:
                with self._client.stream("GET", url, follow_redirects=True) as response:
                    if response.is_success:
                        return _body(url, response, limit)
                reason, asked = _reason(response), response.headers.get("retry-after", "")
                if asked.isdecimal():
                    pause = int(asked)
                elif response.is_client_error and response.status_code != 429:
                    break
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                reason = str(error) or type(error).__name__
            if attempt == _TRIES or pause > _LONGEST_WAIT:
                break
            wait(pause)
        raise _failure(url, reason)


def new_client() -> httpx.Client:
    return httpx.Client(timeout=30, headers={"User-Agent": "season-evaluator"})


def _body(url: str, response: httpx.Response, limit: int) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > limit:
            raise _failure(url, f"it is longer than the {limit:,} bytes expected")
    return bytes(body)


def _reason(response: httpx.Response) -> str:
    if response.headers.get("x-ratelimit-remaining") == "0":
        return "GitHub's hourly quota for this address is used up"
    if response.status_code == 404:
        return "it does not exist, or is not public"
    return f"the answer was {response.status_code}"


def _failure(url: str, reason: str) -> EvaluatorError:
    return EvaluatorError("network", f"Cannot read {url}: {reason}. Try again, or audit a clone.")


def _too_many() -> EvaluatorError:
    return EvaluatorError("input_limit", "There are more files than GitHub lists. Audit a clone.")
