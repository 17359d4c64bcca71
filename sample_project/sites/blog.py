"""An invented blog, with a sidebar, code, comments and teasers."""

from typing import NamedTuple

ENCODING = "utf-8"
SITE_NAME = "Slow Garden Notes"


class Post(NamedTuple):
    slug: str
    title: str
    date: str
    paragraphs: tuple[str, str]
    comment: str
    extra: str = ""


POSTS = (
    Post("rain-gauge", "A rain gauge that phones home", "March 3, 2026", (
        "The tipping bucket on the shed roof now reports to the house. Each tip closes a reed switch, and a small board counts the tips.",
        "The first storm showed that the switch bounces, so one tip counted as three. Waiting a tenth of a second after each one cured it."),
        "Mine bounced too, until I moved the magnet.",
        "<pre><code>def on_tip(now):\n    if now - last_tip &gt; 0.1:\n        tips.append(now)</code></pre>"),
    Post("cold-frame", "Building a cold frame from one old window", "March 21, 2026", (
        "A neighbour was throwing out a sash window, and it turned out to be just the size of the bed by the south wall.",
        "The box slopes forward so that rain runs off. On a clear afternoon it is nine degrees warmer inside, which is enough for early lettuce."),
        "Prop it open on sunny days or everything cooks."),
    Post("seed-trial", "Which old seeds still sprout", "April 9, 2026", (
        "I found a tin of packets from four years ago and laid twenty seeds of each on damp paper before giving them any soil.",
        "Beans hardly noticed the wait. Onions had given up almost entirely, so those go on the shopping list."),
        "Parsnips are even worse than onions.",
        "<table><tr><th>Seed</th><th>Sprouted</th></tr><tr><td>Bean</td><td>18</td></tr><tr><td>Onion</td><td>2</td></tr></table>"),
    Post("slugs", "An honest count of slug defences", "April 30, 2026", (
        "Eggshells, copper tape and coffee grounds each guarded one row of seedlings for two weeks, and a fourth row had nothing.",
        "All four rows were eaten about equally. What worked was going out with a torch at ten o'clock, which nobody sells in a packet."),
        "Ducks. The answer is always ducks."),
    Post("compost", "Why the compost heap went cold", "May 17, 2026", (
        "For a month the heap sat at air temperature and smelled of nothing. Digging into it showed a dry core of last autumn's leaves.",
        "I rebuilt it in layers with grass cuttings and four cans of water. Two days later it was too warm to keep a hand in."),
        "A sheet of cardboard on top keeps the moisture in."),
    Post("drip-line", "Watering by gravity alone", "June 6, 2026", (
        "The water butt stands on three courses of brick, which gives barely enough pressure for a drip line fifteen metres long.",
        "Ordinary drippers need far more than that, so I used plain pinholes. They clog now and then, and a bristle clears them."),
        "An old stocking over the outlet makes a fine filter."),
    Post("tomato-shade", "Shading tomatoes in a heatwave", "July 14, 2026", (
        "Above thirty-two degrees the flowers dropped without setting fruit, however much I watered the plants.",
        "A bedsheet pegged over the greenhouse from noon until four brought the peak down by five degrees, and the next truss set normally."),
        "We paint the glass with thinned chalk instead."),
    Post("plum-pruning", "Pruning the plum in summer", "August 2, 2026", (
        "Plums resent winter cuts, which stay open for months and let disease in. In August a wound seals within days.",
        "I took out two crossing branches and everything growing straight up. The tree looks thin, but light now reaches the middle."),
        "How thick a branch would you dare to take?"),
    Post("green-manure", "Sowing rye where the potatoes were", "September 12, 2026", (
        "Bare soil on this slope washes onto the path by December, so the empty potato bed has been raked and sown with rye.",
        "It will be dug in a month before planting. Any later, and the rotting stems hold back small seeds."),
        "Field beans do the same job and are easier to dig."),
    Post("apple-store", "Keeping apples until February", "October 20, 2026", (
        "Only unmarked fruit goes into the store, each apple wrapped in newspaper and laid on slats in the unheated porch.",
        "The weekly check matters more than the wrapping. One soft apple left for a fortnight spoiled six of its neighbours last year."),
        "Late varieties keep twice as long for us."),
    Post("tool-care", "An evening with linseed oil", "November 15, 2026", (
        "Every wooden handle in the shed got a sanding and two coats of oil, and every blade met the file.",
        "A sharp hoe is a different tool from a blunt one. I had been blaming the soil for three seasons."),
        "Spread the oily rags out to dry, as they can catch fire."),
)  # fmt: skip


def pages() -> dict[str, str]:
    site = {f"/posts/{post.slug}/": post_page(number) for number, post in enumerate(POSTS)}
    site["/"] = _listing("Latest notes", POSTS[6:])
    site["/archive/"] = _listing("Archive", POSTS)
    site["/tag/spring/"] = _listing("Spring", POSTS[:5])
    return site


def post_page(number: int) -> str:
    post, following = POSTS[number], POSTS[(number + 1) % len(POSTS)]
    return _framed(
        post.title,
        f"""<article class="post post-{100 + number}">
<h1 class="entry-title">{post.title}</h1>
<p class="byline">Posted on <time>{post.date}</time> by <a href="/">The Gardener</a></p>
<div class="entry-content"><p>{post.paragraphs[0]}</p>{post.extra}<p>{post.paragraphs[1]}</p>
<div class="share">Enjoyed this note? <a href="/">Pass it on</a>.</div></div>
</article>
<section class="related"><h2>Read next</h2>{_teaser(following)}</section>
<section id="comments"><h2>1 comment</h2><div class="comment"><p>{post.comment}</p></div></section>""",
    )


def _teaser(post: Post) -> str:
    return (
        f'<div class="teaser"><h3><a href="/posts/{post.slug}/">{post.title}</a></h3>'
        f"<p>{post.paragraphs[0][:70]}…</p></div>"
    )


def _listing(title: str, posts: tuple[Post, ...]) -> str:
    return _framed(title, "".join(map(_teaser, posts)))


def _framed(title: str, content: str) -> str:
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8"><title>{title} | {SITE_NAME}</title></head><body>
<header><nav><a href="/">Home</a> <a href="/archive/">Archive</a> <a href="/tag/spring/">Spring</a></nav></header>
<div class="page"><main>{content}</main>
<aside class="sidebar"><h2>About</h2><p>Notes from a small sloping garden, written slowly and mostly in the rain.
Everything here has been tried at least once, and much of it has failed.</p></aside></div>
<footer><p>This blog is invented. It exists to be crawled.</p></footer>
</body></html>"""
