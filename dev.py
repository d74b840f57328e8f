#!/usr/bin/env python3
"""Sets up .venv and whatever else a job needs, then does the job. Needs only Python 3.11+.

serve      build the lesson and open it; options go to `gibbon serve`
build      write the site or the single file; options go to `gibbon build`
test       lint, types and every test; options go to pytest
browsers   the whole lesson, hosted and from disk, in Chromium, Firefox and WebKit
soak       5,000 dial moves and 50 retrainings, with memory watched
messages   list all that a reader sees in locales/messages.pot
"""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
GECKODRIVER = ROOT / "build" / "geckodriver"

# Debian's packages, each with the programs that make it unnecessary.
CHROMIUM = {"chromium": ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"]}
FOR_TESTS = CHROMIUM | {"firefox-esr": ["firefox", "firefox-esr"], "poppler-utils": ["pdftotext"]}
FOR_WEBKIT = {"webkit2gtk-driver": ["WebKitWebDriver"], "xvfb": ["xvfb-run"], "xauth": ["xauth"]}


def run(*command: str, failure: str = "") -> None:
    """Run a command, and stop here if it fails."""
    status = subprocess.call(command)
    if status:
        sys.exit(f"dev.py: {failure}" if failure else status)


def install_project(extras: str = "") -> None:
    """Install into .venv, unless these very requirements are already there."""
    pins = ROOT / "constraints.txt"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + pins.read_bytes()).hexdigest()
    stamp = VENV / f"installed{extras}"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv (first time only)", flush=True)
    if not shutil.which("pip", path=PROGRAMS):
        advice = "could not make .venv; on Debian or Ubuntu, install python3-venv"
        run(sys.executable, "-m", "venv", str(VENV), failure=advice)
    install = ["install", "--quiet", "--constraint", str(pins), "--editable", f"{ROOT}{extras}"]
    if extras:  # most of their files are never imported
        install.append("--no-compile")
    run(PYTHON, "-m", "pip", *install, failure="could not install; check the network and try again")
    stamp.write_text(wanted)


def install_programs(packages: "dict[str, list[str]]") -> None:
    missing = [name for name, programs in packages.items() if not any(map(shutil.which, programs))]
    if missing and shutil.which("apt-get"):
        print(f"Installing {', '.join(missing)}", flush=True)
        apt = ["apt-get", "-qq"] if os.geteuid() == 0 else ["sudo", "apt-get", "-qq"]
        failure = f"could not install {', '.join(missing)}; install them and try again"
        run(*apt, "update", failure=failure)
        run(*apt, "install", "--yes", "--no-install-recommends", *missing, failure=failure)
    # Debian has no geckodriver. Without micromamba, Selenium downloads one by itself.
    if "firefox-esr" in packages and not shutil.which("geckodriver") and shutil.which("micromamba"):
        create = ["create", "--yes", "--quiet", "--prefix", str(GECKODRIVER), "-c", "conda-forge"]
        run("micromamba", *create, "geckodriver", failure="could not install geckodriver")


def side_by_side(*jobs: "Callable[[], None]") -> None:
    with ThreadPoolExecutor() as pool:
        for job in [pool.submit(job) for job in jobs]:
            job.result()


def enter_project() -> None:
    os.chdir(ROOT)
    os.environ["PATH"] = os.pathsep.join([str(PROGRAMS), os.environ["PATH"], f"{GECKODRIVER}/bin"])
    # Tests run side by side, and two of them must not each start a thread for every core.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process would compile torch anew


def prepare_tests(packages: "dict[str, list[str]]") -> None:
    side_by_side(lambda: install_project("[test]"), lambda: install_programs(packages))
    if not any(map(shutil.which, CHROMIUM["chromium"])) and "GIBBON_CHROMIUM" not in os.environ:
        run(PYTHON, "-m", "playwright", "install", "chromium", failure="could not get Chromium")


def prepare_and_lint() -> None:
    prepare_tests(FOR_TESTS)
    run("ruff", "check")
    run("ruff", "format", "--check")
    run("lint-imports")
    run("mypy")


def test(options: "list[str]") -> None:
    enter_project()
    install_project()
    # The first build and the chat model are slow to make, and need none of the tests' packages.
    # They find the project by PYTHONPATH, because pip reinstalls it meanwhile.
    os.environ["PYTHONPATH"] = str(ROOT / "py")
    side_by_side(
        prepare_and_lint,
        lambda: run(PYTHON, "-m", "gibbon_tools", "build", "--out", "build/site"),
        lambda: run(PYTHON, "-c", "from gibbon_tools.site import models; models.files('smollm2')"),
    )
    cores = str(min(os.cpu_count() or 1, 4))
    run("pytest", "-n", cores, "--dist=loadfile", "--no-loadscope-reorder", *options)


def main(job: str = "--help", *options: str) -> None:
    if job in ("serve", "build"):
        install_project()
        command = [PYTHON, "-m", "gibbon_tools", job, *options]
        if os.name == "posix":  # become the server, so that ending this process ends it
            os.execv(PYTHON, command)
        run(*command)
    elif job == "test":
        test(list(options))
    elif job == "browsers":
        enter_project()
        prepare_tests(FOR_TESTS | FOR_WEBKIT)
        run("xvfb-run", "--auto-servernum", "pytest", "-v", "-m", "everywhere", *options)
    elif job == "soak":
        enter_project()
        prepare_tests(CHROMIUM)
        run("pytest", "-v", "-s", "-m", "soak or faults", *options)
    elif job == "messages":
        install_project("[test]")
        run(PYTHON, "-m", "gibbon_tools.site.catalogue")
    elif job in ("-h", "--help"):
        print(__doc__)
    else:
        jobs = "serve, build, test, browsers, soak or messages"
        sys.exit(f"dev.py: the job must be {jobs}, not {job!r}")


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"dev.py: Python 3.11 or newer is needed; this is {sys.version.split()[0]}")
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
