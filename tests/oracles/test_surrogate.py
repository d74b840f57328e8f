"""A short form of benchmarks/surrogate_accuracy.py, which holds all twenty photographs."""

from itertools import islice

from gibbon.steps import finish
from gibbon_tools import surrogates
from photo_accuracy import held_out_photos
from surrogate_accuracy import downloads


def test_a_nudge_built_on_mobilenet_carries_over_where_noise_does_not():
    def fooled(key):
        answers = [answer for result in results for answer in result[key].values()]
        return sum(answer["fooled"] for answer in answers if not answer["surrogate"])

    results = [
        finish(surrogates.transfer({"target": "any"}, ["mobilenetv2"], downloads(), photo))
        for photo in islice(held_out_photos(), 2)
    ]
    assert [(result["epsilon"], result["steps"]) for result in results] == [(8, 20)] * 2
    assert all(result["largest_change"] == 8 for result in results)
    assert fooled("noise_networks") == 0
    assert fooled("networks") >= 2  # of four, as the promise is 22 of 40
