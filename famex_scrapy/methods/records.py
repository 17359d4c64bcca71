"""Read a page by its template together with its records: posts, comments and properties."""

from collections.abc import Collection

from famex_scrapy.body import Body
from famex_scrapy.family.dictionary import STRINGS_IN_MEMORY
from famex_scrapy.page.tree import Tree
from famex_scrapy.records.properties import read_properties
from famex_scrapy.records.threads import PostForms, read_discussion
from famex_scrapy.store.base import Store
from famex_scrapy.store.shelf import Shelf
from famex_scrapy.template.applying import apply
from famex_scrapy.template.matching import Match
from famex_scrapy.template.sites import Site
from famex_scrapy.template.template import Template


class Records:
    def __init__(self, store: Store, formats: Collection[str]) -> None:
        self._formats = formats
        self._wants_posts = not {"posts", "comments"}.isdisjoint(formats)
        self.forms = Shelf(
            store, "posts", PostForms.from_json, lambda _: PostForms(), STRINGS_IN_MEMORY
        )

    def study(self, tree: Tree, host: str, site: Site) -> None:
        self.forms.to_change(host).study(tree, site.boilerplate)

    def seeks_posts(self, template: Template | None) -> bool:
        """A forum's text is its posts. Other sites are searched only if the user asks."""
        return template is not None and (self._wants_posts or template.is_forum)

    def article(self, url: str, tree: Tree, host: str, site: Site, found: Match) -> Body:
        if not self.seeks_posts(found.template):
            body = apply(url, tree, found, site.boilerplate, self._formats)
        else:
            talk = read_discussion(tree, found, self.forms.to_change(host), site.boilerplate)
            body = apply(url, tree, talk.match, site.boilerplate, self._formats)
            body.posts, body.comments = talk.posts, talk.comments
            if talk.has_opening:
                text = talk.posts[0]["text"] if talk.posts else "\n".join(body.blocks)
                first = {"author": body.author, "published": body.published, "text": text}
                body.posts = [first, *talk.posts[1:]] if text else []
            elif talk.posts:
                body.author = talk.posts[0]["author"] or body.author
                body.published = talk.posts[0]["published"] or body.published
        # The credit lines have their parts apart, which a box's blocks may glue together.
        stated = read_properties(tree, found.template, body.title)
        lines = {} if body.posts else body.properties
        body.properties = {
            k: v for k, v in stated.items() if not k.endswith(tuple(lines)) or k in lines
        } | lines
        return body
