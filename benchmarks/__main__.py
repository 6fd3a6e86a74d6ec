"""`make bench`, or `make bench ONLY="audit coach"`. It needs Linux, and about 2 GB of temporary space."""

import compileall
import os
import sys
import tempfile
from pathlib import Path

# As the command itself does, before NumPy is loaded.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("VECLIB_MAXIMUM_THREADS", "1")

import spades_log
from benchmarks import (
    app,
    camera,
    coaching,
    drills,
    many_games,
    one_game,
    pads,
    phones,
    playing,
    profiles,
    release,
    rows,
    season,
    typos,
)

JOBS = (
    one_game.recorder,
    phones.serve,
    many_games.tonight,
    app.app,
    camera.camera,
    app.camera_in_the_app,
    app.coach_in_the_app,
    app.practice_in_the_app,
    one_game.hindsight,
    coaching.coach,
    coaching.strength,
    coaching.weaker_players,
    playing.bots,
    playing.levels,
    drills.drills,
    one_game.sheets,
    season.club,
    season.importing_logs,
    season.underbidders,
    profiles.verdicts,
    profiles.profile,
    app.many_games_in_the_app,
    pads.causes,
    pads.readings,
    pads.wrong_pads,
    typos.repairs,
    typos.refusals,
    rows.played_rows,
    many_games.audit,
    many_games.variants,
    many_games.database,
    many_games.reports,
    many_games.collection,
    release.release,
)
by_name = {job.__name__: job for job in JOBS}
if unknown := set(sys.argv[1:]) - set(by_name):
    sys.exit(f"There is no benchmark {min(unknown)}. They are: {', '.join(by_name)}.")
# An install compiles the package, and the yardsticks' libraries are compiled too.
compileall.compile_dir(Path(spades_log.__file__).parent, quiet=1)
with tempfile.TemporaryDirectory() as folder:
    os.environ["SPADES_LOG_HOME"] = folder
    for name in sys.argv[1:] or by_name:
        by_name[name](Path(folder))
