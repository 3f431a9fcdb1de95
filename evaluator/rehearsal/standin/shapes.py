"""The stand-in's things as the API spells them."""

from functools import lru_cache
from urllib.parse import quote

from evaluator.rehearsal.standin.model import (
    Account,
    Comment,
    Environment,
    Json,
    Label,
    Pull,
    Repository,
    Run,
    timestamp,
)
from evaluator.rehearsal.standin.objects import Change, Signature
from evaluator.rehearsal.standin.state import WORKFLOWS, State

_USER_LINKS = """followers following{/other_user} gists{/gist_id} starred{/owner}{/repo}
subscriptions organizations=orgs repos events{/privacy} received_events"""
_REPOSITORY_LINKS = """archive={archive_format}{/ref} assignees{/user} blobs=git/blobs{/sha}
branches{/branch} collaborators{/collaborator} comments{/number} commits{/sha}
compare=compare/{base}...{head} contents=contents/{+path} contributors deployments downloads events
forks git_commits=git/commits{/sha} git_refs=git/refs{/sha} git_tags=git/tags{/sha} hooks
issue_comment=issues/comments{/number} issue_events=issues/events{/number} issues{/number}
keys{/key_id} labels{/name} languages merges milestones{/number} notifications pulls{/number}
releases{/id} stargazers statuses=statuses/{sha} subscribers subscription tags teams
trees=git/trees{/sha}"""
_REPOSITORY_COUNTS = """forks forks_count network_count open_issues open_issues_count size
stargazers_count subscribers_count watchers watchers_count"""
_REPOSITORY_OFF = "archived disabled has_discussions has_downloads has_projects has_wiki private"


@lru_cache(maxsize=1024)
def _links(url: str, table: str) -> Json:
    """`url`, and for each `name=path` or `path` of the table its `name_url`."""
    links = {"url": url}
    for item in table.split():
        name, _, path = item.rpartition("=")
        links[f"{name or path.partition('{')[0]}_url"] = f"{url}/{path}"
    return links


def all_of(names: str, value: object) -> Json:
    return dict.fromkeys(names.split(), value)


def identity(kind: str, number: int) -> Json:
    return {"id": number, "node_id": f"{kind}_{number}"}


def dated(created_at: str, updated_at: str | None = None) -> Json:
    return {"created_at": created_at, "updated_at": updated_at or created_at}


def api(state: State, repo: Repository | None = None) -> str:
    return f"{state.api_url}/repos/{(repo or state.base).full_name}"


def web(state: State, repo: Repository | None = None) -> str:
    return f"{state.server_url}/{(repo or state.base).full_name}"


def user(state: State, account: Account) -> Json:
    return {
        "login": account.login,
        **identity("U", account.id),
        **_links(f"{state.api_url}/users/{quote(account.login)}", _USER_LINKS),
        "html_url": f"{state.server_url}/{quote(account.login)}",
        "avatar_url": f"{state.server_url}/avatars/{account.id}",
        "gravatar_id": "",
        "type": account.type,
        "user_view_type": "public",
        "site_admin": False,
    }


def profile(state: State, account: Account) -> Json:
    return {
        **user(state, account),
        **all_of("name company blog location email hireable bio", None),
        **all_of("public_repos public_gists followers following", 0),
        **dated(state.base.created_at),
    }


def repository(state: State, repo: Repository) -> Json:
    return {
        **identity("R", repo.id),
        "name": repo.name,
        "full_name": repo.full_name,
        "owner": user(state, repo.owner),
        "default_branch": repo.default_branch,
        "fork": repo.parent is not None,
        "visibility": "public",
        "has_issues": repo.parent is None,
        "has_pages": repo.parent is None and state.pages is not None,
        **_links(api(state, repo), _REPOSITORY_LINKS),
        **all_of("html_url svn_url", web(state, repo)),
        **all_of("clone_url git_url ssh_url", f"{web(state, repo)}.git"),
        **all_of("description homepage language license mirror_url", None),
        **all_of("created_at updated_at pushed_at", repo.created_at),
        **all_of(_REPOSITORY_COUNTS, 0),
        **all_of(_REPOSITORY_OFF, False),
    }


def label(state: State, item: Label) -> Json:
    return {
        **identity("LA", item.id),
        "url": f"{api(state)}/labels/{quote(item.name, safe='')}",
        "name": item.name,
        "color": item.color,
        "description": item.description,
        "default": False,
        **all_of("archived_at archived_by", None),
    }


def _association(state: State, account: Account) -> str:
    if account is state.owner:
        return "OWNER"
    if account.is_member:
        return "MEMBER"
    return "NONE" if account.role == "read" else "COLLABORATOR"


def _side(state: State, repo: Repository, branch: str, sha: str) -> Json:
    return {
        "label": f"{repo.owner.login}:{branch}",
        "ref": branch,
        "sha": sha,
        "user": user(state, repo.owner),
        "repo": None if repo.deleted else repository(state, repo),
    }


def listed_pull(state: State, item: Pull) -> Json:
    url, issue = f"{api(state)}/pulls/{item.number}", f"{api(state)}/issues/{item.number}"
    page = f"{web(state)}/pull/{item.number}"
    links = {
        "html": page,
        "issue": issue,
        "comments": f"{issue}/comments",
        "commits": f"{url}/commits",
        "review_comments": f"{url}/comments",
        "review_comment": f"{api(state)}/pulls/comments{{/number}}",
        "statuses": f"{api(state)}/statuses/{item.head_sha}",
    }
    return {
        **identity("PR", item.id),
        "number": item.number,
        "state": item.state,
        "title": item.title,
        "body": item.body,
        "draft": item.draft,
        "locked": False,
        "user": user(state, item.author),
        "author_association": _association(state, item.author),
        # The API's description lets only a whole pull request have a label without a description.
        "labels": [label(state, on) | {"description": on.description or ""} for on in item.labels],
        "head": _side(state, item.source, item.branch, item.head_sha),
        "base": _side(state, state.base, item.base, item.base_sha),
        **dated(item.created_at, item.updated_at),
        "closed_at": item.closed_at,
        **all_of("merged_at merge_commit_sha assignee milestone auto_merge", None),
        "url": url,
        "diff_url": f"{page}.diff",
        "patch_url": f"{page}.patch",
        **{f"{name}_url": link for name, link in links.items()},
        "_links": {name: {"href": link} for name, link in {"self": url, **links}.items()},
    }


def pull(state: State, item: Pull) -> Json:
    comparison = state.objects.compare(item.base_sha, item.head_sha)
    changes = comparison.changes if comparison else []
    return {
        **listed_pull(state, item),
        **all_of("merged maintainer_can_modify", False),
        **all_of("mergeable merged_by", None),
        "mergeable_state": "unknown",
        "comments": len(item.comments),
        "review_comments": 0,
        "commits": len(comparison.ahead) if comparison else 0,
        "additions": sum(change.additions for change in changes),
        "deletions": sum(change.deletions for change in changes),
        "changed_files": len(changes),
    }


def comment(state: State, item: Comment) -> Json:
    return {
        **identity("IC", item.id),
        "body": item.body,
        "user": user(state, item.author),
        "author_association": _association(state, item.author),
        **dated(item.created_at, item.updated_at),
        "url": f"{api(state)}/issues/comments/{item.id}",
        "issue_url": f"{api(state)}/issues/{item.pull.number}",
        "html_url": f"{web(state)}/pull/{item.pull.number}#issuecomment-{item.id}",
    }


def changed_file(state: State, change: Change, head: str) -> Json:
    path = quote(change.path)
    return {
        "filename": change.path,
        "status": change.status,
        "sha": change.sha,
        **({"previous_filename": change.previous_path} if change.status == "renamed" else {}),
        "additions": change.additions,
        "deletions": change.deletions,
        "changes": change.additions + change.deletions,
        "blob_url": f"{web(state)}/blob/{head}/{path}",
        "raw_url": f"{web(state)}/raw/{head}/{path}",
        "contents_url": f"{api(state)}/contents/{path}?ref={head}",
    }


def pointer(state: State, repo: Repository, kind: str, sha: str) -> Json:
    return {"sha": sha, "url": f"{api(state, repo)}/git/{kind}s/{sha}"}


def _signature(by: Signature) -> Json:
    return {"name": by.name, "email": by.email, "date": timestamp(by.time)}


def git_commit(state: State, repo: Repository, sha: str) -> Json:
    def located(sha: str) -> Json:
        page = f"{web(state, repo)}/commit/{sha}"
        return {**pointer(state, repo, "commit", sha), "html_url": page}

    found = state.objects.commit(sha)
    unsigned = {"verified": False, "reason": "unsigned"}
    return {
        **located(sha),
        "node_id": f"C_{sha}",
        "message": found.message,
        "author": _signature(found.author),
        "committer": _signature(found.committer),
        "tree": pointer(state, repo, "tree", found.tree),
        "parents": [located(parent) for parent in found.parents],
        "verification": unsigned | all_of("signature payload verified_at", None),
    }


def commit(state: State, repo: Repository, sha: str) -> Json:
    inner = git_commit(state, repo, sha)
    return {
        **{key: inner.pop(key) for key in ("sha", "node_id", "html_url", "parents")},
        **_links(f"{api(state, repo)}/commits/{sha}", "comments"),
        "commit": {**inner, "comment_count": 0},
        **all_of("author committer", None),
    }


def workflow_id(name: str) -> int:
    return sum(place * byte for place, byte in enumerate(name.encode(), 1000))


def run_head(state: State, item: Run) -> tuple[str, str]:
    """The branch and commit that the API lists a run under: a pull request's own, if it has one."""
    head = item.payload.get("pull_request", {}).get("head", {})
    return head.get("ref", state.default_branch), head.get("sha", item.sha)


def run(state: State, item: Run) -> Json:
    branch, sha = run_head(state, item)
    return {
        **identity("WFR", item.id),
        "event": item.event,
        "status": item.status,
        "conclusion": item.conclusion,
        "display_title": item.title,
        "path": f"{WORKFLOWS}/{item.workflow}",
        "workflow_id": workflow_id(item.workflow),
        "run_number": state.runs.index(item) + 1,
        "run_attempt": item.attempt,
        "head_branch": branch,
        "head_sha": sha,
        "head_commit": None,
        # GitHub leaves this empty for a pull request from a fork.
        "pull_requests": [],
        **all_of("actor triggering_actor", user(state, item.actor)),
        "repository": repository(state, state.base),
        "head_repository": repository(state, item.pull.source if item.pull else state.base),
        **dated(item.created_at),
        **_links(f"{api(state)}/actions/runs/{item.id}", "jobs logs artifacts cancel rerun"),
        "html_url": f"{web(state)}/actions/runs/{item.id}",
        "check_suite_url": f"{api(state)}/check-suites/{item.id}",
        "workflow_url": f"{api(state)}/actions/workflows/{workflow_id(item.workflow)}",
    }


def listed_environment(state: State, item: Environment) -> Json:
    return {
        **identity("EN", item.id),
        "name": item.name,
        "url": f"{api(state)}/environments/{quote(item.name, safe='')}",
        "html_url": f"{web(state)}/deployments",
        "can_admins_bypass": item.can_admins_bypass,
        **dated(item.created_at),
    }


def environment(state: State, item: Environment) -> Json:
    rules: list[Json] = []
    if item.reviewers:
        reviewers = [{"type": "User", "reviewer": user(state, who)} for who in item.reviewers]
        review = {"prevent_self_review": item.prevent_self_review, "reviewers": reviewers}
        rules.append({**identity("GA", 1), "type": "required_reviewers", **review})
    if item.branch_policy:
        rules.append({**identity("GA", 2), "type": "branch_policy"})
    return {
        **listed_environment(state, item),
        "protection_rules": rules,
        "deployment_branch_policy": item.branch_policy,
    }
