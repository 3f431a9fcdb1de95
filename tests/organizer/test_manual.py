"""The commands of the organizer's manual that need GitHub, in the order that it gives them."""

import re
import shlex
from pathlib import Path

from evaluator.hosting.names import ADMIN_WORKFLOW, ENVIRONMENT, SECRET
from evaluator.hosting.setup.requirements import REQUIREMENTS
from tests.support.hosted import hosted_contest

MANUAL = (Path(__file__).parents[2] / "docs" / "organizers.md").read_text(encoding="utf-8")


def commands(repository):
    blocks = "".join(re.findall(r"```bash\n(.*?)```", MANUAL, re.DOTALL))
    # The deadlines must still be ahead, whenever this runs.
    lines = blocks.replace("OWNER/NAME", repository).replace(" 2030-", " 2999-").splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith("platonik ")]


def test_each_command_works_as_written(tmp_path):
    with hosted_contest(tmp_path, set_up=False) as hosted:
        github, home = hosted.github, tmp_path / "scratch" / "home"
        home.mkdir(parents=True)
        (home / "class.csv").write_text("Name,GitHub\nAda Lovelace,example_student\n")
        example_student, example_colleague = (
            github.account("example_student"),
            github.account("example_colleague", role="write"),
        )
        for arguments in commands(github.repository):
            if arguments[1] == "void":
                hosted.enter("example_student")
            if "--restore-secret" in arguments:
                (home / "backup.secret").write_text(github.secrets_for(ENVIRONMENT)[SECRET])
            earlier = len(github.runs)
            jobs = [hosted.runner.terminal(arguments).wait()]
            for run in github.runs[earlier:]:
                assert run.workflow == ADMIN_WORKFLOW
                jobs += hosted.runner.admin(run)
            assert not any(job.status for job in jobs), (arguments, jobs[-1].log)
        first, second = hosted.season("1"), hosted.season("2")
        assert (bool(first.finals_hash), first.allowance, first.voids) == (True, 10, {})
        assert (set(second.roster), set(second.extensions)) == (
            {example_student.id, example_colleague.id},
            {example_student.id},
        )


def test_it_lists_each_requirement():
    assert [it.name for it in REQUIREMENTS if f"\n| {it.name} |" not in MANUAL] == []
