"""Which settings mattered."""

from collections.abc import Sequence

from citewell.engine.tuning.types import Trial


def importance(trials: Sequence[Trial]) -> dict[str, float]:
    """Each varied setting's share of the effects found, the largest first.

    An effect is the gap in points between a setting's best and worst value with the others held
    level, by ridge regression within the first stage that varied it.
    """
    effects: dict[str, float] = {}
    for stage in dict.fromkeys(trial.stage for trial in trials):
        effects = _effects([trial for trial in trials if trial.stage == stage]) | effects
    total = sum(effects.values()) or 1.0
    return {name: round(effects[name] / total, 3) for name in sorted(effects, key=lambda name: -effects[name])}


def _effects(trials: Sequence[Trial]) -> dict[str, float]:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import Ridge

    varied = [name for name in trials[0].values if len({trial.values[name] for trial in trials}) > 1]
    if not varied:
        return {}
    encoder = DictVectorizer(sparse=False)
    levels = encoder.fit_transform([{name: str(trial.values[name]) for name in varied} for trial in trials])
    weights = Ridge(alpha=0.3).fit(levels, [trial.score for trial in trials]).coef_
    effects = {}
    for name in varied:
        own = [weights[column] for level, column in encoder.vocabulary_.items() if level.startswith(f"{name}=")]
        effects[name] = round(float(max(own) - min(own)), 6)
    return effects
