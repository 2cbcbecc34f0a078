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
    "gbk": """班级:一班/二班/三班,物理,化学
        id,amount,status:已发货/待付款/退款
        省份:广东/四川/浙江,人口,产值
        学历:大专/本科/研究生,工作年限,工资
        长度,宽度
        id,size:大号/中号/小号,price
        水果:西瓜/葡萄/橙子,单价,库存
        心率,体温,吸烟:从不/偶尔/经常
        user,rating:满意/一般/不满意,visits
        贷款金额,利率,逾期次数""",
    "big5": """班級:甲班/乙班,物理,化學
        id,amount,status:已出貨/待付款/退款
        行政區:大安區/信義區/中山區,戶數
        學歷:高中/大學/碩士,工作年數,月薪
        長度,寬度
        id,size:大杯/中杯/小杯,price
        水果:鳳梨/芒果/蓮霧,單價,庫存
        心跳,體溫,抽菸:從不/偶爾/經常
        user,rating:滿意/普通/不滿意,visits
        貸款金額,利率,逾期次數""",
    "cp932": """学年,理科,社会
        id,amount,status:発送済み/未払い/返品
        市区町村:横浜市/札幌市/神戸市,世帯数
        学歴:高卒/大卒,経験年数,年収
        長さ,幅
        id,size:大盛り/並,price
        果物:いちご/ぶどう/メロン,単価,在庫
        心拍数,体温,運動:毎日/ときどき
        user,rating:満足/普通/不満,visits
        借入額,金利,延滞回数""",
    "cp949": """학년,과학,사회
        id,amount,status:배송 완료/결제 대기/환불
        자치구:강남구/마포구/종로구,세대수
        학력:고졸/대졸,경력,연봉
        길이,너비
        id,size:대형/중형/소형,price
        과일:딸기/포도/수박,단가,재고
        맥박,체온,운동:매일/가끔
        user,rating:만족/보통/불만,visits
        대출 금액,금리,연체 횟수""",
    "cp1252": """Länge,Höhe,Stückzahl
        id,amount,statut:expédié/payé/remboursé
        Provincia:Cádiz/León/Málaga,Población
        job,salary:£31000/£45500/£28250,years
        Profissão:médico/técnico,Salário,Experiência
        station,Temperatur (°C),Niederschlag
        Frugt:æble/pære/jordbær,Pris,Mængde
        località:Forlì/Cefalù/Roma,quantità
        Ikä,Pituus,Työ:kyllä/ei
        Préstamo,Interés,Categoría:pequeño/mediano""",
    "cp1250": """Długość,Szerokość
        id,amount,status:wysłane/opłacone/zwrot
        Město:Třebíč/Děčín/Olomouc,Domácnosti
        Gyümölcs:szőlő/körte/alma,Egységár,Készlet
        Vzdělání:základní/střední,Praxe,Plat
        Tętno,Ciśnienie,Pali:często/nigdy
        Voće:kruška/šljiva/grožđe,Količina
        Dĺžka,Šírka,Hĺbka
        województwo:śląskie/małopolskie,ludność
        Hitelösszeg,Kamatláb,Késések száma""",
    "cp1251": """Класс,Химия,История
        id,amount,status:отправлен/оплачен/возврат
        Район:Центральный/Северный,Домохозяйства
        Образование:среднее/высшее,Опыт,Зарплата
        Длина,Ширина
        id,size:большой/средний/малый,price
        Фрукт:яблуко/груша/слива,Ціна,Залишок
        Пулс,Температура,Спорт:често/рядко
        user,rating:хорошо/плохо,visits
        Сумма кредита,Ставка,Просрочки""",
    "cp1253": """Τάξη,Χημεία,Ιστορία
        id,amount,status:απεστάλη/πληρώθηκε/επιστροφή
        Δήμος:Βόλου/Καβάλας,Νοικοκυριά
        Εκπαίδευση:λύκειο/πτυχίο,Εμπειρία
        Μήκος,Πλάτος
        id,size:μεγάλο/μεσαίο/μικρό,price
        Φρούτο:μήλο/σύκο/καρπούζι,Απόθεμα
        Σφυγμός,Άσκηση:συχνά/σπάνια
        user,rating:καλό/κακό,visits
        Δάνειο,Επιτόκιο,Καθυστερήσεις""",
    "cp1254": """Sınıf,Kimya,Coğrafya
        id,amount,status:gönderildi/ödendi/iade alındı
        İlçe:Kadıköy/Beşiktaş/Üsküdar,Hane sayısı
        Eğitim:lise/üniversite,Deneyim,Ücret
        Uzunluk,Genişlik
        id,size:büyük/orta/küçük,price
        Meyve:şeftali/üzüm/çilek,Satış fiyatı
        Nabız,Ateş,Spor:sık/nadiren
        user,rating:iyi/kötü/kararsız,visits
        Kredi tutarı,Faiz oranı,Gecikme""",
    "cp1256": """الصف,الكيمياء,التاريخ
        id,amount,status:تم الشحن/قيد الدفع/مسترد
        المحافظة:الجيزة/أسوان/الإسكندرية,الأسر
        التعليم:ثانوي/جامعي,الخبرة,الأجر
        العرض,الارتفاع
        id,size:كبير/متوسط/صغير,price
        الفاكهة:تفاح/عنب/رمان,السعر,المخزون
        النبض,الرياضة:دائما/نادرا
        user,rating:جيد/سيئ,visits
        القرض,الفائدة,مرات التأخير""",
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
