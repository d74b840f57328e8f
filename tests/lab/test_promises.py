import pytest

import gibbon
from gibbon.lab.settings import downloads_of
from lab.declared import declared_keys
from lab.promises import ALL


@pytest.mark.parametrize("experiment", ALL)
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_lesson_keeps_its_promises(seed, experiment):
    result = gibbon.run(experiment, seed=seed)
    broken = {
        key: result[key]
        for key, (lowest, highest) in ALL[experiment].items()
        if not lowest <= result[key] <= highest
    }
    assert not broken
    assert set(result) == declared_keys(experiment)


def test_only_the_chapters_that_need_a_readers_code_or_a_download_promise_nothing():
    experiments = set(gibbon.chapters.experiments())
    assert experiments - set(ALL) == {"code", *filter(downloads_of, experiments)}
