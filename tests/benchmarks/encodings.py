"""Count the misread ones among 100 small files in ten code pages, as Excel on Windows saves them.

Run with `python -m tests.benchmarks.encodings`. It fails if more than 5% are misread, or any Chinese one.
The detection was not tuned on these words. After tuning it, write other words.
"""

import sys

import numpy as np
import pandas as pd

from lib.data.tables import read_table
from lib.errors import UserError

MOST_MISREAD = 0.05
CHINESE = ("gbk", "big5")
# Ten tables for each code page. A column is a bare name if it holds numbers, and else `name:value/value`.
TABLES = {
    "gbk": """学号,语文,数学,英语
        id,score,level:及格/不及格
        门店:朝阳店/海淀店/浦东店,客流,营业额
        部门:财务/研发/人事,工龄,月薪,离职:是/否
        身高,体重
        id,weather:晴/阴/雨,visitors
        品种:玉米/小麦/水稻,施肥量,亩产
        血压,血糖,诊断:健康/患病
        user,pay:微信/支付宝/现金,amount
        车型:轿车/货车,里程,油耗""",
    "big5": """座號,國文,數學
        id,score,level:及格/不及格
        縣市:新竹/臺南/花蓮,人口,面積
        部門:業務/研發/會計,年資,薪水
        身高,體重
        id,weather:晴/陰/雨,visitors
        飲料:紅茶/綠茶/奶茶,杯數
        血壓,血糖,診斷:健康/患病
        user,pay:信用卡/現金,amount
        屋齡,坪數,總價""",
    "cp932": """出席番号,国語,算数
        id,plan:無料/有料,months
        都道府県:北海道/京都府/沖縄県,人口
        部署:営業/総務/開発,勤続年数,給与
        身長,体重
        id,weather:晴れ/曇り/雨,visitors
        商品名:おにぎり/パン/お茶,個数
        血圧,喫煙:あり/なし
        user,pay:カード/現金,amount
        築年数,駅からの距離,家賃""",
    "cp949": """학번,국어,수학
        id,plan:무료/유료,months
        지역:대구/인천/광주,인구
        부서:영업/총무/개발,근속 연수,급여
        키,몸무게
        id,weather:맑음/흐림/비,visitors
        상품명:김밥/라면/커피,수량
        혈압,흡연:있음/없음
        user,pay:카드/현금,amount
        면적,층수,보증금""",
    "cp1252": """Schüler,Prüfung,Fehltage
        id,país:España/México/Perú,ventas
        Région:Bretagne/Île-de-France,Salarié,Durée
        item,cost:£4.50/£12.00/£7.25,sold
        Município:Brasília/Goiânia,População,Preço
        Fläche,Miete in €,Küche:ja/nein
        Kön:man/kvinna,Ålder,Längd
        età,attività:sì/no,peso
        name:Zoë/René/Chloé,score,hours
        día:lunes/miércoles/sábado,número,tamaño""",
    "cp1250": """Uczeń,Średnia,Nieobecności
        id,miasto:Gdańsk/Poznań/Wrocław,cena
        Oddělení:účetní/výroba,Mzda,Počet dětí
        Város:Szeged/Veszprém,Népesség,Előfizető
        Výška,Hmotnost,Kuřák:ano/ne
        Powierzchnia,Piętro,Czynsz
        Županija:Istarska/Međimurska,Plaća
        Kraj:Košický/Žilinský,Počet,Tržby
        dzień:poniedziałek/środa/piątek,sprzedaż
        Életkor,Jövedelem,Végzettség:középfokú/felsőfokú""",
    "cp1251": """Ученик,Алгебра,Физика
        id,plan:бесплатный/платный,months
        Область:Тверская/Самарская,Население
        Отдел:продажи/склад,Стаж,Оклад
        Рост,Вес
        id,weather:ясно/дождь/снег,visitors
        Товар:хліб/молоко/цукор,Кількість
        Налягане,Пушач:да/не
        user,pay:карта/наличные,amount
        Площадь,Этаж,Стоимость""",
    "cp1253": """Μαθητής,Άλγεβρα,Φυσική
        id,plan:δωρεάν/συνδρομή,months
        Νομός:Χανίων/Λάρισας,Πληθυσμός
        Τμήμα:πωλήσεις/αποθήκη,Μισθός
        Ύψος,Βάρος
        id,weather:ήλιος/βροχή,visitors
        Προϊόν:λάδι/μέλι/τυρί,Ποσότητα
        Πίεση,Φύλο:άνδρας/γυναίκα
        user,pay:κάρτα/μετρητά,amount
        Εμβαδόν,Όροφος,Ενοίκιο""",
    "cp1254": """Öğrenci,Sınav,Devamsızlık
        id,plan:ücretsiz/aylık,months
        İl:Eskişehir/Diyarbakır,Nüfus
        Bölüm:satış/üretim,Kıdem,Maaş
        Boy,Ağırlık
        id,weather:güneşli/yağmurlu,visitors
        Ürün:çay/fındık/kayısı,Miktar
        Tansiyon,Tanı:sağlıklı/hasta
        user,pay:kredi kartı/nakit,amount
        Alan,Oda sayısı,Kira""",
    "cp1256": """الطالب,الرياضيات,العلوم
        id,plan:مجاني/مدفوع,months
        المدينة:القاهرة/الرياض/عمان,السكان
        القسم:المبيعات/المخزن,الراتب
        الطول,الوزن
        id,weather:مشمس/ممطر,visitors
        المنتج:تمر/أرز/شاي,الكمية
        الضغط,التشخيص:سليم/مريض
        user,pay:بطاقة/نقدا,amount
        المساحة,الطابق,الإيجار""",
}


def files():
    """Each file's code page and text."""
    rng = np.random.default_rng(0)
    for encoding, tables in TABLES.items():
        for table in tables.splitlines():
            rows, columns = rng.integers(10, 200), {}
            for column in table.strip().split(","):
                name, _colon, values = column.partition(":")
                columns[name] = rng.choice(values.split("/"), rows) if values else rng.integers(1, 900, rows)
            yield encoding, pd.DataFrame(columns).to_csv(index=False, sep=rng.choice([",", ";"]), lineterminator="\r\n")


def is_read_right(text, encoding):
    data = text.encode(encoding)
    try:
        return data.decode(read_table(data, "table.csv").encoding) == text
    except UserError:
        return False


def main():
    written = list(files())
    misread = [(encoding, text) for encoding, text in written if not is_read_right(text, encoding)]
    for encoding, text in misread:
        print(encoding, *text.splitlines()[:2])
    print(f"Misread: {len(misread)} of {len(written)}")
    return int(len(misread) > MOST_MISREAD * len(written) or any(encoding in CHINESE for encoding, _text in misread))


if __name__ == "__main__":
    sys.exit(main())
