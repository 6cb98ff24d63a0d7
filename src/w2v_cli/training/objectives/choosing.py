"""From `--arch` and `--loss` to their objective."""

from w2v_cli.base.errors import OptionError
from w2v_cli.base.messages import flag
from w2v_cli.training.objectives.base import Objective
from w2v_cli.training.objectives.glove import Glove
from w2v_cli.training.objectives.softmax import Softmax
from w2v_cli.training.objectives.word2vec import Cbow, Skipgram
from w2v_cli.training.options import Recipe, TrainOptions


def objective_of(chosen: TrainOptions | Recipe) -> Objective:
    objective = {"skipgram": Skipgram(), "cbow": Cbow(), "glove": Glove()}[chosen.arch]
    if chosen.loss == "negative":
        return objective
    if chosen.arch == "glove":
        raise OptionError(
            f"{flag.loss('softmax')} is for {flag.arch('skipgram')} and {flag.arch('cbow')}."
        )
    return Softmax(objective)
