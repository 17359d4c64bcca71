"""An invented county government: GBK, table layout, unclosed tags, and one article twice."""

from typing import NamedTuple

ENCODING = "gbk"
SITE_NAME = "青岚县人民政府"


class Article(NamedTuple):
    title: str
    date: str
    source: str
    paragraphs: tuple[str, ...]
    attachment: str = ""


ARTICLES = (
    Article("青岚河堤加固工程提前完工", "2026-03-02", "县水务局", (
        "历时八个月，青岚河城区段堤防加固工程于二月底通过验收，比原计划提前了二十天。",
        "工程共加固堤防<b>6.4</b>公里，新建排涝泵站两座，沿河三个社区的防洪标准由十年一遇提高到三十年一遇。",
        "汛期到来之前，水务部门还将组织一次夜间抢险演练，并向沿河住户发放避险明白卡。")),
    Article("春茶开采，茶农用上了共享加工车间", "2026-03-18", "县农业农村局", (
        "清明前夕，云岭乡的四千亩高山茶园陆续开采，乡里新建的共享加工车间同步投入使用。",
        "过去茶农要把鲜叶运到四十公里外加工，如今在家门口排队不到一小时就能上机，每斤干茶的成本降了近两成。")),
    Article("关于城区部分路段临时封闭的通告", "2026-04-07", "县交通运输局", (
        "因雨污分流改造需要，自4月12日起至5月30日，文昌路东段实行全封闭施工，过往车辆请绕行环城北路。",
        "施工期间，3路、7路公交车临时改道，沿线站点已张贴换乘提示。",
        "特此通告。"), "绕行示意图.pdf"),
    Article("县图书馆推出夜间自习室", "2026-04-23", "县文化和旅游局", (
        "从本周起，县图书馆二楼自习室的开放时间延长至晚上十点，读者凭借书证即可入内。",
        "馆方增设了六十个带电源的座位和一处饮水点。试运行的头三天，上座率都在八成以上。")),
    Article("乡镇卫生院全部接入远程会诊平台", "2026-05-11", "县卫生健康局", (
        "随着石桥镇卫生院完成设备调试，全县十四家乡镇卫生院已全部接入远程会诊平台。",
        "患者在当地拍的片子可以直接传到县医院，一般半小时内就能拿到诊断意见，不必再为一张报告往返县城。")),
    Article("2026年义务教育招生工作安排", "2026-05-29", "县教育局", (
        "今年小学和初中新生继续实行网上报名，家长可在6月15日至25日登录招生平台填报信息。",
        "没有上网条件的家庭，可携带户口簿到就近学校，由工作人员协助办理。录取结果将于七月中旬公布。"),
        "学区划分一览表.xls"),
    Article("老旧小区加装电梯补贴开始申报", "2026-06-16", "县住房和城乡建设局", (
        "即日起，建成满十五年的多层住宅加装电梯，每部可申请财政补贴十二万元。",
        "申请须经本单元三分之二以上业主同意，并在楼道内公示十天。社区将安排专人帮助居民准备材料。")),
    Article("高温天气下户外劳动者有了歇脚处", "2026-07-21", "县总工会", (
        "入伏以来，城区二十六处爱心驿站全部开放，环卫工人和外卖骑手可以免费饮水、充电、热饭。",
        "驿站还备有常用的防暑药品，位置可以在手机地图上查到。")),
    Article("山区公路完成汛后隐患排查", "2026-08-30", "县交通运输局", (
        "连续降雨过后，养护人员用五天时间走完了全县三百多公里山区公路，清理塌方十九处。",
        "对两处仍有落石风险的边坡，已经设置警示标志并加装防护网，预计九月中旬恢复双向通行。")),
    Article("秋粮收购价格公布", "2026-09-19", "县发展和改革局", (
        "今年中晚稻收购从十月十日开始，全县设八个收购点，粮款在售粮后三个工作日内结清。",
        "各收购点均配有烘干设备，遇到阴雨天气，农户可以提前电话预约。")),
    Article("政务大厅周六上午照常办事", "2026-10-12", "县行政审批局", (
        "为方便上班族，政务大厅的户籍、社保和不动产窗口自本月起在周六上午照常开放。",
        "其他事项可以提前一天在网上预约，窗口将按约定时间安排人员接待。")),
    Article("古街修缮完成，元旦前重新开放", "2026-11-26", "县文化和旅游局", (
        "经过一年修缮，南门古街的三十七栋老宅已恢复原貌，将在元旦前重新向游客开放。",
        "修缮中尽量沿用了原有的木料和青砖，街上的铁匠铺、豆腐坊等老字号也会陆续迁回。")),
)  # fmt: skip

_SECTIONS = {"/": "网站首页", "/news/": "政务动态", "/notices/": "通知公告"}
REPORT = (
    "过去一年，全县新修乡村道路四十六公里，改造老旧小区九个，新增公办幼儿园学位三百个。",
    "来年将继续推进城乡供水一体化，完成两座危桥的重建，并在每个乡镇设立一处便民服务点。",
)
_FEATURES = '<a href="/policy/7.html">政策文件</a> <a href="/report/2026.html">年度回顾</a>'


def pages() -> dict[str, str]:
    site = {f"/info/{1001 + n}.html": article_page(n) for n in range(len(ARTICLES))}
    # Such sites often file one article under two sections.
    site["/notices/1003.html"] = article_page(2, "通知公告")
    links = [(path, ARTICLES[int(path[-9:-5]) - 1001]) for path in site]
    site["/"] = _listing("最新发布", links[6:12])
    site["/news/"] = _listing("政务动态", links[:12])
    site["/notices/"] = _listing("通知公告", [links[12], links[5], links[6], links[9]])
    site["/"] = site["/"].replace("<div class=fy>", f"<p>{_FEATURES}</p><div class=fy>")
    parts = {f"/report/2026{'_2' * (part == 2)}.html": report_page(part) for part in (1, 2)}
    return site | parts | {"/policy/7.html": policy_page()}


def policy_page() -> str:
    """A document that states its properties in a table above its text."""
    table = """<table class="xxgk"><tr><th>索 引 号<td>11000000/2026-00007<th>发文字号<td>青政发〔2026〕7号
<tr><th>发布机构<td>青岚县人民政府<th>成文日期<td>2026年5月18日</table>"""
    return _framed(
        "古树名木保护办法",
        "政策文件",
        f"""{table}<h1>古树名木保护办法</h1><div class="zcwj">
<p>第一条　树龄在一百年以上的树木，由县林业部门登记造册，设立标牌，并指定专人养护。
<p>第二条　在树冠外五米的范围内，不得挖坑取土、堆放杂物或者铺设不透水的地面。</div>""",
    )


def report_page(part: int) -> str:
    """An article that is split over two pages."""
    pager = ('[1] <a href="2026_2.html">[2]</a>', '<a href="2026.html">[1]</a> [2]')[part - 1]
    return _framed(
        "二〇二六年工作回顾",
        "政务动态",
        f"""<table width="96%">
<tr><td class="bt" align="center"><font size="5"><b>二〇二六年工作回顾</b></font>
<tr><td class="xx" align="center">发布时间：2026-12-28　来源：县政府办公室　浏览次数：6{part}
<tr><td class="zw"><p><font face="宋体">{REPORT[part - 1]}</font><p>{pager}
</table>""",
    )


def article_page(number: int, section: str = "政务动态") -> str:
    article = ARTICLES[number]
    previous = (number - 1) % len(ARTICLES)
    files = article.attachment and (
        f'<tr><td class="fj">附件：<a href="/files/{number}{article.attachment[-4:]}">'
        f"{article.attachment}</a>"
    )
    return _framed(
        article.title,
        section,
        f"""<table width="96%">
<tr><td class="bt" align="center"><font size="5"><b>{article.title}</b></font>
<tr><td class="xx" align="center">发布时间：{article.date}　来源：{article.source}　浏览次数：{87 + 41 * number}
<tr><td class="zw">{"".join(f'<p><font face="宋体">　　{text}' for text in article.paragraphs)}
{files}
<tr><td class="sxp">上一篇：<a href="/info/{1001 + previous}.html">{ARTICLES[previous].title}</a>
<tr><td align="right">【<a href="javascript:print()">打印本页</a>】【<a href="javascript:close()">关闭窗口</a>】
</table>""",
    )


def _listing(section: str, links: list[tuple[str, Article]]) -> str:
    rows = "".join(
        f'<tr><td class="lb"><a href="{path}">{article.title}</a><td class="rq">{article.date}'
        for path, article in links
    )
    pager = f"<div class=fy>共{len(links)}条 上一页 下一页</div>"
    return _framed(section, section, f'<table class="list" width="96%">{rows}</table>{pager}')


def _framed(title: str, section: str, content: str) -> str:
    navbar = "".join(f'<td><a href="{path}">{label}</a>' for path, label in _SECTIONS.items())
    return f"""<html><head><meta http-equiv="Content-Type" content="text/html; charset=gb2312">
<title>{title}_{SITE_NAME}</title><script>var visits = 0;</script></head><body>
<table width="1000"><tr><td>欢迎访问{SITE_NAME}网站！<td align="right">今天是2027年1月2日 星期六</table>
<table width="1000" bgcolor="#aa0000"><tr>{navbar}</table>
<table width="1000"><tr>
<td width="200" valign="top"><b>便民电话</b><br>政务服务热线<br>供水抢修<br>公交问询
<td valign="top"><div>当前位置：<a href="/">首页</a> &gt; {section}</div>{content}
</table>
<table width="1000"><tr><td align="center">主办：{SITE_NAME}办公室。本站是虚构的示例，所载内容均非真实信息。
</table></body></html>"""
