"""From bytes to text."""

import pytest

from lib.data.tables import decoding, read_table
from tests.shared import shared


@pytest.mark.parametrize(
    ("encoding", "name", "labels"),
    [
        ("gbk", "sex", ["男", "女"]),
        ("gbk", "身份证号", ["a", "b"]),
        ("big5", "sex", ["男", "女"]),
        ("big5", "level", ["及格", "不及格"]),
        ("cp932", "answer", ["はい", "いいえ"]),
        ("cp1252", "Größe", ["Köln", "café"]),
        ("cp1252", "Größe", ["a", "b"]),
        ("cp1252", "compra", ["Sí", "No"]),
        ("cp1252", "price (£)", ["a", "b"]),
    ],
)
def test_a_word_or_two_among_many_numbers_tell_the_code_page(encoding, name, labels):
    text = f"id,income,{name}\r\n" + "".join(f"{n},{n * 37 % 5000},{labels[n % 2]}\r\n" for n in range(80))
    assert read_table(text.encode(encoding), "table.csv").frame[name].tolist() == labels * 40


def test_prices_in_pounds_are_numbers():
    data = 'rooms,price\n1,"£269,852"\n3,"£220,467"\n'.encode("cp1252")
    assert read_table(data, "homes.csv").frame["price"].tolist() == [269_852, 220_467]


def test_a_chinese_header_is_not_lost_among_digits():
    data = ("年龄,收入\n" + "31,5200.5\n45,80\n" * 5000).encode("gbk")
    assert list(read_table(data, "table.csv").frame) == ["年龄", "收入"]


@pytest.mark.parametrize(("word", "encoding"), [("Köln", "cp1252"), ("Köln", "utf_8"), ("北京市海淀区", "gb18030")])
@pytest.mark.parametrize("plain_rows", [0, 3000, 150_000, 400_000])
def test_the_encoding_is_found_wherever_the_first_accent_is(word, encoding, plain_rows):
    text = "n,city\n" + "1,Paris\n" * plain_rows + "".join(f"{n},{word}\n" for n in range(40_000))
    assert decoding.decode(text.encode(encoding), None).utf8 == text.encode()


def test_a_few_words_show_how_a_file_was_read():
    data = "Größe;price;city\n1;£5;Köln\n2;£5;Köln\n3;£7;São Paulo\n".encode("cp1252")
    assert decoding.some_words(data, "cp1252") == ["Größe", "£5", "Köln", "£7"]
    assert decoding.some_words(data, "cp1251")[0] == "GrцЯe"
    assert decoding.some_words("城市,n\n北京,1\n".encode("utf-16"), "utf_16") == ["城市", "北京"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("enc_de_header_cp1252.csv", "Größe"),
        ("enc_es_a_cp1252.csv", "Sí"),
        ("enc_pounds_cp1252.csv", "£269"),
        ("enc_zh_sex_gbk.csv", "女"),
        ("enc_zh_header_gbk.csv", "身份证号"),
        ("enc_ja_b_cp932.csv", "はい"),
    ],
)
def test_shared_cases(name, words):
    assert words in decoding.decode(shared(f"../cases/{name}").read_bytes(), None).utf8.decode()
