import io
import json
import struct
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from lib.data import rating_samples
from lib.data.ratings import Format, read_ratings, with_titles
from lib.errors import UserError
from tests.ratings import MOVIELENS, zipped
from tests.shared import shared

NESTED = {"Ann": {"Up": 4, "Heat": 0, "Jaws": 2.5}, "Ben": {"Up": 5, "Jaws": 1}, "NA": {"Up": 3, "Heat": 4}}
ROWS = [(user, item, rating) for user, rated in NESTED.items() for item, rating in rated.items()]
LONG = pd.DataFrame(ROWS, columns=["user", "item", "rating"])
WIDE = LONG.pivot(index="user", columns="item", values="rating")
NUMBERED = [("196", "242", 3), ("186", "302", 3), ("22", "377", 1), ("196", "302", 5)]


def read(text, name="ratings.txt", **reading):
    return read_ratings(text if isinstance(text, bytes) else text.encode(), name, Format(**reading))


def rows(found):
    return sorted(found.frame.itertuples(index=False, name=None))


def notes(found):
    return " ".join(map(str, found.notes))


def workbook(frame):
    buffer = io.BytesIO()
    frame.to_excel(buffer, engine="xlsxwriter")
    return buffer.getvalue()


FORMS = {
    "long": LONG.to_csv(index=False),
    "no header": LONG.to_csv(index=False, header=False),
    "row numbers": LONG.to_csv(),
    "row numbers, odd names": LONG.set_axis(["who", "what", "points"], axis=1).to_csv(),
    "other order": LONG[["rating", "item", "user"]].assign(timestamp=964982703).to_csv(index=False),
    "usual names": LONG.set_axis(["User-ID", "Movie Title", "user_rating"], axis=1).to_csv(index=False),
    "Chinese": LONG[["item", "user", "rating"]]
    .set_axis(["电影", "用户", "评分"], axis=1)
    .to_csv(index=False)
    .encode("gbk"),
    "decimal comma": LONG.to_csv(index=False, sep=";", decimal=","),
    "title line": "My ratings\n\n" + LONG.to_csv(index=False),
    "wide": WIDE.to_csv(),
    "wide, blank corner": WIDE.rename_axis(index=None).to_csv(na_rep="-"),
    "wide, items as rows": WIDE.T.to_csv(na_rep="?"),
    "wide, a text column": WIDE.T.assign(genre=["crime", "horror", "family"]).to_csv(),
    "wide, names last": WIDE.assign(user=WIDE.index).to_csv(index=False),
    "workbook": workbook(WIDE),
    "nested": json.dumps(NESTED),
    "nested, UTF-16": json.dumps(NESTED, indent=1).encode("utf-16"),
    "nested, wrapped": json.dumps({"ratings": NESTED}),
    "nested, quoted numbers": json.dumps(NESTED).replace("2.5", '"2.5"'),
    "nested, nulls": WIDE.to_json(orient="index"),
    "records": LONG.to_json(orient="records"),
    "columns": LONG.to_json(),
    "zipped": zipped({"mine.csv": LONG.to_csv(index=False), "__MACOSX/._mine.csv": "x"}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_ratings(form):
    found = read(FORMS[form])
    assert rows(found) == sorted(ROWS)
    assert found.frame.dtypes.astype(str).to_dict() == {"user": "str", "item": "str", "rating": "float64"}


@pytest.mark.parametrize("separator", ["\t", "::", " ", ","])
def test_movielens_forms_without_a_header(separator):
    lines = [separator.join(map(str, [*row, 881250949 + n])) for n, row in enumerate(NUMBERED)]
    assert rows(read("\n".join(lines))) == sorted(NUMBERED)


@pytest.mark.parametrize("seed", range(12))
def test_random_ratings_survive_every_layout(seed):
    rng = np.random.default_rng(seed)
    users, items = (rng.choice(900, rng.integers(3, 12), replace=False).astype(str) for _axis in range(2))
    cells = np.where(
        rng.random((len(users), len(items))) < 0.7,
        rng.integers(11, size=(len(users), len(items))) / 2,
        np.nan,
    )
    cells[:, 0] = cells[0, :] = 3
    wide = pd.DataFrame(cells, pd.Index(users, name="userId"), pd.Index(items, name="movieId"))
    long = wide.stack().dropna().rename("rating").reset_index()
    for text in (
        wide.to_csv(),
        wide.T.to_csv(),
        long.to_csv(index=False, header=False),
        wide.to_json(orient="index"),
    ):
        assert rows(read(text)) == sorted(long.itertuples(index=False, name=None))


def test_a_matrix_can_be_turned_round():
    for text in (WIDE.T.rename_axis(index=None).to_csv(), WIDE.to_json()):
        assert read(text).reading.layout == "users"
        assert rows(read(text, layout="items")) == sorted(ROWS)


def test_rows_that_look_like_titles_are_items_and_namesakes_stay_apart():
    found = read(",Chris,Chris,Amy\nThe Birds,1,2,\nUp (2009),,3,4\n")
    assert rows(found) == [
        ("Amy", "Up (2009)", 4),
        ("Chris", "The Birds", 1),
        ("Chris (2)", "The Birds", 2),
        ("Chris (2)", "Up (2009)", 3),
    ]


def test_columns_can_be_chosen():
    text = LONG.assign(story=LONG["rating"] * 2).to_csv(index=False)
    assert read(text, roles=("user", "item", "story")).frame["rating"].max() == 10
    with pytest.raises(UserError, match="three different columns"):
        read(text, roles=("user", "user", "story"))


@pytest.mark.parametrize(
    "text",
    [
        'user,item,rating\n196,1,2\n7,1,3\n"196",1,4\n196.0, 1 ,5\n',
        '{"196": {"1": 2, "1": 4}, "7": {"1": 3}, " 196": {"1": 5}}',
        json.dumps([{"user": u, "item": 1, "rating": r} for u, r in [(196, 2), (7, 3), ("196", 4), (196.0, 5)]]),
    ],
)
def test_one_id_however_it_is_written_and_the_last_repeat_counts(text):
    found = read(text)
    assert rows(found) == [("196", "1", 5), ("7", "1", 3)]
    assert "last rating in the file counts. Earlier ones left out: 2" in notes(found)


def test_incomplete_entries_are_counted_and_ids_keep_their_form():
    found = read("user,item,rating\n007,1,4\n,2,3\n008,,2\n008,2,\n008,3,inf\n007,2,good\n008,1,5\n007,3,1\n")
    assert rows(found) == [("007", "1", 4), ("007", "3", 1), ("008", "1", 5)]
    assert "or number are left out: 5" in notes(found)


def test_spaces_do_not_split_an_id_and_other_near_misses_are_pointed_out():
    found = read("user,item,rating\nAnn Lee,Up,1\nAnn\xa0Lee,Heat,2\nANN LEE,Up,3\n")
    assert list(found.frame["user"]) == ["Ann Lee", "Ann Lee", "ANN LEE"]
    assert "“Ann Lee” and “ANN LEE” count as two" in notes(found)


def test_marks_for_not_rated_are_pointed_out():
    assert "A 0 counts as a rating" in notes(read(WIDE.fillna(0).to_csv()))
    assert "The rating 99 lies far" in notes(read(WIDE.fillna(99).to_csv()))
    assert not read(WIDE.to_csv()).notes


@pytest.mark.parametrize(
    "titles",
    [
        'movieId,title,genres\n242,Kolya,Comedy\n"302",Heat,Crime\n9,Unrated,Drama\n',
        "genre,Title,Movie ID\nComedy,Kolya,242\nCrime,Heat,302\n",
        "242::Kolya::Comedy\n302::Heat::Crime|Drama\n",
        "242|Kolya|24-Jan-1997||0|1\n302|Heat|01-Jan-1995||1|0\n",
    ],
)
def test_titles_replace_ids(titles):
    plain = read(json.dumps({"a": {"242": 1, "302": 2, "377": 3}}))
    found = with_titles(plain, titles.encode(), "titles.txt")
    assert list(found.frame["item"]) == ["Kolya", "Heat", "377"]
    assert "keep their id: 1" in notes(found) and found.digest != plain.digest


def test_items_of_one_title_stay_apart():
    found = read("userId,movieId,rating,title\n1,7,4,Emma\n1,8,2,Emma\n2,9,3,Up\n")
    assert list(found.frame["item"]) == ["Emma #7", "Emma #8", "Up"]


@pytest.mark.parametrize(
    ("titles", "message"),
    [("id,title\n1,A\n2,B\n", "None of the titles"), ("a,b\n1,2\n3,4\n", "column of titles")],
)
def test_useless_titles_are_refused(titles, message):
    with pytest.raises(UserError, match=message):
        with_titles(read(FORMS["long"]), titles.encode(), "titles.csv")


def test_movielens_zips():
    assert rows(read(MOVIELENS)) == [
        ("1", "Up (2009)", 4),
        ("2", "Heat, The (1995)", 3),
        ("2", "Up (2009)", 4.5),
    ]
    older = {
        "ml-1m/ratings.dat": "1::1::5::978300760\n2::2::3::978302109\n",
        "ml-1m/movies.dat": "1::Misérables, Les (1995)::Drama|Musical\n2::Up (2009)::Comedy\n".encode("latin-1"),
        "ml-1m/users.dat": "1::F::1::10::48067\n",
    }
    assert rows(read(zipped(older))) == [("1", "Misérables, Les (1995)", 5), ("2", "Up (2009)", 3)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("user,item,rating\n", "no rows"),
        ("%PDF-1.7 ...", "PDF"),
        ("user\nAnn\nBen\n", "only one column"),
        ("vote\nyes\nno\nyes\n", "only one column"),
        ("user,item,rating\nAnn,Up,good\nBen,Up,bad\n", "cannot be a number"),
        ("movieId,title,genres\n1,Up,Comedy\n2,Heat,Crime\n", "file of titles"),
        ("5.1,3.5,1.4\n4.9,3.1,1.5\n5.1,3.2,1.3\n", "No two of the columns"),
        ("5,3,0,1\n4,0,0,1\n1,1,0,5\n", "without names"),
        ("Up,Heat,Jaws,Brave\n5,3,,1\n4,,2,1\n4,1,3,5\n1,2,2,4\n", "without names"),
        ('{"Ann": {"Up": 4,}}', "broken at line 1"),
        ('{"Ann": ["Up"], "Ben": 3}', "does not hold ratings"),
        ('{"Ann": {"Up": {"stars": 4}}, "Ben": {"Up": 1}}', "does not hold ratings"),
        ('{"Ann": {}, "Ben": {}}', "no ratings"),
        ('{"a":' * 5000, "does not hold ratings"),
        (MOVIELENS[:200], "cannot be unpacked"),
        (zipped({"a.csv": "1", "b.csv": "2"}), "holds no ratings.csv"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_without_ratings_gets_a_reason(text, message):
    with pytest.raises(UserError, match=message):
        read(text)


@pytest.mark.parametrize("form", ["long", "wide", "nested"])
def test_the_limit_holds_in_every_layout(form, monkeypatch):
    monkeypatch.setattr("lib.data.ratings.rows.MAX_RATINGS", 6)
    with pytest.raises(UserError, match="limit of 6"):
        read(FORMS[form])


def test_a_zip_that_understates_its_size_is_not_unpacked_past_it():
    data = bytearray(zipped({"ratings.csv": bytes(20 * 2**20)}))
    # The unpacked size stands 24 bytes into an entry of the archive's directory.
    struct.pack_into("<I", data, data.index(b"PK\x01\x02") + 24, 100)
    tracemalloc.start()
    with pytest.raises(UserError, match="cannot be unpacked"):
        read(bytes(data))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 2**20


def test_a_zip_is_measured_before_it_is_unpacked():
    with pytest.raises(UserError, match="limit of 50 MB"):
        read(zipped({"ratings.csv": bytes(51 * 2**20)}))


@pytest.mark.parametrize(("sample", "users", "items"), [("tiny", 7, 8), ("tastes", 300, 150)])
def test_samples(sample, users, items):
    frame = rating_samples.load(sample).frame
    assert frame.nunique().to_dict() == {"user": users, "item": items, "rating": 5}
    pd.testing.assert_frame_equal(read(frame.to_csv(index=False)).frame, frame)


@pytest.mark.parametrize(
    ("name", "count", "users", "items"),
    [
        ("course/ratings.json", 35, 7, 6),
        ("ratings/Movie_Ratings_wide.csv", 441, 25, 25),
        ("ratings/ml-latest-small/ratings.csv", 100_836, 610, 9724),
    ],
)
def test_real_files(name, count, users, items):
    frame = read(shared(name).read_bytes(), name).frame
    assert (len(frame), frame["user"].nunique(), frame["item"].nunique()) == (count, users, items)
    assert "Alien" not in set(frame["user"])


def test_the_real_movielens_zip():
    folder = shared("ratings/ml-latest-small")
    found = read(zipped({f"ml-latest-small/{file.name}": file.read_bytes() for file in folder.iterdir()}))
    assert (found.frame["item"].nunique(), found.frame["item"][0], found.notes) == (
        9724,
        "Toy Story (1995)",
        (),
    )
