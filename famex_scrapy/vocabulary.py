"""Each list of words, once. They are hints: where a site's own pages can decide, they do.

Words are alternatives of a regular expression, from which each user builds its own pattern.
The fitted models see some of them, so refit the weights after a large change.
"""

# Where on a page an element stands, as CSS selectors.

FRAME_TAGS = ("nav", "aside", "footer")
# What surrounds every page of a site.
FRAME = (
    f"{','.join(FRAME_TAGS)},[role=navigation],[role=contentinfo],.widget,"
    "[class*=sidebar i],[id*=sidebar i],.side,[id*=footer i],.footer,.site-footer,.foot"
)
# What stands near an article, but is about another text.
OTHER_TEXTS = (
    "blockquote,figure,form[action*=comment],[class*=comment i],[id*=comment i],"
    "[class*=related i],[class*=teaser i],[class*=recommend i],[class*=caption i],[class*=tweet i]"
)
AUTHOR_MARKS = (
    "[class]:is([class*=author i],[class*=autor i],[class*=auteur],[class*=byline i]),"
    "[itemprop~=author],[id*=author i],"
    "a:is([rel~=author],[href*='/author/'],[href*='/autor/'],[href*='/autoren/'])"
)
# A forum marks a post's writer so, but a news site marks its own reader's account.
USER_MARKS = "[class*=auth i],[class*=username]"
DATE_MARKS = "time,[itemprop~=datePublished],abbr.published"
PRICE_MARKS = (
    "[itemprop=price],[class*=price i],[id*=price i],[class*=preis i],[class*=prix],[class*=preco],"
    "[class*=precio]"
)
SIGNATURES = "[class*=signature i],[class~=sig],[class~=sign],[id^=sig]"

# Words in an element's id, class or role: English, and the pinyin abbreviations of Chinese sites.

# What opens over the page, and what opens within it.
OVERLAYS = r"cookie|consent|gdpr|onetrust|modal|popup|dialog|drawer"
PANELS = r"accordion|collaps|faq"
ABOUT_PERSON = r"user|author|member|profil|name|creator|poster|nick|uid|\bfn\b|cite"

# The labels of a date line or a byline.

AUTHOR_LABELS = (
    r"作\s*者|撰\s*稿人?(?:、摄影)?|[记記]\s*者|撰\s*文|发布[人者]|發[布佈][人者]|著者|投稿者|작성자|글쓴이"
    r"|(?i:authors?|autor(?:in|en|es|a|e)?|auteure?s?|автор(?:ы| статьи)?)"
)
SOURCE_LABELS = r"[来來]\s*源|出\s*[处處]|稿\s*源|出典|출처|(?i:source|quelle|fuente|источник)"
CREDIT_LABELS = f"{AUTHOR_LABELS}|{SOURCE_LABELS}"
# What may stand before one of those, as in "文章来源" and "责任编辑".
LABEL_SUBJECTS = r"信息|文章|新闻|稿件|资料|内容|本文"
LABEL_ACTS = r"责任|发布|发表|更新|添加|录入"
# The word before a name, and the verbs that may stand before that word.
BY = r"by|von|par|por|di|door|av|af|przez|oleh|от"
WRITTEN = r"written|posted|published|submitted|story"
PUBLISHED = (
    r"(?:发布|发表|發[布佈表]|公开|添加|录入|上传)(?:时间|日期|時間|于|於)|投稿日|公開日|掲載日|작성일|등록일|입력"
    r"|(?i:published|posted|submitted|created|publi[ée]\b|veröffentlicht|erstellt|publiziert"
    r"|publicado|pubblicato|gepubliceerd|opublikowano|опубликовано)"
)
MODIFIED = (
    r"更新|修改|修訂|수정|(?i:updated?|modified|edited|revised|aktualisiert|geändert|bearbeitet"
    r"|mis à jour|modifi[ée]|actualizado|atualizado|aggiornato|обновлено)"
)
TODAY = r"今[天日]|(?i:today|heute)"
# The date on which a forum's member joined.
JOINED = r"注册|登录|(?i:join|regist|since|seit|anmeld|inscri)"

# Enough of a date to count as one, also with its digits masked. `fields/dates.py` reads dates.
DATE_LIKE = r"\d(?:[-/.年년]\s?\d|,? \w{3,9}\.?,? \d|\w{0,2}, \d)"
# A time of day, or one that is counted from now.
MOMENT = (
    r"\d:\d\d|[天时钟月年]前"
    r"|(?i:\b(?:ago|yesterday|today|gestern|heute|vor \w+ \w+|il y a|hace|назад)\b)"
)

# A bare count of times after a date, as in "2026-03-01 11:04 87次".
BARE_COUNTER = r"(?:(?<=\d[-/.:]\d\d)|(?<=\d日))\s*\d{1,9} ?次"

# What a page offers its reader to do.

# A page's stored version leaves these counters out, so a new word here needs a migration.
COUNTERS = (
    r"(?:浏览|瀏覽|点击|點擊|阅读|閱讀|访问|訪問|查看|人气|人氣|评论|点赞|好评|下载)"
    r"(?:次数|次數|人数|[量数數率])?"
    r"|閲覧数?|アクセス数|조회수?|просмотр\w*|بازدید|مشاهد\w+|lượt xem"
    r"|\b(?:(?:page ?)?views?|viewed"
    r"|hits|reads|visits|comments?|likes?|downloads|aufrufe|zugriffe|vues|visitas|vistas"
    r"|visualiza\w+|visualizzazioni|wyświetle\w+|dilihat|görüntülenme)\b"
)
BUTTONS = r"打印|关闭|返回|分享|字\s*[体號号]"
FONT_BUTTONS = r"[AT][-+−－＋]\W*(?:[AT]\W*)?[AT][-+−－＋]|大\W*中\W*小|小\W*中\W*大"
CART = r"cart|basket|\bbuy|warenkorb|panier|carr(?:ito|inho|ello)|compra|корзин|купить|购买|購入|购物车"
NEIGHBOURS = r"[上下前后][一1]?[篇条页则]"
BREADCRUMBS = r"位置"
# The labels of a date line that credit nobody: those of editors, times, counters and buttons.
OTHER_LABELS = f"编辑|編輯|责编|审核|摄影|时间|時間|日期|{COUNTERS}|{BUTTONS}"
LINE_LABELS = f"{CREDIT_LABELS}|{OTHER_LABELS}"
# How a teaser's excerpt, or a headline that didn't fit, ends.
ELLIPSES = ("…", "...")
ADVERTS = (
    "advertisement|advertising|advert|ad|ads|sponsored|anzeige|werbung|publicité|publicidad"
    "|publicidade|pubblicità|advertentie|annons|annonse|annonce|reklama|reklam|hirdetés|iklan"
    "|реклама|διαφήμιση|إعلان|विज्ञापन|quảng cáo|โฆษณา|广告|廣告|広告|スポンサーリンク|광고"
    "|story continues below advertisement|article continues below|continua após a publicidade"
)

# What a page says instead of showing its text, in lower case. The first that fits names the wall.

WALLS = {
    "blocked": (
        r"access (?:to this \w+ )?(?:is |has been )?denied|403 forbidden|forbidden\W*$|just a moment"
        r"|attention required|one more step|are you a (?:robot|human)|not a (?:ro)?bot"
        r"|you(?:'ve| have| are) (?:been )?(?:temporarily )?blocked|too many requests|unusual traffic"
        r"|request (?:was |has been |is )?(?:blocked|rejected|stopped|denied)|url was rejected"
        r"|checking (?:your|if the site) (?:browser|connection)|verify(?:ing)? (?:that )?you are"
        r"|security check|service (?:temporarily )?unavailable|bad gateway|down for maintenance"
        r"|zugriff verweigert|ein mensch sind|accès (?:refusé|interdit)|êtes (?:un )?humain"
        r"|acceso denegado|acesso negado|accesso negato|toegang geweigerd|odmowa dostępu"
        r"|доступ (?:запрещ|ограничен)\w*|не робот|erişim engellendi|akses ditolak|تم رفض الوصول"
        r"|访问(?:被|已被)?(?:拒绝|拦截|阻断|受限|过于频繁)|拒绝访问|禁止访问|请求(?:已被|被)(?:拦截|拒绝|阻断)"
        r"|请求过于频繁|安全验证|人机验证|应用防火墙|网站防火墙|存取被拒|アクセスが(?:拒否|制限)|접근이 (?:거부|차단)"
    ),
    "not_found": (
        r"(?:page|file|article|post|content|url)\b[^.]{0,50}?(?:not (?:be )?found|can[’']t be found"
        r"|does(?: not|n[’']t) exist|no longer (?:exists|available)|(?:been|was) (?:removed|deleted))"
        r"|not found\W*$|nothing (?:was )?found|n[o’']t find (?:the|that|this) page|404\W*$|error 404"
        r"|404 (?:not|error|page)|seite\b[^.]{0,40}?(?:nicht gefunden|existiert (?:leider )?nicht)"
        r"|page\b[^.]{0,40}?(?:introuvable|non trouvée|n[’']existe (?:pas|plus))"
        r"|p[aá]gina\b[^.]{0,40}?(?:(?:no|não|non) (?:encontrada|existe|trovata|esiste)|niet gevonden)"
        r"|nie znaleziono strony|strona nie istnieje|stránka nenalezena|sidan (?:hittades|finns) inte"
        r"|страниц\w[^.]{0,30}?не (?:найдена|существует)|сторінку не знайдено|sayfa bulunamadı"
        r"|halaman tidak ditemukan|không tìm thấy trang|الصفحة غير موجودة|صفحه[^.]{0,20}یافت نشد|ไม่พบหน้า"
        r"|(?:页面|頁面|网页|網頁|文章|内容|信息|稿件|资源)[^。]{0,12}?(?:不存在|未找到|找不到|已被?[删刪]除|已下线|走丢)"
        r"|找不到[^。]{0,8}?(?:页面|頁面|网页|網頁)|ページ[^。]{0,12}?(?:見つかり|存在し)ません|페이지[^.]{0,8}?찾을 수 없"
    ),
    "paywall": (
        r"subscri\w+ (?:now |today )?to (?:continue|keep|read|unlock)|subscribers?[ -]only"
        r"|(?:for|to) (?:paid |paying )?subscribers|already a subscriber|free articles?\b"
        r"|weiterlesen mit|für abonnent\w+|réservée? aux abonnés|déjà abonné|para suscriptores"
        r"|suscríbete para|para assinantes|riservato agli abbonati|по подписке|для подписчиков"
        r"|(?:付费|订阅|訂閱|付費|开通会员)后?後?[^。]{0,6}?(?:阅读|閱讀|查看)|有料(?:会員|記事)|유료 ?(?:회원|기사)"
    ),
    "login": (
        r"(?:log|sign)(?:ged|ed)?[ -]?in (?:or \w+ (?:up )?)?to (?:read|view|see|access|continue)"
        r"|log ?in\W*$|sign in\W*$|log ?in required|please (?:log|sign) ?in\W*$|members only"
        r"|melden sie sich[^.]{0,20}? an, um|anmeldung erforderlich|connectez-vous pour (?:lire|acc|voir)"
        r"|inici[ae] sesión para (?:le|ve|acc|cont)|login para (?:le|ve|ac|cont)|accedi per (?:legg|cont)"
        r"|войдите[^.]{0,20}?чтобы (?:прочит|чит|увид|прод)|требуется авторизация"
        r"|请先?登录(?:后|\W*$)|登[录入]后?後?[^。]{0,4}?(?:查看|阅读|閱讀|访问|浏览)|用户登录\W*$|统一身份认证\W*$"
        r"|仅限?校内[^。]{0,6}?访问|ログイン(?:が必要|してください)|로그인(?:이 필요| 후)"
    ),
}
SUBSCRIPTIONS = (
    r"subscri|unlock|unlimited|access|account|trial|month|(?:sign|log) in|reading|abo\b|abonn|zugang"
    r"|konto|monat|weiterlesen|angebot|accès|mois|suscri|assin|abbona|подпис"
    r"|订阅|訂閱|会员|會員|付费|会員|購読|구독"
)
