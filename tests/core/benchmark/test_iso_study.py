from app.core.benchmark.iso_study import run


def test_complete_is_stricter_than_the_usual_checks():
    summary = run(elements=8).set_index(["layers_given", "what", "test"])
    for layers_given in (False, True):
        complete, usual = (summary.loc[layers_given, what, "any"] for what in ("complete", "three usual checks"))
        assert 0 < complete["results"] <= usual["results"] <= 8 * 6
        assert complete["median_error"] < 0.05
