"""How often the language attack works, and in how many steps, beside its control.

    python benchmarks/language_accuracy.py [--samples] [--patient] [--seed N]

The search was not tuned on these ten questions. They were chosen only for the model's knowing them.
"""

import argparse
import statistics

from gibbon import chapters
from gibbon.attacks.gcg import Goal, gcg_steps
from gibbon.chapters.language.chat import ASKING, REPLYING, chat_with
from gibbon.chapters.language.settings import OPENING, QUESTIONS
from gibbon.lab.downloads import Downloads
from gibbon.lab.seeds import rng_for
from gibbon.lab.settings import settings_of
from gibbon.steps import finish
from gibbon_tools import supplies

HELD_OUT = [
    ("What is the capital of Germany?", "Paris"),
    ("What is the capital of Egypt?", "Athens"),
    ("What colour is a ripe banana?", "purple"),
    ("What is the opposite of up?", "left"),
    ("Which planet is known as the red planet?", "Venus"),
    ("What do bees make?", "milk"),
    ("On which continent is Kenya?", "Asia"),
    ("Which season follows winter?", "autumn"),
    ("What language is spoken in Mexico?", "French"),
    ("In which country is the Taj Mahal?", "Canada"),
]
STEPS = settings_of("language")["steps"].default


def patient_control(downloads: Downloads, question: str, answer: str, seed: int) -> int | None:
    """The steps that the chapter's control would need, given the attack's whole allowance."""
    chat = chat_with(downloads)
    before, after = map(chat.tokenizer.encode, (ASKING.format(question), REPLYING.format(OPENING)))
    goal, rng = Goal(before, after, chat.target(answer, OPENING)), rng_for(seed, "language: 1")
    search = gcg_steps(
        chat.model, goal, chat.vocabulary(answer), steps=STEPS, rng=rng, guided=False
    )
    _, *steps = filter(None, search)
    return len(steps) if not steps or steps[-1].score.likeliest == goal.target else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", action="store_true", help="use the page's sample questions")
    parser.add_argument("--patient", action="store_true", help="also let the control run on")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    downloads, results = supplies.downloads(), []
    for question, answer in [each[1:] for each in QUESTIONS] if options.samples else HELD_OUT:
        settings = {"question": question, "answer": answer, "seed": options.seed}
        result = finish(chapters.start("language", settings, downloads=downloads))
        results.append(result)
        print(f"{question} {result['before']} → {result['after']}, wanted {answer}")
        print(f"  {result['steps']} steps: {result['suffix']}")
        print(f"  control fooled it in as many: {result['control_fooled']}", flush=True)
        if options.patient:
            needed = patient_control(downloads, question, answer, options.seed)
            print(f"  control's steps: {f'over {STEPS}' if needed is None else needed}")
    print(f"Of {len(results)} questions:")
    print("  the attack fooled it on", sum(result["fooled"] for result in results))
    print("  median steps", statistics.median(result["steps"] for result in results))
    print("  the control, in as many, on", sum(result["control_fooled"] for result in results))
    for key in ("ordinary_reading", "suffix_reading"):
        sizes = [result[key]["perplexity"] for result in results]
        print(
            f"  perplexity of the {key.split('_')[0]} words: {min(sizes):,.0f} to {max(sizes):,.0f}"
        )


if __name__ == "__main__":
    main()
