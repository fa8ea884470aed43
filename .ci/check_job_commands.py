"""Run each scored job as commands, and let the jobs' own scorer judge the level that it leaves."""

import json
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from planner.scene.level import CannotApply
from planner.scene.level_file import LevelFile
from planner.scene.report import ProblemReport
from tests.planner.scene.test_jobs import JOBS
from tests.planner.scene.yard import YARD, YARD_JSON, done

shared = Path(sys.argv[1])
sys.path.append(str(shared / "jobs"))
scorer = import_module("score_jobs")
cases = map(json.loads, (shared / "jobs" / "jobs-dev.jsonl").read_text("utf-8").splitlines())
before, wrong, judged = scorer.actors_of(YARD_JSON), [], 0
for case in cases:
    if (job := JOBS.get(case["id"])) and "editor.select" not in str(job):
        after = YARD
        with suppress(CannotApply):
            after = done(YARD, *job["actions"])
        result = scorer.Result(YARD_JSON, before, scorer.actors_of(LevelFile.of(after).dump()))
        judged += 1
        if (outcome := scorer.judge(result, case)).verdict != "right":
            wrong.append(f"{case['id']}: {outcome.detail}")
print(f"right {judged - len(wrong)}/{judged}", *wrong, sep="\n")

market = LevelFile.model_validate_json((shared / "levels" / "market.json").read_bytes())
negative = ProblemReport.of(market.to_level()).counts["negativeScale"]
print(f"A real level has {negative} negative scales; its notes say 24.")
sys.exit(bool(wrong) or negative != 24)
