from lib.ml import scratch


def test_only_the_last_value_is_kept_and_only_while_that_is_asked_for():
    assert scratch.kept("a", list) is not scratch.kept("a", list)
    with scratch.keeping():
        first = scratch.kept("a", list)
        assert scratch.kept("b", list, "elsewhere") is not first
        assert scratch.kept("a", list) is first
        assert scratch.kept("b", list) is not first
        assert (second := scratch.kept("a", list)) is not first
    assert scratch.kept("a", list) is not second
