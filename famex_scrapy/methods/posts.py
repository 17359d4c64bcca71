"""Teach a site the selectors of its posts, and add a page's posts or comments to its body."""

from collections.abc import Collection
from dataclasses import replace

from famex_scrapy.body import Body
from famex_scrapy.learning.post_selectors import discover_posts
from famex_scrapy.learning.site import Site
from famex_scrapy.methods.method import PageLoader
from famex_scrapy.page.page import ParsedPage
from famex_scrapy.template.cutting import cut_out
from famex_scrapy.template.reading import Reading
from famex_scrapy.template.template import Template, match
from famex_scrapy.template.threads import read_comments, with_posts


class Posts:
    """A forum's text is its posts. Other sites are searched only if the user asks."""

    def __init__(self, formats: Collection[str]) -> None:
        self._formats = formats
        self._are_wanted = "posts" in formats or "comments" in formats

    def study(self, load: PageLoader, site: Site, template: Template) -> None:
        if (self._are_wanted or template.is_forum) and not site.knows_its_posts:
            if found := discover_posts(ParsedPage(load()).clean_tree.body, site.facts.boilerplate):
                site.add_posts(*found)

    def complete(self, reading: Reading, page: ParsedPage, site: Site, template: Template) -> Body:
        """Search a page in which the site's selectors find no post."""
        if not (template.is_forum or self._are_wanted):
            return reading.body
        body, has_posts = self._with_known_posts(reading, page, replace(template, site=site.facts))
        if has_posts or not (found := discover_posts(page.clean_tree.body, site.facts.boilerplate)):
            return body
        site.add_posts(*found)
        template = replace(template, site=site.facts._replace(posts=found[:1]))
        return self._with_known_posts(reading, page, template)[0]

    def _with_known_posts(
        self, reading: Reading, page: ParsedPage, template: Template
    ) -> tuple[Body, bool]:
        body = reading.body
        if reading.thread or not (found := match(page.clean_tree, template, exact=False)):
            return body, not reading.thread or bool(reading.thread.posts)
        thread = read_comments(found, cut_out(found).body)
        fields, _, records = with_posts(thread, found.tree, body.content, body.fields, ["posts"])
        return body._replace(fields=fields, records=records), bool(thread.posts)
