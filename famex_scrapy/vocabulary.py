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
    "[class*=related i],[class*=teaser i],[class*=recommend i],[class*=caption i]"
)
AUTHOR_MARKS = (
    "[class]:is([class*=author i],[class*=autor i],[class*=auteur],[class*=byline i]),"
    "[itemprop~=author],[id*=author i],"
    "a:is([rel~=author],[href*='/author/'],[href*='/autor/'],[href*='/autoren/'])"
)
# A forum marks a post's writer so, but a news site marks its own reader's account.
USER_MARKS = "[class*=auth i],[class*=username]"
DATE_MARKS = "time,[itemprop~=datePublished],abbr.published"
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
NEIGHBOURS = r"[上下前后][一1]?[篇条页则]"
BREADCRUMBS = r"位置"
# The labels of a date line that credit nobody: those of editors, times, counters and buttons.
OTHER_LABELS = f"编辑|編輯|责编|审核|摄影|时间|時間|日期|{COUNTERS}|{BUTTONS}"
LINE_LABELS = f"{CREDIT_LABELS}|{OTHER_LABELS}"
# How a teaser's excerpt, or a headline that didn't fit, ends.
ELLIPSES = ("…", "...")
