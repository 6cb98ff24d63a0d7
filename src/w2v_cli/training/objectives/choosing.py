"""From `--arch` and `--loss` to their objective."""

import importlib

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag
from w2v_cli.training.objectives.base import Objective
from w2v_cli.training.objectives.negative_sampling import NegativeSampling
from w2v_cli.training.objectives.softmax import Softmax
from w2v_cli.training.options import Recipe, TrainOptions


def objective_of(chosen: TrainOptions | Recipe) -> Objective:
    objective: Objective = importlib.import_module(f"{__package__}.{chosen.arch}").OBJECTIVE
    if chosen.loss == "negative":
        return objective
    if not isinstance(objective, NegativeSampling):
        raise OptionError(
            f"{flag.loss('softmax')} is for {flag.arch('skipgram')} and {flag.arch('cbow')}."
        )
    return Softmax(objective)
