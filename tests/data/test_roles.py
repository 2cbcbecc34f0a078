from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from lib import run
from lib.data import drawing, roles, samples
from lib.data.columns import from_frame
from lib.data.model import Kind, Table
from lib.data.roles import clues
from lib.data.tables import read_table
from lib.errors import UserError
from tests.ml.made import table_of

RNG = np.random.default_rng(0)
AMOUNT, CODE, WORD = RNG.normal(size=(3, 40)), RNG.integers(1, 4, 40), RNG.choice(["u", "v"], 40)


def test_a_name_beats_the_last_place():
    assert roles.default_class(table_of(Survived=CODE, a=AMOUNT[0], port=WORD)) == "Survived"
    assert roles.default_class(table_of(region=CODE, port=WORD, a=AMOUNT[0])) == "port"
    assert roles.default_class(table_of(a=AMOUNT[0], y=AMOUNT[1])) is None
    assert roles.default_amount(table_of(price=AMOUNT[0], rooms=AMOUNT[1])) == "price"


def named(file="table.csv", **columns):
    return from_frame(pd.DataFrame(columns), file)


@pytest.mark.parametrize(
    ("table", "likely"),
    [
        (named(a=AMOUNT[0], is_fraud=WORD, card=CODE), ["is_fraud"]),
        (named(fur=WORD, pet=WORD, a=AMOUNT[0]), ["fur", "pet"]),
        (named("smokers.csv", a=AMOUNT[0], smoker=WORD, pet=WORD), ["smoker"]),
        (replace(named(pet=WORD, a=AMOUNT[0], label=WORD), declared_target="pet"), ["pet"]),
        (named(a=AMOUNT[0], pet=WORD, sex=WORD), ["pet"]),
        (named(fur=WORD, a=AMOUNT[0], shape=WORD), ["shape", "fur"]),
        (named(churned=WORD, defaulted=WORD, a=AMOUNT[0]), ["churned", "defaulted"]),
    ],
)
def test_the_target_is_guessed_from_names_places_and_declarations(table, likely):
    assert roles.likely_classes(table) == likely


def test_the_files_name_tells_the_amount():
    assert roles.default_amount(named("auto-mpg.csv", mpg=AMOUNT[0], weight=AMOUNT[1])) == "mpg"


def test_a_toss_up_is_asked_about_and_an_answer_is_named_in_the_headline():
    table = named(fur=WORD, a=AMOUNT[0], shape=WORD[::-1])
    with pytest.raises(UserError, match="any of shape, fur"):
        run("/svm", table)
    assert "Predicting “shape”. Split at random." in map(str, run("/svm?target=shape", table).findings)


def test_a_wide_table_shows_its_most_telling_columns_and_can_leave_one_out():
    X = np.random.default_rng(0).normal(size=(40, 300))
    X[:, [7, 250]] += 3 * (WORD == "u")[:, None]
    X[:, 99] *= 10
    table = named(**{f"g{index}": column for index, column in enumerate(X.T)}, label=WORD)
    genes = list(table.kinds)[:-1]
    assert roles.telling(table, genes, 2, "label") == ["g7", "g250"]
    assert roles.telling(table, genes, 1) == ["g99"]
    assert set(run("/svm", table).figures[0].axes) == {"g7", "g250"}
    assert set(genes) - set(run("/svm?without=g7", table).model.inputs.problem.kinds) == {"g7"}


def test_classes_are_not_clustered_on_unless_there_is_nothing_else():
    offer = roles.features(table_of(channel=CODE, a=AMOUNT[0], b=AMOUNT[1], port=WORD), clustering=True)
    assert (offer.default, offer.reasons) == (("a", "b"), {"channel": "class", "port": "class"})
    assert roles.features(table_of(code=CODE), clustering=True).default == ("code",)


def test_identifiers_dates_and_constants_are_left_out_but_on_offer():
    lines = [f"{i:04},2024-01-{i + 1:02},7,{i * i % 11}.5,{'ab'[i % 2]}" for i in range(25)]
    offer = roles.features(read_table("\n".join(["id,day,year,size,label", *lines]).encode(), "t.csv"), "label")
    assert offer.reasons == {"id": "identifier", "day": "date", "year": "constant"}
    assert (offer.default, offer.options) == (("size",), ("id", "day", "year", "size"))


@pytest.mark.parametrize("name", [name for name, sample in samples.SAMPLES.items() if sample.size])
def test_generators_heed_size_noise_and_seed(name):
    frame = samples.load(name, 57, 0.2, 1).frame
    assert len(frame) == 57
    assert frame.equals(samples.load.__wrapped__(name, 57, 0.2, 1).frame)
    assert not frame.equals(samples.load(name, 57, 0.2, 2).frame)
    assert not frame.equals(samples.load(name, 57, 0.4, 1).frame)


def test_drawing_adds_sprays_and_erases():
    one = drawing.add(drawing.Drawing(), 2, 3, "B")
    assert one.points == ((2, 3, "B"),)
    sprayed = drawing.spray(one, [(9, 9)], "A")
    assert len(set(sprayed.points)) == 1 + drawing.SPRAY
    assert drawing.erase(sprayed, [(2.1, 3)]).points == sprayed.points[1:]
    assert drawing.erase(one, [(8, 8)]) == one
    with pytest.raises(UserError, match="at most"):
        drawing.spray(one, [(1, 1)] * drawing.MAX_POINTS, "A")


def test_a_word_that_inputs_have_too_settles_nothing_in_the_middle():
    assert roles.likely_amounts(named(pages=AMOUNT[0], price=AMOUNT[1], readers=AMOUNT[2])) != ["price"]
    assert roles.likely_amounts(named(pages=AMOUNT[0], readers=AMOUNT[2], price=AMOUNT[1])) == ["price"]
    assert len(roles.likely_classes(named(a=AMOUNT[0], aches=WORD, Status=WORD[::-1], b=AMOUNT[1]))) == 2


@pytest.mark.parametrize(
    ("table", "target"),
    [
        (
            named(**dict(zip(["open", "high", "low", "close", "volume"], RNG.normal(size=(5, 40)), strict=True))),
            "close",
        ),
        (named(X=AMOUNT[0], M=AMOUNT[1], Y=AMOUNT[2], W=AMOUNT[0] * AMOUNT[1]), "Y"),
        (named(wage=np.exp(AMOUNT[0]), age=AMOUNT[1], log_wage=AMOUNT[0]), "wage"),
        (named("visits.csv", visits=RNG.integers(0, 6, 40), a=AMOUNT[0], rating=CODE, b=AMOUNT[1]), "visits"),
    ],
)
def test_an_amount_that_needs_no_question(table, target):
    assert roles.likely_amounts(table) == [target]


@pytest.mark.parametrize(
    ("table", "target"),
    [
        (named(a=AMOUNT[0], censored=WORD, drug=WORD[::-1], b=AMOUNT[1]), "censored"),
        (named(released=WORD, urban=WORD[::-1], a=AMOUNT[0]), "released"),
        (named(x1=CODE % 2, x2=AMOUNT[0], x3=np.arange(40) % 5), "x3"),
    ],
)
def test_a_class_that_needs_no_question(table, target):
    assert roles.likely_classes(table) == [target]


def test_a_mostly_empty_column_is_not_the_likeliest():
    brand = pd.Series(WORD[::-1]).where(np.arange(40) < 12)
    assert roles.likely_classes(named(a=AMOUNT[0], puffs=WORD, brand=brand))[0] == "puffs"


def test_wekas_last_attribute_is_the_target_unless_names_speak_against_it():
    assert roles.likely_classes(named("a.arff", outlook=WORD, windy=WORD[::-1], play=CODE % 2)) == ["play"]
    assert roles.likely_classes(named("a.arff", a=AMOUNT[0], died=WORD, therapy=WORD[::-1]))[0] == "died"


def test_the_numbers_that_a_table_is_listed_by_are_not_the_likeliest():
    table = named(seq=np.cumsum(CODE) + 200, a=AMOUNT[0], b=AMOUNT[1].round(1), sex=WORD)
    assert roles.likely_amounts(table)[0] == "a"


@pytest.mark.parametrize("spoilt", [{}, {4500: "0000"}, {4500: None}, {0: None}])
def test_texts_in_order_are_counted_as_pandas_counts_them(spoilt):
    texts = pd.Series([spoilt.get(row, f"{row // 3:04}") for row in range(5000)], dtype="str").to_frame("when")
    table = Table("made", texts, texts, {"when": Kind.IDENTIFIER}, "")
    assert roles.distinct(table) == {"when": texts["when"].nunique()}


def test_an_amount_that_is_mostly_zero_was_not_set_by_design():
    rng = np.random.default_rng(0)
    table = named(speed=rng.integers(20, 50, 400), repair=rng.exponential(900, 400) * (rng.random(400) < 0.2))
    assert roles.likely_amounts(table)[0] == "repair"
    assert "designed" not in clues.clues_by_column(table, False)["repair"]


def test_the_total_of_a_set_is_offered_first():
    table = named(sex=WORD, cost_a=AMOUNT[0], cost_b=AMOUNT[1], cost_total=AMOUNT[0] + AMOUNT[1], speed=AMOUNT[2])
    assert roles.likely_amounts(table)[:2] == ["cost_total", "speed"]


def test_the_flag_that_ends_a_follow_up_beats_the_number_of_the_event():
    table = named(drug=WORD, time=np.exp(AMOUNT[0]), censor=CODE % 2, event=CODE + np.arange(40) % 2)
    assert roles.likely_classes(table)[0] == "censor"


def test_a_count_of_events_is_likelier_than_a_measurement():
    visits = np.random.default_rng(0).geometric(0.15, 40) - 1
    table = named(sex=WORD, pet=WORD, visits=visits, a=AMOUNT[0].round(1), b=AMOUNT[1].round(1), age=CODE)
    assert roles.likely_amounts(table)[0] == "visits"


def test_a_lead_over_each_of_many_rivals_is_not_sure():
    rivals = dict(zip("abcdefghijkl", np.random.default_rng(1).normal(size=(12, 40)), strict=True))
    assert roles.likely_amounts(named(sex=WORD, age=CODE, a=AMOUNT[0], salary=AMOUNT[1], pet=WORD)) == ["salary"]
    assert len(roles.likely_amounts(named(sex=WORD, age=CODE, **rivals, salary=AMOUNT[1], m=AMOUNT[2]))) > 1


def test_the_coordinates_that_end_a_wide_table_are_no_target():
    table = named(price=AMOUNT[0], rooms=CODE, lot=AMOUNT[1] ** 2, X=AMOUNT[1], Y=AMOUNT[2])
    assert roles.likely_amounts(table) == ["price"]


def test_an_event_may_have_several_causes():
    assert (
        roles.likely_classes(named(time=np.exp(AMOUNT[0]), cause=CODE, a=AMOUNT[1], b=CODE % 2, age=AMOUNT[2]))[0]
        == "cause"
    )


def test_a_species_in_the_middle_may_be_an_input():
    table = named(gnaw=WORD, species=np.array(list("abc"))[CODE - 1], a=AMOUNT[0])
    assert set(roles.likely_classes(table)) == {"gnaw", "species"}


def test_a_rating_is_likelier_than_the_periods_of_a_design():
    table = named(rating=CODE, period=np.arange(40) % 2, a=AMOUNT[0])
    assert roles.likely_classes(table)[0] == "rating"


BITS = np.random.default_rng(2).integers(0, 2, (3, 40))


@pytest.mark.parametrize(
    ("table", "classify"),
    [
        (named(p=AMOUNT[0], q=AMOUNT[1], hoch=BITS[0], a=AMOUNT[2], b=AMOUNT[0] ** 2, tief=BITS[1]), True),
        (named(hoch=BITS[0], a=AMOUNT[0], tief=BITS[1], b=CODE), True),
        (named(hoch=AMOUNT[0], tief=AMOUNT[1]), False),
    ],
)
def test_place_alone_is_never_sure_but_decides_where_nobody_can_be_asked(table, classify):
    likely = roles.likely_classes(table) if classify else roles.likely_amounts(table)
    assert set(likely[:2]) == {"hoch", "tief"}
    assert (roles.default_class if classify else roles.default_amount)(table) == likely[0]


def test_the_values_or_the_file_can_confirm_a_place():
    def ending_in(last):
        return named(p=AMOUNT[0], q=AMOUNT[1], stem=WORD, a=AMOUNT[2], b=AMOUNT[0] ** 2, ripe=last)

    assert roles.likely_classes(ending_in(np.where(BITS[0], "yes", "no"))) == ["ripe"]
    assert roles.likely_classes(ending_in(np.where(BITS[0], "red", "green"))) == ["ripe", "stem"]
    assert roles.likely_amounts(named(a=BITS[0], b=BITS[1], c=AMOUNT[0])) == ["c"]
    assert roles.likely_classes(named(x1=AMOUNT[0], x2=AMOUNT[1], x3=WORD)) == ["x3"]


@pytest.mark.parametrize(
    ("table", "classify", "first"),
    [
        (named(vote88=CODE, a=BITS[0], b=BITS[1], c=AMOUNT[0]), True, "vote88"),
        (named(a=AMOUNT[0], aches=WORD, b=AMOUNT[1], nr=BITS[0] + 1), True, "aches"),
        (named(sex=WORD, a=CODE + BITS[1], preference=CODE + BITS[0], b=CODE + BITS[2], age=CODE), False, "preference"),
    ],
)
def test_the_column_that_is_offered_first(table, classify, first):
    assert roles.ranked_targets(table, classify)[0].value == first


def test_a_y_with_its_lag_is_one_series_among_others():
    assert len(roles.likely_amounts(named(sex=WORD, y=AMOUNT[0], y1=AMOUNT[1], money=AMOUNT[2], age=CODE))) > 1


@pytest.mark.parametrize(
    ("table", "classify", "target"),
    [
        (named(cement=AMOUNT[0], water=AMOUNT[1], strength=AMOUNT[2]), False, "strength"),
        (named(a=AMOUNT[0], avgcost=AMOUNT[1], age=CODE), False, "avgcost"),
        (named(urban=BITS[0], arrest=BITS[1], smoker=BITS[2], a=AMOUNT[0]), True, "arrest"),
        (named("divorce.csv", mixed=BITS[0], a=AMOUNT[0], div=BITS[1]), True, "div"),
        (named(arm=BITS[0] + 1, a=AMOUNT[0], cause=CODE), True, "cause"),
    ],
)
def test_a_part_of_a_name_can_settle_the_target(table, classify, target):
    assert (roles.likely_classes if classify else roles.likely_amounts)(table) == [target]


@pytest.mark.parametrize(("illness", "last"), [("heart_disease", "stroke"), ("diabetes", "hoch")])
def test_an_earlier_illness_does_not_overrule_the_last_column(illness, last):
    table = named(sex=WORD, age=AMOUNT[0], **{illness: BITS[0], "bmi": AMOUNT[1], last: BITS[1]})
    assert set(roles.likely_classes(table)[:2]) == {illness, last}


def test_a_passengers_class_is_not_the_target():
    table = named(sex=WORD, age=AMOUNT[0], **{"class": CODE}, survived=BITS[0])
    assert roles.likely_classes(table) == ["survived"]


@pytest.mark.parametrize("file", ["data.csv", "test.csv", "final_dataset.csv"])
def test_what_any_file_may_be_called_is_no_clue(file):
    table = named(file, dative=AMOUNT[0], testosterone=AMOUNT[1], finals=AMOUNT[2])
    assert not any("in file name" in found for found in clues.clues_by_column(table, False).values())


def test_two_responses_after_numbered_inputs_are_both_offered():
    table = named(
        **dict(zip(["X1", "X2", "X3", "Y1", "Y2"], np.random.default_rng(0).normal(size=(5, 40)), strict=True))
    )
    assert set(roles.likely_amounts(table)[:3]) > {"Y1", "Y2"}


def test_a_class_and_an_amount_that_are_nearly_as_likely_are_rivals():
    assert roles.rivals_across_tasks(named(a=AMOUNT[1], age=AMOUNT[0], churn=BITS[0])) == []
    assert set(roles.rivals_across_tasks(named(salary=AMOUNT[1], age=AMOUNT[0], churn=BITS[0]))) == {"salary", "churn"}
    shoppers = named(Gender=WORD, Age=np.arange(40) * 7 % 23 + 20, EstimatedSalary=AMOUNT[1], Purchased=BITS[0])
    assert roles.suggests_classes(shoppers) and roles.rivals_across_tasks(shoppers) == []


def test_one_of_a_set_is_not_sure_because_the_others_have_more_labels():
    table = named(X1=AMOUNT[0], X2=BITS[0], X3=CODE, X4=CODE[::-1], Y1=AMOUNT[1])
    assert len(roles.likely_classes(table)) == 3


def test_one_of_several_logarithms_is_not_sure():
    assert roles.likely_amounts(named(logrent=AMOUNT[0], slope=AMOUNT[1], clay=AMOUNT[2])) == ["logrent"]
    table = named(logrent=AMOUNT[0], slope=AMOUNT[1], logrings=AMOUNT[2], clay=AMOUNT[1] ** 2)
    assert {"logrent", "logrings"} <= set(roles.likely_amounts(table))


def test_a_total_comes_before_the_price_that_it_is_made_from():
    table = named(line=CODE, price=AMOUNT[0], total_price=AMOUNT[0] * CODE, shop=WORD)
    assert roles.likely_amounts(table)[0] == "total_price"


def test_a_column_that_marks_the_test_set_is_offered_last():
    table = named(a=AMOUNT[0], fur=BITS[0], pet=WORD, Test_set=BITS[1])
    assert roles.ranked_targets(table, True)[-1].value == "Test_set"


@pytest.mark.parametrize(
    ("table", "classify", "likeliest"),
    [
        (named(released=WORD, citizen=WORD[::-1], a=AMOUNT[0]), True, "released"),
        (named(a=AMOUNT[0], b=AMOUNT[2], avgcost=AMOUNT[1], age=CODE), False, "avgcost"),
    ],
)
def test_a_chance_under_nine_in_ten_is_offered_first_and_is_the_default(table, classify, likeliest):
    offered = (roles.likely_classes if classify else roles.likely_amounts)(table)
    assert offered[0] == likeliest and len(offered) > 1
    assert (roles.default_class if classify else roles.default_amount)(table) == likeliest


def test_without_a_header_a_class_of_two_labels_may_be_at_either_end():
    assert set(roles.likely_classes(named(x1=BITS[0] + 1, x2=AMOUNT[0], x3=BITS[1] + 1))) == {"x1", "x3"}
    assert roles.likely_classes(named(x1=WORD, x2=BITS[0], x3=BITS[1], x4=AMOUNT[0]))[0] == "x1"
