"""`scrapy fetch`, `parse` and `check` only try a spider out, so they must leave no trace.

Each page is extracted at once, without the project's store, spool, report or pipelines.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from inspect import isasyncgen, isasyncgenfunction, iscoroutine, iscoroutinefunction
from typing import Any

from itemadapter import is_item
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.misc import arg_to_iter

from famex_scrapy.crawl import internals
from famex_scrapy.crawl.own_items import OwnItems
from famex_scrapy.engine import Engine
from famex_scrapy.errors import OptionError
from famex_scrapy.item import reason_to_drop
from famex_scrapy.options import Options
from famex_scrapy.page.page import gives_item, read_page


def set_up_trial(crawler: Crawler, options: Options) -> bool:
    """Tell whether the crawl is a trial, and if so show its command the items."""
    command = internals.trial_command(crawler)
    # A contract counts the callback's items, so it is given no body item of ours.
    if command == "parse" or (command == "check" and options.fields):
        trial = _Trial(options)
        internals.wrap_tried_callbacks(crawler, trial.wrap)
        crawler.signals.connect(trial.close, signals.spider_closed)
    return command in {"fetch", "parse", "check"}


class _Trial:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._engine = Engine(
            replace(options, store=None, revisit=None, report=None, join_pages=False)
        )

    def close(self) -> None:
        self._engine.close()

    def wrap(self, callback: Callable[..., Any]) -> Callable[..., Any]:
        """Return a method for the spider that gives the callback's output with our items."""

        def plain(_: Spider, response: Response, **keywords: Any) -> list[Any]:
            return self._completed(response, list(arg_to_iter(callback(response, **keywords))))

        async def awaited(_: Spider, response: Response, **keywords: Any) -> list[Any]:
            result = callback(response, **keywords)
            if iscoroutine(result):
                result = await result
            output = [x async for x in result] if isasyncgen(result) else list(arg_to_iter(result))
            return self._completed(response, output)

        is_async = iscoroutinefunction(callback) or isasyncgenfunction(callback)
        return wraps(callback)(awaited if is_async else plain)

    def _completed(self, response: Response, output: list[Any]) -> list[Any]:
        if not gives_item(response):
            return output
        engine, options = self._engine, self._options
        released = engine.admit(read_page(response.url, response, options.max_page_size))
        (pending,) = released or engine.release(*engine.held_families())
        body = engine.finish(pending)
        if options.join_pages:
            body["parts"] = [body["url"]]
        engine.delivered(pending)
        if not options.fields:
            return output if reason_to_drop(body, options) else [*output, body]
        own_items, others = OwnItems(options.fields), []
        for item in output:
            if isinstance(item, Request) or not is_item(item):
                others.append(item)
            elif problem := own_items.problem_with(item) or own_items.fill(item, body):
                raise OptionError(problem)
        return others if reason_to_drop(body, options) else output
