"""What a column's name says about whether it is to be predicted. The patterns are searched for in a name's words."""

import re
from functools import lru_cache

from lib.data.cells.identifiers import PERSON_NAME
from lib.data.roles.evidence import words


def _any_of(stems: str) -> re.Pattern[str]:
    """A pattern for these stems. One of up to three letters, or that ends with a full stop, must be a whole word."""
    whole = "|".join(stem.rstrip(".") for stem in stems.split() if len(stem) <= 3 or stem.endswith("."))
    parts = "|".join(stem for stem in stems.split() if len(stem) > 3 and not stem.endswith("."))
    return re.compile(rf"\b({whole})s?\b|{parts}")


TARGET = re.compile(r"\b(target|labels?|outcome|dep ?var)$|^(target|label) |^response$|标签|目标")
OUTCOME = re.compile(
    r"\b(default(ed)?|churn(ed)?|attrition|exited|fraud(ulent)?|spam|surviv(ed|al)|died|dead|death|deceased|disease"
    r"|malignant|relapsed?|readmitted|approved|accepted|admit(ted)?|rejected|passed|fail(ed|ure)|success(ful)?|won"
    r"|convert(ed)?|clicked|bought|purchased?|subscribed|cancell?ed|responded|response|result|decision|verdict|quality"
    r"|risk|defect(ive)?|class(es)?|species|variety|diagnosis|status|event|choice|vote|cens(or(ed)?)?)$"
    r"|^left$|结果|违约|流失|类别|分类"
)
AMOUNT = re.compile(
    r"\b(price|value|sales|charges|revenue|profit|salary|wages?|earnings|yield|scores?|rating|quality|response)$"
    r"|\b(preference|liking|satisfaction)$|preis$|^pre[cç]io|^prix|价格|[房总售]价|销量|销售额"
)
# Of those names, these are as often an input's: the price of what is sold, or the status of a student.
EITHER = re.compile(r"\b(price|value|rating|status|quality|class|species|variety|diagnosis|default)$")
# What may happen to somebody or sorts things into kinds, and then how much comes of something, which may be banded.
CLASS_HINTS = _any_of(
    """churn attrit fraud spam death deceas alive disease malignan relaps recur remission readmi approv accept admit
    reject denied deny fail success win winner convert conversion click buy purchas subscri cancel decision defect
    diagnos prognos event choice chose vote censor outlier phish bankrupt delinq arrest recid infect cure. cured improve
    healed stroke cancer diabet sever crash fault attack correct complet dropout hired promoted donat claim particip
    adopt switch renew retain answer sentiment toxic presen absen detect occupancy recommend happy sick. deposit loan.
    sale. pain. symptom recover penalty guilty convict class. categor type. species variety status cause."""
)
AMOUNT_HINTS = _any_of(
    r"""price value sales charges revenue profit salar wage earn yield score scr\b rating quality respon resp.
    preference liking satisf cost fare. rent. spend expen demand consum output production perf strength efficien return
    growth gain loss grade gpa\b mark. cases deaths claims count. cnt tip amount rate\b concentration mortal surviv
    crime visit abund richness diversity accura error delay damage emission energy power load. usage sold life effect
    incident accident fatal injur attain achiev result solub activity total progress volume quantity qty units. fecund
    anomal"""
)
TOTAL = re.compile(r"^total | total$")
LOGARITHM = re.compile(r"(log|ln)(?!in|ic|o\b)")
# What any file may be called.
FILLER = re.compile(r"data(set|base)?|\b(train(ing)?|test|table|sample|export|file|sheet|book|final|cleaned|raw)\b")
# Columns that describe a row or a treatment, and are seldom what is predicted.
TRAIT = re.compile(
    r"\b(sex|gender|race)$|^((fe)?male|age|ethnicity|married|marital( status)?|educ(ation)?|region|country|state|city"
    r"|(week)?day|month|year|hour|season|site|batch|block|treat(ment)?|trt|dose|lat(itude)?|lon(g|gitude)?"
    r"|nr|partition|split|fold|train|(test|train(ing)?) set|星期|性别|年龄|地区|城市)$"
)
# Columns that are mostly inputs, but may be the target.
INPUT_HINTS = _any_of(
    """age sex gender race. exper tenure year month day hour. time. school educ child kids income inc size height length
    width depth diam area dist temp humid wind pressure pop popul rooms urban rural union black white hisp asian
    minority south north east. west. lat lon long. code cod lag prev prior base pre init start first last. old father
    mother parent famil own smok employ occupation relig colour color marit married born elev alt altitude slope capac
    group grp treat dose cond. condition method drug arm zone region country city county loc location sector indust
    weekend holiday online has period hist order seq index ident id no num number"""
)


def bare(name: str) -> str:
    """A name's words without a unit, year or wave: `vote` for vote88, and `price` for price (€)."""
    return re.sub(r"(?<=\w{3}) ?\d+$", "", words(re.sub(r"\s*[(\[（].*", "", name)))


@lru_cache
def share(stems: re.Pattern[str], said: str) -> float:
    """How far a name is about one of these stems. Its last word says what it is, and the others only qualify that."""
    return 1 if stems.search(said.rpartition(" ")[2]) else 0.5 * bool(stems.search(said))


def stem(name: str) -> str:
    """What the columns of a set share: `price` in price_a and price_b, or `q` in q1 and q2."""
    return re.split(r"(?<=.)[ \d]|(?<=^是否)", words(name))[0]


def is_unnamed(name: str) -> bool:
    return bool(re.fullmatch(r"x\d+", name))


def share_in_file(file: str, said: str) -> float:
    """How far a file is named after a column: house_prices.csv is after `price`, and divorce.csv may be after `div`."""
    if len(said) < 3 or PERSON_NAME.search(said):
        return 0
    if said in file and re.search(rf"\b{re.escape(said)}(s|es)?\d*\b", file):
        return 1
    return 0.9 * (said[:3] == file[:3] or any(word[:4] in file for word in re.findall(r"[a-z]{4,}", said)))
