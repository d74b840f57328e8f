"""Each exercise's answer, starter and typical mistakes, marked on many seeds, as a table."""

import argparse
import sys

from tqdm import tqdm

from gibbon import chapters
from gibbon.chapters.code.experiment import attempt
from gibbon.chapters.code.table import EXERCISES
from gibbon.steps import finish
from gibbon_tools.homework.code import answer, starter

# A mistake is the answer with one piece of text replaced.
MISTAKES = {
    "fgsm": {
        "downhill": ("pictures + size", "pictures - size"),
        "ε not scaled": ("epsilon / 255", "epsilon"),
    },
    "steps": {
        "never clipped": ("np.clip(attacked, lowest, highest)", "attacked"),
        "a stale slope": ("network, attacked", "network, pictures"),
    },
    "rounding": {"the staircase's slope": ("slope(plain", "slope(network")},
    "gradient": {
        "no ReLU": (" * (sums > 0)", ""),
        "averaged": ("on_sums @ w1.T", "on_sums @ w1.T / len(labels)"),
        "no probabilities": ("probabilities - np", "-np"),
    },
    "l2": {
        "one length for all": ("axis=1, keepdims=True", ""),
        "signs": ("uphill / (length(uphill) + 1e-12)", "np.sign(uphill) / 24"),
        "a stale slope": ("network, pictures + nudge", "network, pictures"),
        "never shrunk": ("nudge *= size", "size"),
    },
    "universal": {
        "one picture's slope": ("uphill.sum(axis=0)", "uphill[0]"),
        "uphill": ("nudge -=", "nudge +="),
    },
    "queries": {
        "every change kept": ("leads < best", "leads < np.inf"),
        "one verdict for all": ("leads < best", "np.full(len(best), leads.sum() < best.sum())"),
        "too many questions": ("[: questions - 1]", ""),
        "transfer alone": (
            "    best = lead(nudge)",
            "    return np.clip(pictures + size * np.sign(slope(plain, pictures, labels)), 0, 1)",
        ),
    },
    "eot": {
        "not carried back": ("back(slope", "(slope"),
        "one pose": ("snap(attacked)", "__import__('copy').deepcopy(snap)(attacked)"),
    },
    "hardening": {
        "random signs": ("slope(network, seen, truths)", "rng.normal(size=seen.shape)"),
        "another network's attacks": ("slope(network", "slope(plain"),
        "downhill": ("seen + reach", "seen - reach"),
    },
    "bounds": {
        "signed weights": ("np.abs(weights)", "weights"),
        "no ReLU": ("np.maximum(low, 0), np.maximum(high, 0)", "low, high"),
        "twice the radius": ("(high - low) / 2", "(high - low)"),
        "half the radius": ("(high - low) / 2", "(high - low) / 4"),
    },
}


def candidates(exercise: str) -> dict[str, str]:
    """Only the answer should pass."""
    right = answer(exercise)
    wrong = {name: right.replace(*change) for name, change in MISTAKES[exercise].items()}
    return {"answer": right, "starter": starter(exercise), **wrong}


def mark(seed: int, exercise: str, source: str) -> chapters.Values:
    returned = finish(attempt(seed, exercise=exercise, source=source.encode()))["returned"]
    return finish(chapters.start("code", {"seed": seed, "exercise": exercise}, returned=returned))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", default=list(EXERCISES))
    parser.add_argument("--first", type=int, default=1001, help="nothing was tuned above seed 100")
    parser.add_argument("--count", type=int, default=20)
    options = parser.parse_args()

    marks: dict[tuple[str, str], list[chapters.Values]] = {}
    for seed in tqdm(range(options.first, options.first + options.count), disable=None):
        for exercise in options.exercises:
            for name, source in candidates(exercise).items():
                marks.setdefault((exercise, name), []).append(mark(seed, exercise, source))

    print("| Exercise | Code | Score | Pass mark | Seeds passed |\n|---|---|---|---|---|")
    misjudged = 0
    for (exercise, name), results in marks.items():
        passes = sum(bool(result["passed"]) for result in results)
        misjudged += len(results) - passes if name == "answer" else passes
        columns = ([each[key] or 0 for each in results] for key in ("score", "pass_mark"))
        spreads = " | ".join(f"{min(column):.2f} to {max(column):.2f}" for column in columns)
        print(f"| {exercise} | {name} | {spreads} | {passes} |")
    return int(misjudged > 0)


if __name__ == "__main__":
    sys.exit(main())
