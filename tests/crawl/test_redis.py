import json
import signal
import time

import redis
from pytest_twisted import ensureDeferred
from scrapy.utils.asyncio import create_looping_call

from famex_scrapy.engine import Engine
from famex_scrapy.options import Options
from famex_scrapy.page.page import Page
from famex_scrapy.store import redis as redis_store
from tests import sites
from tests.crawl.project import Follower
from tests.crawl.running import Process, crawl
from tests.servers import wait_for


def test_two_scrapy_redis_workers_split_a_crawl(tmp_path, serve, redis_server):
    pages = {f"/a/{n}.html": sites.article(n // 2) for n in range(120)}  # each article twice
    site = serve(pages, delay=0.05)
    settings = {
        "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
        "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
        "SCHEDULER_PERSIST": True,
        "REDIS_PARAMS": {
            "port": redis_server.port,
            "host": "127.0.0.1",
            "password": redis_server.PASSWORD,
        },
        "REDIS_START_URLS_BATCH_SIZE": 4,
        "CONCURRENT_REQUESTS": 4,
        "FAMEX_STORE": redis_server.url,
        "LOG_LEVEL": "DEBUG",
    }
    workers = [Process(tmp_path / name, [], settings) for name in "ab"]
    wait_for(lambda: all("Spider opened" in worker.log for worker in workers))
    with redis.Redis.from_url(redis_server.url) as client:
        client.rpush("follower:start_urls", *(json.dumps({"url": url}) for url in site.urls()))
    wait_for(lambda: sum(len(worker.seen) for worker in workers) == 120, seconds=80)
    for worker in workers:
        worker.process.send_signal(signal.SIGINT)
    for worker in workers:
        worker.wait().assert_each_page_once()
        assert redis_server.PASSWORD not in worker.log
    items = {item["url"]: item for worker in workers for item in worker.items}
    assert sorted(items) == sorted(site.urls())
    for one, other in zip(site.urls()[::2], site.urls()[1::2], strict=True):
        assert (items[one]["duplicate_of"], items[other]["duplicate_of"]) in [
            (None, one),
            (other, None),
        ]


@ensureDeferred
async def test_an_outage_loses_no_page_and_does_not_stall_the_loop(
    serve, redis_server, caplog, monkeypatch
):
    monkeypatch.setattr(redis_store, "_TIMEOUT", 1)
    beats = []

    class Spider(Follower):
        def parse(self, response):
            if self.seen == 15:
                redis_server.process.send_signal(signal.SIGSTOP)  # it hangs, and refuses nothing
            yield from super().parse(response)

    def beat():
        beats.append(time.monotonic())

    clock = create_looping_call(beat)
    clock.start(0.02)
    items, stats = await crawl(
        serve(sites.served(40)).urls(["/"]), Spider, FAMEX_STORE=redis_server.url
    )
    clock.stop()
    assert sorted(item["text"] for item in items if item["kind"] == "article") == sorted(
        map(sites.body, range(40))
    )
    assert stats["famex/store_misses"] > 0
    (warning,) = [record for record in caplog.records if "out of reach" in record.getMessage()]
    # The loop went on beating while a call waited for its time-out.
    waited_until = warning.created - time.time() + time.monotonic()
    assert any(waited_until - 0.8 < moment < waited_until - 0.2 for moment in beats)
    assert redis_server.PASSWORD not in caplog.text


def test_the_event_loop_sees_no_item_while_a_thread_waits_for_the_store(monkeypatch):
    engine = Engine(Options(method="punctuation"))
    (pending,) = engine.admit(Page(*sites.articles([1])[0]))
    seen = []
    monkeypatch.setattr(engine.store, "search_and_enter", lambda *_: seen.append(pending.item))
    assert engine.finish(pending)["kind"] == "article"
    assert set(seen) == {None}
    engine.close()
