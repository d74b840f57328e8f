import numpy as np

from gibbon.chapters.eot.experiment import REACH
from gibbon.data.camera import Pose
from gibbon.lab.messages import together, tr
from gibbon.lab.reporting import Verdict, clearly_more


def camera_sentence(
    angle: int, right: float, down: float, zoom: int, views: int, seen: list[Verdict]
) -> str:
    untouched, one, many = (verdict["answer"] for verdict in seen)
    sentences = [
        {
            (False, False): tr("From here, neither nudge makes a gibbon."),
            (False, True): tr(
                "From here, only the {views}-view nudge makes a gibbon.", views=views
            ),
            (True, False): tr("From here, only the one-view nudge makes a gibbon."),
            (True, True): tr("From here, both nudges make a gibbon."),
        }[one == "gibbon", many == "gibbon"]
    ]
    strays = np.abs(np.subtract((angle, right, down, zoom / 100), Pose()))
    if (strays > np.subtract(REACH, Pose()) + 1e-9).any():
        sentences.append(tr("That is beyond any view that was practised."))
    if untouched != "panda":
        sentences.append(tr("The network misreads even the untouched panda."))
    return together(sentences)


def sentence(
    views: int,
    head_on: float,
    one_view: float,
    forty_views: float,
    noise: float,
    one_view_size: float,
    forty_views_size: float,
    panda_count: int,
    view_count: int,
) -> str:
    figures = tr(
        "Head on, the one-view nudge turned {head_on:percent} of {pandas} pandas into gibbons. In "
        "{fresh} fresh views it worked {one:percent} of the time, and the {views}-view nudge "
        "{many:percent}. On average they used ε = {one_size} and ε = {many_size}.",
        head_on=head_on,
        pandas=panda_count,
        fresh=view_count,
        one=one_view,
        views=views,
        many=forty_views,
        one_size=round(one_view_size, 1),
        many_size=round(forty_views_size, 1),
    )
    # One panda's views are much alike, so the sample is the pandas.
    if not clearly_more(max(one_view, forty_views), noise, panda_count):
        moral = tr("Neither clearly beats random noise.")
    elif not clearly_more(forty_views, one_view, panda_count):
        moral = tr("On this network and at this size, more views make no clear difference.")
    elif forty_views_size > one_view_size:
        moral = tr(
            "The tougher nudge is also the larger, so give both the same ε before you judge."
        )
    else:
        moral = tr("It is no larger, so the averaging made the difference.")
    return together([figures, moral])
