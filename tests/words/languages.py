"""Short lists of things to draw, with the code page that a spreadsheet in that language would save."""

# ruff: noqa: RUF001 (letters of other scripts are the point here)

LISTS = [
    ("cp1252", "Käse Löwe Brücke Straße Apfel Bär Hund Schlüssel"),
    ("cp1252", "Château Éléphant Garçon Fenêtre Chèvre Pomme Cœur Étoile"),
    ("cp1252", "Araña Camión Árbol Piña Perro Ratón Montaña Lápiz"),
    ("cp1252", "Maçã Avião Coração Pão Gato Árvore Relógio Leão"),
    ("cp1252", "Blåbær Øks Båt Kjøleskap Hest Måne Brød Bjørn"),
    ("cp1250", "Żaba Słońce Księżyc Dom Łódź Wąż Jabłko Koń"),
    ("cp1250", "Kočka Měsíc Řeka Dům Žába Kůň Hvězda Loď"),
    ("cp1250", "Erdő Tűz Ház Kutya Cipő Hajó Felhő Körte"),
    ("cp1251", "Кошка Собака Дом Дерево Солнце Лодка Яблоко Звезда"),
    ("cp1251", "кіт їжак будинок дерево сонце човен яблуко зірка"),
    ("cp1253", "Γάτα Σκύλος Σπίτι Δέντρο Ήλιος Βάρκα Μήλο Αστέρι"),
    ("cp1254", "Güneş Ağaç Balık Kedi Köpek Yıldız Çiçek Kuş"),
    ("cp1255", "חתול כלב בית עץ שמש סירה תפוח כוכב"),
    ("cp1256", "قطة كلب بيت شجرة شمس قارب تفاحة نجمة"),
    ("cp1257", "Katė Šuo Saulė Mėnulis Žvaigždė Gėlė Upė Ąžuolas"),
    ("cp874", "แมว สุนัข บ้าน ต้นไม้ พระอาทิตย์ เรือ แอปเปิ้ล ดาว"),
    ("cp932", "ねこ いぬ 家 りんご 太陽 ボート 星 さかな"),
    ("gbk", "小猫 小狗 房子 大树 太阳 小船 苹果 星星"),
    ("cp950", "小貓 小狗 房子 大樹 太陽 小船 蘋果 星星"),
    ("cp949", "고양이 강아지 집 나무 태양 배 사과 별"),
]
# Too few accents to tell one code page from another.
AMBIGUOUS = [
    ("cp1252", "Café Dog House Tree Boat Piñata Sun Moon"),
    ("cp1252", "Cat’s-eye Dog House Tree Boat Fish Sun Moon"),
    ("cp1252", "étoile arbre lune table chat pain"),
]
