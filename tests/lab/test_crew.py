"""Sharing work out changes how soon it is done, and nothing else."""

from functools import partial

import numpy as np
import pytest

from gibbon.lab.downloads import Downloads
from gibbon.nn.layers import Dense
from gibbon.steps import finish, one_by_one
from gibbon.worker.crew import Crew, assist, dumps

ITEMS = [np.full((1, 300), index, np.float32) for index in range(9)]


def downloads():
    made = Downloads(bytes)
    weights = np.random.default_rng(0).random((300, 300), np.float32)
    made.models["mobilenetv2"] = Dense(weights, weights[0])
    return made


def through(model, item):
    return model(item)


class Office:
    """Each look at the clock takes 50 ms. Helpers answer between steps, unless they are dead."""

    def __init__(self, helpers, dead=()):
        self.time, self.asked, self.inbox, self.helped, self.dead = 0, [], [], 0, dead
        self.crew, self.theirs = Crew(downloads(), self, self.clock), downloads()
        for helper in range(helpers):
            self.crew.join(helper)

    def clock(self):
        self.time += 0.05
        return self.time

    def ask_for(self, helpers):
        self.asked.append(helpers)

    def send(self, helper, task):
        if helper not in self.dead:
            self.inbox.append((helper, task))

    def rest(self):
        pass

    def steps(self, items):
        work = self.crew.each(partial(through, self.crew.downloads.model("mobilenetv2")), items)
        try:
            while True:
                yield next(work)
                while self.inbox:
                    helper, task = self.inbox.pop(0)
                    self.crew.hear(helper, assist(task, self.theirs))
                    self.helped += 1
        except StopIteration as finished:
            return finished.value


@pytest.mark.parametrize(("helpers", "dead"), [(0, ()), (1, ()), (3, ()), (1, (0,)), (3, (1,))])
def test_any_crew_gives_the_same_results_in_the_same_order(helpers, dead):
    office = Office(helpers, dead)
    alone = finish(one_by_one(downloads().model("mobilenetv2"), ITEMS))
    for _ in range(3):
        np.testing.assert_array_equal(finish(office.steps(ITEMS)), alone)
    assert (office.helped > 0) == (helpers > len(dead))


def test_a_stopped_jobs_answers_never_reach_the_next():
    office = Office(1)
    next(office.steps(ITEMS))
    assert office.inbox
    model = downloads().model("mobilenetv2")
    np.testing.assert_array_equal(
        finish(office.steps(ITEMS[::-1])), [model(x) for x in ITEMS[::-1]]
    )


def test_help_is_asked_for_only_once_a_job_has_proved_long():
    office = Office(0)
    finish(office.steps(ITEMS[:2]))
    assert not office.asked
    finish(office.steps(ITEMS))
    assert set(office.asked) == {len(ITEMS) - 1}


def test_a_downloaded_model_travels_by_name():
    held = downloads()
    assert len(dumps(partial(through, held.model("mobilenetv2")), held)) < 500
